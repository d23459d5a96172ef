//! Forks in a service, and rows in bulk.

use std::time::{Duration, Instant};

use caprolog::{Engine, Goal, Result, Term, to_term};
use serde::Serialize;

use crate::{median, solve};

const ROWS: usize = 1_000_000;
const FORKS: usize = 10_000;

#[derive(Serialize)]
#[serde(rename = "order")]
struct Order {
    id: usize,
    customer: String,
    total: usize,
    status: &'static str,
}

fn orders(count: usize) -> impl Iterator<Item = Result<Term>> {
    (0..count).map(|id| {
        let (customer, status) = (format!("customer{id}"), ["new", "paid", "sent"][id % 3]);
        to_term(&Order { id, customer, total: id % 977, status })
    })
}

/// In KB. Only Linux tells it.
fn resident() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|it| it.strip_prefix("VmRSS:"));
    line.and_then(|it| it.trim_end_matches("kB").trim().parse().ok()).unwrap_or(f64::NAN)
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let began = Instant::now();
    work().map(|_| began.elapsed())
}

/// It must run early, while the process has little freed memory to use again.
pub fn run() -> Result<()> {
    let mut parent = Engine::new();
    parent.consult_str("walk.pl", "walk(X) :- between(1, inf, N), numlist(1, 20, L), X = N-L.")?;
    solve(&mut parent, "walk(_)")?;
    let before = resident();
    let mut forks: Vec<Engine> = (0..FORKS).map(|_| parent.fork()).collect();
    println!("memory of an idle fork          {:>10.0} KB", (resident() - before) / FORKS as f64);
    let mut open = forks.iter_mut().map(|it| it.query("walk(_)")).collect::<Result<Vec<_>>>()?;
    open.iter_mut().try_for_each(|it| it.next().transpose().map(drop))?;
    println!("{FORKS} forks, each in a query    {:>10.0} MB", (resident() - before) / 1024.0);
    let large = rows()?;
    service(&large)
}

fn rows() -> Result<Engine> {
    let (mut engine, before) = (Engine::new(), resident());
    let load = timed(|| engine.assert_all(orders(ROWS)))?;
    let megabytes = (resident() - before) / 1024.0;
    println!("assert_all of {ROWS} structs   {load:>10.1?}  {megabytes:.0} MB");
    let mut state = Vec::new();
    let save = timed(|| engine.save(&mut state))?;
    println!("save them                       {save:>10.1?}  {} MB", state.len() >> 20);
    let mut other = Engine::new();
    println!("restore them                    {:>10.1?}", timed(|| other.restore(&*state))?);
    let update = "retract(order(Id, _C, _T, _)), assertz(order(Id, _C, _T, lost))";
    for (label, text) in [("look up one", "order(Id, _, Total, _)"), ("update one", update)] {
        let goal = other.prepare(text)?;
        let time = median(20_000, || solve(&mut other, goal.bind("Id", fastrand::usize(..ROWS))))?;
        println!("{label:<32}{time:>10.1?}");
    }
    Ok(engine)
}

/// The first two requests, which do the work in a fork and then in the parent, and the later ones.
fn requests(label: &str, parent: &Engine, goal: impl Goal) -> Result<()> {
    let ask = || solve(&mut parent.fork(), &goal);
    let (first, later) = (timed(|| ask().and_then(|_| ask()))?, median(200, ask)?);
    println!("  {label:<30}{later:>10.1?}  after {first:.1?} once");
    Ok(())
}

fn service(large: &Engine) -> Result<()> {
    let mut parent = Engine::new();
    parent.assert_all(orders(ROWS / 10))?;
    let libraries = "pairs_keys_values(_P, [a], [1]), list_to_assoc(_P, _A), get_assoc(a, _A, _),
        ord_union([a], [b], _S), last(_S, _)";
    println!("fork, ask, drop:");
    requests("one of 100,000 facts", &parent, parent.prepare("order(7, _, _, _)")?)?;
    requests("four libraries", &parent, parent.prepare(libraries)?)?;
    let goal = parent.prepare("order(_, customer7, _, _)")?;
    solve(&mut parent, &goal)?;
    requests("a goal that the parent has run", &parent, goal)?;
    let add = "assertz(order(-1, customer7, 1, new)), order(-1, _, _, _)";
    requests("one fact added to 100,000", &parent, parent.prepare(add)?)?;
    let change = "retract(order(7, _C, _T, _)), assertz(order(7, _C, _T, new))";
    requests("one changed in 1,000,000", large, large.prepare(change)?)?;
    requests("a new atom beside 1,000,000", large, "atom_length(not_seen_before, _)")
}
