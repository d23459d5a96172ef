//! Message digests and unpredictable bytes.

use hmac::digest::Digest;
use hmac::digest::common::BlockSizeUser;
use hmac::digest::common::hazmat::SerializableState;
use hmac::{KeyInit, Mac, SimpleHmac};

use crate::builtins::args::{Purpose, TextKind, unify_atom};
use crate::machine::{Builtin, Machine};
use crate::stream::Encoding;
use crate::term::{Cell, Result};

#[rustfmt::skip]
pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det("$digest", &["+Algorithm", "+Source", "+Keys", "-Hex"], "", digest),
    Builtin::det("$sha_resume", &["+Algorithm", "+Text", "+Encoding", "+Before", "-After", "-Bytes"], "", |m, a| {
        let name = m.expect_atom(a[0])?;
        match m.name(name) {
            "sha1" => resume::<sha1::Sha1>(m, a),
            "sha224" => resume::<sha2::Sha224>(m, a),
            "sha256" => resume::<sha2::Sha256>(m, a),
            "sha384" => resume::<sha2::Sha384>(m, a),
            "sha512" => resume::<sha2::Sha512>(m, a),
            _ => Err(m.domain_error("algorithm", a[0])),
        }
    }),
    Builtin::det("$random_bytes", &["+Count", "-Bytes"], "", |m, a| {
        let count = m.expect_natural(a[0])?;
        m.ensure_cells(count.saturating_mul(3))?;
        let mut bytes = vec![0; count];
        getrandom::fill(&mut bytes).map_err(|_| m.resource_error("entropy"))?;
        let list = m.list_with_tail(bytes.iter().map(|&it| Cell::small(it.into())), Cell::NIL);
        Ok(m.unify(a[1], list))
    }),
];

/// Hands the message, piece by piece, to the function that it is given.
type Message<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&[u8])) -> Result<()>;
type Algorithm = fn(Option<&[u8]>, Message) -> Result<Vec<u8>>;

const ALGORITHMS: &[(&str, Algorithm)] = &[
    ("blake2b512", hash::<blake2::Blake2b512>),
    ("blake2s256", hash::<blake2::Blake2s256>),
    ("md5", hash::<md5::Md5>),
    ("ripemd160", hash::<ripemd::Ripemd160>),
    ("sha1", hash::<sha1::Sha1>),
    ("sha224", hash::<sha2::Sha224>),
    ("sha256", hash::<sha2::Sha256>),
    ("sha384", hash::<sha2::Sha384>),
    ("sha3_224", hash::<sha3::Sha3_224>),
    ("sha3_256", hash::<sha3::Sha3_256>),
    ("sha3_384", hash::<sha3::Sha3_384>),
    ("sha3_512", hash::<sha3::Sha3_512>),
    ("sha512", hash::<sha2::Sha512>),
    ("sha512_256", hash::<sha2::Sha512_256>),
];

fn hash<D: Digest + BlockSizeUser>(key: Option<&[u8]>, message: Message) -> Result<Vec<u8>> {
    let Some(key) = key else {
        let mut state = D::new();
        message(&mut |bytes| Digest::update(&mut state, bytes))?;
        return Ok(state.finalize().to_vec());
    };
    let mut state = SimpleHmac::<D>::new_from_slice(key).expect("HMAC takes a key of any length");
    message(&mut |bytes| state.update(bytes))?;
    Ok(state.finalize().into_bytes().to_vec())
}

/// The source is `text(Text, Encoding)` or a stream. A key in the list makes it an HMAC.
fn digest(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let name = m.expect_atom(a[0])?;
    let algorithm = ALGORITHMS.iter().find(|it| it.0 == m.name(name));
    let &(_, algorithm) = algorithm.ok_or_else(|| m.domain_error("algorithm", a[0]))?;
    let key = m.expect_list(a[2])?.pop().map(|it| encoded(m, it, Encoding::Octet)).transpose()?;
    let digest = algorithm(key.as_deref(), &mut |update| {
        if let Some([text, encoding]) = m.unpack_named(a[1], "text") {
            let encoding = m.expect_encoding(encoding)?;
            return feed(m, text, encoding, update);
        }
        let id = m.stream_for(Some(a[1]), Purpose::ReadBytes)?;
        while !m.stream(id)?.buffered_bytes().is_empty() || m.fill_bytes(id)? {
            let stream = m.stream(id)?;
            update(stream.buffered_bytes());
            (0..stream.buffered_bytes().len()).for_each(|_| stream.consume_byte());
        }
        Ok(())
    })?;
    let digits = digest.iter().flat_map(|it| [it >> 4, it & 15]);
    let hex: String = digits.filter_map(|it| char::from_digit(it.into(), 16)).collect();
    Ok(unify_atom(m, a[3], &hex))
}

/// Adds text to a state, which is a string of bytes, and empty at first.
fn resume<D: Digest + SerializableState>(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (encoding, before) = (m.expect_encoding(a[2])?, encoded(m, a[3], Encoding::Octet)?);
    let mut state = if before.is_empty() {
        D::new()
    } else {
        let state = before[..].try_into().ok().and_then(|it| D::deserialize(it).ok());
        state.ok_or_else(|| m.domain_error("sha_context", a[3]))?
    };
    feed(m, a[1], encoding, &mut |bytes| Digest::update(&mut state, bytes))?;
    let after: String = state.serialize().iter().map(|&it| char::from(it)).collect();
    let bytes: Vec<Cell> = state.finalize().iter().map(|&it| Cell::small(it.into())).collect();
    let bytes = m.list(&bytes);
    Ok(m.unify_text(a[4], TextKind::String, &after)? && m.unify(a[5], bytes))
}

fn feed(
    m: &mut Machine,
    text: Cell,
    encoding: Encoding,
    update: &mut dyn FnMut(&[u8]),
) -> Result<()> {
    encoded(m, text, encoding)?.chunks(1 << 16).try_for_each(|chunk| {
        update(chunk);
        m.pace_off_heap(chunk.len(), 0)
    })
}

fn encoded(m: &mut Machine, term: Cell, encoding: Encoding) -> Result<Vec<u8>> {
    let (text, mut bytes) = (m.text(term)?, Vec::new());
    m.ensure_room(2 * text.len())?;
    encoding.encode(&text, &mut bytes).map_err(|error| {
        let formal = m.representation_error("encoding");
        m.explained(formal, &error.to_string())
    })?;
    Ok(bytes)
}
