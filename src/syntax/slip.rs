//! What the parser reports of an error: only its kind and its span.

use std::ops::Range;

use crate::term::Throw;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slip {
    /// The grammar has no place for this token.
    Misplaced,
    OperatorExpected {
        in_brackets: bool,
    },
    TermExpected,
    PriorityClash,
    ArgumentPriority,
    BareOperator,
    BarIsNoOperator,
    NoArguments,
    TooManyArguments,
    KeyExpected,
    ColonExpected,
    DuplicateKey,
    QuotationSyntax,
    NoFullStop,
    TextAfterTerm,
    UnclosedQuote,
    BackQuotes,
    ControlInQuotes,
    UnknownEscape,
    UnclosedEscape,
    ShortUnicodeEscape,
    NoSuchCharacter,
    IllegalNumber,
    FloatOverflow,
    Limit(Throw),
}

impl From<Throw> for Slip {
    fn from(limit: Throw) -> Slip {
        Slip::Limit(limit)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(super) slip: Slip,
    pub(super) span: Range<usize>,
}

impl From<Throw> for Fault {
    fn from(limit: Throw) -> Fault {
        Slip::Limit(limit).at(0..0)
    }
}

impl Fault {
    pub(super) fn limit(&self) -> Option<Throw> {
        if let Slip::Limit(limit) = self.slip { Some(limit) } else { None }
    }
}

impl Slip {
    pub(super) fn at(self, span: Range<usize>) -> Fault {
        Fault { slip: self, span }
    }
}
