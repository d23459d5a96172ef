//! Reading a saved state. Nothing in it is trusted, whatever its checksum says.
//!
//! Terms are built on the heap by the usual builders, and stored with the checks of `assertz/1`.

use std::num::NonZeroU32;

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use hashbrown::HashSet;
use integer_encoding::VarInt;

use super::format::{self, SIGNATURE, VERSION, is_hook, is_internal};
use crate::compile::{Origin, PredId};
use crate::machine::Machine;
use crate::term::big::{MAX_INTEGER_BITS, MAX_RATIO_BITS};
use crate::term::{Atom, Cell, Functor, Store, Terms, Throw, known};

pub(crate) enum Refusal {
    Unreadable(String),
    Thrown(Throw),
}

impl From<Throw> for Refusal {
    fn from(thrown: Throw) -> Refusal {
        Refusal::Thrown(thrown)
    }
}

/// What a predicate is charged, so that a state of nothing else meets the memory limit soon.
const ROW_WORK: usize = 64;

type Result<T> = std::result::Result<T, Refusal>;

/// Replaces the predicates that the state has. After an error some may have been replaced.
pub(crate) fn read(m: &mut Machine, bytes: &[u8]) -> Result<()> {
    let unreadable = |reason: &str| Err(Refusal::Unreadable(reason.into()));
    if !bytes.starts_with(SIGNATURE) {
        return unreadable("this is not a saved state: it does not start with \"caprolog state\"");
    } else if bytes.len() > m.budget.memory_limit {
        return Err(Throw::Memory.into());
    }
    let (content, checksum) = bytes.split_at(bytes.len() - size_of::<u32>());
    let mut reader = Reader { bytes: content, at: SIGNATURE.len(), ..Reader::default() };
    match reader.number::<u64>() {
        Ok(version) if version > VERSION => unreadable(&format!(
            "the saved state has format version {version}, and this release reads up to {VERSION}"
        )),
        Ok(VERSION) if checksum == crc32fast::hash(content).to_le_bytes() => reader.predicates(m),
        _ => unreadable("the saved state is damaged or cut short: its checksum is wrong"),
    }
}

#[derive(Default)]
struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
    /// Nothing is collected while a state is read.
    atoms: Vec<Atom>,
    stack: Vec<Cell>,
    /// The terms of this clause that may occur again.
    numbered: Vec<Cell>,
}

impl<'a> Reader<'a> {
    #[cold]
    fn damage(&self, what: &str) -> Refusal {
        Refusal::Unreadable(format!("the saved state is damaged at byte {}: {what}", self.at))
    }

    #[inline]
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let taken = self.bytes.get(self.at..).and_then(|rest| rest.get(..length));
        let taken = taken.ok_or_else(|| self.damage("it ends too soon"))?;
        self.at += length;
        Ok(taken)
    }

    #[inline]
    fn number<T: VarInt>(&mut self) -> Result<T> {
        let found = self.bytes.get(self.at..).and_then(T::decode_var);
        let (value, length) = found.ok_or_else(|| self.damage("a number is out of range"))?;
        self.at += length;
        Ok(value)
    }

    fn block(&mut self) -> Result<&'a [u8]> {
        let length = self.number()?;
        self.take(length)
    }

    fn text(&mut self, store: &Store) -> Result<&'a str> {
        let bytes = self.block()?;
        store.ensure_room(bytes.len())?;
        str::from_utf8(bytes).map_err(|_| self.damage("a text is not UTF-8"))
    }

    fn integer(&mut self, store: &Store, most_bits: usize) -> Result<IBig> {
        let bytes = self.block()?;
        store.ensure_room(2 * bytes.len())?;
        let value = Some(IBig::from_le_bytes(bytes)).filter(|it| it.bit_len() <= most_bits);
        value.ok_or_else(|| self.damage("an integer is too large"))
    }

    #[inline]
    fn atom(&mut self, store: &mut Store) -> Result<Atom> {
        if let Some(at) = self.number::<usize>()?.checked_sub(1) {
            return self.atoms.get(at).copied().ok_or_else(|| self.damage("an atom has no name"));
        }
        let name = self.text(store)?;
        let atom = store.atoms.intern(name);
        self.atoms.push(atom);
        Ok(atom)
    }

    fn functor(&mut self, store: &mut Store) -> Result<Functor> {
        match (self.atom(store)?, self.number()?) {
            (name, arity @ ..=Functor::MAX_ARITY) => Ok(Functor::new(name, arity)),
            _ => Err(self.damage("an arity is too large")),
        }
    }

    fn predicates(&mut self, m: &mut Machine) -> Result<()> {
        let (mut current, mut emptied) = (None, HashSet::new());
        loop {
            match (self.take(1)?[0], current) {
                (format::END, _) if self.at == self.bytes.len() => return Ok(()),
                (format::PREDICATE, _) => {
                    let (module, functor) = (self.atom(m)?, self.functor(m)?);
                    let id = dynamic_predicate(m, module, functor)?;
                    // Through imports, two names may have come to mean one predicate.
                    if emptied.insert(id) {
                        empty(m, id);
                    }
                    current = Some(id);
                    m.pace(ROW_WORK, 0)?;
                }
                (first, Some(id)) => Store::scratch(m, |m| self.clause(m, id, first))?,
                (_, None) => return Err(self.damage("a clause has no predicate")),
            }
        }
    }

    fn clause(&mut self, m: &mut Machine, id: PredId, mut code: u8) -> Result<()> {
        let mut origin = None;
        if code == format::ORIGIN {
            (origin, code) = (Some(self.origin(m)?), self.take(1)?[0]);
        }
        self.stack.clear();
        self.numbered.clear();
        while !matches!(code, format::FACT | format::RULE | format::SINGLE_SIDED_RULE) {
            let term = self.term(m, code)?;
            self.stack.push(term);
            m.pace(1, size_of_val(&*self.stack) + size_of_val(&*self.numbered))?;
            code = self.take(1)?[0];
        }
        let term = match (code, &self.stack[..]) {
            (_, [head, ..]) if m.functor(*head) != Some(m.world.database[id].functor) => {
                return Err(self.damage("a clause is of another predicate"));
            }
            (format::FACT, &[head]) => m.structure(known::NECK, &[head, known::TRUE.cell()]),
            (format::RULE, &[head, body]) => m.structure(known::NECK, &[head, body]),
            (format::SINGLE_SIDED_RULE, &[head, guard, body]) => {
                let left = m.structure(known::COMMA, &[head, guard]);
                m.structure(known::RULE_ARROW, &[left, body])
            }
            _ => return Err(self.damage("a clause has too many or too few parts")),
        };
        Ok(m.change().restore(id, term, origin)?)
    }

    fn origin(&mut self, store: &mut Store) -> Result<Origin> {
        let file = self.atom(store)?;
        let line = NonZeroU32::new(self.number()?).ok_or_else(|| self.damage("a line is 0"))?;
        let names = Some(self.text(store)?).filter(|it| !it.is_empty()).map(Box::from);
        Ok(Origin { file: store.atoms.pin(file), line, names })
    }

    fn term(&mut self, store: &mut Store, code: u8) -> Result<Cell> {
        let term = match code {
            format::ATOM => return Ok(self.atom(store)?.cell()),
            format::INTEGER => return Ok(store.int(self.number()?)),
            format::AGAIN => {
                let at = self.number::<usize>()?.checked_sub(1);
                let term = at.and_then(|at| self.numbered.get(at).copied());
                return term.ok_or_else(|| self.damage("a term repeats one that is not there"));
            }
            format::VARIABLE => store.new_var(),
            format::FLOAT => {
                let bytes = bytemuck::pod_read_unaligned(self.take(size_of::<f64>())?);
                store.float(f64::from_le_bytes(bytes))
            }
            format::BIG_INTEGER => {
                let value = self.integer(store, MAX_INTEGER_BITS)?;
                store.integer(&value)
            }
            format::RATIONAL => {
                let value = self.rational(store)?;
                store.new_number(value.into())
            }
            format::STRING => {
                let text = self.text(store)?;
                store.string(text)
            }
            format::COMPOUND => {
                let functor = self.functor(store)?;
                let first = self.stack.len().checked_sub(functor.arity());
                let first = first.ok_or_else(|| self.damage("a compound lacks arguments"))?;
                store.ensure_cells(functor.arity())?;
                let compound = store.structure(functor.name(), &self.stack[first..]);
                self.stack.truncate(first);
                compound
            }
            _ => return Err(self.damage("a code is unknown, or out of place")),
        };
        self.numbered.push(term);
        Ok(term)
    }

    fn rational(&mut self, store: &Store) -> Result<RBig> {
        let numerator = self.integer(store, MAX_INTEGER_BITS)?;
        let denominator = UBig::try_from(self.integer(store, MAX_INTEGER_BITS)?).ok();
        let denominator = denominator.filter(|it| !it.is_zero());
        // Reducing the fraction takes quadratic time in its shorter part.
        match denominator.filter(|it| it.bit_len().min(numerator.bit_len()) <= MAX_RATIO_BITS) {
            Some(denominator) => Ok(RBig::from_parts(numerator, denominator)),
            None => Err(self.damage("a fraction is out of range")),
        }
    }
}

fn dynamic_predicate(m: &mut Machine, module: Atom, functor: Functor) -> Result<PredId> {
    let id = m.change().dynamic_predicate(module, functor)?;
    if is_internal(m, id) { Err(m.change().refuse_change(functor).into()) } else { Ok(id) }
}

fn empty(m: &mut Machine, id: PredId) {
    let keeps_sources = is_hook(m, id);
    if keeps_sources || !m.world.database.try_clear(id) {
        m.world.database.erase_clauses(id, |it| !keeps_sources || it.file().is_none());
    }
    m.count_memory();
}
