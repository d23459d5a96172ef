//! The built-ins of library(process).

use std::io::{self, ErrorKind, PipeReader, PipeWriter};
use std::sync::Arc;

use crate::builtins::args::{Purpose, TermOption, term_options};
use crate::machine::{Builtin, Machine};
use crate::os::children::{self, Child, Connection, Piped};
use crate::os::{Access, name_to_text, text_to_name};
use crate::stream::{Options, StreamId};
use crate::term::{Cell, Result, Terms, Throw, known};

pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det("$process_create", &["+File", "+Arguments", "+Options"], "", create)
        .needs(Access::Process),
    Builtin::det("$process_wait", &["+Id", "+Seconds", "-Status"], "", wait).needs(Access::Process),
    Builtin::det("$process_kill", &["+Id", "+Signal", "+ToGroup"], "", kill).needs(Access::Process),
    Builtin::det("$process_which", &["+Name", "-File"], "", |m, a| {
        let name = m.file_name(a[0])?;
        let Some(path) = m.world.os.find_program(&name) else { return Ok(false) };
        let file = m.path_atom(&path);
        Ok(m.unify(a[1], file))
    })
    .needs(Access::Process),
];

const STANDARD: [&str; 3] = ["stdin", "stdout", "stderr"];

/// Our end of a pipe.
enum End {
    Reader(PipeReader),
    Writer(PipeWriter),
}

struct Plan {
    connections: [Connection; 3],
    /// Each with the variable for its stream.
    pipes: Vec<(Cell, End, Options)>,
    /// The child's end of the pipe for one of its outputs, which the other may share.
    shared: Option<(Cell, PipeWriter)>,
}

fn create(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let program = m.path(a[0])?;
    let mut command = m.world.os.environment.command(&m.world.os.absolute_path(&program));
    for argument in m.expect_list(a[1])? {
        command.arg(text_to_name(&argument_text(m, argument)?));
    }
    let connections = [Connection::Inherit, Connection::Inherit, Connection::Inherit];
    let mut plan = Plan { connections, pipes: Vec::new(), shared: None };
    let (mut handle, mut detached, mut priority) = (None, false, None);
    let mut directory = m.world.os.absolute_path("");
    let mut seen = Vec::new();
    for option in term_options(m, a[2], "process_option")? {
        if seen.contains(&option.name) {
            continue;
        }
        seen.push(option.name.clone());
        match &*option.name {
            "process" if option.value.is_var() => handle = Some(option.value),
            "process" => return Err(m.uninstantiation_error(option.value)),
            "detached" => detached = option.boolean(m)?,
            "window" => drop(option.boolean(m)?),
            "priority" => match m.expect_int(option.value)? {
                value @ -20..=19 => priority = Some(value as i32),
                _ => return Err(m.domain_error("priority_arg", option.value)),
            },
            "cwd" => {
                directory = m.path(option.value)?;
                if !crate::os::is_directory(&directory) {
                    return Err(m.existence_error("directory", option.value));
                }
            }
            "env" | "environment" => {
                if &*option.name == "env" {
                    command.env_clear();
                }
                for pair in m.expect_list(option.value)? {
                    let [name, value] =
                        m.unpack(pair, known::EQUAL).ok_or_else(|| option.rejected(m))?;
                    let (name, value) = (m.variable_name(name)?, argument_text(m, value)?);
                    command.env(name, text_to_name(&value));
                }
            }
            name => match STANDARD.iter().position(|&it| it == name) {
                Some(number) => plan.connections[number] = plan.connect(m, number, &option)?,
                None => return Err(option.rejected(m)),
            },
        }
    }
    m.ensure_not_full()?;
    m.prepare_to_wait()?;
    let Plan { connections, pipes, shared } = plan;
    #[cfg_attr(target_family = "wasm", expect(clippy::drop_non_drop))]
    drop(shared);
    let child = Child::start(command, &directory, connections, detached)
        .map_err(|error| m.file_error("execute", "source_sink", a[0], &error))?;
    if let Some(Err(error)) = priority.map(|it| children::set_priority(child.id(), it)) {
        child.end();
        return Err(m.file_error("set_priority", "process", a[0], &error));
    }

    let piped = Arc::new(Piped { child, must_succeed: Some(name_to_text(program)) });
    let is_awaited = handle.is_none() && !detached;
    let mut unified = true;
    for (variable, end, options) in pipes {
        let id = match end {
            End::Reader(pipe) => m.world.streams.read_pipe(pipe, options),
            End::Writer(pipe) => m.world.streams.write_pipe(pipe, options),
        };
        if is_awaited {
            m.world.os.children.by_pipe.insert(id.0, Arc::clone(&piped));
        }
        let stream = m.stream_term(id);
        unified &= m.unify(variable, stream);
    }
    if let Some(handle) = handle {
        let id = piped.child.id();
        m.world.os.children.by_id.insert(id, piped.child.clone());
        unified &= m.unify(handle, Cell::small(id.into()));
    } else if is_awaited {
        m.finish_piped(piped)?;
    }
    Ok(unified)
}

fn argument_text(m: &mut Machine, term: Cell) -> Result<String> {
    let text = m.atomic_text(term, "atomic")?.to_string();
    if text.contains('\0') { Err(m.domain_error("process_argument", term)) } else { Ok(text) }
}

impl Plan {
    fn connect(
        &mut self,
        m: &mut Machine,
        number: usize,
        option: &TermOption,
    ) -> Result<Connection> {
        let spec = m.expect_nonvar(option.value)?;
        let (name, args) =
            m.name_and_args(spec).ok_or_else(|| m.type_error("process_stream", spec))?;
        let failed = |m: &mut Machine, error| m.file_error("open", "process_stream", spec, &error);
        match (&*name, &args[..]) {
            ("std", []) => Ok(Connection::Inherit),
            ("null", []) => Ok(Connection::Null),
            ("stream", &[stream]) => {
                let purpose = if number == 0 { Purpose::ReadAny } else { Purpose::WriteAny };
                let id = m.stream_for(Some(stream), purpose)?;
                m.flush(id)?;
                match id {
                    StreamId::USER_INPUT => Ok(Connection::Inherit),
                    StreamId::USER_OUTPUT => Ok(Connection::OurOutput),
                    StreamId::USER_ERROR => Ok(Connection::OurErrors),
                    _ => m.stream(id)?.connection().map_err(|error| match error.kind() {
                        ErrorKind::Unsupported => m.domain_error("file_stream", stream),
                        _ => failed(m, error),
                    }),
                }
            }
            ("pipe", &[variable] | &[variable, _]) => {
                if !variable.is_var() {
                    return Err(m.uninstantiation_error(variable));
                }
                let options = pipe_options(m, args.get(1).copied().unwrap_or(Cell::NIL))?;
                self.pipe(number, variable, options).map_err(|error| failed(m, error))
            }
            _ => Err(m.type_error("process_stream", spec)),
        }
    }

    fn pipe(&mut self, number: usize, variable: Cell, options: Options) -> io::Result<Connection> {
        if let Some((_, writer)) = self.shared.as_ref().filter(|it| number > 0 && it.0 == variable)
        {
            return writer.try_clone().map(Connection::Writer);
        }
        let (reader, writer) = io::pipe()?;
        if number == 0 {
            self.pipes.push((variable, End::Writer(writer), options));
            return Ok(Connection::Reader(reader));
        }
        self.pipes.push((variable, End::Reader(reader), options));
        self.shared = Some((variable, writer.try_clone()?));
        Ok(Connection::Writer(writer))
    }
}

fn pipe_options(m: &mut Machine, list: Cell) -> Result<Options> {
    let mut options = Options::default();
    for option in term_options(m, list, "stream_option")? {
        match &*option.name {
            "type" => options.binary = option.choice(m, &[("text", false), ("binary", true)])?,
            "encoding" => options.encoding = Some(m.expect_encoding(option.value)?),
            _ => return Err(option.rejected(m)),
        }
    }
    Ok(options)
}

fn process_id(m: &mut Machine, term: Cell) -> Result<u32> {
    let id = m.expect_int(term)?.try_into().ok().filter(|&it| it > 0);
    id.ok_or_else(|| m.domain_error("process_id", term))
}

/// Fails when the time is up, and also when a timer or a signal is due.
fn wait(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, seconds) = (process_id(m, a[0])?, m.expect_seconds(a[1])?);
    let child = m.world.os.children.by_id.get(&id).cloned();
    let child = child.ok_or_else(|| m.existence_error("process", a[0]))?;
    m.prepare_to_wait()?;
    match m.await_child(&child, |m, waited| {
        waited.as_secs_f64() >= seconds || m.is_event_due() || m.naps_for_others()
    })? {
        None if seconds.is_infinite() => Err(Throw::Event),
        None => Ok(false),
        Some(ending) => {
            m.world.os.children.by_id.remove(&id);
            let status = m.ending_term(ending);
            Ok(m.unify(a[2], status))
        }
    }
}

fn kill(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, to_group) = (process_id(m, a[0])?, m.expect_bool(a[2])?);
    let signal = match m.expect_nonvar(a[1])?.as_small() {
        Some(number) => number.try_into().ok(),
        None => {
            let name = m.atomic_text(a[1], "signal")?.to_lowercase();
            children::signal_number(name.strip_prefix("sig").unwrap_or(&name))
        }
    };
    let signal = signal.ok_or_else(|| m.domain_error("signal", a[1]))?;
    let sent = match m.world.os.children.by_id.get(&id) {
        Some(child) if !to_group => child.signal(signal),
        _ => children::send_signal(id, signal, to_group),
    };
    sent.map(|()| true).map_err(|error| match error.kind() {
        ErrorKind::PermissionDenied | ErrorKind::Unsupported => {
            m.permission_error("kill", "process", a[0])
        }
        ErrorKind::InvalidInput => m.domain_error("signal", a[1]),
        _ => m.existence_error("process", a[0]),
    })
}
