//! The flags that exist from the start, one row each.

use crate::compile::MAX_PROCEDURE_ARITY;
use crate::machine::{Machine, State};
use crate::term::{Atom, AtomMarks, Cell, Functor, OccursCheck, Quotes, Result, Unknown};
use Kind::{Any, Boolean, Integer, OneOf, ReadOnly};

/// What a flag may be set to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    ReadOnly,
    Boolean,
    OneOf(&'static [&'static str]),
    Integer,
    Float,
    Atom,
    Any,
}

#[derive(Clone, Copy)]
pub(super) enum Value {
    /// Kept as a term, for Prolog code to read. This is the text of the first.
    Kept(&'static str),
    /// The machine has it, perhaps for each module. The writer is given a value of the flag's kind.
    Live { read: Reader, write: Writer },
}

type Reader = fn(&mut Machine, Atom) -> Cell;
type Writer = fn(&mut Machine, Atom, Cell) -> Result<()>;

pub(crate) struct Flag {
    pub(crate) name: &'static str,
    pub(super) kind: Kind,
    /// Whether each module has a value of its own.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the reference lists these"))]
    pub(crate) is_of_module: bool,
    /// Whether it is a hint that can be set and read, and changes nothing.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the reference lists these"))]
    pub(crate) is_inert: bool,
    pub(super) value: Value,
}

const fn kept(name: &'static str, kind: Kind, first: &'static str) -> Flag {
    Flag { name, kind, is_of_module: false, is_inert: false, value: Value::Kept(first) }
}

const fn inert(name: &'static str, kind: Kind, first: &'static str) -> Flag {
    Flag { is_inert: true, ..kept(name, kind, first) }
}

const fn live(name: &'static str, kind: Kind, read: Reader, write: Writer) -> Flag {
    Flag { value: Value::Live { read, write }, ..kept(name, kind, "") }
}

const fn computed(name: &'static str, read: Reader) -> Flag {
    live(name, ReadOnly, read, |_, _, _| Ok(()))
}

/// A flag that the machine reads and writes in these places, with the word for each of its values.
macro_rules! worded {
    ($name:literal, $kind:expr, |$m:ident, $module:pat_param| $read:expr, $place:expr,
     $($word:literal => $value:expr),+ $(; $then:expr)?) => {
        live($name, $kind(&[$($word),+]), |$m, $module| {
            let words = [$(($word, $value)),+];
            let word = words.iter().find(|it| it.1 == $read).map_or("", |it| it.0);
            $m.atom(word)
        }, |$m, $module, word| {
            let words = [$(($word, $value)),+];
            let chosen = words.iter().find(|it| Some(it.0) == $m.atom_or_string(word));
            $place = chosen.map_or($read, |it| it.1);
            $($then;)?
            Ok(())
        })
    };
}

macro_rules! field {
    ($name:literal, $kind:expr, $m:ident => $field:expr, $($values:tt)+) => {
        worded!($name, $kind, |$m, _| $field, $field, $($values)+)
    };
}

/// A field of `SyntaxFlags`.
macro_rules! syntax {
    ($name:literal, $kind:expr, $field:ident, $($values:tt)+) => {
        of_module(worded!($name, $kind, |m, module| m.syntax_flags(module).$field,
            m.syntax_flags_mut(module).$field, $($values)+))
    };
}

const fn of_module(flag: Flag) -> Flag {
    Flag { is_of_module: true, ..flag }
}

macro_rules! switch {
    ($name:literal, $m:ident => $field:expr) => {
        field!($name, boolean, $m => $field, "false" => false, "true" => true)
    };
}

const fn boolean(_: &[&str]) -> Kind {
    Boolean
}

const REACTIONS: Kind = OneOf(&["print", "status", "halt"]);

#[rustfmt::skip]
pub(crate) const FLAGS: &[Flag] = &[
    kept("$progress_terminal", Boolean, "false"),
    switch!("$gc_stress", m => m.world.gc_stress),
    inert("answer_write_options", Any, "[quoted(true),portray(true),spacing(next_argument)]"),
    kept("argv", Any, "[]"),
    field!("autoload", boolean, m => m.flags.autoload, "false" => false, "true" => true),
    syntax!("back_quotes", OneOf, back_quotes,
        "codes" => Quotes::Codes, "chars" => Quotes::Chars, "string" => Quotes::String),
    kept("bounded", ReadOnly, "false"),
    kept("caprolog", ReadOnly, concat!("'", env!("CARGO_PKG_VERSION"), "'")),
    switch!("char_conversion", m => m.flags.char_conversion),
    kept("character_escapes", OneOf(&["true"]), "true"),
    kept("color_term", Boolean, "false"),
    inert("cpu_count", Integer, "1"),
    inert("debug", Boolean, "false"),
    inert("debug_on_error", Boolean, "false"),
    kept("dialect", ReadOnly, "swi"),
    syntax!("double_quotes", OneOf, double_quotes,
        "codes" => Quotes::Codes, "chars" => Quotes::Chars, "atom" => Quotes::Atom, "string" => Quotes::String),
    inert("encoding", Kind::Atom, "utf8"),
    kept("float_max", ReadOnly, "1.7976931348623157e308"),
    kept("float_min", ReadOnly, "2.2250738585072014e-308"),
    field!("float_overflow", OneOf, m => m.flags.float_specials.overflow, "error" => false, "infinity" => true),
    field!("float_undefined", OneOf, m => m.flags.float_specials.undefined, "error" => false, "nan" => true),
    field!("float_zero_div", OneOf, m => m.flags.float_specials.zero_div, "error" => false, "infinity" => true),
    inert("gc", Boolean, "true"),
    inert("generate_debug_info", Boolean, "true"),
    kept("integer_rounding_function", ReadOnly, "toward_zero"),
    switch!("iso", m => m.flags.iso),
    inert("last_call_optimisation", Boolean, "true"),
    computed("max_arity", |m, _| if m.flags.iso { Cell::count(Functor::MAX_ARITY) } else { m.atom("unbounded") }),
    kept("max_char_code", ReadOnly, "1114111"),
    kept("max_integer", ReadOnly, "9223372036854775807"),
    computed("max_procedure_arity", |_, _| Cell::count(MAX_PROCEDURE_ARITY)),
    computed("max_tagged_integer", |_, _| Cell::small(Cell::MAX_INT)),
    kept("min_integer", ReadOnly, "-9223372036854775808"),
    computed("min_tagged_integer", |_, _| Cell::small(Cell::MIN_INT)),
    field!("occurs_check", OneOf, m => m.flags.occurs_check,
        "false" => OccursCheck::Off, "true" => OccursCheck::Fail, "error" => OccursCheck::Error;
        m.world.database.recompile(|_, _| true)),
    kept("on_error", REACTIONS, "print"),
    kept("on_warning", REACTIONS, "print"),
    inert("optimise", Boolean, "false"),
    switch!("prefer_rationals", m => m.flags.prefer_rationals),
    kept("print_write_options", Any, "[portray(true),quoted(true),numbervars(true)]"),
    live("stack_limit", Integer, |m, _| m.store.int(m.budget.memory_limit.try_into().unwrap_or(i64::MAX)),
        |m, _, bytes| set_memory_limit(m, bytes)),
    kept("threads", ReadOnly, "false"),
    kept("unix", ReadOnly, if cfg!(unix) { "true" } else { "false" }),
    of_module(worded!("unknown", OneOf, |m, module| m.unknown_flag(module), *m.unknown_flag_mut(module),
        "error" => Unknown::Error, "warning" => Unknown::Warning, "fail" => Unknown::Fail)),
    kept("verbose", OneOf(&["normal", "silent"]), "normal"),
    kept("version", ReadOnly, "90209"),
    kept("version_data", ReadOnly, "swi(9,2,9,[])"),
];

#[derive(Clone, Default)]
struct MemoryCeiling {
    /// The host's memory limit, and what a program has since made of it.
    lowered: Option<(usize, usize)>,
    may_raise_limit: bool,
}

impl State for MemoryCeiling {
    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn bytes(&self) -> usize {
        0
    }

    fn mark_atoms(&self, _: &mut AtomMarks) {}
}

/// Lets `stack_limit` go above the host's memory limit, as the command line's default may.
pub(crate) fn let_programs_raise_memory_limit(m: &mut Machine) {
    m.state::<MemoryCeiling>().may_raise_limit = true;
}

pub(super) fn set_memory_limit(m: &mut Machine, value: Cell) -> Result<()> {
    /// Below this, not even the error could be reported.
    const LEAST: usize = 1 << 20;
    let (wanted, present) = (m.expect_natural(value)?, m.budget.memory_limit);
    let settings = m.state::<MemoryCeiling>();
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
