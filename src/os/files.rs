//! The file system. Whoever calls these has checked `Access::Files`, or acts for the host.

use std::fs::{self, File};
pub(crate) use std::fs::{
    canonicalize, create_dir_all, read_link, remove_dir, remove_dir_all, remove_file, rename,
};
use std::io;
pub(crate) use std::path::absolute;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::names::name_to_text;
use super::platform::HAS_SYSTEM;

/// The standard library holds no path to be absolute where there are no files.
pub(crate) fn is_absolute(path: &Path) -> bool {
    if HAS_SYSTEM { path.is_absolute() } else { path.has_root() }
}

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

/// When it was last read, when it was last written, and on Unix when its status last changed.
pub(crate) fn times(path: &Path) -> io::Result<Vec<SystemTime>> {
    let metadata = path.metadata()?;
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        let time = jiff::Timestamp::new(metadata.ctime(), metadata.ctime_nsec() as i32);
        time.ok().and_then(|it| SystemTime::try_from(it).ok())
    };
    #[cfg(not(unix))]
    let changed = None;
    Ok([metadata.accessed()?, metadata.modified()?].into_iter().chain(changed).collect())
}

pub(crate) fn set_times(path: &Path, [read, written]: [Option<SystemTime>; 2]) -> io::Result<()> {
    if is_device(path) {
        // Opening a pipe would wait for its other end.
        return Err(io::ErrorKind::Unsupported.into());
    }
    let times = read.into_iter().fold(fs::FileTimes::new(), fs::FileTimes::set_accessed);
    File::open(path)?.set_times(written.into_iter().fold(times, fs::FileTimes::set_modified))
}

/// The crate same-file opens both, which waits on a pipe and fails on an unreadable file.
#[cfg(unix)]
pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
    identity(one).is_some_and(|it| identity(other) == Some(it))
}

#[cfg(not(unix))]
pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    same_file::is_same_file(one, other).unwrap_or(false)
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

#[cfg_attr(not(unix), expect(unused_variables))]
pub(crate) fn create_directory(path: &Path, is_private: bool) -> io::Result<()> {
    let builder = &mut fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, if is_private { 0o700 } else { 0o777 });
    builder.create(path)
}

/// A private copy has only the owner's part of the source's permissions.
#[cfg_attr(not(unix), expect(unused_variables))]
pub(crate) fn copy(source: &Path, target: &Path, is_private: bool) -> io::Result<()> {
    if is_same(source, target) {
        return Err(io::Error::other("Copying a file onto itself would empty it"));
    }
    #[cfg(unix)]
    if is_private && source.is_file() {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        let mut source = File::open(source)?;
        let mut how = File::options();
        how.write(true).create(true).truncate(true).mode(source.metadata()?.mode() & 0o700);
        return io::copy(&mut source, &mut how.open(target)?).map(drop);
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
    let name = |entry: fs::DirEntry| name_to_text(entry.file_name());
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
