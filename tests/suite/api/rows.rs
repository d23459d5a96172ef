//! `assert_all`, and writes to rows that forks share.

use caprolog::{Engine, Error, Term};

use crate::support::{check_on, engine_with, first};

fn row(key: impl Into<Term>, value: impl Into<Term>) -> Term {
    Term::compound("row", [key.into(), value.into()])
}

#[test]
fn assert_all_takes_terms_results_and_options() {
    let mut engine = engine_with(":- dynamic row/2. :- table t/1. t(X) :- row(X, _). fixed(1).");
    check_on(&mut engine, &[("t(_)", "false")]);
    assert_eq!(engine.assert_all([Some(row(1, 1)), None]).unwrap(), 1);
    check_on(&mut engine, &[("t(X)", "X = 1")]);
    let error = engine.assert_all([Ok(row(2, 2)), Err("no row"), Ok(row(3, 3))]).unwrap_err();
    assert!(matches!(error, Error::Convert(text) if text == "no row"));
    let fixed = Term::compound("fixed", [Term::from(2)]);
    let error = engine.assert_all([row(4, 4), fixed, row(5, 5)]).unwrap_err();
    assert!(error.to_string().contains("permission_error(modify,static_procedure,fixed/1)"));
    assert!(matches!(engine.assert_all([(1, 2)]), Err(Error::Convert(_))));
    check_on(&mut engine, &[("row(X, _)", "X = 1 ; X = 2 ; X = 4")]);
}

#[test]
fn assert_all_stops_at_the_memory_limit() {
    let mut engine = Engine::builder().memory_limit(4 << 20).build();
    let error = engine.assert_all((0..).map(|n: i64| row(n, n))).unwrap_err();
    assert!(error.to_string().contains("resource_error"), "{error}");
    check_on(&mut engine, &[("retractall(row(_, _))", "true"), ("assertz(row(1, 1))", "true")]);
}

#[test]
fn many_atoms_keep_their_names_through_forks_and_collections() {
    let name = |n: usize| Term::atom(format!("{}{n}", "é".repeat(n % 12)));
    let mut parent = Engine::new();
    parent.assert_all((0..30_000).map(|n| row(n, name(n)))).unwrap();
    let mut fork = parent.fork();
    first(&mut fork, "forall(between(20000, 29000, _N), retract(row(_N, _))), garbage_collect");
    first(&mut fork, "garbage_collect_atoms");
    fork.assert_all((40_000..50_000).map(|n| row(n, name(n)))).unwrap();
    let check = "row(N, _A), atom_length(_A, Length), atom_codes(_A, _C), atom_codes(_A, _C)";
    let check = parent.prepare(check).unwrap();
    for (engine, range) in [(&mut parent, 19_000..30_000), (&mut fork, 40_000..50_000)] {
        for n in range.step_by(97) {
            assert_eq!(first(engine, row(Term::var("N"), name(n))).get::<usize>("N").unwrap(), n);
            let length: usize = first(engine, check.bind("N", n)).get("Length").unwrap();
            assert_eq!(length, n % 12 + 5);
        }
    }
}

#[test]
fn a_family_of_forks_changes_shared_rows_like_plain_copies() {
    let mut random = fastrand::Rng::with_seed(22);
    let rows: Vec<[u32; 2]> = (0..1500).map(|n| [n % 500, n]).collect();
    let mut engine = Engine::new();
    engine.assert_all(rows.iter().map(|&[key, value]| row(key, value))).unwrap();
    let mut family = vec![(engine, rows)];
    for step in 2000..8000 {
        let (at, key) = (random.usize(..family.len()), random.u32(..520));
        let (engine, rows) = &mut family[at];
        match random.u8(..24) {
            0..3 => {
                (first(engine, format!("assertz(row({key}, {step}))")), rows.push([key, step])).1
            }
            3..6 => {
                first(engine, format!("asserta(row({key}, {step}))"));
                rows.insert(0, [key, step]);
            }
            6..8 => {
                first(engine, format!("forall(retract(row({key}, _)), true)"));
                rows.retain(|it| it[0] != key);
            }
            8..10 => _ = first(engine, format!("snapshot(retractall(row({key}, _)))")),
            10..20 => {
                let found = first(engine, format!("findall(_V, row({key}, _V), L)"));
                let wanted: Vec<_> =
                    rows.iter().filter(|it| it[0] == key).map(|it| it[1]).collect();
                assert_eq!(found.get::<Vec<u32>>("L").unwrap(), wanted);
            }
            20..22 => {
                let [key, value] = rows[random.usize(..rows.len())];
                assert_eq!(first(engine, format!("row(K, {value})")).get::<u32>("K").unwrap(), key);
            }
            _ if family.len() < 5 => family.push((family[at].0.fork(), family[at].1.clone())),
            _ => {
                let (mut engine, rows) = family.swap_remove(at);
                let found = first(&mut engine, "findall(_V, row(_, _V), L)").get::<Vec<u32>>("L");
                assert!(found.unwrap().into_iter().eq(rows.iter().map(|it| it[1])));
            }
        }
    }
}
