//! A program that nobody has read, run under limits. One engine outlives all that it tries.
//!
//! `cargo run --example untrusted`

use std::time::Duration;

use caprolog::Engine;

const PROGRAM: &str = "
    spin :- catch((repeat, fail), _, spin).
    grow(List) :- grow([more|List]), write(List).
    deepen :- deepen, nl.
    explode :- X is 2 ** (10 ** 10), write(X).
    doze :- sleep(3600).
    snoop :- open('secrets.txt', read, _).
    escape :- shell('echo escaped').
    quit :- halt(3).
    greet :- write('hello from the sandbox').
";

fn main() -> caprolog::Result<()> {
    let mut engine = Engine::builder()
        .capture_output()
        .memory_limit(16 << 20)
        .inference_limit(10_000_000)
        .time_limit(Duration::from_millis(500))
        .build();
    engine.consult_str("untrusted.pl", PROGRAM)?;

    let goals =
        ["spin", "grow([])", "deepen", "explode", "doze", "snoop", "escape", "quit", "greet"];
    for goal in goals {
        let outcome = engine.query(goal)?.next();
        let report = match outcome {
            Some(Ok(_)) => format!("wrote {:?}", engine.take_output()),
            Some(Err(error)) => error.to_string(),
            None => "failed".into(),
        };
        println!("{goal:>8}: {}", report.lines().next().unwrap_or_default());
    }
    Ok(())
}
