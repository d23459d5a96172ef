//! Atoms with a fixed index, for code that is too hot to look a name up.

use super::cell::Cell;
use super::{Atom, Functor};

macro_rules! known_atoms {
    ($($constant:ident $name:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),* }
        $(pub(crate) const $constant: Atom = Atom::from_index(Position::$constant as usize);)*
        pub(super) const NAMES: &[&str] = &[$($name),*];
    };
}

known_atoms! {
    NIL "[]" DOT "." CURLY "{}" COMMA "," SEMICOLON ";" BAR "|" ARROW "->" SOFT_ARROW "*->"
    GRAMMAR "-->" RULE_ARROW "=>" QUERY "?-"
    NECK ":-" COLON ":" CUT "!" DOLLAR "$" NOT "\\+" CARET "^" MINUS "-" PLUS "+" STAR "*" SLASH "/"
    EQUAL "=" LESS "<" GREATER ">" TRUE "true" FALSE "false" FAIL "fail" CALL "call"
    ERROR "error" CONTEXT "context" USER "user" SYSTEM "system" VAR "$VAR" ATT "att"
    ARG_NAME "arg" END_OF_FILE "end_of_file" EMPTY "" ALARM "$alarm"
    CLPFD "clpfd" FD "$fd" INF "inf" SUP "sup" RANGE ".." UNION "\\/"
    DICT "$dict" DOT_NAME "$dot" GET "get" PUT "put" JSON "json"
    HASH_TABLE "$hash_table" PRIORITY_QUEUE "$priority_queue" SLOTS "slots"
    RAY "ray" HIT "hit"
    ANSWER "answer" NEW "new" INCOMPLETE "incomplete" SETTLED "settled" COMPLETE "complete"
    TABLE_WAIT "$table_wait" NEGATIVE "negative" PLAIN "plain" SCOPED "scoped"
    MOD "mod" QUOTIENT "//" LAMBDA ">>"
}

pub(crate) const CONS: Functor = Functor::new(DOT, 2);
pub(crate) const AND: Functor = Functor::new(COMMA, 2);
pub(crate) const OR: Functor = Functor::new(SEMICOLON, 2);
pub(crate) const IF_THEN: Functor = Functor::new(ARROW, 2);
pub(crate) const SOFT_IF_THEN: Functor = Functor::new(SOFT_ARROW, 2);
pub(crate) const RULE: Functor = Functor::new(NECK, 2);
pub(crate) const SINGLE_SIDED_RULE: Functor = Functor::new(RULE_ARROW, 2);
pub(crate) const QUALIFIED: Functor = Functor::new(COLON, 2);
/// `Dict.Function`, since `'.'/2` is the list.
pub(crate) const DOT_CALL: Functor = Functor::new(DOT_NAME, 2);
pub(crate) const ARG: Functor = Functor::new(ARG_NAME, 3);

impl Cell {
    pub(crate) const NIL: Cell = NIL.cell();
}
