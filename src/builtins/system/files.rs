//! Files and directories.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::dates::seconds_since_epoch;
use crate::machine::{Builtin, Machine};
use crate::os::files::{self, Right, allows, entry_names};
use crate::os::temporary::TemporaryFiles;
use crate::os::{Access, text_to_name};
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
        Ok(files::is_file(&m.path(a[0])?))
    }),
    on_files("exists_directory", &["+Directory"], "Directory exists.", |m, a| {
        Ok(files::is_directory(&m.path(a[0])?))
    }),
    on_files(
        "access_file",
        &["+File", "+Mode"],
        "File allows `read`, `write`, `append`, `execute`, `search`, `exist` or `none`.",
        access_file,
    ),
    on_files("size_file", &["+File", "-Size"], "File holds Size bytes.", |m, a| {
        let size = attempt(m, "size", "file", a[0], |path| files::size(&path))?;
        let size = m.int(size as i64);
        Ok(m.unify(a[1], size))
    }),
    on_files("time_file", &["+File", "-Stamp"], "File was last changed at Stamp.", |m, a| {
        let changed = attempt(m, "time", "file", a[0], |path| files::modified(&path))?;
        let stamp = m.float(seconds_since_epoch(changed));
        Ok(m.unify(a[1], stamp))
    }),
    on_files("same_file", &["+File1", "+File2"], "Both names lead to the same file.", |m, a| {
        let (one, other) = (m.path(a[0])?, m.path(a[1])?);
        Ok(one == other || files::is_same(&one, &other))
    }),
    on_files("delete_file", &["+File"], "Removes File.", |m, a| {
        attempt(m, "delete", "file", a[0], files::remove_file).map(|()| true)
    }),
    on_files(
        "rename_file",
        &["+Old", "+New"],
        "Moves Old to New, replacing any such file.",
        |m, a| {
            let new = m.path(a[1])?;
            attempt(m, "rename", "file", a[0], |old| files::rename(old, new)).map(|()| true)
        },
    ),
    on_files(
        "copy_file",
        &["+File", "+To"],
        "Copies File to a file, or into a directory.",
        copy_file,
    ),
    on_files("make_directory", &["+Directory"], "Creates Directory in one that exists.", |m, a| {
        let is_private = is_temporary(m, a[0])?;
        attempt(m, "create", "directory", a[0], |path| files::create_directory(&path, is_private))?;
        Ok(true)
    }),
    on_files(
        "make_directory_path",
        &["+Directory"],
        "Creates Directory and those above it, unless they exist.",
        |m, a| attempt(m, "create", "directory", a[0], files::create_dir_all).map(|()| true),
    ),
    on_files("delete_directory", &["+Directory"], "Removes an empty Directory.", |m, a| {
        attempt(m, "delete", "directory", a[0], files::remove_dir).map(|()| true)
    }),
    on_files(
        "delete_directory_and_contents",
        &["+Directory"],
        "Removes Directory and all in it. Links are removed, not followed.",
        |m, a| attempt(m, "delete", "directory", a[0], files::remove_dir_all).map(|()| true),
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
            let Ok(link) = files::read_link(&path) else { return Ok(false) };
            let target = files::canonicalize(&path).unwrap_or_else(|_| path.with_file_name(&link));
            let (link, target) = (m.path_atom(&link), m.path_atom(&target));
            Ok(m.unify(a[1], link) && m.unify(a[2], target))
        },
    ),
    on_files(
        "tmp_file",
        &["+Base", "-File"],
        "File is an unused name in the temporary directory. The engine removes it when it ends.",
        |m, a| temporary(m, a, TemporaryFiles::new_name),
    ),
    on_files("$create_tmp_file", &["+Suffix", "-File"], "Creates an empty File.", |m, a| {
        temporary(m, a, TemporaryFiles::new_file)
    }),
    on_files("$real_path", &["+Directory", "-Path"], "Path is Directory without links.", |m, a| {
        let path = attempt(m, "read", "directory", a[0], files::canonicalize)?;
        let path = m.path_atom(&path);
        Ok(m.unify(a[1], path))
    }),
    on_files("$file_times", &["+File", "-Stamps"], "Read, written and changed.", |m, a| {
        let times = attempt(m, "time", "file", a[0], |path| files::times(&path))?;
        let stamps: Vec<Cell> = times.iter().map(|&it| m.float(seconds_since_epoch(it))).collect();
        let stamps = m.list(&stamps);
        Ok(m.unify(a[1], stamps))
    }),
    on_files("$set_file_times", &["+File", "?Read", "?Written"], "Sets those given.", |m, a| {
        let times = [optional_time(m, a[1])?, optional_time(m, a[2])?];
        attempt(m, "set_time", "file", a[0], |path| files::set_times(&path, times))?;
        Ok(true)
    }),
];

fn optional_time(m: &mut Machine, stamp: Cell) -> Result<Option<SystemTime>> {
    if stamp.is_var() {
        return Ok(None);
    }
    let since = jiff::SignedDuration::try_from_secs_f64(m.expect_seconds(stamp)?);
    let time = since.and_then(jiff::Timestamp::from_duration);
    let time = time.ok().and_then(|it| SystemTime::try_from(it).ok());
    time.map(Some).ok_or_else(|| m.representation_error("time"))
}

fn temporary(
    m: &mut Machine,
    a: &[Cell],
    make: fn(&mut TemporaryFiles, &Path, &str) -> io::Result<PathBuf>,
) -> Result<bool> {
    let part = m.file_name(a[0])?;
    m.world.streams.guard_exit();
    let folder = m.world.os.absolute_path(m.world.os.environment.temporary_directory());
    let path = make(&mut m.world.os.temporary, &folder, &part).map_err(|error| {
        let folder = m.path_atom(&folder);
        m.file_error("create", "directory", folder, &error)
    })?;
    let name = m.path_atom(&path);
    Ok(m.unify(a[1], name))
}

fn is_temporary(m: &mut Machine, name: Cell) -> Result<bool> {
    let path = m.path(name)?;
    Ok(m.world.os.temporary.includes(&path))
}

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

fn copy_file(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let source = attempt(m, "open", "source_sink", a[0], files::canonicalize)?;
    let name = m.path(a[0])?.file_name().unwrap_or_default().to_owned();
    let is_private = is_temporary(m, a[1])?;
    attempt(m, "copy", "file", a[1], |target| match files::is_directory(&target) {
        true => files::copy(&source, &target.join(name), false),
        false => files::copy(&source, &target, is_private),
    })?;
    Ok(true)
}

fn access_file(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (name, mode) = (m.file_name(a[0])?, m.expect_atom(a[1])?);
    let path = m.world.os.absolute_path(text_to_name(&name));
    let exists = !name.is_empty() && files::exists(&path);
    Ok(match m.name(mode) {
        "none" => true,
        "exist" => exists,
        "read" => exists && allows(&path, Right::Read),
        "execute" => exists && allows(&path, Right::Execute),
        "search" => exists && files::is_directory(&path) && allows(&path, Right::Execute),
        "write" | "append" if exists => allows(&path, Right::Write),
        "write" | "append" => {
            path.parent().is_some_and(|it| files::is_directory(it) && allows(it, Right::Write))
        }
        _ => return Err(m.domain_error("io_mode", a[1])),
    })
}
