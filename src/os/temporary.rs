//! Files that last no longer than their engine.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

#[derive(Default)]
pub(crate) struct TemporaryFiles {
    paths: BTreeSet<PathBuf>,
    /// How many were in use when the others were last forgotten.
    in_use: usize,
    pub(super) bytes: usize,
}

impl Drop for TemporaryFiles {
    fn drop(&mut self) {
        self.remove_all();
    }
}

impl TemporaryFiles {
    /// A name that nothing in `folder` has.
    pub(crate) fn new_name(&mut self, folder: &Path, base: &str) -> io::Result<PathBuf> {
        let prefix = format!("caprolog_{base}_").replace(std::path::is_separator, "_");
        let name = builder().prefix(&prefix).make_in(folder, |path| match path.exists() {
            true => Err(io::ErrorKind::AlreadyExists.into()),
            false => Ok(()),
        })?;
        Ok(self.note(name.path()))
    }

    /// An empty file that only its owner can read.
    pub(crate) fn new_file(&mut self, folder: &Path, suffix: &str) -> io::Result<PathBuf> {
        let suffix = suffix.replace(std::path::is_separator, "_");
        let file = builder().prefix("caprolog_").suffix(&suffix).tempfile_in(folder)?;
        Ok(self.note(file.path()))
    }

    pub(crate) fn includes(&self, path: &Path) -> bool {
        self.paths.contains(path)
    }

    pub(crate) fn remove_all(&mut self) {
        for path in std::mem::take(&mut self.paths) {
            // The program may never have made it, may have removed it, or may have made a folder.
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    }

    fn note(&mut self, path: &Path) -> PathBuf {
        let size = |path: &Path| 2 * size_of::<PathBuf>() + path.as_os_str().len();
        if self.paths.len() >= 2 * self.in_use + (1 << 14) {
            self.paths.retain(|path| path.exists());
            self.in_use = self.paths.len();
            self.bytes = self.paths.iter().map(|path| size(path)).sum();
        }
        self.bytes += size(path);
        self.paths.insert(path.into());
        path.into()
    }
}

fn builder<'a>() -> tempfile::Builder<'a, 'a> {
    let mut builder = tempfile::Builder::new();
    builder.rand_bytes(12).disable_cleanup(true);
    builder
}
