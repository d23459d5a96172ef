//! All that an engine has of the operating system, but for streams.
//!
//! An engine has a working directory and an environment of its own, so it disturbs neither its host
//! nor other engines.

pub(crate) mod children;
pub(crate) mod clock;
mod environment;
pub(crate) mod files;
mod grants;
mod names;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
pub(crate) mod platform;
pub(crate) mod temporary;

use std::path::{Component, Path, PathBuf};

use children::Children;
use clock::Clocks;
use environment::Environment;
pub(crate) use files::{current_directory, is_absolute, is_directory};
pub use grants::Access;
use grants::Grants;
pub(crate) use names::{name_to_text, text_to_name};
use temporary::TemporaryFiles;

#[derive(Default)]
pub(crate) struct Os {
    pub(crate) grants: Grants,
    pub(crate) clocks: Clocks,
    /// `None` follows the process.
    pub(crate) directory: Option<PathBuf>,
    pub(crate) environment: Environment,
    pub(crate) temporary: TemporaryFiles,
    pub(crate) children: Children,
}

impl Os {
    pub(crate) fn fork(&self) -> Os {
        Os {
            grants: self.grants,
            clocks: self.clocks.clone(),
            directory: self.directory.clone(),
            environment: self.environment.clone(),
            temporary: TemporaryFiles::default(),
            children: Children::default(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.environment.bytes + self.temporary.bytes + self.children.bytes()
    }

    /// The first file of this name along `PATH` that can be run.
    pub(crate) fn find_program(&self, name: &str) -> Option<PathBuf> {
        let folders = text_to_name(&self.environment.get("PATH")?);
        let names = [name.to_owned(), format!("{name}{}", std::env::consts::EXE_SUFFIX)];
        std::env::split_paths(&folders)
            .flat_map(|folder| {
                names.each_ref().map(|it| self.absolute_path(folder.join(text_to_name(it))))
            })
            .find(|path| files::is_file(path) && files::allows(path, files::Right::Execute))
    }

    /// The path by which the operating system finds a name.
    pub(crate) fn path(&self, name: String) -> PathBuf {
        match &self.directory {
            Some(directory) if !name.is_empty() => directory.join(text_to_name(&name)),
            _ => text_to_name(&name),
        }
    }

    /// Resolves a name against the working directory, and removes `.` and `..`.
    pub(crate) fn absolute_path(&self, name: impl AsRef<Path>) -> PathBuf {
        let directory = self.directory.clone().unwrap_or_else(files::current_directory);
        let mut path = PathBuf::new();
        for component in directory.join(name).components() {
            match component {
                Component::ParentDir => drop(path.pop()),
                Component::CurDir => {}
                part => path.push(part),
            }
        }
        path
    }
}
