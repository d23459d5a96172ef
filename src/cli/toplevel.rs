//! The toplevel: reads queries from a terminal or a pipe, and prints their answers.

use std::io::{self, IsTerminal};

use console::Style;

use super::answers;
use super::arguments::Arguments;
use super::output::wants_colour;
use super::session::{Exit, Session, Step, Verdict};
use super::signals;
use super::terminal::{self, NOT_UTF8, Terminal};
use crate::api::bindings;
use crate::api::prompt::{self, SHOWN_DEPTH, is_rule, without_prompt};
use crate::builtins::{Console, Keys, answer_depth, read_from};
use crate::machine::{Machine, Outcome};
use crate::report::{Diagnostic, Messages, Severity, report, suggest};
use crate::stream::{Position, StreamId};
use crate::syntax::{Read, ReadTerm, Token, tokens};
use crate::term::{Cell, Functor, Stop, Terms, Throw, known};

const KEYS: &str = "\n\
    ; space n  the next answer      w        write this answer in full\n\
    a          all the answers      Enter .  stop\n";

const NOT_A_QUERY: &str = "this is a clause, but the prompt takes queries. To add a clause:
- put it in a file, and load that with [file].
- or type [user]. and then your clauses, and end with Ctrl-D
- or assert it, in double brackets: assertz((Head :- Body)).";

const PERHAPS_A_FACT: &str =
    "  The prompt takes queries. To add a fact, use assertz(Fact), [user] or a file.\n";

pub(super) fn run(session: &mut Session, arguments: &Arguments) -> Step {
    let on_terminal = io::stdin().is_terminal();
    let colour = on_terminal && wants_colour(&io::stdout());
    let mut toplevel = Toplevel {
        session,
        on_terminal,
        colour,
        answers: arguments.answers,
        has_prompted: false,
        is_spoilt: false,
    };
    if on_terminal {
        signals::set_has_prompt(true);
    }
    if on_terminal && !arguments.quiet {
        let version = env!("CARGO_PKG_VERSION");
        toplevel.session.remark(&format!(
            "caprolog {version}. End a query with a full stop. Try help(append). Ctrl-D exits.\n\n"
        ));
    }
    let edits = on_terminal && !arguments.no_tty && terminal::can_edit();
    if edits { toplevel.converse() } else { toplevel.read_stream() }
}

/// As read, where it starts, and its text if it has a syntax error.
type Query = (Read, Position, String);

struct Toplevel<'a> {
    session: &'a mut Session,
    on_terminal: bool,
    colour: bool,
    /// How many to print for a piped query.
    answers: usize,
    /// Whether a prompt on the screen still waits for its query.
    has_prompted: bool,
    /// Whether the query that is being read has a byte that could not be decoded.
    is_spoilt: bool,
}

/// What to do about an answer that may not be the last.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Next,
    All,
    InFull,
    Stop,
}

impl Toplevel<'_> {
    /// Takes queries from the line editor.
    fn converse(&mut self) -> Step {
        let terminal =
            Terminal::open(&mut self.session.runner.machine, self.session.output.clone())
                .map_err(|error| self.unreadable(&error))?;
        loop {
            self.start_line()?;
            match terminal.read_query(self.session.machine()) {
                Ok(Some((read, text))) => {
                    self.forgiving(|it| it.respond(read, "query", &text, 1))?
                }
                Ok(None) => return Ok(()),
                Err(error) if terminal::is_bad_byte(&error) => {
                    self.session.complain(Severity::Warning, NOT_UTF8.into());
                }
                Err(error) => return Err(self.unreadable(&error)),
            }
            discard_line(self.session.machine(), false);
        }
    }

    /// Only what is printed by loading and by piped queries decides the exit status.
    fn forgiving<T>(&mut self, work: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        let messages = self.session.machine().state::<Messages>();
        let counts = (messages.errors_printed, messages.warnings_counted);
        let outcome = work(self)?;
        if self.on_terminal {
            let messages = self.session.machine().state::<Messages>();
            (messages.errors_printed, messages.warnings_counted) = counts;
        }
        Ok(outcome)
    }

    fn unreadable(&mut self, cause: &dyn std::fmt::Display) -> Exit {
        self.session.complain(Severity::Error, format!("cannot read from the terminal: {cause}"));
        Exit::Status(1)
    }

    /// Takes queries from `user_input`: a pipe, a file, or a terminal without the editor.
    fn read_stream(&mut self) -> Step {
        while self.forgiving(Self::take_query)? {}
        if self.on_terminal { self.session.print("\n") } else { Ok(()) }
    }

    /// Returns whether there may be more. A query that a bad byte has spoilt is skipped.
    fn take_query(&mut self) -> Step<bool> {
        let unread = unread_text(self.session.machine()).len();
        let error = match self.prompt_and_read()? {
            Ok(Some((Read::End | Read::NeedMore, ..))) => return Ok(false),
            Ok(query) => {
                discard_line(self.session.machine(), true);
                self.is_spoilt = false;
                if let Some((read, start, text)) = query {
                    let (source, line) =
                        if self.on_terminal { ("query", 1) } else { ("user_input", start.line) };
                    self.respond(read, source, &text, line)?;
                }
                return Ok(true);
            }
            Err(error) => error,
        };
        let m = &mut self.session.runner.machine;
        let text = unread_text(m);
        let is_bad_byte = text.len() > unread && text.ends_with(char::REPLACEMENT_CHARACTER);
        let verdict = match error {
            Throw::Event => self.session.handle_event()?,
            Throw::Stop(Stop::Interrupt) if self.on_terminal => {
                let length = text.len();
                m.world
                    .streams
                    .get_mut(StreamId::USER_INPUT)
                    .into_iter()
                    .for_each(|it| it.consume(length));
                self.is_spoilt = false;
                return self.session.print("\n").map(|()| true);
            }
            Throw::Ball(_) if is_bad_byte => {
                let last = tokens(text).last().map(|it| it.0);
                let is_in_comment = matches!(last, Some(Token::Comment | Token::UnclosedComment));
                if is_in_comment || std::mem::replace(&mut self.is_spoilt, true) {
                    return Ok(true);
                }
                let outcome = outcome_of(m, error);
                self.session.conclude(outcome)?
            }
            _ => {
                let outcome = outcome_of(m, error);
                return self.session.conclude(outcome).map(|_| false);
            }
        };
        if verdict == Verdict::Raised && !self.on_terminal {
            self.session.after_error()?;
        }
        Ok(true)
    }

    /// The stream writes its prompts as it needs lines, and only if it is a terminal.
    fn prompt_and_read(&mut self) -> Step<Result<Option<Query>, Throw>> {
        if self.on_terminal {
            self.start_line()?;
            discard_line(self.session.machine(), true);
        }
        let m = &mut self.session.runner.machine;
        let is_fresh = !std::mem::take(&mut self.has_prompted) && unread_text(m).trim().is_empty();
        let first = Some(if is_fresh { terminal::prompt(m) } else { String::new() });
        let prompt = std::mem::replace(&mut m.world.streams.prompt, "|    ".into());
        let next_prompt = std::mem::replace(&mut m.world.streams.next_prompt, first);
        let read = match self.is_spoilt {
            true => skip_query(m, self.on_terminal).map(|()| None),
            false => read_from(m, StreamId::USER_INPUT).map(Some),
        };
        (m.world.streams.prompt, m.world.streams.next_prompt) = (prompt, next_prompt);
        self.has_prompted = matches!(read, Err(Throw::Event));
        if self.on_terminal
            && let Some(output) = m.world.streams.get_mut(StreamId::USER_OUTPUT)
        {
            // The terminal has echoed the Enter key, wherever the output goes. After an event, the
            // prompt is still the one to answer.
            output.set_column(0);
        }
        Ok(read)
    }

    fn respond(&mut self, read: Read, source: &str, text: &str, line: usize) -> Step {
        let m = self.session.machine();
        let verdict = match read {
            Read::End | Read::NeedMore => return Ok(()),
            Read::Term(query) if query.term == known::END_OF_FILE.cell() => {
                return Err(Exit::Plain);
            }
            Read::Term(query) if is_rule(m, query.term) => {
                self.session.complain(Severity::Error, NOT_A_QUERY.into());
                Verdict::Raised
            }
            Read::Term(query) => self.solve(query)?,
            Read::Error(error) => {
                report(m, Diagnostic::syntax(source, text, &error, line));
                Verdict::Raised
            }
        };
        if verdict == Verdict::Raised {
            if !self.on_terminal {
                return self.session.after_error();
            }
            self.session.print("\n")?;
        }
        Ok(())
    }

    fn solve(&mut self, query: ReadTerm) -> Step<Verdict> {
        let m = self.session.machine();
        let goal = match answers::recall(m, &query) {
            Ok(term) => without_prompt(m, term),
            Err(error) => {
                let outcome = outcome_of(m, error);
                return self.session.conclude(outcome);
            }
        };
        let goal = query.query(m, goal);
        let may_be_fact = self.on_terminal && is_unknown_and_ground(m, goal);
        let (names, values): (Vec<_>, Vec<_>) =
            query.variables.into_iter().map(|it| (it.name, it.cell)).unzip();
        let (goal, answer) = prompt::goal_with_answer(m, goal, &values);
        self.session.start(goal, answer);

        let (outcome, ending) =
            self.show_answers(&names).inspect_err(|_| _ = self.session.runner.finish())?;
        self.session.print(&ending)?;
        let verdict = self.session.conclude(outcome)?;
        if verdict == Verdict::Raised && may_be_fact {
            self.session.remark(PERHAPS_A_FACT);
        }
        Ok(verdict)
    }

    /// Returns the last outcome, and the text that closes the answers.
    fn show_answers(&mut self, names: &[String]) -> Step<(Outcome, String)> {
        let usual_depth = if self.on_terminal { SHOWN_DEPTH } else { 0 };
        let mut max_depth = answer_depth(self.session.machine()).unwrap_or(usual_depth);
        let mut wanted = if self.on_terminal { 1 } else { self.answers };
        loop {
            let outcome = self.session.runner.next_solution();
            let more = match outcome {
                Outcome::Solution { more } => more,
                Outcome::Failure => {
                    self.start_line()?;
                    return Ok((
                        outcome,
                        self.styled("false.", Style::new().bold().red()) + "\n\n",
                    ));
                }
                _ => return Ok((outcome, String::new())),
            };
            wanted = wanted.saturating_sub(1);
            let m = self.session.machine();
            answers::remember(m, names, m.kept());
            loop {
                let m = self.session.machine();
                let text = match bindings::write(m, names, m.kept(), max_depth) {
                    Ok(text) if text.is_empty() => self.styled("true", Style::new().bold()),
                    Ok(text) => text,
                    Err(error) => return Ok((outcome_of(m, error), String::new())),
                };
                self.start_line()?;
                self.session.print(&text)?;
                if !more {
                    return Ok((outcome, format!("{}\n\n", bindings::full_stop(&text))));
                }
                self.session.print(" ")?;
                let is_typed_out = wanted == 0 && self.echoes_keys();
                match if wanted > 0 { Choice::Next } else { self.choose()? } {
                    Choice::Stop => return Ok((outcome, ".\n\n".into())),
                    Choice::InFull => max_depth = 0,
                    choice => {
                        wanted = if choice == Choice::All { usize::MAX } else { wanted };
                        break self.session.print(if is_typed_out { "" } else { ";\n" })?;
                    }
                }
            }
        }
    }

    fn choose(&mut self) -> Step<Choice> {
        while self.on_terminal {
            let m = self.session.machine();
            // Handlers wait, since the open query has the machine.
            let events = std::mem::take(&mut m.budget.events);
            let key = m.read_key();
            m.budget.events = events;
            match key {
                Ok(Some(';' | ' ' | 'n' | '\t')) => return Ok(Choice::Next),
                Ok(Some('a')) => return Ok(Choice::All),
                Ok(Some('w')) => return Ok(Choice::InFull),
                Ok(Some('\r' | '.' | 'q') | None) | Err(_) => break,
                Ok(_) => self.session.print(KEYS)?,
            }
        }
        Ok(Choice::Stop)
    }

    /// Whether a key and its Enter show among the answers by themselves.
    fn echoes_keys(&mut self) -> bool {
        matches!(self.session.machine().state::<Console>().keys, Keys::Lines)
            && io::stdout().is_terminal()
    }

    fn start_line(&mut self) -> Step {
        let output = self.session.machine().world.streams.get(StreamId::USER_OUTPUT);
        let in_line = output.is_some_and(|stream| stream.position().column > 0);
        self.session.print(if in_line { "\n" } else { "" })
    }

    fn styled(&self, text: &str, style: Style) -> String {
        style.force_styling(self.colour).apply_to(text).to_string()
    }
}

/// Reads past a query that has a bad byte; on a terminal, past the line.
fn skip_query(m: &mut Machine, on_terminal: bool) -> Result<(), Throw> {
    loop {
        // As a symbol, the byte's stand-in would join a full stop. These letters are as long.
        let text = unread_text(m).replace(char::REPLACEMENT_CHARACTER, "bad");
        let end = match on_terminal {
            true => text.strip_suffix('\n').map(str::len),
            false => tokens(&text).find(|it| it.0 == Token::End).map(|it| it.1.end),
        };
        m.world.streams.next_prompt = Some(String::new());
        if end.is_some_and(|it| it < text.len()) || !m.fill(StreamId::USER_INPUT)? {
            m.stream(StreamId::USER_INPUT)?.consume(end.unwrap_or(text.len()));
            return Ok(());
        }
    }
}

fn unread_text(m: &Machine) -> &str {
    m.world.streams.get(StreamId::USER_INPUT).map_or("", |input| input.buffered())
}

/// Drops what is left of the input line, so that the next read starts on the next one.
fn discard_line(m: &mut Machine, only_if_blank: bool) {
    if let Some(input) = m.world.streams.get_mut(StreamId::USER_INPUT)
        && let Some(line) = input.buffered().split_inclusive('\n').next()
        && (!only_if_blank || line.trim().is_empty())
    {
        input.consume(line.len());
    }
}

/// For an error that the toplevel met by itself, outside the machine's run loop.
fn outcome_of(m: &mut Machine, error: Throw) -> Outcome {
    let formal = match error {
        Throw::Stop(stop) => return Outcome::Stopped(stop),
        Throw::Ball(ball) => return Outcome::Exception(m.save(ball)),
        Throw::Error(formal) => formal,
        Throw::Memory | Throw::Alarm | Throw::Event => {
            let error = m.resource_error("memory");
            return outcome_of(m, error);
        }
    };
    let arguments = [formal, m.new_var()];
    let ball = m.structure(known::ERROR, &arguments);
    Outcome::Exception(m.save(ball))
}

fn is_unknown_and_ground(m: &mut Machine, goal: Cell) -> bool {
    let is_control = |it: &Functor| [known::QUALIFIED, known::CONS].contains(it);
    let functor = m.functor(goal).filter(|it| it.arity() > 0 && !is_control(it));
    let module = *m.world.source_module;
    // Any other hint fits better.
    let is_a_mystery =
        |it| m.lookup(module, it) == Ok(None) && suggest::hints(m, module, it).is_empty();
    functor.is_some_and(is_a_mystery) && m.is_ground(goal)
}
