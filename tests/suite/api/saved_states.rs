//! `save` and `restore`.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use caprolog::{Engine, Error, Object};

use crate::support::{check_on, engine_with, first, on_small_stack, outcome};

/// Every later release must read this file, so it is never made again.
const VERSION_1: &[u8] = include_bytes!("../../states/version1.state");

fn saved(engine: &Engine) -> Vec<u8> {
    let mut bytes = Vec::new();
    engine.save(&mut bytes).unwrap();
    bytes
}

fn with_checksum(mut content: Vec<u8>) -> Vec<u8> {
    content.extend(crc32fast::hash(&content).to_le_bytes());
    content
}

#[track_caller]
fn refusal(engine: &mut Engine, bytes: impl io::Read) -> String {
    match engine.restore(bytes) {
        Err(Error::Io(error)) if error.kind() == ErrorKind::InvalidData => error.to_string(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_first_version_is_read_and_survives_another_save() {
    let (mut engine, mut again) = (Engine::new(), Engine::new());
    engine.restore(VERSION_1).unwrap();
    again.restore(&*saved(&engine)).unwrap();
    let values = r#"findall(_X, value(_X), _All), _Big is -(3^50), _Wide is 2^62,
        _All =@= ['żółw', -7, _Wide, _Big, -1r3, 0.25, "a \"string\"", [a, b], f(),
                  point{y:2, x:1}, pair(g(_V), g(_V))]"#;
    for engine in [&mut engine, &mut again] {
        check_on(
            engine,
            &[
                (values, "true"),
                ("value(pair(_A, _B)), same_term(_A, _B)", "true"),
                ("empty", "false"),
                ("double(4, X), predicate_property(double(_, _), line_count(L))", "X = 8, L = 3"),
                ("shop:sign(-1, A), shop:sign(1, B)", "A = minus, B = plus"),
            ],
        );
    }
}

#[test]
fn it_replaces_what_it_has_and_leaves_the_rest() {
    let mut old = engine_with(":- dynamic a/1, b/1. a(1). b(1). rule(old). user:portray(old).");
    first(&mut old, "retract(b(1)), assertz(a(2)), assertz(m:c(3)), assertz(portray(asserted))");
    first(&mut old, "assertz((a(_X) :- m:c(_X), !)), assertz(((x => y) :- true))");
    let source = ":- dynamic a/1, b/1, d/1. a(0). b(0). d(0). rule(new). user:portray(new).";
    let mut new = engine_with(source);
    new.restore(&*saved(&old)).unwrap();
    check_on(
        &mut new,
        &[
            ("a(X)", "X = 1 ; X = 2 ; X = 3"),
            ("b(_)", "false"),
            ("d(X), rule(Y)", "X = 0, Y = new"),
            ("portray(X)", "X = new ; X = asserted"),
        ],
    );
    // A clause from a source is still that source's to replace.
    new.consult_str("test.pl", source).unwrap();
    check_on(&mut new, &[("findall(_X, a(_X), L)", "L = [2,3]")]);
}

#[test]
fn deep_and_shared_terms_cost_their_size() {
    on_small_stack(|| {
        let program = "twin(0, _) :- !. twin(N, f(T, T)) :- M is N - 1, twin(M, T).";
        let (mut old, mut new) = (engine_with(program), engine_with(program));
        first(&mut old, "twin(200, _T), numlist(1, 50000, _L), assertz(held(_T, _L))");
        new.restore(&*saved(&old)).unwrap();
        let goal = "held(f(_A, _B), _L), same_term(_A, _B), term_variables(_A, [_]), last(_L, N)";
        check_on(&mut new, &[(goal, "N = 50000")]);
    });
}

#[test]
fn tables_and_transactions_follow() {
    let mut engine = engine_with(":- dynamic n/1. n(1). :- table t/1. t(X) :- n(X).");
    let state = saved(&engine);
    check_on(&mut engine, &[("retract(n(1)), assertz(n(2)), t(X)", "X = 2")]);
    engine.restore(&*state).unwrap();
    check_on(&mut engine, &[("t(X)", "X = 1"), ("snapshot(retract(n(_))), n(X)", "X = 1")]);
}

#[test]
fn rules_infer_again_from_the_restored_facts() {
    let mut engine = engine_with(
        ":- use_module(library(rules)). :- fact hot/1, alarm/1. warn :: hot(X) ==> infer(alarm(X)).",
    );
    check_on(&mut engine, &[("assertz(hot(a)), run_rules, alarm(X)", "X = a")]);
    let state = saved(&engine);
    check_on(&mut engine, &[("retract(hot(a)), assertz(hot(b)), run_rules, alarm(X)", "X = b")]);
    engine.restore(&*state).unwrap();
    check_on(
        &mut engine,
        &[("run_rules, alarm(X)", "X = a"), ("retract(hot(a)), alarm(_)", "false")],
    );
}

#[test]
fn a_state_that_does_not_fit_the_program_or_the_memory_changes_nothing() {
    let mut old = engine_with(":- dynamic a/1, b/1. a(old). b(old).");
    let mut new = engine_with(":- dynamic a/1. a(new). b(static).");
    let error = new.restore(&*saved(&old)).unwrap_err();
    assert!(matches!(error, Error::Exception(_)) && error.to_string().contains("b/1"), "{error}");
    check_on(&mut new, &[("a(X), b(Y)", "X = new, Y = static")]);

    first(&mut old, "forall(between(1, 60000, _N), assertz(a(_N)))");
    let mut small = Engine::builder().memory_limit(4 << 20).build();
    first(&mut small, "assertz(a(small))");
    let error = small.restore(&*saved(&old)).unwrap_err();
    assert!(error.to_string().contains("resource_error"), "{error}");
    check_on(&mut small, &[("a(X)", "X = small"), ("current_predicate(b/1)", "false")]);
}

#[test]
fn damage_is_refused_and_changes_nothing() {
    let mut engine = engine_with(":- dynamic value/1. value(mine).");
    let before = saved(&engine);
    for at in 0..VERSION_1.len() {
        let mut flipped = VERSION_1.to_vec();
        flipped[at] ^= 1 << (at % 8);
        refusal(&mut engine, &*flipped);
        refusal(&mut engine, &VERSION_1[..at]);
    }
    refusal(&mut engine, &*[VERSION_1, b"\n"].concat());
    assert!(refusal(&mut engine, io::repeat(b'a')).contains("not a saved state"));
    let later = with_checksum(b"caprolog state\n\x02\x00".to_vec());
    assert!(refusal(&mut engine, &*later).contains("version 2"));
    assert_eq!(saved(&engine), before);
}

#[test]
fn mutations_with_a_right_checksum_are_restored_whole_or_not_at_all() {
    let parent = engine_with(":- dynamic value/1. value(mine).");
    let (before, mut random, mut accepted) = (saved(&parent), fastrand::Rng::with_seed(22), 0);
    for _ in 0..4000 {
        let mut bytes = VERSION_1[..VERSION_1.len() - 4].to_vec();
        for _ in 0..random.u8(1..4) {
            let at = random.usize(16..bytes.len());
            let byte = if random.bool() { random.u8(..16) } else { random.u8(..) };
            match random.u8(..6) {
                0 => _ = bytes.remove(at),
                1 => bytes.insert(at, byte),
                2 => drop(bytes.splice(at..at, [0xff; 9])),
                _ => bytes[at] = byte,
            }
        }
        let mut engine = parent.fork();
        if engine.restore(&*with_checksum(bytes)).is_ok() {
            accepted += 1;
            let shown = "forall(value(_X), format(atom(_), '~q', [_X])), garbage_collect";
            assert_eq!(outcome(&mut engine, shown), "true");
            parent.fork().restore(&*saved(&engine)).unwrap();
        } else {
            assert_eq!(saved(&engine), before);
        }
    }
    assert!((50..2000).contains(&accepted), "{accepted}");
}

#[test]
fn an_object_is_not_saved_and_outlives_a_failed_reload() {
    let (mut engine, value) = (engine_with(":- dynamic held/1."), Arc::new(7_u8));
    let goal = engine.prepare("assertz(held(X))").unwrap();
    first(&mut engine, goal.bind("X", Object(Arc::clone(&value))));
    let mut bytes = Vec::new();
    assert!(
        matches!(engine.save(&mut bytes), Err(Error::Convert(text)) if text.contains("held/1"))
    );
    assert!(bytes.is_empty());
    engine.consult_str("test.pl", ":- retractall(held(_)). typo(.").unwrap_err();
    first(&mut engine, "true");
    assert_eq!(*first(&mut engine, "held(X)").get::<Object<u8>>("X").unwrap().0, 7);
    first(&mut engine, "retractall(held(_))");
    assert_eq!(Arc::strong_count(&value), 1);
}

#[test]
fn no_handle_is_saved_unless_its_predicate_is_left_out() {
    for maker in [
        "engine_create(_, true, _H)",
        "message_queue_create(_H)",
        "mutex_create(_H)",
        "thread_create(thread_get_message(_), _H)",
        "open_string(text, _H)",
        "assertz(other, _H)",
        "recorda(key, value, _H)",
        "trie_new(_H)",
        "alarm(1000, true, _H, [install(false)])",
    ] {
        let mut engine = engine_with(":- dynamic held/1, kept/1. kept('$stream'(_)).");
        first(&mut engine, format!("{maker}, assertz(held(f([_H])))"));
        let refusal = engine.save(io::sink());
        assert!(matches!(refusal, Err(Error::Convert(it)) if it.contains("held/1")), "{maker}");
        first(&mut engine, "volatile(held/1), predicate_property(held(_), volatile)");
        let mut later = engine_with(":- dynamic held/1 as volatile. held(mine).");
        later.restore(&*saved(&engine)).unwrap();
        check_on(&mut later, &[("held(X), kept(_)", "X = mine")]);
    }
}

#[test]
fn a_module_with_the_name_of_a_library_is_saved() {
    let (mut old, mut new) = (Engine::new(), Engine::new());
    first(&mut old, "assertz(settings:volume(3)), gensym(a, _), assertz(gensym:mine(1))");
    new.restore(&*saved(&old)).unwrap();
    check_on(&mut new, &[("settings:volume(X), gensym:mine(Y)", "X = 3, Y = 1")]);
}

const MIXED: &str = r#"
:- module(shop, [stock/2, path/2, best/1, a/1]).
:- use_module([library(chr), library(rules), library(debug), library(plunit)]).
:- op(700, xfx, costs).
:- set_prolog_flag(double_quotes, codes).
:- dynamic stock/2, (costs)/2, name_of/2.
:- thread_local mine/1.
:- table path/2 as dynamic.
:- table best(max).
:- chr_constraint a/1.
:- fact order(id, total).
a(X) \ a(X) <=> true.
big :: order(_, T), T > 5 ==> true.
path(X, Y) :- path(X, Z), stock(Z, Y).
path(X, Y) :- stock(X, Y).
best(N) :- _ costs N.
name_of(D, N) :- N = D.name.
"#;

#[test]
fn a_program_of_many_parts_comes_back_and_its_libraries_stay_out() {
    let (mut old, mut new) = (engine_with(MIXED), engine_with(MIXED));
    let work = "assertz(stock(a, b)), assertz(stock(b, _{zz: 1r3, aa: \"s\"})), path(a, _), a(1),
        shop:assertz(costs(a, 2)), shop:assertz(mine(main)), shop:assertz(order(1, 9)), shop:run_rules,
        best(_), debug(topic), thread_create((shop:assertz(mine(other)), thread_get_message(_)), t),
        thread_create(true, _T), thread_join(_T)";
    first(&mut old, work);
    let state = saved(&old);
    let text = String::from_utf8_lossy(&state);
    assert!(!text.replace("$dict", "").contains('$') && !text.contains("library("), "{text}");
    check_on(&mut new, &[("best(_) ; path(a, _)", "false")]);
    new.restore(&*state).unwrap();
    check_on(
        &mut new,
        &[
            ("path(a, _D), is_dict(_D), get_dict(zz, _D, X), best(N)", "X = 1r3, N = 2"),
            (
                "shop:mine(X), shop:order(1, T), shop:name_of(_{name: n}, N)",
                "X = main, T = 9, N = n",
            ),
            ("thread_create(shop:mine(_), _T), thread_join(_T, S)", "S = false"),
            ("a(1), a(1), aggregate_all(count, shop:find_chr_constraint(_), N)", "N = 1"),
        ],
    );
}

#[test]
fn a_thread_that_is_reading_keeps_its_view() {
    let mut engine = engine_with(
        ":- dynamic n/1, got/1.
        reader :- forall(n(N), (thread_send_message(main, at), thread_get_message(_), assertz(got(N)))).",
    );
    let state = saved(&engine);
    first(&mut engine, "forall(between(1, 300, _N), assertz(n(_N)))");
    first(&mut engine, "thread_create(reader, t), thread_get_message(at)");
    engine.restore(&*state).unwrap();
    let rest = "forall(between(1, 300, _), thread_send_message(t, go)), thread_join(t),
        aggregate_all(count, got(_), N), \\+ n(_)";
    check_on(&mut engine, &[(rest, "N = 300")]);
}
