//! The variables of a term: finding and numbering them, and what unifying them would do.

use hashbrown::HashSet;

use crate::machine::{Builtin, Machine};
use crate::term::{Cell, ListEnd, Result, Store, Tag, Terms, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("ground", &["@Term"], "Term holds no unbound variable.", |m, a| {
        Ok(m.is_ground(a[0]))
    }).iso(),
    Builtin::det(
        "nonground",
        &["@Term", "-Variable"],
        "Variable is the first unbound variable of Term.",
        nonground,
    ),
    Builtin::det(
        "term_variables",
        &["@Term", "-Variables"],
        "Variables lists the distinct variables of Term, from left to right.",
        |m, a| term_variables(m, a, Cell::NIL),
    ).iso(),
    Builtin::det(
        "term_variables",
        &["@Term", "-Variables", "?Tail"],
        "Like term_variables/2, as a list that ends in Tail.",
        |m, a| term_variables(m, a, a[2]),
    ),
    Builtin::det(
        "term_singletons",
        &["@Term", "-Variables"],
        "Variables lists the variables that occur just once in Term.",
        term_singletons,
    ),
    Builtin::det(
        "is_most_general_term",
        &["@Term"],
        "Term is an atom, or a compound or list whose arguments or elements are distinct variables without attributes.",
        |m, a| Ok(is_most_general(m, a[0])),
    ),
    Builtin::det(
        "numbervars",
        &["?Term"],
        "Binds the variables of Term to '$VAR'(0), '$VAR'(1) and so on.",
        |m, a| number_variables(m, a[0], 0, Cell::NIL).map(|_| true),
    ),
    Builtin::det(
        "numbervars",
        &["?Term", "+Start", "-End"],
        "Binds the variables of Term to '$VAR'(Start) and onward. End is the next free number.",
        |m, a| numbervars(m, a, Cell::NIL),
    ),
    Builtin::det(
        "numbervars",
        &["?Term", "+Start", "-End", "+Options"],
        "Like numbervars/3. The options are singletons(true), which binds a variable that occurs once to '$VAR'('_'), functor_name(Name), and attvar(Action) with bind, skip or error.",
        |m, a| numbervars(m, a, a[3]),
    ),
    Builtin::det("var_number", &["@Term", "-Number"], "Term is '$VAR'(Number).", |m, a| {
        Ok(m.unpack(a[0], known::VAR).is_some_and(|[number]| m.unify(a[1], number)))
    }),
    Builtin::det(
        "=@=",
        &["@Term1", "@Term2"],
        "The terms are the same but for the names of their variables.",
        |m, a| Ok(m.is_variant(a[0], a[1])),
    ),
    Builtin::det(
        "\\=@=",
        &["@Term1", "@Term2"],
        "The terms differ in more than the names of their variables.",
        |m, a| Ok(!m.is_variant(a[0], a[1])),
    ),
    Builtin::det(
        "?=",
        &["@Term1", "@Term2"],
        "The terms are identical or cannot unify, so no binding can change how they compare.",
        |m, a| Ok(m.identical(a[0], a[1]) || !m.can_unify(a[0], a[1])),
    ),
    Builtin::det(
        "same_term",
        &["@Term1", "@Term2"],
        "The terms are the same variable, equal atomic terms, or one and the same compound in memory.",
        |m, a| Ok(a[0] == a[1] || a[0].is_atomic() && m.identical(a[0], a[1])),
    ),
    Builtin::det(
        "unify_with_occurs_check",
        &["?Term1", "?Term2"],
        "Unifies the terms, unless that would bind a variable to a term that contains it.",
        |m, a| Ok(m.unify_with_occurs_check(a[0], a[1])),
    ).iso(),
    Builtin::det(
        "$unify_checked",
        &["?Term1", "?Term2"],
        "What =/2 does while the flag occurs_check is set.",
        |m, a| Ok(m.unify(a[0], a[1])),
    ),
    Builtin::det(
        "subsumes_term",
        &["@General", "@Specific"],
        "General can be made identical to Specific by binding only its own variables. Binds nothing.",
        |m, a| Ok(subsumes(m, a[0], a[1])),
    ).iso(),
    Builtin::det(
        "unifiable",
        &["@Term1", "@Term2", "-Unifier"],
        "Unifier lists the bindings, as Variable=Value, that unifying the terms would make.",
        unifiable,
    ),
    Builtin::det(
        "$free_variables",
        &["+Template", "+Quantified", "?Bag", "-Goal", "-Witness"],
        "Goal is Quantified without its Variables^ prefixes. Witness is v(...) of its other variables that are not in Template, or v. Checks Bag in ISO mode.",
        free_variables,
    ),
];

fn nonground(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let first = m.walk(&a[0]).find(|it| it.is_var());
    Ok(first.is_some_and(|variable| m.unify(a[1], variable)))
}

fn unify_list(m: &mut Machine, list: Cell, items: Vec<Cell>, tail: Cell) -> Result<bool> {
    m.ensure_cells(2 * items.len())?;
    let items = m.list_with_tail(items, tail);
    Ok(m.unify(list, items))
}

/// ISO 8.5.5.
fn term_variables(m: &mut Machine, a: &[Cell], tail: Cell) -> Result<bool> {
    if m.flags.iso && tail == Cell::NIL {
        m.expect_partial_list(a[1])?;
    }
    let variables = m.variables(a[0]);
    unify_list(m, a[1], variables, tail)
}

fn term_singletons(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (mut variables, repeated) = (m.variables(a[0]), m.repeated(a[0]));
    variables.retain(|&variable| !repeated.contains(variable));
    unify_list(m, a[1], variables, Cell::NIL)
}

fn are_distinct_variables(store: &Store, terms: &[Cell]) -> bool {
    let mut resolved: Vec<Cell> = terms.iter().map(|&term| store.resolve(term)).collect();
    resolved.sort_unstable_by_key(|term| term.bits());
    resolved.iter().all(|term| term.is_var()) && resolved.windows(2).all(|pair| pair[0] != pair[1])
}

fn is_most_general(store: &Store, term: Cell) -> bool {
    let parts = match store.list_items(term) {
        (items, ListEnd::Nil) => items,
        _ => store.args(term).to_vec(),
    };
    term.is_callable()
        && are_distinct_variables(store, &parts)
        && parts.iter().all(|&part| store.resolve(part).is(Tag::Ref))
}

fn numbervars(m: &mut Machine, a: &[Cell], options: Cell) -> Result<bool> {
    let start = m.expect_int(a[1])?;
    if !a[1].is(Tag::Int) {
        return Err(m.representation_error("tagged_integer"));
    }
    let end = number_variables(m, a[0], start, options)?;
    let end = m.int(end);
    Ok(m.unify(a[2], end))
}

/// Returns the next free number.
fn number_variables(m: &mut Machine, term: Cell, start: i64, options: Cell) -> Result<i64> {
    let (mut name, mut repeated, mut attributed) = (known::VAR, None, known::ERROR);
    for option in m.expect_list(options)? {
        let (key, value) = match (m.unpack(option, known::EQUAL), m.functor(option)) {
            (Some([key, value]), _) => (m.expect_atom(key)?, value),
            (_, Some(functor)) if functor.arity() == 1 => (functor.name(), m.arg(option, 0)),
            _ if option.is_var() => return Err(m.instantiation_error()),
            _ => return Err(m.domain_error("numbervar_option", option)),
        };
        match m.name(key) {
            "functor_name" => name = m.expect_atom(value)?,
            "singletons" => repeated = m.expect_bool(value)?.then(|| m.repeated(term)),
            "attvar" => attributed = m.expect_atom(value)?,
            _ => {}
        }
    }
    let mut variables = m.variables(term);
    match m.name(attributed) {
        "bind" => {}
        "skip" => variables.retain(|variable| variable.is(Tag::Ref)),
        "error" => {
            if let Some(&culprit) = variables.iter().find(|variable| variable.is(Tag::AttVar)) {
                return Err(m.expected("free_of_attvar", culprit));
            }
        }
        _ => return Err(m.domain_error("numbervar_attvar_option", attributed.cell())),
    }
    m.ensure_cells(2 * variables.len())?;
    let mut next = start;
    for variable in variables {
        let label = if repeated.as_ref().is_some_and(|it| !it.contains(variable)) {
            m.atom("_")
        } else {
            next += 1;
            m.int(next - 1)
        };
        let numbered = m.structure(name, &[label]);
        m.bind(variable, numbered);
    }
    Ok(next)
}

/// ISO 8.2.4.
fn subsumes(store: &mut Store, general: Cell, specific: Cell) -> bool {
    let variables = store.variables(specific);
    let mark = store.mark();
    let holds = store.matches(general, specific) && are_distinct_variables(store, &variables);
    store.undo(mark);
    holds
}

fn unifiable(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mark = m.mark();
    let unified = m.matches(a[0], a[1]);
    let changes = m.changes_since(&mark).iter().rev();
    let bindings: Vec<[Cell; 2]> = changes.map(|it| [it.old, m.cells()[it.index]]).collect();
    m.undo(mark);
    if !unified {
        return Ok(false);
    }
    m.ensure_cells(5 * bindings.len())?;
    let equations = bindings.iter().map(|binding| m.structure(known::EQUAL, binding)).collect();
    unify_list(m, a[2], equations, Cell::NIL)
}

/// ISO 7.1.1.4.
fn free_variables(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if m.flags.iso {
        m.expect_partial_list(a[2])?;
    }
    let (mut goal, mut module) = m.strip_module(a[1], known::USER);
    let (mut bound, mut passed) = (a[0], HashSet::new());
    while let Some([variables, inner]) = m.unpack(goal, known::CARET) {
        if !passed.insert(goal) {
            return Err(m.type_error("acyclic_term", a[1]));
        }
        bound = m.cons(variables, bound);
        (goal, module) = m.strip_module(inner, module);
    }
    let all = m.cons(bound, goal);
    let free = m.variables(all).split_off(m.variables(bound).len());
    let name = m.atoms.intern("v");
    let witness = m.callable(name, &free);
    let goal = m.structure(known::COLON, &[module.cell(), goal]);
    Ok(m.unify(a[3], goal) && m.unify(a[4], witness))
}
