//! File names: the working directory, and the parts of a name.

use std::path::Path;

use crate::builtins::args::{LONGEST_NAME, unify_atom};
use crate::machine::{Builtin, Machine};
use crate::os::{Access, is_absolute, is_directory, text_to_name};
use crate::term::{Cell, Result, Terms};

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
        |m, a| Ok(m.atom_or_string(a[0]).is_some_and(|name| is_absolute(Path::new(name)))),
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

fn working_directory(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let old = m.world.os.absolute_path("").join("");
    let old = m.path_atom(&old);
    if !m.unify(a[0], old) {
        return Ok(false);
    }
    let name = m.file_name(a[1])?;
    let new = m.world.os.absolute_path(text_to_name(&name));
    if !is_directory(&new) {
        return Err(m.existence_error("directory", a[1]));
    }
    m.world.os.directory = Some(new);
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
    let path = m.world.os.absolute_path(text_to_name(&name));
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
