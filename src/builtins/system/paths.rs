//! File names: the engine's own working directory, names as arguments, and their parts.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use super::stream_args::reason;
use crate::machine::{Access, Builtin, Machine, State};
use crate::term::{Cell, Result, Terms, Throw};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "working_directory",
        &["-Old", "+New"],
        "Old is this engine's working directory, and New becomes it.",
        working_directory,
    )
    .needs(Access::Files),
    Builtin::det(
        "absolute_file_name",
        &["+File", "-Absolute"],
        "Absolute is the path of File from the root, without `.` or `..`.",
        absolute_file_name,
    )
    .needs(Access::Files),
    Builtin::det(
        "is_absolute_file_name",
        &["@File"],
        "File is a path that starts at the root.",
        |m, a| Ok(m.atom_or_string(a[0]).is_some_and(|name| Path::new(name).is_absolute())),
    ),
    Builtin::det(
        "file_base_name",
        &["+Path", "-Name"],
        "Name is the last part of Path.",
        |m, a| {
            let path = m.file_name(a[0])?;
            Ok(unify_atom(m, a[1], split(&path).1))
        },
    ),
    Builtin::det(
        "file_directory_name",
        &["+Path", "-Directory"],
        "Directory is Path without its last part, or `.` if it has only one.",
        |m, a| {
            let path = m.file_name(a[0])?;
            Ok(unify_atom(m, a[1], split(&path).0))
        },
    ),
    Builtin::det(
        "file_name_extension",
        &["?Base", "?Extension", "?Name"],
        "Name is Base with Extension, which is not added if Base has it already.",
        file_name_extension,
    ),
    Builtin::det(
        "prolog_to_os_filename",
        &["?Path", "?OsPath"],
        "OsPath is Path with the operating system's separator in the place of `/`.",
        |m, a| {
            let native = std::path::MAIN_SEPARATOR_STR;
            let (given, from, to) = if a[0].is_var() { (1, native, "/") } else { (0, "/", native) };
            let path = m.file_name(a[given])?.replace(from, to);
            Ok(unify_atom(m, a[1 - given], &path))
        },
    ),
];

/// In bytes; the most that any common system takes.
const LONGEST_NAME: usize = 32_767;

/// `None` follows the process. Changing it would disturb the host and other engines.
#[derive(Clone, Default)]
struct WorkingDirectory(Option<PathBuf>);

impl State for WorkingDirectory {
    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}

impl Machine {
    /// The text of an argument that names a file.
    pub(crate) fn file_name(&mut self, term: Cell) -> Result<String> {
        let term = self.resolve(term);
        if term.is_number() {
            return Err(self.type_error("text", term));
        }
        let name = self.text(term)?.to_string();
        if name.len() > LONGEST_NAME {
            Err(self.representation_error("max_path_length"))
        } else if name.contains('\0') {
            Err(self.domain_error("file_name", term))
        } else {
            Ok(name)
        }
    }

    /// The path by which the operating system finds the file that an argument names.
    pub(crate) fn path(&mut self, term: Cell) -> Result<PathBuf> {
        let name = self.file_name(term)?;
        Ok(match &self.state::<WorkingDirectory>().0 {
            Some(directory) if !name.is_empty() => directory.join(name),
            _ => name.into(),
        })
    }

    /// Resolves a name against the engine's working directory, and removes `.` and `..`.
    pub(crate) fn absolute_path(&mut self, name: impl AsRef<Path>) -> PathBuf {
        let directory = self.state::<WorkingDirectory>().0.clone();
        let directory = directory.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let mut path = PathBuf::new();
        for component in directory.join(name).components() {
            match component {
                Component::ParentDir => drop(path.pop()),
                Component::CurDir => {}
                part => path.push(part),
            }
        }
        path
    }

    pub(crate) fn path_atom(&mut self, path: &Path) -> Cell {
        self.atom(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// The error for an `action` that failed on a `kind` of thing, with the system's reason.
    #[cold]
    pub(crate) fn file_error(
        &mut self,
        action: &str,
        kind: &str,
        culprit: Cell,
        error: &io::Error,
    ) -> Throw {
        const TOO_MANY_OPEN_FILES: [i32; 2] = [23, 24];
        let formal = match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => self.existence_error(kind, culprit),
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => self.resource_error("disk_space"),
            _ if cfg!(unix)
                && error.raw_os_error().is_some_and(|it| TOO_MANY_OPEN_FILES.contains(&it)) =>
            {
                self.resource_error("max_files")
            }
            _ => self.permission_error(action, kind, culprit),
        };
        self.explained(formal, &reason(error))
    }
}

pub(super) fn unify_atom(m: &mut Machine, term: Cell, name: &str) -> bool {
    let atom = m.atom(name);
    m.unify(term, atom)
}

fn working_directory(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let old = m.absolute_path("").join("");
    let old = m.path_atom(&old);
    if !m.unify(a[0], old) {
        return Ok(false);
    }
    let name = m.file_name(a[1])?;
    let new = m.absolute_path(name);
    if !new.is_dir() {
        return Err(m.existence_error("directory", a[1]));
    }
    m.state::<WorkingDirectory>().0 = Some(new);
    Ok(true)
}

fn absolute_file_name(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mut parts = Vec::new();
    let mut rest = a[0];
    // `a/b/c` stands for 'a/b/c'. The bound ends the walk on a cyclic term.
    while let Some([directory, name]) = m.unpack(rest, crate::term::known::SLASH) {
        if parts.len() == LONGEST_NAME {
            return Err(m.representation_error("max_path_length"));
        }
        parts.push(name);
        rest = directory;
    }
    let mut name = m.file_name(rest)?;
    for part in parts.into_iter().rev() {
        name = format!("{name}/{}", m.file_name(part)?);
        if name.len() > LONGEST_NAME {
            return Err(m.representation_error("max_path_length"));
        }
    }
    let path = m.absolute_path(&name);
    let path = if name.ends_with('/') || name.is_empty() { path.join("") } else { path };
    let absolute = m.path_atom(&path);
    Ok(m.unify(a[1], absolute))
}

/// The directory and the last part, as POSIX `dirname` and `basename` give them.
fn split(path: &str) -> (&str, &str) {
    let trimmed = path.trim_end_matches('/');
    match trimmed.rsplit_once('/') {
        None if trimmed.is_empty() && !path.is_empty() => ("/", "/"),
        None => (".", trimmed),
        Some((directory, name)) => match directory.trim_end_matches('/') {
            "" => ("/", name),
            directory => (directory, name),
        },
    }
}

fn file_name_extension(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let suffix = |m: &mut Machine| {
        m.text(a[1]).map(|it| {
            if it.is_empty() || it.starts_with('.') { it.to_string() } else { format!(".{}", &*it) }
        })
    };
    if a[2].is_var() {
        let (base, suffix) = (m.text(a[0])?.to_string(), suffix(m)?);
        let name = if base.ends_with(&suffix) { base } else { base + &suffix };
        return Ok(unify_atom(m, a[2], &name));
    }
    let name = m.file_name(a[2])?;
    let parts = name.rsplit_once('.').filter(|(_, extension)| !extension.contains('/'));
    let (base, extension) = parts.unwrap_or((&name, ""));
    if a[1].is_var() {
        return Ok(unify_atom(m, a[0], base) && unify_atom(m, a[1], extension));
    }
    match suffix(m)?.as_str() {
        "" => Ok(extension.is_empty() && unify_atom(m, a[0], base)),
        suffix => Ok(name.strip_suffix(suffix).is_some_and(|base| unify_atom(m, a[0], base))),
    }
}
