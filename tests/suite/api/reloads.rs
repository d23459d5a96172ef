//! A load that fails leaves the one that it was to replace.

use caprolog::{Engine, Error};

use crate::support::{check_on, engine_with, first};

#[test]
fn a_typo_cannot_drop_a_rule() {
    let mut engine = engine_with(
        ":- op(700, xfx, may). :- dynamic seen/1. seen(0). :- table allowed/1.
        deny(eve_of_the_first). allowed(X) :- member(X, [ada, eve_of_the_first]), \\+ deny(X).",
    );
    check_on(&mut engine, &[("assertz(seen(1)), allowed(X)", "X = ada")]);
    let typo = ":- op(0, xfx, may). :- set_prolog_flag(double_quotes, atom). :- dynamic deny/1.
        :- use_module(library(assoc)). :- retractall(seen(_)), garbage_collect_atoms, garbage_collect.
        deny(bo. allowed(anyone). extra. :- allowed(_).";
    assert!(matches!(engine.consult_str("test.pl", typo), Err(Error::Load(_))));
    check_on(
        &mut engine,
        &[
            ("allowed(X), deny(Y)", "X = ada, Y = eve_of_the_first"),
            ("seen(X)", "X = 0 ; X = 1"),
            ("extra", "throws existence_error(procedure,extra/0)"),
            ("predicate_property(deny(_), dynamic)", "false"),
            ("current_op(P, _, may), string(\"a\"), empty_assoc(_)", "P = 700"),
        ],
    );
    engine.consult_str("test.pl", "deny(bo).").unwrap();
    check_on(&mut engine, &[("deny(X)", "X = bo"), ("seen(X)", "X = 1")]);
}

#[test]
fn nor_can_a_limit() {
    let mut engine = Engine::builder().inference_limit(100_000).build();
    engine.consult_str("m.pl", ":- module(m, [deny/1]). deny(eve).").unwrap();
    let endless = engine.consult_str("m.pl", ":- module(m, []). :- repeat, fail. deny(eve).");
    assert!(matches!(endless, Err(Error::Limit(_))));
    check_on(&mut engine, &[("deny(X), module_property(m, exports(L))", "X = eve, L = [deny/1]")]);
}

#[test]
fn forward_rules_and_their_facts_come_back() {
    let head = ":- use_module(library(rules)). :- fact hot/1, alarm/1.";
    let mut engine = engine_with(&format!("{head} hot(a). warn :: hot(X) ==> infer(alarm(X))."));
    first(&mut engine, "run_rules");
    engine.consult_str("test.pl", &format!("{head} hot(z). warn :: hot(X ==> a.")).unwrap_err();
    check_on(
        &mut engine,
        &[
            ("assertz(hot(b)), run_rules, alarm(X)", "X = a ; X = b"),
            ("retract(hot(a)), alarm(X)", "X = b"),
        ],
    );
}

#[test]
fn a_first_load_keeps_its_good_clauses() {
    let mut engine = Engine::new();
    engine.consult_str("new.pl", "good. bad(.").unwrap_err();
    check_on(&mut engine, &[("good", "true")]);
}

#[test]
fn an_import_of_a_replaced_source_is_taken_back_too() {
    let mut engine = Engine::new();
    engine.add_source("policy.pl", ":- module(policy, [deny/1]). deny(bo). deny(eve).");
    engine.consult_str("one.pl", ":- use_module(policy).").unwrap();
    engine.add_source("policy.pl", ":- module(policy, [deny/1]). deny(bo). deny(eve.");
    engine.consult_str("two.pl", ":- use_module(policy).").unwrap_err();
    engine.consult_str("three.pl", "good. bad(.").unwrap_err();
    check_on(&mut engine, &[("deny(X), good", "X = bo ; X = eve")]);
}

#[test]
fn threads_share_again_what_it_made_local() {
    let mut engine = engine_with("deny(eve).");
    first(&mut engine, "thread_create((thread_get_message(_), deny(eve)), old)");
    let typo = ":- thread_local deny/1. :- thread_create(assertz(deny(x)), T), thread_join(T). a(.";
    engine.consult_str("test.pl", typo).unwrap_err();
    check_on(
        &mut engine,
        &[
            ("thread_send_message(old, go), thread_join(old, S)", "S = true"),
            ("thread_create(deny(eve), _T), thread_join(_T, S)", "S = true"),
        ],
    );
}

#[test]
fn the_work_of_other_threads_is_not_taken_back() {
    let program = ":- dynamic done/1. work :- thread_get_message(Job), assertz(done(Job)).";
    let mut engine = engine_with(program);
    first(&mut engine, "thread_create(work, worker), thread_send_message(worker, job)");
    let typo = format!("{program} :- forall(between(1, 100000, N), succ(N, _)). a(.");
    engine.consult_str("test.pl", &typo).unwrap_err();
    check_on(&mut engine, &[("thread_join(worker), done(X)", "X = job")]);
}

#[test]
fn solvers_tables_engines_and_hot_code_go_on() {
    let program = ":- use_module(library(chr)). :- chr_constraint a/1. a(X) \\ a(X) <=> true.
        :- dynamic n/1. n(1). n(2). n(3). :- table top(max). top(X) :- n(X).
        sum(0, S, S) :- !. sum(N, A, S) :- step(D), B is A + D, M is N - 1, sum(M, B, S).";
    let mut engine = engine_with(&format!("{program} step(1)."));
    let ask = (
        "a(1), a(1), aggregate_all(count, find_chr_constraint(_), N), top(T), sum(300000, 0, S)",
        "N = 1, T = 3, S = 300000",
    );
    check_on(&mut engine, &[ask]);
    first(&mut engine, "engine_create(_X, n(_X), _, [alias(e)]), engine_next(e, 1)");
    let typo = format!("{program} step(2). n(4). :- sum(300000, 0, _), top(_). a(.");
    engine.consult_str("test.pl", &typo).unwrap_err();
    check_on(&mut engine, &[ask, ("engine_next(e, A), engine_next(e, B)", "A = 2, B = 3")]);
    check_on(&mut engine.fork(), &[ask]);
}

#[test]
fn a_library_gets_back_the_name_that_it_took() {
    let mut engine = engine_with("keys(K) :- call(pairs:pairs_keys([a-1]), K).");
    check_on(&mut engine, &[("keys(K)", "K = [a]")]);
    let module = ":- module(pairs, []). pairs_keys(_, own). :- user:keys(own).";
    assert!(engine.consult_str("test.pl", &format!("{module} typo(.")).is_err());
    check_on(&mut engine, &[("keys(K), module_property(pairs, class(library))", "K = [a]")]);
    engine.consult_str("own.pl", module).unwrap();
    check_on(&mut engine, &[("keys(K), pairs_keys([b-1], L)", "K = own, L = [b]")]);
}
