//! Saving and restoring the dynamic predicates.

use std::io::{self, ErrorKind, Read, Write};

use super::{Engine, Error, Result};
use crate::load::Checkpoint;
use crate::load::image::{self, Refusal};

impl Engine {
    /// Writes the dynamic predicates of the program's modules, for [`restore`](Engine::restore).
    ///
    /// It needs no grant. Static and `volatile` predicates, flags, operators and global variables are
    /// left out.
    ///
    /// ```
    /// # use caprolog::Engine;
    /// let (mut game, mut state) = (Engine::new(), Vec::new());
    /// game.consult_str("game.pl", ":- assertz(score(7)).")?;
    /// game.save(&mut state)?;
    ///
    /// let mut later = Engine::new();
    /// later.restore(state.as_slice())?;
    /// assert!(later.query("score(7)")?.next().is_some());
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Convert`], before anything is written, if a clause holds an object, a stream or
    /// another handle. [`Error::Io`] if the writer fails.
    pub fn save(&self, mut to: impl Write) -> Result<()> {
        // Other threads can go on forking meanwhile.
        let bytes = image::write(self.fork().runner().idle()).map_err(Error::Convert)?;
        to.write_all(&bytes)?;
        Ok(to.flush()?)
    }

    /// Replaces the clauses of each predicate that a saved state has. It runs no directive.
    ///
    /// The input is read to its end. Of the engine's limits, only that on memory applies.
    ///
    /// # Errors
    ///
    /// After any error the program is as it was. [`Error::Io`] of the kind `InvalidData` if the
    /// input is damaged, cut short, or from a later release. [`Error::Exception`] if the state
    /// does not fit in memory, or has a predicate that is now static.
    pub fn restore(&mut self, from: impl Read) -> Result<()> {
        let most = self.runner().idle().budget.memory_limit;
        let mut from = from.take((most as u64).saturating_add(1));
        let mut bytes = Vec::new();
        from.by_ref().take(image::SIGNATURE.len() as u64).read_to_end(&mut bytes)?;
        if bytes == image::SIGNATURE {
            from.read_to_end(&mut bytes)?;
        }
        self.runner().renew_limits();
        Checkpoint::begin(self.runner().idle());
        let outcome = match image::read(self.runner().idle(), &bytes) {
            Ok(()) => self.settle(),
            Err(refusal) => {
                Checkpoint::end(self.runner().idle(), false);
                self.refuse(refusal)
            }
        };
        Checkpoint::end(self.runner().idle(), outcome.is_ok());
        outcome
    }

    fn refuse(&mut self, refusal: Refusal) -> Result<()> {
        match refusal {
            Refusal::Thrown(thrown) => self.raise(thrown),
            Refusal::Unreadable(reason) => {
                self.runner().discard();
                Err(io::Error::new(ErrorKind::InvalidData, reason).into())
            }
        }
    }
}
