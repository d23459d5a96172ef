//! Arguments that name files.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::streams::reason;
use crate::machine::Machine;
use crate::os::name_to_text;
use crate::term::{Cell, Result, Terms, Throw, known};

/// In bytes; the most that any common system takes.
pub(crate) const LONGEST_NAME: usize = 32_767;

impl Machine {
    /// The text of an argument that names a file.
    pub(crate) fn file_name(&mut self, term: Cell) -> Result<String> {
        let term = self.resolve(term);
        if term.is_number() {
            return Err(self.type_error("text", term));
        }
        let name = self.text(term)?.to_string();
        if name.len() > LONGEST_NAME {
            Err(self.representation_error("max_path_length"))
        } else if name.contains('\0') {
            Err(self.domain_error("file_name", term))
        } else {
            Ok(name)
        }
    }

    /// The path by which the operating system finds the file that an argument names.
    pub(crate) fn path(&mut self, term: Cell) -> Result<PathBuf> {
        let name = self.file_name(term)?;
        Ok(self.world.os.path(name))
    }

    pub(crate) fn path_atom(&mut self, path: &Path) -> Cell {
        self.atom(&name_to_text(path).replace(std::path::MAIN_SEPARATOR, "/"))
    }

    /// The error for an `action` that failed on a `kind` of thing, with the system's reason.
    #[cold]
    pub(crate) fn file_error(
        &mut self,
        action: &str,
        kind: &str,
        culprit: Cell,
        error: &io::Error,
    ) -> Throw {
        const TOO_MANY_OPEN_FILES: [i32; 2] = [23, 24];
        let formal = match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => self.existence_error(kind, culprit),
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => self.resource_error("disk_space"),
            _ if cfg!(unix)
                && error.raw_os_error().is_some_and(|it| TOO_MANY_OPEN_FILES.contains(&it)) =>
            {
                self.resource_error("max_files")
            }
            _ => self.permission_error(action, kind, culprit),
        };
        self.explained(formal, &reason(error))
    }
}

/// The text of a path, which may be written as the term `folder/name`.
pub(crate) fn path_text(m: &mut Machine, mut path: Cell) -> Result<String> {
    let mut segments = Vec::new();
    while let Some([folder, name]) = m.unpack(path, known::SLASH) {
        m.pace_walk(segments.len())?;
        segments.push(name);
        path = folder;
    }
    let mut text = m.text(path)?.to_string();
    for segment in segments.into_iter().rev() {
        text.push('/');
        text.push_str(&m.text(segment)?);
        m.ensure_room(text.len())?;
    }
    Ok(text)
}
