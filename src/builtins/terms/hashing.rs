//! Hashes of terms. They depend only on what a term is, not on how it lies in memory.

use std::hash::{BuildHasher, Hasher};

use foldhash::quality::{FixedState, FoldHasher};
use hashbrown::HashMap;
use sha1_smol::Sha1;

use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Result, Shape, Store, Terms};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "term_hash",
        &["@Term", "-Hash"],
        "Hash is an integer that is the same for identical terms. It stays unbound if Term is not ground.",
        term_hash,
    ),
    Builtin::det(
        "term_hash",
        &["@Term", "+Depth", "+Range", "-Hash"],
        "Like term_hash/2 for the top Depth levels of Term, with Hash below Range.",
        term_hash_to_depth,
    ),
    Builtin::det(
        "variant_hash",
        &["@Term", "-Hash"],
        "Hash is an integer that is the same for terms that are variants.",
        variant_hash,
    ),
    Builtin::det(
        "variant_sha1",
        &["@Term", "-Hash"],
        "Hash is an atom of 40 hexadecimal digits that is the same only for terms that are variants. Term must not be cyclic.",
        variant_sha1,
    ),
];

const HASH_RANGE: u64 = 1 << 24;
const WHOLE: usize = usize::MAX;
/// How much of a cyclic term counts.
const CYCLIC_DEPTH: usize = 8;

trait Digest {
    type Output: Copy + AsRef<[u8]>;
    fn start() -> Self;
    fn add(&mut self, bytes: &[u8]);
    fn output(&self) -> Self::Output;
}

type Quick = FoldHasher<'static>;

impl Digest for Quick {
    type Output = [u8; 8];

    fn start() -> Self {
        const STATE: &FixedState = &FixedState::with_seed(0);
        STATE.build_hasher()
    }

    fn add(&mut self, bytes: &[u8]) {
        self.write(bytes);
    }

    fn output(&self) -> [u8; 8] {
        self.finish().to_le_bytes()
    }
}

impl Digest for Sha1 {
    type Output = [u8; 20];

    fn start() -> Self {
        Sha1::new()
    }

    fn add(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn output(&self) -> [u8; 20] {
        self.digest().bytes()
    }
}

/// Adds all of a term but its arguments. `None` for an unnumbered variable.
fn add_root(
    digest: &mut impl Digest,
    store: &Store,
    term: Cell,
    numbers: &HashMap<Cell, usize>,
) -> Option<()> {
    let (kind, count, bytes): (u8, usize, &[u8]) = match store.shape(term) {
        Shape::Var(variable) => (0, *numbers.get(&variable)?, &[]),
        Shape::Atom(atom) => (1, 0, store.name(atom).as_bytes()),
        Shape::Compound(functor, _) => (2, functor.arity(), store.name(functor.name()).as_bytes()),
        Shape::String(string) => (3, 0, store.string_text(string).as_bytes()),
        _ if term.is_blob() => (4, term.tag() as usize, bytemuck::cast_slice(store.blob(term))),
        _ => (5, 0, bytemuck::bytes_of(&term)),
    };
    store.charge(bytes.len());
    // The lengths make the bytes of different terms different.
    match (u8::try_from(count), u8::try_from(bytes.len())) {
        (Ok(count), Ok(length)) => digest.add(&[kind, count, length]),
        _ => digest.add(bytemuck::bytes_of(&[u64::from(!kind), count as u64, bytes.len() as u64])),
    }
    digest.add(bytes);
    Some(())
}

/// Digests a term as one text, which is quicker than by its parts, unless it is a very large tree.
/// That may be a small term with much sharing.
fn digest_in_one<D: Digest>(
    store: &Store,
    root: Cell,
    numbers: &HashMap<Cell, usize>,
) -> Option<D::Output> {
    const MOST_WORK: usize = 1 << 17;
    let (mut digest, mut work) = (D::start(), 0);
    for term in store.walk(&root).unfolded() {
        let name = store.functor(term).map_or(0, |it| store.name(it.name()).len() / 8);
        work += 1 + if term.is_blob() { store.blob(term).len() } else { name };
        if work > MOST_WORK {
            return None;
        }
        add_root(&mut digest, store, term, numbers)?;
    }
    Some(digest.output())
}

/// Digests each compound from the digests of its arguments, down to `depth` levels.
/// The term must be finite, or the depth small.
fn digest<D: Digest>(
    store: &mut Store,
    root: Cell,
    depth: usize,
    numbers: &HashMap<Cell, usize>,
) -> Result<Option<D::Output>> {
    // A tree has no more subterms than the heap has cells. Past that, subterms are shared.
    let steps_in_a_tree = store.cells().len();
    let mut known: HashMap<(Cell, usize), D::Output> = HashMap::new();
    let mut path: Vec<(Cell, std::ops::Range<usize>, D)> = Vec::new();
    let levels_below = |level: usize| if depth == WHOLE { WHOLE } else { depth - level - 1 };
    let mut term = root;
    for step in 0usize.. {
        store.pace_off_heap(4, size_of_val(path.as_slice()) + known.allocation_size())?;
        let below = levels_below(path.len());
        let mut finished = known.get(&(term, below)).copied();
        if finished.is_none() {
            let mut digest = D::start();
            let Some(()) = add_root(&mut digest, store, term, numbers) else { return Ok(None) };
            path.push((term, if below == 0 { 0..0 } else { store.arg_range(term) }, digest));
        }
        term = loop {
            let Some((parent, args, digest)) = path.last_mut() else { return Ok(finished) };
            if let Some(output) = finished {
                digest.add(output.as_ref());
            }
            if let Some(at) = args.next() {
                break store.resolve(store.cells()[at]);
            }
            let (parent, output) = (*parent, digest.output());
            path.pop();
            if step > steps_in_a_tree && parent.is_compound() {
                known.insert((parent, levels_below(path.len())), output);
            }
            finished = Some(output);
        };
    }
    Ok(None)
}

fn unify_hash(
    m: &mut Machine,
    [term, hash]: [Cell; 2],
    depth: usize,
    range: u64,
    numbers: &HashMap<Cell, usize>,
) -> Result<bool> {
    let depth = if depth > CYCLIC_DEPTH && m.is_cyclic(term) { CYCLIC_DEPTH } else { depth };
    let output = match depth {
        0 => Some([0; 8]),
        WHOLE if let Some(output) = digest_in_one::<Quick>(m, term, numbers) => Some(output),
        _ => digest::<Quick>(m, term, depth, numbers)?,
    };
    let Some(output) = output else { return Ok(true) };
    let value = m.int((u64::from_le_bytes(output) % range) as i64);
    Ok(m.unify(hash, value))
}

fn term_hash(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    Ok(!m.is_ground(a[0]) || unify_hash(m, [a[0], a[1]], WHOLE, HASH_RANGE, &HashMap::new())?)
}

fn term_hash_to_depth(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (depth, range) = (m.expect_natural(a[1])?, m.expect_int(a[2])?);
    if range < 1 {
        return Err(m.domain_error("not_less_than_one", a[2]));
    }
    unify_hash(m, [a[0], a[3]], depth, range as u64, &HashMap::new())
}

fn variable_numbers(store: &Store, term: Cell) -> HashMap<Cell, usize> {
    store.variables(term).into_iter().zip(0..).collect()
}

fn variant_hash(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let numbers = variable_numbers(m, a[0]);
    unify_hash(m, [a[0], a[1]], WHOLE, HASH_RANGE, &numbers)
}

fn variant_sha1(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if m.is_cyclic(a[0]) {
        return Err(m.type_error("acyclic_term", a[0]));
    }
    let numbers = variable_numbers(m, a[0]);
    let bytes = match digest_in_one::<Sha1>(m, a[0], &numbers) {
        Some(bytes) => bytes,
        None => digest::<Sha1>(m, a[0], WHOLE, &numbers)?.unwrap_or_default(),
    };
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    let hex: String = digits.filter_map(|it| char::from_digit(it.into(), 16)).collect();
    let hex = m.atom(&hex);
    Ok(m.unify(a[1], hex))
}
