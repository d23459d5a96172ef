//! The settings that decide where a token ends.

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub(super) iso: bool,
    /// A backslash between quotes starts an escape sequence.
    pub(super) escapes: bool,
    /// `1/3` is one token.
    pub(super) natural_rationals: bool,
}

impl Dialect {
    /// As it is before any flag is set.
    pub(super) fn new(iso: bool) -> Dialect {
        Dialect { iso, escapes: true, natural_rationals: false }
    }
}
