//! Loading, querying, parameters, input and output through the public interface.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use caprolog::{Access, Engine, Error, InterruptHandle, Pair, Prepared, Term};

use crate::support::{check, check_on, engine_with, error_of, first, outcome};

#[test]
fn public_types_cross_threads() {
    fn is_send<T: Send + 'static>() {}
    fn is_shared<T: Send + Sync + 'static>() {}
    is_send::<Engine>();
    is_shared::<(Error, Term, Prepared, InterruptHandle, caprolog::Answer)>();
}

#[test]
fn answers_name_their_variables() {
    check(&[
        ("member(X, [1, f(Y), 'A b']).", "X = 1 ; X = f(Y) ; X = 'A b'"),
        ("X = Y", "X = Y"),
        ("X = f(_A, _A, _)", "X = f(_G0,_G0,_G1)"),
        ("X = (a :- b)", "X = (a:-b)"),
        ("_X = f(_X)", "true"),
        ("X = f(X) ; true", "a cyclic term cannot be copied out of the engine"),
        ("X = 1 ; throw(oops) ; X = 2", "X = 1 ; throws oops"),
        ("1", "throws type_error(callable,1)"),
        ("_", "throws instantiation_error"),
    ]);
}

#[test]
fn answers_are_typed() {
    let answer = first(&mut Engine::new(), "N = 300, B is 2^100, L = [a-1, \"b\"-2.5], T = true");
    assert_eq!(answer.get::<u16>("N").unwrap(), 300);
    assert_eq!(answer.get::<f64>("N").unwrap(), 300.0);
    assert_eq!(answer.get::<u128>("B").unwrap(), 1 << 100);
    assert!(answer.get::<bool>("T").unwrap());
    let pairs: Vec<Pair<String, f64>> = answer.get("L").unwrap();
    assert_eq!(pairs, [Pair("a".into(), 1.0), Pair("b".into(), 2.5)]);
    assert!(matches!(answer.get::<u8>("N"), Err(Error::Convert(_))));
    assert!(matches!(answer.get::<i64>("B"), Err(Error::Convert(_))));
    assert!(matches!(answer.get::<String>("N"), Err(Error::Convert(_))));
    assert!(matches!(answer.get::<Term>("Z"), Err(Error::UnknownVariable(_))));
}

#[test]
fn a_query_is_lazy_and_its_drop_runs_cleanup_handlers() {
    let mut engine = Engine::builder().capture_output().build();
    drop(engine.query("write(never)").unwrap());
    let goal = "setup_call_cleanup(true, (between(1, inf, N), write(N)), write(done))";
    assert_eq!(engine.query(goal).unwrap().take(2).count(), 2);
    assert_eq!(engine.take_output(), "12done");

    let mut leaked = engine.query(goal).unwrap();
    leaked.next();
    std::mem::forget(leaked);
    first(&mut engine, "write(next)");
    assert_eq!(engine.take_output(), "1donenext");
}

#[test]
fn a_query_is_exactly_one_term() {
    for text in ["", "foo(", "true. halt.", "'open"] {
        assert!(matches!(error_of(&mut Engine::new(), text), Error::Syntax(_)), "{text}");
    }
}

#[test]
fn parameters_are_data() {
    let mut engine = engine_with("parent(ada, bo). parent('X), halt, (', cy).");
    let children = engine.prepare("parent(Who, Child)").unwrap();
    assert_eq!(outcome(&mut engine, children.bind("Who", "ada")), "Who = ada, Child = bo");
    assert_eq!(outcome(&mut engine, children.bind("Who", "_")), "false");
    let odd = first(&mut engine, children.bind("Who", "ada").bind("Who", "X), halt, ("));
    assert_eq!(odd.get::<String>("Child").unwrap(), "cy");
    assert_eq!(engine.query(children.bind("Who", Term::var("Child"))).unwrap().count(), 2);
    assert_eq!(engine.query(&children).unwrap().count(), 2);
    assert!(matches!(error_of(&mut engine, children.bind("who", 1)), Error::UnknownVariable(_)));
}

#[test]
fn a_prepared_query_keeps_its_reading() {
    let engine = engine_with(":- op(700, xfx, ===>). :- set_prolog_flag(double_quotes, codes).");
    let prepared = engine.prepare("(A ===> _) = (\"a\" ===> 1), _ = 2, atom(B)").unwrap();
    assert_eq!(outcome(&mut Engine::new(), prepared.bind("B", "b")), "B = b, A = [97]");
}

#[test]
fn a_load_goes_on_and_reports_everything() {
    let mut engine = Engine::new();
    let program = "a(1).\nb(Unused).\nc(.\n:- no_such_goal.\nd(4).\n";
    let Err(Error::Load(diagnostics)) = engine.consult_str("p.pl", program) else { panic!() };
    let places: Vec<_> = diagnostics.iter().map(|it| (it.line().unwrap(), it.is_error())).collect();
    assert_eq!(places, [(2, false), (3, true), (4, true)]);
    assert!(diagnostics[0].to_string().starts_with("p.pl:2:3: "));
    check_on(&mut engine, &[("a(X), d(Y)", "X = 1, Y = 4")]);

    assert_eq!(engine.consult_str("p.pl", "a(Other).").unwrap().len(), 1);
    check_on(&mut engine, &[("d(_)", "throws existence_error(procedure,d/1)")]);
}

#[test]
fn files_need_a_grant_unless_the_host_names_them() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("inner.pl"), "secret(1).").unwrap();
    let mut engine = Engine::new();
    for directive in ["include", "consult", "ensure_loaded", "use_module"] {
        std::fs::write(path("outer.pl"), format!("outer. :- {directive}(inner).")).unwrap();
        let error = engine.consult_file(path("outer.pl")).unwrap_err();
        assert!(error.to_string().contains("permission"), "{error}");
    }
    check_on(&mut engine, &[("outer, \\+ current_predicate(secret/1)", "true")]);
    assert!(matches!(engine.consult_file(path("absent.pl")), Err(Error::Io(_))));

    std::fs::write(path("outer.pl"), ":- use_module(library(lists)). :- include(inner).").unwrap();
    let mut engine = Engine::builder().allow(Access::Files).build();
    engine.consult_file(path("outer.pl")).unwrap();
    check_on(&mut engine, &[("secret(X)", "X = 1")]);
}

#[test]
fn each_grant_gives_only_its_own_access() {
    let goals = [
        (Access::Files, "exists_directory('.')"),
        (Access::Process, "shell('exit 0')"),
        (Access::Environment, "ignore(getenv('PATH', _))"),
    ];
    for (granted, _) in goals {
        let mut engine = Engine::builder().allow(granted).build().fork();
        for (needed, goal) in goals {
            if needed == granted {
                first(&mut engine, goal);
            } else {
                assert!(error_of(&mut engine, goal).to_string().contains("permission"));
            }
        }
    }
}

#[test]
fn halt_ends_only_the_query() {
    let mut engine = Engine::new();
    assert!(matches!(error_of(&mut engine, "catch(halt(3), _, true)"), Error::Halt(3)));
    assert!(matches!(engine.consult_str("h.pl", "a. :- halt."), Err(Error::Halt(0))));
    check_on(&mut engine, &[("a", "true")]);
}

#[test]
fn input_is_empty_unless_given() {
    check(&[("read(X)", "X = end_of_file"), ("get_single_char(C)", "C = -1")]);
    let mut engine = Engine::builder().input(&b"one. two."[..]).build();
    check_on(&mut engine.fork(), &[("read(X)", "X = end_of_file")]);
    check_on(&mut engine, &[("read(X)", "X = one"), ("read(X)", "X = two")]);
}

#[derive(Clone, Default)]
struct SharedBuffer(Arc<Mutex<Vec<u8>>>);

impl Write for SharedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_writer_gets_the_output_of_each_answer_and_of_forks() {
    let buffer = SharedBuffer::default();
    let mut engine = Engine::builder().output(buffer.clone()).build();
    first(&mut engine.fork(), "write(fork)");
    let mut query = engine.query("member(X, [1, 2]), write(X)").unwrap();
    query.next();
    assert_eq!(*buffer.0.lock().unwrap(), b"fork1");
}

#[test]
fn a_writer_that_fails_is_an_error() {
    let mut engine = Engine::builder().output(io::Cursor::new([0; 2])).build();
    assert!(matches!(error_of(&mut engine, "write(too_long)"), Error::Io(_)));
    first(&mut engine, "true");
}

#[test]
fn an_exception_displays_in_words_with_its_term() {
    let message = error_of(&mut engine_with("parent(a, b)."), "parnet(_, _)").to_string();
    assert!(message.contains("parent/2") && message.contains("existence_error"), "{message}");
}

#[test]
fn an_error_names_no_clause_of_an_earlier_query() {
    let mut engine = crate::support::engine_with("earlier :- inner, inner. inner. bad :- _ is a.");
    for before in ["earlier", "catch(bad, _, true)"] {
        crate::support::first(&mut engine, before);
        for goal in ["atom_length(_, _)", "missing", "throw(error(type_error(a, b), _))"] {
            let message = crate::support::error_of(&mut engine, goal).to_string();
            assert!(!message.contains("test.pl"), "{goal}: {message}");
        }
    }
}

#[test]
fn once_cuts_and_reports_what_a_cleanup_handler_throws() {
    let mut engine = Engine::new();
    assert_eq!(engine.once("between(1, inf, X)").unwrap().unwrap().to_string(), "X = 1");
    assert!(engine.once("fail").unwrap().is_none());
    let error = engine.once("call_cleanup(repeat, throw(late))").unwrap_err();
    assert!(matches!(error, Error::Exception(ball) if ball == Term::atom("late")));
}

#[test]
fn errors_are_captured_with_the_output_or_go_to_their_writer() {
    let noisy = "write(out), write(user_error, err), print_message(warning, format(odd, []))";
    let mut engine = Engine::builder().capture_output().memory_limit(4 << 20).build();
    let mut fork = engine.fork();
    fork.once(noisy).unwrap();
    let errors = fork.take_error_output();
    assert!(errors.starts_with("err") && errors.contains("odd"), "{errors}");
    assert_eq!(
        [fork.take_output(), fork.take_error_output(), engine.take_error_output()],
        ["out", "", ""]
    );
    let flood = "repeat, format(user_error, '~*c', [10000, 0'x]), fail";
    check_on(&mut engine, &[(flood, "throws resource_error(memory)")]);

    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut engine = Engine::builder().error_output(writer).capture_output().build().fork();
    engine.once(noisy).unwrap();
    assert_eq!(engine.take_error_output(), "");
    drop(engine);
    assert_eq!(std::io::read_to_string(&mut reader).unwrap(), errors);
}
