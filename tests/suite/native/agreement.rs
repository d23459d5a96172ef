//! Random programs, run in each mode.

use fastrand::Rng;

use super::{INTERPRETED, NATIVE_MODES, engine_in, programs};
use crate::compile::programs::{Author, PREDICATES};
use crate::compile::{clauses, seeds};
use crate::support::outcome;

const OBSERVER: &str = "
    either(1). either(2).
    watch(X, Y) :- freeze(X, Y \\== 3).
    step. step(_).
    agrees(Goal, _, _) :- between(1, 6, _), Goal.
    few(Goal) :- limit(6, call_with_inference_limit(Goal, 3000, _)).
    observe(Goal, Text, Inferences) :-
        statistics(inferences, Before),
        findall(Goal-Error, catch(Goal, error(Error, _), true), All),
        statistics(inferences, After),
        Inferences is After - Before,
        copy_term(All, Plain, _), numbervars(Plain),
        format(string(Text), '~W', [Plain, [cycles(true), numbervars(true), quoted(true)]]).
";

fn compare(seed: u64, program: &str, goals: &[String]) {
    let run = |mode| {
        let mut engine = engine_in(mode, &format!("{OBSERVER}{program}"));
        let observe = |goal| outcome(&mut engine, format!("observe(({goal}), Text, Inferences)"));
        goals.iter().map(observe).collect::<Vec<String>>()
    };
    let expected = run(INTERPRETED);
    for mode in NATIVE_MODES {
        for ((goal, found), expected) in goals.iter().zip(run(mode)).zip(&expected) {
            assert_eq!(&found, expected, "seed {seed}, {mode}: {goal}\n{program}");
        }
    }
}

#[test]
fn programs_with_every_kind_of_control() {
    for seed in seeds(12) {
        let mut author = Author(Rng::with_seed(seed));
        let program = author.program();
        let goal = |at: usize| {
            let args = [author.term(1), author.term(0), author.term(0)].join(",");
            let args = ["A", "B", "C", "D", "E", "F"]
                .iter()
                .fold(args, |args, name| args.replace(name, &format!("_{name}")));
            format!("between(1, 8, _), {}{}({args})", ["p", "d"][at / 20], at % PREDICATES)
        };
        compare(seed, &program, &(0..24).map(goal).collect::<Vec<_>>());
    }
}

#[test]
fn programs_that_share_variables_and_change_terms() {
    for seed in seeds(4) {
        let (program, goals) = programs::program_and_goals(Rng::with_seed(seed));
        compare(seed, &program, &goals);
    }
}

#[test]
fn clauses_with_many_live_variables() {
    for seed in seeds(12) {
        let (program, goals) = clauses::program_and_goals(Rng::with_seed(seed));
        compare(seed, &program, &goals);
    }
}

#[test]
fn a_variable_inside_a_changed_term_is_not_skipped() {
    let program = "
        built(U) :- T = f(X), build(T, X, U).
        build(T, X, U) :- X = 1, U = g(X), setarg(1, T, 2).
        passed(U) :- T = f(X), one(X), X > 0, raise(T, X, U).
        one(1).
        raise(T, X, U) :- N is X + 1, setarg(1, T, N), U = X.";
    let goal = "findall(_U-_V, (between(1, 500, _), built(_U), passed(_V)), _L), sort(_L, [_])";
    compare(0, program, &[goal.into()]);
}

#[test]
fn code_does_not_stumble_back_into_a_frame_that_it_has_overwritten() {
    let program = "
        :- dynamic apart/0.
        apart.
        outer(X, Y, Z) :- apart, inner(Z, Y, X).
        inner(Z, Y, X) :- small(Y), Z is X - Y.
        small(Y) :- Y < 1000.";
    let goals = ["between(1, 300, _Y), outer(7, _Y, _)", "outer(7, 2.5, _)", "outer(0.5, 2, _)"];
    compare(0, program, &goals.map(String::from));
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Each predicate walks its first argument, and calls itself or an earlier one on what is left.
fn recursive_program(rng: &mut Rng) -> String {
    let mut text = ":- style_check(-singleton).\n".to_string();
    for level in 0..PREDICATES {
        text += &format!("r{level}([], {}).\n", pick(rng, &["A, A", "_, []", "0, _", "A, f(A)"]));
        for _ in 0..rng.usize(1..=3) {
            let item = pick(rng, &["X", "X", "X", "f(X)", "1", "g(X,Y)", "g(X,X)", "a", "[X|Y]"]);
            let result = pick(rng, &["B", "R", "[X|R]", "f(R)", "g(Z,R)", "[f(Z),X|R]"]);
            let guard = pick(
                rng,
                &[
                    "true",
                    "!",
                    "integer(X), X > 1, !",
                    "var(X)",
                    "X == A",
                    "X \\== a, !",
                    "X = A",
                    "integer(X), integer(A), Z is A + X",
                    "( X = f(Z) -> true ; Z = X )",
                    "X @< A",
                    "( number(X), X < 2 -> Z = low ; Z = high )",
                    "compare(Z, X, 2)",
                    "\\+ X = A",
                    "nonvar(X), functor(X, Z, _)",
                    "compound(X), arg(1, X, Z), !",
                    "( Z = 1 ; Z = X ), !",
                ],
            );
            let call = |rng: &mut Rng, result: &str| {
                let (callee, sum) = (rng.usize(..=level), pick(rng, &["A", "A", "Z", "X", "f(A)"]));
                match rng.usize(..6) {
                    0 => format!("call(r{callee}(T), {sum}, {result})"),
                    _ => format!("r{callee}(T, {sum}, {result})"),
                }
            };
            let rest = match rng.usize(..6) {
                0 => format!("{}, B = R", call(rng, "R")),
                1 => format!("{}, !, {}", call(rng, "Z"), call(rng, "R")),
                2 => format!("( {} -> B = R ; R = none )", call(rng, "R")),
                _ => call(rng, "R"),
            };
            text += &format!("r{level}([{item}|T], A, {result}) :- {guard}, {rest}.\n");
        }
    }
    text
}

#[test]
fn programs_that_recurse() {
    let items =
        ["1", "2", "3", "1", "a", "f(1)", "f(_V)", "g(2,_W)", "_V", "_W", "_", "[a]", "2.5"];
    for seed in seeds(20) {
        let mut rng = Rng::with_seed(seed);
        let program = recursive_program(&mut rng);
        // Later goals have more kinds of item, which the code for earlier ones has not seen.
        let goal = |at: usize| {
            let known = &items[..(3 + at / 2).min(items.len())];
            let list: Vec<&str> = (0..rng.usize(..6)).map(|_| pick(&mut rng, known)).collect();
            let (first, start) =
                (pick(&mut rng, &["true", "true", "freeze(_V, true)"]), pick(&mut rng, known));
            format!(
                "{first}, between(1, 4, _), r{}([{}], {start}, _)",
                at % PREDICATES,
                list.join(",")
            )
        };
        compare(seed, &program, &(0..32).map(goal).collect::<Vec<_>>());
    }
}

#[test]
fn arithmetic_at_the_edges() {
    let numbers = "0, 1, -1, 2, -2, 3, 7, -7, 16, 59, 60, 64, 1000000007, -4294967296, \
        576460752303423487, 576460752303423486, -576460752303423488, -576460752303423487, \
        288230376151711744, 576460752303423488, 0.0, -0.0, 1.5, -2.5, 1.0e308, inf, nan, a";
    let binary =
        ["+", "-", "*", "/", "//", "mod", "rem", "<<", ">>", "/\\", "\\/", "xor", "min", "max"];
    let constants = ["1", "-3", "7", "8", "10", "59", "576460752303423487", "-576460752303423488"];
    let mut bodies: Vec<String> = Vec::new();
    for name in binary {
        bodies.extend(["Y"].iter().chain(&constants).map(|it| format!("Z is {name}(X, {it})")));
    }
    bodies.extend(["-", "abs", "float", "sqrt", "+"].map(|name| format!("Z is {name}(X)")));
    for name in ["<", "=<", "=:=", "=\\=", ">=", ">", "@<", "@>=", "==", "\\=="] {
        bodies.extend(["Y", "1"].map(|it| format!("( X {name} {it} -> Z = yes ; Z = no )")));
    }
    let mut program = format!(
        ":- style_check(-singleton).
         value(X) :- member(E, [{numbers}]), ( atom(E), E \\== a -> X is E ; X = E ).\n"
    );
    let mut goals = Vec::new();
    for (at, body) in bodies.iter().enumerate() {
        program += &format!("f{at}(X, Y, Z) :- {body}.\n");
        let second = match (body.contains('Y'), body.contains("<<") || body.contains(">>")) {
            (true, true) => "between(-2, 65, _Y)",
            (true, false) => "value(_Y)",
            (false, true) if body.contains("5764") => continue,
            (false, _) => "between(1, 3, _Y)",
        };
        goals.push(format!("value(_X), {second}, catch(f{at}(_X, _Y, _Z), error(_Z, _), true)"));
    }
    compare(0, &program, &goals);
}
