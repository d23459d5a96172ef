//! One step that handles much data stays within the limits: reading, copying out, comparing,
//! and arithmetic on huge numbers.

use std::time::{Duration, Instant};

use caprolog::{Engine, Error, FromTerm, Limit, Pair, Term};

use crate::support::{assert_none, check, check_on, error_of, first, outcome};

const MEMORY: usize = 64 << 20;
const REFUSED: &str = "throws resource_error(memory)";

const PROGRAM: &str = "
    text(Char, Length, String) :- char_code(Char, Code), format(string(String), '~*c', [Length, Code]).
    doubled(0, Text, Text) :- !.
    doubled(N, Part, Text) :- string_concat(Part, Part, Two), M is N - 1, doubled(M, Two, Text).
    copies(N, Item, List) :- length(List, N), maplist(=(Item), List).
    dag(0, 1) :- !.
    dag(N, T+T) :- M is N - 1, dag(M, T).
    % A number of about so many bits that is quick to make and has no short cut.
    dense(Bits, X) :- X is (1 << Bits) // 1000003.
";

fn engine(memory: usize, time: Option<Duration>) -> Engine {
    let builder = Engine::builder().memory_limit(memory);
    let mut engine = time.into_iter().fold(builder, |it, time| it.time_limit(time)).build();
    engine.consult_str("test.pl", PROGRAM).unwrap();
    engine
}

/// Runs the calling test in a process of its own, whose peak memory must be within the promise.
fn within_memory(work: impl FnOnce(&mut Engine)) {
    const MARK: &str = "CAPROLOG_TEST_ALONE";
    /// The test's texts, and what the allocator keeps from one query to the next.
    const BESIDES: usize = 24 << 20;
    let thread = std::thread::current();
    if let (None, Some(name)) = (std::env::var_os(MARK), thread.name().filter(|&it| it != "main")) {
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        let run = command.args(["--exact", name]).env(MARK, "1").output().unwrap();
        return assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stdout));
    }
    work(&mut engine(MEMORY, None));
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let bytes = |row: &str| {
        let size = status.lines().find_map(|line| line.strip_prefix(row)?.strip_suffix("kB"))?;
        Some(size.trim().parse::<usize>().unwrap() << 10)
    };
    // How much of the program's code is resident depends on the system's cache.
    let peak = bytes("VmHWM:").zip(bytes("RssFile:")).map(|(peak, code)| peak - code);
    if let Some(peak) = peak.filter(|_| std::env::var_os(MARK).is_some()) {
        assert!(peak < MEMORY * 3 / 2 + BESIDES, "the peak was {} MiB", peak >> 20);
    }
}

#[track_caller]
fn assert_refused(error: Error) {
    assert!(
        matches!(&error, Error::Exception(ball) if ball.to_string().contains("resource_error"))
    );
}

#[test]
fn the_reader_stays_within_memory() {
    within_memory(|engine| {
        for (start, part) in [
            ("", "("),
            ("", "["),
            ("", "f("),
            ("", "- "),
            ("", "a,"),
            ("", "a+"),
            ("[", "1,"),
            ("f(", "_,"),
        ] {
            let goal = format!(
                "doubled(22, '{part}', _S), string_concat('{start}', _S, _T), term_string(_, _T)"
            );
            check_on(engine, &[(&goal, REFUSED)]);
        }
        check_on(
            engine,
            &[
                ("text('(', 20000000, _S), term_to_atom(_, _S)", REFUSED),
                ("doubled(23, a, _S), atomics_to_string(['`', _S, '`'], _T), term_string(_, _T)", REFUSED),
                ("text('7', 21000000, _S), number_codes(_, _S)", REFUSED),
                ("doubled(22, '(', _S), atomics_to_string(['a b', _S, '\"'], _T), term_string(_, _T)", REFUSED),
                (
                    "doubled(22, '[', _S), string_concat(_S, ' . next. ', _T), open_string(_T, _In),
                     catch(read(_In, _), error(E, _), true), read(_In, Next)",
                    "E = resource_error(memory), Next = next",
                ),
            ],
        );
    });
}

#[test]
fn text_from_the_host_stays_within_memory() {
    within_memory(|engine| {
        let brackets = "[".repeat(4_000_000);
        assert_refused(engine.query(&brackets).unwrap_err());
        assert_refused(engine.prepare(&brackets).unwrap_err());
        let error = engine.consult_str("big.pl", &format!("early.\n{brackets} .\n")).unwrap_err();
        assert!(error.to_string().contains("memory"), "{error}");
        check_on(engine, &[("early, dag(1, T)", "T = 1+1")]);
    });
}

#[test]
fn copies_for_the_host_stay_within_memory() {
    within_memory(|engine| {
        assert_refused(error_of(engine, "numlist(1, 3000000, L)"));
        assert_refused(error_of(engine, "numlist(1, 1500000, _L), throw(_L)"));
        assert_refused(error_of(engine, "functor(T, f, 4000000)"));
        assert_eq!(
            first(engine, "numlist(1, 1000000, L)").get::<Vec<u32>>("L").unwrap().len(),
            1_000_000
        );
        let answer = first(engine, "text(a, 1000000, _S), copies(2000, _S, L)");
        assert_refused(answer.get::<Vec<String>>("L").unwrap_err());
        assert_eq!(answer.get::<Vec<Term>>("L").unwrap().len(), 2000);
    });
}

#[test]
fn walks_over_a_large_term_stay_within_memory() {
    within_memory(|engine| {
        check_on(
            engine,
            &[
                ("numlist(1, 3000000, _L), _X = f(_L, _X), ground(_X), cyclic_term(_X)", "true"),
                ("numlist(1, 3000000, _L), duplicate_term(_L, _)", REFUSED),
            ],
        );
    });
}

#[test]
fn long_strings_inside_terms_unify_and_compare() {
    check_on(&mut engine(MEMORY, None), &[(
        "doubled(16, a, _A), doubled(16, a, _B), doubled(16, b, _C), f(X, _A, _A, Y) = f(1, _B, _B, 2),
         f(_A, _A) \\= f(_B, _C), compare(O, [_A, _A], [_B, _C])",
        "X = 1, Y = 2, O = (<)",
    )]);
}

#[test]
fn a_large_answer_keeps_its_sharing_and_shows_its_cycles() {
    let engine = &mut engine(MEMORY, None);
    let answer = first(engine, "numlist(1, 10000, L), dag(200, T), length(V, 2), W = V");
    assert_eq!(answer.get::<Term>("V").unwrap(), answer.get::<Term>("W").unwrap());
    assert!(matches!(error_of(engine, "numlist(1, 10000, L), X = f(L, X)"), Error::Convert(_)));
}

struct Words(Vec<String>);

impl FromTerm for Words {
    fn from_term(term: &Term) -> caprolog::Result<Words> {
        Vec::from_term(term).map(Words)
    }
}

#[test]
fn parameters_stay_within_memory() {
    within_memory(|engine| {
        engine.define("texts", 2, |it: Vec<String>| it.len()).unwrap();
        engine.define("pairs", 2, |it: Vec<Pair<String>>| it.len()).unwrap();
        engine.define("cube", 2, |it: Vec<Vec<Vec<i64>>>| it.len()).unwrap();
        engine.define("words", 2, |it: Words| it.0.len()).unwrap();
        engine.define("any", 1, |_: Term| true).unwrap();
        check_on(
            engine,
            &[
                ("text(a, 1000000, _S), copies(2000, _S, _L), texts(_L, _)", REFUSED),
                ("text(a, 1000000, _S), copies(2000, _S-_S, _L), pairs(_L, _)", REFUSED),
                ("text(a, 1000000, _S), copies(2000, _S, _L), words(_L, _)", REFUSED),
                ("text(a, 1000000, _S), copies(20, _S, _L), texts(_L, N), words(_L, N)", "N = 20"),
                (
                    "copies(2000, 1, _A), copies(2000, _A, _B), copies(2000, _B, _C), cube(_C, _)",
                    REFUSED,
                ),
                ("numlist(1, 2000000, _L), any(_L)", REFUSED),
                ("dag(200, _T), any(_T)", "true"),
            ],
        );
    });
}

#[test]
fn a_huge_number_is_described_without_its_digits() {
    let error = error_of(&mut Engine::new(), "_X is 1 << 60000000, throw(f(_X))");
    assert!(error.to_string().contains("f(<integer of about 18061801 digits>)"));
    let bare = error_of(&mut Engine::new(), "_X is 1 << 60000000, throw(_X)");
    assert!(bare.to_string().contains("<integer of about 18061801 digits>"));
}

/// Each goal takes ten seconds or more if the limit goes unnoticed.
#[test]
fn long_steps_notice_the_time_limit() {
    const GOALS: &[&str] = &[
        "doubled(25, a, _A), doubled(25, a, _B), repeat, _A = _B, fail",
        "doubled(25, a, _A), doubled(25, a, _B), repeat, _A @< _B",
        "doubled(25, a, _A), doubled(25, a, _B), repeat, _A \\== _B",
        "doubled(24, a, _S), atom_concat(_S, x, _A), atom_concat(_S, y, _B), repeat, _A @> _B",
        "doubled(24, a, _A), doubled(24, a, _B), copies(9000, _A, _L), copies(9000, _B, _M),
         repeat, _L = _M, _L \\== _M",
        "doubled(24, a, _A), copies(9000, _A, _L), repeat, variant_sha1(_L, _), fail",
        "functor(_A, f, 2000000), functor(_B, f, 2000000), _A = _B, repeat, _A = _B, fail",
        "functor(_A, f, 2000000), functor(_B, f, 2000000), _A = _B, repeat, _A \\== _B",
        "functor(_A, f, 1000000), copies(100000, _A, _L), repeat, term_variables(_L, _), fail",
        "dense(60000000, _X), dense(60000000, _Y), repeat, _X < _Y",
        "dense(60000000, _X), atom_length(_X, _)",
        "dense(60000000, _X), format(atom(_), '~D', [_X])",
        "dense(60000000, _X), format(atom(_), '~7r', [_X])",
        "dense(60000000, _X), repeat, format(atom(_), '~e', [_X]), fail",
        "dense(60000000, _X), term_to_atom(f(_X), _)",
        "doubled(24, '7', _S), repeat, number_string(_, _S), fail",
        "doubled(24, '7', _S), repeat, term_string(_, _S), fail",
        "dense(30000000, _X), repeat, _ is _X * _X, fail",
        "dense(60000000, _X), dense(30000001, _Y), repeat, _ is _X mod _Y, fail",
        "dense(60000000, _X), repeat, nth_integer_root_and_remainder(5, _X, _, _), fail",
        "_X is 3 ** 40000000, _Y is 7 ** 20000000, _ is gcd(_X, _Y)",
        "dense(10000000, _X), _ is powm(3, _X, _X)",
    ];
    let engine = &mut engine(1 << 30, Some(Duration::from_millis(300)));
    assert_none(GOALS.iter().filter_map(|goal| {
        let (began, error) = (Instant::now(), error_of(engine, goal));
        let is_in_time =
            matches!(error, Error::Limit(Limit::Time)) && began.elapsed().as_secs() < 6;
        (!is_in_time).then(|| format!("{goal}: {error} after {:?}", began.elapsed()))
    }));
}

#[test]
fn numbers_larger_than_one_step_are_exact() {
    check(&[
        ("_X is 2 ** 10000000, M is msb(_X)", "M = 10000000"),
        (
            "_X is -(3 ** 3000001), _X =:= (-3) ** 3000001, _Y is _X * _X + 5, R is _Y rem _X",
            "R = 5",
        ),
        (
            "_X is 10 ** 400000 - 1, atom_length(_X, N), atom_number(_A, _X), atom_number(_A, _X)",
            "N = 400000",
        ),
        ("_ is 1 rdiv (1 << 600000)", REFUSED),
    ]);
}

#[test]
fn propagation_counts_as_inferences() {
    const ENDLESS: &str = "_X #> _Y, _Y #> _X, [_X, _Y] ins 0..1000000000000";
    let engine = &mut Engine::builder().inference_limit(2_000_000).build();
    engine.consult_str("test.pl", ":- use_module(library(clpfd)).").unwrap();
    assert!(matches!(error_of(engine, ENDLESS), Error::Limit(Limit::Inferences)));
    let goal = format!("call_with_inference_limit(({ENDLESS}), 100000, R)");
    assert_eq!(outcome(engine, goal), "R = inference_limit_exceeded");
}
