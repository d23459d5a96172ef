//! The text of an answer: bindings and leftover constraints, as goals that could be pasted back.

use hashbrown::{HashMap, HashSet};

use crate::machine::{Flow, Machine};
use crate::syntax::{WriteOptions, is_symbol, variable_letters, write_term};
use crate::tables::delays::delays;
use crate::term::{Cell, CellSet, Result, Store, Tag, Terms, known};

/// `'$answer'(+Values, -Answer)`: `Answer` is `Copy-Goals`, the values without attributes and the
/// goals that would put them back. An undefined answer ends in the goal `undefined`.
pub(crate) fn collect(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    if delays(m) != Cell::NIL {
        return Ok(Flow::Call(m.compound("$undefined_answer", a)));
    } else if m.walk(&a[0]).any(|it| it.is(Tag::AttVar))
        || m.has_hook("prolog", "residual_goals", 2)
    {
        return Ok(Flow::Call(m.compound("$constrained_answer", a)));
    }
    let answer = m.pair(a[0], Cell::NIL);
    Ok(m.unify(a[1], answer).into())
}

/// A value, and the variables of the query that have it.
struct Binding<'a> {
    names: Vec<&'a str>,
    value: Cell,
}

/// Writes what `collect` gave, without the full stop. A `max_depth` of 0 shortens nothing.
pub(crate) fn write(
    m: &mut Machine,
    names: &[String],
    answer: Cell,
    max_depth: usize,
) -> Result<String> {
    let Some([values, goals]) = m.unpack(answer, known::MINUS) else { return Ok(String::new()) };
    let named: Vec<(&str, Cell)> =
        names.iter().map(String::as_str).zip(m.list_items(values).0).collect();
    let bindings = group(m, &named);
    let goals: Vec<Cell> = m.list_items(goals).0.into_iter().map(|it| unqualified(m, it)).collect();
    let shown: Vec<Cell> =
        bindings.iter().map(|it| it.value).chain(goals.iter().copied()).collect();
    let shown = m.list(&shown);
    let (variable_names, cycles) = name_subterms(m, &named, &bindings, shown);

    let mut options = WriteOptions {
        spacing: true,
        operand: true,
        priority: Some(699),
        max_depth,
        variable_names,
        ..WriteOptions::writeq()
    };
    let mut text = String::new();
    let separate = |text: &mut String| text.push_str(if text.is_empty() { "" } else { ",\n" });
    for Binding { names, value } in &bindings {
        if value.is_var() && names.len() == 1 {
            continue;
        }
        separate(&mut text);
        let mut links: Vec<String> = names.windows(2).map(|pair| pair.join(" = ")).collect();
        links.extend(names.last().filter(|_| !value.is_var()).map(|name| format!("{name} = ")));
        text.push_str(&links.join(", "));
        if !value.is_var() {
            write_term(m, &m.world.operators, &options, *value, &mut text)?;
        }
    }
    for (position, (value, name)) in cycles.iter().enumerate() {
        let lead = match position {
            _ if text.is_empty() => "",
            0 => ", % where\n    ",
            _ => ",\n    ",
        };
        text.push_str(&format!("{lead}{name} = "));
        write_term(m, &m.world.operators, &options, *value, &mut text)?;
    }
    options.priority = Some(999);
    for goal in goals {
        separate(&mut text);
        write_term(m, &m.world.operators, &options, goal, &mut text)?;
    }
    Ok(text)
}

/// The full stop, which must not join a symbol before it.
pub(crate) fn full_stop(text: &str) -> &'static str {
    if text.ends_with(is_symbol) { " ." } else { "." }
}

/// Variables with identical values share a binding. Those that start with `_` have none.
fn group<'a>(store: &Store, named: &[(&'a str, Cell)]) -> Vec<Binding<'a>> {
    let mut bindings: Vec<Binding> = Vec::new();
    for &(name, value) in named.iter().filter(|(name, _)| !name.starts_with('_')) {
        match bindings.iter_mut().find(|it| store.identical(it.value, value)) {
            Some(binding) => binding.names.push(name),
            None => bindings.push(Binding { names: vec![name], value }),
        }
    }
    bindings
}

type Names = Vec<(Cell, String)>;

/// Names every variable and cycle in `shown`. Also returns the cycles that no binding defines.
fn name_subterms(
    store: &Store,
    named: &[(&str, Cell)],
    bindings: &[Binding],
    shown: Cell,
) -> (Names, Names) {
    let entries = store.cycle_entries(shown);
    let is_entry: HashSet<Cell> = entries.iter().copied().collect();
    let visible = bindings.iter().filter_map(|it| Some((*it.names.last()?, it.value)));
    let mut names: HashMap<Cell, String> = HashMap::new();
    for (name, value) in visible.chain(named.iter().copied().filter(|(_, it)| it.is_var())) {
        if value.is_var() || is_entry.contains(&value) {
            names.entry(value).or_insert_with(|| name.into());
        }
    }

    let taken: HashSet<&str> = named.iter().map(|(name, _)| *name).collect();
    let is_free = |name: &String| !taken.contains(name.as_str());
    let unnamed = entries.into_iter().filter(|entry| !names.contains_key(entry));
    let cycles: Names = unnamed.zip((1..).map(|n| format!("_S{n}")).filter(is_free)).collect();
    names.extend(cycles.iter().cloned());

    let variables = store.variables(shown);
    let repeated = if variables.is_empty() { CellSet::default() } else { store.repeated(shown) };
    let letters = (0..).map(|n| format!("_{}", variable_letters(n)));
    let mut letters =
        letters.filter(|name| is_free(name) && (cycles.is_empty() || !name.starts_with("_S")));
    for variable in variables {
        names.entry(variable).or_insert_with(|| {
            repeated.contains(variable).then(|| letters.next()).flatten().unwrap_or("_".into())
        });
    }
    (names.into_iter().collect(), cycles)
}

/// Leaves out the modules that a goal does not need at the prompt.
fn unqualified(m: &mut Machine, goal: Cell) -> Cell {
    let (plain, module) = m.strip_module(goal, known::USER);
    let Some(functor) = m.functor(plain) else { return goal };
    if m.lookup(known::USER, functor).ok() != m.lookup(module, functor).ok() {
        return goal;
    }
    let in_user = |&arg| match m.strip_module(arg, known::SYSTEM) {
        (inner, known::USER) => inner,
        _ => arg,
    };
    let args: Vec<Cell> = m.args(plain).iter().map(in_user).collect();
    m.callable(functor.name(), &args)
}
