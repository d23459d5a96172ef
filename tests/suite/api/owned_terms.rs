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

/// The same list as one block, as cells, and as blocks and cells by turns.
#[test]
fn a_list_is_the_same_however_it_was_made() {
    use std::hash::BuildHasher;
    let (mut engine, mut random) = (Engine::new(), fastrand::Rng::with_seed(1));
    let cells = |items: &[Term], tail: Term| {
        items.iter().rfold(tail, |tail, head| Term::compound(".", [head.clone(), tail]))
    };
    let (hasher, nil) = (std::hash::RandomState::new(), Term::atom("[]"));
    let mut earlier = (Vec::new(), nil.clone());
    for _ in 0..200 {
        let item = |n: u8| if n == 0 { Term::list([1, 2, 3]) } else { Term::from(1) };
        let items: Vec<Term> = (0..random.usize(..90)).map(|_| item(random.u8(..30))).collect();
        let (front, back) = items.split_at(random.usize(..=items.len()));
        let plain = cells(&items, nil.clone());
        let goal = engine.prepare("append(Front, Back, Whole), append(Whole, _, Open)").unwrap();
        let answer =
            first(&mut engine, goal.bind("Front", front).bind("Back", back).bind("Open", &plain));
        for made in
            [Term::list(&items[..]), cells(front, Term::list(back)), answer.get("Whole").unwrap()]
        {
            assert_eq!((&made, hasher.hash_one(&made)), (&plain, hasher.hash_one(&plain)));
            assert_eq!(made.view(), View::List(items.iter().collect()));
            assert_eq!(made.cmp(&earlier.1), items.cmp(&earlier.0));
        }
        let partial = cells(&items, Term::var("T"));
        let goal = Term::compound("=", [Term::var("X"), partial.clone()]);
        assert_eq!(first(&mut engine, goal).get::<Term>("X").unwrap(), partial);
        earlier = (items.clone(), Term::list(items));
    }
}

#[test]
fn lists_keep_their_shared_tails() {
    let mut engine = Engine::builder().memory_limit(32 << 20).build();
    let program = "tails([], []). tails(L, [L|Ls]) :- L = [_|T], tails(T, Ls).
        doubled(0, []) :- !. doubled(N, [T|T]) :- M is N - 1, doubled(M, T).";
    engine.consult_str("tails.pl", program).unwrap();
    let goal = "numlist(1, 20000, _L), tails(_L, Down), reverse(Down, Up), doubled(300, D)";
    let (answer, again) = (first(&mut engine, goal), first(&mut engine, goal));
    let tails: Vec<Term> = answer.get("Down").unwrap();
    assert_eq!(tails[19_970], Term::list(19_971..=20_000));
    assert!(answer == again);
}
