//! Control constructs that are built at run time, and called often in one shape.
//!
//! A shape is a body without the arguments of its goals. It is compiled as a predicate that takes
//! them all.

use std::hash::BuildHasher;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{MOST_ARGUMENTS, MOST_CONSTRUCTS};
use crate::compile::{Pc, PredId};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Functor, Goal, Terms, known};

const CALLS_BEFORE_COMPILING: u8 = 32;
/// Rows are never freed.
const MOST_SHAPES: usize = 256;
const MOST_PARTS: usize = 32;

/// The module, and then each functor from left to right.
type Shape = SmallVec<[Cell; MOST_PARTS]>;

#[derive(Clone, Default)]
pub(super) struct Shapes {
    /// The atoms in a key are also in the clause of its row, which keeps them.
    rows: HashMap<Box<[Cell]>, PredId>,
    /// Calls of the shapes that have no row, by their hash.
    counts: HashMap<u64, u8>,
}

impl Shapes {
    /// Counts a call.
    fn is_due(&mut self, shape: &[Cell]) -> bool {
        if self.rows.len() == MOST_SHAPES {
            return false;
        } else if self.counts.len() == MOST_SHAPES {
            self.counts.clear();
        }
        let hash = foldhash::fast::FixedState::default().hash_one(shape);
        let count = self.counts.entry(hash).or_default();
        *count = (*count + 1) % CALLS_BEFORE_COMPILING;
        *count == 0
    }
}

impl Machine {
    /// `None` if the body is to be interpreted. The registers hold nothing that is still needed.
    pub(in crate::machine) fn enter_shape(&mut self, body: Cell, module: Atom) -> Option<Pc> {
        let mut shape = Shape::new();
        shape.push(module.cell());
        self.spread_body(body, &mut shape)?;
        let shapes = &mut self.world.derived.shapes;
        let id = match shapes.rows.get(shape.as_slice()).copied() {
            Some(id) => id,
            None if shapes.is_due(&shape) => self.compile_shape(body, module, &shape)?,
            None => return None,
        };
        Some(self.enter(id))
    }

    /// Puts the arguments of all the goals in the registers.
    #[inline(always)]
    fn spread_body(&mut self, mut goal: Cell, shape: &mut Shape) -> Option<()> {
        const NOT: Functor = Functor::new(known::NOT, 1);
        let (mut later, mut waiting, mut used) = ([Cell::NIL; MOST_PARTS], 0, 0);
        while shape.len() < MOST_PARTS {
            goal = self.store.resolve(goal);
            let (functor, args) = (self.store.functor(goal)?, self.store.args(goal));
            shape.push(functor.cell());
            if functor == known::QUALIFIED || used + args.len() > MOST_ARGUMENTS {
                return None;
            } else if functor == NOT {
                goal = args[0];
            } else if Goal::is_control(functor) {
                (goal, later[waiting], waiting) = (args[0], args[1], waiting + 1);
            } else {
                for &arg in args {
                    self.registers[used] = arg;
                    used += 1;
                }
                let Some(last) = waiting.checked_sub(1) else { return Some(()) };
                (goal, waiting) = (later[last], last);
            }
        }
        None
    }

    #[cold]
    fn compile_shape(&mut self, body: Cell, module: Atom, shape: &[Cell]) -> Option<PredId> {
        let mut parameters = Vec::new();
        let general = self.map_goals(body, &mut { MOST_CONSTRUCTS }, &mut |m, goal, _| {
            let functor = m.functor(goal)?;
            // What the compiler makes of these depends on their arguments or on their clause.
            let name = m.name(functor.name());
            if name.starts_with('$') || matches!(name, "|" | "set_prolog_flag") {
                return None;
            }
            let general = m.store.general_head(functor);
            parameters.extend_from_slice(m.args(general));
            Some(general)
        })?;
        let id = self.lifted_row(module, &parameters, general, 0)?;
        self.world.derived.shapes.rows.insert(shape.into(), id);
        Some(id)
    }
}
