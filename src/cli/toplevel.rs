//! The toplevel: reads queries from a terminal or a pipe, and prints their answers.

use std::io::{self, IsTerminal};
use std::sync::Arc;

use console::Style;

use super::arguments::Arguments;
use super::output::wants_colour;
use super::session::{Exit, Session, Step, Verdict};
use super::terminal::{self, Terminal};
use crate::api::bindings;
use crate::builtins::read_from;
use crate::machine::{Machine, Outcome};
use crate::report::{Diagnostic, Messages, Severity, report};
use crate::stream::StreamId;
use crate::syntax::{Read, ReadOptions, ReadTerm};
use crate::term::{Cell, Functor, Terms, Throw, known};

/// On a terminal, the elements or levels of an answer that are shown.
const SHOWN_DEPTH: usize = 200;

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
    let m = session.machine();
    let collect = Functor::new(*m.atoms.permanent("$answer"), 2);
    m.define_host(known::SYSTEM, collect, Arc::new(bindings::collect)).expect("the name is free");
    let on_terminal = io::stdin().is_terminal();
    let colour = on_terminal && wants_colour(&io::stdout());
    let mut toplevel = Toplevel { session, on_terminal, colour, answers: arguments.answers };
    if on_terminal { toplevel.converse(arguments.quiet) } else { toplevel.read_pipe() }
}

struct Toplevel<'a> {
    session: &'a mut Session,
    on_terminal: bool,
    colour: bool,
    /// How many to print for a piped query.
    answers: usize,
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
    fn converse(&mut self, quiet: bool) -> Step {
        let terminal =
            Terminal::open(&mut self.session.runner.machine, self.session.output.clone())
                .map_err(|error| self.unreadable(&error))?;
        if !quiet {
            let version = env!("CARGO_PKG_VERSION");
            self.session.remark(&format!(
                "caprolog {version}. End a query with a full stop. Try help(append). Ctrl-D exits.\n\n"
            ));
        }
        loop {
            self.start_line()?;
            let query = terminal.read_query(self.session.machine());
            let Some((read, text)) = query.map_err(|error| self.unreadable(&error))? else {
                return Ok(());
            };
            // Only the errors of loading and of piped queries decide the exit status.
            let errors = self.session.machine().state::<Messages>().errors_printed;
            self.respond(read, "query", &text, 1)?;
            self.session.machine().state::<Messages>().errors_printed = errors;
            discard_line(self.session.machine(), false);
        }
    }

    fn unreadable(&mut self, cause: &dyn std::fmt::Display) -> Exit {
        self.session.complain(Severity::Error, format!("cannot read from the terminal: {cause}"));
        Exit::Status(1)
    }

    fn read_pipe(&mut self) -> Step {
        loop {
            let m = self.session.machine();
            let options = ReadOptions::new(&m.flags);
            match read_from(m, StreamId::USER_INPUT, &options) {
                Ok((Read::End | Read::NeedMore, ..)) => return Ok(()),
                Ok((read, start, text)) => {
                    discard_line(m, true);
                    self.respond(read, "user_input", &text, start.line)?;
                }
                Err(error) => {
                    let outcome = outcome_of(m, error);
                    return self.session.conclude(outcome).map(drop);
                }
            }
        }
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
        let goal = without_prompt(m, query.term);
        let may_be_fact = self.on_terminal && is_unknown_and_ground(m, goal);
        let (names, values): (Vec<_>, Vec<_>) =
            query.variables.into_iter().map(|it| (it.name, it.cell)).unzip();
        let arguments = [m.list(&values), m.new_var()];
        let goals = [m.structure(known::CALL, &[goal]), m.compound("$answer", &arguments)];
        let goal = m.structure(known::COMMA, &goals);
        self.session.runner.start(goal, arguments[1]);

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
        let mut max_depth = if self.on_terminal { SHOWN_DEPTH } else { 0 };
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
                match if wanted > 0 { Choice::Next } else { self.choose()? } {
                    Choice::Stop => return Ok((outcome, ".\n\n".into())),
                    Choice::InFull => max_depth = 0,
                    choice => {
                        wanted = if choice == Choice::All { usize::MAX } else { wanted };
                        break self.session.print(";\n")?;
                    }
                }
            }
        }
    }

    fn choose(&mut self) -> Step<Choice> {
        while self.on_terminal && terminal::has_screen() {
            match terminal::read_key() {
                Ok(';' | ' ' | 'n' | '\t') => return Ok(Choice::Next),
                Ok('a') => return Ok(Choice::All),
                Ok('w') => return Ok(Choice::InFull),
                Ok('\r' | '.' | 'q' | '\x03' | '\x04') | Err(_) => break,
                Ok(_) => self.session.print(KEYS)?,
            }
        }
        Ok(Choice::Stop)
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

fn is_rule(m: &Machine, term: Cell) -> bool {
    let functor = m.functor(m.resolve(term));
    functor.is_some_and(|it| it.arity() == 2 && matches!(m.name(it.name()), ":-" | "-->" | "=>"))
}

/// A query that was pasted with its `?-`, or a directive, means the goal inside.
fn without_prompt(m: &mut Machine, term: Cell) -> Cell {
    let prefixes = [m.atoms.intern("?-"), known::NECK];
    prefixes.into_iter().find_map(|name| m.unpack(term, name)).map_or(term, |[goal]| goal)
}

fn is_unknown_and_ground(m: &mut Machine, goal: Cell) -> bool {
    let is_control = |it: &Functor| [known::QUALIFIED, known::CONS].contains(it);
    let functor = m.functor(goal).filter(|it| it.arity() > 0 && !is_control(it));
    m.is_ground(goal) && functor.is_some_and(|it| m.lookup(known::USER, it) == Ok(None))
}
