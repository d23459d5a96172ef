//! The terminal: edited lines for the prompt and for the program, single keys, history and Ctrl-C.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use console::{Key, Term};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{ColorMode, CompletionType, Config, Editor};

use super::editing::QueryHelper;
use super::output::{OutputState, wants_colour};
use crate::machine::Machine;
use crate::stream::StreamId;
use crate::syntax::{Read, ReadOptions, read_clause};

const HISTORY_ENTRIES: usize = 5000;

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
        let input = ProgramInput { lines: lines.clone(), output, interrupt: interrupt.clone() };
        ctrlc::set_handler(move || interrupt.store(true, Ordering::Relaxed))
            .map_err(io::Error::other)?;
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
            match lines.editor.readline(if m.task.tracing { "[trace] ?- " } else { "?- " }) {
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
                    eprintln!("warning: cannot keep the history in {}: {error}", path.display())
                }
            }
        }
        self.pending = entry + "\n";
    }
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
}

impl io::Read for ProgramInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut lines = lock(&self.lines);
        let prompt = self.output.take_open_line();
        if lines.pending.is_empty() {
            lines.editor.set_helper(None);
            match lines.editor.readline(&prompt) {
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

fn screen() -> Option<Term> {
    [Term::stdout(), Term::stderr()].into_iter().find(Term::is_term)
}

/// Whether `read_key` can work.
pub(super) fn has_screen() -> bool {
    screen().is_some()
}

/// One key, at once and without echo, as the character that it sends.
pub(super) fn read_key() -> io::Result<char> {
    let screen = screen().ok_or(io::ErrorKind::NotConnected)?;
    loop {
        return Ok(match screen.read_key_raw()? {
            Key::Char(character) => character,
            Key::Enter => '\r',
            Key::Tab => '\t',
            Key::Escape => '\x1b',
            Key::Backspace => '\x7f',
            Key::CtrlC => '\x03',
            _ => continue,
        });
    }
}
