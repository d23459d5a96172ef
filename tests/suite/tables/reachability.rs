//! Tabled reachability against breadth-first search, and tables under limits and reloading.

use std::collections::{BTreeMap, VecDeque};

use caprolog::{Engine, Error, Pair};
use fastrand::Rng;

const RULES: &str = "
    :- dynamic edge/2.
    :- table left/2, right/2, double/2, ping/2, pong/2, near(_, _, min), far(_, _, min).
    left(X, Y) :- left(X, Z), edge(Z, Y) ; edge(X, Y).
    right(X, Y) :- edge(X, Z), right(Z, Y) ; edge(X, Y).
    double(X, Y) :- edge(X, Y) ; double(X, Z), double(Z, Y).
    ping(X, Y) :- edge(X, Z), ( Y = Z ; pong(Z, Y) ).
    pong(X, Y) :- ping(X, Z), ( Y = Z ; right(Z, Y) ).
    near(X, Y, N) :- near(X, Z, M), edge(Z, Y), N is M + 1 ; edge(X, Y), N = 1.
    far(X, Y, N) :- edge(X, Z), ( far(Z, Y, M), N is M + 1 ; Y = Z, N = 1 ).
";

/// The fewest edges, at least one, from `start` to each node.
fn distances(edges: &[(i64, i64)], start: i64) -> BTreeMap<i64, i64> {
    let mut reached = BTreeMap::new();
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((node, distance)) = queue.pop_front() {
        for &(_, next) in edges.iter().filter(|edge| edge.0 == node) {
            reached.entry(next).or_insert_with(|| {
                queue.push_back((next, distance + 1));
                distance + 1
            });
        }
    }
    reached
}

/// The sorted values of `Y-N` for which the goal holds.
fn solutions(engine: &mut Engine, goal: &str) -> Vec<(i64, i64)> {
    let query = format!("findall(Y-N, ({goal}), _All), msort(_All, Sorted)");
    let answer = engine.query(query.as_str()).unwrap().next().unwrap().unwrap();
    let pairs: Vec<Pair<i64>> = answer.get("Sorted").unwrap();
    pairs.into_iter().map(|Pair(node, distance)| (node, distance)).collect()
}

fn run(engine: &mut Engine, goal: &str) -> caprolog::Result<()> {
    engine.query(goal)?.next().expect(goal).map(drop)
}

#[test]
fn reachability_equals_breadth_first_search() {
    let mut base = Engine::new();
    base.consult_str("rules.pl", RULES).unwrap();
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let size = rng.i64(1..12);
        let edges: Vec<_> =
            (0..rng.i64(0..3 * size)).map(|_| (rng.i64(0..size), rng.i64(0..size))).collect();
        let mut engine = base.fork();
        for (from, to) in &edges {
            run(&mut engine, &format!("assertz(edge({from}, {to}))")).unwrap();
        }
        for _ in 0..3 {
            let start = rng.i64(0..size);
            let expected: Vec<_> = distances(&edges, start).into_iter().collect();
            let nodes: Vec<_> = expected.iter().map(|&(node, _)| (node, 0)).collect();
            for name in ["left", "right", "double", "ping", "pong"] {
                for goal in [
                    format!("{name}({start}, Y), N = 0"),
                    format!("{name}(X, Y), X = {start}, N = 0"),
                    format!("between(0, {size}, Y), {name}({start}, Y), N = 0"),
                ] {
                    assert_eq!(solutions(&mut engine, &goal), nodes, "{goal} in {edges:?}");
                }
            }
            for goal in ["near", "far"].map(|name| format!("{name}({start}, Y, N)")) {
                assert_eq!(solutions(&mut engine, &goal), expected, "{goal} in {edges:?}");
            }
        }
    }
}

const COUNTER: &str = "
    :- dynamic limit/1.
    :- table count/1.
    count(0).
    count(N) :- count(M), \\+ limit(M), N is M + 1.
";

#[test]
fn tables_count_against_the_memory_limit() {
    let mut engine = Engine::builder().memory_limit(4 << 20).build();
    engine.consult_str("count.pl", COUNTER).unwrap();
    run(&mut engine, "catch((count(_), fail), error(resource_error(_), _), assertz(limit(1)))")
        .unwrap();
    assert_eq!(solutions(&mut engine, "count(Y), N = 0"), [(0, 0), (1, 0)]);
}

#[test]
fn a_stopped_query_leaves_no_half_filled_table() {
    let mut engine = Engine::builder().inference_limit(100_000).build();
    engine.consult_str("count.pl", COUNTER).unwrap();
    assert!(matches!(run(&mut engine, "count(_)"), Err(Error::Limit(_))));
    assert_eq!(solutions(&mut engine, "assertz(limit(1)), count(Y), N = 0"), [(0, 0), (1, 0)]);
}

#[test]
fn reloading_drops_stale_tables_and_declarations() {
    let mut engine = Engine::new();
    engine.consult_str("rule.pl", ":- table p/2. p(Y, 0) :- q(Y).").unwrap();
    for (file, text, expected) in [
        ("facts.pl", "q(1).", &[(1, 0)][..]),
        ("facts.pl", "q(2). q(2).", &[(2, 0)]),
        ("rule.pl", ":- table p/2. p(Y, 1) :- q(Y).", &[(2, 1)]),
        ("rule.pl", "p(Y, 1) :- q(Y).", &[(2, 1), (2, 1)]),
    ] {
        engine.consult_str(file, text).unwrap();
        assert_eq!(solutions(&mut engine, "p(Y, N)"), expected, "after {text}");
    }
}
