//! Every kind of runaway ends under a limit, and leaves the engine in working order.

use std::time::Duration;

use caprolog::{Access, Builder, Engine, Error, Limit};

use crate::support::{assert_none, check_on, error_of, first, outcome};

const PROGRAM: &str = "
    spin :- spin.
    stubborn :- catch(spin, _, stubborn).
    clingy :- setup_call_cleanup(true, spin, clingy).
    inline :- repeat, fail.
    deep :- deep, nl.
    wide(L) :- wide([x|L]), write(L).
    choosy :- choosy ; true.
    double(A) :- atom_concat(A, A, B), double(B).
    square(N) :- M is N * N, square(M).
    dag(0, 1) :- !.
    dag(N, T+T) :- M is N - 1, dag(M, T).
    :- table up/1.
    up(0).
    up(N) :- up(M), N is M + 1.
";

/// Goals that call for ever.
const ENDLESS: &[&str] = &[
    "repeat, fail",
    "inline",
    "spin",
    "stubborn",
    "clingy",
    "setup_call_cleanup(true, true, spin)",
    "setup_call_cleanup(spin, true, true)",
    "catch(setup_call_cleanup(true, throw(x), spin), _, true)",
    "between(1, inf, _), fail",
    "naturals(-1)",
    "freeze(X, spin), X = 1",
    "call_with_inference_limit(spin, 1000000000000, _)",
    "repeat, call_with_inference_limit(spin, 100, _), fail",
    "catch(call_with_time_limit(1000, spin), _, stubborn)",
    "format('~@', [spin])",
    "G = (true, G), catch(G, _, spin)",
];

/// Goals that grow for ever.
const GREEDY: &[&str] = &[
    "deep",
    "wide([])",
    "choosy",
    "X is 2 ** (10 ** 10)",
    "square(3)",
    "double(a)",
    "length(_, 10000000000)",
    "functor(_, f, 100000000)",
    "findall(X, repeat, _)",
    "up(-1) ; up(_), fail",
    "between(1, inf, N), assertz(junk(N)), fail",
    "between(1, inf, N), recordz(junk, N), fail",
    "repeat, write('endless output, captured'), fail",
    "with_output_to(string(_), (repeat, write('endless output, captured'), fail))",
    "format('~*c', [10000000000, 0'x])",
    "dag(100, T), write(T)",
];

fn engine(builder: Builder) -> Engine {
    let mut engine = builder.capture_output().build();
    engine.define_many("naturals", 1, || 0u64..).unwrap();
    engine.consult_str("runaway.pl", PROGRAM).unwrap();
    engine
}

/// Runs each goal in a fork, which must end as expected and then still answer.
#[track_caller]
fn check_stopped(parent: &Engine, goals: &[&str], expected: &str) {
    assert_none(goals.iter().filter_map(|goal| {
        let mut engine = parent.fork();
        let found = outcome(&mut engine, goal);
        engine.take_output();
        let after = outcome(&mut engine, "atom_length(goat, N)");
        (!found.starts_with(expected) || after != "N = 4")
            .then(|| format!("{goal}: {found}; {after}"))
    }));
}

#[test]
fn the_inference_limit_ends_every_loop() {
    let engine = engine(Engine::builder().inference_limit(50_000));
    check_stopped(&engine, ENDLESS, "the inference limit");
}

#[test]
fn the_time_limit_ends_every_loop_and_wait() {
    let engine = engine(Engine::builder().time_limit(Duration::from_millis(200)));
    let goals = [ENDLESS, &["sleep(1000)", "dag(100, Sum), _ is Sum, spin"]].concat();
    std::thread::scope(|scope| {
        for goals in goals.chunks(3) {
            let engine = engine.fork();
            scope.spawn(move || check_stopped(&engine, goals, "the time limit"));
        }
    });
}

/// The machine usually looks at the clock only every few thousand calls.
#[test]
fn a_time_limit_is_noticed_between_long_operations() {
    let mut engine = crate::support::engine_with(
        "turns(Goal, Turns) :-
            flag(turns, _, 0),
            Loop = (repeat, flag(turns, N, N + 1), Goal, fail),
            catch(call_with_time_limit(0.001, Loop), time_limit_exceeded, true),
            flag(turns, Turns, Turns).",
    );
    let large =
        "length(_A, 300000), maplist(=(0'a), _A), duplicate_term(_A, _B), atom_codes(_T, _A)";
    let goals = "_A == _B; _A = _B; _A =@= _B; ground(_A); acyclic_term(_A); copy_term(_A, _); \
        length(_A, _); memberchk(x, _A); sub_atom(_T, _, _, _, b); upcase_atom(_T, _)";
    for goal in goals.split(';') {
        let turns =
            first(&mut engine, format!("{large}, turns(({goal}), Turns)")).get::<u32>("Turns");
        assert!(turns.unwrap() < 100, "{goal}");
    }
}

#[test]
fn the_memory_limit_ends_all_growth() {
    let engine = engine(Engine::builder().memory_limit(4 << 20));
    check_stopped(&engine, GREEDY, "throws resource_error");
    check_on(&mut engine.fork(), &[("catch(deep, error(resource_error(_), _), true)", "true")]);
}

#[test]
fn what_a_program_hoards_counts_against_the_limit_and_can_be_freed() {
    let parent = engine(Engine::builder().memory_limit(4 << 20));
    let globals = "forall(nb_current(_K, _), nb_delete(_K))";
    let streams =
        "forall((stream_property(_S, mode(_)), \\+ stream_property(_S, alias(_))), close(_S))";
    for (add, free) in [
        ("nb_setval(_K, _N)", globals),
        ("numlist(1, 1000, _L), nb_setval(_K, _L)", globals),
        ("open_string(_K, _)", streams),
        ("open_null_stream(_)", streams),
        ("op(123, xfx, _K)", "forall(current_op(123, _T, _K), op(0, _T, _K))"),
        ("assertz(junk(_K))", "retractall(junk(_))"),
        ("recordz(junk, _K)", "forall(recorded(junk, _, _R), erase(_R))"),
    ] {
        let fill = format!("between(1, inf, _N), atom_concat(k, _N, _K), {add}, fail");
        let refused = (fill.as_str(), "throws resource_error(memory)");
        let roomy = ("length(_L, 100000)", "true");
        let mut engine = parent.fork();
        check_on(&mut engine, &[refused; 8]);
        check_on(&mut engine, &[("atom_length(goat, N)", "N = 4"), (free, "true"), roomy]);
        let at_once = format!("catch(({fill}), _, true), {free}");
        check_on(&mut engine, &[(&at_once, "true"), roomy]);
    }
}

#[test]
fn a_program_cannot_raise_its_memory_limit() {
    let mut engine = engine(Engine::builder().memory_limit(4 << 20));
    let goal = "catch(set_prolog_flag(stack_limit, 1000000000), _, true), length(_, 10000000)";
    assert!(outcome(&mut engine, goal).starts_with("throws resource_error"));
}

#[test]
fn an_interrupt_ends_every_loop() {
    let mut engine = engine(Engine::builder());
    let (started, start) = std::sync::mpsc::channel();
    engine.define("started", 0, move || started.send(()).is_ok()).unwrap();
    let handle = engine.interrupt_handle();
    let interrupter = std::thread::spawn(move || start.iter().for_each(|()| handle.interrupt()));
    for goal in ENDLESS.iter().chain(&["sleep(1000)"]) {
        let error = error_of(&mut engine, format!("started, ({goal})"));
        assert!(matches!(error, Error::Interrupted), "{goal}: {error}");
    }
    engine.interrupt_handle().interrupt();
    first(&mut engine, "numlist(1, 50000, _)");
    drop(engine);
    interrupter.join().unwrap();
}

#[test]
fn loads_and_dropped_queries_are_limited_too() {
    let mut engine = engine(Engine::builder().inference_limit(50_000));
    for text in [":- spin.", ":- initialization(stubborn).", "term_expansion(bad, _) :- spin. bad."]
    {
        let result = engine.consult_str("loop.pl", text);
        assert!(matches!(result, Err(Error::Limit(Limit::Inferences))), "{text}: {result:?}");
    }
    first(&mut engine, "setup_call_cleanup(true, repeat, stubborn)");
    engine.consult_str("loop.pl", "fine.").unwrap();
    first(&mut engine, "fine");
}

#[test]
fn a_cleanup_handler_still_runs_after_a_limit() {
    let mut engine = engine(Engine::builder().inference_limit(50_000));
    error_of(&mut engine, "setup_call_cleanup(true, spin, write(tidy))");
    assert_eq!(engine.take_output(), "tidy");
}

#[test]
fn a_limit_covers_one_whole_query() {
    let mut engine = Engine::builder().inference_limit(1000).build();
    for _ in 0..10 {
        assert_eq!(engine.query("between(1, 100, _)").unwrap().flatten().count(), 100);
    }
    let last = engine.query("between(1, inf, _)").unwrap().take(100_000).last().unwrap();
    assert!(matches!(last, Err(Error::Limit(Limit::Inferences))));
}

#[test]
fn time_between_answers_does_not_count() {
    let limit = Duration::from_millis(500);
    let mut engine = Engine::builder().time_limit(limit).build();
    let mut query = engine.query("between(1, 2, _), forall(between(1, 20000, _), true)").unwrap();
    query.next().unwrap().unwrap();
    std::thread::sleep(limit);
    query.next().unwrap().unwrap();
}

#[test]
fn extreme_limits_are_harmless() {
    let most = Engine::builder().memory_limit(usize::MAX).inference_limit(u64::MAX);
    first(&mut most.time_limit(Duration::MAX).build(), "numlist(1, 50000, _)");
    let least = Engine::builder().memory_limit(0).inference_limit(0).time_limit(Duration::ZERO);
    error_of(&mut least.build(), "numlist(1, 50000, _)");
}

/// Each kind of query brings in several times the limit in atoms, so none of them may be kept.
#[test]
fn queries_with_fresh_atoms_run_in_flat_memory() {
    let mut engine = Engine::builder().memory_limit(4 << 20).build();
    engine.consult_str("users.pl", "user(ada).").unwrap();
    let prepared = engine.prepare("\\+ user(Name)").unwrap();
    let names = || (0..30_000).map(|n| format!("u{n:0>400}"));
    for name in names() {
        first(&mut engine, prepared.bind("Name", name));
    }
    for name in names() {
        first(&mut engine, format!("\\+ user(t{name})"));
    }
    for name in names() {
        assert!(engine.query(format!("user(s{name}")).is_err());
    }
    for name in names() {
        let goal = format!("catch(p{name}, error(existence_error(_, _), _), true)");
        first(&mut engine, goal);
    }
    first(&mut engine, "numlist(1, 20000, _), statistics(atoms, _N), _N < 15000");
}

const SWEPT: &str = r"
    :- dynamic held/1.
    count(0) :- !.
    count(N) :- M is N - 1, count(M).
    holding(Name, Goal) :-
        setup_call_cleanup((count(2), assertz(held(Name)), count(2)), Goal,
                           (count(2), retract(held(Name)))).
    :- table reach/1.
    reach(0).
    reach(N) :- reach(M), M < 3, N is M + 1.
    load :- open_string(':- module(swept, []). :- op(700, xfx, ~~). a. :- a. b.', In),
        load_files(swept, [stream(In)]).
    whole :- \+ held(_), \+ current_op(_, _, ~~), current_output(Out),
        stream_property(Out, alias(user_output)), \+ prolog_load_context(source, _),
        aggregate_all(count, reach(_), 4), abolish_all_tables, count(5000).
";

/// Between them they start, end, fail, throw and cut in every kind of scope.
const SCOPES: &[&str] = &[
    "count(5), fail",
    "between(1, 3, _), count(2)",
    "holding(a, count(3))",
    "holding(a, (count(3), fail))",
    "catch(holding(a, holding(b, throw(x))), x, count(3))",
    "holding(a, holding(b, between(1, 3, _))), holding(c, repeat), !, count(3)",
    "holding(a, between(1, 3, _)), count(2), fail",
    "freeze(X, holding(a, repeat)), ( X = 1 -> fail ; true )",
    "with_output_to(string(_), (count(3), with_output_to(atom(_), count(3))))",
    "format(atom(_), '~@', [count(3)])",
    "call_with_inference_limit(holding(a, count(30)), 20, _), count(3)",
    "call_with_time_limit(100, holding(a, count(3)))",
    "reset(call_with_inference_limit((count(3), shift(x), count(3)), 50, _), x, K), count(99), ( K == 0 ; K \\== 0, K )",
    "findall(X, reach(X), _)",
    "load",
];

#[test]
fn wherever_a_program_sets_its_limit_all_is_put_back() {
    let mut engine = crate::support::engine_with(SWEPT);
    for goal in SCOPES {
        let limited = format!("forall(call_with_inference_limit(({goal}), Limit, _), true)");
        let sweep = format!("between(0, 200, Limit), \\+ catch(({limited}, whole), _, fail), !");
        assert_eq!(outcome(&mut engine, &sweep), "false", "{goal}");
    }
}

#[test]
fn wherever_the_host_sets_its_limit_all_is_put_back() {
    const ENOUGH: u64 = 6000;
    let mut engine = Engine::builder().inference_limit(ENOUGH).build();
    engine.consult_str("swept.pl", SWEPT).unwrap();
    for goal in SCOPES {
        for left in 0..200 {
            let found =
                outcome(&mut engine, format!("count({}), \\+ \\+ ({goal}), fail", ENOUGH - left));
            assert!(found == "false" || found.starts_with("the inference"), "{goal}: {found}");
            assert_eq!(outcome(&mut engine, "whole"), "true", "{goal}, with {left} left");
        }
    }
}

#[test]
fn limits_nest() {
    let spin = "(repeat, fail)";
    check_on(
        &mut engine(Engine::builder()),
        &[
            (
                &format!(
                    "call_with_inference_limit(call_with_inference_limit({spin}, 9999, A), 99, B)"
                ),
                "B = inference_limit_exceeded",
            ),
            (
                &format!(
                    "call_with_inference_limit(call_with_inference_limit({spin}, 99, A), 9999, B)"
                ),
                "A = inference_limit_exceeded, B = !",
            ),
            (
                "call_with_time_limit(0.01, call_with_time_limit(0.05, (catch(spin, _, true), spin)))",
                "throws time_limit_exceeded",
            ),
            (
                "call_cleanup(true, call_with_inference_limit(spin, 99, R))",
                "R = inference_limit_exceeded",
            ),
            (
                "catch(call_with_time_limit(0.01, setup_call_cleanup((sleep(0.05), nb_setval(s, up)), \
                 spin, (sleep(0.01), nb_getval(s, _V), nb_setval(s, _V-down)))), _, true), nb_getval(s, S)",
                "S = up-down",
            ),
        ],
    );
}

#[test]
fn a_cut_runs_every_cleanup_handler_even_if_one_throws() {
    let mut engine = engine(Engine::builder());
    let goal = "call_cleanup(repeat, write(a)), call_cleanup(repeat, (write(b), throw(x))), !";
    check_on(&mut engine, &[(goal, "throws x")]);
    assert_eq!(engine.take_output(), "ba");
}

#[test]
fn a_halt_leaves_no_output_redirected_and_no_load_open() {
    let mut engine = engine(Engine::builder());
    error_of(&mut engine, "with_output_to(string(_), halt)");
    let halted = engine.consult_str("m.pl", ":- module(m, []). :- op(700, xfx, ~~). :- halt.");
    assert!(matches!(halted, Err(Error::Halt(0))));
    first(&mut engine, "write(seen), \\+ current_op(_, _, ~~)");
    assert_eq!(engine.take_output(), "seen");
}

#[test]
fn a_file_that_a_limit_cut_short_is_loaded_again() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("half.pl");
    let text =
        ":- module(half, [early/0, late/0]). early. :- forall(between(1, 999, _), true). late.";
    std::fs::write(&file, text).unwrap();
    let mut engine = Engine::builder().allow(Access::Files).build();
    let goal =
        "call_with_inference_limit(use_module(F), 500, R), R \\== !, use_module(F), early, late";
    let goal = engine.prepare(goal).unwrap().bind("F", file.to_str().unwrap());
    first(&mut engine, goal);
}

#[test]
fn an_inner_limit_never_takes_the_ball_of_an_outer_one() {
    let mut engine = engine(Engine::builder());
    for inner in ["true", "between(1, 2, _)", "fail"] {
        let goal =
            format!("( call_with_inference_limit({inner}, 999, _I), _I \\== true ; true ), spin");
        let sweep = format!(
            "between(0, 40, Limit), call_with_inference_limit(({goal}), Limit, R), R \\== inference_limit_exceeded"
        );
        assert_eq!(outcome(&mut engine, sweep), "false", "{inner}");
    }
}

#[test]
fn cleanup_handlers_share_one_allowance_after_a_stop() {
    let mut engine = engine(Engine::builder().inference_limit(20_000));
    let program = "nest(0) :- !, spin.
        nest(N) :- M is N - 1, call_cleanup(nest(M), (forall(between(1, 10000, _), true), write(x))).";
    engine.consult_str("nest.pl", program).unwrap();
    error_of(&mut engine, "nest(1000)");
    assert!((1..30).contains(&engine.take_output().len()));
}

#[test]
fn an_inner_limit_that_has_rung_hides_no_later_ball() {
    let goal = "call_with_inference_limit(( call_with_inference_limit(spin, 100, _),
        throw(inference_limit_exceeded) ), 100000, R)";
    assert_eq!(outcome(&mut engine(Engine::builder()), goal), "R = inference_limit_exceeded");
}

#[test]
fn every_cleanup_handler_runs_after_an_abort() {
    let mut engine = Engine::new();
    let program = "nest(0) :- !, abort.
        nest(N) :- M is N - 1, call_cleanup(nest(M), (forall(between(1, 500, _), true), assertz(ran))).";
    engine.consult_str("nest.pl", program).unwrap();
    error_of(&mut engine, "nest(1000)");
    assert_eq!(outcome(&mut engine, "aggregate_all(count, ran, N)"), "N = 1000");
}
