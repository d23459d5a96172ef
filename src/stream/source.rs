//! Where the bytes of an input stream come from.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

pub(super) enum Source {
    File(File),
    /// A terminal, a pipe or the like, which may keep a reader waiting.
    Device(File),
    Memory(Cursor<Vec<u8>>),
    Reader(Box<dyn Read + Send>),
}

impl Source {
    pub(super) fn process_input() -> Source {
        #[cfg(unix)]
        if let Ok(handle) = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned() {
            return Source::Device(handle.into());
        }
        Source::Reader(Box::new(io::stdin()))
    }

    /// Fails with `Interrupted` if a device has nothing to give for a moment.
    pub(super) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Source::File(file) => file.read(buffer),
            Source::Device(device) => {
                #[cfg(unix)]
                if !is_soon_ready(device, rustix::event::PollFlags::IN)? {
                    return Err(io::ErrorKind::Interrupted.into());
                }
                device.read(buffer)
            }
            Source::Memory(cursor) => cursor.read(buffer),
            Source::Reader(reader) => reader.read(buffer),
        }
    }

    pub(super) fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        match self {
            Source::File(file) | Source::Device(file) => file.seek(target),
            Source::Memory(cursor) => cursor.seek(target),
            Source::Reader(_) => Err(io::ErrorKind::NotSeekable.into()),
        }
    }

    /// Whether a read is known to have to wait.
    pub(super) fn would_block(&self) -> bool {
        #[cfg(unix)]
        if let Source::Device(device) = self {
            use rustix::event::{PollFd, PollFlags, Timespec, poll};
            let at_once = Timespec { tv_sec: 0, tv_nsec: 0 };
            return poll(&mut [PollFd::new(device, PollFlags::IN)], Some(&at_once)) == Ok(0);
        }
        false
    }

    pub(super) fn may_block(&self) -> bool {
        matches!(self, Source::Device(_) | Source::Reader(_))
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Source::Memory(cursor) => cursor.get_ref().capacity(),
            _ => 0,
        }
    }
}

/// A blocked call is restarted after a signal, so it would never let an interrupt be seen.
#[cfg(unix)]
pub(super) fn is_soon_ready(
    device: &impl std::os::fd::AsFd,
    purpose: rustix::event::PollFlags,
) -> io::Result<bool> {
    use rustix::event::{PollFd, Timespec, poll};
    const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
    Ok(poll(&mut [PollFd::new(device, purpose)], Some(&PATIENCE))? > 0)
}
