//! The engine: loading, querying, defining host predicates and forking.

use std::borrow::Cow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::{fmt, io};

use super::goal::Built;
use super::host::Definition;
use super::query::Home;
use super::runner::Runner;
use super::{
    Answer, Error, Goal, HostAsyncFn, HostContextFn, HostFn, HostIterFn, Prepared, Query, Result,
};
use crate::compile::MAX_PROCEDURE_ARITY;
use crate::database::bundled;
use crate::load::{self, Checkpoint, Source};
use crate::machine::Machine;
use crate::os::files;
use crate::report::{Diagnostic, Messages, report};
use crate::term::{Cell, Functor, known};

/// A Prolog system: a program, its flags and operators, and a machine to run it.
///
/// No engine sees another's changes. An engine is `Send` and `Sync`; to use a program from several
/// threads, let each take a [`fork`](Engine::fork).
///
/// ```
/// let mut engine = caprolog::Engine::new();
/// engine.consult_str("family.pl", "parent(ada, bo). parent(bo, cy).")?;
/// for answer in engine.query("parent(X, _)")? {
///     println!("{}", answer?.get::<String>("X")?);
/// }
/// # Ok::<(), caprolog::Error>(())
/// ```
pub struct Engine {
    /// Locked only by the methods that take `&self`.
    runner: Mutex<Runner>,
}

impl Engine {
    pub(super) fn of(runner: Runner) -> Engine {
        Engine { runner: Mutex::new(runner) }
    }

    #[inline]
    pub(super) fn runner(&mut self) -> &mut Runner {
        let runner = self.runner.get_mut().unwrap_or_else(PoisonError::into_inner);
        runner.learn_from_forks();
        runner
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Runner> {
        self.runner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn into_runner(self) -> Runner {
        self.runner.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Loads a program and runs its directives, and returns the warnings.
    ///
    /// Messages call the text `name`. Loading under the same name again replaces its clauses.
    /// `use_module/1` and `ensure_loaded/1` count it as loaded under that name.
    ///
    /// # Errors
    ///
    /// Loading goes on past a bad clause or a directive that raises an error, and then returns
    /// [`Error::Load`] with every diagnostic. A limit, an interrupt or `halt/1` ends it at once,
    /// and the diagnostics so far are then written to the error output.
    /// If it was to replace an earlier load, any error leaves the program as it was.
    pub fn consult_str(&mut self, name: &str, text: &str) -> Result<Vec<Diagnostic>> {
        self.consult(Source::Text { name: name.into(), text: text.into() })
    }

    /// Like [`consult_str`](Engine::consult_str), from a file.
    ///
    /// This is the host's own act and needs no grant; a directive that opens another file does.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the file cannot be opened, and otherwise as `consult_str`.
    pub fn consult_file(&mut self, path: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        let path = path.as_ref();
        let named =
            |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
        files::try_reading(path).map_err(named)?;
        self.consult(Source::File(files::absolute(path)?))
    }

    /// Adds a source file that is only in memory, or replaces one of the same name.
    ///
    /// It is parsed when a program loads it. `use_module/1`, `consult/1` and their kin look here
    /// first, and need no grant to.
    ///
    /// ```
    /// let mut engine = caprolog::Engine::new();
    /// engine.add_source("library/geo.pl", ":- module(geo, [capital/2]). capital(peru, lima).");
    /// engine.consult_str("main.pl", ":- use_module(library(geo)).")?;
    /// assert!(engine.query("capital(peru, lima)")?.next().is_some());
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    pub fn add_source(&mut self, name: &str, text: impl Into<Cow<'static, str>>) {
        load::add_source(self.runner().idle(), name, text.into());
    }

    fn consult(&mut self, source: Source) -> Result<Vec<Diagnostic>> {
        let m = self.runner().idle();
        let reloads = load::reload_count(m);
        if load::may_reload(m, &source) {
            Checkpoint::begin(m);
        }
        let outcome = self.load(source);
        let m = self.runner().idle();
        let has_replaced = load::reload_count(m) > reloads;
        Checkpoint::end(m, outcome.is_ok() || !has_replaced);
        outcome
    }

    fn load(&mut self, source: Source) -> Result<Vec<Diagnostic>> {
        let m = self.runner().idle();
        m.state::<Messages>().collect();
        let outcome = self.run(|m| load::consult_goal(m, source));
        let m = self.runner().idle();
        let diagnostics = m.state::<Messages>().take();
        if let Err(error) = outcome {
            // The error has no room for them, and one of them may be its cause.
            diagnostics.into_iter().for_each(|it| report(m, it));
            m.world.streams.flush_standard_output();
            return Err(error);
        }
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Error::Load(diagnostics));
        }
        Ok(diagnostics)
    }

    /// Runs a goal for its effect.
    pub(super) fn run(&mut self, goal: impl FnOnce(&mut Machine) -> Cell) -> Result<()> {
        let runner = self.runner();
        let built = Built { goal: goal(runner.idle()), variables: Cell::NIL, names: Vec::new() };
        Query::start(runner, built).next().transpose().map(drop)
    }

    /// Starts a goal, which runs as its answers are asked for. A last full stop is optional.
    ///
    /// # Errors
    ///
    /// [`Error::Syntax`] for text that does not parse, and [`Error::UnknownVariable`] for a
    /// parameter that a prepared query does not have. Errors of the run come from the iterator.
    pub fn query(&mut self, goal: impl Goal) -> Result<Query<'_>> {
        let runner = self.runner();
        let names = runner.open(goal)?;
        Ok(Query::new(Home::Borrowed(runner), Ok(names)))
    }

    /// The first answer of a goal, which is then cut, or `None` if it fails.
    ///
    /// ```
    /// # let mut engine = caprolog::Engine::new();
    /// assert_eq!(engine.once("member(X, [a, b])")?.unwrap().to_string(), "X = a");
    /// assert!(engine.once("member(c, [a, b])")?.is_none());
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`query`](Engine::query) and of the run, and that of a cleanup handler.
    pub fn once(&mut self, goal: impl Goal) -> Result<Option<Answer>> {
        self.query(goal)?.first()
    }

    /// A query that owns the engine, to keep in a struct or move to a task. An error that
    /// [`query`](Engine::query) would return is its first item.
    pub fn into_query(self, goal: impl Goal) -> Query<'static> {
        let mut runner = Box::new(self.into_runner());
        let names = runner.open(goal);
        Query::new(Home::Owned(Some(runner)), names)
    }

    /// Parses a query with the engine's present operators and flags, to run it later.
    ///
    /// # Errors
    ///
    /// [`Error::Syntax`] if the text does not parse.
    pub fn prepare(&self, query: &str) -> Result<Prepared> {
        Prepared::parse(&self.lock().machine, query)
    }

    /// Defines a predicate that has at most one solution as a closure.
    ///
    /// The closure's parameters are the leading arguments; an unbound or ill-typed one raises the
    /// ISO error. Its [result](super::HostResult) unifies with the remaining arguments. A panic in
    /// it ends the query with [`Error::HostPanic`]. No limit can stop it while it runs.
    ///
    /// ```
    /// # let mut engine = caprolog::Engine::new();
    /// engine.define("divide", 4, |a: u64, b: u64| (b != 0).then(|| (a / b, a % b)))?;
    /// let answer = engine.query("divide(17, 5, Q, R)")?.next().unwrap()?;
    /// assert_eq!(answer.to_string(), "Q = 3, R = 2");
    /// assert!(engine.query("divide(17, 0, _, _)")?.next().is_none());
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Define`] if `arity` disagrees with the closure, or the predicate is built in.
    pub fn define<P>(&mut self, name: &str, arity: usize, closure: impl HostFn<P>) -> Result<()> {
        self.install(name, arity, closure.definition())
    }

    /// Defines a predicate that has one solution for each item that a closure yields.
    ///
    /// One item is pulled on each backtrack. The iterator is dropped on a cut, on an exception and
    /// at the end of the query. All else is as for [`define`](Engine::define).
    ///
    /// ```
    /// # let mut engine = caprolog::Engine::new();
    /// engine.define_many("divisor", 2, |n: u64| (1..=n).filter(move |d| n % d == 0))?;
    /// let answer = engine.query("findall(_D, divisor(12, _D), All)")?.next().unwrap()?;
    /// assert_eq!(answer.get::<Vec<u64>>("All")?, [1, 2, 3, 4, 6, 12]);
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As `define`.
    pub fn define_many<P>(
        &mut self,
        name: &str,
        arity: usize,
        closure: impl HostIterFn<P>,
    ) -> Result<()> {
        self.install(name, arity, closure.definition())
    }

    /// Like [`define`](Engine::define), for a closure that returns a future.
    ///
    /// While the future is pending, so are [`Query::next_async`] and [`Query::step`], and `next`
    /// blocks its thread. The wait does not count against the time limit. An interrupt, or
    /// dropping the query, drops the future.
    ///
    /// ```
    /// # let mut engine = caprolog::Engine::new();
    /// engine.define_async("stock", 2, |item: String| async move { item.len() })?;
    /// assert_eq!(engine.once("stock(bolt, N)")?.unwrap().to_string(), "N = 4");
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As `define`.
    pub fn define_async<P>(
        &mut self,
        name: &str,
        arity: usize,
        closure: impl HostAsyncFn<P>,
    ) -> Result<()> {
        self.install(name, arity, closure.definition())
    }

    /// Like [`define`](Engine::define), for a closure that queries the calling engine. Its first
    /// parameter is a [`Context`](super::Context), and is no argument.
    ///
    /// ```
    /// use caprolog::{Context, Engine, Result, Term};
    ///
    /// let mut engine = Engine::new();
    /// engine.define_with("solutions", 2, |context: &mut Context, goal: Term| -> Result<u64> {
    ///     context.query(goal)?.try_fold(0, |count, answer| answer.map(|_| count + 1))
    /// })?;
    /// assert_eq!(engine.once("solutions(between(1, 3, _), N)")?.unwrap().to_string(), "N = 3");
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As `define`.
    pub fn define_with<P>(
        &mut self,
        name: &str,
        arity: usize,
        closure: impl HostContextFn<P>,
    ) -> Result<()> {
        self.install(name, arity, closure.definition())
    }

    pub(super) fn install(
        &mut self,
        name: &str,
        arity: usize,
        definition: Definition,
    ) -> Result<()> {
        let refuse =
            |reason: &str| Error::Define(format!("cannot define {name}/{arity}: {reason}"));
        let Definition { parameters, results, run } = definition;
        if arity > MAX_PROCEDURE_ARITY {
            return Err(refuse(&format!(
                "a predicate has at most {MAX_PROCEDURE_ARITY} arguments"
            )));
        } else if parameters + results != arity {
            return Err(refuse(&format!(
                "the closure has arity {} (parameters: {parameters}, results: {results})",
                parameters + results
            )));
        }
        let m = self.runner().idle();
        let functor = Functor::new(*m.atoms.permanent(name), arity);
        let in_system =
            m.world.database.find(known::SYSTEM, functor).map(|id| &m.world.database[id]);
        if in_system.is_some_and(|it| it.is_defined()) || bundled::is_system_export(name, arity) {
            return Err(refuse("it is built in"));
        }
        m.define_host(known::USER, functor, run).map_err(|_| refuse("it is built in"))
    }

    /// A new engine with this one's clauses, operators, flags, grants and limits.
    ///
    /// Neither engine sees the other's later changes. Code and clauses are shared, not copied, and
    /// what a fork has had to compile, index or load is ready in the forks that follow.
    /// The fork has its own interrupt handle and capture buffer, shares an
    /// [`output`](super::Builder::output) writer, and has no input and no open files.
    #[must_use]
    pub fn fork(&self) -> Engine {
        Engine::of(self.lock().fork())
    }

    /// The output since the last call, if it is [captured](super::Builder::capture_output).
    pub fn take_output(&mut self) -> String {
        self.runner().machine.world.streams.take_output()
    }

    /// What has been written to `user_error` since the last call, messages included, if output is
    /// [captured](super::Builder::capture_output) and there is no
    /// [`error_output`](super::Builder::error_output).
    pub fn take_error_output(&mut self) -> String {
        self.runner().machine.world.streams.take_error_output()
    }

    /// A handle with which another thread can end this engine's running query or load.
    #[must_use]
    pub fn interrupt_handle(&self) -> InterruptHandle {
        let runner = self.lock();
        InterruptHandle {
            flag: runner.machine.budget.interrupt.clone(),
            waker: runner.waker.clone(),
        }
    }
}

impl Query<'_> {
    /// Cuts the query, and gives back the engine of [`Engine::into_query`]. `None` if the engine
    /// was borrowed.
    #[must_use]
    pub fn into_engine(self) -> Option<Engine> {
        self.into_runner().map(Engine::of)
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}

/// Ends an engine's running query from any thread.
///
/// ```
/// use caprolog::{Engine, Error};
///
/// let mut engine = Engine::new();
/// let stop = engine.interrupt_handle();
/// let mut endless = engine.query("repeat, fail")?;
/// std::thread::spawn(move || stop.interrupt());
/// assert!(matches!(endless.next(), Some(Err(Error::Interrupted))));
/// # Ok::<(), caprolog::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct InterruptHandle {
    flag: Arc<AtomicBool>,
    waker: Arc<Mutex<Option<Waker>>>,
}

impl InterruptHandle {
    /// Ends the open query or load with [`Error::Interrupted`], which no program can catch.
    /// If there is none, it does nothing.
    pub fn interrupt(&self) {
        self.flag.store(true, Ordering::Relaxed);
        let waker = self.waker.lock().unwrap_or_else(PoisonError::into_inner).take();
        waker.into_iter().for_each(Waker::wake);
    }
}
