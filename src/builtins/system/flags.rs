//! Prolog flags (ISO 7.11, 8.17).

use std::collections::BTreeMap;

use super::flag_table::Kind::{self, Any, Boolean, OneOf, ReadOnly};
use super::flag_table::{FLAGS, Flag, Value, raise_memory_limit};
use crate::builtins::args::term_options;
use crate::machine::{Builtin, Flow, Machine, State, Syntax};
use crate::syntax::read_text;
use crate::term::{Atom, AtomMarks, Cell, Number, Result, Stored, Terms, Throw, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::control(
        "current_prolog_flag",
        &["?Flag", "?Value"],
        "The flag Flag has the value Value.",
        current_prolog_flag,
    )
    .iso(),
    Builtin::det("set_prolog_flag", &["+Flag", "+Value"], "Changes a flag. One that each module has is set for the module that is being loaded, or else for user; Module:Flag names another.", |m, a| {
        set_prolog_flag(m, *m.world.source_module, a[0], a[1]).map(|()| true)
    })
    .iso(),
    Builtin::det(
        "create_prolog_flag",
        &["+Flag", "+Value", "+Options"],
        "Makes a new flag. The options are access(read_only), keep(true) and type(Type), where Type is boolean, atom, integer, float, term or oneof(Atoms).",
        create_prolog_flag,
    ),
    Builtin::det(
        "set_prolog_stack",
        &["+Stack", "+Setting"],
        "limit(Bytes) raises the flag stack_limit to at least Bytes. min_free, low, factor and spare only tune memory, and change nothing.",
        set_prolog_stack,
    ),
];

#[derive(Clone, Default)]
struct Settings {
    /// The flags that have been created, and those of `FLAGS` that have been set.
    values: BTreeMap<String, (Kind, Stored)>,
    /// The values that each flag of the kind `Listed` may have.
    choices: BTreeMap<String, Vec<String>>,
    bytes: usize,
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

/// Whether a flag has been set to this atom.
pub(crate) fn is_set_to(m: &mut Machine, name: &str, word: &str) -> bool {
    let (settings, store) = m.state_and_store::<Settings>();
    let value = settings.values.get(name).and_then(|(_, value)| value.root().as_atom());
    value.is_some_and(|atom| store.name(atom) == word)
}

/// The value of a flag that is kept as a term, if it has been set.
pub(crate) fn changed_value(m: &mut Machine, name: &str) -> Option<Cell> {
    let (settings, store) = m.state_and_store::<Settings>();
    settings.values.get(name).map(|(_, value)| store.load(value))
}

/// How deep the prompt shows an answer, if the program has said.
pub(crate) fn answer_depth(m: &mut Machine) -> Option<usize> {
    let options = changed_value(m, "answer_write_options")?;
    let depth = m.list_items(options).0.into_iter().find_map(|it| m.unpack_named(it, "max_depth"));
    Some(depth.and_then(|[it]| it.as_count()).unwrap_or(0))
}

/// What `help/1` says about a flag that exists from the start.
pub(crate) fn describe_flag(name: &str) -> Option<String> {
    let flag = row(name)?;
    let nature = match (flag.why_inert, flag.value, flag.kind) {
        (Some(why), ..) => format!("It can be set, and changes nothing: {why}."),
        (_, Value::Only(value), _) => format!("Only the value {value} is supported."),
        (_, Value::Absent, _) => "It is not supported.".to_owned(),
        (.., ReadOnly) => "It cannot be changed.".to_owned(),
        (.., OneOf(words)) => format!("It can be set to one of {}.", words.join(", ")),
        (.., Boolean) => "It can be set to true or false.".to_owned(),
        _ => "It can be set.".to_owned(),
    };
    let owner = if flag.is_of_module { "each module" } else { "the engine" };
    Some(format!("{name} is a flag of {owner}. {nature}"))
}

fn store(m: &mut Machine, name: &str, kind: Kind, value: Cell) {
    let value = m.save_plain(value);
    let settings = m.state::<Settings>();
    let size =
        |value: &Stored| name.len() + value.bytes() + 4 * size_of::<(String, Kind, Stored)>();
    settings.bytes += size(&value);
    if let Some((_, old)) = settings.values.insert(name.into(), (kind, value)) {
        settings.bytes -= size(&old);
    }
}

fn kind_of(m: &mut Machine, name: &str) -> Option<Kind> {
    row(name).map(|it| it.kind).or_else(|| m.state::<Settings>().values.get(name).map(|it| it.0))
}

fn row(name: &str) -> Option<&'static Flag> {
    FLAGS.iter().find(|it| it.name == name)
}

fn value(m: &mut Machine, module: Atom, name: &str) -> Option<Cell> {
    let (settings, store) = m.state_and_store::<Settings>();
    let value = match (settings.values.get(name), row(name).map(|it| it.value)) {
        (Some((_, value)), _) => store.load(value),
        (None, Some(Value::Live { read, .. })) => read(m, module),
        (None, Some(Value::Kept(text) | Value::Watched(text, _) | Value::Only(text))) => {
            let Syntax { operators, options } = m.syntax_of(known::SYSTEM);
            read_text(&mut m.store, &operators, &options, text).ok()?.term
        }
        (None, None | Some(Value::Absent)) => return None,
    };
    // The standard's two switches are `on` or `off`.
    if m.flags.iso && matches!(name, "char_conversion" | "debug") {
        return Some(m.atom(if value == known::TRUE.cell() { "on" } else { "off" }));
    }
    Some(value)
}

fn current_prolog_flag(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (key, module) = key_and_module(m, a[0], *m.world.source_module);
    if let Some(flag) = m.var_or(key, |s, it| s.expect_atom(it))? {
        return match value(m, module, &m.atoms.shared_name(flag)) {
            Some(value) => Ok(m.unify(a[1], value).into()),
            None if m.flags.iso => Err(m.domain_error("prolog_flag", a[0])),
            None => Ok(Flow::Fail),
        };
    }
    let mut names: Vec<String> = m.state::<Settings>().values.keys().cloned().collect();
    names.extend(FLAGS.iter().map(|it| it.name.to_owned()));
    names.retain(|name| !name.starts_with('$'));
    names.sort();
    names.dedup();
    let pair = |name: &String| {
        let (flag, value) = (m.atom(name), value(m, module, name)?);
        Some(m.pair(flag, value))
    };
    let pairs: Vec<Cell> = names.iter().filter_map(pair).collect();
    let pattern = m.pair(key, a[1]);
    Ok(Flow::any_of(m, pattern, &pairs))
}

fn key_and_module(m: &Machine, flag: Cell, module: Atom) -> (Cell, Atom) {
    if m.flags.iso { (flag, module) } else { m.strip_module(flag, module) }
}

pub(crate) fn set_prolog_flag(
    m: &mut Machine,
    module: Atom,
    flag: Cell,
    value: Cell,
) -> Result<()> {
    let (flag, module) = key_and_module(m, flag, module);
    let value = m.expect_nonvar(value)?;
    let name = m.expect_atom(flag).map(|atom| m.atoms.shared_name(atom))?;
    let kind = match kind_of(m, &name) {
        Some(ReadOnly) => return Err(m.permission_error("modify", "flag", flag)),
        Some(kind) => kind,
        None if m.flags.iso => return Err(m.domain_error("prolog_flag", flag)),
        None if is_set_to(m, "user_flags", "error") => {
            return Err(m.existence_error("prolog_flag", flag));
        }
        None => kind_of_value(m, value),
    };
    let value = checked(m, &name, kind, value).map_err(|error| {
        let culprit = m.structure(known::PLUS, &[flag, value]);
        if m.flags.iso { m.domain_error("flag_value", culprit) } else { error }
    })?;
    match row(&name).map(|it| it.value) {
        Some(Value::Live { write, .. }) => write(m, module, value)?,
        Some(Value::Watched(_, watch)) => {
            watch(m, value)?;
            store(m, &name, kind, value);
        }
        Some(Value::Only(text)) => {
            if !self::value(m, module, &name).is_some_and(|it| m.identical(it, value)) {
                return Err(unsupported(
                    m,
                    &name,
                    value,
                    &format!("caprolog supports only {text}"),
                ));
            }
        }
        // This takes away a limit that was never there.
        Some(Value::Absent)
            if name.starts_with("max_") && m.atom_or_string(value) == Some("infinite") => {}
        Some(Value::Absent) => {
            return Err(unsupported(m, &name, value, "caprolog does not support this flag"));
        }
        Some(Value::Kept(_)) | None => store(m, &name, kind, value),
    }
    Ok(())
}

fn unsupported(m: &mut Machine, name: &str, value: Cell, words: &str) -> Throw {
    let error = m.domain_error(name, value);
    m.explained(error, words)
}

/// The kind of a new flag that has this value first.
fn kind_of_value(m: &Machine, value: Cell) -> Kind {
    match (value.as_atom().map(|it| m.name(it)), m.number(value)) {
        (Some("true" | "false" | "on" | "off"), _) => Boolean,
        (Some(_), _) => Kind::Atom,
        (_, Some(Number::Int(_))) => Kind::Integer,
        (_, Some(Number::Float(_))) => Kind::Float,
        _ => Any,
    }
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
            Err(unsupported(m, name, value, &format!("caprolog supports {}", words.join(", "))))
        }
        Kind::Listed => {
            let words = m.state::<Settings>().choices.get(name).cloned().unwrap_or_default();
            expect_listed(m, &words, value)
        }
        Kind::Integer => m.expect_int(value).map(|_| value),
        Kind::Float => m.expect_number(value).map(|_| value),
        Kind::Atom => m.expect_atom(value).map(|_| value),
        ReadOnly | Any if m.variables(value).is_empty() => Ok(value),
        ReadOnly | Any => Err(m.instantiation_error()),
    }
}

fn expect_listed(m: &mut Machine, words: &[String], value: Cell) -> Result<Cell> {
    let word = m.expect_atom(value)?;
    if words.iter().any(|it| it == m.name(word)) {
        return Ok(value);
    }
    let atoms: Vec<Cell> = words.iter().map(|it| m.atom(it)).collect();
    let atoms = m.list(&atoms);
    let domain = m.compound("oneof", &[atoms]);
    Err(Throw::Error(m.compound("domain_error", &[domain, value])))
}

fn set_prolog_stack(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let stack = m.expect_atom(a[0])?;
    if !matches!(m.name(stack), "local" | "global" | "trail" | "argument") {
        return Err(m.existence_error("stack", a[0]));
    }
    let key = m.expect_callable(a[1])?;
    let is_known = matches!(m.name(key.name()), "limit" | "min_free" | "low" | "factor" | "spare");
    if !is_known || key.arity() != 1 {
        return Err(m.domain_error("stack_parameter", key.name().cell()));
    }
    let expression = m.arg(a[1], 0);
    let amount = crate::arith::evaluate(m, expression)?;
    if m.name(key.name()) == "limit" {
        // The stacks share one limit, so a small value for one of them must not shrink the rest.
        let bytes = m.new_number(amount);
        raise_memory_limit(m, bytes)?;
    }
    Ok(true)
}

/// The kind that the option `type` names, and the words of a `oneof`.
fn declared_kind(m: &mut Machine, name: Cell) -> Result<(Kind, Vec<String>)> {
    if let Some([atoms]) = m.unpack_named(name, "oneof") {
        let atoms = m.expect_list(atoms)?.into_iter();
        let words = atoms.map(|it| m.expect_atom(it).map(|it| m.name(it).to_owned()));
        return Ok((Kind::Listed, words.collect::<Result<_>>()?));
    }
    let kind = match m.expect_atom(name).map(|it| m.name(it))? {
        "boolean" => Boolean,
        "integer" => Kind::Integer,
        "float" => Kind::Float,
        "atom" => Kind::Atom,
        "term" => Any,
        _ => return Err(m.domain_error("prolog_flag_type", name)),
    };
    Ok((kind, Vec::new()))
}

fn create_prolog_flag(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let name = m.expect_atom(a[0]).map(|atom| m.atoms.shared_name(atom))?;
    let first = m.expect_nonvar(a[1])?;
    let (mut declared, mut keeps, mut is_fixed) = (None, false, false);
    for option in term_options(m, a[2], "prolog_flag_option")? {
        match &*option.name {
            "type" => declared = Some(declared_kind(m, option.value)?),
            "keep" => keeps = option.boolean(m)?,
            "access" if option.is(m, "read_only") => is_fixed = true,
            "access" if option.is(m, "read_write") => is_fixed = false,
            "access" => return Err(m.domain_error("prolog_flag_access", option.value)),
            _ => option.unknown(m)?,
        }
    }
    let exists = kind_of(m, &name);
    if exists.is_some() && !keeps {
        set_prolog_flag(m, *m.world.source_module, a[0], first)?;
    }
    if row(&name).is_some() || exists == Some(ReadOnly) {
        return Ok(true);
    }
    let (kind, words) = match (declared, exists) {
        (Some(declared), _) => declared,
        (None, Some(_)) if !is_fixed => return Ok(true),
        (None, Some(_)) => (Any, Vec::new()),
        (None, None) => (kind_of_value(m, first), Vec::new()),
    };
    let fitted = |m: &mut Machine, value| match kind {
        Kind::Listed => expect_listed(m, &words, value),
        _ => checked(m, &name, kind, value),
    };
    // A value that was set beforehand stays only if it is of the declared type.
    let present = changed_value(m, &name).and_then(|it| fitted(m, it).ok());
    let value = present.map_or_else(|| fitted(m, first), Ok)?;
    store(m, &name, if is_fixed { ReadOnly } else { kind }, value);
    if kind == Kind::Listed {
        let size =
            |words: &[String]| size_of_val(words) + words.iter().map(String::len).sum::<usize>();
        let settings = m.state::<Settings>();
        settings.bytes += size(&words);
        settings.bytes -=
            settings.choices.insert(name.to_string(), words).map_or(0, |it| size(&it));
    }
    Ok(true)
}
