//! Predicates written as Rust closures.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use caprolog::{Engine, Error, FromTerm, Pair, Result, Term};

use crate::support::{check_on, error_of, first};

#[test]
fn parameters_are_checked() -> Result<()> {
    let mut engine = Engine::new();
    engine.define("half", 2, |x: f64| x / 2.0)?;
    engine.define("byte", 1, |_: u8| ())?;
    engine.define("shout", 2, |text: String| text.to_uppercase())?;
    engine
        .define("total", 2, |all: Vec<Pair<String, i64>>| all.iter().map(|it| it.1).sum::<i64>())?;
    engine.define("flip", 2, |flag: bool| (!flag,))?;
    check_on(
        &mut engine,
        &[
            ("half(3, X), half(1r2, Y)", "X = 1.5, Y = 0.25"),
            ("half(4, 3.0)", "false"),
            ("half(_, _)", "throws instantiation_error"),
            ("half(a, _)", "throws type_error(number,a)"),
            ("catch(half(a, _), error(_, context(_:P, _)), true)", "P = half/2"),
            ("byte(255)", "true"),
            ("byte(256)", "throws representation_error(u8)"),
            ("byte(1.0)", "throws type_error(integer,1.0)"),
            ("shout(\"żó\", X)", "X = 'ŻÓ'"),
            ("shout(1, _)", "throws type_error(atom,1)"),
            ("total([a-1, b-2], X)", "X = 3"),
            ("total([a-1|_], _)", "throws instantiation_error"),
            ("total([a-_], _)", "throws instantiation_error"),
            ("total([a], _)", "throws type_error(pair,a)"),
            ("total(a, _)", "throws type_error(list,a)"),
            ("flip(true, X)", "X = false"),
        ],
    );
    Ok(())
}

#[test]
fn results_unify_fail_or_throw() -> Result<()> {
    let mut engine = Engine::new();
    engine.define("even", 1, |n: i64| n % 2 == 0)?;
    engine.define("divide", 4, |a: i64, b: i64| a.checked_div(b).map(|q| (q, a % b)))?;
    engine.define("parse", 2, |text: String| text.parse::<u8>().map_err(|_| "no byte"))?;
    engine.define("raise", 1, |ball: Term| Err::<(), _>(ball))?;
    engine.define("swap", 4, |a: Term, b: Term| (b, a))?;
    check_on(
        &mut engine,
        &[
            ("include(even, [1, 2, 3, 4], L)", "L = [2,4]"),
            ("divide(7, 2, Q, R)", "Q = 3, R = 1"),
            ("divide(7, 0, _, _)", "false"),
            ("divide(7, 2, X, X)", "false"),
            ("parse('12', N)", "N = 12"),
            ("parse(x, _)", "throws host_error('no byte')"),
            ("catch(raise(mine(1)), mine(X), true)", "X = 1"),
            ("swap(f(A, B), g(B), X, Y), A = 1, B = 2", "A = 1, B = 2, X = g(2), Y = f(1,2)"),
            ("freeze(A, fail), swap(A, b, _, Y), Y = 1", "false"),
            ("_X = f(_X), catch(raise(_X), error(type_error(T, _), _), true)", "T = acyclic_term"),
        ],
    );
    Ok(())
}

#[test]
fn a_type_of_the_host_can_be_a_parameter() -> Result<()> {
    struct Digit(u8);
    impl FromTerm for Digit {
        fn from_term(term: &Term) -> Result<Digit> {
            let digit = Some(u8::from_term(term)?).filter(|value| *value < 10);
            digit.map(Digit).ok_or_else(|| Error::Convert("a digit is below ten".into()))
        }
    }
    let mut engine = Engine::new();
    engine.define("digit", 2, |digit: Digit| digit.0)?;
    check_on(
        &mut engine,
        &[("digit(7, X)", "X = 7"), ("digit(_, _)", "throws instantiation_error")],
    );
    assert!(error_of(&mut engine, "digit(12, _)").to_string().contains("below ten"));
    Ok(())
}

#[test]
fn definitions_are_checked_and_replace_earlier_ones() -> Result<()> {
    let mut engine = Engine::new();
    assert!(matches!(engine.define("add", 2, |a: i64, b: i64| a + b), Err(Error::Define(_))));
    for name in ["atom_length", "is", ",", "call", "phrase", "format"] {
        assert!(matches!(engine.define(name, 2, |n: i64| n), Err(Error::Define(_))), "{name}");
    }
    engine.consult_str("user.pl", "twice(X) :- last(1, X).")?;
    engine.define("last", 2, |n: i64| n + 1)?;
    check_on(&mut engine, &[("twice(X)", "X = 2")]);
    engine.define("last", 2, |n: i64| n + 2)?;
    check_on(&mut engine, &[("twice(X)", "X = 3")]);
    Ok(())
}

#[test]
fn an_iterator_is_pulled_lazily_and_always_dropped() -> Result<()> {
    let pulled = Arc::new(AtomicUsize::new(0));
    let mut engine = Engine::new();
    let counter = pulled.clone();
    engine.define_many("count", 1, move || {
        let counter = counter.clone();
        std::iter::repeat_with(move || counter.fetch_add(1, Ordering::Relaxed))
    })?;
    engine.define("iterators", 1, {
        let pulled = Arc::downgrade(&pulled);
        move || pulled.strong_count() - 2
    })?;
    check_on(
        &mut engine,
        &[
            ("count(3), iterators(A), !, iterators(B)", "A = 1, B = 0"),
            ("catch((count(N), throw(at(N))), at(M), iterators(B))", "M = 4, B = 0"),
        ],
    );
    first(&mut engine, "count(_)");
    assert_eq!((pulled.load(Ordering::Relaxed), Arc::strong_count(&pulled)), (6, 2));
    Ok(())
}

#[test]
fn items_may_be_skipped_or_throw() -> Result<()> {
    let mut engine = Engine::new();
    engine.define_many("item", 2, || {
        [Ok(Some((1, "a"))), Ok(None), Ok(Some((2, "b"))), Err("end")]
    })?;
    engine.define_many("below", 2, |n: u32| 0..n)?;
    check_on(
        &mut engine,
        &[
            ("item(N, A)", "N = 1, A = a ; N = 2, A = b ; throws host_error(end)"),
            ("below(0, _)", "false"),
            ("call_cleanup(below(2, 1), Done = true)", "Done = true"),
        ],
    );
    Ok(())
}

#[test]
fn a_panic_ends_the_query_and_spares_the_engine() -> Result<()> {
    let mut engine = Engine::new();
    engine.define("boom", 1, |n: i64| assert!(n < 0, "boom {n}"))?;
    engine.define_many("fuse", 1, || (0..).inspect(|&n| assert!(n < 2, "fizz")))?;
    let error = error_of(&mut engine, "catch(boom(1), _, true)");
    assert!(matches!(error, Error::HostPanic(message) if message == "boom 1"));
    check_on(&mut engine, &[("fuse(N)", "N = 0 ; N = 1 ; a host predicate panicked: fizz")]);
    assert!(matches!(engine.consult_str("b.pl", ":- boom(2)."), Err(Error::HostPanic(_))));
    check_on(&mut engine, &[("boom(-1)", "true")]);
    Ok(())
}
