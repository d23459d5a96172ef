//! Source files: finding them, opening and finishing a load, and what each has defined.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hashbrown::HashSet;

use super::context::{self, Leniency, Load, Loads, current, not_loading};
use super::import::{self, Import};
use super::input::Input;
use super::texts::{self, Texts};
use crate::builtins::path_text;
use crate::compile::PredId;
use crate::database::bundled::{self, Library};
use crate::machine::{Builtin, Flow, Machine, State};
use crate::os::{Access, files, name_to_text, text_to_name};
use crate::report::{
    Diagnostic, Severity, message_topic, report_here, shortened, show_predicate, show_progress,
};
use crate::stream::{Encoding, Mode, Options};
use crate::term::{Atom, AtomMarks, Cell, Pinned, Result, Terms, Throw, known};

const EXTENSIONS: [&str; 3] = [".pl", ".prolog", ""];

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::control(
        ".",
        &[":File", "+Files"],
        "A list as a goal consults its elements.",
        |m, a| {
            let files = m.cons(a[0], a[1]);
            let caller = m.module().cell();
            let files = m.structure(known::COLON, &[caller, files]);
            let (home, goal) = (known::SYSTEM.cell(), m.compound("consult", &[files]));
            Ok(Flow::Call(m.structure(known::COLON, &[home, goal])))
        },
    ),
    Builtin::control(
        "source_file",
        &["?File"],
        "File is the absolute name of a file that has been loaded.",
        |m, a| {
            let names: Vec<Cell> =
                m.state::<Files>().loaded.iter().map(|it| it.name.cell()).collect();
            Ok(Flow::any_of(m, a[0], &names))
        },
    ),
    Builtin::det("$bundled_library", &["+Name"], "", |m, a| {
        let name = path_text(m, a[0])?;
        Ok(Library::named(&name).is_some() || bundled::is_built_in_library(&name))
    }),
    Builtin::det("$find_source", &["+Path", "-File"], "", find_source).needs(Access::Files),
    Builtin::det("$begin_file", &["+File", "+How", "+Import"], "", |m, a| {
        begin_source(m, a, Medium::Disk)
    })
    .needs(Access::Files),
    Builtin::det("$find_text", &["+Path", "+IsNearby", "+MayBeLoaded", "-File"], "", find_text),
    Builtin::det("$source_text", &["+File", "-String"], "", |m, a| {
        let file = m.expect_atom(a[0])?;
        let Some(text) = texts::text_of(m, file) else { return Ok(false) };
        m.ensure_room(text.len())?;
        let text = m.string(&text);
        Ok(m.unify(a[1], text))
    }),
    Builtin::det("$begin_text", &["+File", "+How", "+Import"], "", |m, a| {
        begin_source(m, a, Medium::Memory)
    }),
    Builtin::det("$include_text", &["+File"], "", |m, a| include(m, a[0], Medium::Memory)),
    Builtin::det("$begin_offered", &["+Ticket"], "", begin_offered),
    Builtin::det("$begin_stream", &["+Name", "+Stream", "+Import"], "", begin_stream),
    Builtin::det("$include", &["+File"], "", |m, a| include(m, a[0], Medium::Disk))
        .needs(Access::Files),
    Builtin::det("$reloading", &["-File"], "", |m, a| {
        let file = current(m).filter(|load| load.is_reload).map(|load| load.file);
        Ok(file.is_some_and(|file| m.unify(a[0], file.cell())))
    }),
    Builtin::det("$end_load", &[], "", |m, _| {
        if let Some(mut load) = context::pop(m) {
            release(m, &mut load);
        }
        Ok(true)
    }),
    Builtin::det("$unload", &["+File"], "", |m, a| {
        let file = m.expect_atom(a[0])?;
        unload(m, file)?;
        m.state::<Files>().loaded.retain(|it| *it.name != file);
        Ok(true)
    }),
    Builtin::det("$changed_files", &["-Pairs"], "", changed_files).needs(Access::Files),
];

/// What the host asks to have loaded.
pub(crate) enum Source {
    File(PathBuf),
    /// A file that the command line names.
    Script(PathBuf),
    Text {
        name: String,
        text: String,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Medium {
    Disk,
    Memory,
}

#[derive(Clone)]
pub(super) struct Loaded {
    name: Pinned<Atom>,
    /// The module that asked for it.
    context: Pinned<Atom>,
    /// The module that it declares.
    module: Option<Pinned<Atom>>,
    /// The file itself and those that it includes; a time only for those on disk.
    parts: Vec<(Pinned<Atom>, Option<SystemTime>)>,
    predicates: Vec<PredId>,
    /// The one that it was asked for in, which a reload keeps.
    encoding: Option<Encoding>,
    is_host_text: bool,
    /// Whether its load has come to its end. One that a limit cut short is needed again, as is one
    /// whose text the host has replaced.
    is_whole: bool,
}

#[derive(Default)]
pub(super) struct Files {
    pub(super) loaded: Vec<Loaded>,
    /// A ticket is good once and only for what the host chose, so forging one gains nothing.
    offered: Vec<(usize, Source)>,
    tickets: usize,
    reloads: usize,
    bytes: usize,
}

impl State for Files {
    fn fork(&self) -> Box<dyn State> {
        Box::new(Files { loaded: self.loaded.clone(), bytes: self.bytes, ..Files::default() })
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn mark_atoms(&self, _: &mut AtomMarks) {}
}

fn loaded(m: &mut Machine, file: Atom) -> Option<&mut Loaded> {
    m.state::<Files>().loaded.iter_mut().rfind(|it| *it.name == file)
}

pub(super) fn is_host_text(m: &mut Machine, file: Atom) -> bool {
    loaded(m, file).is_some_and(|it| it.is_host_text) || texts::text_of(m, file).is_some()
}

/// How many loads have replaced an earlier one.
pub(crate) fn reload_count(m: &mut Machine) -> usize {
    m.state::<Files>().reloads
}

/// Whether loading `source` would replace an earlier load, or could by importing a stale file.
pub(crate) fn may_reload(m: &mut Machine, source: &Source) -> bool {
    let name = match source {
        Source::File(path) | Source::Script(path) => {
            m.atoms.find(&name_to_text(locate(path).unwrap_or_else(|| path.clone())))
        }
        Source::Text { name, .. } => m.atoms.find(name),
    };
    name.is_some_and(|name| loaded(m, name).is_some())
        || m.state::<Files>().loaded.iter().any(|it| !it.is_whole)
}

/// Makes a file that is only in memory. What has read an older text under its name is stale.
pub(crate) fn add_source(m: &mut Machine, name: &str, text: Cow<'static, str>) {
    let (texts, store) = m.state_and_store::<Texts>();
    if let Some(file) = texts.insert(store, name, text) {
        let has_read = |it: &&mut Loaded| it.parts.iter().any(|part| part.0 == file);
        m.state::<Files>().loaded.iter_mut().filter(has_read).for_each(|it| it.is_whole = false);
    }
}

/// The file that a name stands for in memory: beside the source that gives it, or else at the top.
fn find_text(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let [is_nearby, may_be_loaded] = [a[1], a[2]].map(|it| it == known::TRUE.cell());
    let is_host_text = |it: &&Loaded| it.is_host_text && may_be_loaded;
    let consulted: Vec<_> =
        m.state::<Files>().loaded.iter().filter(is_host_text).map(|it| it.name).collect();
    if consulted.is_empty() && m.state::<Texts>().is_empty() {
        return Ok(false);
    }
    let path = path_text(m, a[0])?;
    let loading = current(m).map(|load| load.inputs.last().map_or(load.file, |it| it.file));
    let nearby = loading.filter(|_| is_nearby).map(|it| format!("{}/../{path}", m.name(*it)));
    let (texts, store) = m.state_and_store::<Texts>();
    let places = nearby.iter().filter(|_| !path.starts_with('/')).chain([&path]);
    let mut names = places.flat_map(|it| texts::candidates(it, &EXTENSIONS));
    let found = names.find_map(|name| {
        let is_it = |it: &Pinned<Atom>| texts::normal_name(store.name(**it)) == name;
        texts.file_named(&name).or_else(|| consulted.iter().copied().find(is_it))
    });
    Ok(found.is_some_and(|file| m.unify(a[3], file.cell())))
}

/// Also gives the time of a file on disk. `None` for a text that was consulted, and not kept.
fn open_source(
    m: &mut Machine,
    file: Atom,
    medium: Medium,
    encoding: Option<Encoding>,
) -> Result<Option<(Input, Option<SystemTime>)>> {
    if medium == Medium::Disk {
        let path = text_to_name(m.name(file));
        return Ok(Some((open(m, &path, encoding)?, modified(&path))));
    }
    let name = m.atoms.shared_name(file);
    Ok(texts::text_of(m, file).map(|text| (open_text(m, &name, text.to_string()), None)))
}

fn open_text(m: &mut Machine, name: &str, text: String) -> Input {
    let size = text.len() as u64;
    let stream = m.world.streams.open_text(text);
    Input::new(m, name, stream, size)
}

/// A goal that consults `source` into `user`. It needs no grant.
pub(crate) fn consult_goal(m: &mut Machine, source: Source) -> Cell {
    let files = m.state::<Files>();
    files.tickets += 1;
    files.offered.push((files.tickets, source));
    let ticket = Cell::count(files.tickets);
    m.compound("$consult_offered", &[ticket])
}

/// The folder that relative names in `file` start from.
pub(super) fn directory(m: &Machine, file: Atom) -> PathBuf {
    let file = text_to_name(m.name(file));
    let folder = file.parent().filter(|it| files::is_absolute(it));
    folder.map_or_else(|| m.world.os.absolute_path("."), Path::to_path_buf)
}

/// The one name under which a source is known, if it exists with or without an extension.
fn locate(path: &Path) -> Option<PathBuf> {
    let extended = EXTENSIONS.iter().map(|extension| {
        let mut name = path.as_os_str().to_owned();
        name.push(extension);
        PathBuf::from(name)
    });
    let as_given = path.extension().map(|_| path.to_path_buf());
    let found = as_given
        .into_iter()
        .chain(extended)
        .find(|it| files::exists(it) && !files::is_directory(it))?;
    // A pipe such as /dev/stdin has no canonical name.
    files::canonicalize(&found).ok().filter(|it| files::exists(it)).or(Some(found))
}

fn find_source(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = path_text(m, a[0])?;
    let at_home = text
        .strip_prefix("~/")
        .and_then(|rest| Some(files::home_directory()?.join(text_to_name(rest))));
    let path = at_home.unwrap_or_else(|| text_to_name(&text));
    let loading = current(m).map(|load| load.inputs.last().map_or(load.file, |it| it.file));
    let nearby = loading.and_then(|file| locate(&directory(m, *file).join(&path)));
    let in_working_directory = || locate(&m.world.os.absolute_path(".").join(&path));
    let Some(found) = nearby.or_else(in_working_directory) else { return Ok(false) };
    let found = m.atom(&name_to_text(&found));
    Ok(m.unify(a[1], found))
}

fn modified(path: &Path) -> Option<SystemTime> {
    files::modified(path).ok()
}

fn open(m: &mut Machine, path: &Path, encoding: Option<Encoding>) -> Result<Input> {
    let name = name_to_text(path);
    match m.world.streams.open_file(path, Mode::Read, Options { encoding, ..Options::default() }) {
        Ok(stream) => Ok(Input::new(m, &name, stream, files::size(path).unwrap_or(0))),
        Err(error) => Err(cannot_open(m, &name, &error)),
    }
}

fn cannot_open(m: &mut Machine, name: &str, error: &io::Error) -> Throw {
    let culprit = m.atom(name);
    if error.kind() == ErrorKind::NotFound {
        return m.existence_error("source_sink", culprit);
    }
    let refusal = m.permission_error("open", "source_sink", culprit);
    m.explained(refusal, &error.to_string())
}

pub(super) fn close(m: &mut Machine, input: &Input) {
    if input.is_owned {
        // Closing fails only for output.
        let _ = m.world.streams.close(input.stream);
    }
}

fn is_loading(m: &mut Machine, file: Atom) -> bool {
    m.state::<Loads>().stack.iter().any(|load| *load.file == file)
}

pub(super) fn note_whole(m: &mut Machine, file: Atom) {
    loaded(m, file).into_iter().for_each(|it| it.is_whole = true);
}

/// Ends the loads that a query has left open, by halting or by outstaying a limit.
pub(crate) fn abandon_loads(m: &mut Machine) {
    while let Some(mut load) = context::pop(m) {
        release(m, &mut load);
    }
}

fn is_being_read(m: &mut Machine, file: Atom) -> bool {
    m.state::<Loads>().stack.iter().flat_map(|load| &load.inputs).any(|input| *input.file == file)
}

fn has_changed(m: &mut Machine, file: Atom) -> bool {
    let Some((parts, is_whole)) = loaded(m, file).map(|it| (it.parts.clone(), it.is_whole)) else {
        return false;
    };
    let is_cut_short = !is_whole && !is_loading(m, file);
    parts.into_iter().any(|(part, then)| {
        let now = then.and_then(|_| modified(&text_to_name(m.name(*part))));
        now.is_some() && (is_cut_short || now != then)
    })
}

/// Starts a load, given `If` or `If-Encoding`. If the file needs none, imports from it and fails.
fn begin_source(m: &mut Machine, a: &[Cell], medium: Medium) -> Result<bool> {
    let file = m.expect_atom(a[0])?;
    let (condition, encoding) = match m.unpack(a[1], known::MINUS) {
        Some([condition, name]) => (m.expect_atom(condition)?, Some(m.expect_encoding(name)?)),
        None => (m.expect_atom(a[1])?, loaded(m, file).and_then(|it| it.encoding)),
    };
    let import = Import::parse(m, a[2])?;
    let is_loaded = is_loading(m, file) || loaded(m, file).is_some_and(|it| it.is_whole);
    let is_needed = match &*m.atoms.shared_name(condition) {
        "true" => true,
        "changed" | "exists" => !is_loaded || has_changed(m, file),
        "not_loaded" => !is_loaded,
        _ => return Err(m.domain_error("load_condition", a[1])),
    };
    if is_needed
        && !is_being_read(m, file)
        && let Some((input, time)) = open_source(m, file, medium, encoding)?
    {
        begin(m, input, import, time)?;
        loaded(m, file).into_iter().for_each(|it| it.encoding = encoding);
        return Ok(true);
    }
    if let Some(module) = loaded(m, file).and_then(|it| it.module) {
        import::import(m, *module, &import)?;
    }
    Ok(false)
}

fn begin_offered(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let ticket = m.expect_natural(a[0])?;
    let import = Import::all_into(m.atoms.pin(known::USER));
    let offered = &mut m.state::<Files>().offered;
    let Some(at) = offered.iter().position(|it| it.0 == ticket) else { return Ok(false) };
    let source = offered.swap_remove(at).1;
    let is_script = matches!(source, Source::Script(_));
    match source {
        Source::File(path) | Source::Script(path) => {
            let path = locate(&path).unwrap_or(path);
            let input = open(m, &path, None)?;
            begin(m, input, import, modified(&path))?;
            current(m).into_iter().for_each(|load| load.is_script = is_script);
        }
        Source::Text { name, text } => {
            let input = open_text(m, &name, text);
            let file = input.file;
            begin(m, input, import, None)?;
            loaded(m, *file).into_iter().for_each(|it| it.is_host_text = true);
        }
    }
    Ok(true)
}

fn begin_stream(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mut name = m.text(a[0])?.to_string();
    let (stream, import) = (m.input_stream(a[1])?, Import::parse(m, a[2])?);
    if name == "user" {
        // Each sitting at the keyboard is a source of its own, so that it erases no other.
        let (files, store) = m.state_and_store::<Files>();
        let earlier = files.loaded.iter().filter(|it| store.name(*it.name).starts_with("user://"));
        name = format!("user://{}", earlier.count() + 1);
    }
    let mut input = Input::new(m, &name, stream, 0);
    input.is_owned = false;
    begin(m, input, import, None)?;
    Ok(true)
}

fn begin(m: &mut Machine, input: Input, import: Import, time: Option<SystemTime>) -> Result<()> {
    let (name, context) = (input.file, import.into);
    let is_reload = loaded(m, *name).is_some();
    m.state::<Files>().reloads += usize::from(is_reload);
    unload(m, *name).inspect_err(|_| close(m, &input))?;
    let (parts, predicates) = (vec![(name, time)], Vec::new());
    let record = Loaded {
        name,
        context,
        module: None,
        parts,
        predicates,
        encoding: None,
        is_host_text: false,
        is_whole: false,
    };
    match loaded(m, *name) {
        Some(old) => *old = record,
        None => {
            m.state::<Files>().loaded.push(record);
            m.state::<Files>().bytes += size_of::<Loaded>();
        }
    }
    let load = Load::new(m, input, import, is_reload);
    context::push(m, load);
    Ok(())
}

/// Erases the clauses that came from a file. Those asserted since then stay.
fn unload(m: &mut Machine, file: Atom) -> Result<()> {
    let Some(old) = loaded(m, file) else { return Ok(()) };
    let parts: HashSet<Pinned<Atom>> = old.parts.iter().map(|it| it.0).collect();
    m.change().unload_rules(file, |it| parts.iter().any(|part| **part == it))?;
    for id in loaded(m, file).map(|it| std::mem::take(&mut it.predicates)).unwrap_or_default() {
        m.world.database.erase_clauses(id, |it| it.file().is_some_and(|it| parts.contains(&it)));
        let predicate = &m.world.database[id];
        let is_open = predicate.dynamic || predicate.multifile || predicate.imported().is_some();
        if predicate.clause_count() == 0 && !is_open {
            m.world.database.undefine(id);
        }
    }
    m.change().settle_facts();
    Ok(())
}

fn include(m: &mut Machine, file: Cell, medium: Medium) -> Result<bool> {
    let file = m.expect_atom(file)?;
    let Some(owner) = current(m).filter(|load| !load.inputs.is_empty()).map(|load| load.file)
    else {
        return Err(not_loading(m, "include"));
    };
    if is_being_read(m, file) {
        let message = format!("{} includes itself; that is skipped", shortened(m.name(file)));
        report_here(m, Severity::Warning, message)?;
        return Ok(true);
    }
    let Some((input, time)) = open_source(m, file, medium, None)? else { return Ok(false) };
    loaded(m, *owner).into_iter().for_each(|it| it.parts.push((input.file, time)));
    current(m).into_iter().zip([input]).for_each(|(load, input)| load.inputs.push(input));
    Ok(true)
}

/// `:- module(Name, Exports)`.
pub(super) fn begin_module(m: &mut Machine, load: &mut Load, name: Cell, list: Cell) -> Result<()> {
    let module = m.expect_atom(name)?;
    m.make_way(module);
    if let Some(other) = m.world.database.modules.file_of(module).filter(|&it| it != load.file) {
        let error = m.permission_error("redefine", "module", name);
        let message = format!("it is loaded from {}", shortened(m.name(*other)));
        // Its clauses would otherwise end up in the wrong module.
        load.inputs.iter_mut().for_each(|input| input.ended = true);
        return Err(m.explained(error, &message));
    }
    (load.module, load.module_place) = (m.atoms.pin(module), load.place.clone());
    loaded(m, *load.file).into_iter().for_each(|it| it.module = Some(load.module));
    m.world.source_module = load.module;
    import::declare(m, module, load.file, list)
}

/// Ends the reading of a file, however far it has come.
fn release(m: &mut Machine, load: &mut Load) {
    if load.inputs.is_empty() {
        return;
    }
    std::mem::take(&mut load.inputs).iter().for_each(|input| close(m, input));
    show_progress(m, None);
    *m.state::<Leniency>() = load.outer_leniency;
    // The goals of initialization/1 run as if the load were over.
    load.module = load.outer_module;
    if let Some(record) = loaded(m, *load.file) {
        record.predicates.extend(load.definitions.predicates());
    }
}

/// After the last clause: checks the exports, and imports them.
pub(super) fn finish(m: &mut Machine, load: &mut Load) -> Result<()> {
    release(m, load);
    let Some(module) = loaded(m, *load.file).and_then(|it| it.module) else { return Ok(()) };
    for functor in m.world.database.modules.exports(*module) {
        let is_imported =
            m.world.database.find(*module, functor).and_then(|id| m.world.database[id].imported());
        if is_imported.is_none() && m.lookup(*module, functor)?.is_none() {
            let shown = show_predicate(m, *module, functor);
            let message = format!("{shown} is exported but not defined");
            let diagnostic = Diagnostic::new(Severity::Error, message);
            let topic = message_topic(m, "undefined_export", 2);
            load.notify(m, topic, diagnostic.at(load.module_place.clone()))?;
        }
    }
    import::import(m, *module, &load.import)
}

/// `Module:File` for each file that is newer than when it was loaded.
fn changed_files(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let all: Vec<_> = m.state::<Files>().loaded.iter().map(|it| (it.context, it.name)).collect();
    let mut changed = Vec::new();
    for (context, file) in all {
        if has_changed(m, *file) {
            changed.push(m.structure(known::COLON, &[context.cell(), file.cell()]));
        }
    }
    let changed = m.list(&changed);
    Ok(m.unify(a[0], changed))
}
