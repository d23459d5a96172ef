//! All that one task has of tabling.

use std::sync::Arc;

use super::answers::hash_block;
use super::complete::{CompleteTables, Table};
use super::evaluation::{Evaluation, Incomplete};
use super::residual::settle;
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
        self.reported = None;
        if self.evaluation.has_begun() {
            self.evaluation = Evaluation::default();
        }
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
    pub(crate) fn complete_from(
        &mut self,
        leader: usize,
        store: &mut Store,
        complete: &mut CompleteTables,
        generation: i64,
    ) -> Result<()> {
        let tables = self.evaluation.tables_mut();
        let mut residuals = match tables[leader..].iter().all(|it| it.conditions.is_empty()) {
            true => Vec::new(),
            false => settle(store, tables, leader)?,
        };
        let reads = complete.share(&self.evaluation.reads());
        while let Some(Incomplete { call, widths, answers, abolished, is_opaque, .. }) =
            self.evaluation.pop_above(leader)
        {
            let residual = residuals.pop().unwrap_or_default();
            let sources = (!is_opaque).then(|| (Arc::clone(&reads), generation));
            let table = Table::new([&call, &answers.into_current(), &residual], widths, sources);
            if self.evaluation.depth() == leader {
                self.report(&table);
            }
            if abolished { complete.retire(table) } else { complete.insert(table) }
        }
        self.flat.clear();
        Ok(())
    }

    /// Hands a complete table to the running call, which thereby reads all that the table read.
    #[inline]
    pub(crate) fn report(&mut self, table: &Table) {
        if let Some(reads) = table.reads() {
            self.evaluation.note_reads(reads);
        }
        self.reported = Some(table.clone());
    }
}
