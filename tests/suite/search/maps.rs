//! Jump points and A* on seeded random maps, against relaxing every cell.

use caprolog::{Access, Engine, Pair};
use fastrand::Rng;

use super::algorithms::{Cell, cost_along, first, least_costs};

const STRAIGHT: i64 = 1_000_000_000;
const DIAGONAL: i64 = 1_414_213_562;

struct Map {
    rows: Vec<Vec<u8>>,
}

impl Map {
    /// Scattered barriers, and rectangles of wall, land and water. Some rows span several words.
    fn random(rng: &mut Rng) -> Map {
        let (width, height) = match rng.u8(0..6) {
            0 => (rng.usize(60..140), rng.usize(1..6)),
            1 => (rng.usize(1..6), rng.usize(20..70)),
            _ => (rng.usize(4..20), rng.usize(4..20)),
        };
        let mut rows = vec![vec![b'.'; width]; height];
        for _ in 0..rng.u8(0..7) {
            let (x, y, mark) = (rng.usize(..width), rng.usize(..height), b"@@.W"[rng.usize(..4)]);
            let across = x..width.min(x + rng.usize(1..9));
            for row in rows.iter_mut().skip(y).take(rng.usize(1..9)) {
                row[across.clone()].fill(mark);
            }
        }
        let density = [0, 3, 10, 20, 35][rng.usize(..5)];
        rows.iter_mut().flatten().filter(|_| rng.u8(..100) < density).for_each(|it| *it = b'T');
        Map { rows }
    }

    fn text(&self) -> String {
        let (width, height) = (self.rows[0].len(), self.rows.len());
        let rows = String::from_utf8(self.rows.join(&b'\n')).unwrap();
        format!("type octile\nheight {height}\nwidth {width}\nmap\n{rows}\n")
    }

    fn random_cell(&self, rng: &mut Rng) -> Cell {
        (rng.i64(0..self.rows[0].len() as i64), rng.i64(0..self.rows.len() as i64))
    }

    fn mark(&self, (x, y): Cell) -> u8 {
        *self.rows.get(y as usize).and_then(|row| row.get(x as usize)).unwrap_or(&b'@')
    }

    fn may_step(&self, from: Cell, to: Cell) -> bool {
        matches!(&[self.mark(from), self.mark(to)], b".." | b"WW" | b"W.")
    }

    fn moves(&self, from @ (x, y): Cell, corners: &str) -> Vec<(Cell, i64)> {
        let legal = |(dx, dy)| {
            let (to, is_straight) = ((x + dx, y + dy), dx * dy == 0);
            let by_way_of = |corner| self.may_step(from, corner) && self.may_step(corner, to);
            let is_clear =
                is_straight || corners == "cut" || by_way_of((x + dx, y)) && by_way_of((x, y + dy));
            (self.may_step(from, to) && is_clear)
                .then_some((to, if is_straight { STRAIGHT } else { DIAGONAL }))
        };
        (0..9).filter(|&n| n != 4).map(|n| (n % 3 - 1, n / 3 - 1)).filter_map(legal).collect()
    }
}

#[test]
fn paths_on_maps_are_legal_and_cheapest() {
    let mut engine = Engine::builder().allow(Access::Files).build();
    let program = "
        load(Text, Map) :-
            tmp_file_stream(utf8, File, Out), write(Out, Text), close(Out),
            grid_load(File, Map), delete_file(File).
        route(Map, From, Options, To, Route) :-
            findall(Path-Cost, grid_path(From, To, Path, Cost, [map(Map)|Options]), Route).";
    engine.consult_str("routes.pl", program).unwrap();
    for seed in 0..160 {
        let mut rng = Rng::with_seed(seed);
        let map = Map::random(&mut rng);
        let text = map.text();
        let corners = if seed % 3 == 0 { "cut" } else { "avoid" };
        let (order, count) = if seed % 8 == 0 { (", closed(_)", 3) } else { ("", 12) };
        // Little of a map is water, so look a few times for a start in it.
        let starts = [(); 4].map(|()| map.random_cell(&mut rng));
        let from = starts.into_iter().find(|&it| map.mark(it) == b'W').unwrap_or(starts[0]);
        let targets: Vec<_> = (0..count).map(|_| map.random_cell(&mut rng)).collect();
        let listed: Vec<_> = targets.iter().map(|(x, y)| format!("{x}-{y}")).collect();
        let goal = format!(
            "load({text:?}, _Map), \
             maplist(route(_Map, {}-{}, [corners({corners}){order}]), [{}], Routes)",
            from.0,
            from.1,
            listed.join(", ")
        );
        let routes: Vec<Vec<Pair<Vec<Pair<i64>>, f64>>> =
            first(&mut engine, &goal).unwrap().get("Routes").unwrap();
        let least = least_costs(from, usize::MAX, |cell| map.moves(cell, corners));
        for (to, mut route) in targets.into_iter().zip(routes) {
            let place = format!("from {from:?} to {to:?}, {corners}{order}, in\n{text}");
            assert!(route.len() < 2, "{place}");
            let found = route.pop().map(|Pair(path, cost)| {
                let path: Vec<Cell> = path.into_iter().map(|Pair(x, y)| (x, y)).collect();
                let along = cost_along(&path, [from, to], |cell| map.moves(cell, corners));
                assert!((along as f64 / STRAIGHT as f64 - cost).abs() < 1e-6, "{place}");
                along
            });
            let expected = least.get(&to).copied().filter(|_| map.may_step(from, from));
            assert_eq!(found, expected, "{place}");
        }
    }
}
