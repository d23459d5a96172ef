//! The atom table. A clone shares it with the original, and a write copies only a page.

use std::any::Any;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::fast::RandomState;
use hashbrown::{HashSet, HashTable};
use triomphe::Arc as Shared;

use super::cell::Atom;
use super::landmarks::{landmark_count, landmarks};
use super::{Cell, Functor, Tag, known};

const PAGE: usize = 256;
/// What an atom costs besides its text: entry, allocation header and index slot.
const OVERHEAD: usize = 64;
/// Atoms past so many are bulk data. A short one is kept in its entry, and copied for the host.
const MOST_WITH_OWN_TEXT: usize = 1 << 14;
const SHORT: usize = 20;
const SHORT_BYTES: usize = 40;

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

impl Pinned<Atom> {
    /// For keeping it among raw words.
    pub(crate) fn number(self) -> u32 {
        self.0.index() as u32
    }

    /// Only for what `number` gave.
    pub(crate) fn numbered(number: u32) -> Pinned<Atom> {
        Pinned(Atom::from_index(number as usize))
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

#[derive(Clone)]
enum Entry {
    /// With the next one that has been collected.
    Vacant(Option<Atom>),
    Short {
        pinned: bool,
        bytes: u8,
        chars: u8,
        text: [u8; SHORT],
    },
    Usual {
        pinned: bool,
        chars: u32,
        name: Arc<str>,
    },
    Rare {
        pinned: bool,
        details: Shared<Rare>,
    },
}

const _: () = assert!(size_of::<Entry>() <= 24);

struct Rare {
    name: Arc<str>,
    chars: usize,
    landmarks: Vec<Cell>,
    /// What an atom that no text can name stands for.
    handle: Option<Arc<dyn Any + Send + Sync>>,
    bytes: usize,
}

impl Entry {
    fn new(name: &str, is_bulk: bool) -> Entry {
        let (chars, pinned) = (name.chars().count(), false);
        if is_bulk && name.len() <= SHORT {
            let mut text = [0; SHORT];
            text[..name.len()].copy_from_slice(name.as_bytes());
            return Entry::Short { pinned, bytes: name.len() as u8, chars: chars as u8, text };
        }
        match u32::try_from(chars) {
            Ok(count) if landmark_count(name.len(), chars) == 0 => {
                Entry::Usual { pinned, chars: count, name: name.into() }
            }
            _ => {
                let (landmarks, bytes) = (landmarks(name, chars).collect(), name.len() + OVERHEAD);
                let details = Rare { name: name.into(), chars, landmarks, handle: None, bytes };
                Entry::Rare { pinned, details: details.into() }
            }
        }
    }

    #[inline]
    fn name(&self) -> &str {
        match self {
            Entry::Usual { name, .. } => name,
            // SAFETY: `new` copied so many bytes from a `str`.
            Entry::Short { bytes, text, .. } => unsafe {
                std::str::from_utf8_unchecked(&text[..usize::from(*bytes)])
            },
            Entry::Rare { details, .. } => &details.name,
            Entry::Vacant(_) => "",
        }
    }

    #[inline]
    fn rare(&self) -> Option<&Rare> {
        if let Entry::Rare { details, .. } = self { Some(details) } else { None }
    }

    fn bytes(&self) -> usize {
        match self {
            Entry::Vacant(_) => 0,
            Entry::Short { .. } => SHORT_BYTES,
            Entry::Usual { name, .. } => name.len() + OVERHEAD,
            Entry::Rare { details, .. } => details.bytes,
        }
    }

    fn may_be_collected(&self) -> bool {
        use Entry::{Rare, Short, Usual};
        matches!(
            self,
            Short { pinned: false, .. } | Usual { pinned: false, .. } | Rare { pinned: false, .. }
        )
    }
}

type Page = Shared<[Entry; PAGE]>;

#[derive(Clone)]
pub(crate) struct Atoms {
    pages: Shared<Vec<Page>>,
    /// How many entries have ever been used.
    used: usize,
    /// Handles are in neither table.
    by_name: Shared<HashTable<Atom>>,
    /// Those made while `by_name` was shared.
    recent: Shared<HashTable<Atom>>,
    free: Option<Atom>,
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

#[inline]
fn entry_in(pages: &[Page], atom: Atom) -> &Entry {
    &pages[atom.index() / PAGE][atom.index() % PAGE]
}

impl Atoms {
    pub(crate) fn new() -> Atoms {
        let mut atoms = Atoms {
            pages: Shared::default(),
            used: 0,
            by_name: Shared::new(HashTable::with_capacity(1024)),
            recent: Shared::default(),
            free: None,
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
        self.entry(atom).name()
    }

    /// The name, not tied to a borrow of the table.
    pub(crate) fn shared_name(&self, atom: Atom) -> Arc<str> {
        match self.entry(atom) {
            Entry::Usual { name, .. } => Arc::clone(name),
            Entry::Rare { details, .. } => Arc::clone(&details.name),
            other => other.name().into(),
        }
    }

    pub(crate) fn char_count(&self, atom: Atom) -> usize {
        match self.entry(atom) {
            Entry::Usual { chars, .. } => *chars as usize,
            Entry::Short { chars, .. } => usize::from(*chars),
            other => other.rare().map_or(0, |it| it.chars),
        }
    }

    pub(super) fn landmarks(&self, atom: Atom) -> &[Cell] {
        self.entry(atom).rare().map_or(&[], |it| &it.landmarks)
    }

    pub(crate) fn find(&self, name: &str) -> Option<Atom> {
        self.find_hashed(self.hasher.hash_one(name), name)
    }

    #[inline]
    fn find_hashed(&self, hash: u64, name: &str) -> Option<Atom> {
        let is_it = |&atom: &Atom| self.name(atom) == name;
        self.by_name.find(hash, is_it).or_else(|| self.recent.find(hash, is_it)).copied()
    }

    /// The atom lives as long as a term, a clause or a marked root holds it.
    pub(crate) fn intern(&mut self, name: &str) -> Atom {
        let hash = self.hasher.hash_one(name);
        self.find_hashed(hash, name).unwrap_or_else(|| self.add_named(hash, name))
    }

    #[inline(never)]
    fn add_named(&mut self, hash: u64, name: &str) -> Atom {
        let atom = self.add(Entry::new(name, self.len() > MOST_WITH_OWN_TEXT));
        let table = if self.by_name.is_unique() { &mut self.by_name } else { &mut self.recent };
        let hash_of = |&it: &Atom| self.hasher.hash_one(entry_in(&self.pages, it).name());
        Shared::make_mut(table).insert_unique(hash, atom, hash_of);
        atom
    }

    /// Has a new atom after the next fork cost only itself.
    pub(crate) fn share(&mut self) {
        let is_long = self.recent.len() > 4 * self.by_name.len().isqrt();
        if !self.recent.is_empty() && (is_long || self.by_name.is_unique()) {
            let hash_of = |&it: &Atom| self.hasher.hash_one(entry_in(&self.pages, it).name());
            let all = Shared::make_mut(&mut self.by_name);
            for atom in std::mem::take(&mut self.recent).iter() {
                all.insert_unique(hash_of(atom), *atom, hash_of);
            }
        }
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
        let (chars, bytes) = (name.len(), bytes + name.len() + 2 * OVERHEAD);
        let (name, handle) = (name.into(), Some(value));
        let details = Rare { name, chars, landmarks: Vec::new(), handle, bytes }.into();
        self.add(Entry::Rare { pinned: false, details })
    }

    /// The value of an atom that `new_handle` made.
    #[inline]
    pub(crate) fn handle(&self, atom: Atom) -> Option<&Arc<dyn Any + Send + Sync>> {
        self.entry(atom).rare()?.handle.as_ref()
    }

    /// The atom need not exist.
    pub(crate) fn is_handle(&self, atom: Atom) -> bool {
        atom.index() < self.used && self.handle(atom).is_some()
    }

    pub(super) fn is_pinned(&self, atom: Atom) -> bool {
        let entry = self.entry(atom);
        !entry.may_be_collected() && !matches!(entry, Entry::Vacant(_))
    }

    pub(super) fn free_handles(&mut self, dead: HashSet<Atom>) {
        for atom in dead {
            if self.is_handle(atom) {
                self.vacate(atom);
            }
        }
    }

    fn vacate(&mut self, atom: Atom) -> Entry {
        let vacant = Entry::Vacant(self.free.replace(atom));
        let entry = std::mem::replace(self.entry_mut(atom), vacant);
        self.bytes -= entry.bytes();
        entry
    }

    /// The `kind` of an atom that `new_handle` made.
    pub(crate) fn handle_kind(&self, atom: Atom) -> Option<&str> {
        self.handle(atom).and_then(|_| self.name(atom).rsplit_once(">(")).map(|it| &it.0[1..])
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
        use Entry::{Rare, Short, Usual};
        if self.entry(named.atom()).may_be_collected()
            && let Short { pinned, .. } | Usual { pinned, .. } | Rare { pinned, .. } =
                self.entry_mut(named.atom())
        {
            *pinned = true;
        }
        Pinned(named)
    }

    pub(crate) fn len(&self) -> usize {
        self.by_name.len() + self.recent.len()
    }

    /// Every atom's index is below it.
    pub(crate) fn index_limit(&self) -> usize {
        self.used
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn unmarked(&self) -> AtomMarks {
        AtomMarks(vec![false; self.used])
    }

    pub(crate) fn survives(&self, atom: Atom, marks: &AtomMarks) -> bool {
        marks.contains(atom) || self.is_pinned(atom)
    }

    /// Frees every atom that is neither marked nor pinned.
    pub(crate) fn sweep(&mut self, marks: &AtomMarks) {
        let unmarked = (0..self.used).rev().filter(|&at| !marks.0[at]).map(Atom::from_index);
        let dead: Vec<Atom> = unmarked.filter(|&it| self.entry(it).may_be_collected()).collect();
        // Picking a few out spares the pass, and mostly the copy of a table that is shared.
        let are_few = dead.len() < self.len() / 8;
        for atom in dead {
            let entry = self.vacate(atom);
            if are_few {
                self.forget_name(atom, self.hasher.hash_one(entry.name()));
            }
        }
        if !are_few {
            let lives = |it: &mut Atom| !matches!(entry_in(&self.pages, *it), Entry::Vacant(_));
            Shared::make_mut(&mut self.by_name).retain(lives);
            Shared::make_mut(&mut self.recent).retain(lives);
        }
    }

    fn forget_name(&mut self, atom: Atom, hash: u64) {
        for table in [&mut self.recent, &mut self.by_name] {
            if table.find(hash, |&it| it == atom).is_some()
                && let Ok(found) = Shared::make_mut(table).find_entry(hash, |&it| it == atom)
            {
                found.remove();
            }
        }
    }

    fn add(&mut self, entry: Entry) -> Atom {
        let atom = self.free.unwrap_or_else(|| {
            if self.used.is_multiple_of(PAGE) {
                let page = Shared::new([const { Entry::Vacant(None) }; PAGE]);
                Shared::make_mut(&mut self.pages).push(page);
            }
            self.used += 1;
            Atom::from_index(self.used - 1)
        });
        self.bytes += entry.bytes();
        if let Entry::Vacant(next) = std::mem::replace(self.entry_mut(atom), entry) {
            self.free = next;
        }
        atom
    }

    #[inline]
    fn entry(&self, atom: Atom) -> &Entry {
        entry_in(&self.pages, atom)
    }

    fn entry_mut(&mut self, atom: Atom) -> &mut Entry {
        let page = &mut Shared::make_mut(&mut self.pages)[atom.index() / PAGE];
        &mut Shared::make_mut(page)[atom.index() % PAGE]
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
