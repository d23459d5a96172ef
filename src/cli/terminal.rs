//! The line editor, for the prompt and for the program, and its history.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use console::Term;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{ColorMode, CompletionType, Config, Editor};

use super::editing::QueryHelper;
use super::output::{OutputState, wants_colour};
use super::{keys, signals};
use crate::machine::Machine;
use crate::stream::StreamId;
use crate::syntax::{Read, ReadOptions, read_clause};

const HISTORY_ENTRIES: usize = 5000;

/// What the editor says of a line that it has given up.
pub(super) const NOT_UTF8: &str = "the line was dropped, since a byte of it is not UTF-8";

/// The editor draws on standard output, which must be a terminal that can move its cursor.
pub(super) fn can_edit() -> bool {
    let name = std::env::var("TERM").unwrap_or_default().to_lowercase();
    io::stdout().is_terminal() && !matches!(name.as_str(), "dumb" | "cons25" | "emacs")
}

pub(super) fn is_bad_byte(error: &ReadlineError) -> bool {
    matches!(error, ReadlineError::Io(cause) if cause.kind() == io::ErrorKind::InvalidData)
}

/// The prompt and `user_input` take turns to read, so that pasted text goes to whichever is next.
pub(super) struct Terminal(Arc<Mutex<Lines>>);

struct Lines {
    editor: Editor<QueryHelper, FileHistory>,
    history: Option<PathBuf>,
    /// What has been entered but not yet read.
    pending: String,
}

impl Terminal {
    pub(super) fn open(m: &mut Machine, output: Arc<OutputState>) -> io::Result<Terminal> {
        let lines = Arc::new(Mutex::new(Lines::new().map_err(io::Error::other)?));
        let interrupt = m.budget.interrupt.clone();
        let must_poll = m.world.streams.must_poll.get_or_insert_default().clone();
        let input = ProgramInput { lines: lines.clone(), output, interrupt, must_poll };
        m.world.streams.set_standard_input(Box::new(input));
        if let Some(stream) = m.world.streams.get_mut(StreamId::USER_INPUT) {
            stream.terminal = true;
        }
        Ok(Terminal(lines))
    }

    /// The next query and its text, or `None` after Ctrl-D.
    pub(super) fn read_query(&self, m: &mut Machine) -> rustyline::Result<Option<(Read, String)>> {
        let mut lines = lock(&self.0);
        if m.budget.interrupt.swap(false, Ordering::Relaxed) {
            lines.pending.clear();
        }
        if lines.pending.is_empty() {
            lines.editor.set_helper(Some(QueryHelper::new(m)));
            m.world.streams.flush_before_blocking();
            match lines.edit(&prompt(m)) {
                Ok(entry) => lines.enter(entry),
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Eof) => return Ok(None),
                Err(error) => return Err(error),
            }
        }
        let options = ReadOptions::new(&m.flags);
        let (read, used) =
            read_clause(&mut m.store, &m.world.operators, &options, &lines.pending, true);
        let rest = lines.pending[used..].trim_start().to_string();
        Ok(Some((read, std::mem::replace(&mut lines.pending, rest))))
    }
}

fn lock(lines: &Mutex<Lines>) -> MutexGuard<'_, Lines> {
    lines.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Lines {
    fn new() -> rustyline::Result<Lines> {
        let colour =
            if wants_colour(&io::stdout()) { ColorMode::Enabled } else { ColorMode::Disabled };
        let config = Config::builder()
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .max_history_size(HISTORY_ENTRIES)?
            .color_mode(colour)
            .build();
        let mut editor = Editor::with_config(config)?;
        let history = history_file();
        if let Some(path) = &history {
            // There is none at the first run.
            let _ = editor.load_history(path);
        }
        Ok(Lines { editor, history, pending: String::new() })
    }

    fn edit(&mut self, prompt: &str) -> rustyline::Result<String> {
        signals::while_blocked(|| self.editor.readline(prompt))
    }

    /// The history is saved at once, so that it survives a query that ends the process.
    fn enter(&mut self, entry: String) {
        if self.editor.add_history_entry(entry.trim()).unwrap_or(false)
            && let Some(path) = self.history.take()
        {
            let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
            match made.map_err(ReadlineError::from).and_then(|()| self.editor.append_history(&path))
            {
                Ok(()) => self.history = Some(path),
                Err(error) => {
                    warn(&format!("cannot keep the history in {}: {error}", path.display()));
                }
            }
        }
        self.pending = entry + "\n";
    }
}

fn warn(message: &str) {
    let _ = writeln!(io::stderr(), "warning: {message}");
}

fn history_file() -> Option<PathBuf> {
    match std::env::var_os("CAPROLOG_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => Some(dirs::data_local_dir()?.join("caprolog").join("history")),
    }
}

/// `user_input`, a line at a time.
struct ProgramInput {
    lines: Arc<Mutex<Lines>>,
    output: Arc<OutputState>,
    interrupt: Arc<AtomicBool>,
    /// Set while an alarm or a signal may end the wait, which the editor would not allow.
    must_poll: Arc<AtomicBool>,
}

impl io::Read for ProgramInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut lines = lock(&self.lines);
        if lines.pending.is_empty() && self.must_poll.load(Ordering::Relaxed) {
            return keys::read_unedited(buffer).inspect(|_| drop(self.output.take_open_line()));
        }
        let prompt = self.output.take_open_line();
        if lines.pending.is_empty() {
            lines.editor.set_helper(None);
            let entry = loop {
                match lines.edit(&prompt) {
                    Err(error) if is_bad_byte(&error) => warn(NOT_UTF8),
                    entry => break entry,
                }
            };
            match entry {
                Ok(line) => lines.pending = line + "\n",
                Err(ReadlineError::Eof) => return Ok(0),
                Err(ReadlineError::Interrupted) => {
                    self.interrupt.store(true, Ordering::Relaxed);
                    return Err(io::ErrorKind::Interrupted.into());
                }
                Err(error) => return Err(io::Error::other(error)),
            }
        } else if let Some(line) = lines.pending.lines().next() {
            Term::stdout().write_line(line)?;
        }
        let line = lines.pending.split_inclusive('\n').next().unwrap_or_default();
        let length = (0..=line.len().min(buffer.len())).rfind(|&at| line.is_char_boundary(at));
        let length = length.unwrap_or_default();
        buffer[..length].copy_from_slice(&line.as_bytes()[..length]);
        lines.pending.drain(..length);
        Ok(length)
    }
}

/// It shows the mode and the module that a query will run in.
pub(super) fn prompt(m: &Machine) -> String {
    let mode = match (m.task.tracing, m.world.instruments.is_debugging()) {
        (true, _) => "[trace] ",
        (false, true) => "[debug] ",
        (false, false) => "",
    };
    match *m.world.source_module {
        crate::term::known::USER => format!("{mode}?- "),
        module => format!("{mode}{}: ?- ", m.name(module)),
    }
}
