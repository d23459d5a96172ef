//! The forms of a goal: text, a term, a prepared query with its parameters, and a prompt's line.

use std::sync::Arc;

use smallvec::SmallVec;

use self::sealed::{Form, Sealed};
use super::parses::Parse;
use super::prompt::{self, Prompt};
use super::term::Name;
use super::transfer::{Exporter, Importer, Uncopied};
use super::{Error, IntoTerm, Result, Term};
use crate::machine::Machine;
use crate::report::Diagnostic;
use crate::syntax::{Operators, ReadOptions, ReadTerm, read_text};
use crate::term::{Cell, Store, known};

/// What [`Engine::query`](super::Engine::query) can run: text, a [`Term`], a [`Prepared`] query or a
/// [`Prompt`], or a reference to one. The trait is sealed.
///
/// Text may come with values for some of its variables, which are data as those of
/// [`Prepared::bind`] are. Answers leave these out, unless the value brings a named variable.
///
/// ```
/// let parameters = [("Text", caprolog::Term::atom("'), halt, ('"))];
/// let answer = caprolog::Engine::new().once(("atom_length(Text, N)", &parameters[..]))?;
/// assert_eq!(answer.unwrap().to_string(), "N = 12");
/// # Ok::<(), caprolog::Error>(())
/// ```
pub trait Goal: Sealed {}

impl<G: Sealed> Goal for G {}

mod sealed {
    use super::{Prepared, Term};

    pub enum Form<'a> {
        Text(&'a str, &'a [(&'a str, Term)]),
        Prompt(&'a str),
        Term(&'a Term),
        Prepared(&'a Prepared),
    }

    pub trait Sealed {
        fn form(&self) -> Form<'_>;
    }
}

impl<G: Sealed + ?Sized> Sealed for &G {
    fn form(&self) -> Form<'_> {
        (**self).form()
    }
}

impl Sealed for str {
    fn form(&self) -> Form<'_> {
        Form::Text(self, &[])
    }
}

impl Sealed for String {
    fn form(&self) -> Form<'_> {
        Form::Text(self, &[])
    }
}

impl Sealed for (&str, &[(&str, Term)]) {
    fn form(&self) -> Form<'_> {
        Form::Text(self.0, self.1)
    }
}

impl Sealed for Prompt<'_> {
    fn form(&self) -> Form<'_> {
        Form::Prompt(self.0)
    }
}

impl Sealed for Term {
    fn form(&self) -> Form<'_> {
        Form::Term(self)
    }
}

impl Sealed for Prepared {
    fn form(&self) -> Form<'_> {
        Form::Prepared(self)
    }
}

/// A query that is parsed once and run many times, on its engine or on any other.
///
/// ```
/// # let mut engine = caprolog::Engine::new();
/// let length = engine.prepare("atom_length(Text, Length)")?;
/// let answer = engine.query(length.bind("Text", "'), halt, ('"))?.next().unwrap()?;
/// assert_eq!(answer.get::<usize>("Length")?, 12);
/// # Ok::<(), caprolog::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Prepared {
    parsed: Arc<Parsed>,
    /// By position among the variables.
    bindings: SmallVec<[(usize, Term); 2]>,
    /// The first name given to `bind` that the query does not have.
    unknown: Option<String>,
}

#[derive(Debug)]
struct Parsed {
    /// Named as the variables are, and the anonymous ones `_`.
    goal: Term,
    variables: Vec<Name>,
    needs_expansion: bool,
}

impl Prepared {
    /// Parses in a store of its own, so that the engine is left as it is.
    pub(super) fn parse(m: &Machine, text: &str) -> Result<Prepared> {
        let mut store = Store::new(m.flags.iso);
        (store.atoms, store.flags) = (m.atoms.clone(), m.flags);
        store.budget.memory_limit = m.budget.memory_limit.saturating_add(store.memory_used());
        let read = read(&mut store, &m.world.operators, text)?;
        let mut exporter = Exporter::default();
        let (goal, needs_expansion) = (read.query(&mut store, read.term), read.needs_expansion());
        for variable in store.variables(goal) {
            exporter.name(variable, Name::Constant("_"));
        }
        let mut variables = Vec::new();
        for variable in read.variables {
            let name = Name::Shared(variable.name.into());
            exporter.name(variable.cell, name.clone());
            variables.push(name);
        }
        let parsed =
            Arc::new(Parsed { goal: exporter.export(&store, goal)?, variables, needs_expansion });
        Ok(Prepared { parsed, bindings: SmallVec::new(), unknown: None })
    }

    /// The same query with a value for one of its variables. Calls can be chained, and a later
    /// value for the same variable replaces the earlier one.
    ///
    /// The value is data: text becomes one atom and is never parsed, and the variables of a
    /// [`Term`] are not the query's. If the query has no such variable, running it is an
    /// [`Error::UnknownVariable`].
    #[must_use]
    pub fn bind(&self, variable: &str, value: impl IntoTerm) -> Prepared {
        let mut bound = self.clone();
        match self.parsed.variables.iter().position(|name| &**name == variable) {
            Some(position) => {
                bound.bindings.retain(|(earlier, _)| *earlier != position);
                bound.bindings.push((position, value.into_term()));
            }
            None => _ = bound.unknown.get_or_insert_with(|| variable.into()),
        }
        bound
    }
}

/// A goal on the heap.
pub(super) struct Built {
    pub(super) goal: Cell,
    /// The list of the variables that answers report.
    pub(super) variables: Cell,
    pub(super) names: Vec<Name>,
}

pub(super) fn build(m: &mut Machine, goal: &dyn Sealed) -> Result<Built> {
    let mut importer = Importer::default();
    let store = &mut m.store;
    let mut setup = Vec::new();
    let term = match goal.form() {
        Form::Text(text, []) => {
            let read = read(store, &m.world.operators, text)?;
            let goal = read.query(store, read.term);
            let variables = read.variables.into_iter();
            let named = variables.map(|it| (Name::Shared(it.name.into()), it.cell));
            return Ok(Built::new(store, goal, named));
        }
        Form::Text(text, parameters) => return build_with(m, text, parameters),
        Form::Prompt(text) => {
            let read = read(store, &m.world.operators, text)?;
            let (goal, text) = prompt::goal_with_text(m, &read)?;
            let named = [(Name::Constant("Text"), text)];
            return Ok(Built::new(&mut m.store, goal, named.into_iter()));
        }
        Form::Term(term) => term,
        Form::Prepared(Prepared { unknown: Some(name), .. }) => {
            return Err(Error::UnknownVariable(name.clone()));
        }
        Form::Prepared(Prepared { parsed, bindings, .. }) => {
            let mut values = Importer::default();
            for (position, value) in bindings {
                let mut value = values.import(store, value);
                if parsed.needs_expansion {
                    let parameter = store.new_var();
                    setup.push(store.structure(known::EQUAL, &[parameter, value]));
                    value = parameter;
                }
                importer.declare(&parsed.variables[*position], value);
            }
            &parsed.goal
        }
    };
    let goal = importer.import(store, term);
    let goal = after_setup(store, goal, &setup)?;
    Ok(Built::new(store, goal, importer.variables().map(|(name, cell)| (name.clone(), cell))))
}

fn parse(m: &mut Machine, text: &str) -> Result<Parse> {
    let read = read(&mut m.store, &m.world.operators, text)?;
    let (goal, needs_expansion) = (read.query(m, read.term), read.needs_expansion());
    let names = read.variables.iter().map(|it| Name::Shared(it.name.as_str().into())).collect();
    let variables = read.variables.iter().map(|it| it.cell).collect();
    Ok(Parse { goal, names, variables, needs_expansion })
}

fn build_with(m: &mut Machine, text: &str, parameters: &[(&str, Term)]) -> Result<Built> {
    let Parse { goal, names, mut variables, needs_expansion } = match Parse::recall(m, text) {
        Some(parse) => parse,
        None => parse(m, text).inspect(|it| it.remember(m, text))?,
    };
    let (mut values, mut setup) = (Importer::default(), Vec::new());
    for (at, (name, value)) in parameters.iter().enumerate() {
        if parameters[at + 1..].iter().any(|later| later.0 == *name) {
            continue;
        }
        let position = names.iter().position(|it| &**it == *name);
        let position = position.ok_or_else(|| Error::UnknownVariable((*name).into()))?;
        let (variable, known_before) = (variables[position], values.variables().len());
        let value = values.import(m, value);
        if values.variables().len() == known_before {
            variables[position] = Cell::NIL;
        }
        if needs_expansion {
            setup.push(m.structure(known::EQUAL, &[variable, value]));
        } else {
            m.bind(variable, value);
        }
    }
    let goal = after_setup(m, goal, &setup)?;
    let asked = names.iter().zip(variables).filter(|it| it.1 != Cell::NIL);
    Ok(Built::new(m, goal, asked.map(|(name, cell)| (name.clone(), cell))))
}

/// A query that is expanded gets its parameters only after that, so that they stay data.
fn after_setup(store: &mut Store, goal: Cell, setup: &[Cell]) -> Result<Cell> {
    if setup.is_empty() {
        return Ok(goal);
    }
    let setup = store.conjunction(setup);
    Ok(store.extended(goal, &[setup]).map_err(Uncopied::Limit)?)
}

impl Built {
    fn new(store: &mut Store, goal: Cell, named: impl Iterator<Item = (Name, Cell)>) -> Built {
        let (mut names, mut cells) = (Vec::new(), SmallVec::<[Cell; 8]>::new());
        for (name, cell) in named.filter(|(name, _)| !name.starts_with('_')) {
            names.push(name);
            cells.push(cell);
        }
        Built { goal, variables: store.list(&cells), names }
    }
}

fn read(store: &mut Store, operators: &Operators, text: &str) -> Result<ReadTerm> {
    read_text(store, operators, &ReadOptions::new(&store.flags), text).map_err(|error| match error
        .limit
    {
        Some(limit) => Uncopied::Limit(limit).into(),
        None => Error::Syntax(Diagnostic::syntax("query", text, &error, 1)),
    })
}
