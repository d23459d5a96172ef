//! File names as text. A name need not be UTF-8, and must still lead back to its file.
//!
//! On Unix, a byte that is not valid stands in text as the private-use character U+10FF00 + byte.

use std::ffi::OsStr;
use std::path::PathBuf;

#[cfg(unix)]
const STAND_INS: u32 = 0x10_FF00;

#[cfg(unix)]
fn byte_for(character: char) -> Option<u8> {
    u8::try_from(u32::from(character).checked_sub(STAND_INS)?).ok().filter(|it| !it.is_ascii())
}

#[cfg(unix)]
pub(crate) fn name_to_text(name: impl AsRef<OsStr>) -> String {
    let stand_in = |byte: &u8| char::from_u32(STAND_INS + u32::from(*byte));
    let mut text = String::new();
    for chunk in name.as_ref().as_encoded_bytes().utf8_chunks() {
        for character in chunk.valid().chars() {
            match byte_for(character) {
                None => text.push(character),
                Some(_) => text.extend(character.to_string().as_bytes().iter().flat_map(stand_in)),
            }
        }
        text.extend(chunk.invalid().iter().flat_map(stand_in));
    }
    text
}

#[cfg(unix)]
pub(crate) fn text_to_name(text: &str) -> PathBuf {
    use std::os::unix::ffi::OsStringExt;
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match byte_for(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    std::ffi::OsString::from_vec(bytes).into()
}

#[cfg(not(unix))]
pub(crate) fn name_to_text(name: impl AsRef<OsStr>) -> String {
    name.as_ref().to_string_lossy().into_owned()
}

#[cfg(not(unix))]
pub(crate) fn text_to_name(text: &str) -> PathBuf {
    text.into()
}
