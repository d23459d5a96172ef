//! The search libraries against brute force, on seeded random graphs and grids.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::hash::Hash;

use caprolog::{Answer, Engine, Pair};
use fastrand::Rng;

/// The least cost of each state within `max_steps` of `start`, by relaxing until nothing improves.
pub(super) fn least_costs<S: Copy + Eq + Hash>(
    start: S,
    max_steps: usize,
    moves: impl Fn(S) -> Vec<(S, i64)>,
) -> HashMap<S, i64> {
    let mut least = HashMap::from([(start, 0)]);
    let mut improved = least.clone();
    for _ in 0..max_steps {
        for (state, so_far) in std::mem::take(&mut improved) {
            for (next, cost) in moves(state) {
                if least.get(&next).is_none_or(|&known| so_far + cost < known) {
                    least.insert(next, so_far + cost);
                    improved.insert(next, so_far + cost);
                }
            }
        }
        if improved.is_empty() {
            break;
        }
    }
    least
}

/// Panics unless the path leads from `start` to `goal` by legal moves.
pub(super) fn cost_along<S: Copy + Eq>(
    path: &[S],
    ends: [S; 2],
    moves: impl Fn(S) -> Vec<(S, i64)>,
) -> i64 {
    assert!([path[0], path[path.len() - 1]] == ends, "the path has the wrong ends");
    let cheapest = |step: &[S]| {
        let ways = moves(step[0]).into_iter().filter(|&(next, _)| next == step[1]);
        ways.map(|(_, cost)| cost).min().expect("a legal move")
    };
    path.windows(2).map(cheapest).sum()
}

pub(super) fn engine_with(base: &Engine, program: &str) -> Engine {
    let mut engine = base.fork();
    engine.consult_str("random.pl", program).unwrap();
    engine
}

pub(super) fn first(engine: &mut Engine, goal: &str) -> Option<Answer> {
    engine.query(goal).unwrap().next().transpose().unwrap()
}

#[test]
fn graph_searches_cost_what_brute_force_costs() {
    let mut base = Engine::new();
    let rules = ":- use_module(library(search)). :- dynamic edge/3. step(A, B) :- edge(A, B, _).";
    base.consult_str("rules.pl", rules).unwrap();
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let size = rng.i64(2..9);
        let edges: Vec<[i64; 3]> = (0..rng.i64(0..4 * size))
            .map(|_| [rng.i64(0..size), rng.i64(0..size), rng.i64(0..10)])
            .collect();
        let costs = |at| edges.iter().filter(|e| e[0] == at).map(|e| (e[1], e[2])).collect();
        let steps = |at| edges.iter().filter(|e| e[0] == at).map(|e| (e[1], 1)).collect();
        let (goal, depth) = (size - 1, rng.usize(1..10));
        let mut program = String::new();
        for [from, to, cost] in &edges {
            writeln!(program, ":- assertz(edge({from}, {to}, {cost})).").unwrap();
        }
        for state in 0..size {
            // Admissible, and seldom consistent.
            let left = least_costs(state, usize::MAX, costs).get(&goal).copied().unwrap_or(50);
            writeln!(program, "h({state}, {}).", rng.i64(0..=left)).unwrap();
        }
        let mut engine = engine_with(&base, &program);
        let options = if depth > 4 { "[]".into() } else { format!("[max_depth({depth})]") };
        let depth = if depth > 4 { usize::MAX } else { depth };
        let mut check = |search: &str, moves: &dyn Fn(i64) -> Vec<(i64, i64)>| {
            let found = first(&mut engine, search).map(|answer| {
                let path: Vec<i64> = answer.get("Path").unwrap();
                let cost: i64 = answer.get("Cost").unwrap();
                assert!(path.len() - 1 <= depth, "{search} went too deep in\n{program}");
                assert_eq!(cost_along(&path, [0, goal], moves), cost, "{search} in\n{program}");
                cost
            });
            let expected = least_costs(0, depth, moves).get(&goal).copied();
            assert_eq!(found, expected, "{search} in\n{program}");
        };
        for head in ["dijkstra(edge", "astar(edge, h", "idastar(edge, h"] {
            check(&format!("{head}, 0, {goal}, Path, Cost, {options})"), &costs);
        }
        for name in ["bfs", "ids"] {
            let search = format!("{name}(step, 0, {goal}, Path, {options})");
            check(&format!("{search}, Path = [_|_Later], length(_Later, Cost)"), &steps);
        }
    }
}

pub(super) type Cell = (i64, i64);

const SIDE: i64 = 6;
/// How far brute force looks beyond the barriers of a grid without an edge.
const OUTSKIRTS: i64 = 25;

struct Grid {
    barriers: HashSet<Cell>,
    own_moves: Option<Vec<(Cell, i64)>>,
    bounded: bool,
    avoids_corners: bool,
}

impl Grid {
    fn random(rng: &mut Rng) -> Grid {
        let random_move = |rng: &mut Rng| ((rng.i64(-2..=2), rng.i64(-2..=2)), rng.i64(0..20));
        Grid {
            barriers: (0..rng.u8(0..20)).map(|_| Grid::random_cell(rng)).collect(),
            own_moves: rng.bool().then(|| (0..rng.u8(3..9)).map(|_| random_move(rng)).collect()),
            bounded: rng.u8(0..3) > 0,
            avoids_corners: rng.bool(),
        }
    }

    fn random_cell(rng: &mut Rng) -> Cell {
        (rng.i64(1..=SIDE), rng.i64(1..=SIDE))
    }

    fn program(&self) -> String {
        let size = self.bounded.then(|| format!("grid_size({SIDE}, {SIDE}).\n"));
        let barriers = self.barriers.iter().map(|(x, y)| format!("barrier({x}, {y}).\n"));
        let moves = self.own_moves.iter().flatten();
        let moves = moves.map(|((dx, dy), cost)| format!("delta_g({dx}, {dy}, {cost}).\n"));
        size.into_iter().chain(barriers).chain(moves).collect()
    }

    fn is_free(&self, (x, y): Cell) -> bool {
        let margin = if self.bounded { 0 } else { OUTSKIRTS };
        let range = 1 - margin..=SIDE + margin;
        range.contains(&x) && range.contains(&y) && !self.barriers.contains(&(x, y))
    }

    fn moves(&self, (x, y): Cell) -> Vec<(Cell, i64)> {
        let eight = || {
            let offsets = (0..9).filter(|&n| n != 4).map(|n| (n % 3 - 1, n / 3 - 1));
            offsets.map(|(dx, dy)| ((dx, dy), if dx * dy == 0 { 10 } else { 14 })).collect()
        };
        let is_legal = |&((dx, dy), _): &(Cell, i64)| {
            let needs_corners = self.avoids_corners && (dx * dy).abs() == 1;
            self.is_free((x + dx, y + dy))
                && (!needs_corners || self.is_free((x + dx, y)) && self.is_free((x, y + dy)))
        };
        let all = self.own_moves.clone().unwrap_or_else(eight);
        all.into_iter().filter(is_legal).map(|((dx, dy), cost)| ((x + dx, y + dy), cost)).collect()
    }
}

#[test]
fn grid_paths_cost_what_brute_force_costs() {
    let mut base = Engine::new();
    first(&mut base, "grid_path(0-0, 1-1, _, _)").unwrap();
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let grid = Grid::random(&mut rng);
        let program = grid.program();
        let mut engine = engine_with(&base, &program);
        let from = Grid::random_cell(&mut rng);
        let least = least_costs(from, usize::MAX, |cell| grid.moves(cell));
        for heuristic in ["octile", "octile", "zero"] {
            let to = Grid::random_cell(&mut rng);
            let corners = if grid.avoids_corners { "avoid" } else { "cut" };
            let search = format!(
                "grid_path({}-{}, {}-{}, Path, Cost, [corners({corners}), heuristic({heuristic})])",
                from.0, from.1, to.0, to.1
            );
            let found = first(&mut engine, &search).map(|answer| {
                let path: Vec<Pair<i64>> = answer.get("Path").unwrap();
                let path: Vec<Cell> = path.into_iter().map(|Pair(x, y)| (x, y)).collect();
                let cost: i64 = answer.get("Cost").unwrap();
                let along = cost_along(&path, [from, to], |cell| grid.moves(cell));
                assert_eq!(along, cost, "{search} in\n{program}");
                cost
            });
            let expected = least.get(&to).copied().filter(|_| grid.is_free(from));
            assert_eq!(found, expected, "{search} in\n{program}");
        }
    }
}
