//! The handles that stand for the host's objects.

use std::any::Any;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::{Atom, AtomMarks, Cell, Functor, Store, Tag};

/// All are of one kind, so that their names sort by age.
pub(crate) const OBJECT: &str = "object";

#[derive(Clone, Default)]
pub(crate) struct Objects {
    /// `None` until there is one.
    by_age: Option<Arc<HashMap<u64, Atom>>>,
    /// Those that no clause is known to hold, with their ages.
    loose: HashMap<Atom, u64>,
    /// Loose ones that a clause has held. What still holds such a clause may put it back unseen.
    strays: Vec<Atom>,
}

impl Objects {
    #[inline]
    pub(crate) fn any(&self) -> bool {
        self.by_age.is_some()
    }

    pub(crate) fn any_loose(&self) -> bool {
        !self.loose.is_empty()
    }

    pub(crate) fn any_strays(&mut self) -> bool {
        self.strays.retain(|it| self.loose.contains_key(it));
        !self.strays.is_empty()
    }

    pub(crate) fn any_loose_in(&self, marks: &AtomMarks) -> bool {
        self.loose.keys().any(|&it| marks.contains(it))
    }

    /// `marks` has all those that clauses hold.
    pub(crate) fn loosen(&mut self, marks: &AtomMarks) {
        let all = self.by_age.iter().flat_map(|it| it.iter()).map(|(&age, &atom)| (atom, age));
        let loose: HashMap<Atom, u64> = all.filter(|&(atom, _)| !marks.contains(atom)).collect();
        self.strays.retain(|it| loose.contains_key(it));
        self.strays.extend(loose.keys().filter(|&it| !self.loose.contains_key(it)));
        self.loose = loose;
    }
}

impl Store {
    /// The atom for the object of this age, which is `value`.
    pub(crate) fn object(
        &mut self,
        age: u64,
        value: Arc<dyn Any + Send + Sync>,
        bytes: usize,
    ) -> Atom {
        let by_age = self.objects.by_age.get_or_insert_default();
        if let Some(&atom) = by_age.get(&age) {
            return atom;
        }
        let atom = self.atoms.numbered_handle(OBJECT, age, value, bytes);
        Arc::make_mut(by_age).insert(age, atom);
        self.objects.loose.insert(atom, age);
        self.charge(bytes / size_of::<Cell>());
        atom
    }

    /// Notes the objects among the cells of a new clause, and tells whether there may be any.
    pub(crate) fn settle_objects(&mut self, cells: &[Cell]) -> bool {
        let mut any = false;
        for &cell in cells {
            let name = cell.is(Tag::Functor).then(|| Functor::from_cell(cell).name());
            // A raw word may look like an atom that does not exist.
            if let Some(atom) = cell.as_atom().or(name).filter(|&it| self.atoms.is_handle(it)) {
                self.objects.loose.remove(&atom);
                any = true;
            }
        }
        any
    }

    /// Frees the loose objects that are not marked.
    pub(crate) fn free_loose_objects(&mut self, marks: &AtomMarks) {
        let Some(by_age) = &mut self.objects.by_age else { return };
        let is_dead =
            |&atom: &Atom, _: &mut u64| !marks.contains(atom) && !self.atoms.is_pinned(atom);
        let mut dead = HashSet::new();
        for (atom, age) in self.objects.loose.extract_if(is_dead) {
            Arc::make_mut(by_age).remove(&age);
            dead.insert(atom);
        }
        self.objects.loose.shrink_to(16);
        self.atoms.free_handles(dead);
    }

    /// Frees every atom that is neither marked nor pinned.
    pub(crate) fn sweep_atoms(&mut self, marks: &AtomMarks) {
        self.atoms.sweep(marks);
        if let Some(by_age) = &mut self.objects.by_age {
            Arc::make_mut(by_age).retain(|_, &mut atom| self.atoms.is_handle(atom));
            self.objects.loose.retain(|&atom, _| self.atoms.is_handle(atom));
        }
    }
}
