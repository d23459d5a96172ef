//! Exceptions on their way up, and the standard's error terms (ISO 7.12).

use super::{Cell, Functor, Store, known};

pub(crate) type Result<T> = std::result::Result<T, Throw>;

/// Why a query must end. `catch/3` does not see these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Interrupt,
    TimeLimit,
    InferenceLimit,
    Abort,
    HostPanic,
    /// `None` is plain `halt`, whose status depends on whether errors were printed.
    Halt(Option<i32>),
}

/// The cells point into the heap, so pass a `Throw` up before undoing anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Throw {
    /// The first argument of `error/2`. The machine adds the predicate as the second.
    Error(Cell),
    /// A complete exception term.
    Ball(Cell),
    /// The memory limit: a `resource_error`, built once there is room for it.
    Memory,
    /// A limit that the program has set is due. `Store::ring` says which.
    Alarm,
    /// A timer or a signal is due during a wait for input. The machine runs its handler, and then
    /// the built-in again, which must not have consumed anything that it needs.
    Event,
    Stop(Stop),
}

impl Store {
    pub(crate) fn instantiation_error(&mut self) -> Throw {
        Throw::Error(self.atom("instantiation_error"))
    }

    pub(crate) fn uninstantiation_error(&mut self, culprit: Cell) -> Throw {
        self.error("uninstantiation_error", &[], Some(culprit))
    }

    pub(crate) fn type_error(&mut self, expected: &str, culprit: Cell) -> Throw {
        self.error("type_error", &[expected], Some(culprit))
    }

    /// An instantiation error if the culprit is unbound, a type error otherwise.
    pub(crate) fn expected(&mut self, expected: &str, culprit: Cell) -> Throw {
        use super::Terms;
        if self.resolve(culprit).is_var() {
            self.instantiation_error()
        } else {
            self.type_error(expected, culprit)
        }
    }

    pub(crate) fn domain_error(&mut self, domain: &str, culprit: Cell) -> Throw {
        self.error("domain_error", &[domain], Some(culprit))
    }

    pub(crate) fn existence_error(&mut self, kind: &str, culprit: Cell) -> Throw {
        self.error("existence_error", &[kind], Some(culprit))
    }

    pub(crate) fn permission_error(&mut self, action: &str, kind: &str, culprit: Cell) -> Throw {
        self.error("permission_error", &[action, kind], Some(culprit))
    }

    pub(crate) fn representation_error(&mut self, limit: &str) -> Throw {
        self.error("representation_error", &[limit], None)
    }

    pub(crate) fn evaluation_error(&mut self, cause: &str) -> Throw {
        self.error("evaluation_error", &[cause], None)
    }

    pub(crate) fn resource_error(&mut self, resource: &str) -> Throw {
        self.error("resource_error", &[resource], None)
    }

    pub(crate) fn syntax_error(&mut self, cause: &str) -> Throw {
        self.error("syntax_error", &[cause], None)
    }

    /// Adds words for the user, as `error(Formal, context(_, Message))`.
    pub(crate) fn explained(&mut self, error: Throw, message: &str) -> Throw {
        let Throw::Error(formal) = error else { return error };
        let details = [self.new_var(), self.atom(message)];
        let context = self.structure(known::CONTEXT, &details);
        Throw::Ball(self.structure(known::ERROR, &[formal, context]))
    }

    /// `Name/Arity`.
    pub(crate) fn indicator(&mut self, functor: Functor) -> Cell {
        self.structure(known::SLASH, &[functor.name().cell(), Cell::count(functor.arity())])
    }

    #[cold]
    fn error(&mut self, name: &str, words: &[&str], culprit: Option<Cell>) -> Throw {
        let mut args: Vec<Cell> = words.iter().map(|word| self.atom(word)).collect();
        args.extend(culprit);
        Throw::Error(self.compound(name, &args))
    }
}
