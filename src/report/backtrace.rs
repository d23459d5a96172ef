//! Backtraces as terms, and those terms in words.
//!
//! A stack is a list of `frame(Place, What)`, innermost first. `Place` is `File:Line` or `none`, and
//! `What` is `goal(Goal)`, `predicate(Indicator, Times)` or `omitted(Count)`, where the count may be
//! `unknown`. A first frame may have `culprit(Indicator)`: the built-in that an error's
//! context named.

use super::diagnostic::shortened;
use super::show::{rule_named_in, show, show_predicate};
use crate::builtins::indicator;
use crate::compile::{Origin, PredId};
use crate::machine::{Backtrace, Machine, Place};
use crate::term::{Cell, Terms, known};

/// Without debug mode, this many callers are shown from each end.
const INNERMOST: usize = 10;
const OUTERMOST: usize = 3;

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

/// The calls that debug mode has seen, each with its predicate. A fold has none.
fn calls_of(m: &mut Machine, backtrace: &Backtrace) -> Vec<(Option<PredId>, Cell)> {
    let calls = backtrace.calls.as_ref().map_or(Cell::NIL, |it| m.load(it));
    let calls = m.list_items(calls).0;
    let as_frame = |call: Cell| {
        let parts = m.unpack(call, known::MINUS);
        let parts = parts.and_then(|[source, goal]| Some((m.unpack(source, known::MINUS)?, goal)));
        let Some(([row, place], goal)) = parts else {
            return (None, frame(m, Cell::NIL, "omitted", &[call]));
        };
        let id = row.as_count().and_then(|it| m.world.database.ids().nth(it));
        let module = id.map(|it| m.world.database[it].module).filter(|&it| it != known::USER);
        let goal = m.qualified(module, goal);
        (id, frame(m, place, "goal", &[goal]))
    };
    calls.into_iter().map(as_frame).collect()
}

/// The calls that debug mode has seen, and among them the clauses that it has not: those that began
/// before it, are still in their guard, or were resumed.
pub(crate) fn stack_term(m: &mut Machine, backtrace: &Backtrace) -> Cell {
    let calls = calls_of(m, backtrace);
    let is_fold = |it: &(Option<PredId>, Cell)| it.0.is_none();
    let is_whole = !calls.last().is_some_and(is_fold);
    let (mut frames, mut unseen, mut rest) = (Vec::new(), Vec::new(), calls.as_slice());
    for (id, place, times) in if is_whole { clauses_of(m, backtrace) } else { Vec::new() } {
        if let Some(at) = rest.iter().position(|it| it.0 == Some(id)) {
            frames.extend(rest[..at].iter().map(|it| it.1));
            // A fold hides the clauses that it passes over.
            frames.extend(unseen.drain(..).filter(|_| !calls.iter().any(is_fold)));
            frames.push(rest[at].1);
            rest = &rest[at + 1..];
        } else if calls.iter().any(|it| it.0 == Some(id)) {
            frames.extend(unseen.drain(..).filter(|_| !calls.iter().any(is_fold)));
        } else {
            let (module, functor) = (m.world.database[id].module, m.world.database[id].functor);
            let indicator = m.qualified_indicator(module, functor);
            unseen.push(frame(m, place, "predicate", &[indicator, Cell::count(times)]));
        }
    }
    frames.extend(rest.iter().map(|it| it.1).chain(unseen));
    if calls.is_empty() && (backtrace.is_cut_short || backtrace.places.omitted > 0) {
        let count = Cell::count(backtrace.places.omitted);
        let count = if backtrace.is_cut_short { m.atom("unknown") } else { count };
        frames.push(frame(m, Cell::NIL, "omitted", &[count]));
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
        return Some(Line {
            text: String::new(),
            calls: count.as_count().unwrap_or(0),
            is_gap: true,
        });
    } else if let Some([goal]) = m.unpack_named(what, "goal") {
        (show(m, goal), 1)
    } else {
        let [predicate, times] = m.unpack_named(what, "predicate")?;
        let (module, functor) = indicator(m, predicate, known::USER).ok()?;
        (show_predicate(m, module, functor), times.as_count()?)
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
        0 if line.is_gap => "\n... and more calls".to_owned(),
        1 if line.is_gap => "\n... 1 more call".to_owned(),
        calls if line.is_gap => format!("\n... {calls} more calls"),
        _ => format!("\n{} {}", if at == 0 { "in" } else { "called from" }, line.text),
    };
    lines.iter().enumerate().map(in_words).collect()
}
