//! The built-ins that compile to instructions.

use super::Comparison;
use crate::term::Tag;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Primitive {
    And,
    Or,
    IfThen,
    SoftIfThen,
    Cut,
    /// A cut after which the clause must succeed once.
    DetCut,
    True,
    Fail,
    Not,
    Once,
    Ignore,
    Forall,
    Findall,
    Call,
    Throw,
    Unify,
    NotUnify,
    Is,
    Compare(Comparison),
    Order(Comparison),
    Identical(bool),
    /// A set of tags, one bit each.
    Type(u16),
    CutLevel,
    CutTo,
    HoldsLevel,
}

impl Primitive {
    pub(crate) const fn type_test(tags: &[Tag]) -> Primitive {
        let (mut set, mut rest) = (0, tags);
        while let [tag, more @ ..] = rest {
            (set, rest) = (set | 1 << *tag as u16, more);
        }
        Primitive::Type(set)
    }
}
