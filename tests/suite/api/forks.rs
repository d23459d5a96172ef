//! What a fork inherits, and what it keeps to itself.

use caprolog::{Engine, Error, Slice};

use crate::support::{check_on, engine_with, error_of, first, outcome};

#[test]
fn a_fork_starts_alike_and_then_goes_its_own_way() {
    let program = ":- dynamic n/1. n(1). n(2). fixed(old).
        :- op(700, xfx, ===>). :- set_prolog_flag(double_quotes, atom).";
    let mut parent = engine_with(program);
    parent.define("answer", 1, || 42).unwrap();
    check_on(&mut parent, &[("n(2), fixed(_), append([], [], _)", "true")]);
    let mut fork = parent.fork();
    check_on(
        &mut fork,
        &[
            ("X = (\"a\" ===> b), answer(N)", "X = ===>(a,b), N = 42"),
            ("retract(n(1)), assertz(n(from_fork)), op(0, xfx, ===>)", "true"),
        ],
    );
    check_on(&mut parent, &[("assertz(n(from_parent)), current_op(700, xfx, ===>)", "true")]);
    check_on(&mut parent, &[("n(X)", "X = 1 ; X = 2 ; X = from_parent")]);
    parent.consult_str("test.pl", "fixed(new).").unwrap();
    drop(parent);
    check_on(&mut fork, &[("n(X)", "X = 2 ; X = from_fork"), ("fixed(X)", "X = old")]);
}

#[test]
fn a_fork_has_the_limits_but_its_own_buffer_and_handle() {
    let mut parent = Engine::builder().capture_output().inference_limit(10_000).build();
    first(&mut parent, "write(parent)");
    let mut fork = parent.fork();
    let mut query = fork.query("write(fork)").unwrap();
    parent.interrupt_handle().interrupt();
    assert!(query.next().unwrap().is_ok());
    drop(query);
    assert_eq!((parent.take_output(), fork.take_output()), ("parent".into(), "fork".into()));
    assert!(matches!(error_of(&mut fork, "repeat, fail"), Error::Limit(_)));
}

#[test]
fn forks_run_side_by_side() {
    let engine = engine_with(":- dynamic seen/1. seen(0).");
    let goal = "forall(between(1, N, _I), (atom_concat(a, _I, _A), assertz(seen(_A)))),
        aggregate_all(count, seen(_), Count)";
    let prepared = engine.prepare(goal).unwrap();
    std::thread::scope(|scope| {
        for n in [1000, 2000, 3000] {
            let (mut worker, query) = (engine.fork(), prepared.bind("N", n));
            let expected = format!("N = {n}, Count = {}", n + 1);
            scope.spawn(move || assert_eq!(outcome(&mut worker, query), expected));
        }
    });
}

#[test]
fn a_fork_rolls_back_a_query_that_was_leaked() {
    let mut engine =
        crate::support::engine_with(":- dynamic d/1. d(1). d(2). :- nb_setval(k, f(_)).");
    let goal = "nb_getval(k, f(_X)), numlist(1, 9999, _X), b_setval(b, _X), d(_), retract(d(2))";
    let mut query = engine.query(goal).unwrap();
    query.next().unwrap().unwrap();
    std::mem::forget(query);
    crate::support::check_on(
        &mut engine.fork(),
        &[
            ("true", "true"),
            ("garbage_collect, nb_getval(k, f(_X)), var(_X), \\+ nb_current(b, _)", "true"),
            ("findall(_X, d(_X), L)", "L = [1]"),
        ],
    );
}

#[test]
fn forks_draw_their_own_random_numbers_unless_there_is_a_seed() {
    let draw = |parent: &caprolog::Engine| {
        crate::support::outcome(&mut parent.fork(), "X is random(1 << 62)")
    };
    let mut parent = caprolog::Engine::new();
    assert_ne!(draw(&parent), draw(&parent));
    crate::support::first(&mut parent, "set_random(seed(7))");
    assert_eq!(draw(&parent), draw(&parent));
    crate::support::first(&mut parent, "set_random(seed(random))");
    assert_ne!(draw(&parent), draw(&parent));
}

#[test]
fn threads_fork_from_one_shared_engine() {
    let engine = engine_with(
        ":- dynamic seen/1. seen(0). last_seen(X) :- findall(Y, seen(Y), L), last(L, X).",
    );
    std::thread::scope(|scope| {
        for thread in 1..5 {
            let engine = &engine;
            scope.spawn(move || {
                for n in (0..50).map(|it| 100 * thread + it) {
                    let goal = format!(
                        "assertz(seen({n})), last_seen(X), aggregate_all(count, seen(_), N)"
                    );
                    assert_eq!(outcome(&mut engine.fork(), goal), format!("X = {n}, N = 2"));
                }
            });
        }
    });
}

#[test]
fn what_a_fork_teaches_holds_nothing_of_its_own_program() {
    let mut parent = engine_with(":- dynamic hook/1. ask(X) :- last([a, b], X). fixed(old).");
    for _ in 0..2 {
        let mut fork = parent.fork();
        fork.consult_str("own.pl", "last(_, own). new(1). :- use_module(library(portray_text)).")
            .unwrap();
        fork.consult_str("more.pl", "fixed(new).").unwrap();
        check_on(&mut fork, &[("ask(X), new(_), fixed(Y)", "X = own, Y = new")]);
    }
    for engine in [&mut parent.fork(), &mut parent] {
        check_on(
            engine,
            &[
                ("ask(X), fixed(Y)", "X = b, Y = old"),
                ("new(_)", "throws existence_error(procedure,new/1)"),
                ("clause(portray(_), _)", "false"),
            ],
        );
    }
}

#[test]
fn paused_forks_and_their_parent_agree_with_plain_lists() {
    assert!((0..20).map(paused_in_a_random_family).sum::<usize>() > 20);
}

/// A family is short-lived, since its forks teach most while the indexes are new.
fn paused_in_a_random_family(seed: u64) -> usize {
    let mut random = fastrand::Rng::with_seed(seed);
    let rows: Vec<(u32, u32)> = (0..200).map(|n| (n % 20, n)).collect();
    let mut parent = engine_with(":- dynamic row/2. of(K, L) :- findall(V, row(K, V), L).");
    first(&mut parent, "forall(between(0, 199, _N), (_K is _N mod 20, assertz(row(_K, _N))))");
    let forks = [parent.fork(), parent.fork(), parent.fork()];
    let mut family: Vec<_> =
        [parent].into_iter().chain(forks).map(|it| (it, rows.clone())).collect();
    let mut paused = Vec::new();
    for n in 200..260 {
        let (at, key) = (random.usize(..family.len()), random.u32(..20));
        let (engine, rows) = &mut family[at];
        let values: Vec<u32> = rows.iter().filter(|it| it.0 == key).map(|it| it.1).collect();
        match random.u8(..10) {
            0 => {
                let fork = (engine.fork(), rows.clone());
                family.truncate(6);
                family.push(fork);
            }
            1 => {
                let mut query = engine.fork().into_query(format!("of({key}, L)"));
                if query.step(Slice::Inferences(1)).is_pending() {
                    paused.push((query, values));
                }
            }
            2..=4 => {
                first(engine, format!("assertz(row({key}, {n}))"));
                rows.push((key, n));
            }
            5 | 6 if !rows.is_empty() => {
                let (_, value) = rows.remove(random.usize(..rows.len()));
                first(engine, format!("retract(row(_, {value}))"));
            }
            7 => drop(engine.consult_str("test.pl", ":- retractall(row(3, _)). a(.").unwrap_err()),
            _ => {
                let found = first(engine, format!("of({key}, L)")).get::<Vec<u32>>("L").unwrap();
                assert_eq!(found, values, "seed {seed}, step {n}");
            }
        }
    }
    let count = paused.len();
    for (mut query, values) in paused {
        assert_eq!(query.next().unwrap().unwrap().get::<Vec<u32>>("L").unwrap(), values);
    }
    count
}

#[test]
fn a_goal_ends_alike_whatever_earlier_forks_have_loaded() {
    let parent = Engine::new();
    let rows = [
        (
            "assertz(lists:append(a, b, c))",
            "throws permission_error(modify,static_procedure,append/3)",
        ),
        (
            "retract(pairs:pairs_keys(_, _))",
            "throws permission_error(access,private_procedure,pairs_keys/2)",
        ),
        (
            "assertz(assoc:my_own(1)), findall(_P, current_predicate(assoc:_P), Ps)",
            "Ps = [my_own/1]",
        ),
        (
            "op(200, xfx, ordsets:of), list_to_ord_set([], _), current_op(P, _, ordsets:of)",
            "P = 200",
        ),
        ("sumlist([], _), current_module(lists)", "false"),
        (
            "use_module(library(lists)), current_module(lists), current_predicate(lists:append/3)",
            "true",
        ),
    ];
    for row in rows {
        (0..2).for_each(|_| check_on(&mut parent.fork(), &[row]));
    }
}

#[test]
fn a_module_may_take_the_name_of_a_library_that_was_only_autoloaded() {
    let own = ":- module(pairs, [mine/1]). mine(X) :- pairs_keys(X, _). pairs_keys(own, own).";
    let uses = ("pairs_keys([a-1], K), transpose_pairs([a-1], [V-_])", "K = [a], V = 1");
    let mut parent = engine_with("theirs(X) :- pairs:pairs_keys(X, _).");
    check_on(&mut parent.fork(), &[uses, ("theirs([])", "true")]);
    for mut engine in [parent.fork(), parent.fork()] {
        check_on(&mut engine, &[uses, ("call(pairs:pairs_keys([]), _)", "true")]);
        engine.consult_str("own.pl", own).unwrap();
        check_on(
            &mut engine,
            &[uses, ("mine(X), theirs(X), call(pairs:pairs_keys(X), _)", "X = own")],
        );
    }
    check_on(&mut parent, &[("use_module(library(pairs))", "true")]);
    assert!(parent.consult_str("own.pl", own).is_err());
}

#[test]
fn a_library_that_moves_aside_keeps_its_state_and_goes_on_running() {
    let mut engine = Engine::builder().cores(2).build();
    check_on(&mut engine, &[("debug(kept), concurrent_maplist(succ, [1, 2], _)", "true")]);
    for name in ["prolog_debug", "thread"] {
        engine.consult_str(name, &format!(":- module({name}, []).")).unwrap();
    }
    let moving = "foldl([_M, _A, s(_A)]>>set_module(_M:class(user)), [apply, lists], 0, N)";
    check_on(
        &mut engine,
        &[
            ("debugging(kept), concurrent_maplist(succ, [1, 2], L)", "L = [2,3]"),
            (moving, "N = s(s(0))"),
        ],
    );
}

#[test]
fn an_engine_without_forks_lists_what_it_has_autoloaded() {
    let listed = "predicate_property(pairs_keys(_, _), imported_from(M)), current_module(M),
        module_property(M, exports([_|_])), current_predicate(M:pairs_keys/2)";
    let mut engine = Engine::new();
    check_on(&mut engine, &[(listed, "M = pairs")]);
    for mut engine in [engine.fork(), engine] {
        check_on(&mut engine, &[(listed, "M = pairs")]);
        engine.consult_str("own.pl", ":- module(pairs, []).").unwrap();
        check_on(
            &mut engine,
            &[("module_property(pairs, exports([])), pairs_keys([], [])", "true")],
        );
    }
}

#[test]
fn attributes_go_on_working_when_their_library_has_moved_aside() {
    let take = "maplist([_M]>>set_module(_M:class(user)), [dif, when, freeze])";
    let post = "dif(_A, a), when(nonvar(_A), W = 1), freeze(_A, F = 2)";
    let ask = "copy_term(_A, _, _Goals), memberchk(dif(_, a), _Goals), _A \\= a, _A = b";
    for goal in [format!("{take}, {post}, {ask}"), format!("{post}, {take}, {ask}")] {
        check_on(&mut Engine::new(), &[(&*goal, "W = 1, F = 2")]);
    }
    let mut engine = engine_with(":- module(dif, []). attr_unify_hook(own, _).");
    let shown = "put_attr(_A, dif, own), copy_term(_A, _, [put_attr(_, dif, V)]), _A = 1";
    check_on(&mut engine, &[(shown, "V = own")]);
}

#[test]
fn a_program_may_fill_a_module_that_a_library_uses_out_of_its_sight() {
    let parent = Engine::new();
    let rows = [
        ("assertz(rules:rule(a)), assertz(rules:fact(b)), rules:fact(X)", "X = b"),
        ("assertz(clpb:sat(own)), clpb:sat(X)", "X = own"),
        ("assertz(clpfd:full_answer), use_module(library(clpfd)), clpfd:in(1, 1)", "true"),
    ];
    check_on(&mut parent.fork(), &[("use_module(library(clpb))", "true")]);
    rows.into_iter().for_each(|row| check_on(&mut parent.fork(), &[row]));
    let mut engine = engine_with(":- dynamic rules:rule/1. rules:fact(c).");
    check_on(&mut engine, &[("findall(_X, rules:fact(_X), Xs)", "Xs = [c]")]);
}
