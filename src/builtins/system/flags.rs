//! Prolog flags (ISO 7.11, 8.17).

use std::collections::BTreeMap;

use super::flag_table::Kind::{self, Any, Boolean, OneOf, ReadOnly};
use super::flag_table::{FLAGS, Flag, Value, set_memory_limit};
use crate::machine::{Builtin, Flow, Machine, State, Syntax};
use crate::syntax::read_text;
use crate::term::{Atom, AtomMarks, Cell, Result, Stored, Terms, known};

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

#[derive(Clone, Default)]
struct Settings {
    /// The flags that have been created, and those of `FLAGS` that have been set.
    values: BTreeMap<String, (Kind, Stored)>,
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
        (None, Some(Value::Kept(text))) => {
            let Syntax { operators, options } = m.syntax_of(known::SYSTEM);
            read_text(&mut m.store, &operators, &options, text).ok()?.term
        }
        (None, None) => return None,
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
        None => Any,
    };
    let value = checked(m, &name, kind, value).map_err(|error| {
        let culprit = m.structure(known::PLUS, &[flag, value]);
        if m.flags.iso { m.domain_error("flag_value", culprit) } else { error }
    })?;
    match row(&name).map(|it| it.value) {
        Some(Value::Live { write, .. }) => write(m, module, value)?,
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

fn set_prolog_stack(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.expect_callable(a[1])?;
    if let Some([expression]) = m.unpack_named(a[1], "limit") {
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
        let [word] = options.iter().find_map(|&it| m.unpack_named(it, key))?;
        m.atom_or_string(word).map(str::to_owned)
    };
    if kind_of(m, &name).is_some() {
        if option(m, "keep").as_deref() != Some("true") {
            set_prolog_flag(m, *m.world.source_module, a[0], value)?;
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
