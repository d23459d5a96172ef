//! Writing a saved state.

use dashu_int::IBig;
use integer_encoding::VarInt;

use super::format::{self, SIGNATURE, VERSION, is_hook, is_internal};
use crate::compile::{Clause, Origin};
use crate::machine::Machine;
use crate::report::show_predicate;
use crate::term::{Atom, Atoms, Cell, Number, Tag, Terms, known};

/// The error says which predicate holds what cannot be saved.
pub(crate) fn write(m: &Machine) -> Result<Vec<u8>, String> {
    let database = &m.world.database;
    let mut writer = Writer {
        atoms: &m.atoms,
        numbered_handles: NUMBERED_HANDLES.map(|it| m.atoms.find(it.0)),
        bytes: SIGNATURE.to_vec(),
        atom_numbers: vec![0; m.atoms.index_limit()],
        atom_count: 0,
        term_numbers: Vec::new(),
        term_count: 0,
        pending: Vec::new(),
    };
    writer.number(VERSION);
    for id in database.ids().filter(|&id| database[id].dynamic && database[id].has_clauses()) {
        let (predicate, is_hook) = (&database[id], is_hook(m, id));
        let is_state =
            |it: &&Clause| !(is_hook && it.file().is_some() || database.is_inferred(id, it));
        let mut clauses = predicate.clauses().filter(is_state).peekable();
        if predicate.volatile || is_internal(m, id) || is_hook && clauses.peek().is_none() {
            continue;
        }
        writer.bytes.push(format::PREDICATE);
        let written = writer.atom(predicate.module).and_then(|()| {
            writer.atom(predicate.functor.name())?;
            writer.number(predicate.functor.arity());
            clauses.try_for_each(|it| writer.clause(it, predicate.of_rules))
        });
        written.map_err(|Handle(what)| {
            let shown = show_predicate(m, predicate.module, predicate.functor);
            format!("{shown} cannot be saved: it holds {what}, which only this engine knows")
        })?;
    }
    let mut bytes = writer.bytes;
    bytes.push(format::END);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}

/// Describes a term that would name nothing, or something else, in another engine.
struct Handle(String);

/// The handles that are compounds of integers.
const NUMBERED_HANDLES: [(&str, &str); 4] = [
    ("$stream", "a stream"),
    ("$clause", "a reference to a clause or a record"),
    ("$trie", "a trie"),
    ("$alarm", "an alarm"),
];

struct Writer<'a> {
    atoms: &'a Atoms,
    numbered_handles: [Option<Atom>; NUMBERED_HANDLES.len()],
    bytes: Vec<u8>,
    /// By an atom's index. Like those of terms they count from 1, so 0 is for one not yet written.
    atom_numbers: Vec<u32>,
    atom_count: u32,
    /// Two for each cell of the clause, since a list and a variable in its head have one address.
    term_numbers: Vec<usize>,
    term_count: usize,
    /// Each with whether its arguments have been written.
    pending: Vec<(Cell, bool)>,
}

impl Writer<'_> {
    #[inline]
    fn number(&mut self, value: impl VarInt) {
        let mut buffer = [0; 10];
        let length = value.encode_var(&mut buffer);
        buffer[..length].iter().for_each(|&byte| self.bytes.push(byte));
    }

    fn block(&mut self, bytes: &[u8]) {
        self.number(bytes.len());
        self.bytes.extend_from_slice(bytes);
    }

    fn integer(&mut self, value: &IBig) {
        self.block(&value.to_le_bytes());
    }

    fn atom(&mut self, atom: Atom) -> Result<(), Handle> {
        let number = self.atom_numbers[atom.index()];
        self.number(number);
        if number == 0 {
            if self.atoms.handle(atom).is_some() {
                return Err(Handle(self.atoms.name(atom).into()));
            }
            self.atom_count += 1;
            self.atom_numbers[atom.index()] = self.atom_count;
            self.block(self.atoms.name(atom).as_bytes());
        }
        Ok(())
    }

    fn clause(&mut self, clause: &Clause, is_single_sided: bool) -> Result<(), Handle> {
        if let Some(Origin { file, line, names }) = clause.origin() {
            self.bytes.push(format::ORIGIN);
            self.atom(*file)?;
            self.number(line.get());
            self.block(names.unwrap_or_default().as_bytes());
        }
        self.term_numbers.clear();
        self.term_numbers.resize(2 * clause.cells().len(), 0);
        self.term_count = 0;
        self.term(clause, clause.head())?;
        let guarded = |body| clause.unpack(body, known::RULE_ARROW).filter(|_| is_single_sided);
        let kind = match clause.body().map(|body| (body, guarded(body))) {
            None => format::FACT,
            Some((body, None)) => self.term(clause, body).map(|()| format::RULE)?,
            Some((_, Some([guard, body]))) => {
                self.term(clause, guard)?;
                self.term(clause, body).map(|()| format::SINGLE_SIDED_RULE)?
            }
        };
        self.bytes.push(kind);
        Ok(())
    }

    /// Arguments come before their compound. No clause is cyclic.
    fn term(&mut self, clause: &Clause, term: Cell) -> Result<(), Handle> {
        self.pending.push((term, false));
        while let Some((term, has_arguments)) = self.pending.pop() {
            let term = clause.resolve(term);
            if !term.is_pointer() {
                self.top_of(clause, term)?;
                continue;
            }
            let slot = 2 * term.index() + usize::from(term.is_var());
            if self.term_numbers[slot] > 0 {
                self.bytes.push(format::AGAIN);
                self.number(self.term_numbers[slot]);
            } else if term.is_compound() && !has_arguments {
                self.pending.push((term, true));
                self.pending.extend(clause.args(term).iter().rev().map(|&it| (it, false)));
            } else {
                self.top_of(clause, term)?;
                // An integer of 64 bits may be a block here, but has no number in the format.
                if !matches!(
                    term.is(Tag::Big).then(|| clause.number(term)),
                    Some(Some(Number::Int(_)))
                ) {
                    self.term_count += 1;
                    self.term_numbers[slot] = self.term_count;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn top_of(&mut self, clause: &Clause, term: Cell) -> Result<(), Handle> {
        if let Some(functor) = clause.functor(term) {
            self.bytes.push(if term.is_atom() { format::ATOM } else { format::COMPOUND });
            self.atom(functor.name())?;
            if term.is_compound() {
                let kind = self.numbered_handles.iter().position(|&it| it == Some(functor.name()));
                if let Some(kind) = kind
                    && clause.args(term).iter().all(|&it| clause.resolve(it).is_integer())
                {
                    return Err(Handle(NUMBERED_HANDLES[kind].1.into()));
                }
                self.number(functor.arity());
            }
            return Ok(());
        }
        match clause.number(term) {
            Some(Number::Int(value)) => {
                self.bytes.push(format::INTEGER);
                self.number(value);
            }
            Some(Number::Float(value)) => {
                self.bytes.push(format::FLOAT);
                self.bytes.extend(value.to_le_bytes());
            }
            Some(Number::Big(value)) => {
                self.bytes.push(format::BIG_INTEGER);
                self.integer(&value);
            }
            Some(Number::Ratio(value)) => {
                let (numerator, denominator) = value.into_parts();
                self.bytes.push(format::RATIONAL);
                self.integer(&numerator);
                self.integer(&denominator.into());
            }
            None if term.is_var() => self.bytes.push(format::VARIABLE),
            None => {
                self.bytes.push(format::STRING);
                self.block(clause.string_text(term).as_bytes());
            }
        }
        Ok(())
    }
}
