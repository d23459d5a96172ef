//! Calls that are bound to any depth find what a plain scan of a list finds, and leave no choice
//! point for heads that differ from them.

use fastrand::Rng;

use super::{SCAN, holds, seeds};
use crate::support::{check_on, engine_with};

/// A term with a variable in about `unbound` of a hundred places.
fn term(rng: &mut Rng, depth: u32, unbound: u32) -> String {
    if rng.u32(..100) < unbound {
        return ["_", "_", "_", "Same"][rng.usize(..4)].into();
    }
    let kind = if depth == 0 { rng.u32(8..20) } else { rng.u32(..9) };
    let mut inner = || term(rng, depth - 1, unbound);
    match kind {
        0..=4 => format!("f({},{})", inner(), inner()),
        5 | 6 => format!("[{}|{}]", inner(), inner()),
        7 => format!("g({})", inner()),
        8 => ["[]", "0.5", "\"s\"", "100000000000000000000"][rng.usize(..4)].into(),
        _ => rng.u32(..5).to_string(),
    }
}

fn arguments(rng: &mut Rng, unbound: u32) -> String {
    [2, 0, 3].map(|depth| term(rng, depth, unbound)).join(",")
}

/// Each has its own variables.
fn facts(rng: &mut Rng, count: usize) -> Vec<String> {
    let unbound = [0, 5, 20][rng.usize(..3)];
    (0..count).map(|at| arguments(rng, unbound).replace("Same", &format!("S{at}"))).collect()
}

/// A clause of `e/4` that leaves a head's first and last arguments to its body.
fn with_equations((number, head): (usize, &String)) -> String {
    let mut depth = 0;
    let args: Vec<&str> = head
        .split(|it| {
            depth += i32::from("([".contains(it)) - i32::from(")]".contains(it));
            it == ',' && depth == 0
        })
        .collect();
    format!("e(A, {}, C, {number}) :- A = {}, {} = C, q.\n", args[1], args[0], args[2])
}

const SAME: &str = "
    :- style_check(-singleton).
    same(T, Goal, Plain) :- findall(T, Goal, Found), findall(T, Plain, Expected), Found =@= Expected.
";

#[test]
fn changing_facts_agree_with_a_scan() {
    let base = engine_with(&format!("{SCAN}{SAME} :- set_prolog_flag(occurs_check, true)."));
    for seed in seeds(4) {
        let (mut rng, mut engine) = (Rng::with_seed(seed), base.fork());
        let start = format!("[fact({})]", facts(&mut rng, 90).join("),fact("));
        holds(&mut engine, &format!("nb_setval(facts, {start}), model(L), maplist(assertz, L)"))
            .unwrap();
        let fact = |rng: &mut Rng, unbound| {
            format!("fact({})", arguments(rng, unbound).replace("Same", "_"))
        };
        let change = |rng: &mut Rng| match rng.u32(..20) {
            0..=6 => format!("add(z, {})", fact(rng, 8)),
            7..=10 => format!("add(a, {})", fact(rng, 8)),
            11..=16 => format!("remove({})", fact(rng, 40)),
            17 => format!("snapshot(retractall({}))", fact(rng, 60)),
            _ => format!("remove_all({})", fact(rng, 10)),
        };
        for step in 0..120 {
            let [outer, inner, read] = [50, 35, 35].map(|unbound| fact(&mut rng, unbound));
            let [first, second] = [change(&mut rng), change(&mut rng)];
            let goal = format!(
                "{first}, check({outer}, ({second}, check({inner}, true))), \
                 F = {read}, model(L), same(F, clause(F, true), member(F, L))"
            );
            if step % 20 == 19 {
                holds(&mut engine.fork(), "forall(retract(fact(f(_, _), _, _)), true)").unwrap();
                assert_eq!(holds(&mut engine.fork(), &goal), Ok(()), "fork, seed {seed}: {goal}");
            }
            assert_eq!(holds(&mut engine, &goal), Ok(()), "seed {seed}: {goal}");
        }
    }
}

#[test]
fn static_clauses_and_rules_agree_with_a_scan() {
    let base = engine_with(&format!("{SAME} q."));
    for seed in seeds(24) {
        let (mut rng, mut engine) = (Rng::with_seed(seed), base.fork());
        let heads = facts(&mut rng, [3, 8, 40, 140][seed as usize % 4]);
        let each = |form: &str| -> Vec<String> {
            let clause = |(at, head): (usize, &String)| {
                form.replace("HEAD", head).replace("NUMBER", &at.to_string())
            };
            heads.iter().enumerate().map(clause).collect()
        };
        let program = format!(
            ":- style_check(-singleton).\n{}{}{}r(_, _, _, N) => N = none.\nrows([{}]).",
            each("p(HEAD, N) :- q, N = NUMBER.\n").concat(),
            heads.iter().enumerate().map(with_equations).collect::<String>(),
            each("r(HEAD, N) => N = NUMBER.\n").concat(),
            each("t(HEAD)-NUMBER").join(","),
        );
        engine.consult_str("random.pl", &program).unwrap();
        for _ in 0..25 {
            let call = match rng.u32(..3) {
                0 => heads[rng.usize(..heads.len())].clone(),
                more => arguments(&mut rng, 25 * more),
            };
            let goal = format!(
                "rows(L), t(A, B, C) = t({call}), T = t(A, B, C), \
                 same(N, p(A, B, C, N), member(T-N, L)), \
                 same(N, e(A, B, C, N), member(T-N, L)), \
                 same(N, clause(e(A, _, C, N), _), member(_-N, L)), \
                 same(N, r(A, B, C, N), (member(P-N, L), subsumes_term(P, T) -> true ; N = none))"
            );
            assert_eq!(holds(&mut engine, &goal), Ok(()), "seed {seed}: {goal}\n{program}");
        }
    }
}

#[test]
fn heads_that_differ_deep_inside_leave_no_choice() {
    let program = r#"
        :- dynamic known/1.
        known(parent(a, f(b))). known(parent(a, f(c))).
        word(while) --> "while". word(whilst) --> "whilst".
        cell(at(_, _, 1), a). cell(at(_, _, 2), b).
        wide(_, _, _, _, _, _, _, _, _, a). wide(_, _, _, _, _, _, _, _, _, b).
        noun(1) --> [the], [goat]. noun(2) --> [the], [wolf].
        sure(Goal) :- call_cleanup(Goal, Done = true), Done == true."#;
    check_on(
        &mut engine_with(program),
        &[
            ("sure(known(parent(P, f(b))))", "P = a"),
            ("sure(clause(known(parent(P, f(b))), true))", "P = a"),
            ("sure(word(W, `while`, _))", "W = while"),
            ("sure(noun(N, [the, goat], _))", "N = 1"),
            ("sure(cell(at(_, _, 1), V))", "V = a"),
            ("sure(wide(1, 2, 3, 4, 5, 6, 7, 8, 9, a))", "true"),
            ("sure(retract(known(parent(P, f(b)))))", "P = a"),
        ],
    );
}

#[test]
fn an_asserted_rule_answers_alike_before_and_after_it_is_compiled() {
    let program = "
        :- dynamic r/2.
        :- assertz((r(go, Y) :- member(Y, [1, 2, 3]), Y > 1, !)).
        :- assertz((r(X, Y) :- ( X == if -> Y = then ; Y = else ))).
        :- assertz((r(_, last) :- atom(a))).";
    let mut engine = engine_with(program);
    for _ in 0..8 {
        check_on(
            &mut engine,
            &[
                ("r(go, Y)", "Y = 2"),
                ("r(if, Y)", "Y = then ; Y = last"),
                ("freeze(_X, member(Z, [a, b])), r(_X, Y)", "Z = a, Y = 2"),
            ],
        );
    }
}

#[test]
fn new_rules_that_call_each_other_last_need_no_stack() {
    let program = "
        :- dynamic next/2.
        step(0, Bytes) :- !, garbage_collect, statistics(stack, Bytes).
        step(N, Bytes) :-
            retractall(next(_, _)),
            assertz((next(K, B) :- M is K - 1, step(M, B))),
            next(N, Bytes).";
    let goal = "step(10, Few), step(3000, Many), Many < Few + 10000";
    assert_eq!(holds(&mut engine_with(program), goal), Ok(()));
}

#[test]
fn retracting_everything_spares_what_is_still_needed() {
    let program = "
        :- dynamic n/2.
        fill :- forall(between(1, 100, I), assertz(n(I, I))), assertz((n(0, 1) :- atom(a))).
        count(Goal, N) :- aggregate_all(count, Goal, N).";
    check_on(
        &mut engine_with(program),
        &[
            ("fill, retractall(n(_X, _X)), count(n(_, _), N)", "N = 1"),
            ("fill, snapshot(retractall(n(_, _))), count(n(_, _), N)", "N = 102"),
            ("count((n(_, _), retractall(n(_, _))), N)", "N = 102"),
            ("fill, clause(n(7, _), _, _R), retractall(n(_, _)), fill, erase(_R)", "false"),
            ("retractall(n(_, _)), n(_, _)", "false"),
        ],
    );
}
