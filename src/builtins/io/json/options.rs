//! The options of reading and writing JSON.

use crate::builtins::args::TextKind;
use crate::machine::Machine;
use crate::term::{Cell, Result, Terms, Throw, known};

pub(super) struct Options {
    /// Objects are read as dicts, and not as `json(Pairs)`.
    pub(super) makes_dicts: bool,
    /// The terms for `null`, `true` and `false`.
    pub(super) constants: [Cell; 3],
    pub(super) strings: TextKind,
    /// The key under which an object keeps the tag of its dict.
    pub(super) tag: Option<Cell>,
    pub(super) default_tag: Option<Cell>,
    pub(super) end_of_file: Option<Cell>,
    pub(super) width: usize,
    pub(super) indent: usize,
    pub(super) step: usize,
    pub(super) tab: usize,
    pub(super) serializes_unknown: bool,
    /// `'$json_text'(Text)` is what a hook has written.
    pub(super) has_hooked: bool,
}

pub(super) const CONSTANTS: [&str; 3] = ["null", "true", "false"];

impl Options {
    /// `form` is `dict` or `term`. The first of equal options counts, and others' are ignored.
    pub(super) fn parse(m: &mut Machine, form: Cell, list: Cell) -> Result<Options> {
        let makes_dicts = m.atom_or_string(form) == Some("dict");
        let constant = |name| {
            let name = m.atom(name);
            if makes_dicts { name } else { m.compound("@", &[name]) }
        };
        let mut options = Options {
            makes_dicts,
            constants: CONSTANTS.map(constant),
            strings: if makes_dicts { TextKind::String } else { TextKind::Atom },
            tag: None,
            default_tag: None,
            end_of_file: None,
            width: 72,
            indent: 0,
            step: 2,
            tab: 8,
            serializes_unknown: false,
            has_hooked: false,
        };
        for option in m.expect_options(list)?.into_iter().rev() {
            let (name, value) = match (m.expect_callable(option)?, m.unpack(option, known::EQUAL)) {
                (_, Some([name, value])) => (m.expect_atom(name)?, value),
                (functor, _) if functor.arity() == 1 => (functor.name(), m.arg(option, 0)),
                _ => continue,
            };
            match &*m.atoms.shared_name(name) {
                "null" => options.constants[0] = value,
                "true" => options.constants[1] = value,
                "false" => options.constants[2] = value,
                "string" if makes_dicts => {}
                "string" | "value_string_as" => options.strings = text_kind(m, value, makes_dicts)?,
                "tag" => {
                    options.tag =
                        Some(m.expect_atom(value)?.cell()).filter(|&it| it != known::EMPTY.cell())
                }
                "default_tag" => {
                    options.default_tag = m.var_or(value, |m, it| m.expect_atom(it).map(|_| it))?
                }
                "end_of_file" => {
                    options.end_of_file = Some(value).filter(|&it| it != known::ERROR.cell())
                }
                "width" => options.width = m.expect_natural(value)?,
                "indent" => options.indent = m.expect_natural(value)?,
                "step" => options.step = positive(m, value)?,
                "tab" => options.tab = positive(m, value)?,
                "serialize_unknown" => options.serializes_unknown = m.expect_bool(value)?,
                "$hooked" => options.has_hooked = true,
                _ => {}
            }
        }
        Ok(options)
    }
}

fn positive(m: &mut Machine, value: Cell) -> Result<usize> {
    match m.expect_int(value)? {
        1.. => m.expect_natural(value),
        _ => Err(m.type_error("positive_integer", value)),
    }
}

fn text_kind(m: &mut Machine, value: Cell, makes_dicts: bool) -> Result<TextKind> {
    const KINDS: [(&str, TextKind); 3] =
        [("atom", TextKind::Atom), ("string", TextKind::String), ("codes", TextKind::Codes)];
    let (kinds, name) = (&KINDS[..if makes_dicts { 2 } else { 3 }], m.expect_atom(value)?);
    if let Some(&(_, kind)) = kinds.iter().find(|it| it.0 == m.name(name)) {
        return Ok(kind);
    }
    let names: Vec<Cell> = kinds.iter().map(|it| m.atom(it.0)).collect();
    let names = m.list(&names);
    let details = [m.compound("oneof", &[names]), value];
    Err(Throw::Error(m.compound("type_error", &details)))
}
