//! What the line editor asks while a query is typed: is it complete, and how does it look?

use std::borrow::Cow;
use std::cell::Cell;

use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Context, Helper};

use super::completion::Vocabulary;
use super::highlight;
use crate::machine::Machine;
use crate::syntax::{Token, tokens_of_dialect};

pub(super) struct QueryHelper {
    vocabulary: Vocabulary,
    iso: bool,
    /// The last drawing of a line stays on the screen, so it marks no bracket.
    entered: Cell<bool>,
}

impl QueryHelper {
    pub(super) fn new(m: &Machine) -> QueryHelper {
        QueryHelper { vocabulary: Vocabulary::of(m), iso: m.flags.iso, entered: Cell::new(false) }
    }

    /// Whether the text ends with a full stop, or holds no query at all.
    fn is_complete(&self, text: &str) -> bool {
        let kinds = tokens_of_dialect(text, self.iso).map(|(token, _)| token);
        let last = kinds.filter(|token| !matches!(token, Token::Comment | Token::Layout)).last();
        matches!(last, None | Some(Token::End))
    }
}

impl Helper for QueryHelper {}

impl Validator for QueryHelper {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if self.is_complete(context.input()) {
            ValidationResult::Valid(None)
        } else {
            ValidationResult::Incomplete
        })
    }
}

impl Completer for QueryHelper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        self.vocabulary.complete(&line[..cursor])
    }
}

/// Text after the cursor that no key inserts.
pub(super) struct Reminder(&'static str);

impl Hint for Reminder {
    fn display(&self) -> &str {
        self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for QueryHelper {
    type Hint = Reminder;

    /// Tells someone who pressed Enter and saw nothing happen what the prompt waits for.
    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Reminder> {
        if cursor < line.len() || !line.ends_with('\n') {
            return None;
        }
        match tokens_of_dialect(line, self.iso).last()?.0 {
            Token::UnclosedQuote => Some(Reminder("   % a quote is open; Ctrl-C starts again")),
            Token::UnclosedComment => Some(Reminder("   % a comment is open; end it with */")),
            Token::Comma | Token::End => None,
            _ => Some(Reminder("   % a query ends with a full stop")),
        }
    }
}

impl Highlighter for QueryHelper {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        highlight::colour(line, (!self.entered.get()).then_some(cursor), self.iso).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        highlight::colour(hint, None, self.iso).into()
    }

    fn highlight_char(&self, _: &str, _: usize, command: CmdKind) -> bool {
        self.entered.set(command == CmdKind::ForcedRefresh);
        true
    }
}
