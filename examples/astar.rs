//! A* round five barriers on a grid, with the heuristic written in Rust.
//!
//! `cargo run --example astar`

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use caprolog::{Engine, Pair};

const BARRIERS: &str = "barrier(4,5). barrier(4,4). barrier(4,3). barrier(4,2). barrier(3,2).";

fn main() -> caprolog::Result<()> {
    let mut engine = Engine::new();
    engine.consult_str("barriers.pl", BARRIERS)?;

    // A straight move costs 10, so the estimate is ten times the straight-line distance.
    let estimates = Arc::new(AtomicUsize::new(0));
    let counter = estimates.clone();
    engine.define("straight_line", 3, move |Pair(x, y): Pair<f64>, Pair(gx, gy): Pair<f64>| {
        counter.fetch_add(1, Ordering::Relaxed);
        (10.0 * (gx - x).hypot(gy - y)) as i64
    })?;

    let route = engine.prepare(
        "grid_path(From, To, Path, Cost, [heuristic(straight_line), closed(Closed)]),
         statistics(inferences, Inferences)",
    )?;
    let began = Instant::now();
    let query = route.bind("From", Pair(2, 4)).bind("To", Pair(4, 1));
    let Some(answer) = engine.query(query)?.next().transpose()? else {
        println!("no path");
        return Ok(());
    };
    let time = began.elapsed();

    let path: Vec<Pair<i64>> = answer.get("Path")?;
    let steps: Vec<String> = path.iter().map(|Pair(x, y)| format!("({x},{y})")).collect();
    println!("path:       {}", steps.join(" -> "));
    println!("cost:       {}", answer.get::<i64>("Cost")?);
    println!("closed:     {} cells", answer.get::<Vec<Pair<i64>>>("Closed")?.len());
    println!("estimates:  {} calls into Rust", estimates.load(Ordering::Relaxed));
    println!("inferences: {}", answer.get::<u64>("Inferences")?);
    println!("time:       {time:.1?}, with the loading of the library");
    Ok(())
}
