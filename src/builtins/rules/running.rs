//! Runs of rules, and what their compiled conditions and actions call.

use smallvec::SmallVec;

use crate::compile::{Clause, PredId};
use crate::database::End;
use crate::machine::{Attempt, Builtin, Flow, Generator, Machine};
use crate::rules::{Cursor, Direction, FactRef, Mode, Network, Next, values_at};
use crate::term::{Cell, Result, Store, Terms, known};

#[rustfmt::skip]
pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$rules_depth", &["-Depth"], "", |m, a| {
        let depth = m.world.database.network.as_ref().map_or(0, |it| it.open_runs());
        Ok(m.unify(a[0], Cell::count(depth)))
    }),
    Builtin::det("$rules_begin", &["+Module", "+Mode", "+MostFirings"], "", begin),
    Builtin::control("$rules_step", &[], "", step),
    Builtin::det("$rules_outcome", &["-Firings", "-MostFacts", "-Listed"], "", outcome),
    Builtin::det("$rules_changes", &["-Changes"], "", |m, a| {
        let changes = m.world.database.network_mut().and_then(|it| changes(it, &mut m.store));
        Ok(m.unify(a[0], changes.unwrap_or(Cell::NIL)))
    }),
    Builtin::det("$rules_end", &["+Depth"], "", |m, a| {
        let depth = m.expect_natural(a[0])?;
        let network = m.world.database.network_mut();
        // Settling that has met an error would only meet it again.
        let was_settling = network.as_ref().is_some_and(|it| it.is_settling());
        network.into_iter().for_each(|it| it.end_runs(depth));
        if !was_settling {
            m.change().settle_facts();
        }
        Ok(true)
    }),
    Builtin::det("$rules_stop", &[], "", |m, _| {
        m.world.database.network_mut().into_iter().for_each(Network::stop);
        Ok(true)
    }),
    Builtin::det("$rules_reset", &["+Module"], "", |m, a| {
        let module = m.expect_atom(a[0])?;
        refuse_in_conditions(m, a[0])?;
        m.change().reset_facts(module);
        Ok(true)
    }),
    Builtin::control("$rule_scan", &["+Step", "?Pattern"], "", scan),
    Builtin::det("$rule_total", &["+Step", "+Pattern", "-Total"], "", |m, a| {
        let step = m.expect_natural(a[0])?;
        let total = m.world.database.network_mut().and_then(|it| it.total(&m.store, step, a[1]));
        Ok(total.map(|it| m.int(it)).is_some_and(|it| m.unify(a[2], it)))
    }),
    Builtin::det("$rule_out", &["+Position", "+FirstStep", "+Steps"], "", |m, a| {
        let (position, first, count) = (m.expect_natural(a[0])?, m.expect_natural(a[1])?, m.expect_natural(a[2])?);
        m.world.database.network_mut().and_then(|it| it.rule_out(position, first..first.saturating_add(count)));
        Ok(false)
    }),
    Builtin::det("$rule_found", &["+Bindings"], "", found),
    Builtin::det("$rule_holds", &["+Witnesses"], "", holds),
    Builtin::det("$fact_replace", &[":Old", "+New"], "", replace),
    Builtin::det("$fact_infer", &[":Fact"], "", infer),
    Builtin::det("$fact_reason", &[":Fact", "-Stamp", "-Reason"], "", reason),
];

fn refuse_in_conditions(m: &mut Machine, module: Cell) -> Result<()> {
    if !m.world.database.is_matching() {
        return Ok(());
    }
    let error = m.permission_error("run", "rules_of", module);
    Err(m.explained(error, "not in the conditions of a rule"))
}

fn begin(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (module, most) = (m.expect_atom(a[0])?, m.expect_natural(a[2])?);
    let mode = match m.atom_or_string(a[1]) {
        Some("fire") => Mode::Fire,
        Some("watch") => Mode::Watch,
        Some("list") => Mode::List,
        Some("settle") => Mode::Settle,
        _ => return Err(m.domain_error("run_mode", a[1])),
    };
    refuse_in_conditions(m, a[0])?;
    let is_running = m.world.database.network.as_ref().is_some_and(|it| it.is_running(module));
    if is_running && matches!(mode, Mode::Fire | Mode::Watch) {
        let error = m.permission_error("run", "rules_of", a[0]);
        return Err(m.explained(error, "they are running already"));
    }
    m.world
        .database
        .network_mut()
        .into_iter()
        .for_each(|it| it.begin_run(module, mode, most as u64));
    Ok(true)
}

#[inline]
fn fact_list(network: &Network, store: &mut Store, facts: &[FactRef]) -> Cell {
    facts.iter().rev().filter_map(|&it| network.clause(it)).fold(Cell::NIL, |rest, clause| {
        let fact = clause.load(store);
        store.cons(fact, rest)
    })
}

/// What a watched run has yet to show, as a list of `+Fact` and `-Fact`.
#[inline]
fn changes(network: &mut Network, store: &mut Store) -> Option<Cell> {
    let term = |(direction, clause): (Direction, Clause)| {
        let fact = clause.load(store);
        store.compound(if direction == Direction::Added { "+" } else { "-" }, &[fact])
    };
    let terms: Vec<Cell> = network.take_changes()?.into_iter().map(term).collect();
    Some(store.list(&terms))
}

/// Calls the next search, check or action, each of which fails when it is done. Succeeds at the
/// end of the run.
fn step(m: &mut Machine, _: &[Cell]) -> Result<Flow> {
    m.change().check_trespass()?;
    loop {
        let Some(network) = m.world.database.network_mut() else { return Ok(Flow::True) };
        let store = &mut m.store;
        let (module, goal) = match network.next(store) {
            Next::Done => return Ok(Flow::True),
            Next::Withdraw(facts) => {
                store.charge(16 * facts.len());
                facts.into_iter().for_each(|it| m.world.database.erase_fact(it));
                continue;
            }
            Next::Search { rule, goal } => {
                let input = network.search_input().map_or(Cell::NIL, |(clause, paths)| {
                    let fact = clause.load(store);
                    paths.map_or(fact, |paths| store.list(&values_at(store, fact, paths)))
                });
                (network.module_of(rule), store.structure(goal, &[input]))
            }
            next @ (Next::Check { item, goal } | Next::Fire { item, goal }) => {
                let ([module, rule], facts, extra) = network.match_parts(item);
                let facts = fact_list(network, store, facts);
                let extra = extra.map_or(Cell::NIL, |it| store.load(it));
                let mut goal = store.structure(goal, &[facts, extra]);
                if matches!(next, Next::Fire { .. })
                    && let Some(changes) = changes(network, store)
                {
                    let action = store.qualify(goal, module);
                    goal = store.compound("$watch_firing", &[changes, rule.cell(), facts, action]);
                }
                (module, goal)
            }
        };
        return Ok(Flow::Call(store.structure(known::COLON, &[module.cell(), goal])));
    }
}

fn outcome(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let network = m.world.database.network.as_deref();
    let (firings, facts, listed) = network.and_then(Network::outcome).unwrap_or_default();
    let mut pairs = Vec::new();
    for (network, &item) in network.iter().flat_map(|it| std::iter::repeat(it).zip(listed)) {
        m.store.pace(8, 0)?;
        let ([_, rule], facts, _) = network.match_parts(item);
        let facts = fact_list(network, &mut m.store, facts);
        pairs.push(m.store.pair(rule.cell(), facts));
    }
    let values = [Cell::tally(firings), Cell::count(facts), m.list(&pairs)];
    Ok(a.iter().zip(values).all(|(&wanted, value)| m.unify(wanted, value)))
}

#[inline(always)]
fn unify_next(
    network: &mut Network,
    store: &mut Store,
    cursor: &mut Cursor,
    pattern: Cell,
) -> bool {
    let Some(clause) = network.advance(cursor) else { return false };
    if !clause.is_flat_fact() {
        let fact = clause.load(store);
        return store.unify(fact, pattern);
    }
    let mut pairs = clause.args(clause.head()).iter().zip(store.arg_range(pattern));
    pairs.all(|(&value, at)| store.unify(value, store.cell(at)))
}

impl Generator for Cursor {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt> {
        let Some(network) = m.world.database.network_mut() else { return Ok(Attempt::Last(false)) };
        m.store.count_inferences(1);
        let unified = unify_next(network, &mut m.store, self, a[1]);
        Ok(if self.is_over() { Attempt::Last(unified) } else { Attempt::More(unified) })
    }
}

fn scan(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let step = m.expect_natural(a[0])?;
    let Some(network) = m.world.database.network_mut() else { return Ok(Flow::Fail) };
    let Some(mut cursor) = network.open(&m.store, step, a[1]) else { return Ok(Flow::Fail) };
    if cursor.has_several {
        return Ok(Flow::Generate(Box::new(cursor)));
    }
    Ok(unify_next(network, &mut m.store, &mut cursor, a[1]).into())
}

/// Records a match, and fails to ask for the next.
fn found(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let bindings = m.resolve(a[0]);
    let mut extra = None;
    if bindings != Cell::NIL {
        m.ensure_room_to_copy(bindings)?;
        extra = Some(m.save(bindings));
    }
    m.charge(16);
    m.world.database.network_mut().into_iter().for_each(|it| it.found(extra.take()));
    Ok(false)
}

fn holds(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let witness = |term| {
        let [step, fact] = m.unpack(term, known::MINUS)?;
        Some((step.as_count()?, fact))
    };
    let witnesses: SmallVec<[_; 2]> =
        m.list_items(a[0]).0.into_iter().filter_map(witness).collect();
    m.world.database.network_mut().into_iter().for_each(|it| it.holds(&m.store, &witnesses));
    Ok(true)
}

/// The term without its module, its predicate and its relation.
fn expect_fact(m: &mut Machine, term: Cell) -> Result<(Cell, PredId, u32)> {
    let (fact, module) = m.strip_module(term, m.module());
    let functor = m.expect_callable(fact)?;
    let id = m.world.database.visible(module, functor);
    let found = id.and_then(|id| Some((fact, id, m.world.database.relation_of(id)?)));
    found.ok_or_else(|| {
        let culprit = m.qualified_indicator(module, functor);
        let error = m.existence_error("fact", culprit);
        m.explained(error, "declare it with :- fact")
    })
}

fn find(m: &Machine, relation: u32, fact: Cell) -> Option<FactRef> {
    m.world.database.network.as_ref()?.find(relation, &m.store, fact)
}

fn replace(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let ((old, id, relation), new) = (expect_fact(m, a[0])?, m.resolve(a[1]));
    let fact = find(m, relation, old).ok_or_else(|| m.existence_error("fact", old))?;
    m.change().check_fact(id, new)?;
    if m.args(new).iter().any(|&it| m.resolve(it).is_compound()) && m.is_cyclic(new) {
        return Err(m.type_error("acyclic_term", new));
    }
    m.world.database.erase_fact(fact);
    m.change().store_fact(id, relation, new, (None, End::Back)).map(|_| true)
}

fn infer(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (term, id, relation) = expect_fact(m, a[0])?;
    let Some(firing) = m.world.database.network.as_ref().and_then(|it| it.firing()) else {
        let error = m.permission_error("infer", "fact", term);
        return Err(m.explained(error, "only the actions of a rule can"));
    };
    // A match that its own actions have undone supports nothing.
    let Some(item) = firing else { return m.change().check_fact(id, term).map(|()| true) };
    let (fact, is_new) = m.change().find_or_add_fact(id, relation, term, (None, End::Back))?;
    m.world.database.network_mut().into_iter().for_each(|it| it.support(item, fact, is_new));
    Ok(true)
}

/// The reason is `given`, or `Rule-Facts` with the module of each fact.
fn reason(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (term, _, relation) = expect_fact(m, a[0])?;
    let Some(fact) = find(m, relation, term) else { return Ok(false) };
    let (database, store) = (&m.world.database, &mut m.store);
    let Some(network) = database.network.as_deref() else { return Ok(false) };
    let reason = match network.explain(fact) {
        None => store.atom("given"),
        Some((rule, facts)) => {
            let qualified = |&it: &FactRef| {
                let fact = network.clause(it)?.load(store);
                Some(store.qualify(fact, database[network.predicate_of(it.relation)].module))
            };
            let facts: Vec<Cell> = facts.iter().filter_map(qualified).collect();
            let facts = store.list(&facts);
            store.pair(rule.cell(), facts)
        }
    };
    Ok(store.unify(a[1], Cell::tally(fact.stamp)) && store.unify(a[2], reason))
}
