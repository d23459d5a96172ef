//! The atom table. A clone shares its pages with the original until either writes to one.

use std::any::Any;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::fast::RandomState;
use hashbrown::{HashSet, HashTable};

use super::cell::Atom;
use super::landmarks::{landmark_count, landmarks};
use super::{Cell, Functor, Tag, known};

const PAGE: usize = 256;
/// What an atom costs besides its text: entry, allocation header and index slot.
const OVERHEAD: usize = 80;

/// An atom or a functor that is never collected, so that anything may keep it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pinned<T>(T);

// SAFETY: a name is a number. It is kept from being `Send` only so that it is not kept unpinned.
unsafe impl<T: Named> Send for Pinned<T> {}
// SAFETY: as above.
unsafe impl<T: Named> Sync for Pinned<T> {}

impl<T> std::ops::Deref for Pinned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

pub(crate) trait Named: Copy {
    fn atom(self) -> Atom;
}

impl Named for Atom {
    fn atom(self) -> Atom {
        self
    }
}

impl Named for Functor {
    fn atom(self) -> Atom {
        self.name()
    }
}

#[derive(Clone, Default)]
struct Entry {
    /// `None` once collected.
    name: Option<Arc<str>>,
    chars: usize,
    landmarks: Option<Arc<Vec<Cell>>>,
    pinned: bool,
    handle: Option<Arc<Handle>>,
}

/// What an atom that no text can name stands for.
struct Handle {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

#[derive(Clone)]
pub(crate) struct Atoms {
    pages: Vec<Arc<Vec<Entry>>>,
    by_name: Arc<HashTable<Atom>>,
    free: Arc<Vec<Atom>>,
    /// These are not in `by_name`.
    handles: Arc<Vec<Atom>>,
    /// Those of one ASCII character that `of_char` has made, and pinned.
    characters: [Option<Atom>; 128],
    hasher: RandomState,
    bytes: usize,
}

/// Written without `format!`, which would be half the cost of a handle.
pub(crate) fn handle_name(kind: &str, serial: u64) -> String {
    let digits =
        (0..12).rev().filter_map(|at| char::from_digit((serial >> (4 * at)) as u32 & 15, 16));
    let mut name = String::with_capacity(kind.len() + 18);
    name.extend(["<", kind, ">(0x"]);
    name.extend(digits);
    name + ")"
}

fn name_in(pages: &[Arc<Vec<Entry>>], atom: Atom) -> &str {
    pages[atom.index() / PAGE][atom.index() % PAGE].name.as_deref().unwrap_or_default()
}

impl Atoms {
    pub(crate) fn new() -> Atoms {
        let mut atoms = Atoms {
            pages: Vec::new(),
            by_name: Arc::new(HashTable::with_capacity(1024)),
            free: Arc::default(),
            handles: Arc::default(),
            characters: [None; 128],
            hasher: RandomState::default(),
            bytes: 0,
        };
        for name in known::NAMES {
            atoms.permanent(name);
        }
        atoms
    }

    #[inline]
    pub(crate) fn name(&self, atom: Atom) -> &str {
        name_in(&self.pages, atom)
    }

    /// The name, not tied to a borrow of the table.
    pub(crate) fn shared_name(&self, atom: Atom) -> Arc<str> {
        self.entry(atom).name.clone().unwrap_or_default()
    }

    pub(crate) fn char_count(&self, atom: Atom) -> usize {
        self.entry(atom).chars
    }

    pub(super) fn landmarks(&self, atom: Atom) -> &[Cell] {
        self.entry(atom).landmarks.as_deref().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn find(&self, name: &str) -> Option<Atom> {
        self.by_name.find(self.hasher.hash_one(name), |&atom| self.name(atom) == name).copied()
    }

    /// The atom lives as long as a term, a clause or a marked root holds it.
    pub(crate) fn intern(&mut self, name: &str) -> Atom {
        let hash = self.hasher.hash_one(name);
        if let Some(&atom) = self.by_name.find(hash, |&atom| self.name(atom) == name) {
            return atom;
        }
        let atom = self.vacant();
        let chars = name.chars().count();
        let landmarks = (landmark_count(name.len(), chars) > 0)
            .then(|| Arc::new(landmarks(name, chars).collect()));
        *self.entry_mut(atom) =
            Entry { name: Some(name.into()), chars, landmarks, ..Entry::default() };
        self.bytes += name.len() + OVERHEAD;
        let (pages, hasher) = (&self.pages, &self.hasher);
        Arc::make_mut(&mut self.by_name)
            .insert_unique(hash, atom, |&it| hasher.hash_one(name_in(pages, it)));
        atom
    }

    /// A new atom that keeps `value` until it is collected, here and in every fork. It is written
    /// as `<kind>(0x...)`, which does not read back as it, and those of one kind sort by age.
    /// `bytes` is what the value counts for in memory. The kind must be ASCII.
    pub(crate) fn new_handle(
        &mut self,
        kind: &str,
        value: Arc<dyn Any + Send + Sync>,
        bytes: usize,
    ) -> Atom {
        static SERIAL: AtomicU64 = AtomicU64::new(1);
        self.numbered_handle(kind, SERIAL.fetch_add(1, Ordering::Relaxed), value, bytes)
    }

    pub(super) fn numbered_handle(
        &mut self,
        kind: &str,
        serial: u64,
        value: Arc<dyn Any + Send + Sync>,
        bytes: usize,
    ) -> Atom {
        let name = handle_name(kind, serial);
        let (atom, bytes) = (self.vacant(), bytes + name.len() + 2 * OVERHEAD);
        let (chars, handle) = (name.len(), Some(Arc::new(Handle { value, bytes })));
        *self.entry_mut(atom) =
            Entry { name: Some(name.into()), chars, handle, ..Entry::default() };
        self.bytes += bytes;
        Arc::make_mut(&mut self.handles).push(atom);
        atom
    }

    /// The value of an atom that `new_handle` made.
    #[inline]
    pub(crate) fn handle(&self, atom: Atom) -> Option<&Arc<dyn Any + Send + Sync>> {
        self.entry(atom).handle.as_ref().map(|it| &it.value)
    }

    /// The atom need not exist.
    pub(crate) fn is_handle(&self, atom: Atom) -> bool {
        let page = self.pages.get(atom.index() / PAGE);
        page.and_then(|it| it.get(atom.index() % PAGE)).is_some_and(|it| it.handle.is_some())
    }

    pub(super) fn is_pinned(&self, atom: Atom) -> bool {
        self.entry(atom).pinned
    }

    /// Quick for young ones, however many old ones there are.
    pub(super) fn free_handles(&mut self, mut dead: HashSet<Atom>) {
        let mut at = self.handles.len();
        while at > 0 && !dead.is_empty() {
            at -= 1;
            if dead.remove(&self.handles[at]) {
                let atom = Arc::make_mut(&mut self.handles).swap_remove(at);
                self.bytes -= std::mem::take(self.entry_mut(atom)).handle.map_or(0, |it| it.bytes);
                Arc::make_mut(&mut self.free).push(atom);
            }
        }
    }

    /// The `kind` of an atom that `new_handle` made.
    pub(crate) fn handle_kind(&self, atom: Atom) -> Option<&str> {
        self.handle(atom).and(self.name(atom).rsplit_once(">(")).map(|it| &it.0[1..])
    }

    #[inline]
    pub(super) fn of_char(&mut self, character: char) -> Atom {
        match self.characters.get(character as usize) {
            Some(&Some(atom)) => atom,
            Some(None) => {
                let atom = *self.permanent(character.encode_utf8(&mut [0; 4]));
                *self.characters[character as usize].insert(atom)
            }
            None => self.intern(character.encode_utf8(&mut [0; 4])),
        }
    }

    /// Interns an atom that is never collected.
    pub(crate) fn permanent(&mut self, name: &str) -> Pinned<Atom> {
        let atom = self.intern(name);
        self.pin(atom)
    }

    /// Exempts a name from collection, for tables that the collector does not visit.
    pub(crate) fn pin<T: Named>(&mut self, named: T) -> Pinned<T> {
        if !self.entry(named.atom()).pinned {
            self.entry_mut(named.atom()).pinned = true;
        }
        Pinned(named)
    }

    pub(crate) fn len(&self) -> usize {
        self.by_name.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Atom> + '_ {
        self.by_name.iter().copied()
    }

    pub(crate) fn unmarked(&self) -> AtomMarks {
        AtomMarks(vec![false; self.pages.len() * PAGE])
    }

    pub(crate) fn survives(&self, atom: Atom, marks: &AtomMarks) -> bool {
        marks.0[atom.index()] || self.entry(atom).pinned
    }

    /// Frees every atom that is neither marked nor pinned.
    pub(crate) fn sweep(&mut self, marks: &AtomMarks) {
        let is_dead = |atom: &Atom| !marks.0[atom.index()] && !self.entry(*atom).pinned;
        let dead: Vec<Atom> = self.iter().filter(is_dead).collect();
        let (dropped, kept): (Vec<Atom>, _) = self.handles.iter().partition(|&it| is_dead(it));
        for &atom in &dropped {
            self.bytes -= std::mem::take(self.entry_mut(atom)).handle.map_or(0, |it| it.bytes);
        }
        self.handles = Arc::new(kept);
        for &atom in &dead {
            let name = std::mem::take(self.entry_mut(atom)).name.unwrap_or_default();
            self.bytes -= name.len() + OVERHEAD;
        }
        let pages = &self.pages;
        Arc::make_mut(&mut self.by_name)
            .retain(|atom| pages[atom.index() / PAGE][atom.index() % PAGE].name.is_some());
        Arc::make_mut(&mut self.free).extend(dead.into_iter().chain(dropped));
    }

    fn vacant(&mut self) -> Atom {
        if !self.free.is_empty()
            && let Some(atom) = Arc::make_mut(&mut self.free).pop()
        {
            return atom;
        }
        if self.pages.last().is_none_or(|page| page.len() == PAGE) {
            self.pages.push(Arc::new(Vec::with_capacity(PAGE)));
        }
        let last = self.pages.len() - 1;
        let page = Arc::make_mut(&mut self.pages[last]);
        page.push(Entry::default());
        Atom::from_index(last * PAGE + page.len() - 1)
    }

    fn entry(&self, atom: Atom) -> &Entry {
        &self.pages[atom.index() / PAGE][atom.index() % PAGE]
    }

    fn entry_mut(&mut self, atom: Atom) -> &mut Entry {
        &mut Arc::make_mut(&mut self.pages[atom.index() / PAGE])[atom.index() % PAGE]
    }
}

/// The atoms found in use during a collection.
pub(crate) struct AtomMarks(Vec<bool>);

impl AtomMarks {
    pub(crate) fn atom(&mut self, atom: Atom) {
        if let Some(mark) = self.0.get_mut(atom.index()) {
            *mark = true;
        }
    }

    pub(super) fn contains(&self, atom: Atom) -> bool {
        self.0[atom.index()]
    }

    pub(crate) fn cell(&mut self, cell: Cell) {
        if let Some(atom) = cell.as_atom() {
            self.atom(atom);
        } else if cell.is(Tag::Functor) {
            self.atom(Functor::from_cell(cell).name());
        }
    }

    /// Raw words that look like atoms only keep those atoms a little longer.
    pub(crate) fn cells(&mut self, cells: &[Cell]) {
        cells.iter().for_each(|&cell| self.cell(cell));
    }
}
