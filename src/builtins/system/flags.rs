//! Prolog flags (ISO 7.11, 8.17).

use std::collections::BTreeMap;

use crate::machine::{Builtin, Flow, Machine, State};
use crate::syntax::{ReadOptions, read_text};
use crate::term::{
    AtomMarks, Cell, Functor, OccursCheck, Quotes, Result, Stored, Terms, Unknown, known,
};

use super::terms::unpack_named;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::control(
        "current_prolog_flag",
        &["?Flag", "?Value"],
        "The flag Flag has the value Value.",
        current_prolog_flag,
    ),
    Builtin::det("set_prolog_flag", &["+Flag", "+Value"], "Changes a flag.", |m, a| {
        set(m, a[0], a[1]).map(|()| true)
    }),
    Builtin::det(
        "create_prolog_flag",
        &["+Flag", "+Value", "+Options"],
        "Makes a new flag. The options are access(read_only), keep(true) and type(Type).",
        create_prolog_flag,
    ),
    Builtin::det(
        "set_prolog_stack",
        &["+Stack", "+Setting"],
        "limit(Bytes) raises the flag stack_limit to at least Bytes. Other settings are ignored.",
        set_prolog_stack,
    ),
];

/// What a flag may be set to.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    ReadOnly,
    Boolean,
    OneOf(&'static [&'static str]),
    Integer,
    Float,
    Atom,
    Any,
}

use Kind::{Any, Boolean, OneOf, ReadOnly};

const QUOTES: [(&str, Quotes); 4] = [
    ("codes", Quotes::Codes),
    ("chars", Quotes::Chars),
    ("atom", Quotes::Atom),
    ("string", Quotes::String),
];
const UNKNOWN: [(&str, Unknown); 3] =
    [("error", Unknown::Error), ("warning", Unknown::Warning), ("fail", Unknown::Fail)];
const OCCURS_CHECK: [(&str, OccursCheck); 3] =
    [("false", OccursCheck::Off), ("true", OccursCheck::Fail), ("error", OccursCheck::Error)];
const REACTIONS: Kind = OneOf(&["print", "status", "halt"]);

/// Each flag with the text of its first value, which is empty where `live_value` knows it.
const FLAGS: &[(&str, Kind, &str)] = &[
    ("$progress_terminal", Boolean, "false"),
    ("$gc_stress", Boolean, "false"),
    ("answer_write_options", Any, "[quoted(true),portray(true),spacing(next_argument)]"),
    ("argv", Any, "[]"),
    ("autoload", Any, "true"),
    ("back_quotes", OneOf(&["codes", "chars", "string"]), ""),
    ("bounded", ReadOnly, "false"),
    ("char_conversion", Boolean, ""),
    ("character_escapes", OneOf(&["true"]), "true"),
    ("color_term", Boolean, "false"),
    ("cpu_count", Kind::Integer, "1"),
    ("debug", Boolean, ""),
    ("debug_on_error", Boolean, "false"),
    ("dialect", ReadOnly, "swi"),
    ("double_quotes", OneOf(&["codes", "chars", "atom", "string"]), ""),
    ("encoding", Kind::Atom, "utf8"),
    ("float_max", ReadOnly, "1.7976931348623157e308"),
    ("float_min", ReadOnly, "2.2250738585072014e-308"),
    ("float_overflow", OneOf(&["error", "infinity"]), ""),
    ("float_undefined", OneOf(&["error", "nan"]), ""),
    ("float_zero_div", OneOf(&["error", "infinity"]), ""),
    ("gc", Boolean, "true"),
    ("generate_debug_info", Boolean, "true"),
    ("integer_rounding_function", ReadOnly, "toward_zero"),
    ("iso", Boolean, ""),
    ("last_call_optimisation", Boolean, "true"),
    ("max_arity", ReadOnly, ""),
    ("max_char_code", ReadOnly, "1114111"),
    ("max_integer", ReadOnly, "9223372036854775807"),
    ("max_procedure_arity", ReadOnly, ""),
    ("max_tagged_integer", ReadOnly, ""),
    ("min_integer", ReadOnly, "-9223372036854775808"),
    ("min_tagged_integer", ReadOnly, ""),
    ("occurs_check", OneOf(&["false", "true", "error"]), ""),
    ("on_error", REACTIONS, "print"),
    ("on_warning", REACTIONS, "print"),
    ("optimise", Boolean, "false"),
    ("prefer_rationals", Boolean, ""),
    ("print_write_options", Any, "[portray(true),quoted(true),numbervars(true)]"),
    ("stack_limit", Kind::Integer, ""),
    ("threads", ReadOnly, "false"),
    ("unix", ReadOnly, if cfg!(unix) { "true" } else { "false" }),
    ("unknown", OneOf(&["error", "warning", "fail"]), ""),
    ("verbose", OneOf(&["normal", "silent"]), "normal"),
    ("version", ReadOnly, "90209"),
    ("version_data", ReadOnly, "swi(9,2,9,[])"),
    ("caprolog", ReadOnly, concat!("'", env!("CARGO_PKG_VERSION"), "'")),
];

#[derive(Clone, Default)]
struct Settings {
    /// The flags that have been created, and those of `FLAGS` that have been set.
    values: BTreeMap<String, (Kind, Stored)>,
    bytes: usize,
    /// The host's memory limit, and what a program has since made of it.
    lowered: Option<(usize, usize)>,
    may_raise_limit: bool,
}

impl State for Settings {
    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.values.values().for_each(|(_, value)| marks.cells(value.cells()));
    }
}

/// Sets a flag for the host, without checking the value.
pub(crate) fn set_flag(m: &mut Machine, name: &str, value: Cell) {
    let kind = kind_of(m, name).unwrap_or(Any);
    store(m, name, kind, value);
}

/// Lets `stack_limit` go above the host's memory limit, as the command line's default may.
pub(crate) fn let_programs_raise_memory_limit(m: &mut Machine) {
    m.state::<Settings>().may_raise_limit = true;
}

/// Whether a flag has been set to this atom.
pub(super) fn is_set_to(m: &mut Machine, name: &str, word: &str) -> bool {
    let (settings, store) = m.state_and_store::<Settings>();
    let value = settings.values.get(name).and_then(|(_, value)| value.root().as_atom());
    value.is_some_and(|atom| store.name(atom) == word)
}

fn store(m: &mut Machine, name: &str, kind: Kind, value: Cell) {
    let value = m.save_plain(value);
    let settings = m.state::<Settings>();
    let size = |value: &Stored| name.len() + value.bytes() + size_of::<(String, Kind)>();
    settings.bytes += size(&value);
    if let Some((_, old)) = settings.values.insert(name.into(), (kind, value)) {
        settings.bytes -= size(&old);
    }
}

fn kind_of(m: &mut Machine, name: &str) -> Option<Kind> {
    let listed = FLAGS.iter().find(|it| it.0 == name).map(|it| it.1);
    listed.or_else(|| m.state::<Settings>().values.get(name).map(|it| it.0))
}

/// The value of a flag that the machine itself holds.
fn live_value(m: &mut Machine, name: &str) -> Option<Cell> {
    let (flags, specials) = (m.flags, m.flags.float_specials);
    let truth = |value: bool| if value { "true" } else { "false" };
    let switch = |value| {
        if !flags.iso {
            truth(value)
        } else if value {
            "on"
        } else {
            "off"
        }
    };
    let special = |is_allowed, word| if is_allowed { word } else { "error" };
    let word = match name {
        "back_quotes" => QUOTES.iter().find(|it| it.1 == flags.back_quotes)?.0,
        "double_quotes" => QUOTES.iter().find(|it| it.1 == flags.double_quotes)?.0,
        "unknown" => UNKNOWN.iter().find(|it| it.1 == flags.unknown)?.0,
        "occurs_check" => OCCURS_CHECK.iter().find(|it| it.1 == flags.occurs_check)?.0,
        "char_conversion" => switch(flags.char_conversion),
        "debug" => switch(is_set_to(m, name, "true")),
        "float_overflow" => special(specials.overflow, "infinity"),
        "float_undefined" => special(specials.undefined, "nan"),
        "float_zero_div" => special(specials.zero_div, "infinity"),
        "iso" => truth(flags.iso),
        "prefer_rationals" => truth(flags.prefer_rationals),
        "$gc_stress" => truth(m.gc_stress),
        "max_arity" if flags.iso => return Some(Cell::count(Functor::MAX_ARITY)),
        "max_arity" => "unbounded",
        "max_procedure_arity" => return Some(Cell::count(crate::compile::MAX_PROCEDURE_ARITY)),
        "max_tagged_integer" => return Some(Cell::small(Cell::MAX_INT)),
        "min_tagged_integer" => return Some(Cell::small(Cell::MIN_INT)),
        "stack_limit" => {
            return Some(m.store.int(m.budget.memory_limit.try_into().unwrap_or(i64::MAX)));
        }
        _ => return None,
    };
    Some(m.atom(word))
}

fn value(m: &mut Machine, name: &str) -> Option<Cell> {
    if let Some(value) = live_value(m, name) {
        return Some(value);
    }
    let (settings, store) = m.state_and_store::<Settings>();
    if let Some((_, value)) = settings.values.get(name) {
        return Some(store.load(value));
    }
    let &(.., text) = FLAGS.iter().find(|it| it.0 == name)?;
    let options = ReadOptions::new(&m.flags);
    read_text(&mut m.store, &m.operators, &options, text).ok().map(|read| read.term)
}

fn current_prolog_flag(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    if let Some(flag) = m.var_or(a[0], |s, it| s.expect_atom(it))? {
        return match value(m, &m.atoms.shared_name(flag)) {
            Some(value) => Ok(m.unify(a[1], value).into()),
            None if m.flags.iso => Err(m.domain_error("prolog_flag", a[0])),
            None => Ok(Flow::Fail),
        };
    }
    let mut names: Vec<String> = m.state::<Settings>().values.keys().cloned().collect();
    names.extend(FLAGS.iter().map(|it| it.0.to_owned()));
    names.retain(|name| !name.starts_with('$'));
    names.sort();
    names.dedup();
    let pair = |name: &String| {
        let (flag, value) = (m.atom(name), value(m, name)?);
        Some(m.pair(flag, value))
    };
    let pairs: Vec<Cell> = names.iter().filter_map(pair).collect();
    let pattern = m.pair(a[0], a[1]);
    Ok(Flow::any_of(m, pattern, &pairs))
}

pub(super) fn set(m: &mut Machine, flag: Cell, value: Cell) -> Result<()> {
    let value = m.expect_nonvar(value)?;
    let name = m.expect_atom(flag).map(|atom| m.atoms.shared_name(atom))?;
    let kind = match kind_of(m, &name) {
        Some(ReadOnly) => return Err(m.permission_error("modify", "flag", flag)),
        Some(kind) => kind,
        None if m.flags.iso => return Err(m.domain_error("prolog_flag", flag)),
        None => Any,
    };
    let value = checked(m, &name, kind, value).map_err(|error| {
        let culprit = m.structure(known::PLUS, &[flag, value]);
        if m.flags.iso { m.domain_error("flag_value", culprit) } else { error }
    })?;
    let word = value.as_atom().map(|atom| m.atoms.shared_name(atom)).unwrap_or_default();
    let flags = &mut m.flags;
    let quotes = QUOTES.iter().find(|it| it.0 == &*word).map_or(Quotes::Codes, |it| it.1);
    match &*name {
        "back_quotes" => flags.back_quotes = quotes,
        "double_quotes" => flags.double_quotes = quotes,
        "unknown" => {
            flags.unknown =
                UNKNOWN.iter().find(|it| it.0 == &*word).map_or(flags.unknown, |it| it.1);
        }
        "occurs_check" => {
            let chosen = OCCURS_CHECK.iter().find(|it| it.0 == &*word);
            flags.occurs_check = chosen.map_or(flags.occurs_check, |it| it.1);
            m.program.recompile(|_, _| true);
        }
        "char_conversion" => flags.char_conversion = &*word == "true",
        "float_overflow" => flags.float_specials.overflow = &*word != "error",
        "float_undefined" => flags.float_specials.undefined = &*word != "error",
        "float_zero_div" => flags.float_specials.zero_div = &*word != "error",
        "iso" => flags.iso = &*word == "true",
        "prefer_rationals" => flags.prefer_rationals = &*word == "true",
        "$gc_stress" => m.gc_stress = &*word == "true",
        "stack_limit" => set_memory_limit(m, value)?,
        _ => store(m, &name, kind, value),
    }
    Ok(())
}

/// The value as the flag keeps it.
fn checked(m: &mut Machine, name: &str, kind: Kind, value: Cell) -> Result<Cell> {
    match kind {
        Boolean => Ok(if m.expect_bool(value)? { known::TRUE } else { known::FALSE }.cell()),
        OneOf(words) => {
            let word = m.expect_atom(value)?;
            if words.contains(&m.name(word)) {
                return Ok(value);
            }
            let error = m.domain_error(name, value);
            Err(m.explained(error, &format!("caprolog supports {}", words.join(", "))))
        }
        Kind::Integer => m.expect_int(value).map(|_| value),
        Kind::Float => m.expect_number(value).map(|_| value),
        Kind::Atom => m.expect_atom(value).map(|_| value),
        ReadOnly | Any => Ok(value),
    }
}

fn set_memory_limit(m: &mut Machine, value: Cell) -> Result<()> {
    /// Below this, not even the error could be reported.
    const LEAST: usize = 1 << 20;
    let (wanted, present) = (m.expect_natural(value)?, m.budget.memory_limit);
    let settings = m.state::<Settings>();
    let ceiling = settings.lowered.filter(|it| it.1 == present).map_or(present, |it| it.0);
    if wanted > ceiling && !settings.may_raise_limit {
        let flag = m.atom("stack_limit");
        let error = m.permission_error("modify", "flag", flag);
        return Err(m.explained(error, &format!("the host allows at most {ceiling} bytes")));
    }
    let limit = wanted.max(LEAST.min(ceiling));
    settings.lowered = Some((ceiling, limit));
    m.budget.memory_limit = limit;
    m.request_attention();
    Ok(())
}

fn set_prolog_stack(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.expect_callable(a[1])?;
    if let Some([expression]) = unpack_named(m, a[1], "limit") {
        let bytes = crate::arith::evaluate(m, expression)?;
        let bytes = m.new_number(bytes);
        // The stacks share one limit, so a small value for one of them must not shrink the rest.
        if m.expect_natural(bytes)? > m.budget.memory_limit {
            set_memory_limit(m, bytes)?;
        }
    }
    Ok(true)
}

fn create_prolog_flag(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let name = m.expect_atom(a[0]).map(|atom| m.atoms.shared_name(atom))?;
    let value = m.expect_nonvar(a[1])?;
    let options = m.expect_list(a[2])?;
    let option = |m: &Machine, key| {
        let [word] = options.iter().find_map(|&it| unpack_named(m, it, key))?;
        m.atom_or_string(word).map(str::to_owned)
    };
    if kind_of(m, &name).is_some() {
        if option(m, "keep").as_deref() != Some("true") {
            set(m, a[0], value)?;
        }
        return Ok(true);
    }
    let kind = match (option(m, "type").as_deref(), m.atom_or_string(value)) {
        (Some("boolean"), _) | (None, Some("true" | "false" | "on" | "off")) => Boolean,
        (Some("integer"), _) => Kind::Integer,
        (Some("float"), _) => Kind::Float,
        (Some("atom"), _) => Kind::Atom,
        _ => Any,
    };
    let value = checked(m, &name, kind, value)?;
    let is_fixed = option(m, "access").as_deref() == Some("read_only");
    store(m, &name, if is_fixed { ReadOnly } else { kind }, value);
    Ok(true)
}
