//! The encodings that a text stream can have.

use std::io;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
    Latin1,
    Ascii,
    Octet,
}

impl Encoding {
    pub(crate) fn from_name(name: &str) -> Option<Encoding> {
        Some(match name {
            "utf8" | "utf-8" | "UTF-8" | "text" | "default" => Encoding::Utf8,
            "utf16le" | "unicode_le" | "UTF-16LE" => Encoding::Utf16Le,
            "utf16be" | "unicode_be" | "UTF-16BE" => Encoding::Utf16Be,
            "iso_latin_1" | "ISO-8859-1" => Encoding::Latin1,
            "ascii" => Encoding::Ascii,
            "octet" => Encoding::Octet,
            _ => return None,
        })
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Encoding::Utf8 => "utf8",
            Encoding::Utf16Le => "utf16le",
            Encoding::Utf16Be => "utf16be",
            Encoding::Latin1 => "iso_latin_1",
            Encoding::Ascii => "ascii",
            Encoding::Octet => "octet",
        }
    }

    /// Whether each byte is the character with that code.
    pub(crate) fn is_single_byte(self) -> bool {
        self.unicode().is_none()
    }

    pub(super) fn unicode(self) -> Option<&'static encoding_rs::Encoding> {
        match self {
            Encoding::Utf8 => Some(encoding_rs::UTF_8),
            Encoding::Utf16Le => Some(encoding_rs::UTF_16LE),
            Encoding::Utf16Be => Some(encoding_rs::UTF_16BE),
            Encoding::Latin1 | Encoding::Ascii | Encoding::Octet => None,
        }
    }

    #[inline]
    pub(super) fn width(self, character: char) -> usize {
        match self {
            Encoding::Utf8 => character.len_utf8(),
            Encoding::Utf16Le | Encoding::Utf16Be => 2 * character.len_utf16(),
            Encoding::Latin1 | Encoding::Ascii | Encoding::Octet => 1,
        }
    }

    pub(super) fn carriage_return(self) -> &'static [u8] {
        match self {
            Encoding::Utf16Le => b"\r\0",
            Encoding::Utf16Be => b"\0\r",
            _ => b"\r",
        }
    }

    /// Appends nothing if a character has no code in this encoding.
    #[inline]
    pub(super) fn encode(self, text: &str, bytes: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Encoding::Utf8 => bytes.extend_from_slice(text.as_bytes()),
            Encoding::Utf16Le => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            Encoding::Utf16Be => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            Encoding::Latin1 | Encoding::Ascii | Encoding::Octet => {
                let last = if self == Encoding::Ascii { '\x7F' } else { '\u{FF}' };
                if let Some(character) = text.chars().find(|&it| it > last) {
                    let message = format!("{} cannot represent {character:?}", self.name());
                    return Err(io::Error::new(io::ErrorKind::InvalidData, message));
                }
                bytes.extend_from_slice(&encoding_rs::mem::encode_latin1_lossy(text));
            }
        }
        Ok(())
    }
}
