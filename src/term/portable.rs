//! Terms on their way from a fork back to the store that it was forked from.

use std::sync::Arc;

use super::{Atom, Cell, Functor, Store, Tag, Terms};

/// The cells of a stored term, and the name of each atom in them, in order.
pub(crate) struct Portable {
    words: Vec<u64>,
    names: Vec<Arc<str>>,
}

impl Portable {
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.words) + size_of_val(&*self.names)
    }
}

/// Replaces each atom and each functor's name.
fn rename(cells: &mut [Cell], mut new: impl FnMut(Atom) -> Atom) {
    let mut at = 0;
    while let Some(cell) = cells.get_mut(at) {
        match cell.tag() {
            Tag::Blob => at += cell.index(),
            Tag::Atom => *cell = new(Atom::from_index(cell.index())).cell(),
            Tag::Functor => {
                let functor = Functor::from_cell(*cell);
                *cell = Functor::new(new(functor.name()), functor.arity()).cell();
            }
            _ => {}
        }
        at += 1;
    }
}

impl Store {
    /// `None` if there is no room for it, or it holds a handle, which the parent may have let go of.
    pub(crate) fn export(&mut self, term: Cell) -> Option<Portable> {
        self.ensure_room_to_copy(term).ok()?;
        let (mut cells, mut names) = (self.save(term).cells().to_vec(), Vec::new());
        rename(&mut cells, |atom| {
            names.push(self.atoms.handle(atom).is_none().then(|| self.atoms.shared_name(atom)));
            atom
        });
        let words = cells.iter().map(|it| it.bits()).collect();
        Some(Portable { words, names: names.into_iter().collect::<Option<_>>()? })
    }

    pub(crate) fn import(&mut self, term: Portable) -> Cell {
        let mut cells: Vec<Cell> = term.words.into_iter().map(Cell::from_bits).collect();
        let mut names = term.names.iter();
        rename(&mut cells, |atom| names.next().map_or(atom, |name| self.atoms.intern(name)));
        let base = self.load_block(&cells);
        if cells[0].is_pointer() { cells[0].shifted(base) } else { cells[0] }
    }
}
