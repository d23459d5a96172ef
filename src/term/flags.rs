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

/// What a check of determinism does when it finds a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reaction {
    Error,
    Warning,
    Silent,
}

/// What a unification that would make a cyclic term does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OccursCheck {
    Off,
    Fail,
    Error,
}

/// Which float operations give an infinity or NaN in place of an evaluation error.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FloatSpecials {
    /// The flag `float_overflow` is `infinity`.
    pub(crate) overflow: bool,
    /// The flag `float_zero_div` is `infinity`.
    pub(crate) zero_div: bool,
    /// The flag `float_undefined` is `nan`.
    pub(crate) undefined: bool,
}

/// The flags for reading and writing, of which each module has its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SyntaxFlags {
    pub(crate) double_quotes: Quotes,
    pub(crate) back_quotes: Quotes,
    /// Only a name that starts with `_` is a variable.
    pub(crate) var_prefix: bool,
    pub(crate) character_escapes: bool,
    /// The flag `rational_syntax` is `natural`: `1/3` is a number.
    pub(crate) natural_rationals: bool,
}

impl SyntaxFlags {
    pub(crate) fn new(iso: bool) -> SyntaxFlags {
        SyntaxFlags {
            double_quotes: if iso { Quotes::Codes } else { Quotes::String },
            back_quotes: Quotes::Codes,
            var_prefix: false,
            character_escapes: true,
            natural_rationals: false,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Flags {
    /// The strict dialect of ISO/IEC 13211-1.
    pub(crate) iso: bool,
    /// This and `unknown` are those of `user`.
    pub(crate) syntax: SyntaxFlags,
    pub(crate) unknown: Unknown,
    pub(crate) autoload: bool,
    pub(crate) determinism_error: Reaction,
    pub(crate) occurs_check: OccursCheck,
    pub(crate) char_conversion: bool,
    /// The flag `allow_variable_name_as_functor`.
    pub(crate) variable_functors: bool,
    /// The flag `character_escapes_unicode`.
    pub(crate) unicode_escapes: bool,
    /// Whether attributes are written in full or as dots, if at all.
    pub(crate) write_attributes: Option<bool>,
    pub(crate) prefer_rationals: bool,
    pub(crate) float_specials: FloatSpecials,
}

impl Flags {
    pub(crate) fn new(iso: bool) -> Flags {
        Flags {
            iso,
            syntax: SyntaxFlags::new(iso),
            unknown: Unknown::Error,
            autoload: true,
            determinism_error: Reaction::Error,
            occurs_check: OccursCheck::Off,
            char_conversion: false,
            variable_functors: false,
            unicode_escapes: !iso,
            write_attributes: None,
            prefer_rationals: false,
            float_specials: FloatSpecials::default(),
        }
    }
}
