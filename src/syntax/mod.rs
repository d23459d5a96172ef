//! Text to terms and back: lexer, bracket grammar, operator precedence and writer.
//!
//! The lexer feeds the grammar, which matches brackets and hands each token to the builder, which
//! applies the operators. The writer is the inverse. All of them take linear time and keep their
//! stacks on the heap. The two dialects differ only where the code asks for `iso`.

mod builder;
mod chars;
mod conversion;
mod diagnosis;
mod dialect;
mod lexer;
mod numbers;
mod operators;
mod quoted;
mod reader;
mod reading;
mod slip;
#[cfg(test)]
mod tests;
mod writer;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, clippy::pedantic)]
    grammar,
    "/syntax/grammar.rs"
);

pub(crate) use chars::{
    is_alphanumeric, is_symbol, is_variable_name, needs_quotes, starts_name, starts_variable,
};
pub(crate) use conversion::CharConversions;
pub(crate) use diagnosis::SyntaxError;
pub(crate) use lexer::{Token, tokens, tokens_as_read, tokens_of_dialect};
pub(crate) use numbers::{number_text, push_number};
pub(crate) use operators::{MAX_PRIORITY, OpType, Operator, Operators, OwnOperators};
pub(crate) use quoted::{Escapes, Repertoire};
pub(crate) use reader::parse_number;
pub(crate) use reader::{Read, may_end_after, read_clause, read_first, read_text};
pub(crate) use reading::{ReadOptions, ReadTerm, SubtermKind, Variable};
pub(crate) use writer::{Attributes, WriteOptions, variable_letters, write_term};
