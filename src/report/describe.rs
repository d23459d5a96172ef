//! Exceptions in words.

use super::backtrace::{stack_term, stack_words};
use super::diagnostic::shortened;
use super::show::{show, show_predicate};
use super::suggest;
use crate::builtins::{indicator, path_text};
use crate::database::bundled;
use crate::machine::Machine;
use crate::os::platform::HAS_SYSTEM;
use crate::term::{Cell, Dict, Functor, Tag, Terms, known};

/// The exception that was thrown last, in words, with the program's clauses that were running.
pub(crate) fn describe(m: &mut Machine, ball: Cell) -> String {
    let mut text = words(m, ball);
    let context = m.unpack(ball, known::ERROR).and_then(|[_, it]| m.unpack(it, known::CONTEXT));
    if context.is_some_and(|[it, _]| m.unpack_named::<1>(it, "prolog_stack").is_some()) {
        return text;
    }
    let backtrace = m.thrown_backtrace();
    let (stack, has_calls) = (stack_term(m, &backtrace), backtrace.calls.is_some());
    text += &stack_words(m, stack, !has_calls);
    if stack != Cell::NIL && is_out_of_memory(m, ball) {
        text += "\nhint: look there for a recursion that never ends";
    } else if stack != Cell::NIL && !has_calls {
        text += "\nhint: after debug/0, or with --debug, every caller is shown with its arguments";
    }
    text
}

fn is_out_of_memory(m: &Machine, ball: Cell) -> bool {
    let formal = m.unpack(ball, known::ERROR).map(|[formal, _]| formal);
    let resource = formal.and_then(|it| m.unpack_named(it, "resource_error"));
    resource.is_some_and(|[it]| m.atom_or_string(it) == Some("memory"))
}

/// Any exception in words. Lines after the first are hints.
pub(crate) fn words(m: &mut Machine, ball: Cell) -> String {
    let with_stack = m.unpack(ball, known::ERROR).and_then(|[formal, context]| {
        let [culprit, message] = m.unpack(context, known::CONTEXT)?;
        Some((formal, m.unpack_named::<1>(culprit, "prolog_stack")?[0], message))
    });
    let Some((formal, stack, message)) = with_stack else { return plain_words(m, ball) };
    let first = m.unpack(stack, known::DOT).and_then(|[it, _]| m.unpack_named(it, "frame"));
    let culprit = first.and_then(|[_, what]| m.unpack_named(what, "culprit"));
    let details = [culprit.map_or_else(|| m.new_var(), |[it]| it), message];
    let context = m.structure(known::CONTEXT, &details);
    let ball = m.structure(known::ERROR, &[formal, context]);
    plain_words(m, ball) + &stack_words(m, stack, false)
}

fn plain_words(m: &mut Machine, ball: Cell) -> String {
    let Some([formal, context]) = m.unpack(ball, known::ERROR) else {
        return match m.functor(m.resolve(ball)).map(|it| m.name(it.name())) {
            Some("time_limit_exceeded") => "the time limit was exceeded".into(),
            Some("inference_limit_exceeded") => "the inference limit was exceeded".into(),
            _ => format!("unhandled exception: {}", show(m, ball)),
        };
    };
    let text =
        formal_words(m, formal).unwrap_or_else(|| format!("unknown error: {}", show(m, formal)));
    let (first, hints) = text.split_at(text.find('\n').unwrap_or(text.len()));
    let (mut culprit, mut detail) = (String::new(), String::new());
    if first.starts_with("unknown procedure") {
        return text;
    } else if let Some([predicate, message]) = m.unpack(context, known::CONTEXT) {
        culprit = culprit_words(m, predicate).unwrap_or_default();
        if !message.is_var() && m.atom_or_string(message) != Some("") {
            detail = format!(" ({})", plain(m, message));
        }
    } else if let Some([file, line, column, _]) = m.unpack_named(context, "file") {
        culprit = format!("{}:{}:{}: ", shortened(&plain(m, file)), show(m, line), show(m, column));
    } else if let Some([_, line, column, _]) = m.unpack_named(context, "stream") {
        detail = format!(" (on line {}, column {})", show(m, line), show(m, column));
    } else if let Some([source, _]) = m.unpack_named(context, "string") {
        detail = format!(" (in {})", show(m, source));
    } else if !context.is_var() {
        detail = format!(" ({})", plain(m, context));
    }
    format!("{culprit}{first}{detail}{hints}")
}

fn culprit_words(m: &mut Machine, predicate: Cell) -> Option<String> {
    let (module, functor) = indicator(m, predicate, known::USER).ok()?;
    let module = if m.world.database.is_library(module) { known::SYSTEM } else { module };
    let is_internal = m.name(functor.name()).starts_with(['$', '.']);
    (!is_internal).then(|| format!("{}: ", show_predicate(m, module, functor)))
}

/// Text without quotes, and any other term as it is written.
fn plain(m: &Machine, term: Cell) -> String {
    m.atom_or_string(term).map_or_else(|| show(m, term), str::to_owned)
}

/// A name such as `static_procedure` as words.
fn spaced(m: &Machine, term: Cell) -> String {
    m.atom_or_string(term).map_or_else(|| show(m, term), |name| name.replace('_', " "))
}

fn formal_words(m: &mut Machine, formal: Cell) -> Option<String> {
    let (name, args) = m.name_and_args(formal)?;
    let word = args.first().map(|&it| plain(m, it)).unwrap_or_default();
    Some(match (&*name, &args[..]) {
        ("instantiation_error", []) => "arguments are not sufficiently instantiated".into(),
        ("uninstantiation_error", &[found]) => {
            format!("expected an unbound variable, found {}", found_words(m, found))
        }
        ("type_error", &[_, found]) if word == "evaluable" => evaluable_words(m, found),
        ("type_error" | "domain_error", &[expected, found]) => format!(
            "{}: expected {}, found {}",
            name.replace('_', " "),
            expected_words(m, expected),
            if &*name == "type_error" { found_words(m, found) } else { show(m, found) }
        ),
        ("existence_error", &[kind, culprit]) => match &*word {
            "procedure" => procedure_words(m, culprit),
            "source_sink" => source_words(m, culprit),
            "estimate" => format!("the heuristic failed for the state {}", show(m, culprit)),
            "matching_rule" => format!("no => rule matches {}", show(m, culprit)),
            _ => format!("{} {} does not exist", spaced(m, kind), show(m, culprit)),
        },
        ("existence_error", &[kind, culprit, owner]) => {
            format!("{} {} does not exist in {}", spaced(m, kind), show(m, culprit), show(m, owner))
        }
        ("permission_error", &[action, kind, culprit]) => {
            permission_words(m, action, kind, culprit)
        }
        ("representation_error", &[limit]) => {
            format!("cannot represent the value: it is beyond the limit on {}", spaced(m, limit))
        }
        ("evaluation_error", &[cause]) => match &*word {
            "zero_divisor" => "division by zero".into(),
            "undefined" => "the result of the arithmetic is undefined".into(),
            _ => format!("arithmetic error: {}", spaced(m, cause)),
        },
        ("resource_error", _) if word == "memory" => {
            let megabytes = m.budget.memory_limit as f64 / f64::from(1 << 20);
            format!("out of memory: the stack and data exceed the limit of {megabytes:.0} MB")
        }
        ("resource_error", &[resource]) => format!("not enough resources: {}", spaced(m, resource)),
        ("duplicate_key", &[key]) => format!("the key {} occurs twice", show(m, key)),
        ("syntax_error", &[cause]) if let Some([cause]) = m.unpack(cause, known::JSON) => {
            format!("syntax error in JSON: {}", json_words(m, cause))
        }
        ("syntax_error", &[cause])
            if let Some([name, _]) = m.unpack_named(cause, "unknown_quasi_quotation_syntax") =>
        {
            format!("syntax error: no quasi quotation has the syntax {}", show(m, name))
        }
        ("syntax_error", &[cause]) => format!("syntax error: {}", spaced(m, cause)),
        ("io_error", &[action, stream]) => {
            format!("cannot {} {}", spaced(m, action), shortened(&plain(m, stream)))
        }
        ("process_error", &[program, status]) => {
            format!("{} ended with the status {}", shortened(&plain(m, program)), show(m, status))
        }
        ("deadlock", []) => "deadlock".into(),
        ("thread_error", &[thread, status]) => {
            format!("thread {} ended with the status {}", show(m, thread), show(m, status))
        }
        ("system_error", []) => "system error".into(),
        ("system_error", [_]) => format!("system error: {word}"),
        ("format" | "host_error", [_]) => word,
        ("format", &[_, values]) => format!("{word} {}", show(m, values)),
        ("format_argument_type", &[_, found]) => {
            format!("~{word} cannot print {}", found_words(m, found))
        }
        ("goal_failed", &[rule]) => format!("the actions of rule {} failed", show(m, rule)),
        ("assertion_failed", &[goal]) => {
            format!("assertion failed: {}", show(m, m.strip_module(goal, known::USER).0))
        }
        ("assertion_error", &[reason, goal]) => {
            let goal = show(m, m.strip_module(goal, known::USER).0);
            let formal = m.unpack(reason, known::ERROR).map(|[formal, _]| formal);
            // Assertions may nest to any depth.
            let is_nested = formal.is_some_and(|it| m.unpack_named::<2>(it, &name).is_some());
            match m.atom_or_string(reason) {
                Some("fail") => format!("assertion failed: {goal}"),
                _ if is_nested => format!("assertion {goal} raised {}", show(m, reason)),
                _ => format!("assertion {goal} raised an exception: {}", words(m, reason)),
            }
        }
        ("determinism_error", &[culprit, _, found, _]) => {
            let outcome = match m.atom_or_string(found) {
                Some("fail") => "failed",
                _ => "left a choice point",
            };
            format!("{} should succeed exactly once, but it {outcome}", show(m, culprit))
        }
        ("occurs_check", &[variable, term]) => {
            format!(
                "unifying {} with {} would make a cyclic term",
                show(m, variable),
                show(m, term)
            )
        }
        ("conditional_compilation_error", &[_, name]) => {
            format!(":- {} without :- if", plain(m, name))
        }
        _ => return None,
    })
}

fn json_words(m: &Machine, cause: Cell) -> String {
    if let Some([meant]) = m.unpack_named(cause, "json_expected") {
        return format!("expected {}, or text in double quotes", show(m, meant));
    }
    let phrase = match m.atom_or_string(cause).unwrap_or_default() {
        "illegal_json" => {
            "unexpected character\nhint: keys and text need double quotes, and JSON has no comments"
        }
        "illegal_array" => "expected a comma or `]`",
        "illegal_object" => "expected a comma or `}`",
        "eof_in_string" => "a string is never closed",
        _ => return spaced(m, cause),
    };
    phrase.into()
}

fn expected_words(m: &Machine, expected: Cell) -> String {
    let Some(name) = m.atom_or_string(expected) else { return show(m, expected) };
    let phrase = match name {
        "not_less_than_zero" | "nonneg" => "an integer that is not negative",
        "atomic" => "an atomic term",
        "callable" => "a callable term",
        "compound" => "a compound term",
        "acyclic_term" => "a term without cycles",
        "bool" | "boolean" => "true or false",
        "text" => "text",
        "[]" => "the end of the list",
        "dict-key" => "the key of a dict: an atom or a small integer",
        "dict-data" => "a dict or a list of pairs",
        "key-value" => "a pair such as Key-Value",
        "json_term" => "a term that JSON can express",
        "pair" => "a pair Key-Value",
        "predicate_indicator" => "a predicate indicator Name/Arity",
        "source_sink" => "a file name",
        "in_character" => "a character or end_of_file",
        "in_byte" => "a byte or -1",
        "order" => "one of <, = and >",
        "flag_value" => "a value that the flag can have",
        _ if name.starts_with(['a', 'e', 'i', 'o']) => {
            return format!("an {}", spaced(m, expected));
        }
        _ => return format!("a {}", spaced(m, expected)),
    };
    phrase.into()
}

fn found_words(m: &Machine, found: Cell) -> String {
    let kind = match found.tag() {
        Tag::Ref | Tag::AttVar => return "an unbound variable".into(),
        Tag::List => return show(m, found),
        Tag::Atom if found == Cell::NIL => "the empty list",
        Tag::Atom => "an atom",
        Tag::Int | Tag::Big => "an integer",
        Tag::Float => "a float",
        Tag::Ratio => "a rational",
        Tag::String => "a string",
        _ if Dict::of(&m.store, found).is_some() => "a dict",
        _ => "a compound",
    };
    format!("{} ({kind})", show(m, found))
}

fn evaluable_words(m: &mut Machine, found: Cell) -> String {
    if m.unpack(found, known::SLASH).is_some_and(|[name, _]| name == known::DICT.cell()) {
        return "type error: expected a number, found a dict".into();
    }
    let Ok((_, functor)) = indicator(m, found, known::USER) else {
        return format!("{} is not an arithmetic expression", found_words(m, found));
    };
    let mut text =
        format!("{} is not an arithmetic function", show_predicate(m, known::USER, functor));
    if m.world
        .database
        .visible(known::USER, Functor::new(functor.name(), functor.arity() + 1))
        .is_some()
    {
        text += "\nhint: a predicate gives no value; call it first, with a variable for the result";
    }
    text
}

fn procedure_words(m: &mut Machine, culprit: Cell) -> String {
    match indicator(m, culprit, known::USER) {
        Ok((module, functor)) => {
            let shown = show_predicate(m, module, functor);
            format!("unknown procedure {shown}{}", suggest::hints(m, module, functor))
        }
        Err(_) => format!("unknown procedure {}", show(m, culprit)),
    }
}

fn source_words(m: &mut Machine, culprit: Cell) -> String {
    let library = m.unpack_named(culprit, "library");
    let Some(name) = library.and_then(|[name]| path_text(m, name).ok()) else {
        return format!("file {} does not exist", shortened(&plain(m, culprit)));
    };
    if let Some(feature) = bundled::feature_for_library(&name) {
        return format!(
            "library({name}) needs the Cargo feature `{feature}`, which this build lacks"
        );
    }
    match bundled::absent_library(&name) {
        Some(feature) => format!("library({name}) is not available: caprolog has no {feature}"),
        None => format!("library({name}) does not exist{}", suggest::library_hint(&name)),
    }
}

fn permission_words(m: &Machine, action: Cell, kind: Cell, culprit: Cell) -> String {
    let (action, kind, shown) = (spaced(m, action), spaced(m, kind), show(m, culprit));
    let named = m.unpack(m.strip_module(culprit, known::USER).0, known::SLASH);
    let functor = named.and_then(|[name, arity]| {
        let arity =
            usize::try_from(arity.as_small()?).ok().filter(|&it| it <= Functor::MAX_ARITY)?;
        Some(Functor::new(name.as_atom()?, arity))
    });
    let own = functor.and_then(|it| m.world.database.find(known::USER, it));
    match (&*action, &*kind) {
        ("modify", "static procedure") if functor == Some(known::AND) => {
            format!(
                "no permission to define {shown}\nhint: is there a full stop in place of a comma?"
            )
        }
        ("modify", "static procedure")
            if own.is_some_and(|id| m.world.database[id].clause_count() > 0) =>
        {
            format!(
                "no permission to modify static procedure {shown}\n\
                 hint: declare :- dynamic {shown}. before its clauses"
            )
        }
        ("input" | "output", "stream" | "binary stream" | "text stream") => {
            let verb = if action == "input" { "read from" } else { "write to" };
            format!("no permission to {verb} {kind} {shown}")
        }
        ("input", "past end of stream") => format!("no permission to read past the end of {shown}"),
        ("access", "capability") if !HAS_SYSTEM => {
            let what = match m.atom_or_string(culprit) {
                Some("process") => "processes",
                Some("environment") => "environment variables",
                _ => "files",
            };
            format!("no permission to use {what}: there are none in a browser")
        }
        (_, "source sink") => format!("no permission to {action} file {shown}"),
        _ => format!("no permission to {action} {kind} {shown}"),
    }
}
