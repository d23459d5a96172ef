//! Pipes to other processes. No use of one waits for long, so that limits and interrupts are seen.

use std::io::{self, PipeReader, PipeWriter, Write};

use super::source::Source;

/// A write fails with `WouldBlock` if the other process takes nothing for a moment.
pub(super) struct Pipe(pub(super) PipeWriter);

impl Write for Pipe {
    #[cfg(unix)]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A pipe that has any room takes this much at once.
        const ATOMIC: usize = if cfg!(target_os = "linux") { 4096 } else { 512 };
        if !super::source::is_soon_ready(&self.0, rustix::event::PollFlags::OUT)? {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        self.0.write(&bytes[..bytes.len().min(ATOMIC)])
    }

    #[cfg(not(unix))]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn source(pipe: PipeReader) -> Source {
    #[cfg(unix)]
    return Source::Device(std::os::fd::OwnedFd::from(pipe).into());
    #[cfg(not(unix))]
    return Source::Reader(Box::new(pipe));
}
