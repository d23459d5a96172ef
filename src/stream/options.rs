//! How a stream is opened.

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

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) binary: bool,
    /// UTF-8 for text by default. A byte order mark overrules any of the Unicode encodings.
    pub(crate) encoding: Option<Encoding>,
    /// By default a byte order mark is honoured on reading, and none is written.
    pub(crate) bom: Option<bool>,
    pub(crate) newline: Newline,
    pub(crate) eof_action: EofAction,
}

impl Options {
    pub(super) fn effective_encoding(&self) -> Encoding {
        self.encoding.unwrap_or(if self.binary { Encoding::Octet } else { Encoding::Utf8 })
    }
}
