//! Indexes on the answers of complete tables, for the calls that those tables subsume.

use std::sync::Arc;

use hashbrown::HashMap;

use super::answers::Answer;
use super::calls::ground_hash;
use super::variant::Flat;
use crate::term::Cell;

/// In bytes, for an answer that has a bucket to itself.
const ENTRY: usize = 64;

/// Where the answers start in the log, by the hash of one variable's value if that is ground.
type Column = HashMap<Option<u64>, Vec<u32>>;

/// By the place of a table, and then by the position of a variable.
#[derive(Clone, Default)]
pub(super) struct Columns {
    tables: HashMap<u32, HashMap<usize, Arc<Column>>>,
    entries: usize,
}

impl Columns {
    /// The answers in `log` that may have values with these hashes, if any value has one.
    pub(super) fn candidates(
        &mut self,
        place: u32,
        log: &[Cell],
        hashes: &[Option<u64>],
    ) -> Option<Vec<u32>> {
        let columns = self.tables.entry(place).or_default();
        let bound = || hashes.iter().enumerate().filter(|it| it.1.is_some());
        for (variable, _) in bound() {
            columns.entry(variable).or_insert_with(|| {
                let (mut column, mut cursor) = (Column::new(), 0);
                while let Some(answer) = Answer::next(log, &mut cursor) {
                    let hash = ground_hash(&Flat(answer.block), answer.block[variable]);
                    column.entry(hash).or_default().push(answer.position_before(cursor) as u32);
                    self.entries += 1;
                }
                Arc::new(column)
            });
        }
        let buckets = bound().map(|(variable, hash)| {
            [hash, &None].map(|key| columns[&variable].get(key).map_or(&[][..], |it| it))
        });
        buckets.min_by_key(|[a, b]| a.len() + b.len()).map(|it| it.concat())
    }

    pub(super) fn forget(&mut self, place: u32) {
        if let Some(columns) = self.tables.remove(&place) {
            self.entries -=
                columns.values().flat_map(|it| it.values()).map(Vec::len).sum::<usize>();
        }
    }

    pub(super) fn bytes(&self) -> usize {
        (self.entries + 4 * self.tables.len()) * ENTRY
    }
}
