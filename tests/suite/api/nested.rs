//! Host predicates that query the engine that calls them.

use std::time::Duration;

use caprolog::{Context, Engine, Error, Limit, Result, Slice, Term};

use super::slices::stepped;
use crate::support::{check_on, engine_with, outcome};

const PROGRAM: &str = "
    :- dynamic fact/1.
    :- table reach/1.
    down(0) :- !.
    down(N) :- M is N - 1, all(down(M), _, [_]).
    reach(0).
    reach(N) :- reach(M), M < 3, all(succ(M, X), X, [N]).
    churn :- forall(between(1, 2000, N), atom_concat(fresh, N, _)), garbage_collect, garbage_collect_atoms.
";

fn engine() -> Engine {
    let mut engine = engine_with(PROGRAM);
    let all = |context: &mut Context, goal: Term, template: Term| -> Result<Vec<Term>> {
        let goal = Term::compound(",", [goal, Term::compound("=", [Term::var("It"), template])]);
        context.query(goal)?.map(|answer| answer?.get("It")).collect()
    };
    let ignoring = |context: &mut Context, goal: String| {
        let _ = context.query(goal).map(|mut query| query.next());
        let _ = context.query("assertz(fact(after))").map(|mut query| query.next());
    };
    let leaking = |context: &mut Context, goal: String| {
        let mut query = context.query(goal).unwrap();
        query.next();
        std::mem::forget(query);
    };
    engine.define_with("all", 3, all).unwrap();
    engine.define_with("ignoring", 1, ignoring).unwrap();
    engine.define_with("leaking", 1, leaking).unwrap();
    engine.define("boom", 0, || -> bool { panic!("boom") }).unwrap();
    engine
}

#[test]
fn a_nested_query_sees_the_clauses_and_binds_nothing() {
    check_on(
        &mut engine(),
        &[
            ("assertz(fact(1)), all(fact(X), X, L), var(X)", "L = [1]"),
            ("fact(X), all(assertz(fact(2)), x, _)", "X = 1"),
            (
                "\\+ (transaction((assertz(fact(3)), all(fact(3), x, [x]), fail))), \\+ fact(3)",
                "true",
            ),
            ("with_output_to(atom(A), (write(a), all(write(b), x, _), write(c)))", "A = abc"),
            ("catch(all(throw(ball), x, _), B, true)", "B = ball"),
            ("atom_concat(only, here, _A), all(churn, x, _), atom_length(_A, N)", "N = 8"),
            ("aggregate_all(count, reach(_), N)", "N = 4"),
            ("all(nb_setval(key, 1), x, _), all(nb_current(key, V), V, L)", "L = []"),
            ("leaking('call_cleanup(member(_, [1, 2]), assertz(fact(cut)))'), fact(cut)", "true"),
            ("ignoring('a b'), fact(after)", "true"),
            ("down(32)", "true"),
            ("down(33)", "throws resource_error(nested_queries)"),
        ],
    );
}

#[test]
fn what_stops_a_nested_query_stops_the_outer_one() -> Result<()> {
    let mut engine = engine();
    let stop = engine.interrupt_handle();
    engine.define("stop", 0, move || stop.interrupt())?;
    check_on(
        &mut engine,
        &[
            ("catch(ignoring('halt(3)'), _, true)", "the program halted with status 3"),
            ("ignoring('stop, repeat, fail')", "the query was interrupted"),
            ("ignoring('ignoring(boom)')", "a host predicate panicked: boom"),
            ("fact(after)", "false"),
            ("call_with_time_limit(0.02, ignoring('repeat, fail'))", "throws time_limit_exceeded"),
            (
                "call_with_inference_limit(ignoring('repeat, fail'), 500, R)",
                "R = inference_limit_exceeded",
            ),
        ],
    );
    let endless = "ignoring('repeat, fail')";
    let counted = engine.query(endless)?.inference_limit(5000).next();
    assert!(matches!(counted, Some(Err(Error::Limit(Limit::Inferences)))));
    let timed = engine.query(endless)?.time_limit(Duration::from_millis(10)).next();
    assert!(matches!(timed, Some(Err(Error::Limit(Limit::Time)))));

    engine.define_with("greedy", 0, |context: &mut Context| {
        context.query("repeat, fail").unwrap().inference_limit(u64::MAX).next();
    })?;
    let counted = engine.query("greedy")?.inference_limit(5000).next();
    assert!(matches!(counted, Some(Err(Error::Limit(Limit::Inferences)))));
    assert_eq!(outcome(&mut engine, "down(3)"), "true");
    Ok(())
}

#[test]
fn no_slice_ends_inside_a_nested_query() {
    let mut query =
        engine().into_query("all((between(1, 3000, _X), _X > 2999, sleep(0.001)), _X, L)");
    let (item, pauses) = stepped(&mut query, Slice::Inferences(100));
    assert_eq!(item.unwrap().unwrap().to_string(), "L = [3000]");
    assert!(pauses <= 1);
}

#[test]
fn nested_queries_share_the_memory_limit() -> Result<()> {
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    engine.define_with("ask", 1, |context: &mut Context, goal: String| -> Result<bool> {
        Ok(context.query(goal)?.next().transpose()?.is_some())
    })?;
    check_on(
        &mut engine,
        &[
            ("ask('numlist(1, 300000, _)')", "true"),
            (
                "numlist(1, 300000, _L), ask('numlist(1, 300000, _M), length(_M, _)'), length(_L, _)",
                "throws resource_error(memory)",
            ),
        ],
    );
    Ok(())
}
