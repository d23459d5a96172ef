//! The encodings that a text stream can have.

use std::borrow::Cow;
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
    /// Any other that encoding_rs has, such as Windows-1252 or Shift_JIS.
    Legacy(&'static encoding_rs::Encoding),
}

impl Encoding {
    pub(crate) fn from_name(name: &str) -> Option<Encoding> {
        Some(match name {
            "utf8" | "text" | "default" => Encoding::Utf8,
            "utf16le" | "unicode_le" => Encoding::Utf16Le,
            "utf16be" | "unicode_be" => Encoding::Utf16Be,
            "iso_latin_1" => Encoding::Latin1,
            "octet" => Encoding::Octet,
            label => return Encoding::from_label(&label.to_ascii_lowercase()),
        })
    }

    fn from_label(label: &str) -> Option<Encoding> {
        let found = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes())?;
        Some(match found.name() {
            "UTF-8" => Encoding::Utf8,
            "UTF-16LE" => Encoding::Utf16Le,
            "UTF-16BE" => Encoding::Utf16Be,
            // The web reads the labels of ASCII and Latin-1 as Windows-1252.
            "windows-1252" if label.contains("ascii") || label.contains("ansi") => Encoding::Ascii,
            "windows-1252" if !label.contains("1252") => Encoding::Latin1,
            _ => Encoding::Legacy(found),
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
            Encoding::Legacy(codec) => codec.name(),
        }
    }

    /// Whether each character is one byte.
    pub(crate) fn is_single_byte(self) -> bool {
        self.codec().is_none_or(encoding_rs::Encoding::is_single_byte)
    }

    /// Whether it has a code for every character.
    #[inline]
    pub(crate) fn is_unicode(self) -> bool {
        matches!(self, Encoding::Utf8 | Encoding::Utf16Le | Encoding::Utf16Be)
    }

    /// Whether only decoding tells how many bytes a character came from.
    #[inline]
    pub(super) fn is_irregular(self) -> bool {
        matches!(self, Encoding::Legacy(codec) if !codec.is_single_byte())
    }

    /// `None` if each byte is the character with that code.
    pub(super) fn codec(self) -> Option<&'static encoding_rs::Encoding> {
        match self {
            Encoding::Utf8 => Some(encoding_rs::UTF_8),
            Encoding::Utf16Le => Some(encoding_rs::UTF_16LE),
            Encoding::Utf16Be => Some(encoding_rs::UTF_16BE),
            Encoding::Legacy(codec) => Some(codec),
            Encoding::Latin1 | Encoding::Ascii | Encoding::Octet => None,
        }
    }

    /// In bytes, unless the encoding is irregular.
    #[inline]
    pub(super) fn width(self, character: char) -> usize {
        match self {
            Encoding::Utf8 => character.len_utf8(),
            Encoding::Utf16Le | Encoding::Utf16Be => 2 * character.len_utf16(),
            _ => 1,
        }
    }

    pub(super) fn carriage_return(self) -> &'static [u8] {
        match self {
            Encoding::Utf16Le => b"\r\0",
            Encoding::Utf16Be => b"\0\r",
            _ => b"\r",
        }
    }

    /// `None` if the bytes are not valid.
    pub(crate) fn decode(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        match self.codec() {
            Some(codec) => codec.decode_without_bom_handling_and_without_replacement(bytes),
            None if self == Encoding::Ascii && !bytes.is_ascii() => None,
            None => Some(encoding_rs::mem::decode_latin1(bytes)),
        }
    }

    pub(crate) fn can_represent(self, character: char) -> bool {
        self.is_unicode() || self.narrow(character.encode_utf8(&mut [0; 4])).is_some()
    }

    /// Appends nothing if a character has no code in this encoding.
    #[inline]
    pub(crate) fn encode(self, text: &str, bytes: &mut Vec<u8>) -> io::Result<()> {
        match self {
            Encoding::Utf8 => bytes.extend_from_slice(text.as_bytes()),
            Encoding::Utf16Le => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            Encoding::Utf16Be => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => bytes.extend_from_slice(&self.narrow(text).ok_or_else(|| self.refusal(text))?),
        }
        Ok(())
    }

    /// The bytes of text in an encoding that lacks some characters.
    fn narrow(self, text: &str) -> Option<Cow<'_, [u8]>> {
        match self {
            // Its shifts would need a state that lasts from one write to the next.
            Encoding::Legacy(codec) if codec == encoding_rs::ISO_2022_JP && !text.is_ascii() => {
                None
            }
            // Some encoders write a look-alike, as Shift_JIS does a backslash for the yen sign.
            Encoding::Legacy(codec) => Some(codec.encode(text).0)
                .filter(|bytes| self.decode(bytes).is_some_and(|back| back == text)),
            Encoding::Ascii => text.is_ascii().then(|| text.as_bytes().into()),
            _ => encoding_rs::mem::is_str_latin1(text)
                .then(|| encoding_rs::mem::encode_latin1_lossy(text)),
        }
    }

    #[cold]
    fn refusal(self, text: &str) -> io::Error {
        let character = text.chars().find(|&it| !self.can_represent(it)).unwrap_or_default();
        let message = match self == Encoding::Legacy(encoding_rs::ISO_2022_JP) {
            true => format!("writing {character:?} in {} is not supported", self.name()),
            false => format!("{} cannot represent {character:?}", self.name()),
        };
        io::Error::new(io::ErrorKind::InvalidData, message)
    }
}
