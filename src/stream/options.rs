//! How a stream is opened.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;

use super::encoding::Encoding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Read,
    Write,
    Append,
    /// Writes from the start without emptying the file.
    Update,
}

/// What reading does once the end has been read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EofAction {
    #[default]
    EofCode,
    Error,
    Reset,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Newline {
    /// Reads CRLF and LF as a newline; writes LF.
    #[default]
    Detect,
    /// Translates nothing.
    Posix,
    /// Reads as `Detect` does; writes CRLF.
    Dos,
}

/// A lock that lasts as long as the stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lock {
    Shared,
    Exclusive,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) binary: bool,
    /// For text, the default is the flag `encoding`.
    pub(crate) encoding: Option<Encoding>,
    /// By default none is written, and one that is read overrules the encoding, unless that was
    /// given as Latin-1, ASCII or octets.
    pub(crate) bom: Option<bool>,
    pub(crate) newline: Newline,
    pub(crate) eof_action: EofAction,
    pub(crate) lock: Option<Lock>,
    /// The Unix permissions of a file that is created.
    pub(crate) permissions: Option<u32>,
}

impl Options {
    pub(super) fn or_encoding(mut self, default: Encoding, mode: Mode) -> Options {
        if self.encoding.is_none() && !self.binary {
            self.encoding = Some(default);
            self.bom.get_or_insert(mode == Mode::Read && default != Encoding::Octet);
        }
        self
    }

    /// Fails with `WouldBlock` if another stream has the lock.
    pub(super) fn open(&self, path: &Path, mode: Mode) -> io::Result<File> {
        let (mut how, writing) = (OpenOptions::new(), mode != Mode::Read);
        how.read(!writing).write(writing).create(writing).append(mode == Mode::Append);
        #[cfg(unix)]
        if let Some(permissions) = self.permissions {
            std::os::unix::fs::OpenOptionsExt::mode(&mut how, permissions);
        }
        let file = how.truncate(mode == Mode::Write && self.lock.is_none()).open(path)?;
        match self.lock {
            None => return Ok(file),
            Some(Lock::Shared) => file.try_lock_shared()?,
            Some(Lock::Exclusive) => file.try_lock()?,
        }
        // Not before now, since whoever had the lock was still using the file.
        if mode == Mode::Write && file.metadata()?.is_file() {
            file.set_len(0)?;
        }
        Ok(file)
    }

    pub(super) fn effective_encoding(&self) -> Encoding {
        self.encoding.unwrap_or(if self.binary { Encoding::Octet } else { Encoding::Utf8 })
    }
}
