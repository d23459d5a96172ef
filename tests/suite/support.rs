//! Helpers that the tests share.

use caprolog::{Answer, Engine, Error, Goal, View};

/// Runs every row on one new engine. See `check_on`.
#[track_caller]
pub fn check(rows: &[(&str, &str)]) {
    check_on(&mut Engine::new(), rows);
}

/// Runs each query and reports all rows whose outcome differs.
///
/// An outcome is all the answers, such as `X = 1, Y = f(a,b) ; X = 2`, or `true`, `false`, or
/// `throws Formal`. Terms are written as by `writeq/1`.
#[track_caller]
pub fn check_on(engine: &mut Engine, rows: &[(&str, &str)]) {
    let mismatch = |&(query, expected): &(&str, &str)| {
        let found = outcome(engine, query);
        (found != expected).then(|| format!("?- {query}\nexpected: {expected}\n   found: {found}"))
    };
    assert_none(rows.iter().filter_map(mismatch));
}

#[track_caller]
pub fn assert_none(failures: impl IntoIterator<Item = String>) {
    let failures: Vec<String> = failures.into_iter().collect();
    assert!(failures.is_empty(), "{} failed:\n\n{}\n", failures.len(), failures.join("\n\n"));
}

pub fn outcome(engine: &mut Engine, goal: impl Goal) -> String {
    const MOST_ANSWERS: usize = 100;
    let describe = |answer: Result<Answer, Error>| match answer {
        Ok(answer) => answer.to_string(),
        Err(Error::Exception(ball)) => match ball.view() {
            View::Compound("error", [formal, _]) => format!("throws {formal}"),
            _ => format!("throws {ball}"),
        },
        Err(error) => error.to_string(),
    };
    let answers: Vec<String> = match engine.query(goal) {
        Ok(query) => query.take(MOST_ANSWERS).map(describe).collect(),
        Err(error) => vec![error.to_string()],
    };
    if answers.is_empty() { "false".into() } else { answers.join(" ; ") }
}

/// A new engine that has loaded this program.
#[track_caller]
pub fn engine_with(program: &str) -> Engine {
    let mut engine = Engine::new();
    engine.consult_str("test.pl", program).unwrap();
    engine
}

/// The first answer of a goal that has one.
#[track_caller]
pub fn first(engine: &mut Engine, goal: impl Goal) -> Answer {
    engine.query(goal).unwrap().next().expect("the goal succeeds").unwrap()
}

/// The error with which a goal ends before its first answer.
#[track_caller]
pub fn error_of(engine: &mut Engine, goal: impl Goal) -> Error {
    engine.query(goal).and_then(|mut query| query.next().transpose()).unwrap_err()
}

/// Runs work on a stack that recursion over a term or a text would overflow.
pub fn on_small_stack(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(256 << 10).spawn_scoped(scope, work).unwrap();
    });
}

#[cfg(feature = "cli")]
pub use binary::*;

#[cfg(feature = "cli")]
mod binary {
    use std::io::{Seek, Write};
    use std::path::{Path, PathBuf};
    use std::process::Command;

    /// The files of the project that match a pattern such as `docs/*.md`.
    pub fn project_files(pattern: &str) -> Vec<PathBuf> {
        let root = glob::Pattern::escape(env!("CARGO_MANIFEST_DIR"));
        glob::glob(&format!("{root}/{pattern}")).unwrap().map(Result::unwrap).collect()
    }

    /// An empty temporary folder to run the binary in.
    pub struct Folder(tempfile::TempDir);

    #[derive(Debug)]
    pub struct Run {
        /// `None` after a signal.
        pub status: Option<i32>,
        pub stdout: String,
        pub stderr: String,
    }

    impl Folder {
        pub fn with(files: &[(&str, &str)]) -> Folder {
            let folder = Folder(tempfile::tempdir().unwrap());
            files.iter().for_each(|(name, text)| folder.write(name, text));
            folder
        }

        pub fn path(&self) -> &Path {
            self.0.path()
        }

        pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
            let path = self.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, contents).unwrap();
        }

        pub fn command(&self, args: &[&str]) -> Command {
            let mut command = Command::new(env!("CARGO_BIN_EXE_caprolog"));
            command.args(args).current_dir(self.path());
            command.env("CAPROLOG_HISTORY", self.path().join("history"));
            command
        }

        /// The command, reading this text.
        pub fn piped(&self, args: &[&str], input: &str) -> Command {
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
            let mut command = self.command(args);
            command.stdin(file);
            command
        }

        pub fn run(&self, args: &[&str], input: &str) -> Run {
            let output = self.piped(args, input).output().unwrap();
            let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
            Run {
                status: output.status.code(),
                stdout: text(&output.stdout),
                stderr: text(&output.stderr),
            }
        }
    }
}
