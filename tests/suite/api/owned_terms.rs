//! Terms that the host owns: their views, their order, and extreme shapes.

use std::collections::HashSet;

use caprolog::{Engine, FromTerm, IntoTerm, Pair, Term, View};

use crate::support::{engine_with, first, on_small_stack, outcome};

fn parse(text: &str) -> Term {
    first(&mut Engine::new(), format!("T = ({text})")).get("T").unwrap()
}

#[test]
fn views_tell_every_kind_apart() {
    let one = Term::from(1);
    assert_eq!(parse("X").view(), View::Var("X"));
    assert_eq!(parse("'a b'").view(), View::Atom("a b"));
    assert_eq!(parse("\"a\"").view(), View::String("a"));
    assert_eq!(parse("-9223372036854775808").view(), View::Integer(i64::MIN));
    assert_eq!(Term::from(u64::MAX).view(), View::BigInteger(u64::MAX.to_string()));
    assert_eq!(parse("-2r6").view(), View::Rational((-1).into(), 3.into()));
    assert_eq!(parse("1.5").view(), View::Float(1.5));
    assert_eq!(parse("[]").view(), View::List(vec![]));
    assert_eq!(parse("[1]").view(), View::List(vec![&one]));
    assert_eq!(parse("[1|1]").view(), View::Compound(".", &[one.clone(), one]));
    assert_eq!(parse("f()").view(), View::Compound("f", &[]));
}

#[test]
fn terms_survive_a_trip_through_an_engine() {
    let mut engine = Engine::new();
    let same = engine.prepare("In = Out").unwrap();
    for term in [
        Term::from(i128::MIN),
        Term::from(1i64 << 60),
        Term::from(-0.0),
        Term::atom(""),
        Term::atom("nul\0 and 'é'\n"),
        Term::string("text"),
        vec![Pair("a", [true]), Pair("b", [false])].into_term(),
        Term::compound("", []),
    ] {
        assert_eq!(first(&mut engine, same.bind("In", &term)).get::<Term>("Out").unwrap(), term);
        assert_eq!(parse(&term.to_string()), term);
    }
}

#[test]
fn a_term_can_be_a_goal() {
    let [x, any] = [Term::var("X"), Term::var("_")];
    let left = Term::list([x.clone(), x, any.clone(), any]);
    let goal = Term::compound("=", [left, Term::list([1, 1, 2, 3])]);
    assert_eq!(outcome(&mut Engine::new(), &goal), "X = 1");
}

#[test]
fn the_order_is_that_of_the_engine() {
    let goal = "L = [g(a), f(a, a), f(b), b, \"z\", 2, 2.0, 1r2, 100000000000000000000, [], [a]], msort(L, S)";
    let answer = first(&mut Engine::new(), goal);
    let mut terms: Vec<Term> = answer.get("L").unwrap();
    terms.sort();
    assert_eq!(terms, answer.get::<Vec<Term>>("S").unwrap());
    let distinct: HashSet<Term> =
        terms.iter().map(|it| parse(&it.to_string())).chain(terms.clone()).collect();
    assert_eq!(distinct.len(), terms.len());
}

#[test]
fn floats_are_range_checked() {
    assert!(f32::from_term(&Term::from(1e300)).is_err());
    assert!(f64::from_term(&parse(&"9".repeat(400))).is_err());
    assert_eq!(f32::from_term(&Term::from(f64::INFINITY)).unwrap(), f32::INFINITY);
}

#[test]
fn deep_terms_need_no_stack() {
    const DEPTH: usize = 100_000;
    on_small_stack(|| {
        let mut engine = Engine::new();
        let same = engine.prepare("In = Out").unwrap();
        let wrap = |inner, _| Term::compound("f", [inner, Term::from(0)]);
        for term in [(0..DEPTH).fold(Term::from(0), wrap), Term::list(0..DEPTH)] {
            let copy: Term = first(&mut engine, same.bind("In", &term)).get("Out").unwrap();
            assert!(copy == term.clone());
            assert!(format!("{copy:?}").len() > DEPTH);
            assert!(i64::from_term(&copy).unwrap_err().to_string().len() < 400);
        }
    });
}

#[test]
fn shared_subterms_stay_shared() {
    let mut engine = engine_with("dag(0, leaf) :- !. dag(N, f(T, T)) :- M is N - 1, dag(M, T).");
    let [a, b] = [(); 2].map(|()| first(&mut engine, "dag(100, T)").get::<Term>("T").unwrap());
    assert!(HashSet::from([a.clone()]).contains(&b));
    assert!(a.to_string().ends_with("..."));
    first(&mut engine, Term::compound("dag", [100.into(), a]));
}
