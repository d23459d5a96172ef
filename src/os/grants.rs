//! What the host allows a program to reach.

use super::platform::HAS_SYSTEM;

/// A part of the outside world that a program may use only if the host allows it.
/// WebAssembly has none of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// Opening, consulting, listing and changing files.
    Files,
    /// Starting other programs, as `shell/1` does.
    Process,
    /// Reading and setting environment variables.
    Environment,
}

impl Access {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Access::Files => "files",
            Access::Process => "process",
            Access::Environment => "environment",
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grants(u8);

impl Grants {
    pub(crate) fn allows(self, access: Access) -> bool {
        HAS_SYSTEM && self.0 >> access as u8 & 1 != 0
    }

    pub(crate) fn allow(&mut self, access: Access) {
        self.0 |= 1 << access as u8;
    }
}
