//! Loads any text as a program and runs its `main/0`, with no grants and under limits.
//! The first byte chooses the dialect. The engine must still work afterwards.
//!
//!     cargo fuzz run --fuzz-dir .fuzz -s none --no-trace-compares consult -- -dict=.fuzz/prolog.dict -close_fd_mask=2 -max_total_time=600
#![no_main]

use std::time::Duration;

use caprolog::{Engine, Term};

thread_local! {
    /// A fork is much cheaper than a new engine.
    static PARENTS: [Engine; 2] = [false, true].map(parent);
}

fn parent(iso: bool) -> Engine {
    let mut engine = Engine::builder()
        .iso(iso)
        .capture_output()
        .memory_limit(32 << 20)
        .inference_limit(50_000)
        .time_limit(Duration::from_secs(1))
        .build();
    engine
        .consult_str("warm.pl", ":- maplist(last, [], []), must_be(any, _), bagof(_, true, _).")
        .unwrap();
    engine
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let iso = bytes.first() == Some(&b' ');
    let mut engine = PARENTS.with(|parents| parents[usize::from(iso)].fork());
    // Errors are expected. Putting them into words must work too.
    if let Err(error) = engine.consult_str("fuzz.pl", &String::from_utf8_lossy(bytes)) {
        std::hint::black_box(error.to_string());
    }
    for answer in engine.query(Term::atom("main")).into_iter().flatten().take(5) {
        std::hint::black_box(answer.map_or_else(|it| it.to_string(), |it| it.to_string()));
    }
    engine.take_output();
    // The program may have filled the memory with clauses, but cannot have made `true` fail.
    assert!(engine.query(Term::atom("true")).map_or(true, |mut query| query.next().is_some()));
});
