//! Waiting for other processes, and streams that lead to them.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use crate::machine::Machine;
use crate::os::Access;
use crate::os::children::{Child, Connection, Ending, Piped};
use crate::os::clock::{self, Instant};
use crate::stream::{Mode, Options, StreamId};
use crate::term::{Cell, Result, Throw, known};

impl Machine {
    /// The name of an environment variable.
    pub(crate) fn variable_name(&mut self, term: Cell) -> Result<String> {
        let name = self.text(term)?;
        if name.is_empty() || name.contains(['=', '\0']) {
            return Err(self.domain_error("variable_name", term));
        }
        Ok(name.to_string())
    }

    /// Shows what has been written, and lets a signal end the wait in order.
    pub(crate) fn prepare_to_wait(&mut self) -> Result<()> {
        self.world.streams.guard_exit();
        self.flush(StreamId::USER_OUTPUT)
    }

    /// `None` if `gives_up` says so first.
    pub(crate) fn await_child(
        &mut self,
        child: &Child,
        gives_up: impl Fn(&mut Machine, Duration) -> bool,
    ) -> Result<Option<Ending>> {
        const NAP: Duration = Duration::from_millis(10);
        let started = Instant::now();
        loop {
            let ending = child.ending().map_err(|error| self.system_error(&error))?;
            if ending.is_some() || gives_up(self, started.elapsed()) {
                return Ok(ending);
            }
            self.check_limits()?;
            clock::sleep(NAP.min(started.elapsed() / 4));
        }
    }

    /// Waits for a child that the program has no handle on. A limit or an interrupt kills it.
    /// If there are other threads, the wait is left to a woken goal.
    pub(crate) fn finish_child(&mut self, piped: Piped, status: Cell) -> Result<bool> {
        if self.has_other_threads() {
            let handle = self.atoms.new_handle("process", Arc::new(piped), 0);
            let goal =
                [self.atom("$threads"), self.compound("await_child", &[handle.cell(), status])];
            let goal = self.structure(known::COLON, &goal);
            self.wake(Cell::NIL, goal);
            return Ok(true);
        }
        let ending =
            self.await_child(&piped.child, |_, _| false).inspect_err(|_| piped.child.end())?;
        self.conclude_child(&piped, ending.unwrap_or(Ending::Exit(0)), status)
    }

    pub(crate) fn conclude_child(
        &mut self,
        piped: &Piped,
        ending: Ending,
        status: Cell,
    ) -> Result<bool> {
        // A command that a signal ended has no status of its own.
        let code = if let Ending::Exit(code) = ending { code } else { 1 };
        match &piped.must_succeed {
            Some(program) if code != 0 => {
                let details = [self.atom(program), self.ending_term(ending)];
                Err(Throw::Error(self.compound("process_error", &details)))
            }
            _ => Ok(self.unify(status, Cell::small(code.into()))),
        }
    }

    /// Waits for the process, unless a stream still leads to it.
    pub(crate) fn finish_piped(&mut self, piped: Arc<Piped>) -> Result<()> {
        let status = self.new_var();
        Arc::into_inner(piped).map_or(Ok(()), |piped| self.finish_child(piped, status).map(drop))
    }

    /// Waits for the process whose last pipe this stream was, if there is one.
    pub(crate) fn after_closing(&mut self, id: StreamId) -> Result<()> {
        let piped = self.world.os.children.by_pipe.remove(&id.0);
        piped.map_or(Ok(()), |piped| self.finish_piped(piped))
    }

    pub(crate) fn ending_term(&mut self, ending: Ending) -> Cell {
        match ending {
            Ending::Exit(code) => self.compound("exit", &[Cell::small(code.into())]),
            Ending::Killed(signal) => self.compound("killed", &[Cell::small(signal.into())]),
        }
    }

    #[cold]
    pub(crate) fn system_error(&mut self, error: &io::Error) -> Throw {
        let formal = Throw::Error(self.atom("system_error"));
        self.explained(formal, &super::streams::reason(error))
    }

    /// Runs a line in the shell.
    pub(crate) fn start_shell(&mut self, line: Cell, streams: [Connection; 3]) -> Result<Child> {
        let text = self.text(line)?;
        self.prepare_to_wait()?;
        let os = &self.world.os;
        let child =
            Child::start(os.environment.shell(&text), &os.absolute_path(""), streams, false);
        child.map_err(|error| self.file_error("execute", "shell", line, &error))
    }

    /// Opens `pipe(Line)`.
    pub(crate) fn open_pipe(
        &mut self,
        line: Cell,
        mode: Mode,
        options: Options,
    ) -> Result<StreamId> {
        use Connection::{Inherit, Reader, Writer};
        if !self.world.os.grants.allows(Access::Process) {
            return Err(self.refuse_access(Access::Process));
        }
        self.ensure_not_full()?;
        let (reader, writer) =
            io::pipe().map_err(|error| self.file_error("open", "source_sink", line, &error))?;
        let (child, id) = if mode == Mode::Read {
            let child = self.start_shell(line, [Inherit, Writer(writer), Inherit])?;
            (child, self.world.streams.read_pipe(reader, options))
        } else {
            let child = self.start_shell(line, [Reader(reader), Inherit, Inherit])?;
            (child, self.world.streams.write_pipe(writer, options))
        };
        self.world.os.children.by_pipe.insert(id.0, Arc::new(Piped { child, must_succeed: None }));
        Ok(id)
    }
}
