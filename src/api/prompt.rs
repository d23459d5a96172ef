//! Queries as a person types them at a `?-` prompt.

use std::sync::Arc;

use super::{Error, bindings};
use crate::builtins::answer_depth;
use crate::machine::{Flow, Machine};
use crate::report::{Diagnostic, Severity};
use crate::syntax::ReadTerm;
use crate::term::{Cell, Functor, Result, Terms, known};

/// The elements or levels of an answer that a person is shown.
pub(crate) const SHOWN_DEPTH: usize = 200;

const NOT_A_QUERY: &str = "this is a clause, but the prompt takes queries
Put it in the program, or assert it, in double brackets: assertz((Head :- Body)).";

/// A goal for a host that has a `?-` prompt of its own. Each answer has the one variable `Text`:
/// the bindings and the leftover constraints as the command shows them, without the full stop.
///
/// ```
/// use caprolog::{Engine, Prompt};
///
/// let answer = Engine::new().once(Prompt("?- X = Y, dif(Y, a)."))?.unwrap();
/// assert_eq!(answer.get::<String>("Text")?, "X = Y,\ndif(Y, a)");
/// # Ok::<(), caprolog::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Prompt<'a>(pub &'a str);

/// The goal, and the variable that it binds to the text of each answer.
pub(super) fn goal_with_text(m: &mut Machine, read: &ReadTerm) -> super::Result<(Cell, Cell)> {
    if is_rule(m, read.term) {
        return Err(Error::Syntax(Diagnostic::new(Severity::Error, NOT_A_QUERY.into())));
    }
    let goal = without_prompt(m, read.term);
    let goal = read.query(m, goal);
    let (names, values): (Vec<_>, Vec<_>) =
        read.variables.iter().map(|it| (m.atom(&it.name), it.cell)).unzip();
    let (goal, answer) = goal_with_answer(m, goal, &values);
    let arguments @ [.., text] = [m.list(&names), answer, m.new_var()];
    let goals = [goal, hidden_goal(m, "$answer_text", &arguments, answer_text)];
    Ok((m.structure(known::COMMA, &goals), text))
}

/// The goal, in the prompt's module, and the variable that it binds for `bindings::write`.
pub(crate) fn goal_with_answer(m: &mut Machine, goal: Cell, values: &[Cell]) -> (Cell, Cell) {
    let module = Some(*m.world.source_module).filter(|&it| it != known::USER);
    let goal = m.qualified(module, goal);
    let arguments @ [_, answer] = [m.list(values), m.new_var()];
    let collect = hidden_goal(m, "$answer", &arguments, bindings::collect);
    let goals = [m.structure(known::CALL, &[goal]), collect];
    (m.structure(known::COMMA, &goals), answer)
}

/// The predicate is defined at its first use, so an engine with no prompt does not pay for it.
fn hidden_goal(
    m: &mut Machine,
    name: &str,
    arguments: &[Cell],
    run: fn(&mut Machine, &[Cell]) -> Result<Flow>,
) -> Cell {
    let functor = Functor::new(*m.atoms.permanent(name), arguments.len());
    let row = m.world.database.find(known::SYSTEM, functor);
    if row.is_none_or(|id| m.world.database[id].host().is_none()) {
        // If a program has taken the name, the goal runs its clauses.
        let _ = m.define_host(known::SYSTEM, functor, Arc::new(run));
    }
    m.compound(name, arguments)
}

/// `'$answer_text'(+Names, +Answer, -Text)`
fn answer_text(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let name = |it: Cell| m.atom_or_string(m.resolve(it)).unwrap_or("_").to_owned();
    let names: Vec<String> = m.list_items(a[0]).0.into_iter().map(name).collect();
    let depth = answer_depth(m).unwrap_or(SHOWN_DEPTH);
    let text = bindings::write(m, &names, a[1], depth)?;
    let text = m.string(if text.is_empty() { "true" } else { &text });
    Ok(m.unify(a[2], text).into())
}

pub(crate) fn is_rule(m: &Machine, term: Cell) -> bool {
    let functor = m.functor(m.resolve(term));
    functor.is_some_and(|it| it.arity() == 2 && matches!(m.name(it.name()), ":-" | "-->" | "=>"))
}

/// A query that was pasted with its `?-`, or a directive, means the goal inside.
pub(crate) fn without_prompt(m: &mut Machine, term: Cell) -> Cell {
    let prefixes = [m.atoms.intern("?-"), known::NECK];
    prefixes.into_iter().find_map(|name| m.unpack(term, name)).map_or(term, |[goal]| goal)
}
