//! Host predicates whose arity is known only at run time, as those of another language are.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::context::Context;
use super::guard::Guarded;
use super::host::{Definition, Reply, call, call_with_context, deliver, parameter};
use super::transfer::{export_constant, import_constant};
use super::{Engine, Error, Result, Term};
use crate::machine::{Attempt, Flow, Generator, Machine};
use crate::term::{self, Cell, Terms};

type Source = Box<dyn FnMut(&mut Context<'_>) -> Result<Option<Vec<Term>>> + Send>;

/// What a predicate of [`Engine::define_untyped`] gives. A solution has a term for each result.
pub enum Solutions {
    /// It fails.
    None,
    /// It succeeds once.
    One(Vec<Term>),
    /// The same with one result, and without the cost of a `Vec`.
    Value(Term),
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
                    match export_constant(store, store.resolve(cell)) {
                        Some(constant) => inputs.push(constant),
                        None => inputs.push(parameter(store, exporter, cell)?),
                    }
                }
                Ok(())
            })?;
            let mut solutions = Solutions::None;
            ask(m, args, parameters, |context| closure(context, &inputs).map(|it| solutions = it))?;
            match &mut solutions {
                Solutions::None => Ok(false.into()),
                Solutions::One(values) => unify(m, args, parameters, values).map(Flow::from),
                Solutions::Value(value) => {
                    unify(m, args, parameters, std::slice::from_ref(value)).map(Flow::from)
                }
                Solutions::Many(source) => {
                    let source = std::mem::replace(source, Box::new(|_| Ok(None)));
                    let remaining = Remaining { source: Guarded(Some(source)), parameters };
                    Ok(Flow::Generate(Box::new(remaining)))
                }
            }
        };
        let definition = Definition { parameters, results, run: Arc::new(run) };
        self.install(name, parameters.saturating_add(results), definition)
    }
}

/// Runs the host's closure, and throws its error.
#[inline]
fn ask(
    m: &mut Machine,
    args: &[Cell],
    parameters: usize,
    host: impl FnOnce(&mut Context<'_>) -> Result<()>,
) -> term::Result<()> {
    let mut trouble = None;
    call_with_context(m, args.len(), |context| match host(context) {
        Ok(()) => {}
        Err(Error::Exception(ball)) => trouble = Some(Reply::Ball(ball)),
        Err(error) => {
            context.note(&error);
            trouble = Some(Reply::Message(error.to_string()));
        }
    })?;
    m.check_after_host()?;
    trouble.map_or(Ok(()), |reply| deliver(m, args, parameters, reply).map(drop))
}

#[inline]
fn unify(m: &mut Machine, args: &[Cell], parameters: usize, values: &[Term]) -> term::Result<bool> {
    let results = &args[parameters..];
    if let ([value], &[result]) = (values, results)
        && let Some(constant) = import_constant(m, value)
    {
        return Ok(m.unify(result, constant));
    }
    let reply = match values.len() {
        found if found == results.len() => Reply::Values(values.into()),
        found => Reply::Message(format!("expected {} results, found {found}", results.len())),
    };
    deliver(m, args, parameters, reply)
}

struct Remaining {
    source: Guarded<Source>,
    parameters: usize,
}

impl Generator for Remaining {
    fn next(&mut self, m: &mut Machine, args: &[Cell]) -> term::Result<Attempt> {
        let Some(source) = &mut self.source.0 else { return Ok(Attempt::Last(false)) };
        let mut solution = None;
        ask(m, args, self.parameters, |context| source(context).map(|it| solution = it))?;
        match solution {
            None => Ok(Attempt::Last(false)),
            Some(values) => unify(m, args, self.parameters, &values).map(Attempt::More),
        }
    }
}

impl fmt::Debug for Solutions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Solutions::None => f.write_str("None"),
            Solutions::One(values) => f.debug_tuple("One").field(values).finish(),
            Solutions::Value(value) => f.debug_tuple("Value").field(value).finish(),
            Solutions::Many(_) => f.debug_tuple("Many").finish_non_exhaustive(),
        }
    }
}
