//! One run of the command: its engine, the goals of its command line, and its exit status.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use super::arguments::{Arguments, Reaction};
use super::output::{ErrorOutput, Output, OutputState, wants_colour};
use super::{keys, progress, signals};
use crate::api::{Engine, Runner, Term};
use crate::builtins::{Console, Keys, let_programs_raise_memory_limit, set_flag};
use crate::load::{self, Source};
use crate::machine::{Machine, Outcome};
use crate::os::Access;
use crate::report::{Diagnostic, Messages, Severity, describe, report};
use crate::stream::StreamId;
use crate::syntax::{ReadOptions, WriteOptions, read_text, write_term};
use crate::term::{Cell, Functor, Stop, known};

/// What a shell reports of any other command whose pipe was closed.
const CLOSED_PIPE: i32 = 141;

/// Why the run ends.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    /// The status depends on whether errors were printed.
    Plain,
    Status(i32),
}

/// Work that may end the run.
pub(super) type Step<T = ()> = Result<T, Exit>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Succeeded,
    Failed,
    /// The error has been printed.
    Raised,
}

impl Verdict {
    pub(super) fn or_exit(self) -> Step {
        match self {
            Verdict::Succeeded => Ok(()),
            Verdict::Failed => Err(Exit::Status(1)),
            Verdict::Raised => Err(Exit::Status(2)),
        }
    }
}

pub(super) struct Session {
    pub(super) runner: Runner,
    pub(super) output: Arc<OutputState>,
    /// Whether Ctrl-C has stopped any goal.
    pub(super) was_interrupted: bool,
    on_error: Reaction,
}

impl Session {
    pub(super) fn new(arguments: &Arguments) -> Session {
        let builder = Engine::builder().iso(arguments.iso).native(!arguments.no_native).cores(0);
        let mut builder =
            builder.allow(Access::Files).allow(Access::Process).allow(Access::Environment);
        if let Some(bytes) = arguments.memory_limit {
            builder = builder.memory_limit(bytes);
        }
        if let Some(time) = arguments.time_limit {
            builder = builder.time_limit(time);
        }
        let mut runner = builder.build().into_runner();
        if arguments.memory_limit.is_none() {
            let_programs_raise_memory_limit(&mut runner.machine);
        }
        let output = connect_streams(&mut runner.machine, arguments);
        signals::connect(&mut runner.machine, !arguments.no_signals);
        set_flags(&mut runner.machine, arguments);
        load::await_main_goal(&mut runner.machine);
        Session { runner, output, was_interrupted: false, on_error: arguments.on_error }
    }

    pub(super) fn machine(&mut self) -> &mut Machine {
        &mut self.runner.machine
    }

    /// Whether a closed pipe or a signal has put an end to the work.
    fn must_end(&self) -> bool {
        self.output.is_closed() || signals::is_ending()
    }

    pub(super) fn start(&mut self, goal: Cell, keep: Cell) {
        self.runner.start(goal, keep);
        // Starting forgets an earlier interrupt.
        if self.must_end() {
            self.machine().budget.interrupt.store(true, Ordering::SeqCst);
        }
    }

    /// Runs the handler of a timer or a signal that came between two goals.
    pub(super) fn handle_event(&mut self) -> Step<Verdict> {
        // Every goal begins with a poll.
        self.run_named(known::TRUE.cell(), "true")
    }

    pub(super) fn consult(&mut self, file: &Path) -> Step {
        let goal = load::consult_goal(self.machine(), Source::Script(file.into()));
        self.start(goal, Cell::NIL);
        let outcome = self.runner.next_solution();
        let at_limit = matches!(outcome, Outcome::Stopped(Stop::TimeLimit));
        match self.conclude(outcome)? {
            Verdict::Raised if at_limit => Verdict::Raised.or_exit(),
            Verdict::Raised => self.after_error(),
            Verdict::Succeeded | Verdict::Failed => Ok(()),
        }
    }

    /// Runs a goal of the command line once.
    pub(super) fn run_text(&mut self, text: &str) -> Step<Verdict> {
        let m = self.machine();
        let options = ReadOptions::new(&m.flags);
        match read_text(&mut m.store, &m.world.operators, &options, text) {
            Ok(read) => {
                let goal = read.query(m, read.term);
                self.run_named(goal, text)
            }
            Err(error) => {
                report(m, Diagnostic::syntax("goal", text, &error, 1));
                Ok(Verdict::Raised)
            }
        }
    }

    pub(super) fn run_goal(&mut self, goal: Cell) -> Step<Verdict> {
        let m = self.machine();
        let mut text = String::new();
        let options = WriteOptions { max_depth: 10, ..WriteOptions::writeq() };
        // The text only names the goal if it fails, so a part of it will do.
        let _ = write_term(
            m,
            &m.world.operators,
            &options,
            m.strip_module(goal, known::USER).0,
            &mut text,
        );
        self.run_named(goal, &text)
    }

    fn run_named(&mut self, goal: Cell, text: &str) -> Step<Verdict> {
        self.start(goal, Cell::NIL);
        let outcome = self.runner.next_solution();
        let is_undefined =
            matches!(outcome, Outcome::Solution { .. }) && self.machine().has_unreported_delays();
        let verdict = self.conclude(outcome)?;
        if verdict == Verdict::Failed {
            self.complain(Severity::Warning, format!("the goal failed: {text}"));
        } else if verdict == Verdict::Succeeded && is_undefined {
            let message = format!("the goal is undefined, neither true nor false: {text}");
            self.complain(Severity::Warning, message);
            return Ok(Verdict::Failed);
        }
        Ok(verdict)
    }

    /// Ends the running goal, whose last outcome this is, and prints what went wrong.
    pub(super) fn conclude(&mut self, outcome: Outcome) -> Step<Verdict> {
        let mut thrown = Vec::new();
        let verdict = self.judge(outcome, &mut thrown);
        let cleanup = self.runner.finish().map(|outcome| self.judge(outcome, &mut thrown));
        for (ball, account) in thrown {
            self.print_exception(ball, account);
        }
        match (verdict?, cleanup.transpose()?) {
            _ if self.must_end() => Err(Exit::Plain),
            (_, Some(Verdict::Raised)) => Ok(Verdict::Raised),
            (verdict, _) => Ok(verdict),
        }
    }

    /// An exception goes to `thrown` with its account, to be printed once the goal has ended.
    fn judge(
        &mut self,
        outcome: Outcome,
        thrown: &mut Vec<(Option<Term>, String)>,
    ) -> Step<Verdict> {
        if self.must_end() {
            return Err(Exit::Plain);
        }
        let (severity, message) = match outcome {
            Outcome::Solution { .. } => return Ok(Verdict::Succeeded),
            Outcome::Failure => return Ok(Verdict::Failed),
            Outcome::Stopped(Stop::Halt(status)) => {
                return Err(status.map_or(Exit::Plain, Exit::Status));
            }
            Outcome::Exception(ball) => {
                let m = self.machine();
                let ball = m.load(&ball);
                thrown.push((Term::from_heap(m, ball), describe(m, ball)));
                return Ok(Verdict::Raised);
            }
            Outcome::Stopped(Stop::TimeLimit) => {
                let seconds = self.runner.time_limit.unwrap_or_default().as_secs_f64();
                (Severity::Error, format!("the time limit of {seconds} s was exceeded"))
            }
            Outcome::Stopped(Stop::Interrupt) => {
                self.was_interrupted = true;
                (Severity::Warning, "interrupted".into())
            }
            Outcome::Stopped(_) | Outcome::Paused(_) => (Severity::Warning, "aborted".into()),
        };
        self.complain(severity, message);
        Ok(Verdict::Raised)
    }

    /// Lets the program's message hooks have their say, if they are able to run.
    fn print_exception(&mut self, ball: Option<Term>, account: String) {
        self.close_line();
        let goal = |ball| Term::compound("$print_exception", [ball, Term::string(&account)]);
        if !ball.is_some_and(|ball| self.run_unseen(&goal(ball))) {
            self.complain(Severity::Error, account);
        }
    }

    /// Any warning counts, those of loading too.
    pub(super) fn check(&mut self) -> Step {
        self.run_text("use_module(library(check), []), check:check")?.or_exit()
    }

    pub(super) fn begin_profile(&mut self) {
        self.run_unseen(&Term::atom("$begin_profile"));
    }

    pub(super) fn report_profile(&mut self, stacks: Option<&Path>) {
        let file = stacks.map(|it| Term::atom(crate::os::name_to_text(it)));
        let options = Term::list(file.map(|it| Term::compound("folded", [it])));
        let goal = Term::compound("$report_profile", [options]).to_heap(self.machine());
        self.machine().set_tracing(false);
        self.close_line();
        self.runner.start(goal, Cell::NIL);
        let outcome = self.runner.next_solution();
        let _ = self.conclude(outcome);
    }

    /// Runs a goal of the command's own, and says whether it succeeded.
    fn run_unseen(&mut self, goal: &Term) -> bool {
        let m = self.machine();
        let (goal, was_tracing) = (goal.to_heap(m), m.task.tracing);
        m.set_tracing(false);
        self.runner.start(goal, Cell::NIL);
        let succeeded = matches!(self.runner.next_solution(), Outcome::Solution { .. });
        self.runner.finish();
        self.machine().set_tracing(was_tracing);
        succeeded
    }

    pub(super) fn complain(&mut self, severity: Severity, message: String) {
        self.close_line();
        report(self.machine(), Diagnostic::new(severity, message));
    }

    /// Starts a new line for a message, where it shares a terminal with the output.
    fn close_line(&mut self) {
        let _ = self.print("");
        if !self.output.take_open_line().is_empty() {
            let _ = self.print("\n");
        }
    }

    pub(super) fn after_error(&self) -> Step {
        if self.on_error == Reaction::Halt { Err(Exit::Status(1)) } else { Ok(()) }
    }

    /// Writes to standard output and shows it at once. The run cannot go on if that fails.
    pub(super) fn print(&mut self, text: &str) -> Step {
        if let Some(stream) = self.machine().world.streams.get_mut(StreamId::USER_OUTPUT)
            && let Err(error) = stream.write_str(text).and_then(|()| stream.flush())
        {
            self.report_lost_output(&error);
            let _ = self.machine().world.streams.flush_all();
            return Err(Exit::Status(1));
        }
        if self.must_end() { Err(Exit::Plain) } else { Ok(()) }
    }

    /// Writes to standard error, where a failure has nowhere to be reported.
    pub(super) fn remark(&mut self, text: &str) {
        if let Some(stream) = self.machine().world.streams.get_mut(StreamId::USER_ERROR) {
            let _ = stream.write_str(text);
        }
    }

    fn report_lost_output(&mut self, error: &io::Error) {
        self.remark(&format!("error: output was lost: {error}\n"));
    }

    /// Flushes every stream, and prints the statistics of the run if it is known when that began.
    pub(super) fn end(mut self, exit: Exit, began: Option<Instant>) -> u8 {
        if has_halt_hooks(self.machine()) {
            // After a signal, the hooks may not get the time that they need.
            self.machine().world.streams.flush_before_blocking();
            self.run_unseen(&Term::atom("$run_halt_hooks"));
        }
        let Messages { errors_printed, warnings_counted, .. } = *self.machine().state::<Messages>();
        let has_faults =
            errors_printed > 0 && self.on_error != Reaction::Print || warnings_counted > 0;
        let mut status = match exit {
            Exit::Plain => i32::from(has_faults),
            Exit::Status(status) => status,
        };
        if let Err(error) = self.machine().world.streams.flush_all()
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.report_lost_output(&error);
            status = if status == 0 { 1 } else { status };
        }
        if self.output.is_closed() && status == 0 {
            status = CLOSED_PIPE;
        }
        if let Some(began) = began {
            let statistics = statistics(self.machine(), began);
            self.remark(&statistics);
        }
        self.machine().world.os.temporary.remove_all();
        // The system frees a large program much faster than dropping it clause by clause.
        std::mem::forget(self);
        signals::end_if_asked();
        status as u8
    }
}

fn connect_streams(m: &mut Machine, arguments: &Arguments) -> Arc<OutputState> {
    let state = Arc::default();
    let output = Output::new(&state, &m.budget.interrupt);
    let error = ErrorOutput::new(&state);
    m.world.streams.use_process_input();
    m.world.streams.set_standard_output(Box::new(output), io::stdout().is_terminal());
    m.world.streams.set_standard_error(Box::new(error));
    m.world.streams.pace_output(signals::guard_exit);
    if io::stdin().is_terminal() {
        let is_raw = !arguments.no_tty && keys::has_screen();
        m.state::<Console>().keys = if is_raw { Keys::Raw(keys::read_key) } else { Keys::Lines };
    }
    if io::stdout().is_terminal() {
        m.state::<Console>().rows_and_columns = Some(|| console::Term::stdout().size_checked());
    }
    if wants_colour(&io::stdout()) {
        set_flag(m, "color_term", known::TRUE.cell());
    }
    if io::stderr().is_terminal() {
        set_flag(m, "$progress_terminal", known::TRUE.cell());
        let messages = m.state::<Messages>();
        messages.colour = wants_colour(&io::stderr());
        progress::install(messages);
    }
    state
}

fn set_flags(m: &mut Machine, arguments: &Arguments) {
    let words = arguments.for_program().iter();
    let words: Vec<Cell> = words.map(|word| m.atom(&crate::os::name_to_text(word))).collect();
    let argv = m.list(&words);
    set_flag(m, "argv", argv);
    let on_error = m.atom(arguments.on_error.name());
    set_flag(m, "on_error", on_error);
    let on_warning = if arguments.check { Reaction::Status } else { arguments.on_warning };
    if on_warning != Reaction::Print {
        let on_warning = m.atom(on_warning.name());
        set_flag(m, "on_warning", on_warning);
    }
    m.set_debugging(arguments.debug);
    #[cfg(feature = "native")]
    if arguments.native.is_some() {
        m.world.native.set_mode(crate::machine::NativeMode::Always);
    }
    if arguments.quiet {
        let silent = m.atom("silent");
        set_flag(m, "verbose", silent);
    }
}

/// Asks without loading the library of `at_halt/1`, which few runs use.
fn has_halt_hooks(m: &Machine) -> bool {
    let hook = m.atoms.find("$halt_hook").map(|name| Functor::new(name, 1));
    hook.is_some_and(|functor| m.world.database.find(known::SYSTEM, functor).is_some())
}

fn statistics(m: &Machine, began: Instant) -> String {
    let (inferences, seconds) = (m.inferences(), began.elapsed().as_secs_f64());
    let megabytes = m.world.peak_memory.max(m.memory_used()) as f64 / f64::from(1 << 20);
    let rate = inferences as f64 / seconds;
    format!(
        "% {inferences} inferences in {seconds:.3} s ({rate:.0} inferences per second), \
         peak memory {megabytes:.1} MB\n"
    )
}
