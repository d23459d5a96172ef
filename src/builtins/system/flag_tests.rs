//! Walks the tables of flags and built-ins: each row acts, refuses to change, or is a known hint.

use super::flag_table::{FLAGS, Flag, Kind, Value};
use crate::Engine;
use crate::database::bundled::LIBRARIES;

/// The built-ins that change nothing, and why no answer depends on them.
const INERT_BUILTINS: &[(&str, &str)] = &[
    ("non_terminal", "it only tells tools that a predicate is a grammar rule"),
    ("public", "it only tells tools that a predicate is called from outside"),
];

/// A flag, a value for it, and a goal that succeeds only once the flag has that value.
#[rustfmt::skip]
const EFFECTS: &[(&str, &str, &str)] = &[
    ("allow_variable_name_as_functor", "true", "term_to_atom(T, 'F(a)'), T == 'F'(a)"),
    ("autoload", "explicit", "catch((G = sumlist([], _), G, fail), error(existence_error(_, _), _), true)"),
    ("back_quotes", "string", "term_to_atom(T, '`a`'), string(T)"),
    ("char_conversion", "true", "char_conversion(x, y), open_string('x.', S), read(S, y)"),
    ("character_escapes", "false", r"term_to_atom(T, '\'\\n\''), atom_length(T, 2)"),
    ("character_escapes_unicode", "false", r"format(atom(A), '~p', ['\e']), atom_length(A, 7)"),
    ("debug", "true", "assertz((p(_) :- backtrace_of(B), B = [frame(_, goal(_))|_])), assertz((backtrace_of(B) :- get_prolog_backtrace(1, B))), p(1)"),
    ("determinism_error", "silent", r"\+ $(fail)"),
    ("double_quotes", "atom", r#"term_to_atom(T, '"a"'), atom(T)"#),
    ("float_overflow", "infinity", "X = 1.0e308, _ is X * X"),
    ("float_undefined", "nan", "X = -1.0, _ is sqrt(X)"),
    ("float_zero_div", "infinity", "X = 0.0, _ is 1 / X"),
    ("iso", "true", "X = 4, Y is X / 2, float(Y)"),
    ("occurs_check", "true", r"X \= f(X)"),
    ("prefer_rationals", "true", "X = 1, Y is X / 3, rational(Y)"),
    ("print_write_options", "[]", "format(atom(A), '~p', ['A']), A == 'A'"),
    ("rational_syntax", "natural", "term_to_atom(T, '1/3'), number(T)"),
    ("stack_limit", "4000000", "catch((length(_, 1000000), fail), error(resource_error(_), _), true)"),
    ("unknown", "fail", r"\+ no_such_predicate"),
    ("user_flags", "error", "catch((set_prolog_flag(new, 1), fail), error(existence_error(_, _), _), true)"),
    ("var_prefix", "true", "term_to_atom(T, 'A'), atom(T)"),
    ("write_attributes", "dots", "put_attr(X, m, 1), format(atom(A), '~w', [X]), sub_atom(A, _, _, 0, '{...}')"),
];

/// The flags whose effect shows only at the prompt, with files, an exit status or the command's memory limit.
const OF_THE_PROCESS: &[&str] =
    &["answer_write_options", "encoding", "on_error", "on_warning", "table_space"];

/// The flags that choose how a program runs, and must make no difference to its answers.
const OF_SPEED: &[&str] = &["cpu_count", "native"];

const PROGRAM: &str = r#"
:- table path/2.
path(X, Y) :- edge(X, Y) ; path(X, Z), edge(Z, Y).
edge(a, b). edge(b, c). edge(c, a).
:- dynamic seen/1.
sample(Ends-Numbers-Text-Error-Seen) :-
    setof(Y, path(a, Y), Ends),
    findall(N, (member(E, [7 / 2, 2 ** 100, 1r3 + 1, sqrt(2)]), N is E), Numbers),
    term_to_atom(T, 'f(X, "s", [a|X], \'A\\n\')'), numbervars(T),
    format(string(Text), "~w ~q ~p", [T, T, T]),
    catch(atom_length(_, _), error(Error, _), true),
    assertz(seen(1)), garbage_collect, retract(seen(Seen)).
"#;

/// The text of the first answer, or `None` after a failure or an error.
fn answer(engine: &mut Engine, goal: &str) -> Option<String> {
    Some(engine.query(goal).ok()?.next()?.ok()?.to_string())
}

fn samples(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Boolean => &["true", "false"],
        Kind::OneOf(words) => words,
        Kind::Integer => &["0", "1", "100000"],
        Kind::Float => &["0", "2.5"],
        Kind::Atom => &["true", "false", "other"],
        _ => &["[]", "[max_depth(0)]", "[max_depth(2), quoted(false)]"],
    }
}

fn set(name: &str, value: &str) -> String {
    format!("set_prolog_flag({name}, {value})")
}

fn is_read_by_a_library(flag: &Flag) -> bool {
    let call = format!("current_prolog_flag({},", flag.name);
    LIBRARIES.iter().any(|library| library.text.contains(&call))
}

#[test]
fn each_flag_has_one_row_and_a_value_that_can_be_put_back() {
    let mut engine = Engine::new();
    for flag in FLAGS.iter().filter(|it| !it.name.starts_with('$')) {
        let name = flag.name;
        assert_eq!(FLAGS.iter().filter(|it| it.name == name).count(), 1, "{name}");
        let read = format!("current_prolog_flag({name}, V)");
        let is_absent = matches!(flag.value, Value::Absent);
        assert_eq!(answer(&mut engine, &read).is_none(), is_absent, "{name}");
        let restored = answer(&mut engine, &format!("{read}, {}", set(name, "V")));
        assert_eq!(restored.is_none(), is_absent || flag.kind == Kind::ReadOnly, "{name}");
    }
}

#[test]
fn each_flag_that_can_change_acts() {
    let can_change = |it: &&Flag| it.kind != Kind::ReadOnly && !it.is_refused();
    let is_public = |it: &&Flag| {
        !it.name.starts_with('$') && ![OF_THE_PROCESS, OF_SPEED].concat().contains(&it.name)
    };
    for flag in
        FLAGS.iter().filter(can_change).filter(is_public).filter(|it| it.why_inert.is_none())
    {
        let Some((name, value, goal)) = EFFECTS.iter().find(|it| it.0 == flag.name) else {
            assert!(is_read_by_a_library(flag), "nothing shows that {} acts", flag.name);
            continue;
        };
        assert!(answer(&mut Engine::new(), goal).is_none(), "{name} makes no difference");
        let after = format!("{}, {goal}", set(name, value));
        assert!(answer(&mut Engine::new(), &after).is_some(), "{name} does not act");
    }
}

#[test]
fn a_flag_that_is_not_supported_says_so() {
    let mut engine = Engine::new();
    for flag in FLAGS.iter().filter(|it| it.is_refused()) {
        let is_other = |value: &&&str| !matches!(flag.value, Value::Only(only) if only == **value);
        for value in samples(flag.kind).iter().filter(is_other) {
            let goal = format!(
                "catch({}, error(domain_error(_, _), context(_, M)), true)",
                set(flag.name, value)
            );
            let said = answer(&mut engine, &goal).unwrap_or_default();
            assert!(said.contains("support"), "{goal}: {said}");
        }
    }
}

#[test]
fn an_inert_flag_changes_no_answer() {
    // So that the libraries are loaded only once.
    let mut plain = Engine::new();
    plain.consult_str("sample.pl", PROGRAM).unwrap();
    answer(&mut plain, "sample(_), abolish_all_tables").unwrap();
    let run = |setting: &str| {
        let mut engine = plain.fork();
        answer(&mut engine, setting)?;
        engine.consult_str("sample.pl", PROGRAM).ok()?;
        answer(&mut engine, "sample(Outcome)")
    };
    let expected = run("true");
    assert!(expected.is_some());
    for flag in FLAGS.iter().filter(|it| it.why_inert.is_some()) {
        assert!(!is_read_by_a_library(flag), "{} is not inert", flag.name);
        for value in samples(flag.kind) {
            assert_eq!(run(&set(flag.name, value)), expected, "{} = {value}", flag.name);
        }
    }
}

#[test]
fn the_inert_builtins_are_these_hints() {
    let m = crate::api::machine(false);
    let mut found: Vec<_> =
        m.world.builtins.iter().filter(|it| it.is_inert).map(|it| it.name).collect();
    found.sort_unstable();
    assert_eq!(found, INERT_BUILTINS.iter().map(|it| it.0).collect::<Vec<_>>());
}
