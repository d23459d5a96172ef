//! Files and directories.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::dates::seconds_since_epoch;
use crate::machine::{Access, Builtin, Machine, State};
use crate::term::{Cell, Result};

const fn on_files(
    name: &'static str,
    args: &'static [&'static str],
    doc: &'static str,
    run: fn(&mut Machine, &[Cell]) -> Result<bool>,
) -> Builtin {
    Builtin::det(name, args, doc, run).needs(Access::Files)
}

pub(super) const BUILTINS: &[Builtin] = &[
    on_files("exists_file", &["+File"], "File exists and is a regular file.", |m, a| {
        Ok(m.path(a[0])?.is_file())
    }),
    on_files("exists_directory", &["+Directory"], "Directory exists.", |m, a| {
        Ok(m.path(a[0])?.is_dir())
    }),
    on_files(
        "access_file",
        &["+File", "+Mode"],
        "File allows `read`, `write`, `append`, `execute`, `search`, `exist` or `none`.",
        access_file,
    ),
    on_files("size_file", &["+File", "-Size"], "File holds Size bytes.", |m, a| {
        let size = attempt(m, "size", "file", a[0], |path| path.metadata())?.len();
        let size = m.int(size as i64);
        Ok(m.unify(a[1], size))
    }),
    on_files("time_file", &["+File", "-Stamp"], "File was last changed at Stamp.", |m, a| {
        let changed = attempt(m, "time", "file", a[0], |path| path.metadata()?.modified())?;
        let stamp = m.float(seconds_since_epoch(changed));
        Ok(m.unify(a[1], stamp))
    }),
    on_files("same_file", &["+File1", "+File2"], "Both names lead to the same file.", |m, a| {
        let real = |path: PathBuf| path.canonicalize().unwrap_or(path);
        Ok(real(m.path(a[0])?) == real(m.path(a[1])?))
    }),
    on_files("delete_file", &["+File"], "Removes File.", |m, a| {
        attempt(m, "delete", "file", a[0], fs::remove_file).map(|()| true)
    }),
    on_files(
        "rename_file",
        &["+Old", "+New"],
        "Moves Old to New, replacing any such file.",
        |m, a| {
            let new = m.path(a[1])?;
            attempt(m, "rename", "file", a[0], |old| fs::rename(old, new)).map(|()| true)
        },
    ),
    on_files(
        "copy_file",
        &["+File", "+To"],
        "Copies File to a file, or into a directory.",
        copy_file,
    ),
    on_files("make_directory", &["+Directory"], "Creates Directory in one that exists.", |m, a| {
        attempt(m, "create", "directory", a[0], fs::create_dir).map(|()| true)
    }),
    on_files(
        "make_directory_path",
        &["+Directory"],
        "Creates Directory and those above it, unless they exist.",
        |m, a| attempt(m, "create", "directory", a[0], fs::create_dir_all).map(|()| true),
    ),
    on_files("delete_directory", &["+Directory"], "Removes an empty Directory.", |m, a| {
        attempt(m, "delete", "directory", a[0], fs::remove_dir).map(|()| true)
    }),
    on_files(
        "delete_directory_and_contents",
        &["+Directory"],
        "Removes Directory and all in it. Links are removed, not followed.",
        |m, a| attempt(m, "delete", "directory", a[0], fs::remove_dir_all).map(|()| true),
    ),
    on_files(
        "directory_files",
        &["+Directory", "-Names"],
        "Names are `.`, `..` and the entries of Directory, in order.",
        |m, a| {
            let names = attempt(m, "read", "directory", a[0], |path| entry_names(&path))?;
            let all = [".", ".."].into_iter().chain(names.iter().map(String::as_str));
            let atoms: Vec<Cell> = all.map(|name| m.atom(name)).collect();
            let list = m.list(&atoms);
            Ok(m.unify(a[1], list))
        },
    ),
    on_files(
        "read_link",
        &["+File", "-Link", "-Target"],
        "File is a symbolic link whose text is Link, and which ends at Target.",
        |m, a| {
            let path = m.path(a[0])?;
            let Ok(link) = path.read_link() else { return Ok(false) };
            let target = path.canonicalize().unwrap_or_else(|_| path.with_file_name(&link));
            let (link, target) = (m.path_atom(&link), m.path_atom(&target));
            Ok(m.unify(a[1], link) && m.unify(a[2], target))
        },
    ),
    on_files(
        "tmp_file",
        &["+Base", "-File"],
        "File is an unused name in the temporary directory. The engine removes it when it ends.",
        |m, a| {
            let base = m.file_name(a[0])?;
            let path = temporary_name(m, &base, "");
            let name = m.path_atom(&path);
            Ok(m.unify(a[1], name))
        },
    ),
    on_files("$create_tmp_file", &["+Suffix", "-File"], "Creates an empty File.", |m, a| {
        let suffix = m.file_name(a[0])?;
        let path = temporary_name(m, "", &suffix);
        let name = m.path_atom(&path);
        attempt(m, "create", "file", name, File::create_new)?;
        Ok(m.unify(a[1], name))
    }),
    on_files("$real_path", &["+Directory", "-Path"], "Path is Directory without links.", |m, a| {
        let path = attempt(m, "read", "directory", a[0], fs::canonicalize)?;
        let path = m.path_atom(&path);
        Ok(m.unify(a[1], path))
    }),
    on_files("$set_time_file", &["+File", "+Stamp"], "Sets when File was changed.", |m, a| {
        let since = Duration::try_from_secs_f64(m.expect_seconds(a[1])?).ok();
        let time = since.and_then(|since| SystemTime::UNIX_EPOCH.checked_add(since));
        let time = time.ok_or_else(|| m.representation_error("time"))?;
        attempt(m, "set_time", "file", a[0], |path| File::open(path)?.set_modified(time))?;
        Ok(true)
    }),
];

/// Acts on the file that an argument names, and turns a failure into the error for it.
fn attempt<T>(
    m: &mut Machine,
    action: &str,
    kind: &str,
    file: Cell,
    act: impl FnOnce(PathBuf) -> io::Result<T>,
) -> Result<T> {
    act(m.path(file)?).map_err(|error| m.file_error(action, kind, file, &error))
}

pub(super) fn entry_names(directory: &Path) -> io::Result<Vec<String>> {
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let mut names = directory.read_dir()?.map(|it| it.map(name)).collect::<io::Result<Vec<_>>>()?;
    names.sort_unstable();
    Ok(names)
}

fn copy_file(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let source = attempt(m, "open", "source_sink", a[0], fs::canonicalize)?;
    let name = m.path(a[0])?.file_name().unwrap_or_default().to_owned();
    attempt(m, "copy", "file", a[1], |target| {
        let target = if target.is_dir() { target.join(name) } else { target };
        if target.canonicalize().is_ok_and(|target| target == source) {
            return Err(io::Error::other("Copying a file onto itself would empty it"));
        }
        fs::copy(source, target)
    })?;
    Ok(true)
}

#[derive(Clone, Copy)]
enum Right {
    Read,
    Write,
    Execute,
}

#[cfg(unix)]
fn allows(path: &Path, right: Right) -> bool {
    use rustix::fs::Access as Flag;
    let flag = match right {
        Right::Read => Flag::READ_OK,
        Right::Write => Flag::WRITE_OK,
        Right::Execute => Flag::EXEC_OK,
    };
    rustix::fs::access(path, flag).is_ok()
}

#[cfg(not(unix))]
fn allows(path: &Path, right: Right) -> bool {
    path.metadata().is_ok_and(|it| !matches!(right, Right::Write) || !it.permissions().readonly())
}

fn access_file(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (name, mode) = (m.file_name(a[0])?, m.expect_atom(a[1])?);
    let path = m.absolute_path(&name);
    let exists = !name.is_empty() && path.exists();
    Ok(match m.name(mode) {
        "none" => true,
        "exist" => exists,
        "read" => exists && allows(&path, Right::Read),
        "execute" => exists && allows(&path, Right::Execute),
        "search" => exists && path.is_dir() && allows(&path, Right::Execute),
        "write" | "append" if exists => allows(&path, Right::Write),
        "write" | "append" => {
            path.parent().is_some_and(|it| it.is_dir() && allows(it, Right::Write))
        }
        _ => return Err(m.domain_error("io_mode", a[1])),
    })
}

#[derive(Default)]
struct TemporaryFiles {
    paths: Vec<PathBuf>,
    bytes: usize,
}

impl State for TemporaryFiles {
    fn fork(&self) -> Box<dyn State> {
        Box::<TemporaryFiles>::default()
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for TemporaryFiles {
    fn drop(&mut self) {
        for path in &self.paths {
            // The program may never have made it, or may have removed it.
            let _ = fs::remove_file(path);
        }
    }
}

fn temporary_name(m: &mut Machine, base: &str, suffix: &str) -> PathBuf {
    let name = format!("caprolog_{base}_{:016x}{suffix}", fastrand::u64(..));
    let path = std::env::temp_dir().join(name.replace(std::path::is_separator, "_"));
    let files = m.state::<TemporaryFiles>();
    // Forgets the names that are not in use whenever the list would have to grow a long way.
    if files.paths.len() >= 1024 && files.paths.len() == files.paths.capacity() {
        files.paths.retain(|path| path.exists());
        files.paths.reserve(files.paths.len());
        files.bytes = files.paths.iter().map(PathBuf::capacity).sum();
    }
    files.bytes += path.capacity();
    files.paths.push(path.clone());
    path
}
