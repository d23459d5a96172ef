//! The Prolog flags that Rust code consults.

/// What quoted text reads as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quotes {
    Codes,
    Chars,
    Atom,
    String,
}

/// What a call of an undefined procedure does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unknown {
    Error,
    Warning,
    Fail,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Flags {
    /// The strict dialect of ISO/IEC 13211-1.
    pub(crate) iso: bool,
    pub(crate) double_quotes: Quotes,
    pub(crate) back_quotes: Quotes,
    pub(crate) unknown: Unknown,
    pub(crate) char_conversion: bool,
    pub(crate) prefer_rationals: bool,
}

impl Flags {
    pub(crate) fn new(iso: bool) -> Flags {
        Flags {
            iso,
            double_quotes: if iso { Quotes::Codes } else { Quotes::String },
            back_quotes: Quotes::Codes,
            unknown: Unknown::Error,
            char_conversion: false,
            prefer_rationals: false,
        }
    }
}
