//! One program, loaded once and queried from several threads.
//!
//! `cargo run --example threads`

use caprolog::{Engine, Prepared};

const QUEENS: &str = "
    queens(N, Rows) :- numlist(1, N, Free), place(Free, [], Rows).

    place([], Rows, Rows).
    place(Free, Placed, Rows) :-
        select(Row, Free, Rest),
        safe(Placed, Row, 1),
        place(Rest, [Row|Placed], Rows).

    safe([], _, _).
    safe([Other|Others], Row, Distance) :-
        abs(Other - Row) =\\= Distance,
        Next is Distance + 1,
        safe(Others, Row, Next).
";

fn main() -> caprolog::Result<()> {
    let mut engine = Engine::new();
    engine.consult_str("queens.pl", QUEENS)?;
    let queens = engine.prepare("queens(N, _)")?;

    std::thread::scope(|scope| {
        let start = |size| {
            let (mut worker, queens) = (engine.fork(), &queens);
            (size, scope.spawn(move || count(&mut worker, queens, size)))
        };
        for (size, thread) in [6, 7, 8, 9].map(start) {
            let solutions = thread.join().expect("the worker does not panic")?;
            println!("{size} queens: {solutions} solutions");
        }
        Ok(())
    })
}

fn count(worker: &mut Engine, queens: &Prepared, size: u32) -> caprolog::Result<usize> {
    worker.query(queens.bind("N", size))?.map(|answer| answer.map(|_| 1)).sum()
}
