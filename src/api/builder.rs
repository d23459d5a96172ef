//! The settings of a new engine.

use std::fmt;
use std::io::{Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use super::runner::Runner;
use super::{Engine, assembly};
use crate::os::Access;
use crate::term::Watch;

/// Sets up an [`Engine`]: its dialect, what it may touch, and its limits.
///
/// ```
/// use std::time::Duration;
/// use caprolog::{Access, Engine};
///
/// let engine = Engine::builder()
///     .allow(Access::Files)
///     .capture_output()
///     .memory_limit(64 << 20)
///     .time_limit(Duration::from_secs(2))
///     .build();
/// ```
#[derive(Default)]
#[must_use]
pub struct Builder {
    iso: bool,
    only_interprets: bool,
    grants: Vec<Access>,
    input: Option<Box<dyn Read + Send>>,
    output: Output,
    error_output: Option<Box<dyn Write + Send>>,
    memory_limit: Option<usize>,
    inference_limit: Option<u64>,
    time_limit: Option<Duration>,
    cores: Option<usize>,
    is_unbuffered: bool,
    watch: Option<Watch>,
}

#[derive(Default)]
enum Output {
    #[default]
    Standard,
    Captured,
    Writer(Box<dyn Write + Send>),
}

impl Engine {
    /// An engine with no access to files, processes or the environment, an empty input, the
    /// process's standard output, and 1 GiB of memory.
    #[must_use]
    pub fn new() -> Engine {
        Engine::builder().build()
    }

    /// Starts to set up an engine with other settings than [`Engine::new`] has.
    pub fn builder() -> Builder {
        Builder::default()
    }
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

impl Builder {
    /// Chooses strict ISO/IEC 13211-1 instead of the default dialect, which follows SWI-Prolog.
    pub fn iso(self, iso: bool) -> Builder {
        Builder { iso, ..self }
    }

    /// With `false`, the engine only interprets, and never asks for executable memory. By default
    /// it compiles hot predicates to machine code, if the crate has its feature `native`.
    pub fn native(self, native: bool) -> Builder {
        Builder { only_interprets: !native, ..self }
    }

    /// Grants one kind of access. Without it, such operations raise `permission_error`.
    pub fn allow(mut self, access: Access) -> Builder {
        self.grants.push(access);
        self
    }

    /// Gives the program a standard input, which is otherwise empty.
    /// No limit can end a call that blocks inside the reader.
    pub fn input(self, reader: impl Read + Send + 'static) -> Builder {
        Builder { input: Some(Box::new(reader)), ..self }
    }

    /// Sends standard output to a writer instead of the process's. It is flushed at each answer
    /// and at the end of each query or step, and forks share it.
    pub fn output(self, writer: impl Write + Send + 'static) -> Builder {
        Builder { output: Output::Writer(Box::new(writer)), ..self }
    }

    /// Hands standard output over as it is written, so that it keeps its order with the host's own.
    pub fn unbuffered(self) -> Builder {
        Builder { is_unbuffered: true, ..self }
    }

    /// Sends `user_error`, and so messages and the tracer, to a writer instead of the process's
    /// standard error. It is not buffered, and forks share it.
    pub fn error_output(self, writer: impl Write + Send + 'static) -> Builder {
        Builder { error_output: Some(Box::new(writer)), ..self }
    }

    /// Keeps standard output for [`Engine::take_output`], and `user_error` for
    /// [`Engine::take_error_output`] unless it has a writer. Both count against the memory limit.
    pub fn capture_output(self) -> Builder {
        Builder { output: Output::Captured, ..self }
    }

    /// Limits the bytes held in stacks, clauses, atoms, big numbers, collected solutions and
    /// captured output; 1 GiB by default. Exceeding it raises a catchable `resource_error`.
    pub fn memory_limit(self, bytes: usize) -> Builder {
        Builder { memory_limit: Some(bytes), ..self }
    }

    /// Limits the calls that each query or load may make, over all its answers.
    /// Exceeding it is an [`Error::Limit`](super::Error::Limit), which no program can catch.
    pub fn inference_limit(self, inferences: u64) -> Builder {
        Builder { inference_limit: Some(inferences), ..self }
    }

    /// Limits the time that each query or load may run. The time between answers does not count.
    /// Exceeding it is an [`Error::Limit`](super::Error::Limit), which no program can catch.
    pub fn time_limit(self, time: Duration) -> Builder {
        Builder { time_limit: Some(time), ..self }
    }

    /// Calls a closure about once in each period while a query or a load runs or sleeps, on the
    /// thread that runs it. If it gives `true` or panics, that is an
    /// [interrupt](super::InterruptHandle::interrupt). Forks share it.
    pub fn interrupt_if(
        self,
        period: Duration,
        must_stop: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Builder {
        let guarded = move || catch_unwind(AssertUnwindSafe(&must_stop)).unwrap_or(true);
        Builder { watch: Some(Watch::new(period, Arc::new(guarded))), ..self }
    }

    /// Lets `concurrent_maplist/3` and its kin use this many cores, each on a thread of its own;
    /// 0 means all that there are. By default they use one, and the engine starts no thread.
    pub fn cores(self, cores: usize) -> Builder {
        Builder { cores: Some(cores), ..self }
    }

    /// Makes the engine.
    #[must_use]
    pub fn build(self) -> Engine {
        let mut m = assembly::machine(self.iso);
        if self.only_interprets {
            m.world.native.forbid();
        }
        for access in self.grants {
            m.world.os.grants.allow(access);
        }
        if let Some(reader) = self.input {
            m.world.streams.set_standard_input(reader);
        }
        match self.output {
            Output::Standard => {}
            Output::Captured => m.world.streams.capture_output(),
            Output::Writer(writer) => m.world.streams.set_standard_output(writer, false),
        }
        if self.is_unbuffered {
            m.world.streams.unbuffer_standard_output();
        }
        m.budget.watch = self.watch;
        if let Some(writer) = self.error_output {
            m.world.streams.set_standard_error(writer);
        }
        if let Some(bytes) = self.memory_limit {
            m.budget.memory_limit = bytes;
        }
        m.world.cores = Some(self.cores.unwrap_or(1)).filter(|&it| it > 0);
        let mut runner = Runner::new(m);
        runner.inference_limit = self.inference_limit;
        runner.time_limit = self.time_limit;
        Engine::of(runner)
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder")
            .field("iso", &self.iso)
            .field("native", &!self.only_interprets)
            .field("grants", &self.grants)
            .field("memory_limit", &self.memory_limit)
            .field("inference_limit", &self.inference_limit)
            .field("time_limit", &self.time_limit)
            .field("cores", &self.cores.unwrap_or(1))
            .finish_non_exhaustive()
    }
}
