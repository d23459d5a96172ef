//! Opening, closing and choosing streams (ISO 8.11), and Edinburgh's `see/1` and `tell/1`.

use std::io::ErrorKind;
use std::time::Duration;

use crate::builtins::args::{Purpose, unify_atom};
use crate::machine::{Builtin, Machine, State};
use crate::os::{clock, files};
use crate::stream::{Buffering, Encoding, EofAction, Lock, Mode, Newline, Options, StreamId};
use crate::term::{AtomMarks, Cell, Result, Terms, Throw, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "open",
        &["+File", "+Mode", "-Stream"],
        "Opens File as text. Mode is `read`, `write`, `append` or `update`. File may be \
         pipe(Command), for the output or input of a shell command.",
        open,
    )
    .iso()
    .opens_file_or_pipe(),
    Builtin::det(
        "open",
        &["+File", "+Mode", "-Stream", "+Options"],
        "Like open/3, with the options type/1, alias/1, eof_action/1, reposition/1, encoding/1, \
         bom/1, newline/1, buffer/1, create/1, lock/1 and wait/1.",
        open,
    )
    .iso()
    .opens_file_or_pipe(),
    Builtin::det("$open_options", &["+Options", "-Open"], "Open are those for open/4.", |m, a| {
        let mut options = option_list(m, a[0])?;
        options.retain(|&it| option_parts(m, it).is_some_and(|it| OPTIONS.contains(&&*it.0)));
        let options = m.list(&options);
        Ok(m.unify(a[1], options))
    }),
    Builtin::det(
        "stream_pair",
        &["?Pair", "?Input", "?Output"],
        "Pair reads from Input and writes to Output. Closing it closes both.",
        stream_pair,
    ),
    Builtin::det("open_string", &["+Text", "-Stream"], "Stream reads Text.", |m, a| {
        let text = m.text(a[0])?.to_string();
        m.ensure_room(text.len())?;
        m.ensure_not_full()?;
        let id = m.world.streams.open_string(text);
        Ok(unify_new_stream(m, a[1], id))
    }),
    Builtin::det("open_null_stream", &["-Stream"], "Stream discards its output.", |m, a| {
        m.ensure_not_full()?;
        let id = m.world.streams.open_null();
        Ok(unify_new_stream(m, a[0], id))
    }),
    Builtin::det("close", &["+Stream"], "Flushes and closes Stream.", close).iso(),
    Builtin::det(
        "close",
        &["+Stream", "+Options"],
        "Like close/1. With force(true), a failure to flush is ignored.",
        close,
    )
    .iso(),
    Builtin::det("is_stream", &["@Term"], "Term is an open stream or an alias of one.", |m, a| {
        Ok(m.find_stream(a[0]).is_some())
    }),
    Builtin::det("current_input", &["?Stream"], "Stream is the current input.", |m, a| {
        is_current(m, a[0], m.world.streams.current_input)
    })
    .iso(),
    Builtin::det("current_output", &["?Stream"], "Stream is the current output.", |m, a| {
        is_current(m, a[0], m.world.streams.current_output)
    })
    .iso(),
    Builtin::det("set_input", &["+Stream"], "Makes Stream the current input.", |m, a| {
        m.world.streams.current_input = m.stream_for(Some(a[0]), Purpose::ReadAny)?;
        Ok(true)
    })
    .iso(),
    Builtin::det("set_output", &["+Stream"], "Makes Stream the current output.", |m, a| {
        m.world.streams.current_output = m.stream_for(Some(a[0]), Purpose::WriteAny)?;
        Ok(true)
    })
    .iso(),
    Builtin::det("flush_output", &[], "Sends on what the current output has buffered.", flush)
        .iso(),
    Builtin::det("flush_output", &["+Stream"], "Sends on what Stream has buffered.", flush).iso(),
    Builtin::det("flush", &[], "The same as flush_output/0.", flush),
    Builtin::det("ttyflush", &[], "Flushes `user_output`.", |m, _| {
        m.flush(m.world.streams.user_output()).map(|()| true)
    }),
    Builtin::det(
        "prompt",
        &["-Old", "+New"],
        "Old is the prompt for a program that reads from a terminal, and New replaces it.",
        |m, a| {
            let old = m.world.streams.prompt.clone();
            if !unify_atom(m, a[0], &old) {
                return Ok(false);
            }
            m.world.streams.prompt = m.text(a[1])?.to_string();
            Ok(true)
        },
    ),
    Builtin::det("prompt1", &["+Prompt"], "Sets the prompt for the next line only.", |m, a| {
        m.world.streams.next_prompt = Some(m.text(a[0])?.to_string());
        Ok(true)
    }),
    Builtin::det(
        "see",
        &["+Source"],
        "Makes a stream, `user`, or a file, which is opened if need be, the current input.",
        |m, a| select(m, a[0], Mode::Read),
    )
    .opens_file_or_pipe(),
    Builtin::det(
        "tell",
        &["+Sink"],
        "Makes a stream, `user`, or a file, which is opened if need be, the current output.",
        |m, a| select(m, a[0], Mode::Write),
    )
    .opens_file_or_pipe(),
    Builtin::det("append", &["+File"], "Like tell/1, but adds to the end of File.", |m, a| {
        select(m, a[0], Mode::Append)
    })
    .opens_file_or_pipe(),
    Builtin::det("seeing", &["?Source"], "Source is the current input, or `user`.", |m, a| {
        Ok(is_selected(m, a[0], m.world.streams.current_input))
    }),
    Builtin::det("telling", &["?Sink"], "Sink is the current output, or `user`.", |m, a| {
        Ok(is_selected(m, a[0], m.world.streams.current_output))
    }),
    Builtin::det(
        "seen",
        &[],
        "Closes the current input, and returns to the one before.",
        |m, _| deselect(m, m.world.streams.current_input),
    ),
    Builtin::det(
        "told",
        &[],
        "Closes the current output, and returns to the one before.",
        |m, _| deselect(m, m.world.streams.current_output),
    ),
];

const OPTIONS: &[&str] = &[
    "alias",
    "bom",
    "buffer",
    "create",
    "encoding",
    "eof_action",
    "locale",
    "lock",
    "newline",
    "reposition",
    "type",
    "wait",
];

/// The open streams that a term names: one, or those of a pair, the output first.
pub(super) fn open_sides(m: &mut Machine, term: Cell) -> Result<Vec<StreamId>> {
    let first = m.any_stream(term)?;
    let mut sides = m.pair_of_streams(term).map_or(vec![first], |[it, other]| vec![other, it]);
    sides.retain(|&id| m.world.streams.get(id).is_some());
    Ok(sides)
}

fn stream_pair(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[0].is_var() {
        let input = m.stream_for(Some(a[1]), Purpose::ReadAny)?;
        let output = m.stream_for(Some(a[2]), Purpose::WriteAny)?;
        let pair = m.compound("$stream", &[Cell::count(input.0), Cell::count(output.0)]);
        return Ok(m.unify(a[0], pair));
    }
    for id in open_sides(m, a[0])? {
        let (side, stream) =
            (if m.stream(id)?.is_input() { a[1] } else { a[2] }, m.stream_term(id));
        if !m.unify(side, stream) {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn unsupported(m: &mut Machine, domain: &str, option: Cell) -> Throw {
    let error = m.domain_error(domain, option);
    m.explained(error, "this option is not supported")
}

fn unify_new_stream(m: &mut Machine, term: Cell, id: StreamId) -> bool {
    let stream = m.stream_term(id);
    let unified = m.unify(term, stream);
    if !unified {
        // Nothing has been written, so nothing can be lost.
        let _ = m.world.streams.close(id);
    }
    unified
}

/// The elements of a list of options, none of them unbound.
fn option_list(m: &mut Machine, list: Cell) -> Result<Vec<Cell>> {
    let options = m.expect_options(list)?;
    options.into_iter().map(|option| m.expect_nonvar(option)).collect()
}

/// The name and value of `name(Value)` or, outside the strict dialect, of `name = Value`.
pub(super) fn option_parts(m: &Machine, option: Cell) -> Option<(String, Cell)> {
    if let Some([name, value]) = m.unpack(option, known::EQUAL).filter(|_| !m.flags.iso) {
        return Some((m.name(name.as_atom()?).into(), value));
    }
    let functor = m.functor(option).filter(|functor| functor.arity() == 1)?;
    Some((m.name(functor.name()).into(), m.arg(option, 0)))
}

/// An option that both `open/4` and `set_stream/2` take.
pub(super) enum Setting {
    Alias(String),
    Binary(bool),
    Buffering(Buffering),
    Encoding(Encoding),
    EofAction(EofAction),
    Newline(Newline),
}

pub(super) const EOF_ACTIONS: &[(&str, EofAction)] =
    &[("eof_code", EofAction::EofCode), ("error", EofAction::Error), ("reset", EofAction::Reset)];
pub(super) const BUFFERINGS: &[(&str, Buffering)] =
    &[("full", Buffering::Full), ("line", Buffering::Line), ("false", Buffering::None)];
pub(super) const NEWLINES: &[(&str, Newline)] =
    &[("posix", Newline::Posix), ("dos", Newline::Dos), ("detect", Newline::Detect)];
pub(super) const TYPES: &[(&str, bool)] = &[("text", false), ("binary", true)];
pub(super) const BOOLEANS: &[(&str, bool)] = &[("false", false), ("true", true)];
const LOCKS: &[(&str, Option<Lock>)] = &[
    ("none", None),
    ("read", Some(Lock::Shared)),
    ("shared", Some(Lock::Shared)),
    ("write", Some(Lock::Exclusive)),
    ("exclusive", Some(Lock::Exclusive)),
];
const PERMISSIONS: &[(&str, u32)] =
    &[("read", 0o444), ("write", 0o222), ("execute", 0o111), ("default", 0o666), ("all", 0o777)];
pub(super) const MODES: &[(&str, Mode)] = &[
    ("read", Mode::Read),
    ("write", Mode::Write),
    ("append", Mode::Append),
    ("update", Mode::Update),
];

pub(super) fn choice<T: Copy>(m: &Machine, choices: &[(&str, T)], value: Cell) -> Option<T> {
    let name = m.name(value.as_atom()?);
    choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1)
}

/// `None` if the option has another name.
pub(super) fn setting(m: &mut Machine, option: Cell) -> Result<Option<Setting>> {
    let Some((name, value)) = option_parts(m, option) else { return Ok(None) };
    let word = value.as_atom().map(|atom| m.name(atom));
    let setting = match name.as_str() {
        "alias" => word.map(|alias| Setting::Alias(alias.into())),
        "type" => choice(m, TYPES, value).map(Setting::Binary),
        "buffer" => choice(m, BUFFERINGS, value).map(Setting::Buffering),
        "encoding" => word.and_then(|it| m.encoding_named(it)).map(Setting::Encoding),
        "eof_action" => choice(m, EOF_ACTIONS, value).map(Setting::EofAction),
        "newline" => choice(m, NEWLINES, value).map(Setting::Newline),
        _ => return Ok(None),
    };
    if setting.is_some() {
        return Ok(setting);
    }
    m.expect_nonvar(value)?;
    if m.flags.iso || name == "type" {
        return Err(m.domain_error("stream_option", option));
    }
    m.expect_atom(value)?;
    Err(m.domain_error(&name, value))
}

#[derive(Default)]
struct OpenRequest {
    options: Options,
    aliases: Vec<String>,
    buffering: Option<Buffering>,
    reposition: Option<bool>,
    /// Whether a lock that is taken is an error, rather than a reason to wait.
    impatient: bool,
}

fn open_request(m: &mut Machine, list: &[Cell]) -> Result<OpenRequest> {
    let mut request = OpenRequest::default();
    for &option in list {
        match setting(m, option)? {
            Some(Setting::Alias(alias)) => request.aliases.push(alias),
            Some(Setting::Binary(binary)) => request.options.binary = binary,
            Some(Setting::Buffering(buffering)) => request.buffering = Some(buffering),
            Some(Setting::Encoding(encoding)) => request.options.encoding = Some(encoding),
            Some(Setting::EofAction(action)) => request.options.eof_action = action,
            Some(Setting::Newline(newline)) => request.options.newline = newline,
            None => match option_parts(m, option) {
                Some((name, _)) if name == "bom" => {
                    request.options.bom = Some(boolean_option(m, "stream_option", option)?);
                }
                Some((name, _)) if name == "reposition" => {
                    request.reposition = Some(boolean_option(m, "stream_option", option)?);
                }
                _ if m.flags.iso => return Err(m.domain_error("stream_option", option)),
                Some((name, value)) => extended_option(m, &mut request, &name, value, option)?,
                None => return Err(m.type_error("option", option)),
            },
        }
    }
    Ok(request)
}

/// A name that means nothing to `open/4` is passed over, since libraries hand whole lists on.
fn extended_option(
    m: &mut Machine,
    request: &mut OpenRequest,
    name: &str,
    value: Cell,
    option: Cell,
) -> Result<()> {
    match name {
        "lock" => {
            m.expect_atom(value)?;
            let lock = choice(m, LOCKS, value);
            request.options.lock = lock.ok_or_else(|| m.domain_error("lock", value))?;
        }
        "wait" => request.impatient = !m.expect_bool(value)?,
        "create" if cfg!(unix) => {
            let mut permissions = 0;
            for word in option_list(m, value)? {
                let bits = choice(m, PERMISSIONS, word);
                permissions |= bits.ok_or_else(|| m.domain_error("file_permission", word))?;
            }
            request.options.permissions = Some(permissions);
        }
        "locale" if m.atom_or_string(value) == Some("default") => {}
        "create" | "locale" => return Err(unsupported(m, "stream_option", option)),
        _ => {}
    }
    Ok(())
}

fn boolean_option(m: &mut Machine, domain: &str, option: Cell) -> Result<bool> {
    let value = option_parts(m, option).map_or(option, |(_, value)| value);
    m.expect_nonvar(value)?;
    choice(m, BOOLEANS, value).ok_or_else(|| m.domain_error(domain, option))
}

/// ISO 8.11.5.
fn open(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.expect_nonvar(a[0])?;
    m.expect_nonvar(a[1])?;
    let options = option_list(m, a.get(3).copied().unwrap_or(Cell::NIL))?;
    m.expect_atom(a[1])?;
    // Outside the strict dialect, an atom in the place of the stream is its alias.
    let own_alias = a[2].as_atom().filter(|_| !m.flags.iso);
    if !a[2].is_var() && own_alias.is_none() {
        return Err(m.uninstantiation_error(a[2]));
    }
    if m.flags.iso && m.atom_or_string(a[0]).is_none() {
        return Err(m.domain_error("source_sink", a[0]));
    }
    let mode = choice(m, MODES, a[1]).ok_or_else(|| m.domain_error("io_mode", a[1]))?;
    let mut request = open_request(m, &options)?;
    request.aliases.extend(own_alias.map(|alias| m.name(alias).into()));
    let refuse = |m: &mut Machine, option: &str, value: &str| {
        let value = m.atom(value);
        let option = m.compound(option, &[value]);
        Err(m.permission_error("open", "source_sink", option))
    };
    if let Some(taken) = request.aliases.iter().find(|it| m.world.streams.find_alias(it).is_some())
    {
        return refuse(m, "alias", taken);
    }
    if request.reposition == Some(true) {
        let is_device =
            m.unpack_named::<1>(a[0], "pipe").is_some() || files::is_device(&m.path(a[0])?);
        if is_device || mode == Mode::Append {
            return refuse(m, "reposition", "true");
        }
    }
    let id = open_file(m, a[0], mode, &request)?;
    let stream = m.stream(id)?;
    stream.repositionable &= request.reposition != Some(false);
    stream.set_buffering(request.buffering.unwrap_or(Buffering::Full));
    for alias in &request.aliases {
        m.world.streams.set_alias(alias, id);
    }
    Ok(own_alias.is_some() || unify_new_stream(m, a[2], id))
}

fn open_file(m: &mut Machine, file: Cell, mode: Mode, request: &OpenRequest) -> Result<StreamId> {
    if let Some([line]) = m.unpack_named(file, "pipe") {
        return m.open_pipe(line, mode, request.options);
    }
    let (path, mut options) = (m.path(file)?, request.options);
    if m.world.os.temporary.includes(&path) {
        options.permissions.get_or_insert(0o600);
    }
    m.ensure_not_full()?;
    loop {
        match m.world.streams.open_file(&path, mode, options) {
            Ok(id) => return Ok(id),
            Err(error) if error.kind() != ErrorKind::WouldBlock => {
                return Err(m.file_error("open", "source_sink", file, &error));
            }
            Err(_) if request.impatient => {
                return Err(m.permission_error("lock", "source_sink", file));
            }
            Err(_) if m.is_event_due() || m.naps_for_others() => return Err(Throw::Event),
            Err(_) => m.prepare_to_wait()?,
        }
        clock::sleep(Duration::from_millis(10));
        m.check_limits()?;
    }
}

/// ISO 8.11.6.
fn close(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.expect_nonvar(a[0])?;
    let mut force = false;
    for option in option_list(m, a.get(1).copied().unwrap_or(Cell::NIL))? {
        match option_parts(m, option) {
            Some((name, _)) if name == "force" => {
                force = boolean_option(m, "close_option", option)?
            }
            Some(_) if !m.flags.iso => {}
            _ => return Err(m.domain_error("close_option", option)),
        }
    }
    let mut closed = Ok(true);
    for id in open_sides(m, a[0])? {
        closed = closed.and(close_stream(m, id));
    }
    if force && matches!(closed, Err(Throw::Error(_) | Throw::Ball(_))) { Ok(true) } else { closed }
}

fn close_stream(m: &mut Machine, id: StreamId) -> Result<bool> {
    // Flushed first, while the error can still name the file.
    let flushed = m.flush_at_once(id);
    if flushed == Err(Throw::Event) {
        return Err(Throw::Event);
    }
    let _ = m.world.streams.close(id);
    if let Err(Throw::Stop(_) | Throw::Alarm) = flushed {
        m.world.os.children.by_pipe.remove(&id.0);
    }
    flushed.and(m.after_closing(id)).map(|()| true)
}

/// ISO 8.11.1 and 8.11.2.
fn is_current(m: &mut Machine, term: Cell, current: StreamId) -> Result<bool> {
    if term.is_var() {
        let stream = m.stream_term(current);
        return Ok(m.unify(term, stream));
    }
    if m.flags.iso && (term.is_atom() || m.find_stream(term).is_none()) {
        return Err(m.domain_error("stream", term));
    }
    Ok(m.any_stream(term)? == current)
}

fn flush(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = m.stream_for(a.first().copied(), Purpose::WriteAny)?;
    m.flush(id).map(|()| true)
}

/// The files that `see/1` and `tell/1` have opened.
#[derive(Default)]
struct Selections(Vec<Selection>);

struct Selection {
    name: String,
    reading: bool,
    stream: StreamId,
    previous: StreamId,
}

impl State for Selections {
    fn fork(&self) -> Box<dyn State> {
        Box::<Selections>::default()
    }

    fn bytes(&self) -> usize {
        0
    }

    fn mark_atoms(&self, _: &mut AtomMarks) {}
}

fn current(m: &mut Machine, reading: bool) -> &mut StreamId {
    if reading { &mut m.world.streams.current_input } else { &mut m.world.streams.current_output }
}

fn select(m: &mut Machine, term: Cell, mode: Mode) -> Result<bool> {
    let reading = mode == Mode::Read;
    let id = if term == known::USER.cell() {
        if reading { m.world.streams.user_input() } else { m.world.streams.user_output() }
    } else if m.find_stream(term).is_some() || m.is_stream_term(term) {
        m.stream_for(Some(term), if reading { Purpose::ReadAny } else { Purpose::WriteAny })?
    } else {
        select_file(m, term, mode)?
    };
    *current(m, reading) = id;
    Ok(true)
}

fn select_file(m: &mut Machine, file: Cell, mode: Mode) -> Result<StreamId> {
    let name = match m.unpack_named(file, "pipe") {
        // No file's name has this character.
        Some([line]) => format!("\0{}", &*m.text(line)?),
        None => m.file_name(file)?,
    };
    let reading = mode == Mode::Read;
    let mut selections = std::mem::take(&mut m.state::<Selections>().0);
    selections.retain(|it| m.world.streams.get(it.stream).is_some());
    let open = selections.iter().find(|it| it.name == name && it.reading == reading);
    let outcome = match open {
        Some(selection) => Ok(selection.stream),
        None => open_file(m, file, mode, &OpenRequest::default()).inspect(|&stream| {
            selections.push(Selection { name, reading, stream, previous: *current(m, reading) });
        }),
    };
    m.state::<Selections>().0 = selections;
    outcome
}

fn is_selected(m: &mut Machine, term: Cell, id: StreamId) -> bool {
    let is_user = id == m.world.streams.user_input() || id == m.world.streams.user_output();
    let name = if is_user { known::USER.cell() } else { m.stream_term(id) };
    m.unify(term, name)
}

fn deselect(m: &mut Machine, id: StreamId) -> Result<bool> {
    let selections = &mut m.state::<Selections>().0;
    let selection =
        selections.iter().position(|it| it.stream == id).map(|at| selections.remove(at));
    let closed = close_stream(m, id);
    if let Some(selection) = selection.filter(|it| m.world.streams.get(it.previous).is_some()) {
        *current(m, selection.reading) = selection.previous;
    }
    closed
}
