//! All that one task has of tabling.

use super::answers::hash_block;
use super::complete::{CompleteTables, Table};
use super::evaluation::{Evaluation, Incomplete};
use super::variant::Flattener;
use crate::term::{Cell, Result, Store, Terms, known};

#[derive(Default)]
pub(crate) struct Unfinished {
    pub(crate) evaluation: Evaluation,
    /// Between being reported complete and being read.
    pub(crate) reported: Option<Table>,
    pub(crate) flat: Flattener,
}

impl Unfinished {
    pub(crate) fn end_query(&mut self) {
        (self.evaluation, self.reported) = Default::default();
    }

    /// Leaves the flat call in `flat`, and returns its hash.
    pub(crate) fn flatten_call(&mut self, store: &mut Store, call: Cell) -> Result<u64> {
        if store.unpack::<2>(call, known::COLON).is_none() {
            return Err(store.expected("qualified_goal", call));
        }
        self.flat.clear();
        self.flat.append_arguments(store, call)?;
        Ok(hash_block(&self.flat.block))
    }

    /// Moves `leader` and all newer tables to the complete ones.
    pub(crate) fn complete_from(&mut self, leader: usize, complete: &mut CompleteTables) {
        while let Some(Incomplete { call, widths, answers, abolished, .. }) =
            self.evaluation.pop_above(leader)
        {
            self.flat.clear();
            self.flat.block.extend_from_slice(&call);
            answers.append_current(&mut self.flat.block);
            drop(answers);
            let table = Table::new(&self.flat.block, call.len(), widths);
            self.reported = Some(table.clone());
            if abolished { complete.retire(table) } else { complete.insert(table) }
        }
        self.flat.clear();
    }
}
