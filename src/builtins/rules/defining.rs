//! Declaring facts, and reading the description of a compiled rule.

use std::sync::Arc;

use crate::machine::{Builtin, Machine};
use crate::rules::{CauseText, Direction, PlanText, Role, RuleText, StepText, Total};
use crate::term::{Atom, Cell, Functor, Result, Terms};

#[rustfmt::skip]
pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$declare_fact", &[":Head"], "", |m, a| {
        let (head, module) = m.strip_module(a[0], m.module());
        let functor = m.expect_callable(head)?;
        if m.world.database.is_library(module) {
            return Err(m.change().refuse_change(functor));
        }
        let id = m.change().dynamic_predicate(module, functor)?;
        m.change().declare_facts(id).map(|()| true)
    }),
    Builtin::det("$fact_module", &[":Head", "-Module"], "", |m, a| {
        let (head, module) = m.strip_module(a[0], m.module());
        let database = &m.world.database;
        let id = m.functor(head).and_then(|it| database.visible(module, it));
        let home = id.filter(|&it| database.relation_of(it).is_some()).map(|it| database[it].module);
        Ok(home.is_some_and(|it| m.unify(a[1], it.cell())))
    }),
    Builtin::det("$imports_from", &["+Module", "+Library"], "", |m, a| {
        let (module, library) = (m.expect_atom(a[0])?, m.expect_atom(a[1])?);
        let database = &m.world.database;
        let source = |functor| database[database.find(module, functor)?].imported();
        let mut sources = database.modules.exports(library).into_iter().filter_map(source);
        Ok(sources.any(|it| database[it].module == library))
    }),
    Builtin::det("$rule_define", &["+Module", "+Rule"], "", define),
    Builtin::det("$rule_file", &["+Module", "+Name", "-File"], "", |m, a| {
        let (module, name) = (m.expect_atom(a[0])?, m.expect_atom(a[1])?);
        let file = m.world.database.network.as_ref().and_then(|it| it.file_of(module, name));
        Ok(file.is_some_and(|it| m.unify(a[2], it.cell())))
    }),
    Builtin::det("$rule_remove", &["+Module", "+Name"], "", |m, a| {
        let (module, name) = (m.expect_atom(a[0])?, m.expect_atom(a[1])?);
        m.change().ensure_rules_may_change("rule", a[1])?;
        m.world.database.network_mut().into_iter().for_each(|it| it.remove_rule(module, name));
        m.change().settle_facts();
        Ok(true)
    }),
];

fn define(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let module = m.expect_atom(a[0])?;
    let text = if m.is_cyclic(a[1]) { None } else { Reader { m, module }.rule(a[1]) };
    let text = text.ok_or_else(|| m.domain_error("compiled_rule", a[1]))?;
    m.change().ensure_rules_may_change("rule", text.name.cell())?;
    Arc::make_mut(m.world.database.network.get_or_insert_default()).define(&m.store, text);
    m.change().settle_facts();
    Ok(true)
}

struct Reader<'a> {
    m: &'a mut Machine,
    module: Atom,
}

impl Reader<'_> {
    fn rule(&mut self, term: Cell) -> Option<RuleText> {
        let [name, priority, file, tracked, action, plans] = self.m.unpack_named(term, "rule")?;
        Some(RuleText {
            name: name.as_atom()?,
            module: self.module,
            file: file.as_atom()?,
            priority: priority.as_small()?,
            is_tracked: self.m.expect_bool(tracked).ok()?,
            action: self.goal(action, 2)?,
            plans: self.each(plans, Self::plan)?,
        })
    }

    fn each<T>(
        &mut self,
        list: Cell,
        read: impl Fn(&mut Self, Cell) -> Option<T>,
    ) -> Option<Vec<T>> {
        self.m.expect_list(list).ok()?.into_iter().map(|it| read(self, it)).collect()
    }

    /// Its row keeps the name alive.
    fn goal(&mut self, name: Cell, arity: usize) -> Option<Atom> {
        self.m.world.database.slot(self.module, Functor::new(name.as_atom()?, arity));
        name.as_atom()
    }

    /// The relation of `Module:Pattern`, and the pattern.
    fn pattern(&self, term: Cell) -> Option<(u32, Cell)> {
        let (pattern, module) = self.m.strip_module(term, self.module);
        let id = self.m.world.database.visible(module, self.m.functor(pattern)?)?;
        Some((self.m.world.database.relation_of(id)?, pattern))
    }

    fn number_below(term: Cell, limit: usize) -> Option<usize> {
        usize::try_from(term.as_small()?).ok().filter(|&it| it < limit)
    }

    fn direction(&self, term: Cell) -> Option<Direction> {
        match self.m.atom_or_string(term)? {
            "added" => Some(Direction::Added),
            "removed" => Some(Direction::Removed),
            "both" => Some(Direction::Both),
            _ => None,
        }
    }

    fn plan(&mut self, term: Cell) -> Option<PlanText> {
        let [goal, cause, patterns, steps] = self.m.unpack_named(term, "plan")?;
        let patterns = self.each(patterns, |it, term| it.pattern(term))?;
        let (name, args) = self.m.name_and_args(cause)?;
        let cause = match (&*name, &args[..]) {
            ("start", []) => CauseText::Start,
            ("check", []) => CauseText::Check,
            ("fact", &[position]) => {
                let position = Self::number_below(position, patterns.len())?;
                CauseText::Fact { position, pattern: patterns[position].1 }
            }
            ("change", &[direction, pattern, wanted]) => {
                let (direction, (relation, pattern)) =
                    (self.direction(direction)?, self.pattern(pattern)?);
                CauseText::Change { direction, relation, pattern, wanted: self.m.variables(wanted) }
            }
            _ => return None,
        };
        Some(PlanText {
            goal: self.goal(goal, if matches!(cause, CauseText::Check) { 2 } else { 1 })?,
            cause,
            steps: self.each(steps, |it, term| it.step(term, patterns.len()))?,
            patterns: patterns.into_iter().map(|it| it.0).collect(),
        })
    }

    fn step(&self, term: Cell, positions: usize) -> Option<StepText> {
        let [_, role, pattern, bound, ground] = self.m.unpack_named(term, "step")?;
        let (relation, pattern) = self.pattern(pattern)?;
        let argument = |it| Self::number_below(it, self.m.args(pattern).len());
        let (name, args) = self.m.name_and_args(role)?;
        let role = match (&*name, &args[..]) {
            ("matched", &[position]) => Role::Matched(Self::number_below(position, positions)?),
            ("tested", &[direction]) => Role::Tested(self.direction(direction)?),
            ("witness", []) => Role::Witness,
            ("gathered", []) => Role::Gathered,
            ("earlier", []) => Role::Earlier,
            ("count", []) => Role::Totalled(Total::Count),
            ("sum", &[at]) => Role::Totalled(Total::Sum(argument(at)?)),
            ("max", &[at]) => Role::Totalled(Total::Max(argument(at)?)),
            ("min", &[at]) => Role::Totalled(Total::Min(argument(at)?)),
            _ => return None,
        };
        let (bound, ground) = (self.m.variables(bound), self.m.variables(ground));
        Some(StepText { relation, role, pattern, bound, ground })
    }
}
