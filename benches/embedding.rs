//! What embedding costs: `cargo bench --bench embedding`. Each figure is a median.

#[path = "embedding/data.rs"]
mod data;

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use caprolog::{Context, Engine, Goal, Object, Pair, Result, Slice, Term};

const ROUNDS: usize = 9;
const CLAUSES: usize = 100_000;

fn main() -> Result<()> {
    // First, while the process's peak memory is still its own.
    long_lists()?;
    data::run()?;
    let start = median(100, || Ok(black_box(Engine::new())))?;
    println!("Engine::new(), and its drop     {start:>10.1?}");
    queries()?;
    host_calls()?;
    slices()?;
    richer_host_calls()?;
    forks()?;
    threads()?;
    limits()?;
    paused_queries()?;
    fresh_atoms()
}

fn median<T>(repeats: u32, mut work: impl FnMut() -> Result<T>) -> Result<Duration> {
    let mut times = Vec::new();
    for _ in 0..ROUNDS {
        let began = Instant::now();
        for _ in 0..repeats {
            black_box(work()?);
        }
        times.push(began.elapsed() / repeats);
    }
    times.sort();
    Ok(times[ROUNDS / 2])
}

fn solve(engine: &mut Engine, goal: impl Goal) -> Result<caprolog::Answer> {
    engine.query(goal)?.next().expect("the goal succeeds")
}

fn queries() -> Result<()> {
    let mut engine = Engine::new();
    engine.consult_str("family.pl", "parent(ada, bo). parent(bo, cy).")?;
    let children = engine.prepare("parent(Who, Child)")?;
    let prepared =
        median(100_000, || solve(&mut engine, children.bind("Who", "bo"))?.get::<String>("Child"))?;
    let text = median(100_000, || solve(&mut engine, "parent(bo, Child)")?.get::<String>("Child"))?;
    println!("prepared one-fact query         {prepared:>10.1?}");
    println!("the same query from text        {text:>10.1?}");
    Ok(())
}

/// Each figure includes one turn of the Prolog loop that makes the call.
fn host_calls() -> Result<()> {
    const CALLS: u32 = 1_000_000;
    let mut engine = Engine::new();
    engine.define("add", 3, |a: i64, b: i64| a + b)?;
    engine
        .define("euclid", 3, |Pair(a, b): Pair<f64>, Pair(x, y): Pair<f64>| (a - x).hypot(b - y))?;
    for (label, call) in [("integers", "add(N, 1, _)"), ("pairs", "euclid(3-4, N-0, _)")] {
        let program = format!("turn(0) :- !. turn(N) :- {call}, M is N - 1, turn(M).");
        engine.consult_str("loop.pl", &program)?;
        let time = median(1, || solve(&mut engine, format!("turn({CALLS})")))? / CALLS;
        println!("host call with two {label:<12} {time:>10.1?}");
    }
    Ok(())
}

fn slices() -> Result<()> {
    const SLICE: Duration = Duration::from_millis(2);
    let mut engine = Engine::new();
    let program = "spin :- spin.
        churn(Live) :- numlist(1, 50, L), reverse(L, _), churn(Live).
        crowd(Live) :- findall(unit(N, N), between(1, 100000, N), Live).";
    engine.consult_str("agent.pl", program)?;
    let mut query = engine.fork().into_query("spin");
    let pause = median(100_000, || Ok(query.step(Slice::Inferences(1))))?;
    println!("a pause and its resumption      {pause:>10.1?}");

    let mut query = engine.fork().into_query("churn(none)");
    let mut overruns: Vec<Duration> = (0..201)
        .map(|_| {
            let began = Instant::now();
            assert!(query.step(Slice::Time(SLICE)).is_pending());
            began.elapsed().saturating_sub(SLICE)
        })
        .collect();
    overruns.sort();
    println!("overrun of a 2 ms slice         {:>10.1?}", overruns[100]);

    let mut query =
        engine.fork().into_query("crowd(_Live), repeat, garbage_collect, _Live \\== []");
    query.next().transpose()?;
    let collection = median(1, || query.next().transpose())?;
    println!("collection, 100,000 terms live  {collection:>10.1?}");
    Ok(())
}

/// Each figure includes one turn of the Prolog loop that makes the call.
fn richer_host_calls() -> Result<()> {
    const CALLS: u32 = 100_000;
    let mut engine = Engine::new();
    let parent = engine.prepare("parent(bo, Child)")?;
    engine.define_async("ready", 2, |n: i64| async move { n + 1 })?;
    engine.define_with("nested", 0, move |context: &mut Context| -> Result<bool> {
        Ok(context.query(&parent)?.next().transpose()?.is_some())
    })?;
    engine.define("wrap", 2, |n: i64| Object(Arc::new(n)))?;
    engine.define("unwrap", 2, |it: Object<i64>| *it.0)?;
    for (label, call) in [
        ("an async call that is ready", "ready(N, _)"),
        ("a nested one-fact query", "nested"),
        ("an object, made and passed back", "wrap(N, It), unwrap(It, _)"),
    ] {
        let turn = format!("turn(0) :- !. turn(N) :- {call}, M is N - 1, turn(M).");
        engine.consult_str("loop.pl", &format!("parent(ada, bo). parent(bo, cy). {turn}"))?;
        let time = median(1, || solve(&mut engine, format!("turn({CALLS})")))? / CALLS;
        println!("{label:<32}{time:>10.1?}");
    }
    Ok(())
}

/// A line of Linux's account of this process, in MB.
fn megabytes(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let size = |line: &str| line.strip_prefix(field)?.strip_suffix("kB")?.trim().parse().ok();
    status.lines().find_map(size).map_or(f64::NAN, |kilobytes: f64| kilobytes * 1024.0 / 1e6)
}

fn paused_queries() -> Result<()> {
    let mut engine = Engine::new();
    engine.consult_str("agent.pl", "think :- repeat, numlist(1, 50, L), reverse(L, _), fail.")?;
    let _ = engine.query("think")?.step(Slice::Inferences(1000));
    let before = megabytes("VmRSS:");
    let mut agents: Vec<_> = (0..10_000).map(|_| engine.fork().into_query("think")).collect();
    agents.iter_mut().for_each(|it| assert!(it.step(Slice::Inferences(1000)).is_pending()));
    println!("10,000 paused queries           {:>7.0} MB", megabytes("VmRSS:") - before);
    Ok(())
}

/// How long work that is too large takes to end, under limits of 64 MiB and 1 s.
fn limits() -> Result<()> {
    let builder = Engine::builder().memory_limit(64 << 20).time_limit(Duration::from_secs(1));
    let mut engine = builder.build();
    engine.define("texts", 1, |texts: Vec<String>| !texts.is_empty())?;
    for (label, goal) in [
        (
            "parsing 20,000,000 brackets",
            "format(atom(_A), '~*c', [20000000, 0'(]), term_to_atom(_, _A)",
        ),
        ("copying out 3,000,000 integers", "numlist(1, 3000000, L)"),
        (
            "2,000 parameters of 1 MB",
            "format(atom(_A), '~*c', [1000000, 0'a]), length(_L, 2000), maplist(=(_A), _L), texts(_L)",
        ),
        ("describing a huge number", "_X is 1 << 60000000, throw(_X)"),
        ("writing a huge number", "_X is 1 << 60000000, atom_length(_X, _)"),
    ] {
        let began = Instant::now();
        black_box(engine.once(goal).expect_err("a limit ends it").to_string());
        println!("{label:<32}{:>10.1?}", began.elapsed());
    }
    Ok(())
}

fn long_lists() -> Result<()> {
    let (mut engine, before) = (Engine::new(), megabytes("VmRSS:"));
    solve(&mut engine, "numlist(1, 1000000, L)")?.get::<Vec<i64>>("L")?;
    let peak = megabytes("VmHWM:") - before;
    engine.define("take", 1, |list: Term| drop(black_box(list)))?;
    let goal = "numlist(1, 1000, _L), forall(between(1, 1000, _), take(_L))";
    let element = median(1, || solve(&mut engine, goal))? / 1_000_000;
    println!("a Term parameter, each element  {element:>10.1?}");
    let answer = median(1, || solve(&mut engine, "numlist(1, 1000000, L)")?.get::<Vec<i64>>("L"))?;
    println!("an answer of 1,000,000 integers {answer:>10.1?}  {peak:.0} MB");
    Ok(())
}

fn forks() -> Result<()> {
    let program: String =
        (0..CLAUSES).map(|n| format!("edge(node{n}, node{}).\n", n + 1)).collect();
    let mut engines = Vec::new();
    let load = median(1, || {
        let mut engine = Engine::new();
        engine.consult_str("edges.pl", &program)?;
        engines.push(engine);
        Ok(())
    })?;
    let engine = &mut engines[0];
    solve(engine, "edge(node7, _)")?;
    let fork = median(100, || Ok(engine.fork()))?;
    let used = median(100, || solve(&mut engine.fork(), "edge(node7, _)"))?;
    println!("load of {CLAUSES} clauses          {load:>10.1?}");
    println!(
        "fork of them, and its drop      {fork:>10.1?}  {:.0} times faster",
        load.div_duration_f64(fork)
    );
    println!("the same with one query         {used:>10.1?}");
    Ok(())
}

fn threads() -> Result<()> {
    let mut engine = Engine::new();
    let program = "fib(N, F) :- N < 2, !, F = N.
        fib(N, F) :- A is N - 1, B is N - 2, fib(A, X), fib(B, Y), F is X + Y.";
    engine.consult_str("fib.pl", program)?;
    let time_of = |threads: usize| {
        median(1, || {
            std::thread::scope(|scope| {
                let start = |mut worker| scope.spawn(move || solve(&mut worker, "fib(30, _)"));
                let workers: Vec<_> = (0..threads).map(|_| start(engine.fork())).collect();
                workers.into_iter().try_for_each(|it| it.join().expect("no panic").map(drop))
            })
        })
    };
    let speedup = 2.0 * time_of(1)?.div_duration_f64(time_of(2)?);
    println!("throughput of two threads       {speedup:>10.2}  times one");
    Ok(())
}

fn fresh_atoms() -> Result<()> {
    let mut engine = Engine::builder().memory_limit(16 << 20).build();
    let length = engine.prepare("atom_length(Name, _), statistics(atoms, Atoms)")?;
    let mut most = [0; 2];
    for n in 0..1_000_000 {
        let atoms = solve(&mut engine, length.bind("Name", format!("user {n}")))?.get("Atoms")?;
        most[n / 500_000] = most[n / 500_000].max(atoms);
    }
    let [first, second]: [usize; 2] = most;
    println!(
        "a million fresh atoms in 16 MB: at most {first} atoms in the first half, {second} in the second"
    );
    Ok(())
}
