//! Source files that are only in memory.

use caprolog::Engine;

use crate::support::{check_on, outcome};

fn engine_of(sources: &[(&str, &'static str)]) -> Engine {
    let mut engine = Engine::new();
    sources.iter().for_each(|&(name, text)| engine.add_source(name, text));
    engine
}

#[test]
fn names_follow_the_rules_for_files() {
    let engine = engine_of(&[
        (
            "app/main.pl",
            ":- use_module(util). :- include('../shared/part'). :- ensure_loaded(top).",
        ),
        ("app/util.pl", ":- module(util, [util/1]). :- encoding(iso_latin_1). util(é)."),
        ("util.pl", ":- module(other, [util/1]). util(wrong)."),
        ("./shared/part.pl", "part(1). :- consult(deep/leaf)."),
        ("shared/deep/leaf", "leaf(2)."),
        ("top.pl", ":- use_module(library(geo)). :- use_module(library(lists))."),
        ("library/geo.pl", ":- module(geo, [city/1]). city(lima)."),
        ("library/lists.pl", "broken("),
        ("unused.pl", "broken("),
    ]);
    check_on(
        &mut engine.fork(),
        &[
            ("['app/main'], util(A), part(B), leaf(C), city(D)", "A = é, B = 1, C = 2, D = lima"),
            ("exists_source(unused, F)", "F = 'unused.pl'"),
            ("load_files(library(geo), [must_be_module(true)])", "true"),
            ("unload_file('shared/deep/leaf'), catch(leaf(_), _, fail)", "false"),
        ],
    );
}

#[test]
fn sources_import_each_other_in_a_cycle() {
    let mut engine = engine_of(&[
        (
            "even.pl",
            ":- module(even, [even/1]). :- use_module(odd). even(0). even(s(X)) :- odd(X).",
        ),
        ("odd.pl", ":- module(odd, [odd/1]). :- use_module(even). odd(s(X)) :- even(X)."),
    ]);
    check_on(&mut engine, &[("use_module(even), even(s(s(0)))", "true")]);
}

#[test]
fn a_consulted_text_counts_as_loaded() {
    let mut engine = Engine::new();
    engine.consult_str("b.pl", ":- module(b, [b/1]). b(1). :- assertz(user:loads(b)).").unwrap();
    engine.consult_str("a.pl", ":- module(a, [a/1]). :- use_module(b). a(X) :- b(X).").unwrap();
    check_on(
        &mut engine,
        &[("predicate_property(a:b(_), imported_from(M)), a(X)", "M = b, X = 1")],
    );
    check_on(&mut engine, &[("loads(X)", "X = b")]);
}

#[test]
fn a_new_text_is_read_at_the_next_use() {
    let mut parent = engine_of(&[("v.pl", "v(1). :- assertz(read).")]);
    let goal = "ensure_loaded(v), v(X), aggregate_all(count, read, N)";
    check_on(&mut parent, &[(goal, "X = 1, N = 1"), (goal, "X = 1, N = 1")]);
    let mut fork = parent.fork();
    fork.add_source("v.pl", String::from("v(2). :- assertz(read)."));
    check_on(&mut fork, &[("v(X)", "X = 1"), (goal, "X = 2, N = 2")]);
    check_on(&mut parent, &[("consult(v), v(X)", "X = 1")]);
}

#[test]
fn the_disk_still_needs_its_grant() {
    let mut engine = engine_of(&[("a.pl", "a.")]);
    for goal in ["consult('Cargo.toml')", "use_module(missing)"] {
        assert!(outcome(&mut engine, goal).starts_with("throws permission_error"), "{goal}");
    }
    check_on(
        &mut engine,
        &[("'$begin_text'('Cargo.toml', true, import(user, all, false))", "false")],
    );
}

#[test]
fn a_main_goal_goes_to_the_hook_or_is_warned_of() {
    let script = ":- dynamic ran/1.\n:- initialization(assertz(ran(main)), main).";
    let mut engine = Engine::new();
    let warnings = engine.consult_str("script.pl", script).unwrap();
    assert!(
        matches!(&warnings[..], [it] if it.line() == Some(2) && it.message().contains("not run"))
    );
    check_on(&mut engine, &[("ran(_)", "false")]);

    engine.consult_str("host.pl", "prolog:main_goal_hook(Goal) :- call(Goal).").unwrap();
    assert!(engine.consult_str("script.pl", script).unwrap().is_empty());
    check_on(&mut engine, &[("ran(X)", "X = main")]);
}
