//! Where errors and warnings go: to `user_error`, or into a list for the host.

use std::sync::Arc;
use std::time::Duration;

use super::backtrace::{stack_term, stack_words};
use super::describe::{describe, words};
use super::diagnostic::{Diagnostic, Place, Severity, shortened};
use super::show::show;
use crate::builtins::is_set_to;
use crate::machine::{Builtin, Machine, State};
use crate::term::{AtomMarks, Cell, Functor, Result, Stop, Throw};

/// A load shows its progress only once it has taken this long.
const PATIENCE: Duration = Duration::from_secs(1);

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$report", &["+Kind", "+Text"], "", |m, a| {
        let is_error = m.atom_or_string(a[0]) == Some("error");
        let text = m.text(a[1])?.to_string();
        report_here(m, if is_error { Severity::Error } else { Severity::Warning }, text)?;
        Ok(true)
    }),
    Builtin::det("$error_words", &["+Ball", "-Text"], "", |m, a| unify_text(m, a, words)),
    Builtin::det("$describe_thrown", &["+Ball", "-Text"], "", |m, a| unify_text(m, a, describe)),
    Builtin::det("$thrown_stack", &["-Stack"], "", |m, a| {
        let stack = stack_term(m, &m.whole_thrown_backtrace());
        Ok(m.unify(a[0], stack))
    }),
    Builtin::control("$current_stack", &["-Stack"], "", |m, a| {
        let backtrace = m.current_backtrace();
        let stack = stack_term(m, &backtrace);
        Ok(m.unify(a[0], stack).into())
    }),
    Builtin::det("$stack_words", &["+Stack", "-Text"], "", |m, a| {
        unify_text(m, a, |m, it| stack_words(m, it, false))
    }),
    Builtin::det("$shown_path", &["+File", "-Text"], "", |m, a| {
        unify_text(m, a, |m, it| shortened(m.atom_or_string(it).unwrap_or_default()))
    }),
    Builtin::det("$show_term", &["+Term", "-Text"], "", |m, a| {
        unify_text(m, a, |m, it| show(m, it))
    }),
];

fn unify_text(m: &mut Machine, a: &[Cell], text: fn(&mut Machine, Cell) -> String) -> Result<bool> {
    let text = text(m, a[0]);
    let text = m.string(&text);
    Ok(m.unify(a[1], text))
}

/// How far a slow load has come, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Progress<'a> {
    pub(crate) file: &'a str,
    pub(crate) done: u64,
    /// 0 if the size is not known.
    pub(crate) total: u64,
    pub(crate) elapsed: Duration,
}

/// `None` asks for the display to be cleared: the load is over, or something is to be printed.
type ProgressHook = Arc<dyn Fn(Option<Progress>) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Messages {
    /// Collected errors count too.
    pub(crate) errors_printed: usize,
    /// Those printed while the flag `on_warning` was `status`.
    pub(crate) warnings_counted: usize,
    pub(crate) colour: bool,
    pub(crate) progress: Option<ProgressHook>,
    /// Where the directive that is running was written.
    pub(crate) place: Option<Place>,
    shows_progress: bool,
    collected: Option<Vec<Diagnostic>>,
    bytes: usize,
}

impl State for Messages {
    fn fork(&self) -> Box<dyn State> {
        Box::new(Messages { colour: self.colour, ..Messages::default() })
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn mark_atoms(&self, _: &mut AtomMarks) {}
}

impl Messages {
    /// Keeps errors and warnings instead of printing them, until `take`.
    pub(crate) fn collect(&mut self) {
        self.collected.get_or_insert_default();
    }

    pub(crate) fn take(&mut self) -> Vec<Diagnostic> {
        self.bytes = 0;
        self.collected.take().unwrap_or_default()
    }
}

pub(crate) fn report(m: &mut Machine, diagnostic: Diagnostic) {
    show_progress(m, None);
    let messages = m.state::<Messages>();
    messages.errors_printed += usize::from(diagnostic.is_error());
    if let Some(collected) = &mut messages.collected {
        messages.bytes += diagnostic.bytes();
        collected.push(diagnostic);
        return;
    }
    let text = diagnostic.render(messages.colour);
    if let Some(stream) = m.world.streams.get_mut(m.world.streams.user_error()) {
        let break_line = if stream.position().column > 0 { "\n" } else { "" };
        // There is nowhere left to report that the error stream fails.
        let _ = stream.write_str(&format!("{break_line}{text}\n"));
    }
}

/// Reports, and obeys the flags `on_error` and `on_warning`.
pub(crate) fn report_or_halt(m: &mut Machine, diagnostic: Diagnostic) -> Result<()> {
    let flag = if diagnostic.is_error() { "on_error" } else { "on_warning" };
    if !diagnostic.is_error() && is_set_to(m, flag, "status") {
        m.state::<Messages>().warnings_counted += 1;
    }
    report(m, diagnostic);
    if is_set_to(m, flag, "halt") { Err(Throw::Stop(Stop::Halt(Some(1)))) } else { Ok(()) }
}

/// Reports with the place of the directive that is running, if one is.
pub(crate) fn report_here(m: &mut Machine, severity: Severity, message: String) -> Result<()> {
    let place = m.state::<Messages>().place.clone();
    report_or_halt(m, Diagnostic::new(severity, message).at(place))
}

pub(crate) fn is_hooked(m: &Machine) -> bool {
    m.has_hook("user", "message_hook", 3)
}

/// The term by which `message_hook/3` can tell what kind of warning it gets.
pub(crate) fn message_topic(m: &mut Machine, name: &str, arity: usize) -> Cell {
    let functor = Functor::new(m.atoms.intern(name), arity);
    m.general_head(functor)
}

pub(crate) fn show_progress(m: &mut Machine, progress: Option<Progress>) {
    let messages = m.state::<Messages>();
    let Some(hook) = &messages.progress else { return };
    let is_due = progress.map_or(messages.shows_progress, |it| it.elapsed >= PATIENCE);
    if is_due {
        hook(progress);
        messages.shows_progress = progress.is_some();
    }
}
