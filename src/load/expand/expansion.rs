//! Decides which terms a user's expansion could change, so that the others stay in Rust.

use hashbrown::HashSet;

use crate::compile::{Clause, PredId};
use crate::machine::{Builtin, Machine};
use crate::term::{Atom, Cell, Dict, Functor, Terms, known};

pub(crate) const BUILTINS: &[Builtin] =
    &[Builtin::det("$expanders", &["+Hook", "+Module", "-Hooks"], "", |m, a| {
        let (hook, module) = (m.expect_atom(a[0])?, m.expect_atom(a[1])?);
        let found: Vec<(Atom, PredId)> = hooks(m, hook, module).collect();
        let term = |(module, id): (Atom, PredId)| {
            let arity = Cell::count(m.world.database[id].functor.arity());
            m.structure(known::SLASH, &[module.cell(), arity])
        };
        let found: Vec<Cell> = found.into_iter().map(term).collect();
        let found = m.list(&found);
        Ok(m.unify(a[2], found))
    })];

/// The definitions of a hook that apply in `module`, in the order that they are tried.
fn hooks(m: &Machine, name: Atom, module: Atom) -> impl Iterator<Item = (Atom, PredId)> {
    let mut lineage = m.world.database.modules.lineage(module);
    // The user's hooks also apply to what is written for a library's module.
    if m.world.database.is_library(module) {
        lineage.insert(lineage.len() - 1, known::USER);
    }
    lineage.into_iter().flat_map(|it| [(it, 4), (it, 2)]).filter_map(move |(module, arity)| {
        let id = m.world.database.find(module, Functor::new(name, arity))?;
        let id = m.world.database[id].imported().unwrap_or(id);
        (m.world.database[id].clause_count() > 0).then_some((module, id))
    })
}

/// What the first arguments of a hook's clauses can match.
#[derive(Default)]
struct Patterns {
    anything: bool,
    /// Dicts have no one functor, so a hook asks for them by starting with `is_dict/1`.
    dicts: bool,
    functors: HashSet<Functor>,
    names: HashSet<Atom>,
}

impl Patterns {
    fn of(m: &Machine, hook: Option<Atom>, module: Atom) -> Patterns {
        let mut patterns = Patterns::default();
        let definitions = hook.into_iter().flat_map(|name| hooks(m, name, module));
        for clause in definitions.flat_map(|(_, id)| m.world.database[id].clauses()) {
            match clause.functor(clause.arg(clause.head(), 0)) {
                Some(functor) => drop(patterns.functors.insert(functor)),
                None if takes_only_dicts(m, clause) => patterns.dicts = true,
                None => patterns.anything = true,
            }
        }
        patterns.names = patterns.functors.iter().map(|it| it.name()).collect();
        patterns
    }

    fn match_top(&self, m: &Machine, term: Cell) -> bool {
        let is_listed = || m.functor(term).is_some_and(|it| self.functors.contains(&it));
        self.anything
            || !self.functors.is_empty() && is_listed()
            || self.dicts && Dict::of(&m.store, term).is_some()
    }

    /// A grammar body's goals gain arguments, and so do closures, so only names are compared.
    fn match_inside(&self, m: &Machine, term: Cell) -> bool {
        if self.anything || self.dicts || self.functors.is_empty() {
            return self.anything || self.dicts;
        }
        m.walk(&term).filter_map(|it| m.functor(it)).any(|it| self.names.contains(&it.name()))
    }
}

fn takes_only_dicts(m: &Machine, hook: &Clause) -> bool {
    let first = hook.body().map(|body| hook.unpack(body, known::COMMA).map_or(body, |[it, _]| it));
    let tested = first.zip(m.atoms.find("is_dict")).and_then(|(it, name)| hook.unpack(it, name));
    tested == Some([hook.arg(hook.head(), 0)])
}

pub(crate) struct Hooks {
    terms: Patterns,
    goals: Patterns,
    /// Whether a hook takes the layout of a term.
    pub(crate) want_layout: bool,
    own_names: [Option<Atom>; 2],
}

impl Hooks {
    pub(crate) fn of(m: &Machine, module: Atom) -> Hooks {
        let names = ["term_expansion", "goal_expansion"].map(|it| m.atoms.find(it));
        let [terms, goals] = names.map(|name| Patterns::of(m, name, module));
        let mut of_terms = names[0].into_iter().flat_map(|name| hooks(m, name, module));
        let want_layout = of_terms.any(|(_, id)| m.world.database[id].functor.arity() == 4);
        Hooks { terms, goals, want_layout, own_names: names }
    }

    /// Whether a clause for this predicate changes the hooks.
    pub(crate) fn include(&self, functor: Functor) -> bool {
        self.own_names.contains(&Some(functor.name()))
    }

    /// `begin_of_file`, if a hook could take it.
    pub(crate) fn first_term(&self, m: &mut Machine) -> Option<Cell> {
        let has_hooks = self.terms.anything || !self.terms.functors.is_empty();
        has_hooks.then(|| m.atom("begin_of_file")).filter(|&it| self.terms.match_top(m, it))
    }

    /// Whether a term that has just been read, and so is a tree, should be offered to the hooks.
    #[inline]
    pub(crate) fn want(&self, m: &Machine, term: Cell) -> bool {
        if self.terms.match_top(m, term) {
            return true;
        }
        let has_goals = || {
            let necks = [known::NECK, known::GRAMMAR, known::RULE_ARROW, known::QUERY];
            m.functor(term).is_some_and(|it| necks.contains(&it.name()))
        };
        has_goals() && self.goals.match_inside(m, term)
    }
}
