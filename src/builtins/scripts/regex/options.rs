//! A pattern as an argument: text, `Text/Flags` or a compiled one, and its options.

use std::sync::Arc;

use super::dialect::Flags;
use super::pattern::Pattern;
use crate::builtins::args::{TermOption, term_options};
use crate::machine::Machine;
use crate::term::{Cell, Result, Terms, known};

/// What a piece of the subject is made into.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    String,
    Atom,
    Range,
    Term,
    /// An atom if it is no number.
    Number,
}

const KINDS: [(&str, Kind); 4] =
    [("string", Kind::String), ("atom", Kind::Atom), ("range", Kind::Range), ("term", Kind::Term)];

/// Each option with its flag, and the value that sets it.
const COMPILING: &[(&str, u32, bool)] = &[
    ("auto_capture", Flags::NO_CAPTURE, false),
    ("caseless", Flags::CASELESS, true),
    ("dollar_endonly", Flags::DOLLAR_END_ONLY, true),
    ("dotall", Flags::DOTALL, true),
    ("extended", Flags::EXTENDED, true),
    ("greedy", Flags::UNGREEDY, false),
    ("literal", Flags::LITERAL, true),
    ("multiline", Flags::MULTILINE, true),
    ("ucp", Flags::UNICODE_CLASSES, true),
];
const MATCHING: &[(&str, u32, bool)] = &[
    ("anchored", Flags::ANCHORED, true),
    ("bol", Flags::NOT_LINE_START, false),
    ("empty", Flags::NOT_EMPTY, false),
    ("empty_atstart", Flags::NOT_EMPTY_AT_START, false),
    ("endanchored", Flags::END_ANCHORED, true),
    ("eol", Flags::NOT_LINE_END, false),
];
/// These would change a result if they were true.
#[rustfmt::skip]
const UNSUPPORTED: &[&str] = &[
    "allow_empty_class", "alt_bsux", "alt_circumflex", "dfa_restart", "dfa_shortest", "dupnames",
    "extended_more", "extra_alt_bsux", "firstline", "match_line", "match_unset_backref",
    "match_word", "never_ucp", "never_utf", "partial_hard", "partial_soft",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Job {
    Match,
    Split,
    Replace,
}

pub(super) struct Request {
    pub(super) pattern: Arc<Pattern>,
    pub(super) kind: Kind,
    pub(super) is_global: bool,
    /// In characters.
    pub(super) start: usize,
}

impl Request {
    pub(super) fn new(m: &mut Machine, regex: Cell, options: Cell, job: Job) -> Result<Request> {
        let (mut source, letters) = match m.unpack(regex, known::SLASH) {
            Some([source, letters]) => (source, Some(m.text(letters)?)),
            None => (regex, None),
        };
        let (mut flags, mut kind, mut start) = (Flags::default(), Kind::String, 0);
        let compiled = m.unpack_named(source, "$regex");
        if options != Cell::NIL {
            // The first of two counts.
            for option in term_options(m, options, "re_option")?.iter().rev() {
                match &*option.name {
                    "start" => start = m.expect_natural(option.value)?,
                    "capture_type" => kind = option.choice(m, &KINDS)?,
                    _ => set_option(m, &mut flags, option, compiled.is_some())?,
                }
            }
        }
        if let Some([text, bits, own_kind]) = compiled {
            flags.0 |= m.expect_natural(bits)? as u32;
            source = text;
            if let Some(own) = KINDS.get(m.expect_natural(own_kind)?).filter(|_| job == Job::Match)
            {
                kind = own.1;
            }
        }
        let mut is_global = false;
        for letter in letters.as_deref().unwrap_or_default().chars().rev() {
            let mut compile_with = |flag| flags.0 |= if compiled.is_none() { flag } else { 0 };
            match letter {
                'i' => compile_with(Flags::CASELESS),
                'm' => compile_with(Flags::MULTILINE),
                'x' => compile_with(Flags::EXTENDED),
                's' if job == Job::Match => compile_with(Flags::DOTALL),
                's' => kind = Kind::String,
                'a' => kind = Kind::Atom,
                'r' => kind = Kind::Range,
                't' => kind = Kind::Term,
                'n' if job != Job::Match => kind = Kind::Number,
                'g' if job == Job::Replace => is_global = true,
                _ => {
                    let letter = m.char_atom(letter);
                    return Err(m.existence_error("re_flag", letter));
                }
            }
        }
        if job != Job::Match && matches!(kind, Kind::Range | Kind::Term) {
            kind = Kind::String;
        }
        let source = m.text(source)?;
        Ok(Request { pattern: Pattern::get(m, &source, flags)?, kind, is_global, start })
    }

    /// The term that stands for this pattern from now on. It needs no freeing.
    pub(super) fn compiled(&self, m: &mut Machine, source: Cell) -> Result<Cell> {
        let source = m.text(source)?;
        let kind = KINDS.iter().position(|it| it.1 == self.kind).unwrap_or(0);
        let parts =
            [m.string(&source), Cell::small(self.pattern.flags.0.into()), Cell::count(kind)];
        Ok(m.compound("$regex", &parts))
    }
}

fn set_option(
    m: &mut Machine,
    flags: &mut Flags,
    option: &TermOption,
    is_compiled: bool,
) -> Result<()> {
    let name = &*option.name;
    let compiling = if is_compiled { &[] } else { COMPILING };
    if let Some(&(_, flag, setting)) = compiling.iter().chain(MATCHING).find(|it| it.0 == name) {
        flags.set(flag, option.boolean(m)? == setting);
    } else if matches!(name, "bsr" | "bsr2") && !is_compiled {
        flags.set(Flags::ONLY_CR_LF, option.choice(m, &[("anycrlf", true), ("unicode", false)])?);
    } else if name == "compat"
        || matches!(name, "newline" | "newline2") && !option.is(m, "lf")
        || UNSUPPORTED.contains(&name) && option.boolean(m)?
    {
        return Err(option.unsupported(m));
    }
    Ok(())
}
