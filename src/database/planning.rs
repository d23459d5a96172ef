//! Choosing what to index, for a call that has had to pass over many clauses.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::index::{Index, Wanted, read_head};
use super::outline::{Keys, Outline, Places, members};
use super::rows::Table;

/// The most that an index takes for a clause, while its table grows.
pub(super) const BYTES_A_CLAUSE: usize = 72;
/// No place is added for the sake of so few clauses.
const MOST_LEFT: usize = 2;

/// An index that gives this call clearly fewer candidates than it has, if memory allows one.
pub(super) fn better_index(wanted: Wanted, table: &Table, candidates: usize) -> Option<Index> {
    let Wanted { store, args, is_call } = wanted;
    if table.rows.len() * BYTES_A_CLAUSE > store.room() {
        return None;
    }
    let outline = Outline::of_call(store, args);
    store.charge(table.rows.len() * outline.all().count_ones() as usize);
    let mut call = Keys::default();
    outline.read(store, args, &mut call);
    let mut clashes: HashMap<Places, usize> = HashMap::new();
    let mut has_equations = false;
    for clause in table.iter().filter(|it| !it.1.is_erased()).flat_map(|it| &it.1.clause) {
        let mut keys = Keys::default();
        read_head(&outline, clause.pattern(is_call), &mut keys);
        has_equations |= clause.has_equations();
        *clashes.entry(keys.clashes(&call)).or_default() += 1;
    }
    let is_better = |count: usize| 4 * count <= 3 * candidates;
    if !is_better(clashes.remove(&0).unwrap_or(0)) {
        return None;
    }
    let outline = outline.part(telling_places(&outline, clashes));
    let index = Index::build(outline, table, is_call && has_equations);
    index.find(store, args).is_some_and(|(_, count)| is_better(count)).then_some(index)
}

/// A few places that rule out nearly all the clauses, given how many clash at each set of places.
fn telling_places(outline: &Outline, mut clashes: HashMap<Places, usize>) -> Places {
    let (mut chosen, wholes) = (0, outline.wholes());
    while clashes.values().sum::<usize>() > MOST_LEFT {
        let mut counts = [0; Places::BITS as usize];
        for (&places, count) in &clashes {
            members(places).for_each(|at| counts[at] += count);
        }
        // Of places that do as well, one key is cheaper than a whole term, and a shallow one is too.
        let worth = |&at: &usize| (counts[at], wholes >> at & 1 == 0, Reverse(at));
        chosen |= members(outline.all()).max_by_key(worth).map_or(0, |at| 1 << at);
        clashes.retain(|places, _| places & chosen == 0);
    }
    chosen
}

#[cfg(test)]
mod tests {
    use crate::compile::Clause;
    use crate::database::{Clauses, End, Wanted};
    use crate::term::{Cell, Store};

    /// `Name(Left, [Right|_])`, with a variable for a negative number.
    fn argument(store: &mut Store, name: &str, parts: [i64; 2]) -> Cell {
        let [left, right] = parts.map(|it| if it < 0 { store.new_var() } else { Cell::small(it) });
        let tail = store.new_var();
        let list = store.cons(right, tail);
        store.compound(name, &[left, list])
    }

    #[test]
    fn each_kind_of_call_gets_few_candidates() {
        let (mut store, mut clauses) = (Store::new(false), Clauses::default());
        for n in 0..900 {
            let kinds = [("one", [n, n]), ("grid", [n / 30, n % 30]), ("open", [-1, -1])];
            for (name, parts) in kinds {
                let arg = argument(&mut store, name, parts);
                let head = store.compound("known", &[arg]);
                let generation = clauses.len() as i64 + 1;
                clauses.insert(Clause::new(store.save_plain(head), None), generation, End::Back);
            }
        }
        for (name, first, later) in
            [("one", [7, -1], [800, -1]), ("one", [-1, 7], [-1, 800]), ("grid", [3, 4], [20, 9])]
        {
            let (before, call) = (clauses.bytes(), argument(&mut store, name, first));
            clauses.index_for(Wanted { store: &store, args: &[call], is_call: true }, None);
            assert!(clauses.bytes() > before + 8 * clauses.len());
            let call = argument(&mut store, name, later);
            let wanted = Wanted { store: &store, args: &[call], is_call: false };
            assert_eq!(clauses.candidates(wanted).count, 1, "{name} {later:?}");
        }
    }
}
