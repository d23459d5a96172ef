//! Which built-ins leave no trace outside the goal that calls them.
//!
//! A built-in is taken to have an effect unless its topic or its name is listed here.

use crate::builtins::{collections, constraints, control, tabling, terms, text};
use crate::machine::Builtin;

const PURE_TOPICS: &[&[&[Builtin]]] = &[
    collections::TABLES,
    control::TABLES,
    tabling::TABLES,
    terms::TABLES,
    text::TABLES,
    &[constraints::BUILTINS],
];

/// In those topics, all the same.
#[rustfmt::skip]
const WITH_EFFECTS: &[&str] = &[
    "nb_setval", "nb_linkval", "b_setval", "nb_delete", "set_random", "random_property", "halt", "abort", "undo",
    "statistics", "normalize_space", "$set_tabled", "$table_abolish", "$table_outdate", "$table_calls",
];

/// In the other topics.
#[rustfmt::skip]
const PURE: &[&str] = &[
    "clause", "$clause", "$no_matching_rule", "$definition_module", "$meta_head", "current_predicate",
    "predicate_property", "$meta_arguments", "$library_module", "$goal_kind", "$reach_depth", "$counted_goal",
    "current_module", "current_op", "current_prolog_flag", "phrase", "call_dcg", "$dcg_goal", "get_time",
    "stamp_date_time", "date_time_stamp", "parse_time", "wildcard_match", "term_to_atom", "term_string",
    "atom_to_term", "$usable_cores", "$unbroken", "format",
];

pub(super) fn changes_nothing(builtin: &Builtin) -> bool {
    static IN_PURE_TOPICS: std::sync::LazyLock<hashbrown::HashSet<&str>> =
        std::sync::LazyLock::new(|| {
            let all = PURE_TOPICS.iter().copied().flatten().copied().flatten().map(|it| it.name);
            all.filter(|it| !WITH_EFFECTS.contains(it)).chain(PURE.iter().copied()).collect()
        });
    IN_PURE_TOPICS.contains(builtin.name)
}
