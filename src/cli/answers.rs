//! `$Var` at the prompt: the value that `Var` had in the last answer that bound it.

use hashbrown::HashMap;

use crate::machine::{Machine, State};
use crate::syntax::ReadTerm;
use crate::term::{AtomMarks, Cell, Result, Stored, Terms, known};

/// A value of more subterms is not kept, so that answers do not fill the memory.
const MOST_SUBTERMS: usize = 100_000;

#[derive(Clone, Default)]
struct Remembered(HashMap<String, Stored>);

impl State for Remembered {
    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn bytes(&self) -> usize {
        self.0.values().map(Stored::bytes).sum()
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.0.values().for_each(|it| marks.cells(it.cells()));
    }
}

/// `answer` is what `bindings::collect` gave.
pub(super) fn remember(m: &mut Machine, names: &[String], answer: Cell) {
    let Some([values, _]) = m.unpack(answer, known::MINUS) else { return };
    for (name, value) in names.iter().zip(m.list_items(values).0) {
        let value = m.resolve(value);
        let is_small = m.walk(&value).nth(MOST_SUBTERMS).is_none();
        let kept = (is_small && !value.is_var()).then(|| m.save_plain(value));
        let remembered = &mut m.state::<Remembered>().0;
        match kept {
            Some(kept) => _ = remembered.insert(name.clone(), kept),
            None if !is_small => _ = remembered.remove(name),
            None => {}
        }
    }
}

/// The query's term, with each `$Var` replaced.
pub(super) fn recall(m: &mut Machine, query: &ReadTerm) -> Result<Cell> {
    let holder = m.cons(query.term, Cell::NIL);
    let places: Vec<usize> = m.walk(&holder).flat_map(|it| m.arg_range(it)).collect();
    for place in places {
        let named = m.unpack(m.cell(place), known::DOLLAR).and_then(|[variable]| {
            query.variables.iter().find(|it| m.resolve(it.cell) == variable)
        });
        let Some(name) = named.map(|it| it.name.as_str()) else { continue };
        let Some(value) = m.state::<Remembered>().0.get(name).cloned() else {
            let name = m.atom(name);
            return Err(m.existence_error("answer_variable", name));
        };
        let value = m.load(&value);
        m.assign(place, value);
    }
    Ok(m.arg(holder, 0))
}
