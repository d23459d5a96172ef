//! Changing and inspecting the clauses of the running program (ISO 8.8 and 8.9).

use crate::compile::{MAX_PROCEDURE_ARITY, PredId};
use crate::database::{End, bundled, rules};
use crate::machine::Purpose;
use crate::machine::{Builtin, Flow, Machine};
use crate::term::{Atom, Cell, Functor, Result, Terms, known};

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("assert", &[":Clause"], "The same as assertz/1.", |m, a| assert(m, a, End::Back)),
    Builtin::det("assertz", &[":Clause"], "Adds Clause after the others of its predicate.", |m, a| assert(m, a, End::Back)).iso(),
    Builtin::det("asserta", &[":Clause"], "Adds Clause before the others of its predicate.", |m, a| assert(m, a, End::Front)).iso(),
    Builtin::det("assert", &[":Clause", "-Reference"], "The same as assertz/2.", |m, a| assert(m, a, End::Back)),
    Builtin::det("assertz", &[":Clause", "-Reference"], "As assertz/1, with a Reference for erase/1.", |m, a| assert(m, a, End::Back)),
    Builtin::det("asserta", &[":Clause", "-Reference"], "As asserta/1, with a Reference for erase/1.", |m, a| assert(m, a, End::Front)),
    Builtin::control("retract", &[":Clause"], "Removes each matching clause of a dynamic predicate in turn.", retract).iso(),
    Builtin::det("retractall", &[":Head"], "Removes every clause whose head matches. An unknown predicate becomes dynamic.", retract_all).iso(),
    Builtin::det("erase", &["+Reference"], "Removes the clause or record that Reference names. Fails if that is gone.", erase),
    Builtin::det("abolish", &[":Name/Arity"], "Removes a predicate, with its clauses and declarations.", abolish).iso(),
    Builtin::det("abolish", &[":Name", "+Arity"], "The same as abolish(Name/Arity).", |m, a| {
        let indicator = m.structure(known::SLASH, a);
        abolish(m, &[indicator])
    }),
    Builtin::control("clause", &[":Head", "?Body"], "Head :- Body is a clause of the program.", clause).iso(),
    Builtin::control("clause", &[":Head", "?Body", "?Reference"], "As clause/2, with the clause's Reference.", clause),
    Builtin::control("$clause", &[":Head", "?Body"], "The clauses that run a predicate written in Prolog.", any_clause),
    Builtin::det("$numbered_clause", &["+Sibling", "?Number", "?Reference"], "", numbered_clause),
    Builtin::det("$no_matching_rule", &["+Goal"], "", no_matching_rule),
    Builtin::det("$make_static", &[":Head"], "", make_static),
    Builtin::det("$definition_module", &[":Head", "-Module"], "The module that defines Head.", definition_module),
    Builtin::det("$meta_head", &[":Head", "-Qualified"], "Head with its meta-arguments qualified.", meta_head),
    Builtin::control("current_predicate", &[":Name/Arity"], "Name/Arity is a predicate that the program defines, or, if both are given, a built-in.", current_predicate).iso(),
    Builtin::control("current_predicate", &["?Name", ":Head"], "Head is a goal of a predicate called Name that the program defines.", current_head),
];

fn assert(m: &mut Machine, a: &[Cell], end: End) -> Result<bool> {
    if let Some(&reference) = a.get(1).filter(|it| !it.is_var()) {
        return Err(m.uninstantiation_error(reference));
    }
    let module = m.module();
    let (clause, context) = m.strip_module(a[0], module);
    let head = m.unpack(clause, known::NECK).map_or(clause, |[head, _]| head);
    let (head, home) = m.strip_module(head, context);
    if home != known::USER
        && let Some(functor) = m.functor(head)
    {
        m.prepare_change(home, functor)?;
    }
    let (predicate, id) = m.change().assert(a[0], module, end)?;
    Ok(a.get(1).is_none_or(|&wanted| {
        let reference = m.change().clause_reference(predicate, id);
        m.unify(wanted, reference)
    }))
}

/// A head without its module, and where to look for its predicate.
fn expect_head(m: &mut Machine, head: Cell, module: Atom) -> Result<(Cell, Atom, Functor)> {
    let (head, module) = m.strip_module(head, module);
    match m.expect_callable(head)? {
        known::QUALIFIED => {
            let qualifier = m.arg(head, 0);
            Err(m.expected("module", qualifier))
        }
        functor => Ok((head, module, functor)),
    }
}

fn retract(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (clause, module) = m.strip_module(a[0], m.module());
    let [mut head, mut body] =
        m.unpack(clause, known::NECK).unwrap_or([clause, known::TRUE.cell()]);
    let rule = m.unpack(clause, known::RULE_ARROW);
    if let Some([left, right]) = rule {
        let [pattern, guard] = rules::head_and_guard(m, left);
        (head, body) = (pattern, m.structure(known::RULE_ARROW, &[guard, right]));
    }
    let (head, module, functor) = expect_head(m, head, module)?;
    m.prepare_change(module, functor)?;
    m.note_name_read(module, functor);
    match m.world.database.visible(module, functor) {
        Some(id)
            if m.world.database[id].dynamic && m.world.database[id].of_rules != rule.is_some() =>
        {
            Ok(Flow::Fail)
        }
        Some(id) if m.world.database[id].dynamic => {
            Ok(m.match_clauses(id, [head, body, Cell::NIL], Purpose::Retract))
        }
        None if !m.change().is_standard(functor) => Ok(Flow::Fail),
        _ => {
            let indicator = m.indicator(functor);
            let (action, kind) = if m.flags.iso {
                ("modify", "static_procedure")
            } else {
                ("access", "private_procedure")
            };
            Err(m.permission_error(action, kind, indicator))
        }
    }
}

fn retract_all(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (head, module, functor) = expect_head(m, a[0], m.module())?;
    m.prepare_change(module, functor)?;
    let id = match m.world.database.visible(module, functor) {
        Some(id) if m.world.database[id].dynamic => id,
        _ => m.change().dynamic_predicate(module, functor)?,
    };
    m.retract_all(id, head);
    m.change().settle_facts();
    Ok(true)
}

fn erase(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    match m.change().referenced_clause(a[0])? {
        Some((predicate, id)) if m.world.database[predicate].dynamic => {
            m.world.database.erase(predicate, id)
        }
        Some((predicate, _)) => {
            let functor = m.world.database[predicate].functor;
            return Err(m.change().refuse_change(functor));
        }
        None => return Ok(false),
    }
    m.change().settle_facts();
    Ok(true)
}

/// Takes `Module:Name/Arity` apart, whichever way it is bracketed.
fn split_indicator(m: &mut Machine, term: Cell) -> Result<(Cell, Cell, Cell)> {
    let (term, module) = m.strip_module(term, m.module());
    let [module, indicator] = m.unpack(term, known::COLON).unwrap_or([module.cell(), term]);
    let parts = if indicator.is_var() {
        let parts = [m.new_var(), m.new_var()];
        let skeleton = m.structure(known::SLASH, &parts);
        m.unify(indicator, skeleton).then_some(parts)
    } else {
        m.unpack(indicator, known::SLASH).or_else(|| non_terminal(m, indicator))
    };
    let [name, arity] = parts.ok_or_else(|| m.type_error("predicate_indicator", indicator))?;
    let [module, name] = m.unpack(name, known::COLON).unwrap_or([module, name]);
    Ok((module, name, arity))
}

/// The name and arity of the predicate that `Name//Arity` stands for.
fn non_terminal(m: &mut Machine, indicator: Cell) -> Option<[Cell; 2]> {
    let slashes = m.atoms.intern("//");
    let [name, arity] = m.unpack(indicator, slashes).filter(|_| !m.flags.iso)?;
    let arity = arity.as_small().filter(|&it| it >= 0)?;
    Some([name, Cell::try_small(arity + 2)?])
}

fn abolish(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, name, arity) = split_indicator(m, a[0])?;
    m.expect_nonvar(name)?;
    m.expect_nonvar(arity)?;
    let (module, name) = (m.expect_atom(module)?, m.expect_atom(name)?);
    let functor = match m.expect_int(arity)? {
        ..0 => return Err(m.domain_error("not_less_than_zero", arity)),
        count if count > Functor::MAX_ARITY as i64 => {
            return Err(m.representation_error("max_arity"));
        }
        count => Functor::new(name, count as usize),
    };
    m.prepare_change(module, functor)?;
    let own =
        m.world.database.find(module, functor).filter(|&id| m.world.database[id].is_defined());
    let may_go = |m: &Machine, id: PredId| {
        !m.world.database.is_library(module)
            && m.world.database[id].has_clauses()
            && (m.world.database[id].dynamic || !m.flags.iso)
    };
    match own {
        // Other threads keep their clauses, so the predicate must stay.
        Some(id) if m.world.database.is_local(id) => {
            let args: Vec<Cell> = (0..functor.arity()).map(|_| m.new_var()).collect();
            let head = m.callable(name, &args);
            m.retract_all(id, head);
        }
        Some(id) if may_go(m, id) => m.world.database.undefine(id),
        None if !m.change().is_standard(functor) => {}
        _ => return Err(m.change().refuse_change(functor)),
    }
    m.change().settle_facts();
    Ok(true)
}

fn clause(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    if let Some(&reference) = a.get(2).filter(|it| !it.is_var()) {
        return referenced_clause(m, a[0], a[1], reference).map(Flow::from);
    }
    let (head, module, functor) = expect_head(m, a[0], m.module())?;
    if m.flags.iso && !a[1].is_var() {
        m.expect_callable(a[1])?;
    }
    m.note_name_read(module, functor);
    let Some(id) = m.lookup(module, functor)? else { return Ok(Flow::Fail) };
    let is_readable =
        m.world.database[id].has_clauses() && !m.flags.iso && !m.change().is_standard(functor);
    if !m.world.database[id].dynamic && !is_readable {
        let indicator = m.indicator(functor);
        return Err(m.permission_error("access", "private_procedure", indicator));
    }
    Ok(m.match_clauses(id, [head, a[1], a.get(2).copied().unwrap_or(Cell::NIL)], Purpose::Inspect))
}

fn referenced_clause(m: &mut Machine, head: Cell, body: Cell, reference: Cell) -> Result<bool> {
    let Some((predicate, id)) = m.change().referenced_clause(reference)? else { return Ok(false) };
    m.note_read(predicate);
    let Some([found_head, found_body]) = m.change().clause_parts(predicate, id) else {
        return Ok(false);
    };
    let (head, module) = m.strip_module(head, m.module());
    let home = m.world.database[predicate].module;
    let is_plain = home == module || !head.is_var() && m.functor(head) != Some(known::QUALIFIED);
    let found_head = if is_plain { found_head } else { m.qualify(found_head, home) };
    let is_rule = m.world.database[predicate].of_rules;
    let found_body = if is_rule { rules::shown_body(m, found_body, body) } else { found_body };
    Ok(m.unify(head, found_head) && m.unify(body, found_body))
}

fn definition(m: &mut Machine, head: Cell) -> Result<Option<(PredId, Cell, Atom)>> {
    let (head, module, functor) = expect_head(m, head, m.module())?;
    Ok(m.lookup(module, functor)?.map(|id| (id, head, module)))
}

fn any_clause(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let Some((id, head, _)) = definition(m, a[0])? else { return Ok(Flow::Fail) };
    if !m.world.database[id].of_rules {
        return Ok(m.match_clauses(id, [head, a[1], Cell::NIL], Purpose::Inspect));
    }
    let clauses: Vec<Cell> = m.runnable_clauses(id).iter().map(|it| it.load(m)).collect();
    let pattern = m.structure(known::NECK, &[head, a[1]]);
    Ok(Flow::any_of(m, pattern, &clauses))
}

fn no_matching_rule(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    Err(m.no_matching_rule(a[0]))
}

fn make_static(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (_, module, functor) = expect_head(m, a[0], m.module())?;
    match m.world.database.visible(module, functor) {
        Some(id) if m.world.database.is_library(m.world.database[id].module) => {
            return Err(m.change().refuse_change(functor));
        }
        Some(id) => m.world.database.redeclare(id, |it| it.dynamic = false),
        None => {
            let culprit = m.qualified_indicator(module, functor);
            return Err(m.existence_error("procedure", culprit));
        }
    }
    Ok(true)
}

/// Finds a clause of the same predicate as another, by its number or else by its reference.
fn numbered_clause(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some((predicate, _)) = m.change().referenced_clause(a[0])? else { return Ok(false) };
    let wanted = if a[1].is_var() { m.change().referenced_clause(a[2])? } else { None };
    let Some(clauses) = &m.world.database[predicate].store else { return Ok(false) };
    let number = a[1].as_small();
    let ids = clauses.table.iter().filter(|it| !it.1.is_erased()).map(|it| it.0);
    let found =
        ids.zip(1..).find(|&(id, at)| number == Some(at) || wanted == Some((predicate, id)));
    m.charge(found.map_or(clauses.len(), |(_, at)| at as usize));
    Ok(found.is_some_and(|(id, at)| {
        let reference = m.change().clause_reference(predicate, id);
        m.unify(a[1], Cell::small(at)) && m.unify(a[2], reference)
    }))
}

fn definition_module(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let module = definition(m, a[0])?.map(|(id, ..)| m.world.database[id].module);
    Ok(module.is_some_and(|module| m.unify(a[1], module.cell())))
}

fn meta_head(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some((id, head, module)) = definition(m, a[0])? else { return Ok(false) };
    let mut args = m.args(head).to_vec();
    for at in m.meta_arguments(id) {
        args[at] = m.qualify(args[at], module);
    }
    let name = m.world.database[id].functor.name();
    let qualified = m.callable(name, &args);
    Ok(m.unify(a[1], qualified))
}

fn is_built_in(m: &Machine, functor: Functor) -> bool {
    let exports = bundled::exports(m.name(functor.name()), functor.arity());
    m.world.database.visible(known::SYSTEM, functor).is_some()
        || exports.iter().any(|it| it.library().is_system())
}

/// The program's own predicates that `module` sees, or all of them if it is unbound. A built-in
/// counts only if it is named exactly.
fn defined(m: &Machine, module: Cell, name: Cell, arity: Option<usize>) -> Vec<(Atom, Functor)> {
    let counts = |id: PredId| {
        let predicate = &m.world.database[id];
        let is_empty = predicate.has_clauses() && predicate.clause_count() == 0;
        predicate.module != known::SYSTEM
            && predicate.builtin().is_none()
            && (!is_empty || predicate.dynamic || predicate.discontiguous)
    };
    let is_in_sight = |&id: &PredId| !m.world.database.is_out_of_sight(id);
    if let (Some(module), Some(name), Some(arity)) = (module.as_atom(), name.as_atom(), arity) {
        let functor = Functor::new(name, arity.min(MAX_PROCEDURE_ARITY + 1));
        let is_in_sight = m.world.database.find(module, functor).is_none_or(|it| is_in_sight(&it));
        let is_there = is_in_sight && m.world.database.visible(module, functor).is_some_and(counts)
            || !m.flags.iso && is_built_in(m, functor);
        return is_there.then_some((module, functor)).into_iter().collect();
    }
    let rows = m.world.database.ids().filter(is_in_sight).map(|id| &m.world.database[id]);
    rows.filter(|it| module.is_var() || it.module.cell() == module)
        .filter(|it| name.is_var() || it.functor.name().cell() == name)
        .filter(|it| it.is_defined() || it.imported().is_some() && !module.is_var())
        .filter(|it| m.world.database.visible(it.module, it.functor).is_some_and(counts))
        .map(|it| (it.module, it.functor))
        .collect()
}

fn current_predicate(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (module, name, arity) = split_indicator(m, a[0])?;
    let count = arity.as_count();
    if !(name.is_var() || name.is_atom()) || !(arity.is_var() || count.is_some()) {
        return Err(m.type_error("predicate_indicator", a[0]));
    }
    if let (Some(module), Some(name), Some(arity)) = (module.as_atom(), name.as_atom(), count) {
        m.note_name_read(module, Functor::new(name, arity.min(MAX_PROCEDURE_ARITY + 1)));
    } else {
        m.note_all_read();
    }
    let found = defined(m, module, name, count);
    let mut row = |(module, functor): (Atom, Functor)| {
        m.list(&[module.cell(), functor.name().cell(), Cell::count(functor.arity())])
    };
    let rows: Vec<Cell> = found.into_iter().map(&mut row).collect();
    let pattern = m.list(&[module, name, arity]);
    Ok(Flow::any_of(m, pattern, &rows))
}

fn current_head(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (term, module) = m.strip_module(a[1], m.module());
    let [module, head] = m.unpack(term, known::COLON).unwrap_or([module.cell(), term]);
    let functor = m.var_or(head, |store, head| store.expect_callable(head))?;
    let name = functor.map_or(a[0], |it| it.name().cell());
    if let (Some(module), Some(functor)) = (module.as_atom(), functor) {
        m.note_name_read(module, functor);
    } else {
        m.note_all_read();
    }
    let mut rows = Vec::new();
    for (module, functor) in defined(m, module, name, functor.map(Functor::arity)) {
        let head = if functor.arity() == 0 { functor.name().cell() } else { m.skeleton(functor) };
        rows.push(m.list(&[module.cell(), functor.name().cell(), head]));
    }
    let pattern = m.list(&[module, a[0], head]);
    Ok(Flow::any_of(m, pattern, &rows))
}
