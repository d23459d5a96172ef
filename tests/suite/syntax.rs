//! Seeded random text for `query` and `consult_str`: nothing panics or overflows a small stack.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use caprolog::Engine;
use fastrand::Rng;

use crate::support::{on_small_stack, outcome};

const PIECES: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    "|",
    ".",
    ". ",
    " ",
    "\n",
    "\r\n",
    "'",
    "\"",
    "`",
    "\\",
    "0'",
    "%",
    "/*",
    "*/",
    ":-",
    "-->",
    "=>",
    "->",
    ";",
    "\\+",
    "=",
    "is",
    "-",
    "^",
    ":",
    "!",
    "X",
    "Y",
    "_",
    "a",
    "f(",
    "call(",
    "1",
    "0x",
    "1.5e",
    "1r",
    "1_0",
    "99999999999999999999",
    "é",
    "“",
    "\u{feff}",
    "\0",
    "\\x41\\",
    "\\u",
    "end_of_file",
    "dynamic ",
    "op(",
    "🐐",
];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Gives each text to `attempt`, on one engine, which must still work at the end.
fn survive(texts: impl Iterator<Item = String> + Send, attempt: fn(&mut Engine, &str)) {
    on_small_stack(|| {
        let builder = Engine::builder().capture_output().memory_limit(32 << 20);
        let mut engine = builder.inference_limit(20_000).time_limit(Duration::from_secs(5)).build();
        for text in texts {
            let result = catch_unwind(AssertUnwindSafe(|| attempt(&mut engine, &text)));
            assert!(result.is_ok(), "panicked on {text:.300}");
            engine.take_output();
        }
        assert_eq!(outcome(&mut engine, "atom_length(goat, N)"), "N = 4");
    });
}

fn ask(engine: &mut Engine, text: &str) {
    let _ = engine.prepare(text);
    if let Ok(query) = engine.query(text) {
        query
            .take(3)
            .for_each(|answer| drop(answer.map(|it| it.to_string()).map_err(|it| it.to_string())));
    }
}

fn ask_and_load(engine: &mut Engine, text: &str) {
    ask(engine, text);
    let _ = engine.consult_str("random.pl", text).map_err(|error| error.to_string());
}

#[test]
fn runs_of_tokens() {
    let mut rng = Rng::with_seed(1);
    let text = move |_| (0..rng.usize(..24)).map(|_| pick(&mut rng, PIECES)).collect();
    survive((0..3000).map(text), ask_and_load);
}

#[test]
fn damaged_programs() {
    let program = include_str!("../../examples/family.pl");
    let mut rng = Rng::with_seed(2);
    let damaged = move |_| {
        let mut text: Vec<char> = program.chars().collect();
        for _ in 0..3 {
            let at = rng.usize(..text.len() - 3);
            text.splice(at..at + rng.usize(..3), pick(&mut rng, PIECES).chars());
        }
        text.into_iter().collect()
    };
    survive((0..300).map(damaged), ask_and_load);
}

#[test]
fn deeply_nested_text() {
    const DEPTH: usize = 20_000;
    let brackets = [
        ("(", ")"),
        ("[", "]"),
        ("{", "}"),
        ("f(", ")"),
        ("- ", ""),
        ("\\+ ", ""),
        ("true,", ""),
        ("", "+1"),
        ("(fail;", ")"),
        ("(true->", ")"),
        ("call(", ")"),
        ("m:", ""),
        ("[a|", "]"),
        ("(", ""),
    ];
    let texts = brackets.into_iter().flat_map(|(open, close)| {
        let term = format!("{}true{}", open.repeat(DEPTH), close.repeat(DEPTH));
        [format!("X = ({term})."), format!("p :- {term}. q --> {term}. :- p."), format!("{term}.")]
    });
    survive(texts, ask_and_load);
}
