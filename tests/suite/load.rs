//! Consulting, modules, libraries and the words of messages.

use caprolog::{Access, Engine, Error};

use crate::support::{assert_none, check, check_on, engine_with, error_of, on_small_stack};

/// The diagnostics of a program, each as its first line.
fn complaints(engine: &mut Engine, name: &str, program: &str) -> Vec<String> {
    let (Ok(found) | Err(Error::Load(found))) = engine.consult_str(name, program) else {
        panic!("the load of {name} ended early");
    };
    found.iter().map(|it| it.to_string().lines().next().unwrap().to_owned()).collect()
}

/// An engine that may read a folder of files, and has consulted the first of them.
pub fn project(files: &[(&str, &str)]) -> (Engine, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let mut engine = Engine::builder().allow(Access::Files).build();
    assert_eq!(engine.consult_file(folder.path().join(files[0].0)).unwrap(), []);
    (engine, folder)
}

#[test]
fn loading_goes_on_after_errors() {
    let program = "a(1).\na(new york).\n  atom(x).\n:- nope.\n:- fail.\n7.\n:- throw(up).\na(2).";
    let mut engine = Engine::new();
    let places: Vec<String> = complaints(&mut engine, "p.pl", program)
        .iter()
        .map(|it| it.split(": ").next().unwrap().to_owned())
        .collect();
    assert_eq!(places, ["p.pl:2:7", "p.pl:3:3", "p.pl:4:1", "p.pl:5:1", "p.pl:6:1", "p.pl:7:1"]);
    check_on(&mut engine, &[("a(X)", "X = 1 ; X = 2")]);
}

#[test]
fn warnings() {
    let rows: &[(&str, &[&str])] = &[
        ("p(Lone, _Fine, _).", &["w:1:3: singleton variable: Lone"]),
        ("p :- ( q(Y) ; r(Y) ).", &["w:1:10: singleton variable in a branch: Y"]),
        ("p :- \\+ q(Y), r(Y).", &["w:1:11: singleton variable in a branch: Y"]),
        ("p :- ( q(Y) ; true ), r(Y).", &[]),
        ("p :- ( q(_Y) ; r(_Y) ).", &[]),
        ("p(_Y, _Y).", &["w:1:3: variable marked as a singleton appears more than once: _Y"]),
        ("p. q.\np.", &["w:2:1: the clauses of p/0 are not together; the first is on line 1"]),
        (":- discontiguous p/0. p. q. p.", &[]),
        (":- style_check(-singleton), style_check(-discontiguous). p(X). q. p(X).", &[]),
        (":- if(true).\np.", &["w:1:1: this :- if has no :- endif"]),
        (":- endif.", &["w:1:1: :- endif without :- if"]),
        (":- module(m, [gone/0]).", &["w:1:1: m:gone/0 is exported but not defined"]),
        ("append(_, _, mine). succ(_, _). writeln(_).", &[]),
        ("message_hook(singletons(_, _), warning, _). p(X).", &[]),
    ];
    assert_none(rows.iter().filter_map(|(program, expected)| {
        let found = complaints(&mut Engine::new(), "w", program);
        (found != *expected).then(|| format!("{program}\n{found:?}"))
    }));
}

#[test]
fn a_rendered_message_points_at_the_place() {
    let warnings = Engine::new().consult_str("é.pl", "é(1). é(Été).\n").unwrap();
    let expected =
        "é.pl:1:9: warning: singleton variable: Été\n  |\n1 | é(1). é(Été).\n  |         ^^^";
    assert_eq!(warnings[0].render(false), expected);
}

#[test]
fn consulting_again_replaces_only_that_sources_clauses() {
    let mut engine = Engine::new();
    let declarations = ":- multifile shared/1. :- dynamic seen/1.";
    engine.consult_str("a", &format!("{declarations} shared(a). seen(a). old.")).unwrap();
    engine.consult_str("b", ":- multifile shared/1. shared(b).").unwrap();
    check_on(&mut engine, &[("assertz(seen(run)), old", "true")]);
    engine.consult_str("a", &format!("{declarations} shared(c). seen(c).")).unwrap();
    check_on(
        &mut engine,
        &[
            ("shared(X)", "X = b ; X = c"),
            ("seen(X)", "X = run ; X = c"),
            ("old", "throws existence_error(procedure,old/0)"),
        ],
    );
}

#[test]
fn a_second_source_redefines_with_a_warning() {
    let mut engine = engine_with("p(1).");
    let found = complaints(&mut engine, "other.pl", "p(2).");
    assert_eq!(found, ["other.pl:1:1: redefined p/1, which was defined at test.pl:1"]);
    check_on(&mut engine, &[("p(X)", "X = 2")]);
}

#[test]
fn modules_import_what_is_asked() {
    let (mut engine, _folder) = project(&[
        (
            "main.pl",
            ":- use_module(lib/front, except([b/1])). :- use_module(lib/back, [c/1 as d]).",
        ),
        (
            "lib/front.pl",
            ":- module(front, [a/1, b/1]). :- reexport(back, [op(_, _, _), e//0]).
                          :- op(200, xfx, ~~). :- op(200, xfx, user:(<~)).
                          :- set_prolog_flag(double_quotes, codes). a(\"a\" ~~ 1). b(1).",
        ),
        (
            "lib/back.pl",
            ":- module(back, [c/1, e//0, op(700, xfx, ===)]). :- use_module(front, [b/1]).
                         c(X) :- b(X). e --> [e].",
        ),
    ]);
    check_on(
        &mut engine,
        &[
            ("a(X), d(Y), phrase(e, L), S = \"s\"", "X = ~~([97],1), Y = 1, L = [e], S = \"s\""),
            ("X = (a === b <~ c)", "X = ===(a,<~(b,c))"),
            ("b(_)", "throws existence_error(procedure,b/1)"),
            ("c(_)", "throws existence_error(procedure,c/1)"),
            ("module_property(front, exports(E))", "E = [a/1,b/1,e/2]"),
            ("predicate_property(e(_, _), imported_from(M))", "M = back"),
        ],
    );
}

#[test]
fn files_are_found_from_the_file_that_names_them() {
    let (mut engine, _folder) = project(&[
        ("main.pl", ":- initialization(assertz(log(after))). :- [sub/one]. :- assertz(log(end))."),
        (
            "sub/one.pl",
            "n(1). :- include(two). n(3). :- ensure_loaded(once), ensure_loaded('once.pl').
                        :- prolog_load_context(directory, D), assertz(file_search_path(here, D)).
                        :- consult(here(deep/last)).",
        ),
        ("sub/two.pl", "n(2)."),
        ("sub/once.pl", ":- assertz(log(once))."),
        ("sub/deep/last.pl", ":- assertz(log(last))."),
    ]);
    let log = "X = once ; X = last ; X = end ; X = after";
    check_on(&mut engine, &[("n(X)", "X = 1 ; X = 2 ; X = 3"), ("log(X)", log)]);
}

#[test]
fn make_reloads_what_changed() {
    let (mut engine, folder) = project(&[("main.pl", ":- include(part)."), ("part.pl", "v(1).")]);
    let part = folder.path().join("part.pl");
    std::fs::write(&part, "v(2).").unwrap();
    let file = std::fs::File::options().write(true).open(part).unwrap();
    file.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    check_on(&mut engine, &[("set_prolog_flag(verbose, silent), make, v(X)", "X = 2")]);
}

#[test]
fn undefined_calls_are_listed_with_their_places() {
    let program =
        "parent(a, b).\nmain :-\n  maplist(parnet(a), [_]), sum_list([], _).\n:- list_undefined.";
    let warnings = Engine::new().consult_str("u.pl", program).unwrap();
    let messages: Vec<&str> = warnings.iter().map(|it| it.message()).collect();
    let expected =
        "parnet/2 is not defined\ncalled by main/0 at u.pl:2\nhint: did you mean parent/2?";
    assert_eq!(messages, [expected]);
}

#[test]
fn libraries_ignore_what_the_program_has_changed() {
    let mut engine = engine_with(
        "append(_, _, mine). goal_expansion(_ is _, fail).
         :- op(0, xfx, is), set_prolog_flag(double_quotes, atom).",
    );
    check_on(
        &mut engine,
        &[(
            "append([[a], [b]], L), sum_list([1, 2], S), append(a, b, M)",
            "L = [a,b], S = 3, M = mine",
        )],
    );
}

#[test]
fn a_module_may_have_the_name_of_an_unused_library() {
    let mut engine =
        engine_with(":- module(pairs, [mine/1]). mine(X) :- helper(X). user:helper(1).");
    check_on(&mut engine, &[("mine(X), pairs_keys([k-v], K)", "X = 1, K = [k]")]);
}

#[test]
fn only_libraries_load_without_a_grant() {
    let mut engine = Engine::new();
    check_on(&mut engine, &[("use_module([library(dcg/basics), library(apply_macros)])", "true")]);
    for goal in ["consult(x)", "[x]", "use_module(x)", "exists_source(x)", "make"] {
        assert!(error_of(&mut engine, goal).to_string().contains("permission"), "{goal}");
    }
    assert!(complaints(&mut engine, "i", ":- include(x).")[0].contains("permission"));
}

#[test]
fn a_program_cannot_raise_the_hosts_memory_limit() {
    check_on(
        &mut Engine::builder().memory_limit(8 << 20).build(),
        &[
            (
                "set_prolog_flag(stack_limit, 9000000)",
                "throws permission_error(modify,flag,stack_limit)",
            ),
            (
                "set_prolog_flag(stack_limit, 4000000), current_prolog_flag(stack_limit, L)",
                "L = 4000000",
            ),
            ("set_prolog_flag(stack_limit, 8388608)", "true"),
            (
                "set_prolog_stack(global, limit(2**30))",
                "throws permission_error(modify,flag,stack_limit)",
            ),
        ],
    );
}

#[test]
fn a_load_that_is_cut_short_leaves_the_engine_sound() {
    let mut engine = Engine::builder().inference_limit(100_000).build();
    let program = ":- module(m, []). :- op(200, xfx, ~~). p => true. :- repeat, fail.";
    assert!(matches!(engine.consult_str("m", program), Err(Error::Limit(_))));
    check_on(
        &mut engine,
        &[("current_op(_, _, ~~)", "false"), ("prolog_load_context(module, M), m:p", "M = user")],
    );
}

#[test]
fn errors_are_put_in_words() {
    let mut engine = engine_with("parent(a, b).\nhalf(X, Y) :-\n  Y is X / 0, true.");
    let rows = [
        ("parnet(_, _)", "unknown procedure parnet/2\nhint: did you mean parent/2?"),
        ("quit", "hint: halt/0"),
        ("parent(_)", "unknown procedure parent/1\nhint: did you mean parent/2?"),
        ("blanks(_, _)", "add :- use_module(library(dcg/basics))."),
        ("thread_pool_create(p, 2, [])", "caprolog has no pools of threads"),
        ("use_module(library(http/http_open))", "caprolog has no network packages"),
        ("use_module(library(list))", "did you mean library(lists)?"),
        ("assertz((new(X) :- _ is X // 0, new(X))), new(1)", "division by zero\nin new/1"),
        ("half(1, _)", "division by zero\nin half/2 at test.pl:2"),
        ("atom_length(_, _)", "atom_length/2: arguments are not sufficiently instantiated"),
        ("succ(a, _)", "succ/2: type error: expected an integer, found a (an atom)"),
        ("_ is foo", "foo/0 is not an arithmetic function"),
        ("assertz(parent(b, c))", "declare :- dynamic parent/2."),
        ("throw(error(odd, context(_, why)))", "unknown error: odd (why)"),
    ];
    assert_none(rows.into_iter().filter_map(|(goal, expected)| {
        let found = error_of(&mut engine, goal).to_string();
        (!found.contains(expected)).then(|| format!("{goal}\n{found}"))
    }));
}

#[test]
fn programs_word_their_own_messages() {
    let program = "prolog:message(low(N)) --> ['only ~d left'-[N], nl, 'order more'].
                   :- print_message(warning, low(2)).";
    let warnings = Engine::new().consult_str("m", program).unwrap();
    assert_eq!(warnings[0].message(), "only 2 left\norder more");
    let lines =
        "with_output_to(string(S), print_message_lines(current_output, '> ', [a, nl, '~w'-[b]]))";
    check(&[(lines, r#"S = "> a\n> b\n""#)]);
}

#[test]
fn help_comes_from_the_definitions() {
    let rows = [
        ("help(atom_length)", "atom_length("),
        ("help(pairs_keys/2)", "From library(pairs)."),
        ("help(library(pairs))", "pairs_values/2"),
        ("help(atom_lenght)", "Did you mean atom_length/2?"),
        ("apropos(permut)", "random_permutation/2"),
    ];
    let mut engine = Engine::builder().capture_output().build();
    for (goal, expected) in rows {
        check_on(&mut engine, &[(goal, "true")]);
        assert!(engine.take_output().contains(expected), "{goal}");
    }
}

#[test]
fn deep_clauses_need_no_native_stack() {
    on_small_stack(|| {
        let nested = |open: &str, close: &str| open.repeat(5000) + "X" + &close.repeat(5000);
        let (rule, grammar) = (nested("f(", ")"), nested("([a] ; ", ")"));
        let mut engine = engine_with(&format!("r({rule}, X) => true. g(X) --> {grammar}."));
        check_on(&mut engine, &[("with_output_to(string(_), listing([r, g]))", "true")]);
    });
}

#[cfg(feature = "cli")]
mod from_the_command_line {
    use crate::support::Folder;

    const FAMILY: &str = "p(1).\np(2).\nq(X) :- p(X), X > 1.\ntop :- q(_).\n\
        start :- trace.\n\
        within(X) :- trace, maplist([1]>>p(X), [1]), notrace.\n\
        midway(X) :- start, catch((p(X), true), e, true), maplist([1]>>p(X), [1]), notrace.\n";

    fn trace_of(goal: &str) -> Vec<String> {
        let run = Folder::with(&[("f.pl", FAMILY)]).run(&["-q", "f.pl", "-g", goal], "");
        assert_eq!(run.status, Some(0), "{run:?}");
        let without_numbers = |line: &str| match line.split_once("(_") {
            Some((start, _)) => format!("{}(_)", start.trim()),
            None => line.trim().to_owned(),
        };
        run.stderr.lines().map(without_numbers).collect()
    }

    #[test]
    fn the_tracer_shows_four_ports_and_inlined_goals() {
        let expected = [
            "Call: (1) q(_)",
            "Call: (2) p(_)",
            "Exit: (2) p(1)",
            "Call: (2) 1>1",
            "Fail: (2) 1>1",
            "Redo: (2) p(1)",
            "Exit: (2) p(2)",
            "Call: (2) 2>1",
            "Exit: (2) 2>1",
            "Exit: (1) q(2)",
        ];
        assert_eq!(trace_of("trace, q(_), notrace, top"), expected);
    }

    #[test]
    fn the_tracer_shows_compiled_goals_and_lambdas_as_written() {
        let lines = trace_of("midway(1)");
        let calls: Vec<&str> = lines.iter().filter_map(|it| it.strip_prefix("Call: ")).collect();
        let expected = [
            "(1) catch((p(1), true), e, true)",
            "(2) p(1)",
            "(1) maplist([1]>>p(1), [1])",
            "(2) >>([1], p(1), 1)",
        ];
        assert_eq!(calls[..4], expected);
        assert_eq!(trace_of("within(1)")[0], "Call: (1) maplist([1]>>p(1), [1])");
    }

    #[test]
    fn tracing_starts_at_a_spy_point() {
        assert_eq!(trace_of("spy(p/1), top, nodebug")[0], "Call: (3) p(_)");
    }

    #[test]
    fn undecodable_bytes_are_an_error_only_outside_comments() {
        let folder = Folder::with(&[]);
        let outcome = |text: &[u8]| {
            folder.write("f.pl", text);
            let run = folder.run(&["f.pl", "-g", "a(X), atom_length(X, N), print(N)"], "");
            (run.status, run.stdout, run.stderr.split(": ").next().unwrap().to_owned())
        };
        assert_eq!(outcome(b"% caf\xe9\na(x)."), (Some(0), "1".into(), "f.pl:1:6".into()));
        assert_eq!(outcome(b"a(x).\nb('\xe9')."), (Some(1), "1".into(), "f.pl:2:4".into()));
        let declared = b":- encoding(iso_latin_1).\na('caf\xe9').";
        assert_eq!(outcome(declared), (Some(0), "4".into(), String::new()));
    }

    #[test]
    fn clauses_can_be_typed_in() {
        let input = "[user].\nlikes(a).\nend_of_file.\nlikes(X).\n";
        assert_eq!(Folder::with(&[]).run(&[], input).stdout, "true.\n\nX = a.\n\n");
    }
}

#[test]
fn directives_are_no_goals() {
    for goal in ["module(a, [])", "include(other)", "if(true)"] {
        let message = error_of(&mut Engine::new(), goal).to_string();
        assert!(message.contains("only as a directive"), "{goal}: {message}");
    }
    let mut engine = engine_with("module(logic, 3). if(rain).");
    check_on(&mut engine, &[("module(logic, N), if(X)", "N = 3, X = rain")]);
    check(&[("assertz(module(logic, 3)), module(logic, N)", "N = 3")]);
}

#[test]
fn a_program_may_redefine_every_built_in_but_those_of_the_standard() {
    const STANDARD: &str = r"
        ,/2 ;/2 ->/2 *->/2 :/2 :-/1 :-/2 !/0 true/0 fail/0 false/0 call/1 call/2 call/3 call/4
        call/5 call/6 call/7 call/8 catch/3 throw/1 \+/1 once/1 repeat/0 halt/0 halt/1 =/2 \=/2
        unify_with_occurs_check/2 subsumes_term/2 var/1 nonvar/1 atom/1 number/1 integer/1
        float/1 atomic/1 compound/1 callable/1 ground/1 acyclic_term/1 ==/2 \==/2 @</2 @>/2
        @=</2 @>=/2 compare/3 sort/2 keysort/2 functor/3 arg/3 =../2 copy_term/2
        term_variables/2 is/2 =:=/2 =\=/2 </2 >/2 =</2 >=/2 clause/2 current_predicate/1
        asserta/1 assertz/1 retract/1 retractall/1 abolish/1 findall/3 bagof/3 setof/3
        current_input/1 current_output/1 set_input/1 set_output/1 open/3 open/4 close/1 close/2
        flush_output/0 flush_output/1 stream_property/2 at_end_of_stream/0 at_end_of_stream/1
        set_stream_position/2 nl/0 nl/1 get_char/1 get_char/2 peek_char/1 peek_char/2 put_char/1
        put_char/2 get_code/1 get_code/2 peek_code/1 peek_code/2 put_code/1 put_code/2
        get_byte/1 get_byte/2 peek_byte/1 peek_byte/2 put_byte/1 put_byte/2 read/1 read/2
        read_term/2 read_term/3 write/1 write/2 writeq/1 writeq/2 write_canonical/1
        write_canonical/2 write_term/2 write_term/3 op/3 current_op/3 char_conversion/2
        current_char_conversion/2 atom_length/2 atom_concat/3 sub_atom/5 atom_chars/2
        atom_codes/2 char_code/2 number_chars/2 number_codes/2 set_prolog_flag/2
        current_prolog_flag/2";
    let mut engine = caprolog::Engine::new();
    let refused = engine.prepare("functor(H, N, A), catch((dynamic(N/A), fail), error(permission_error(_, _, _), _), true)").unwrap();
    let mut is_refused = |indicator: &str| {
        let (name, arity) = indicator.rsplit_once('/').unwrap();
        let goal = refused.bind("N", name).bind("A", arity.parse::<u8>().unwrap());
        engine.query(goal).unwrap().next().is_some_and(|answer| answer.is_ok())
    };
    for indicator in STANDARD.split_whitespace() {
        assert!(is_refused(indicator), "{indicator}");
    }
    for indicator in ["call/9", "findall/4", "string/1", "sort/4", "format/2", "append/3"] {
        assert!(!is_refused(indicator), "{indicator}");
    }
}
