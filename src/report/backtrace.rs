//! Backtraces as terms, and those terms in words.
//!
//! A stack is a list of `frame(Place, What)`, innermost first. `Place` is `File:Line` or `none`, and
//! `What` is `goal(Goal)`, `predicate(Indicator, Times)` or `omitted(Count)`. A first frame may have
//! `culprit(Indicator)`: the built-in that an error's context named.

use super::diagnostic::shortened;
use super::show::{show, show_predicate};
use crate::builtins::indicator;
use crate::compile::{Origin, PredId};
use crate::machine::{Backtrace, Machine, Place};
use crate::term::{Cell, Terms, known};

/// Without debug mode, this many callers are shown from each end.
const INNERMOST: usize = 10;
const OUTERMOST: usize = 3;

/// `rule NAME`, for the predicates that `library(rules)` compiles, which are `$rule NAME NUMBER`.
fn rule_named_in(name: &str) -> Option<&str> {
    Some(name.strip_prefix('$').filter(|it| it.starts_with("rule "))?.rsplit_once(' ')?.0)
}

/// The program's own clauses, each with its place as a term, and how many frames it has.
fn clauses_of(m: &mut Machine, backtrace: &Backtrace) -> Vec<(PredId, Cell, usize)> {
    let mut clauses: Vec<(PredId, Option<Origin>, usize)> = Vec::new();
    let line = |origin: &Option<Origin>| origin.as_ref().map(|it| (*it.file, it.line));
    let origin = backtrace.origin.map(|pc| (Place::Code(pc), 0));
    for (place, frames) in origin.into_iter().chain(backtrace.places.list.iter().copied()) {
        let Some((id, origin)) = m.clause_at(place) else { continue };
        let is_rule = rule_named_in(m.name(m.world.database[id].functor.name())).is_some();
        match clauses.last_mut().filter(|it| it.0 == id && line(&it.1) == line(&origin)) {
            Some(same) => same.2 += frames,
            None if m.is_of_program(id) || is_rule => clauses.push((id, origin, frames)),
            None => {}
        }
    }
    let with_place = |(id, origin, frames): (PredId, Option<Origin>, usize)| {
        let place = origin.map(|it| [it.file.cell(), Cell::small(it.line.get().into())]);
        (id, place.map_or(Cell::NIL, |it| m.structure(known::COLON, &it)), frames.max(1))
    };
    clauses.into_iter().map(with_place).collect()
}

fn frame(m: &mut Machine, place: Cell, kind: &str, details: &[Cell]) -> Cell {
    let place = if place == Cell::NIL { m.atom("none") } else { place };
    let what = m.compound(kind, details);
    m.compound("frame", &[place, what])
}

/// The calls that debug mode has seen, and then the clauses that were running before it began.
pub(crate) fn stack_term(m: &mut Machine, backtrace: &Backtrace) -> Cell {
    let calls = backtrace.calls.as_ref().map_or(Cell::NIL, |it| m.load(it));
    let (mut frames, mut seen, mut is_whole) = (Vec::new(), Vec::new(), true);
    for call in m.list_items(calls).0 {
        let parts = m.unpack(call, known::MINUS);
        let parts = parts.and_then(|[source, goal]| Some((m.unpack(source, known::MINUS)?, goal)));
        is_whole = parts.is_some();
        let Some(([row, place], goal)) = parts else {
            frames.push(frame(m, Cell::NIL, "omitted", &[call]));
            continue;
        };
        let id = row.as_small().and_then(|it| m.world.database.ids().nth(it as usize));
        let module = id.map(|it| m.world.database[it].module).filter(|&it| it != known::USER);
        let goal = m.qualified(module, goal);
        frames.push(frame(m, place, "goal", &[goal]));
        seen.extend(id);
    }
    let mut clauses = if is_whole { clauses_of(m, backtrace) } else { Vec::new() };
    // A fold hides the clauses that it passes over.
    clauses.drain(..clauses.iter().rposition(|it| seen.contains(&it.0)).map_or(0, |at| at + 1));
    for (id, place, times) in clauses {
        let (module, functor) = (m.world.database[id].module, m.world.database[id].functor);
        let indicator = m.qualified_indicator(module, functor);
        frames.push(frame(m, place, "predicate", &[indicator, Cell::count(times)]));
    }
    if backtrace.places.omitted > 0 && seen.is_empty() {
        frames.push(frame(m, Cell::NIL, "omitted", &[Cell::count(backtrace.places.omitted)]));
    }
    m.list(&frames)
}

/// A frame in words.
struct Line {
    text: String,
    calls: usize,
    is_gap: bool,
}

fn line_of(m: &mut Machine, frame: Cell) -> Option<Line> {
    let [place, what] = m.unpack_named(frame, "frame")?;
    let (mut text, calls) = if let Some([count]) = m.unpack_named(what, "omitted") {
        return Some(Line { text: String::new(), calls: count.as_small()? as usize, is_gap: true });
    } else if let Some([goal]) = m.unpack_named(what, "goal") {
        (show(m, goal), 1)
    } else {
        let [predicate, times] = m.unpack_named(what, "predicate")?;
        let (module, functor) = indicator(m, predicate, known::USER).ok()?;
        let rule = rule_named_in(m.name(functor.name())).map(str::to_owned);
        (rule.unwrap_or_else(|| show_predicate(m, module, functor)), times.as_small()? as usize)
    };
    if let Some([file, line]) = m.unpack(place, known::COLON) {
        text += &format!(" at {}:{}", shortened(m.atom_or_string(file)?), show(m, line));
    }
    if calls > 1 {
        text += &format!(" ({calls} times)");
    }
    Some(Line { text, calls, is_gap: false })
}

/// A line for each frame, each after a newline. With `is_brief`, the middle of a long stack is left out.
pub(crate) fn stack_words(m: &mut Machine, stack: Cell, is_brief: bool) -> String {
    let mut lines: Vec<Line> =
        m.list_items(stack).0.into_iter().filter_map(|it| line_of(m, it)).collect();
    if is_brief && lines.len() > INNERMOST + OUTERMOST + 1 {
        let middle = INNERMOST..lines.len() - OUTERMOST;
        let calls = lines[middle.clone()].iter().fold(0, |sum, it| it.calls.saturating_add(sum));
        lines.splice(middle, [Line { text: String::new(), calls, is_gap: true }]);
    }
    let in_words = |(at, line): (usize, &Line)| match line.calls {
        1 if line.is_gap => "\n... 1 more call".to_owned(),
        calls if line.is_gap => format!("\n... {calls} more calls"),
        _ => format!("\n{} {}", if at == 0 { "in" } else { "called from" }, line.text),
    };
    lines.iter().enumerate().map(in_words).collect()
}
