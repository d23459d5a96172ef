//! What a binding for another language needs: big numbers, and arities known only at run time.

use caprolog::{Engine, Error, Limit, Result, Solutions, Term, View};

use crate::support::check_on;

#[test]
fn big_numbers_equal_those_that_prolog_makes() -> Result<()> {
    let mut engine = Engine::new();
    let mut value = |text: &str| engine.once(format!("X is {text}"))?.unwrap().get::<Term>("X");
    assert_eq!(Term::integer("-18446744073709551616")?, value("-(2**64)")?);
    assert_eq!(Term::integer("+007")?.view(), View::Integer(7));
    for text in ["", "-", "1.0", "1_000", " 1", "0x10", "1r3"] {
        assert!(matches!(Term::integer(text), Err(Error::Convert(_))), "{text}");
    }
    for text in ["2**63", "-(2**63) - 1", "2**127", "-(2**128)", "-(2**135)", "-(7**99)"] {
        let big = value(text)?;
        assert_eq!(Term::integer_from_bytes(&big.big_integer_bytes().unwrap()), big, "{text}");
    }
    assert_eq!(Term::integer_from_bytes(&[0, 0xff]), Term::from(-256));
    assert_eq!(Term::from(1).big_integer_bytes(), None);

    let fraction = |a: i32, b: i32| Term::rational(&a.into(), &b.into());
    assert_eq!(fraction(2, -6)?, value("-1 rdiv 3")?);
    assert_eq!(fraction(6, 2)?.view(), View::Integer(3));
    assert!(fraction(1, 0).is_err() && Term::rational(&0.5.into(), &1.into()).is_err());
    Ok(())
}

#[test]
fn untyped_predicates_succeed_fail_and_throw() -> Result<()> {
    let mut engine = Engine::new();
    engine.define_untyped("pack", 10, 1, |_, all| Ok(Solutions::Value(Term::list(all))))?;
    engine.define_untyped("never", 0, 0, |_, _| Ok(Solutions::None))?;
    engine.define_untyped("short", 0, 2, |_, _| Ok(Solutions::One(vec![1.into()])))?;
    engine.define_untyped("raise", 1, 0, |_, all| Err(Error::Exception(all[0].clone())))?;
    engine.define_untyped("doubles", 1, 1, |_, all| {
        let mut rest = <Vec<Term> as caprolog::FromTerm>::from_term(&all[0])?.into_iter();
        Ok(Solutions::Many(Box::new(move |context| {
            let Some(item) = rest.next() else { return Ok(None) };
            let goal = Term::compound("plus", [item.clone(), item, Term::var("N")]);
            Ok(Some(vec![context.query(goal)?.next().unwrap()?.get("N")?]))
        })))
    })?;
    check_on(
        &mut engine,
        &[
            ("pack(1, 2, 3, 4, 5, 6, 7, 8, 9, X, L), X = z", "X = z, L = [1,2,3,4,5,6,7,8,9,z]"),
            ("never", "false"),
            (
                "catch(short(_, _), error(E, _), true)",
                "E = host_error('expected 2 results, found 1')",
            ),
            ("catch(raise(oops), E, true)", "E = oops"),
            ("findall(_N, doubles([1, 2, 3], _N), L)", "L = [2,4,6]"),
        ],
    );
    for (name, parameters) in [("atom_length", 2), ("wide", 100_000), ("wider", usize::MAX)] {
        let outcome = engine.define_untyped(name, parameters, 0, |_, _| Ok(Solutions::None));
        assert!(matches!(outcome, Err(Error::Define(_))), "{name}");
    }
    Ok(())
}

#[test]
fn an_untyped_predicate_can_end_the_query() -> Result<()> {
    let mut engine = Engine::new();
    engine.define_untyped("stop", 0, 0, |_, _| Err(Error::Interrupted))?;
    engine.define_untyped("late", 0, 0, |_, _| Err(Error::Limit(Limit::Time)))?;
    assert!(matches!(engine.once("catch(stop, _, true)"), Err(Error::Interrupted)));
    assert!(matches!(engine.once("catch(late, _, true)"), Err(Error::Limit(Limit::Time))));
    assert!(engine.once("true")?.is_some());
    Ok(())
}
