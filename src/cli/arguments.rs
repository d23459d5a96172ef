//! The command line: options, files, and the words that belong to the program.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{CommandFactory, Parser, ValueEnum, ValueHint};
use clap_complete::Shell;

use super::script::is_script;

const AFTER_HELP: &str = "\
Examples:
  caprolog family.pl                     load a file and start the prompt
  caprolog family.pl -g 'parent(X, bo)'  run a goal and exit
  caprolog -g save_the_goat              solve the ferryman's puzzle

A script, which starts with #! or declares initialization(Goal, main), gets every word after its name.

Exit status:
  0    every goal succeeded
  1    a goal failed, a file is missing, or an error was printed
  2    a goal raised an error, or the command line is wrong
  141  the reader of standard output went away";

/// A fast Prolog that runs programs written for SWI-Prolog.
#[derive(Parser)]
#[command(name = "caprolog", version, after_help = AFTER_HELP, args_override_self = true)]
#[command(override_usage = "caprolog [OPTIONS] [FILE...] [-- ARG...]")]
pub(super) struct Arguments {
    /// Run GOAL once after loading, then exit; may be repeated
    #[arg(short = 'g', value_name = "GOAL", allow_hyphen_values = true)]
    pub(super) goals: Vec<String>,

    /// Enter the toplevel after the -g goals
    #[arg(short = 'i')]
    pub(super) interactive: bool,

    /// How many answers to print for each query from a pipe or a file
    #[arg(long, value_name = "N|all", default_value = "1", value_parser = answer_count)]
    pub(super) answers: usize,

    /// At exit, print inferences, time and peak memory on standard error
    #[arg(long)]
    pub(super) stats: bool,

    /// Load the files, look for mistakes as check/0 does, and exit with 1 after any warning
    #[arg(long, conflicts_with_all = ["goals", "interactive", "toplevel", "on_warning"])]
    pub(super) check: bool,

    /// Start in debug mode: an error shows every caller with its arguments
    #[arg(long)]
    pub(super) debug: bool,

    /// At exit, print on standard error the predicates that took the most time
    #[arg(long)]
    pub(super) profile: bool,

    /// Profile, and write the stacks to FILE for a flame graph
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) profile_stacks: Option<PathBuf>,

    /// The memory that the program may use, such as 512m or 4g [default: 1g]
    #[arg(long, visible_alias = "stack-limit", alias = "stack_limit", value_name = "SIZE", value_parser = size)]
    pub(super) memory_limit: Option<usize>,

    /// The time that each goal, query or load may run
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(super) time_limit: Option<Duration>,

    /// Follow ISO/IEC 13211-1 strictly
    #[arg(long)]
    pub(super) iso: bool,

    /// Only interpret: compile nothing to machine code
    #[arg(long)]
    pub(super) no_native: bool,

    /// Compile each predicate to machine code at its first call, not only those that are hot
    #[cfg(feature = "native")]
    #[arg(long, value_name = "always", value_parser = ["always"], hide_possible_values = true)]
    #[arg(conflicts_with = "no_native")]
    pub(super) native: Option<String>,

    /// Print a completion script for SHELL and exit
    #[arg(long, value_name = "SHELL")]
    pub(super) completions: Option<Shell>,

    /// Files to load; the first other word and all after it go to the flag argv
    #[arg(value_name = "FILE", trailing_var_arg = true, value_hint = ValueHint::FilePath)]
    words: Vec<OsString>,

    /// Run GOAL instead of the toplevel
    #[arg(short = 't', value_name = "GOAL", help_heading = "As in swipl")]
    pub(super) toplevel: Option<String>,

    /// Print no banner and no informational messages
    #[arg(short = 'q', long, help_heading = "As in swipl")]
    pub(super) quiet: bool,

    /// Load FILE first; `none` loads nothing
    #[arg(short = 'f', value_name = "FILE", help_heading = "As in swipl")]
    init_file: Option<PathBuf>,

    /// Load FILE; may be repeated
    #[arg(short = 's', value_name = "FILE", help_heading = "As in swipl")]
    scripts: Vec<PathBuf>,

    /// Load FILE, and do not run any initialization(Goal, main); may be repeated
    #[arg(short = 'l', value_name = "FILE", help_heading = "As in swipl")]
    libraries: Vec<PathBuf>,

    /// No effect: arithmetic is always compiled
    #[arg(short = 'O', help_heading = "As in swipl")]
    optimise: bool,

    /// What a printed error does
    #[arg(long, value_name = "ACTION", default_value = "status", help_heading = "As in swipl")]
    pub(super) on_error: Reaction,

    /// What a printed warning does
    #[arg(long, value_name = "ACTION", default_value = "print", help_heading = "As in swipl")]
    pub(super) on_warning: Reaction,

    /// Read whole lines from the terminal: no line editor and no single keys
    #[arg(long, help_heading = "As in swipl")]
    pub(super) no_tty: bool,

    /// Handle no signal unless the program asks to: Ctrl-C ends the process at once
    #[arg(long, alias = "nosignals", help_heading = "As in swipl")]
    pub(super) no_signals: bool,

    #[arg(skip)]
    files: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Reaction {
    Print,
    Status,
    Halt,
}

impl Reaction {
    pub(super) fn name(self) -> &'static str {
        match self {
            Reaction::Print => "print",
            Reaction::Status => "status",
            Reaction::Halt => "halt",
        }
    }
}

impl Arguments {
    /// clap stops at the first word that is no option. Where that is a file, options may follow,
    /// so the line is parsed again without it.
    pub(super) fn from_words(words: impl Iterator<Item = OsString>) -> clap::error::Result<Self> {
        let mut line: Vec<OsString> = words.collect();
        let mut files = Vec::new();
        loop {
            let mut arguments = Arguments::try_parse_from(&line)?;
            line.truncate(line.len() - arguments.words.len());
            let mut words = std::mem::take(&mut arguments.words).into_iter().peekable();
            let mut in_arguments = line.last().is_some_and(|word| word == "--");
            while !in_arguments
                && let Some(file) = words.next_if(|word| files.is_empty() || is_source(word))
            {
                in_arguments = words.peek().is_some() && is_script(file.as_ref());
                in_arguments |= words.next_if(|word| word == "--").is_some();
                files.push(file.into());
            }
            if in_arguments || !words.peek().is_some_and(|word| is_option(word)) {
                return Ok(Arguments { files, words: words.collect(), ..arguments });
            }
            line.extend(words);
        }
    }

    /// The files to load, in order.
    pub(super) fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        let init_file = self.init_file.iter().filter(|file| file.as_os_str() != "none");
        init_file.chain(&self.scripts).chain(&self.libraries).chain(&self.files)
    }

    pub(super) fn runs_main(&self) -> bool {
        self.libraries.is_empty()
    }

    /// Whether the toplevel is to follow, as far as can be told before loading.
    pub(super) fn leads_to_toplevel(&self) -> bool {
        let is_batch =
            || !self.goals.is_empty() || self.runs_main() && self.sources().any(|it| is_script(it));
        self.toplevel.as_ref().is_none_or(|goal| goal == "prolog")
            && (self.interactive || !is_batch())
    }

    pub(super) fn for_program(&self) -> &[OsString] {
        &self.words
    }
}

fn is_source(word: &OsStr) -> bool {
    let extension = Path::new(word).extension().and_then(OsStr::to_str);
    matches!(extension, Some("pl" | "plt" | "pro")) && !is_option(word)
}

/// A negative number is a word for the program.
fn is_option(word: &OsStr) -> bool {
    matches!(word.as_encoded_bytes(), [b'-', next, ..] if !next.is_ascii_digit())
}

fn answer_count(text: &str) -> Result<usize, &'static str> {
    match text {
        "all" => Ok(usize::MAX),
        _ => text.parse().map(NonZeroUsize::get).map_err(|_| "expected a positive number or `all`"),
    }
}

fn size(text: &str) -> Result<usize, String> {
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(bytes @ 1..) => Ok(usize::try_from(bytes).unwrap_or(usize::MAX)),
        _ => Err("expected a size above zero, such as 512m or 4g".into()),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above zero")
}

pub(super) fn print_completions(shell: Shell) -> u8 {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "caprolog", &mut script);
    match io::stdout().write_all(&script) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let _ = writeln!(io::stderr(), "error: cannot write the script: {error}");
            1
        }
        _ => 0,
    }
}
