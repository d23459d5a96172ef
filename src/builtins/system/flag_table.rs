//! The flags that exist from the start, one row each.
//!
//! Every flag that SWI-Prolog lets a program change has a row, so that none is ignored by accident.
//! It acts, or it takes only the value that it has, or it is inert and says why that is harmless.

use crate::compile::MAX_PROCEDURE_ARITY;
use crate::machine::{Machine, NativeMode, State};
use crate::term::{
    Atom, AtomMarks, Cell, Functor, OccursCheck, Quotes, Reaction, Result, Unknown, known,
};
use Kind::{Any, Boolean, Integer, OneOf, ReadOnly};

/// What a flag may be set to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    ReadOnly,
    Boolean,
    OneOf(&'static [&'static str]),
    /// One of the atoms that were listed when the flag was created.
    Listed,
    Integer,
    Float,
    Atom,
    Any,
}

#[derive(Clone, Copy)]
pub(super) enum Value {
    /// Kept as a term, for Prolog code to read. This is the text of the first.
    Kept(&'static str),
    /// Kept too, if the function accepts it.
    Watched(&'static str, fn(&mut Machine, Cell) -> Result<()>),
    /// The text of the only value that caprolog supports.
    Only(&'static str),
    /// It has no value here, and is given none.
    Absent,
    /// The machine has it, perhaps for each module. The writer is given a value of the flag's kind.
    Live { read: Reader, write: Writer },
}

type Reader = fn(&mut Machine, Atom) -> Cell;
type Writer = fn(&mut Machine, Atom, Cell) -> Result<()>;

pub(crate) struct Flag {
    pub(crate) name: &'static str,
    pub(super) kind: Kind,
    /// Whether each module has a value of its own.
    pub(crate) is_of_module: bool,
    /// For a hint, which can be set and read and changes nothing: why no answer depends on it.
    pub(crate) why_inert: Option<&'static str>,
    pub(super) value: Value,
}

#[cfg(test)]
impl Flag {
    /// Whether SWI-Prolog lets it change and caprolog does not.
    pub(crate) fn is_refused(&self) -> bool {
        matches!(self.value, Value::Only(_) | Value::Absent)
    }
}

const fn kept(name: &'static str, kind: Kind, first: &'static str) -> Flag {
    Flag { name, kind, is_of_module: false, why_inert: None, value: Value::Kept(first) }
}

const fn inert(name: &'static str, kind: Kind, first: &'static str, why: &'static str) -> Flag {
    Flag { why_inert: Some(why), ..kept(name, kind, first) }
}

const fn watched(
    name: &'static str,
    kind: Kind,
    first: &'static str,
    watch: fn(&mut Machine, Cell) -> Result<()>,
) -> Flag {
    Flag { value: Value::Watched(first, watch), ..kept(name, kind, "") }
}

const fn only(name: &'static str, kind: Kind, value: &'static str) -> Flag {
    Flag { value: Value::Only(value), ..kept(name, kind, "") }
}

const fn absent(name: &'static str, kind: Kind) -> Flag {
    Flag { value: Value::Absent, ..kept(name, kind, "") }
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

const SPEED: &str = "it only tunes speed or memory";
const DEBUGGER: &str = "it only concerns the debugger";
const MESSAGES: &str = "it only chooses what the system reports";
const PROMPT: &str = "it only concerns the look of the prompt";
const NO_LIMIT: &str = "it says what happens at a limit that cannot be set";
const MISSING: &str =
    "it tunes system threads, foreign code, saved states or an editor, and there are none";

#[rustfmt::skip]
pub(crate) const FLAGS: &[Flag] = &[
    switch!("$gc_stress", m => m.world.gc_stress),
    field!("$native_stress", boolean, m => m.world.native.stress, "false" => false, "true" => true; m.world.native.next_sample = 0),
    kept("$progress_terminal", Boolean, "false"),
    kept("address_bits", ReadOnly, "64"),
    switch!("allow_variable_name_as_functor", m => m.flags.variable_functors),
    kept("argv", Any, "[]"),
    watched("answer_write_options", Any, "[quoted(true),spacing(next_argument)]", check_answer_options),
    watched("autoload", OneOf(&["true", "false", "explicit"]), "true", set_autoload),
    syntax!("back_quotes", OneOf, back_quotes,
        "codes" => Quotes::Codes, "chars" => Quotes::Chars, "string" => Quotes::String),
    kept("bounded", ReadOnly, "false"),
    kept("caprolog", ReadOnly, concat!("'", env!("CARGO_PKG_VERSION"), "'")),
    switch!("char_conversion", m => m.flags.char_conversion),
    syntax!("character_escapes", boolean, character_escapes, "false" => false, "true" => true),
    switch!("character_escapes_unicode", m => m.flags.unicode_escapes),
    kept("color_term", Boolean, "false"),
    live("debug", Boolean, |m, _| if m.world.instruments.is_debugging() { known::TRUE } else { known::FALSE }.cell(),
        |m, _, value| m.expect_bool(value).map(|it| m.set_debugging(it))),
    kept("dialect", ReadOnly, "swi"),
    kept("dir_sep", ReadOnly, if cfg!(windows) { "\\" } else { "/" }),
    syntax!("double_quotes", OneOf, double_quotes,
        "codes" => Quotes::Codes, "chars" => Quotes::Chars, "atom" => Quotes::Atom, "string" => Quotes::String),
    live("encoding", Kind::Atom, |m, _| m.store.atom(m.world.streams.default_encoding.name()),
        |m, _, name| m.expect_encoding(name).map(|it| m.world.streams.default_encoding = it)),
    kept("float_max", ReadOnly, "1.7976931348623157e308"),
    kept("float_max_integer", ReadOnly, "9007199254740992.0"),
    kept("float_min", ReadOnly, "2.2250738585072014e-308"),
    field!("float_overflow", OneOf, m => m.flags.float_specials.overflow, "error" => false, "infinity" => true),
    field!("float_undefined", OneOf, m => m.flags.float_specials.undefined, "error" => false, "nan" => true),
    field!("float_zero_div", OneOf, m => m.flags.float_specials.zero_div, "error" => false, "infinity" => true),
    kept("integer_rounding_function", ReadOnly, "toward_zero"),
    switch!("iso", m => m.flags.iso),
    kept("large_files", ReadOnly, "true"),
    computed("max_arity", |m, _| if m.flags.iso { Cell::count(Functor::MAX_ARITY) } else { m.atom("unbounded") }),
    kept("max_char_code", ReadOnly, "1114111"),
    kept("max_integer", ReadOnly, "9223372036854775807"),
    computed("max_procedure_arity", |_, _| Cell::count(MAX_PROCEDURE_ARITY)),
    computed("max_tagged_integer", |_, _| Cell::small(Cell::MAX_INT)),
    kept("min_integer", ReadOnly, "-9223372036854775808"),
    computed("min_tagged_integer", |_, _| Cell::small(Cell::MIN_INT)),
    field!("determinism_error", OneOf, m => m.flags.determinism_error,
        "error" => Reaction::Error, "warning" => Reaction::Warning, "silent" => Reaction::Silent),
    live("native", OneOf(&["true", "false", "always"]), read_native, set_native),
    field!("occurs_check", OneOf, m => m.flags.occurs_check,
        "false" => OccursCheck::Off, "true" => OccursCheck::Fail, "error" => OccursCheck::Error;
        m.world.database.recompile(|_, _| true)),
    kept("on_error", REACTIONS, "print"),
    kept("on_warning", REACTIONS, "print"),
    kept("optimise", Boolean, "false"),
    kept("path_sep", ReadOnly, if cfg!(windows) { ";" } else { ":" }),
    switch!("prefer_rationals", m => m.flags.prefer_rationals),
    watched("print_write_options", Any, "[portray(true),quoted(true),numbervars(true)]", |m, list| m.expect_list(list).map(drop)),
    syntax!("rational_syntax", OneOf, natural_rationals, "compatibility" => false, "natural" => true),
    kept("rationals", ReadOnly, "true"),
    live("cpu_count", Integer, |m, _| Cell::count(m.world.cores()), |m, _, count| set_cores(m, count)),
    live("stack_limit", Integer, |m, _| m.store.int(m.budget.memory_limit.try_into().unwrap_or(i64::MAX)),
        |m, _, bytes| set_memory_limit(m, bytes)),
    watched("table_space", Integer, "1073741824", set_table_space),
    kept("traditional", ReadOnly, "false"),
    kept("unix", ReadOnly, if cfg!(unix) { "true" } else { "false" }),
    of_module(worded!("unknown", OneOf, |m, module| m.unknown_flag(module), *m.unknown_flag_mut(module),
        "error" => Unknown::Error, "warning" => Unknown::Warning, "fail" => Unknown::Fail)),
    kept("user_flags", OneOf(&["silent", "error"]), "silent"),
    syntax!("var_prefix", boolean, var_prefix, "false" => false, "true" => true),
    kept("verbose", Kind::Atom, "normal"),
    kept("version", ReadOnly, "90209"),
    kept("version_data", ReadOnly, "swi(9,2,9,[])"),
    field!("write_attributes", OneOf, m => m.flags.write_attributes, "ignore" => None, "dots" => Some(false), "write" => Some(true)),

    only("access_level", Kind::Atom, "user"),
    only("agc_close_streams", Boolean, "false"),
    only("allow_dot_in_atom", Boolean, "false"),
    only("colon_sets_calling_context", Boolean, "true"),
    only("file_name_case_handling", Kind::Atom, "case_sensitive"),
    only("file_name_variables", Boolean, "false"),
    only("fileerrors", Boolean, "true"),
    only("float_rounding", Kind::Atom, "to_nearest"),
    only("float_underflow", Kind::Atom, "ignore"),
    only("heartbeat", Integer, "0"),
    only("posix_shell", Kind::Atom, "'/bin/sh'"),
    only("protect_static_code", Boolean, "false"),
    only("quasi_quotations", Boolean, "true"),
    only("sandboxed_load", Boolean, "false"),
    only("shift_check", Boolean, "false"),
    only("stream_type_check", Kind::Atom, "loose"),
    only("table_incremental", Boolean, "true"),
    only("table_subsumptive", Boolean, "false"),
    only("threads", Boolean, "true"),
    only("toplevel_goal", Kind::Atom, "default"),
    only("xref", Boolean, "false"),
    absent("max_answers_for_subgoal", Any),
    absent("max_integer_size", Any),
    absent("max_rational_size", Any),
    absent("max_table_answer_size", Any),
    absent("max_table_subgoal_size", Any),
    absent("os_argv", Any),
    kept("pipe", ReadOnly, "true"),
    absent("tmp_dir", Any),

    inert("agc_margin", Integer, "10000", SPEED),
    inert("compile_meta_arguments", Kind::Atom, "false", SPEED),
    inert("file_search_cache_time", Kind::Float, "10", SPEED),
    inert("gc", Boolean, "true", SPEED),
    inert("last_call_optimisation", Boolean, "true", SPEED),
    inert("mitigate_spectre", Boolean, "false", SPEED),
    inert("optimise_unify", Boolean, "true", SPEED),
    inert("vmi_builtin", Boolean, "true", SPEED),
    inert("debug_on_error", Boolean, "false", DEBUGGER),
    inert("debug_on_interrupt", Boolean, "false", DEBUGGER),
    inert("debugger_show_context", Boolean, "false", DEBUGGER),
    inert("debugger_write_options", Any, "[quoted(true),portray(true),max_depth(10),spacing(next_argument)]", DEBUGGER),
    inert("generate_debug_info", Boolean, "true", DEBUGGER),
    inert("backtrace", Boolean, "false", MESSAGES),
    inert("backtrace_depth", Integer, "20", MESSAGES),
    inert("backtrace_goal_depth", Integer, "3", MESSAGES),
    inert("backtrace_show_lines", Boolean, "true", MESSAGES),
    inert("message_context", Any, "[]", MESSAGES),
    inert("report_error", Boolean, "true", MESSAGES),
    inert("trace_gc", Boolean, "false", MESSAGES),
    inert("verbose_autoload", Boolean, "false", MESSAGES),
    inert("verbose_file_search", Boolean, "false", MESSAGES),
    inert("verbose_load", Kind::Atom, "silent", MESSAGES),
    inert("warn_autoload", Boolean, "false", MESSAGES),
    inert("warn_override_implicit_import", Boolean, "true", MESSAGES),
    inert("history", Integer, "0", PROMPT),
    inert("prompt_alternatives_on", Kind::Atom, "determinism", PROMPT),
    inert("readline", Kind::Atom, "editline", PROMPT),
    inert("toplevel_list_wfs_residual_program", Boolean, "true", PROMPT),
    inert("toplevel_mode", Kind::Atom, "backtracking", PROMPT),
    inert("toplevel_name_variables", Boolean, "true", PROMPT),
    inert("toplevel_print_anon", Boolean, "false", PROMPT),
    inert("toplevel_print_factorized", Boolean, "false", PROMPT),
    inert("toplevel_prompt", Kind::Atom, "'?-\\s'", PROMPT),
    inert("toplevel_residue_vars", Boolean, "false", PROMPT),
    inert("toplevel_var_size", Integer, "1000", PROMPT),
    inert("tty_control", Boolean, "false", PROMPT),
    inert("c_cc", Kind::Atom, "''", MISSING),
    inert("c_cflags", Kind::Atom, "''", MISSING),
    inert("c_cxx", Kind::Atom, "''", MISSING),
    inert("c_ldflags", Kind::Atom, "''", MISSING),
    inert("c_libplso", Kind::Atom, "''", MISSING),
    inert("c_libs", Kind::Atom, "''", MISSING),
    inert("cmake_build_type", Kind::Atom, "''", MISSING),
    kept("editor", Kind::Atom, "default"),
    inert("gc_thread", Boolean, "false", MISSING),
    inert("libswipl", Kind::Atom, "''", MISSING),
    inert("portable_vmi", Boolean, "true", MISSING),
    inert("qcompile", Kind::Atom, "false", MISSING),
    inert("shared_table_space", Integer, "1073741824", MISSING),
    inert("string_stack_tripwire", Integer, "50", MISSING),
    inert("table_shared", Boolean, "false", MISSING),
    inert("unload_foreign_libraries", Boolean, "false", MISSING),
    inert("xdg", Boolean, "true", MISSING),
    inert("max_answers_for_subgoal_action", Kind::Atom, "error", NO_LIMIT),
    inert("max_rational_size_action", Kind::Atom, "error", NO_LIMIT),
    inert("max_table_answer_size_action", Kind::Atom, "error", NO_LIMIT),
    inert("max_table_subgoal_size_action", Kind::Atom, "error", NO_LIMIT),
];

/// `autoload/1,2` load at once, so `explicit` comes to the same as `false`.
fn set_autoload(m: &mut Machine, value: Cell) -> Result<()> {
    m.flags.autoload = value == known::TRUE.cell();
    Ok(())
}

/// Tables count towards `stack_limit`, so they can be given more room but no limit of their own.
fn set_table_space(m: &mut Machine, bytes: Cell) -> Result<()> {
    if m.expect_natural(bytes)? < m.budget.memory_limit.min(1 << 30) {
        let error = m.domain_error("table_space", bytes);
        return Err(m.explained(
            error,
            "caprolog does not support a limit on tables alone; set stack_limit",
        ));
    }
    raise_memory_limit(m, bytes)
}

pub(super) fn raise_memory_limit(m: &mut Machine, bytes: Cell) -> Result<()> {
    if m.expect_natural(bytes)? > m.budget.memory_limit {
        set_memory_limit(m, bytes)
    } else {
        Ok(())
    }
}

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

fn set_memory_limit(m: &mut Machine, value: Cell) -> Result<()> {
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

/// Only the depth can change: an answer is always written so that it reads back.
fn check_answer_options(m: &mut Machine, list: Cell) -> Result<()> {
    for option in m.expect_list(list)? {
        let parts = m.name_and_args(option);
        let is_supported = match parts.as_ref().map(|(name, args)| (&**name, &args[..])) {
            Some(("max_depth", &[depth])) => m.expect_natural(depth).map(|_| true)?,
            Some(("quoted" | "numbervars", &[value])) => m.expect_bool(value)?,
            Some(("portray", &[value])) => m.expect_bool(value).map(|_| true)?,
            Some(("spacing", &[value])) => m.atom_or_string(value) == Some("next_argument"),
            Some(("attributes", &[value])) => {
                matches!(m.atom_or_string(value), Some("portray" | "ignore"))
            }
            _ => false,
        };
        if !is_supported {
            let error = m.domain_error("answer_write_options", option);
            return Err(m.explained(error, "the prompt supports max_depth(N)"));
        }
    }
    Ok(())
}

const NATIVE_MODES: [(&str, NativeMode); 3] =
    [("true", NativeMode::WhenHot), ("false", NativeMode::Never), ("always", NativeMode::Always)];

fn read_native(m: &mut Machine, _: Atom) -> Cell {
    let mode = m.world.native.mode;
    m.atom(NATIVE_MODES.iter().find(|it| it.1 == mode).map_or("", |it| it.0))
}

fn set_native(m: &mut Machine, _: Atom, word: Cell) -> Result<()> {
    let chosen = NATIVE_MODES.iter().find(|it| Some(it.0) == m.atom_or_string(word));
    if chosen.is_some_and(|it| m.world.native.set_mode(it.1)) {
        return Ok(());
    }
    let flag = m.atom("native");
    Err(m.permission_error("modify", "flag", flag))
}

/// A program may use fewer cores than its host allows, but no more.
fn set_cores(m: &mut Machine, count: Cell) -> Result<()> {
    match m.expect_natural(count)? {
        0 => Err(m.domain_error("positive_integer", count)),
        wanted => {
            m.world.wanted_cores = wanted;
            Ok(())
        }
    }
}
