//! Several open queries on one engine, parameters beside text, and the host's watch.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use caprolog::{Context, Engine, Error, Limit, Query, Result, Slice, Suspended, Term};

use crate::support::{check_on, error_of, first};

/// The next answer or error as text, and the rest.
fn pull(mut query: Query<'_>) -> (String, Suspended) {
    let text = match query.next() {
        Some(item) => item.map_or_else(|error| error.to_string(), |it| it.to_string()),
        None => "false".into(),
    };
    (text, query.suspend())
}

/// Each query counts, in a loop that makes garbage, and must see what any other last set.
#[test]
fn queries_interleave_as_plain_counters_do() -> Result<()> {
    let program = "
        count(Name, N, Last) :- between(1, 6, N), atom_concat(Name, N, Mine), b_setval(own, Mine),
            nb_getval(last, f(Last)), nb_setval(last, f(Mine)), garbage_collect,
            garbage_collect_atoms, b_getval(own, Mine).";
    for seed in 0..20 {
        let (mut engine, mut random) = (Engine::new(), fastrand::Rng::with_seed(seed));
        engine.consult_str("count.pl", program)?;
        first(&mut engine, "nb_setval(last, f(none)), nb_setval(own, lasting)");
        let (mut open, mut last) = (Vec::new(), "none".to_string());
        for step in 0..60 {
            match random.u8(..10) {
                _ if open.is_empty() || random.u8(..5) == 0 => {
                    let query = engine.query(format!("count(q{step}_, N, Last)"))?;
                    open.push((step, 0, query.suspend()));
                }
                0 => drop(open.swap_remove(random.usize(..open.len()))),
                1 => engine.resume(open.swap_remove(random.usize(..open.len())).2).cut()?,
                2 => {
                    let goal = "nb_getval(last, f(L)), nb_getval(own, lasting)";
                    assert_eq!(first(&mut engine.fork(), goal).get::<String>("L")?, last);
                    assert_eq!(first(&mut engine, goal).get::<String>("L")?, last);
                }
                _ => {
                    let (name, count, query) = open.swap_remove(random.usize(..open.len()));
                    let (text, query) = pull(engine.resume(query));
                    if count == 6 {
                        assert_eq!(text, "false");
                        continue;
                    }
                    assert_eq!(text, format!("N = {}, Last = {last}", count + 1), "seed {seed}");
                    last = format!("q{name}_{}", count + 1);
                    open.push((name, count + 1, query));
                }
            }
        }
    }
    Ok(())
}

#[test]
fn a_suspended_query_keeps_its_view_and_its_limits() -> Result<()> {
    let mut engine = Engine::new();
    engine.consult_str("p.pl", ":- dynamic d/1. d(1). d(2). s(a). s(b).")?;
    let (_, query) = pull(engine.query("s(S), d(D)")?);
    first(&mut engine, "retractall(d(_))");
    engine.consult_str("p.pl", ":- dynamic d/1. d(3). s(c).")?;
    first(&mut engine, "garbage_collect, garbage_collect_atoms");
    let rest: Vec<_> = engine.resume(query).map(|it| it.unwrap().to_string()).collect();
    assert_eq!(rest, ["S = a, D = 2", "S = b, D = 3"]);

    let mut query = engine.query("repeat")?.inference_limit(100).suspend();
    let mut texts = vec![String::new(); 200];
    for text in &mut texts {
        first(&mut engine, "numlist(1, 50, _L), foldl(plus, _L, 0, _)");
        (*text, query) = pull(engine.resume(query));
    }
    assert_eq!(texts[20], "true");
    assert!(texts.contains(&Error::Limit(Limit::Inferences).to_string()));
    Ok(())
}

#[test]
fn a_query_that_is_dropped_misplaced_or_pending_ends() -> Result<()> {
    let mut engine = Engine::new();
    let goal = "call_cleanup(repeat, assertz(cleaned))";
    let (_, query) = pull(engine.query(goal)?);
    check_on(&mut engine, &[("current_predicate(cleaned/0)", "false")]);
    let (text, _) = pull(Engine::new().resume(query));
    assert!(text.contains("another engine"), "{text}");
    check_on(&mut engine, &[("retract(cleaned)", "true")]);

    let mut query = engine.query("repeat, fail")?;
    assert!(query.step(Slice::Inferences(10)).is_pending());
    let query = query.suspend();
    assert!(matches!(engine.resume(query).next(), Some(Err(Error::Interrupted))));
    Ok(())
}

#[test]
fn a_suspended_query_keeps_its_view_across_a_restore() -> Result<()> {
    let (mut engine, mut state) = (Engine::new(), Vec::new());
    engine.assert_rows("p", [[Term::from(0)]])?;
    engine.save(&mut state)?;
    engine.assert_rows("p", [1, 2].map(|it| [Term::from(it)]))?;
    let (_, query) = pull(engine.query("p(X)")?);
    assert!(engine.restore(&state[..state.len() - 1]).is_err());
    engine.restore(state.as_slice())?;
    check_on(&mut engine, &[("garbage_collect_clauses, findall(_X, p(_X), L)", "L = [0]")]);
    let rest = engine.resume(query).map(|it| it?.get("X")).collect::<Result<Vec<i64>>>()?;
    assert_eq!(rest, [1, 2]);
    Ok(())
}

#[test]
fn of_many_open_queries_only_the_dropped_ones_are_cut() -> Result<()> {
    let (mut engine, mut open) = (Engine::new(), Vec::new());
    for n in 0..100 {
        let goal = format!("call_cleanup((repeat, N = {n}), assertz(cleaned({n})))");
        open.push((n, pull(engine.query(goal)?).1));
    }
    open.retain(|it| it.0 % 2 == 1);
    for _ in 0..2 {
        check_on(&mut engine, &[("aggregate_all(sum(_N), cleaned(_N), Sum)", "Sum = 2450")]);
        for (n, query) in std::mem::take(&mut open) {
            let (text, rest) = pull(engine.resume(query));
            assert_eq!(text, format!("N = {n}"));
            open.push((n, rest));
        }
    }
    Ok(())
}

#[test]
fn a_query_passes_between_the_host_and_its_predicates() -> Result<()> {
    let (mut engine, slot) = (Engine::new(), Arc::new(Mutex::new(None)));
    let shared = slot.clone();
    engine.define_with("pull", 1, move |context: &mut Context| -> Result<String> {
        let (text, rest) = match shared.lock().unwrap().take() {
            Some(query) => pull(context.resume(query)),
            None => pull(context.query("between(1, 4, N)")?),
        };
        *shared.lock().unwrap() = Some(rest);
        Ok(text)
    })?;
    check_on(&mut engine, &[("pull(A), pull(B)", "A = 'N = 1', B = 'N = 2'")]);
    let (text, rest) = pull(engine.resume(slot.lock().unwrap().take().unwrap()));
    assert_eq!(text, "N = 3");
    *slot.lock().unwrap() = Some(rest);
    check_on(&mut engine, &[("pull(A), pull(B)", "A = 'N = 4', B = false")]);
    Ok(())
}

#[test]
fn text_takes_parameters() -> Result<()> {
    let mut engine = Engine::new();
    let dict = Term::try_dict(Term::atom("t"), [(7.into(), "seven".into())])?;
    let open = Term::compound("f", [Term::var("V")]);
    let parameters = [("A", 0.into()), ("A", 1.into()), ("D", dict), ("T", open)];
    let answer = first(&mut engine, ("T = f(A), X = D.get(7)", &parameters[..]));
    assert_eq!(answer.to_string(), "T = f(1), X = seven");
    assert!(matches!(error_of(&mut engine, ("true", &parameters[..])), Error::UnknownVariable(_)));
    assert!(Term::try_dict(Term::atom("t"), [(i64::MAX.into(), 1.into())]).is_err());

    // The same text again, after each thing that could outdate its parse.
    let sum = ("T = f(N + 1 + \"a\", fresh_atom)", &[("N", Term::from(0))][..]);
    for (change, expected) in [
        ("true", "T = f(0+1+\"a\",fresh_atom)"),
        ("garbage_collect_atoms, atom_concat(a, b, _)", "T = f(0+1+\"a\",fresh_atom)"),
        ("op(500, xfy, +)", "T = f(0+(1+\"a\"),fresh_atom)"),
        ("set_prolog_flag(double_quotes, atom)", "T = f(0+(1+a),fresh_atom)"),
    ] {
        first(&mut engine, change);
        assert_eq!(first(&mut engine, sum).to_string(), expected);
    }

    let answer = first(&mut engine, "A = f(1), B = A, C = f(1)");
    let addresses: Vec<_> = answer.iter().map(|it| it.1.address().unwrap()).collect();
    assert!(addresses[0] == addresses[1] && addresses[0] != addresses[2]);
    Ok(())
}

#[test]
fn the_watch_sees_unbuffered_output_and_interrupts() {
    struct Counter(Arc<AtomicUsize>);

    impl Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.fetch_add(bytes.len(), Ordering::Relaxed);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let written = Arc::new(AtomicUsize::new(0));
    let builder = Engine::builder().output(Counter(written.clone())).unbuffered();
    let has_written = move || written.swap(0, Ordering::Relaxed) > 0;
    let builder = builder.interrupt_if(Duration::from_millis(1), has_written);
    let mut engine = builder.time_limit(Duration::from_secs(60)).build().fork();
    for goal in ["write(a), catch((repeat, fail), _, true)", "write(a), sleep(1000)"] {
        assert!(matches!(error_of(&mut engine, goal), Error::Interrupted), "{goal}");
    }
    first(&mut engine, "sleep(0.01)");
}
