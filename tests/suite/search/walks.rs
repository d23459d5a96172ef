//! The searches that give many answers against a walk that prunes nothing, on seeded random graphs.

use std::fmt::Write;

use caprolog::{Engine, Pair};
use fastrand::Rng;

use super::algorithms::{engine_with, first};

#[derive(Clone, Copy, PartialEq)]
struct Edge {
    from: i64,
    name: i64,
    to: i64,
    cost: i64,
}

struct Graph {
    edges: Vec<Edge>,
    goals: Vec<i64>,
    max_depth: Option<usize>,
}

impl Graph {
    fn random(rng: &mut Rng) -> Graph {
        let size = rng.i64(2..9);
        let edge = |rng: &mut Rng| Edge {
            from: rng.i64(0..size),
            name: rng.i64(0..2),
            to: rng.i64(0..size),
            cost: rng.i64(0..3),
        };
        Graph {
            edges: (0..rng.i64(size..4 * size)).map(|_| edge(rng)).collect(),
            goals: (0..rng.u8(1..3)).map(|_| rng.i64(1..size)).collect(),
            max_depth: rng.bool().then(|| rng.usize(0..7)),
        }
    }

    fn program(&self) -> String {
        let mut program = String::new();
        for Edge { from, name, to, cost } in &self.edges {
            writeln!(program, "edge({from}, {name}, {to}, {cost}).").unwrap();
        }
        let options = self.max_depth.map(|it| format!("max_depth({it})")).unwrap_or_default();
        writeln!(program, "limits([{options}]).").unwrap();
        writeln!(program, "is_goal(S) :- memberchk(S, {:?}).", self.goals).unwrap();
        program + "step(A, B) :- edge(A, _, B, _). road(A, B, C) :- edge(A, _, B, C).\n"
    }

    /// Every cycle-free walk from `start`, in clause order.
    fn walks(&self, start: i64) -> Vec<Vec<Edge>> {
        let (mut walks, mut pending) = (Vec::new(), vec![Vec::new()]);
        while let Some(walk) = pending.pop() {
            let states = states(start, &walk);
            if Some(walk.len()) != self.max_depth {
                let mut onward: Vec<Edge> = Vec::new();
                for edge in self.edges.iter().filter(|it| Some(&it.from) == states.last()) {
                    if !states.contains(&edge.to) && !onward.contains(edge) {
                        onward.push(*edge);
                    }
                }
                pending.extend(onward.iter().rev().map(|&edge| [&walk[..], &[edge]].concat()));
            }
            walks.push(walk);
        }
        walks
    }

    fn walks_to_goals(&self, start: i64) -> Vec<Vec<Edge>> {
        let mut walks = self.walks(start);
        walks.retain(|walk| self.goals.contains(&walk.last().map_or(start, |it| it.to)));
        walks
    }

    fn paths_to_goals(&self) -> Vec<Vec<i64>> {
        let mut seen = std::collections::HashSet::new();
        let paths = self.walks_to_goals(0).into_iter().map(|walk| states(0, &walk));
        paths.filter(|path| seen.insert(path.clone())).collect()
    }
}

fn states(start: i64, walk: &[Edge]) -> Vec<i64> {
    [start].into_iter().chain(walk.iter().map(|it| it.to)).collect()
}

fn cost(walk: &[Edge]) -> i64 {
    walk.iter().map(|it| it.cost).sum()
}

/// The value of `X` in each answer, with the graph's limits in `_O`.
fn all<T: caprolog::FromTerm>(engine: &mut Engine, goal: &str) -> Vec<T> {
    let goal = format!("limits(_O), findall(X, ({goal}), All)");
    first(engine, &goal).unwrap().get("All").unwrap()
}

/// Forks share compiled code, so each search is run once here.
fn base() -> Engine {
    let mut base = Engine::new();
    let warm_up = "Road = [A, B, 1]>>succ(A, B), O = [goal(==(2)), max_depth(3)], \
        findall(P, (dfs(succ, 0, _, P, O) ; ids(succ, 0, _, P, O)), _), \
        plans([C, up, D, 1]>>member(C-D, [0-1, 0-1, 1-2]), 0, _, _, _, O), \
        plan([E, up, F, 1]>>succ(E, F), 0, 2, _, _), \
        idastar(Road, [_, 0]>>true, 0, 2, _, _), least_cost(Road, 0, _, _, O)";
    first(&mut base, warm_up).unwrap();
    base
}

#[test]
fn pruning_keeps_every_path_and_the_order() {
    let base = base();
    for seed in 0..300 {
        let graph = Graph::random(&mut Rng::with_seed(seed));
        let program = graph.program();
        let mut engine = engine_with(&base, &program);
        let mut expected = graph.paths_to_goals();
        for search in ["dfs", "ids"] {
            let goal = format!("{search}(step, 0, _, X, [goal(is_goal)|_O])");
            assert_eq!(all::<Vec<i64>>(&mut engine, &goal), expected, "{search} in\n{program}");
            // A new clause makes the walk forget its marks.
            let goal = goal + ", assertz(answered)";
            assert_eq!(all::<Vec<i64>>(&mut engine, &goal), expected, "{goal} in\n{program}");
            expected.sort_by_key(Vec::len);
        }
    }
}

/// The size of the 64th state counts for all before it. Small dead ends make that one of the graph's
/// large states, so the room for marks runs out in the middle of the walk.
#[test]
fn paths_are_the_same_when_the_room_for_marks_runs_out() {
    let base = base();
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let graph = Graph::random(&mut rng);
        let mut program = graph.program();
        let dead_ends = rng.u8(57..63);
        write!(
            program,
            "padded(0-_, dead_end(N)) :- between(1, {dead_ends}, N).
             padded(A-Pad, B-Pad) :- step(A, B).
             at_goal(S-_) :- is_goal(S).
             :- set_prolog_flag(stack_limit, 4000000)."
        )
        .unwrap();
        let mut engine = engine_with(&base, &program);
        let mut expected = graph.paths_to_goals();
        for search in ["dfs", "ids"] {
            let goal = format!(
                "format(string(_Pad), '~16000c', [32]), \
                 {search}(padded, 0-_Pad, _, _P, [goal(at_goal)|_O]), pairs_keys(_P, X)"
            );
            assert_eq!(all::<Vec<i64>>(&mut engine, &goal), expected, "{search} in\n{program}");
            expected.sort_by_key(Vec::len);
        }
    }
}

#[test]
fn plans_and_least_costs_are_those_of_the_cheapest_walks() {
    let base = base();
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let graph = Graph::random(&mut rng);
        let mut program = graph.program();
        for state in 0..9 {
            // Admissible, and seldom consistent.
            let left = graph.walks_to_goals(state).iter().map(|it| cost(it)).min().unwrap_or(9);
            writeln!(program, "h({state}, {}).", rng.i64(0..=left)).unwrap();
        }
        let mut engine = engine_with(&base, &program);
        let max_cost = rng.i64(0..8);

        let walks = graph.walks_to_goals(0);
        let least = walks.iter().map(|it| cost(it)).min().filter(|&it| it <= max_cost);
        let plan = |walk: &Vec<Edge>| {
            vec![vec![cost(walk)], walk.iter().map(|it| it.name).collect(), states(0, walk)]
        };
        let mut cheapest: Vec<_> =
            walks.iter().filter(|it| Some(cost(it)) == least).map(plan).collect();
        cheapest.sort();
        let limits = format!("goal(is_goal), max_cost({max_cost})|_O");
        for heuristic in ["", "heuristic(h),"] {
            let rest = format!(
                "(edge, 0, _, _Moves, _C, [{heuristic} states(_P), {limits}]), X = [[_C], _Moves, _P]"
            );
            let mut plans: Vec<Vec<Vec<i64>>> = all(&mut engine, &format!("plans{rest}"));
            plans.sort();
            assert_eq!(plans, cheapest, "plans{rest} in\n{program}");
            let one: Vec<Vec<Vec<i64>>> = all(&mut engine, &format!("plan{rest}"));
            assert_eq!(one.len(), cheapest.len().min(1), "plan{rest} in\n{program}");
            assert!(one.iter().all(|it| cheapest.contains(it)), "plan{rest} in\n{program}");
        }
        for head in ["dijkstra(road", "astar(road, h", "idastar(road, h"] {
            let goal = format!("{head}, 0, _, _, X, [{limits}])");
            assert_eq!(all::<i64>(&mut engine, &goal).pop(), least, "{goal} in\n{program}");
        }

        let reached = |walk: &Vec<Edge>| (walk.last().map_or(0, |it| it.to), cost(walk));
        let mut table: Vec<_> = graph.walks(0).iter().map(reached).collect();
        table.sort();
        table.dedup_by_key(|it| it.0);
        table.retain(|it| it.1 <= max_cost);
        let goal = format!("least_cost(road, 0, _S, _C, [max_cost({max_cost})|_O]), X = _S-_C");
        let mut found: Vec<_> =
            all::<Pair<i64>>(&mut engine, &goal).into_iter().map(|Pair(s, c)| (s, c)).collect();
        assert!(found.is_sorted_by_key(|it| it.1), "{goal} in\n{program}");
        found.sort();
        assert_eq!(found, table, "{goal} in\n{program}");
    }
}
