//! Environment variables, and the commands that inherit them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use jiff::tz::TimeZone;

use super::names::{name_to_text, text_to_name};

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
            None => std::env::var_os(name).map(name_to_text),
        }
    }

    pub(crate) fn set(&mut self, name: &str, value: Option<String>) {
        let size = |value: &Option<String>| 64 + name.len() + value.as_ref().map_or(0, String::len);
        self.bytes += size(&value);
        self.bytes -= self.changes.insert(name.into(), value).as_ref().map_or(0, size);
    }

    /// The local time zone, or else the value of `TZ` that names none.
    pub(crate) fn time_zone(&self) -> Result<TimeZone, String> {
        match self.changes.get("TZ") {
            None => Ok(TimeZone::system()),
            Some(None) if std::env::var_os("TZ").is_none() => Ok(TimeZone::system()),
            // jiff would go by the process's `TZ`.
            Some(None) => Ok(std::fs::read("/etc/localtime")
                .ok()
                .and_then(|data| TimeZone::tzif("Local", &data).ok())
                .unwrap_or(TimeZone::UTC)),
            Some(Some(value)) if value.is_empty() => Ok(TimeZone::UTC),
            Some(Some(value)) => {
                let name =
                    value.rsplit("zoneinfo/").next().unwrap_or(value).trim_start_matches(':');
                TimeZone::get(name).or_else(|_| TimeZone::posix(name)).map_err(|_| value.clone())
            }
        }
    }

    pub(crate) fn temporary_directory(&self) -> PathBuf {
        match self.changes.get("TMPDIR") {
            Some(Some(folder)) if !folder.is_empty() => text_to_name(folder),
            _ => std::env::temp_dir(),
        }
    }

    pub(crate) fn shell(&self, line: &str) -> Command {
        let (program, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("/bin/sh", "-c") };
        let mut command = self.command(Path::new(program));
        command.arg(flag).arg(text_to_name(line));
        command
    }

    pub(crate) fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        for (name, value) in &self.changes {
            match value {
                Some(value) => command.env(name, text_to_name(value)),
                None => command.env_remove(name),
            };
        }
        command
    }
}
