//! Clauses to instructions.
//!
//! `lower` flattens a clause into operations on variables, `emit` gives those registers and
//! frame slots, and `select` writes the code that picks among a predicate's clauses.
//! `check` proves each clause's code against its operations, in debug builds and in tests.

mod assemble;
mod branch;
mod check;
mod clause;
#[allow(unsafe_code)]
mod code;
mod emit;
mod instruction;
mod ir;
mod listing;
mod lower;
mod primitive;
mod registers;
mod select;
mod sites;

pub(crate) use clause::{Clause, Origin, Pattern, index_key};
pub(crate) use code::{Code, Line, Pc};
pub(crate) use instruction::{
    Comparison, Instr, MAX_PROCEDURE_ARITY, Offset, PredId, REGISTERS, Reg, Site, SwitchTable,
};
pub(crate) use lower::{Callee, Linker};
pub(crate) use primitive::Primitive;
pub(crate) use select::{compile_alone, compile_predicate};
pub(crate) use sites::Sites;
