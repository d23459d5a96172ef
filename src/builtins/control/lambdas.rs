//! Copying a lambda of library(yall) before a call.
//!
//! A lambda is a few small goals around values that may be large or mutable, such as a grid or a
//! table. Those are shared with the copy if they are ground.

use smallvec::SmallVec;

use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Goal, Result, Store, Terms};

pub(super) const BUILTINS: &[Builtin] =
    &[Builtin::det("$copy_lambda", &["+Free", "+Lambda", "-Copy"], "", copy_lambda)];

/// How many variables and compounds `Renaming` takes on. It bounds the recursion too.
const MOST_PARTS: usize = 200;

/// Fails if too much of the lambda has variables; `copy_term_nat/2` then does the job.
fn copy_lambda(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mut renaming = Renaming { names: SmallVec::new(), parts: 0 };
    if a[0].is_compound() {
        renaming.names.extend(m.variables(a[0]).into_iter().map(|it| (it, it)));
    }
    let copy = renaming.copy(&mut m.store, a[1]);
    Ok(copy.is_some_and(|copy| m.unify(a[2], copy)))
}

struct Renaming {
    names: SmallVec<[(Cell, Cell); 8]>,
    parts: usize,
}

impl Renaming {
    fn copy(&mut self, store: &mut Store, term: Cell) -> Option<Cell> {
        let term = store.resolve(term);
        if term.is_var() {
            if let Some(&(_, new)) = self.names.iter().find(|it| it.0 == term) {
                return Some(new);
            }
            self.count_part()?;
            let new = store.new_var();
            self.names.push((term, new));
            return Some(new);
        }
        let Some(functor) = store.functor(term).filter(|_| term.is_compound()) else {
            return Some(term);
        };
        // Looking for variables from each control construct would cross a large value many times.
        let is_open = Goal::is_control(functor)
            || store.args(term).iter().any(|&arg| store.resolve(arg).is_var());
        if !is_open && store.is_ground(term) {
            return Some(term);
        }
        self.count_part()?;
        let mut args: SmallVec<[Cell; 8]> = SmallVec::new();
        for at in 0..functor.arity() {
            args.push(self.copy(store, store.arg(term, at))?);
        }
        Some(store.structure(functor.name(), &args))
    }

    fn count_part(&mut self) -> Option<()> {
        self.parts += 1;
        (self.parts <= MOST_PARTS).then_some(())
    }
}
