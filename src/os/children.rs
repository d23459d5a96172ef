//! The processes that an engine has started.
//!
//! A thread reaps each child, so none stays a zombie if the program forgets it or the engine ends.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::path::Path;
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// What one of a child's standard streams is connected to.
pub(crate) enum Connection {
    Inherit,
    Null,
    OurOutput,
    OurErrors,
    File(File),
    Reader(PipeReader),
    Writer(PipeWriter),
}

impl From<Connection> for Stdio {
    fn from(connection: Connection) -> Stdio {
        match connection {
            Connection::Inherit => Stdio::inherit(),
            Connection::Null => Stdio::null(),
            Connection::OurOutput => io::stdout().into(),
            Connection::OurErrors => io::stderr().into(),
            Connection::File(file) => file.into(),
            Connection::Reader(pipe) => pipe.into(),
            Connection::Writer(pipe) => pipe.into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exit(i32),
    #[cfg_attr(not(unix), allow(dead_code))]
    Killed(i32),
}

impl From<ExitStatus> for Ending {
    fn from(status: ExitStatus) -> Ending {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Ending::Killed(signal);
        }
        Ending::Exit(status.code().unwrap_or(1))
    }
}

#[derive(Clone)]
pub(crate) struct Child(Arc<Mutex<process::Child>>);

impl Child {
    /// A `detached` child leads a process group of its own, out of reach of the terminal's signals.
    pub(crate) fn start(
        mut command: Command,
        directory: &Path,
        [input, output, errors]: [Connection; 3],
        detached: bool,
    ) -> io::Result<Child> {
        if detached {
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            #[cfg(not(unix))]
            return Err(io::ErrorKind::Unsupported.into());
        }
        command.current_dir(directory).stdin(input).stdout(output).stderr(errors);
        let child = Child(Arc::new(Mutex::new(command.spawn()?)));
        let watched = child.clone();
        let reaper = std::thread::Builder::new().stack_size(1 << 16).spawn(move || {
            while let Ok(None) = watched.ending() {
                std::thread::sleep(Duration::from_millis(50));
            }
        });
        reaper.inspect_err(|_| child.end())?;
        Ok(child)
    }

    fn lock(&self) -> MutexGuard<'_, process::Child> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn id(&self) -> u32 {
        self.lock().id()
    }

    /// `None` while it runs.
    pub(crate) fn ending(&self) -> io::Result<Option<Ending>> {
        Ok(self.lock().try_wait()?.map(Ending::from))
    }

    pub(crate) fn end(&self) {
        let mut child = self.lock();
        // It may have ended by itself just now.
        let _ = child.kill().and_then(|()| child.wait());
    }

    /// Does nothing once it has ended, since its number may then be another process's.
    pub(crate) fn signal(&self, signal: i32) -> io::Result<()> {
        let mut child = self.lock();
        match child.try_wait()? {
            Some(_) => Ok(()),
            None if cfg!(unix) => send_signal(child.id(), signal, false),
            None => child.kill(),
        }
    }
}

/// A child that is waited for when the last of its pipes is closed.
pub(crate) struct Piped {
    pub(crate) child: Child,
    /// The program's name, if a status other than 0 is an error.
    pub(crate) must_succeed: Option<String>,
}

#[derive(Default)]
pub(crate) struct Children {
    /// Those that the program has yet to wait for.
    pub(crate) by_id: BTreeMap<u32, Child>,
    /// By the numbers of their streams.
    pub(crate) by_pipe: BTreeMap<usize, Arc<Piped>>,
}

impl Children {
    pub(super) fn bytes(&self) -> usize {
        128 * (self.by_id.len() + self.by_pipe.len())
    }
}

#[cfg(unix)]
pub(crate) use unix::{send_signal, set_priority, signal_number};

#[cfg(unix)]
mod unix {
    use std::io;

    use rustix::process::{Pid, Signal, kill_process, kill_process_group, setpriority_process};

    fn pid(id: u32) -> io::Result<Pid> {
        Ok(id.try_into().ok().and_then(Pid::from_raw).ok_or(rustix::io::Errno::SRCH)?)
    }

    pub(crate) fn send_signal(id: u32, signal: i32, to_group: bool) -> io::Result<()> {
        let id = pid(id)?;
        Ok(match Signal::from_named_raw(signal) {
            // To the system, the group 1 means every process.
            _ if to_group && id.is_init() => Err(rustix::io::Errno::PERM),
            Some(signal) if to_group => kill_process_group(id, signal),
            Some(signal) => kill_process(id, signal),
            None if signal == 0 && to_group => rustix::process::test_kill_process_group(id),
            None if signal == 0 => rustix::process::test_kill_process(id),
            None => Err(rustix::io::Errno::INVAL),
        }?)
    }

    pub(crate) fn set_priority(id: u32, priority: i32) -> io::Result<()> {
        match setpriority_process(Some(pid(id)?), priority) {
            Ok(()) | Err(rustix::io::Errno::SRCH) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    pub(crate) fn signal_number(name: &str) -> Option<i32> {
        use Signal as S;
        #[rustfmt::skip]
        const SIGNALS: &[(&str, Signal)] = &[
            ("abrt", S::ABORT), ("alrm", S::ALARM), ("bus", S::BUS), ("chld", S::CHILD),
            ("cont", S::CONT), ("fpe", S::FPE), ("hup", S::HUP), ("ill", S::ILL), ("int", S::INT),
            ("kill", S::KILL), ("pipe", S::PIPE), ("quit", S::QUIT), ("segv", S::SEGV),
            ("stop", S::STOP), ("term", S::TERM), ("trap", S::TRAP), ("tstp", S::TSTP),
            ("ttin", S::TTIN), ("ttou", S::TTOU), ("usr1", S::USR1), ("usr2", S::USR2),
            ("winch", S::WINCH),
        ];
        SIGNALS.iter().find(|it| it.0 == name).map(|it| it.1.as_raw())
    }
}

#[cfg(not(unix))]
pub(crate) fn send_signal(_: u32, _: i32, _: bool) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(not(unix))]
pub(crate) fn set_priority(_: u32, _: i32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Without signals, each way of ending a process is the same.
#[cfg(not(unix))]
pub(crate) fn signal_number(name: &str) -> Option<i32> {
    matches!(name, "term" | "kill" | "int").then_some(9)
}
