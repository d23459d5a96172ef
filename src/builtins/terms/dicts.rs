//! The predicates on dicts, and the evaluation of `Dict.Function`.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::machine::{Attempt, Builtin, Flow, Generator, Machine};
use crate::term::{Cell, Dict, Entry, Result, Store, Terms, Throw, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("is_dict", &["@Term"], "Term is a dict.", |m, a| {
        Ok(Dict::of(&m.store, a[0]).is_some())
    }),
    Builtin::det("is_dict", &["@Term", "?Tag"], "Term is a dict with this tag.", |m, a| {
        Ok(Dict::of(&m.store, a[0]).is_some_and(|dict| m.store.unify(a[1], dict.tag(&m.store))))
    }),
    Builtin::mostly_det(
        "get_dict",
        &["?Key", "+Dict", "?Value"],
        "Key has this value in Dict. Fails if there is no such key.",
        get_dict,
    ),
    Builtin::det(
        "get_dict",
        &["+Key", "+Dict", "?Value", "+NewValue", "-NewDict"],
        "Key has Value in Dict, and NewDict is Dict with NewValue in its place.",
        |m, a| {
            let (key, dict) = (m.expect_key(a[0])?, m.expect_dict(a[1])?);
            if !dict.get(m, key).is_some_and(|value| m.unify(a[2], value)) {
                return Ok(false);
            }
            let changed = m.dict_with(dict, key, a[3])?;
            Ok(m.unify(a[4], changed))
        },
    ),
    Builtin::det(
        "put_dict",
        &["+Key", "+Dict", "+Value", "-NewDict"],
        "NewDict is Dict with this value for Key.",
        |m, a| {
            let (key, dict) = (m.expect_key(a[0])?, m.dict_data(a[1])?);
            let changed = m.dict_with(dict, key, a[2])?;
            Ok(m.unify(a[3], changed))
        },
    ),
    Builtin::det(
        "put_dict",
        &["+New", "+Dict", "-NewDict"],
        "NewDict is Dict with the keys and values of New, a dict or a list of pairs.",
        |m, a| {
            let merged = merge(m, a[0], a[1])?;
            Ok(m.unify(a[2], merged))
        },
    ),
    Builtin::mostly_det(
        "del_dict",
        &["?Key", "+Dict", "?Value", "-NewDict"],
        "Key has Value in Dict, and NewDict is Dict without it.",
        del_dict,
    ),
    Builtin::det(
        "dict_create",
        &["-Dict", "?Tag", "+Pairs"],
        "Dict has this tag and these pairs, each Key-Value, Key=Value, Key:Value or Key(Value).",
        dict_create,
    ),
    Builtin::det(
        "dict_pairs",
        &["?Dict", "?Tag", "?Pairs"],
        "Dict has this tag and these Key-Value pairs, in the order of their keys.",
        dict_pairs,
    ),
    Builtin::det(
        ":<",
        &["+Select", "+From"],
        "The tags unify, and each key of the dict Select is in From, with a value that unifies.",
        |m, a| {
            let (select, from) = (m.dict_data(a[0])?, m.dict_data(a[1])?);
            Ok(unify_shared(m, select, from, false))
        },
    ),
    Builtin::det(
        ">:<",
        &["+Dict1", "+Dict2"],
        "The tags unify, and so do the values of the keys that both dicts have.",
        |m, a| {
            let (first, second) = (m.dict_data(a[0])?, m.dict_data(a[1])?);
            Ok(unify_shared(m, first, second, true))
        },
    ),
    Builtin::det(
        "select_dict",
        &["+Select", "+From", "-Rest"],
        "As Select :< From. Rest has the other keys of From, and an unbound tag.",
        select_dict,
    ),
    Builtin::det(
        "b_set_dict",
        &["+Key", "+Dict", "+Value"],
        "Replaces the value of Key in Dict until backtracking.",
        |m, a| slot(m, a).map(|at| m.assign(at, a[2])).map(|()| true),
    ),
    Builtin::det(
        "nb_set_dict",
        &["+Key", "+Dict", "+Value"],
        "Replaces the value of Key in Dict by a copy of Value, for good.",
        |m, a| {
            let at = slot(m, a)?;
            m.ensure_room_to_copy(a[2])?;
            let copy = m.copy(a[2], true);
            m.assign_for_good(at, copy);
            Ok(true)
        },
    ),
    Builtin::det(
        "nb_link_dict",
        &["+Key", "+Dict", "+Value"],
        "As nb_set_dict/3, without copying.",
        |m, a| slot(m, a).map(|at| m.assign_for_good(at, a[2])).map(|()| true),
    ),
    Builtin::mostly_det(
        ".",
        &["+Dict", "?Function", "-Value"],
        "Value is Dict.Function, where Function is a key, get/1,2, put/1,2 or a function of the module that the tag names.",
        evaluate,
    ),
];

fn get_dict(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let dict = m.expect_dict(a[1])?;
    if a[0].is_var() {
        return Ok(EachKey::flow(1, |m, a, dict, at| unify_entry(m, [a[0], a[2]], dict, at)));
    }
    let key = m.expect_key(a[0])?;
    Ok(dict.get(m, key).is_some_and(|value| m.unify(a[2], value)).into())
}

fn del_dict(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    fn delete(m: &mut Store, a: &[Cell], dict: Dict, at: usize) -> Result<bool> {
        if !unify_entry(m, [a[0], a[2]], dict, at)? {
            return Ok(false);
        }
        let rest = m.dict_without(dict, at)?;
        Ok(m.unify(a[3], rest))
    }
    let dict = m.dict_data(a[1])?;
    if a[0].is_var() {
        return Ok(EachKey::flow(1, delete));
    }
    let key = m.expect_key(a[0])?;
    dict.position(m, key).map_or(Ok(false), |at| delete(m, a, dict, at)).map(Flow::from)
}

fn unify_entry(m: &mut Store, [key, value]: [Cell; 2], dict: Dict, at: usize) -> Result<bool> {
    Ok(m.unify(key, dict.key(m, at)) && m.unify(value, dict.value(m, at)))
}

type Visit = fn(&mut Store, &[Cell], Dict, usize) -> Result<bool>;

/// Tries each entry of the dict in one of the arguments.
struct EachKey {
    argument: usize,
    next: usize,
    visit: Visit,
}

impl EachKey {
    fn flow(argument: usize, visit: Visit) -> Flow {
        Flow::Generate(Box::new(EachKey { argument, next: 0, visit }))
    }
}

impl Generator for EachKey {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt> {
        let dict = m.dict_data(a[self.argument])?;
        if self.next >= dict.len() {
            return Ok(Attempt::Last(false));
        }
        self.next += 1;
        let attempt = if self.next == dict.len() { Attempt::Last } else { Attempt::More };
        (self.visit)(m, a, dict, self.next - 1).map(attempt)
    }
}

fn dict_create(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let dict = m.dict_data(a[2])?;
    if dict.term() != a[2] {
        m.store.unify(dict.tag(&m.store), a[1]);
    }
    Ok(m.unify(a[0], dict.term()))
}

fn dict_pairs(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[0].is_var() {
        return dict_create(m, a);
    }
    let dict = m.dict_data(a[0])?;
    m.ensure_cells(5 * dict.len())?;
    let entries: SmallVec<[Entry; 16]> = dict.entries(m).collect();
    let pairs: SmallVec<[Cell; 16]> = entries.iter().map(|it| m.pair(it.key, it.value)).collect();
    let (tag, pairs) = (dict.tag(&m.store), m.list(&pairs));
    Ok(m.unify(a[1], tag) && m.unify(a[2], pairs))
}

fn merge(m: &mut Store, new: Cell, old: Cell) -> Result<Cell> {
    let (new, old) = (m.dict_data(new)?, m.dict_data(old)?);
    if new.len() == 1 {
        return m.dict_with(old, new.key(m, 0), new.value(m, 0));
    }
    m.ensure_keys(new.len() + old.len())?;
    let mut merged: SmallVec<[Entry; 16]> = SmallVec::new();
    let mut olds = old.entries(m).peekable();
    for entry in new.entries(m) {
        while let Some(kept) =
            olds.next_if(|it| m.compare_keys(it.key, entry.key) != Ordering::Greater)
        {
            merged.extend((kept.key != entry.key).then_some(kept));
        }
        merged.push(entry);
    }
    merged.extend(olds);
    Ok(m.sorted_dict(old.tag(m), merged.into_iter()))
}

/// Unifies the tags, and each value of `select` with that of its key in `from`.
fn unify_shared(m: &mut Store, select: Dict, from: Dict, may_lack: bool) -> bool {
    m.charge(select.len());
    let mut next = 0;
    m.unify(select.tag(m), from.tag(m))
        && (0..select.len()).all(|at| {
            let found = from.position_from(m, select.key(m, at), &mut next);
            found.map_or(may_lack, |it| m.unify(select.value(m, at), from.value(m, it)))
        })
}

fn select_dict(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (select, from) = (m.dict_data(a[0])?, m.dict_data(a[1])?);
    if !unify_shared(m, select, from, false) {
        return Ok(false);
    }
    m.ensure_keys(from.len())?;
    let mut next = 0;
    let is_left = |entry: &Entry| select.position_from(m, entry.key, &mut next).is_none();
    let left: Vec<Entry> = from.entries(m).filter(is_left).collect();
    let tag = m.new_var();
    let rest = m.sorted_dict(tag, left.into_iter());
    Ok(m.unify(a[2], rest))
}

fn slot(m: &mut Store, a: &[Cell]) -> Result<usize> {
    let (key, dict) = (m.expect_key(a[0])?, m.expect_dict(a[1])?);
    dict.position(m, key).map(|at| dict.slot(at)).ok_or_else(|| m.missing_key(key, dict))
}

fn evaluate(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (m, function) = (&mut m.store, a[1]);
    let is_list = a[0] == Cell::NIL || m.functor(a[0]) == Some(known::CONS);
    let dict = if is_list { m.dict_data(a[0])? } else { m.expect_dict(a[0])? };
    if Dict::is_key(function) {
        let value = dict.get(m, function).ok_or_else(|| m.missing_key(function, dict))?;
        return Ok(m.unify(a[2], value).into());
    } else if function.is_var() {
        return Ok(EachKey::flow(0, |m, a, dict, at| unify_entry(m, [a[1], a[2]], dict, at)));
    }
    let functor = m.expect_callable(function)?;
    let value = match (functor.name(), functor.arity()) {
        (known::GET, 1 | 2) => return get(m, dict, function, a[2]),
        (known::PUT, 1) => merge(m, m.arg(function, 0), dict.term())?,
        (known::PUT, 2) => put(m, dict, m.arg(function, 0), m.arg(function, 1))?,
        _ => {
            let Some(module) = dict.tag(m).as_atom() else {
                let details = [m.atom("dict_function"), m.indicator(functor), dict.term()];
                return Err(Throw::Error(m.compound("existence_error", &details)));
            };
            let goal = m.extended(function, &[dict.term(), a[2]])?;
            return Ok(Flow::Call(m.qualified(Some(module), goal)));
        }
    };
    Ok(m.unify(a[2], value).into())
}

/// The steps of `Key/Key/...`.
fn steps(m: &Store, mut path: Cell) -> Result<SmallVec<[Cell; 4]>> {
    let mut steps = SmallVec::new();
    while let Some([before, last]) = m.unpack(path, known::SLASH) {
        m.pace_walk(steps.len())?;
        steps.push(last);
        path = before;
    }
    steps.push(path);
    steps.reverse();
    Ok(steps)
}

/// `get(Path)` and `get(Path, Default)`.
fn get(m: &mut Store, dict: Dict, function: Cell, result: Cell) -> Result<Flow> {
    let steps = steps(m, m.arg(function, 0))?;
    let default = m.args(function).get(1).copied();
    let mut value = dict.term();
    if steps.iter().any(|it| it.is_var()) {
        let mut goals = Vec::new();
        for key in steps {
            let (outer, inner) = (value, m.new_var());
            goals.push(m.compound("get_dict", &[key, outer, inner]));
            value = inner;
        }
        let parts = [m.conjunction(&goals), m.structure(known::EQUAL, &[result, value])];
        let found = m.structure(known::SOFT_ARROW, &parts);
        let otherwise =
            default.map_or(known::FAIL.cell(), |it| m.structure(known::EQUAL, &[result, it]));
        return Ok(Flow::Call(m.structure(known::SEMICOLON, &[found, otherwise])));
    }
    for key in steps {
        let (dict, key) = (m.expect_dict(value)?, m.expect_key(key)?);
        match dict.get(m, key) {
            Some(inner) => value = inner,
            None => return Ok(default.is_some_and(|it| m.unify(result, it)).into()),
        }
    }
    Ok(m.unify(result, value).into())
}

/// `put(Path, Value)`. What is no dict on the way is replaced by a new one.
fn put(m: &mut Store, dict: Dict, path: Cell, value: Cell) -> Result<Cell> {
    let mut way: SmallVec<[(Dict, Cell); 4]> = SmallVec::new();
    let mut next = Some(dict);
    for key in steps(m, path)? {
        let (dict, key) = (next.map_or_else(|| m.dict_data(Cell::NIL), Ok)?, m.expect_key(key)?);
        next = dict.get(m, key).and_then(|it| Dict::of(m, it));
        way.push((dict, key));
    }
    way.into_iter().try_rfold(value, |inner, (dict, key)| m.dict_with(dict, key, inner))
}
