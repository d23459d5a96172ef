//! Rust values held as terms.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use caprolog::{Engine, Error, Object, Result, Term, View};

use crate::support::{check_on, first, outcome};

/// Each holds the count that `living` reads.
struct Thing(u32, #[expect(dead_code)] Arc<()>);

fn engine() -> (Engine, impl Fn() -> usize) {
    let (mut engine, token) = (Engine::new(), Arc::new(()));
    let weak = Arc::downgrade(&token);
    let thing = move |n: u32| Object(Arc::new(Thing(n, weak.upgrade().unwrap())));
    engine.define("thing", 2, thing).unwrap();
    engine.define("text", 2, |text: String| Object(Arc::new(text))).unwrap();
    engine.define("value", 2, |thing: Object<Thing>| thing.0.0).unwrap();
    engine.define("same", 2, |thing: Object<Thing>| thing).unwrap();
    (engine, move || Arc::strong_count(&token) - 1)
}

#[test]
fn objects_have_identity_and_cannot_be_forged() {
    let refusal =
        |culprit| format!("throws type_error('{}',{culprit})", std::any::type_name::<Thing>());
    let (mut engine, _living) = engine();
    check_on(
        &mut engine,
        &[
            ("thing(7, _T), atomic(_T), same(_T, _U), _T == _U, value(_U, N)", "N = 7"),
            ("thing(7, _T), thing(7, _T)", "false"),
            ("thing(2, _A), text(a, _B), thing(1, _C), msort([_C, _A, _B], [_A, _B, _C])", "true"),
            ("findall(_T, thing(3, _T), [_U]), assertz(kept(_U)), kept(_V), value(_V, N)", "N = 3"),
            (
                "thing(1, _T), format(atom(_A), '~w', [_T]), _A \\== _T, \\+ catch(value(_A, _), _, fail)",
                "true",
            ),
            (
                "thing(1, _T), format(atom(_A), '~q', [_T]), catch(term_to_atom(_U, _A), _, true), _U == _T",
                "false",
            ),
            ("value(7, _)", &refusal("7")),
            ("value(_, _)", "throws instantiation_error"),
            (
                "text(a, _T), catch(value(_T, _), error(type_error(_, _C), _), true), _C == _T",
                "true",
            ),
            (
                "thing(1, _T), catch((text(_T, _), fail), error(type_error(atom, _), _), true)",
                "true",
            ),
        ],
    );
}

#[test]
fn an_object_crosses_engines_as_itself() -> Result<()> {
    let (older, younger) = (Arc::new(2_u8), Arc::new(1_u8));
    let [a, b, again] = [&older, &younger, &older].map(|it| Term::from(Object(Arc::clone(it))));
    assert_eq!((a.view(), &a, a.cmp(&b)), (View::Object("u8"), &again, std::cmp::Ordering::Less));
    let items = vec![b, Term::atom("z"), again, Term::atom("!"), a];
    let goal = Term::compound("sort", [Term::list(&items[..]), Term::var("L")]);
    let answer = first(&mut Engine::new(), goal);
    let sorted: Vec<Term> = answer.get("L")?;
    assert_eq!(sorted, Vec::from_iter(std::collections::BTreeSet::from_iter(items)));
    assert!(Arc::ptr_eq(&<Object<u8> as caprolog::FromTerm>::from_term(&sorted[1])?.0, &older));
    assert!(matches!(answer.get::<Object<u8>>("L"), Err(Error::Convert(_))));
    Ok(())
}

#[test]
fn an_engine_lets_go_at_the_end_of_the_query_unless_something_holds_on() {
    let (mut engine, living) = engine();
    for (goal, expected) in [
        ("thing(1, _), findall(_T, thing(2, _T), _)", 0),
        ("thing(1, _T), throw(_T)", 0),
        ("thing(1, _T), call_cleanup(member(_, [1]), throw(_T))", 0),
        ("thing(1, _T), nb_setval(other, f(x)), atomic(_T)", 0),
        ("thing(1, _T), nb_setval(key, f(_T)), thing(2, _U), assertz(kept(_U)), thing(3, _)", 2),
        ("nb_getval(key, f(_T)), value(_T, 1), kept(_U), value(_U, 2)", 2),
        ("nb_setval(key, none)", 1),
        ("thing(4, _T), snapshot((retract(kept(_)), assertz(kept(_T))))", 1),
        ("thing(5, _T), retract(kept(_)), assertz(kept(_T))", 1),
        ("kept(_T), assertz((rule(N) :- value(_T, N))), retract(kept(_))", 1),
        ("forall(between(1, 30, _), rule(5))", 1),
        ("retractall(rule(_))", 0),
        ("thing(6, _T), recorda(key, _T)", 1),
        ("recorded(key, _T, _R), value(_T, 6), erase(_R)", 0),
    ] {
        assert_ne!(outcome(&mut engine, goal), "false", "{goal}");
        assert_eq!(living(), expected, "{goal}");
    }
}

#[test]
fn a_collection_frees_objects_and_a_fork_shares_them() -> Result<()> {
    let (mut engine, living) = engine();
    let (living, most) = (Arc::new(living), Arc::new(AtomicUsize::new(0)));
    let (count, noted) = (Arc::clone(&living), Arc::clone(&most));
    engine.define("note", 0, move || _ = noted.fetch_max(count(), Ordering::Relaxed))?;
    engine.once(
        "thing(1, _T), assertz(kept(_T)), forall(between(1, 40000, _), (thing(0, _), note))",
    )?;
    assert!(most.load(Ordering::Relaxed) < 20_000);

    let mut fork = engine.fork();
    check_on(&mut engine, &[("retract(kept(_))", "true")]);
    check_on(&mut fork, &[("kept(_T), value(_T, N)", "N = 1")]);
    assert_eq!(living(), 1);
    drop(fork);
    assert_eq!(living(), 0);
    Ok(())
}
