//! Files that last no longer than their engine.

use std::fs;
use std::path::PathBuf;

#[derive(Default)]
pub(crate) struct TemporaryFiles {
    paths: Vec<PathBuf>,
    pub(super) bytes: usize,
}

impl Drop for TemporaryFiles {
    fn drop(&mut self) {
        for path in &self.paths {
            // The program may never have made it, or may have removed it.
            let _ = fs::remove_file(path);
        }
    }
}

impl TemporaryFiles {
    pub(crate) fn new_name(&mut self, base: &str, suffix: &str) -> PathBuf {
        let name = format!("caprolog_{base}_{:016x}{suffix}", fastrand::u64(..));
        let path = std::env::temp_dir().join(name.replace(std::path::is_separator, "_"));
        // Forgets the names that are not in use whenever the list would have to grow a long way.
        if self.paths.len() >= 1024 && self.paths.len() == self.paths.capacity() {
            self.paths.retain(|path| path.exists());
            self.paths.reserve(self.paths.len());
            self.bytes = self.paths.iter().map(PathBuf::capacity).sum();
        }
        self.bytes += path.capacity();
        self.paths.push(path.clone());
        path
    }
}
