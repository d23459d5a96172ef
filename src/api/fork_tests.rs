//! A fork tells its parent of all that it has had to compile, index or load, so silence means that
//! it inherited everything.

use super::{Engine, Term};
use crate::database::bundled::LIBRARIES;

fn needs_work(parent: &Engine, goal: &str) -> bool {
    parent.fork().query(goal).unwrap().next().unwrap().unwrap();
    parent.lock().machine.world.lessons.are_waiting()
}

#[test]
fn one_fork_does_the_work_for_all() {
    let mut parent = Engine::new();
    let program = ":- dynamic open/1. open(X) :- row(X, _). :- table t/1. t(X) :- open(X), !.
        sums(L, S) :- foldl([X, A, B]>>(B is A + X), L, 0, S).";
    parent.consult_str("rules.pl", program).unwrap();
    let row = |n: i32| Term::compound("row", [Term::from(n), Term::from(-n)]);
    parent.assert_all((0..500).map(row)).unwrap();
    for goal in [
        "row(7, _)",
        "assertz(row(a, b)), row(_, -7)",
        "t(7)",
        "assertion(true), debug(a, b, [])",
        "use_module(library(clpb))",
        "sums([1, 2], 3)",
        "list_to_assoc([a-1], _), list_to_ord_set([b], _), pairs_keys(_, [a]), last([a], _)",
    ] {
        assert!(needs_work(&parent, goal), "{goal}");
        assert!(!needs_work(&parent, goal), "{goal}");
    }
}

/// All that a program can find out about modules and predicates, one fact a line.
fn survey(parent: &Engine) -> Vec<String> {
    let mut fork = parent.fork();
    let modules: Vec<String> = LIBRARIES.iter().map(|it| format!("'{}'", it.module)).collect();
    let goal = format!(
        "( current_module(M), Fact = M ; module_property(M, P), Fact = M-P
         ; current_predicate(M:P), Fact = M:P
         ; predicate_property(M:H, number_of_clauses(N)), functor(H, F, A), Fact = M:F/A-N
         ; predicate_property(H, built_in), functor(H, F, A), Fact = F/A
         ; source_file(M:_, F), Fact = M-F ; source_file(Fact) ; current_prolog_flag(Fact, _)
         ; member(M, [user, {}]), findall(O, current_op(_, _, M:O), Os), length(Os, N), Fact = M-N
         ; current_predicate(lists:append/3), Fact = append
         )",
        modules.join(",")
    );
    let facts = fork.query(goal.as_str()).unwrap();
    facts.map(|it| it.unwrap().get::<Term>("Fact").unwrap().to_string()).collect()
}

#[test]
fn no_library_that_a_fork_loads_shows_in_the_next() {
    let parent = Engine::new();
    let before = survey(&parent);
    for library in LIBRARIES {
        let goal = format!("use_module(library('{}'))", library.name);
        parent.fork().query(goal.as_str()).unwrap().next().unwrap().unwrap();
    }
    let after = survey(&parent);
    let news: Vec<_> = after.iter().filter(|it| !before.contains(it)).take(40).collect();
    assert!(news.is_empty() && after.len() == before.len(), "{news:?}");
}
