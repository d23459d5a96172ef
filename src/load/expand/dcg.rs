//! Grammar rules: their translation to clauses, and `phrase/2,3`.

use crate::machine::{Builtin, Flow, Machine};
use crate::term::{Atom, Cell, Goal, ListEnd, Result, Store, Tag, Terms, known};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::control(
        "phrase",
        &[":Body", "?List"],
        "The grammar body Body describes all of List.",
        |m, a| phrase(m, a[0], a[1], Cell::NIL),
    ),
    Builtin::control(
        "phrase",
        &[":Body", "?List", "?Rest"],
        "The grammar body Body describes the part of List before Rest.",
        |m, a| phrase(m, a[0], a[1], a[2]),
    ),
    Builtin::control(
        "call_dcg",
        &[":Body", "?State0", "?State"],
        "Like phrase/3, but the states need not be lists.",
        |m, a| call_dcg(m, a[0], a[1], a[2]),
    ),
    Builtin::det(
        "dcg_translate_rule",
        &["+Rule", "-Clause"],
        "Clause is the translation of the grammar rule Rule.",
        |m, a| translate_rule(m, a, false),
    ),
    Builtin::det("$dcg_clause", &["+Rule", "-Clause"], "", |m, a| translate_rule(m, a, true)),
    Builtin::det("$dcg_goal", &["+Body", "?List", "?Rest", "-Goal"], "", |m, a| {
        let goal = translate_body(m, a[0], a[1], a[2])?;
        Ok(m.unify(a[3], goal))
    }),
];

fn phrase(m: &mut Machine, body: Cell, list: Cell, rest: Cell) -> Result<Flow> {
    // A look at the first cell only: a parser may call this at every token.
    for text in [list, rest] {
        if !(text.is_var() || text.is(Tag::List) || text == Cell::NIL) {
            return Err(m.type_error("list", text));
        }
    }
    call_dcg(m, body, list, rest)
}

fn call_dcg(m: &mut Machine, body: Cell, start: Cell, end: Cell) -> Result<Flow> {
    let (bare, _) = m.strip_module(body, known::USER);
    if bare.is_var() {
        return Err(m.instantiation_error());
    }
    translate_body(m, body, start, end).map(Flow::Call)
}

fn translate_rule(m: &mut Machine, a: &[Cell], for_indexing: bool) -> Result<bool> {
    m.expect_nonvar(a[0])?;
    let Some([head, body]) = m.unpack(a[0], known::GRAMMAR) else { return Ok(false) };
    let clause = translate(m, head, body, for_indexing)?;
    Ok(m.unify(a[1], clause))
}

/// The clause for `head --> body`. With `for_indexing`, leading terminals go into the head.
pub(crate) fn translate(s: &mut Store, head: Cell, body: Cell, for_indexing: bool) -> Result<Cell> {
    let (head, pushback) = match s.unpack(head, known::COMMA) {
        Some([head, pushback]) => (head, Some(pushback)),
        None => (head, None),
    };
    let (nonterminal, module) = split_module(s, head, None);
    if s.expect_callable(nonterminal)? == known::DOT_CALL || is_terminals(nonterminal) {
        return Err(s.permission_error("define", "dcg_nonterminal", nonterminal));
    }
    let (mut start, end) = (s.new_var(), s.new_var());
    let middle = if pushback.is_some() { s.new_var() } else { end };
    let mut goal = translate_body(s, body, start, middle)?;
    let [first, others] = s.unpack(goal, known::COMMA).unwrap_or([goal, known::TRUE.cell()]);
    if for_indexing
        && let Some([left, terminals]) = s.unpack(first, known::EQUAL)
        && left == start
    {
        (start, goal) = (terminals, others);
    }
    if let Some(pushback) = pushback {
        let restore = translate_body(s, pushback, end, middle)?;
        goal = s.structure(known::COMMA, &[goal, restore]);
    }
    let head = s.extended(nonterminal, &[start, end])?;
    let head = s.qualified(module, head);
    Ok(if for_indexing && goal == known::TRUE.cell() {
        head
    } else {
        s.structure(known::NECK, &[head, goal])
    })
}

/// A body to translate between two states. The goal is bound to `hole`.
struct Part {
    body: Cell,
    module: Option<Atom>,
    start: Cell,
    end: Cell,
    hole: Cell,
}

struct Translator<'a> {
    store: &'a mut Store,
    parts: Vec<Part>,
}

fn translate_body(store: &mut Store, body: Cell, start: Cell, end: Cell) -> Result<Cell> {
    let mut translator = Translator { store, parts: Vec::new() };
    let goal = translator.sequence(body, None, start, end)?;
    while let Some(Part { body, module, start, end, hole }) = translator.parts.pop() {
        let goal = translator.sequence(body, module, start, end)?;
        translator.store.bind(hole, goal);
    }
    Ok(goal)
}

impl Translator<'_> {
    fn sequence(
        &mut self,
        body: Cell,
        module: Option<Atom>,
        mut state: Cell,
        end: Cell,
    ) -> Result<Cell> {
        let mut items = smallvec::SmallVec::<[_; 8]>::from_slice(&[(body, module)]);
        let mut goals = smallvec::SmallVec::<[Cell; 8]>::new();
        while let Some((item, module)) = items.pop() {
            self.store.pace_walk(items.len() + goals.len() + self.parts.len())?;
            let (item, module) = split_module(self.store, item, module);
            if let Goal::And([first, second]) = Goal::of(self.store, item) {
                items.extend([(second, module), (first, module)]);
            } else if let Some(test) = self.test(item, module, state) {
                goals.push(test);
                // Binding the end only after a cut or a side effect keeps the rule steadfast.
                if items.is_empty() {
                    goals.push(self.store.structure(known::EQUAL, &[end, state]));
                }
            } else {
                let next = if items.is_empty() { end } else { self.store.new_var() };
                goals.push(self.consumer(item, module, state, next)?);
                state = next;
            }
        }
        Ok(self.store.conjunction(&goals))
    }

    /// The goal for an item that consumes nothing.
    fn test(&mut self, item: Cell, module: Option<Atom>, state: Cell) -> Option<Cell> {
        if let Some([goal]) = self.store.unpack(item, known::CURLY) {
            Some(self.store.qualified(module, goal))
        } else if let Goal::Not(body) = Goal::of(self.store, item) {
            let ignored = self.store.new_var();
            let goal = self.later(body, module, state, ignored);
            Some(self.store.structure(known::NOT, &[goal]))
        } else if item == known::CURLY.cell() {
            Some(known::TRUE.cell())
        } else {
            (item == known::CUT.cell()).then_some(item)
        }
    }

    fn consumer(
        &mut self,
        item: Cell,
        module: Option<Atom>,
        start: Cell,
        end: Cell,
    ) -> Result<Cell> {
        if item.is_var() || self.store.functor(item) == Some(known::DOT_CALL) {
            let body = self.store.qualified(module, item);
            return Ok(self.store.compound("phrase", &[body, start, end]));
        }
        if is_terminals(item) {
            return terminals(self.store, item, start, end);
        }
        Ok(match Goal::as_written(self.store, item) {
            Goal::Or(arms) => {
                let arms = arms.map(|arm| self.later(arm, module, start, end));
                self.store.structure(known::SEMICOLON, &arms)
            }
            Goal::IfThen { parts: [left, right], is_soft } => {
                let middle = self.store.new_var();
                let condition = self.later(left, module, start, middle);
                let action = self.later(right, module, middle, end);
                self.store.structure(
                    if is_soft { known::SOFT_ARROW } else { known::ARROW },
                    &[condition, action],
                )
            }
            // The module is not known yet.
            Goal::Qualified(_) => self.store.compound("call", &[item, start, end]),
            _ => {
                let goal = self.store.extended(item, &[start, end])?;
                self.store.qualified(module, goal)
            }
        })
    }

    fn later(&mut self, body: Cell, module: Option<Atom>, start: Cell, end: Cell) -> Cell {
        let hole = self.store.new_var();
        self.parts.push(Part { body, module, start, end, hole });
        hole
    }
}

fn is_terminals(item: Cell) -> bool {
    item == Cell::NIL || item.is(Tag::List) || item.is(Tag::String)
}

fn terminals(s: &mut Store, item: Cell, start: Cell, end: Cell) -> Result<Cell> {
    let items = if item.is(Tag::String) {
        s.ensure_cells(2 * s.string_char_count(item))?;
        s.string_text(item).chars().map(|it| Cell::count(it as usize)).collect()
    } else {
        match s.list_items(item) {
            (items, ListEnd::Nil) => items,
            (_, ListEnd::Var(_)) => {
                let append = s.compound("append", &[item, end, start]);
                let lists = s.atom("lists");
                return Ok(s.structure(known::COLON, &[lists, append]));
            }
            (_, ListEnd::Other(_)) => return Err(s.type_error("list_or_partial_list", item)),
        }
    };
    s.ensure_cells(2 * items.len())?;
    let list = s.list_with_tail(items, end);
    Ok(s.structure(known::EQUAL, &[start, list]))
}

fn split_module(s: &Store, term: Cell, outer: Option<Atom>) -> (Cell, Option<Atom>) {
    let (bare, module) = s.strip_module(term, known::USER);
    (bare, if bare == s.resolve(term) { outer } else { Some(module) })
}
