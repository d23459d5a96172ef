//! The file system. Whoever calls these has checked `Access::Files`, or acts for the host.

use std::fs::{self, File};
pub(crate) use std::fs::{
    canonicalize, create_dir, create_dir_all, read_link, remove_dir, remove_dir_all, remove_file,
    rename,
};
use std::io;
pub(crate) use std::path::absolute;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(crate) fn exists(path: &Path) -> bool {
    path.exists()
}

pub(crate) fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub(crate) fn is_directory(path: &Path) -> bool {
    path.is_dir()
}

/// Whether it is a pipe, a terminal or the like.
pub(crate) fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
}

pub(crate) fn size(path: &Path) -> io::Result<u64> {
    Ok(path.metadata()?.len())
}

pub(crate) fn modified(path: &Path) -> io::Result<SystemTime> {
    path.metadata()?.modified()
}

pub(crate) fn set_modified(path: &Path, time: SystemTime) -> io::Result<()> {
    File::open(path)?.set_modified(time)
}

pub(crate) fn create_new(path: PathBuf) -> io::Result<()> {
    File::create_new(path).map(drop)
}

/// Finds out why a source could not be read, if it could not.
pub(crate) fn try_reading(path: &Path) -> io::Result<()> {
    let metadata = path.metadata()?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // Opening a pipe twice would lose its contents.
    if metadata.is_file() { File::open(path).map(drop) } else { Ok(()) }
}

/// `source` is a canonical path.
pub(crate) fn copy(source: &Path, target: &Path) -> io::Result<()> {
    if target.canonicalize().is_ok_and(|target| target == source) {
        return Err(io::Error::other("Copying a file onto itself would empty it"));
    }
    fs::copy(source, target).map(drop)
}

/// That of the process, which messages are relative to.
pub(crate) fn current_directory() -> PathBuf {
    std::env::current_dir().unwrap_or_default()
}

pub(crate) fn home_directory() -> Option<PathBuf> {
    std::env::home_dir()
}

pub(crate) fn entry_names(directory: &Path) -> io::Result<Vec<String>> {
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let mut names = directory.read_dir()?.map(|it| it.map(name)).collect::<io::Result<Vec<_>>>()?;
    names.sort_unstable();
    Ok(names)
}

#[derive(Clone, Copy)]
pub(crate) enum Right {
    Read,
    Write,
    Execute,
}

#[cfg(unix)]
pub(crate) fn allows(path: &Path, right: Right) -> bool {
    use rustix::fs::Access as Flag;
    let flag = match right {
        Right::Read => Flag::READ_OK,
        Right::Write => Flag::WRITE_OK,
        Right::Execute => Flag::EXEC_OK,
    };
    rustix::fs::access(path, flag).is_ok()
}

#[cfg(not(unix))]
pub(crate) fn allows(path: &Path, right: Right) -> bool {
    path.metadata().is_ok_and(|it| !matches!(right, Right::Write) || !it.permissions().readonly())
}
