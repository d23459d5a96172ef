//! The `caprolog` command: its arguments, batch runs and the toplevel.

mod answers;
mod arguments;
mod completion;
mod editing;
mod highlight;
mod keys;
mod output;
mod progress;
mod script;
mod session;
mod signals;
mod terminal;
mod toplevel;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::time::Instant;

use arguments::Arguments;
use session::{Exit, Session, Step, Verdict};

use crate::load;

/// Runs the command, whose own name is the first word, and gives its exit status. It is public only
/// for `main.rs` and the Python package, and the process must end after it.
#[doc(hidden)]
#[must_use]
pub fn run_command_line(words: impl Iterator<Item = OsString>) -> u8 {
    let began = Instant::now();
    let arguments = Arguments::from_words(words).unwrap_or_else(|error| error.exit());
    if let Some(shell) = arguments.completions {
        return arguments::print_completions(shell);
    }
    let mut session = Session::new(&arguments);
    let is_profiled = arguments.profile || arguments.profile_stacks.is_some();
    if is_profiled {
        session.begin_profile();
    }
    let exit = run(&mut session, &arguments).err().unwrap_or(Exit::Plain);
    if is_profiled {
        session.report_profile(arguments.profile_stacks.as_deref());
    }
    session.end(exit, arguments.stats.then_some(began))
}

fn run(session: &mut Session, arguments: &Arguments) -> Step {
    let has_prompt = io::stdin().is_terminal() && arguments.leads_to_toplevel();
    signals::set_has_prompt(has_prompt);
    let skips_to_prompt = |session: &Session| has_prompt && session.was_interrupted;
    for file in arguments.sources() {
        session.consult(file)?;
        if skips_to_prompt(session) {
            return toplevel::run(session, arguments);
        }
    }
    if arguments.check {
        return session.check();
    }
    for goal in &arguments.goals {
        let verdict = session.run_text(goal)?;
        if !arguments.interactive {
            verdict.or_exit()?;
        } else if verdict != Verdict::Succeeded {
            break;
        }
    }
    if arguments.runs_main()
        && !skips_to_prompt(session)
        && let Some(goal) = load::take_main_goal(session.machine())
    {
        signals::set_has_prompt(has_prompt && arguments.interactive);
        let verdict = session.run_goal(goal)?;
        if !arguments.interactive {
            return verdict.or_exit();
        }
    }
    match arguments.toplevel.as_deref() {
        Some("prolog") => toplevel::run(session, arguments),
        Some(goal) => session.run_text(goal)?.or_exit(),
        None if arguments.goals.is_empty() || arguments.interactive => {
            toplevel::run(session, arguments)
        }
        None => Ok(()),
    }
}
