//! Environment variables, and the commands that inherit them.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::process::{Child, Command};

/// The engine's changes to the environment. Changing the process's own is not thread-safe.
#[derive(Clone, Default)]
pub(crate) struct Environment {
    changes: BTreeMap<String, Option<String>>,
    pub(super) bytes: usize,
}

impl Environment {
    pub(crate) fn get(&self, name: &str) -> Option<String> {
        match self.changes.get(name) {
            Some(changed) => changed.clone(),
            None => std::env::var_os(name).map(|value| value.to_string_lossy().into_owned()),
        }
    }

    pub(crate) fn set(&mut self, name: &str, value: Option<String>) {
        let size = |value: &Option<String>| 64 + name.len() + value.as_ref().map_or(0, String::len);
        self.bytes += size(&value);
        self.bytes -= self.changes.insert(name.into(), value).as_ref().map_or(0, size);
    }

    pub(crate) fn start_shell(&self, line: &str, directory: &Path) -> io::Result<Child> {
        let (program, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
        let mut command = Command::new(program);
        command.arg(flag).arg(line).current_dir(directory);
        for (name, value) in &self.changes {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.spawn()
    }
}
