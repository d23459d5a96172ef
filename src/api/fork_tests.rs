//! A fork tells its parent of all that it has had to compile, index or load, so silence means that
//! it inherited everything.

use super::{Engine, Term};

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
        "sums([1, 2], 3)",
        "list_to_assoc([a-1], _), list_to_ord_set([b], _), pairs_keys(_, [a]), last([a], _)",
    ] {
        assert!(needs_work(&parent, goal), "{goal}");
        assert!(!needs_work(&parent, goal), "{goal}");
    }
}
