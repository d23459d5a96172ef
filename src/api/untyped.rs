//! Host predicates whose arity is known only at run time, as those of another language are.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::context::Context;
use super::guard::Guarded;
use super::host::{Definition, Reply, call, call_with_context, deliver, parameter};
use super::transfer::export_constant;
use super::{Engine, Error, Result, Term};
use crate::machine::{Attempt, Flow, Generator, Machine};
use crate::term::{self, Cell};

type Source = Box<dyn FnMut(&mut Context<'_>) -> Result<Option<Vec<Term>>> + Send>;

/// What a predicate of [`Engine::define_untyped`] gives. A solution has a term for each result.
pub enum Solutions {
    /// It fails.
    None,
    /// It succeeds once.
    One(Vec<Term>),
    /// The closure is called for each solution in turn, until it gives `None` or a cut drops it.
    Many(Source),
}

impl Engine {
    /// Like [`define_with`](Engine::define_with), for a predicate whose arity is known only at run
    /// time. The closure gets the first `parameters` arguments, and gives the other `results`.
    ///
    /// An [`Error::Exception`] is thrown. [`Error::Interrupted`], [`Error::Limit`] and
    /// [`Error::Halt`] end the query as themselves. Any other error is a `host_error`.
    ///
    /// ```
    /// use caprolog::{Engine, Solutions};
    ///
    /// let mut engine = Engine::new();
    /// engine.define_untyped("swap", 2, 2, |_context, arguments| {
    ///     Ok(Solutions::One(arguments.iter().rev().cloned().collect()))
    /// })?;
    /// assert_eq!(engine.once("swap(a, f(1), X, Y)")?.unwrap().to_string(), "X = f(1), Y = a");
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Define`] if the predicate is built in, or has too many arguments.
    pub fn define_untyped(
        &mut self,
        name: &str,
        parameters: usize,
        results: usize,
        closure: impl Fn(&mut Context<'_>, &[Term]) -> Result<Solutions> + Send + Sync + 'static,
    ) -> Result<()> {
        let run = move |m: &mut Machine, args: &[Cell]| {
            let mut inputs = SmallVec::<[Term; 4]>::new();
            call(m, |store, exporter| {
                for &cell in &args[..parameters] {
                    match export_constant(store, cell) {
                        Some(constant) => inputs.push(constant),
                        None => inputs.push(parameter(store, exporter, cell)?),
                    }
                }
                Ok(())
            })?;
            let mut many = None;
            let reply = ask(m, args.len(), results, |context| {
                Ok(match closure(context, &inputs)? {
                    Solutions::None => None,
                    Solutions::One(values) => Some(values),
                    Solutions::Many(source) => {
                        many = Some(Remaining { source: Guarded(Some(source)), parameters });
                        None
                    }
                })
            })?;
            match many {
                Some(remaining) => Ok(Flow::Generate(Box::new(remaining))),
                None => deliver(m, args, parameters, reply).map(Flow::from),
            }
        };
        let definition = Definition { parameters, results, run: Arc::new(run) };
        self.install(name, parameters.saturating_add(results), definition)
    }
}

/// Asks the host for a solution.
#[inline]
fn ask(
    m: &mut Machine,
    arity: usize,
    results: usize,
    host: impl FnOnce(&mut Context<'_>) -> Result<Option<Vec<Term>>>,
) -> term::Result<Reply> {
    let reply = call_with_context(m, arity, |context| match host(context) {
        Ok(None) => Reply::Fail,
        Ok(Some(values)) if values.len() == results => Reply::Values(values.into()),
        Ok(Some(values)) => {
            Reply::Message(format!("expected {results} results, found {}", values.len()))
        }
        Err(Error::Exception(ball)) => Reply::Ball(ball),
        Err(error) => {
            context.note(&error);
            Reply::Message(error.to_string())
        }
    })?;
    // The next poll may be thousands of such calls away.
    if m.budget.deadline.is_some() || m.is_interrupted() {
        m.check_limits()?;
    }
    Ok(reply)
}

struct Remaining {
    source: Guarded<Source>,
    parameters: usize,
}

impl Generator for Remaining {
    fn next(&mut self, m: &mut Machine, args: &[Cell]) -> term::Result<Attempt> {
        let Some(source) = &mut self.source.0 else { return Ok(Attempt::Last(false)) };
        match ask(m, args.len(), args.len() - self.parameters, source)? {
            Reply::Fail => Ok(Attempt::Last(false)),
            reply => deliver(m, args, self.parameters, reply).map(Attempt::More),
        }
    }
}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Solutions::None => f.write_str("None"),
            Solutions::One(values) => f.debug_tuple("One").field(values).finish(),
            Solutions::Many(_) => f.debug_tuple("Many").finish_non_exhaustive(),
        }
    }
}
