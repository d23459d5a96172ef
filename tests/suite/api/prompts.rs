//! Queries as they are typed at a prompt.

use std::io::Write;
use std::sync::mpsc::{Sender, channel};

use caprolog::{Engine, Error, Prompt, Slice};

use crate::support::engine_with;

/// The answers, as the command shows them.
fn shown(engine: &mut Engine, query: &str) -> String {
    let mut query = engine.query(Prompt(query)).unwrap().with_undefined();
    let mut text = String::new();
    while let Some(answer) = query.next() {
        text += &answer.unwrap().get::<String>("Text").unwrap();
        if query.size_hint().1 == Some(0) {
            return text + ".";
        }
        text += " ; ";
    }
    text + "false."
}

#[test]
fn answers_are_the_command_s() {
    let mut engine = engine_with(":- op(200, xfy, of). :- use_module(library(clpfd)).");
    let rows = [
        ("?- member(X, [1, 2]).", "X = 1 ; X = 2."),
        ("X = 1 ; fail", "X = 1 ; false."),
        ("Text = a of b, _Hidden = 1", "Text = a of b."),
        ("X #> 3", "X in 4..sup."),
        ("X = f(X)", "X = f(X)."),
        ("member(_, [1, 2]), !", "true."),
        ("X = _{a: 1}.a", "X = 1."),
        ("undefined", "undefined."),
    ];
    for (query, expected) in rows {
        assert_eq!(shown(&mut engine, query), expected);
        assert_eq!(shown(&mut engine.fork(), query), expected);
    }
    assert!(shown(&mut engine, "numlist(1, 100000, L)").ends_with("|...]."));
    assert!(matches!(engine.query(Prompt("a :- b.")), Err(Error::Syntax(_))));
}

struct Sent(Sender<Vec<u8>>);

impl Write for Sent {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.send(bytes.to_vec()).map(|()| bytes.len()).map_err(std::io::Error::other)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn output_shows_at_the_end_of_each_step() {
    let (sender, written) = channel();
    let engine = Engine::builder().output(Sent(sender)).build();
    let mut query = engine.into_query(Prompt("write(a), repeat, fail"));
    assert!(query.step(Slice::Inferences(1000)).is_pending());
    assert_eq!(written.try_recv().unwrap(), b"a");
}

#[test]
fn a_load_that_ends_early_writes_its_errors() {
    for ending in ["halt", "repeat, fail"] {
        let (sender, written) = channel();
        let mut engine =
            Engine::builder().error_output(Sent(sender)).inference_limit(99_999).build();
        let outcome = engine.consult_str("p.pl", &format!("a b.\n:- initialization(({ending}))."));
        assert!(outcome.is_err_and(|it| !matches!(it, Error::Load(_))));
        let text = String::from_utf8(written.try_iter().flatten().collect()).unwrap();
        assert!(text.starts_with("p.pl:1:3: error: syntax error"), "{text}");
    }
}
