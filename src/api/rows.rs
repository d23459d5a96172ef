//! Adding many clauses at once.

use super::host::Reply;
use super::transfer::{Importer, Uncopied, import_constant};
use super::{Engine, Error, HostResult, Result, Term};
use crate::compile::MAX_PROCEDURE_ARITY;
use crate::database::End;
use crate::report::ball_of;
use crate::term::{Store, Throw, known};

impl Engine {
    /// Does `assertz/1` of each item, and returns how many there were.
    ///
    /// An item is a [`Term`], or a `Result` or an `Option` of one, such as `to_term` gives.
    /// `None` is passed over. Of the engine's limits, only that on memory applies.
    ///
    /// ```
    /// # use caprolog::{Engine, Term};
    /// let mut engine = Engine::new();
    /// let squares = (1..=100).map(|n| Term::compound("square", [Term::from(n), Term::from(n * n)]));
    /// assert_eq!(engine.assert_all(squares)?, 100);
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// It stops at the first error, and keeps the clauses before it. That is an
    /// [`Error::Exception`] with what `assertz/1` throws, or an [`Error::Convert`] for an item that
    /// is an `Err` or is not one term.
    pub fn assert_all(&mut self, clauses: impl IntoIterator<Item: HostResult>) -> Result<usize> {
        self.runner().idle();
        self.runner().renew_limits();
        let count = clauses.into_iter().try_fold(0, |count, item| match clause_of(item)? {
            Some(clause) => self.assert(&clause).map(|()| count + 1),
            None => Ok(count),
        });
        let settled = self.settle();
        count.and_then(|count| settled.map(|()| count))
    }

    /// Adds a fact `name(...)` for each row of arguments, which is quicker than making its term.
    ///
    /// ```
    /// # use caprolog::{Engine, Term};
    /// let mut engine = Engine::new();
    /// assert_eq!(engine.assert_rows("edge", [1, 2, 2, 3].map(Term::from).chunks(2))?, 2);
    /// assert!(engine.once("edge(1, _X), edge(_X, 3)")?.is_some());
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`assert_all`](Engine::assert_all).
    pub fn assert_rows(
        &mut self,
        name: &str,
        rows: impl IntoIterator<Item: AsRef<[Term]>>,
    ) -> Result<usize> {
        let runner = self.runner();
        runner.idle();
        runner.renew_limits();
        let (m, mut cells) = (&mut runner.machine, Vec::new());
        // Nothing is collected outside a query.
        let name = m.atoms.intern(name);
        let count = rows.into_iter().try_fold(0, |count, row| {
            Store::scratch(m, |m| {
                let mut importer = Importer::default();
                cells.clear();
                for term in row.as_ref() {
                    cells
                        .push(import_constant(m, term).unwrap_or_else(|| importer.import(m, term)));
                }
                if cells.len() > MAX_PROCEDURE_ARITY {
                    return Err(m.representation_error("max_procedure_arity"));
                }
                let fact = m.callable(name, &cells);
                m.change().assert(fact, known::USER, End::Back).map(|_| count + 1)
            })
        });
        let count = count.or_else(|thrown| self.raise(thrown).map(|()| 0));
        let settled = self.settle();
        count.and_then(|count| settled.map(|()| count))
    }

    fn assert(&mut self, clause: &Term) -> Result<()> {
        let outcome = Store::scratch(self.runner().idle(), |m| {
            let term = Importer::default().import(m, clause);
            m.change().assert(term, known::USER, End::Back).map(drop)
        });
        outcome.or_else(|thrown| self.raise(thrown))
    }

    /// Returns the error that a query would, had it thrown this.
    pub(super) fn raise(&mut self, thrown: Throw) -> Result<()> {
        let m = self.runner().idle();
        let thrown = if thrown == Throw::Memory { m.resource_error("memory") } else { thrown };
        let ball = ball_of(m, thrown).map_err(Uncopied::Limit)?;
        self.run(|m| m.compound("throw", &[ball]))
    }

    /// After changes made outside a query: withdraws the facts that have lost their support, and
    /// does any collection that is due, which every fork would otherwise do for itself.
    pub(super) fn settle(&mut self) -> Result<()> {
        self.run(|m| {
            let is_unsettled =
                m.world.database.network.as_ref().is_some_and(|it| it.is_unsettled());
            m.atom(if is_unsettled { "$settle_facts" } else { "true" })
        })
    }
}

fn clause_of<Item: HostResult>(item: Item) -> Result<Option<Term>> {
    match item.reply() {
        Reply::Values(mut terms) if terms.len() == 1 => Ok(terms.pop()),
        Reply::Values(terms) => {
            Err(Error::Convert(format!("a clause is one term, not {}", terms.len())))
        }
        Reply::Fail => Ok(None),
        Reply::Ball(ball) => Err(Error::Exception(ball)),
        Reply::Message(message) => Err(Error::Convert(message)),
    }
}
