//! Random programs give the same answers compiled as under a plain interpreter, and indexed calls
//! agree with a scan of the clauses.

pub mod clauses;
mod indexes;
pub mod programs;

use caprolog::Engine;
use fastrand::Rng;

use crate::support::{check_on, engine_with};
use programs::{Author, PREDICATES};

fn holds(engine: &mut Engine, goal: &str) -> Result<(), String> {
    match engine.query(goal).map_err(|error| error.to_string())?.next() {
        Some(Ok(_)) => Ok(()),
        Some(Err(error)) => Err(error.to_string()),
        None => Err("false".to_string()),
    }
}

/// `CAPROLOG_TEST_SEEDS=0..20000` runs a longer batch.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("CAPROLOG_TEST_SEEDS") else { return 0..usual };
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

/// Loads each seed's program, and proves the goals that come with it.
fn compare(usual: u64, write: impl Fn(Rng) -> (String, Vec<String>)) {
    let mut interpreter = engine_with(include_str!("interpreter.pl"));
    let warm_up = "use_module(library(lists)), use_module(library(apply)), freeze(_, true)";
    holds(&mut interpreter, warm_up).unwrap();
    for seed in seeds(usual) {
        let (mut engine, (program, goals)) = (interpreter.fork(), write(Rng::with_seed(seed)));
        engine.consult_str("random.pl", &program).unwrap();
        for goal in goals {
            if let Err(problem) = holds(&mut engine, &format!("\\+ \\+ {goal}")) {
                panic!("seed {seed}: {goal}\n{problem}\n{program}");
            }
        }
    }
}

#[test]
fn compiled_programs_agree_with_the_interpreter() {
    compare(400, |rng| {
        let mut author = Author(rng);
        let program = author.program();
        let goal = |level| {
            let args = format!("({},{},{})", author.term(1), author.term(0), author.term(0));
            format!("agrees(p{level}{args}, [d{level}{args}], t(A,B,C,D,E,F))")
        };
        (program, (0..PREDICATES).cycle().take(12).map(goal).collect())
    });
}

#[test]
fn clauses_with_many_live_variables_agree_with_the_interpreter() {
    compare(2000, clauses::program_and_goals);
}

#[test]
fn conditions_leave_what_their_else_branch_needs() {
    let program = "q.
        p(X, Y, R) :- q, X > 0, ( \\+ Y > 9, Y + 1 > 100 -> R = big ; R = X ).
        f(X, Y, R) :- q, nonvar(X), ( \\+ Y > 9, T = f(_), T == Y, Y = 0 -> R = no ; R = X ).";
    let rows = [("p(7, 5, R)", "R = 7"), ("f(a, 5, R), F is 1.5 * 2", "R = a, F = 3.0")];
    check_on(&mut engine_with(program), &rows);
}

#[test]
fn the_choices_of_woken_and_postponed_goals_are_kept() {
    let program = format!(
        "argument(X) :- ( arg(_, g(a, b), X) *-> true ; X = none ).
         nth(N, A) :- arg(N, f(a, b), A).
         bind(X) :- ( X = 1 *-> true ; true ).
         both(X, Y) :- X = 1, Y = 2.
         called(X) :- X = 1, call((true, !)).
         long(go) :- {0}.
         wide(go, w({1})).",
        ["atom(a)"; 3000].join(","),
        ["_"; 5000].join(",")
    );
    check_on(
        &mut engine_with(&program),
        &[
            ("freeze(N, nonvar(A)), nth(N, A)", "N = 1, A = a ; N = 2, A = b"),
            ("argument(X)", "X = a ; X = b"),
            ("freeze(_X, member(Y, [l, r])), bind(_X)", "Y = l ; Y = r"),
            ("freeze(_X, member(Y, [l, r])), called(_X)", "Y = l ; Y = r"),
            ("freeze(_X, member(Y, [l, r])), long(_X)", "Y = l ; Y = r"),
            ("freeze(_X, member(Y, [l, r])), wide(_X, _)", "Y = l ; Y = r"),
            ("freeze(_X, var(Y)), both(_X, Y)", "Y = 2"),
        ],
    );
}

const SCAN: &str = "
    :- dynamic fact/3.
    model(Facts) :- nb_getval(facts, Facts).
    add(z, F) :- assertz(F), model(Fs), append(Fs, [F], New), nb_setval(facts, New).
    add(a, F) :- asserta(F), model(Fs), nb_setval(facts, [F|Fs]).
    remove(F) :- model(Fs), copy_term(F, P),
        (   retract(F) -> once((append(A, [G|B], Fs), G = P)), append(A, B, New), nb_setval(facts, New)
        ;   \\+ member(P, Fs) ).
    remove_all(F) :- retractall(F), model(Fs), exclude([G]>>(\\+ G \\= F), Fs, New), nb_setval(facts, New).
    % The changes happen while the call is open, and it must not see them.
    check(F, Changes) :- model(Fs), findall(F, member(F, Fs), Expected),
        Count = count(0),
        findall(F, (F, arg(1, Count, N), M is N + 1, nb_setarg(1, Count, M),
                    ( N < 3 -> ( \\+ \\+ Changes -> true ; throw(failed(Changes)) ) ; true )), Found),
        Found =@= Expected.
";

#[test]
fn indexed_calls_agree_with_a_scan() {
    for seed in seeds(20) {
        let mut rng = Rng::with_seed(seed);
        let mut engine = Engine::new();
        engine.consult_str("scan.pl", SCAN).unwrap();
        holds(&mut engine, "nb_setval(facts, [])").unwrap();
        let fact = |rng: &mut Rng, unbound: u32| {
            let mut arg = || match (rng.u32(..100) < unbound, rng.u32(..8), rng.u32(..4)) {
                (true, 0..=2, _) => "f(_)".to_string(),
                (true, ..) => "_".to_string(),
                (_, 0 | 1, n) => format!("f({n})"),
                (_, 2, n) => format!("{n}.5"),
                (_, 3, n) => format!("[{n}]"),
                (_, _, n) => n.to_string(),
            };
            format!("fact({},{},{})", arg(), arg(), arg())
        };
        let change = |rng: &mut Rng| match rng.u32(..20) {
            0..=9 => format!("add(z, {})", fact(rng, 5)),
            10..=13 => format!("add(a, {})", fact(rng, 5)),
            14..=18 => format!("remove({})", fact(rng, 70)),
            _ => format!("remove_all({})", fact(rng, 50)),
        };
        for _ in 0..150 {
            let inner = format!("check({}, {})", fact(&mut rng, 60), change(&mut rng));
            let goal = format!(
                "{}, check({}, ({}, {inner}))",
                change(&mut rng),
                fact(&mut rng, 60),
                change(&mut rng)
            );
            assert_eq!(holds(&mut engine, &goal), Ok(()), "seed {seed}: {goal}");
        }
    }
}
