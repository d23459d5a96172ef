//! The rules of `astar_rules.pl`, with their heuristic written in Rust.
//!
//! `cargo run --example astar_rules`

use caprolog::{Engine, Pair};

fn main() -> caprolog::Result<()> {
    let mut engine = Engine::builder().capture_output().build();
    engine.define("estimate", 3, |Pair(x, y): Pair<f64>, Pair(end_x, end_y): Pair<f64>| {
        10.0 * (end_x - x).hypot(end_y - y)
    })?;
    engine.consult_str("astar_rules.pl", include_str!("astar_rules.pl"))?;

    let block = engine.prepare("assertz(barrier(Cell))")?;
    let search = engine.prepare("run_rules([fired(Firings)]), end(End), closed(End, Path)")?;

    // A fork takes the facts and the agenda with it, so each map starts from the same place.
    for barriers in [&[][..], &[Pair(2, 2), Pair(3, 1)]] {
        let mut map = engine.fork();
        for &cell in barriers {
            map.query(block.bind("Cell", cell))?.next().transpose()?;
        }
        for answer in map.query(&search)? {
            let answer = answer?;
            let path: Vec<Pair<i64>> = answer.get("Path")?;
            let steps: Vec<String> = path.iter().map(|Pair(x, y)| format!("({x},{y})")).collect();
            println!("{} in {} firings", steps.join(" -> "), answer.get::<u64>("Firings")?);
        }
    }
    Ok(())
}
