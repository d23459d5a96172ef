//! Source files that the host keeps in memory.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use hashbrown::HashMap;

use crate::machine::{Machine, State};
use crate::term::{Atom, AtomMarks, Pinned, Store};

type Text = Arc<Cow<'static, str>>;

/// By their normal names, each with the name that the host first gave it.
#[derive(Clone, Default)]
pub(super) struct Texts(Arc<HashMap<String, (Pinned<Atom>, Text)>>);

impl State for Texts {
    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    /// They are the host's, and no program can add to them.
    fn bytes(&self) -> usize {
        0
    }

    fn mark_atoms(&self, _: &mut AtomMarks) {}
}

impl Texts {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the file, if that had another text.
    pub(super) fn insert(
        &mut self,
        store: &mut Store,
        name: &str,
        text: Cow<'static, str>,
    ) -> Option<Pinned<Atom>> {
        let normal = normal_name(name);
        let file = self.file_named(&normal).unwrap_or_else(|| store.atoms.permanent(name));
        let text = Arc::new(text);
        let old = Arc::make_mut(&mut self.0).insert(normal, (file, Arc::clone(&text)));
        old.is_some_and(|it| it.1 != text).then_some(file)
    }

    pub(super) fn file_named(&self, normal: &str) -> Option<Pinned<Atom>> {
        self.0.get(normal).map(|it| it.0)
    }
}

pub(super) fn text_of(m: &mut Machine, file: Atom) -> Option<Text> {
    let (texts, store) = m.state_and_store::<Texts>();
    texts.0.get(&normal_name(store.name(file))).map(|it| Arc::clone(&it.1))
}

/// Without `.` and empty parts, and with `..` only at the start.
pub(super) fn normal_name(name: &str) -> String {
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']).filter(|it| !["", "."].contains(it)) {
        if part != ".." || parts.pop_if(|it| *it != "..").is_none() {
            parts.push(part);
        }
    }
    let root = if name.starts_with('/') { "/" } else { "" };
    root.to_owned() + &parts.join("/")
}

/// The normal names that a path may stand for, in the order that files are tried.
pub(super) fn candidates(path: &str, extensions: &[&str]) -> Vec<String> {
    let name = normal_name(path);
    let as_given = Path::new(&name).extension().map(|_| name.clone());
    as_given.into_iter().chain(extensions.iter().map(|it| format!("{name}{it}"))).collect()
}
