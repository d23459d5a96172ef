//! `Tag{Key: Value, ...}` and `Dict.Function`, neither of which the standard has.

use hashbrown::HashSet;

use super::{Builder, Inside, Span, Step};
use crate::syntax::chars;
use crate::syntax::lexer::Token;
use crate::syntax::operators::Op;
use crate::syntax::reading::SubtermKind;
use crate::syntax::slip::{Fault, Slip};
use crate::term::{Atom, Dict, Entry, Terms, known};

impl Builder<'_> {
    /// Whether a name that a brace follows is a tag. An operator is one only before a key.
    pub(super) fn is_tag(&self, name: Atom, span: &Span) -> bool {
        let (text, is_operator) = (&self.text[span.clone()], self.operators.roles(name).any());
        let starts_dict = || match self.token_after(span.end + 1) {
            Some((Token::CloseCurly, _)) => true,
            Some((Token::Name | Token::QuotedName | Token::Number(_), key)) => {
                let is_signed = &self.text[key.clone()] == "-" && self.number_follows(key.end);
                let key =
                    if is_signed { self.token_after(key.end).map_or(key, |it| it.1) } else { key };
                self.token_after(key.end).is_some_and(|(_, next)| &self.text[next] == ":")
            }
            Some((Token::OpenList | Token::OpenCurly, key)) => {
                ["[]:", "{}:"].iter().any(|it| self.text[key.start..].starts_with(it))
            }
            _ => false,
        };
        !self.options.iso
            && (text.starts_with('\'')
                || chars::may_be_tag(text, is_operator) && (!is_operator || starts_dict()))
    }

    pub(super) fn is_tagged(&self, brace: usize) -> bool {
        self.tag_end == Some(brace) && !self.options.iso && !self.awaits_key
    }

    pub(super) fn open_dict(&mut self, at: usize) -> Step {
        let tag = self.operand.take().ok_or(Slip::TermExpected.at(at..at + 1))?;
        self.open_bracket(Inside::Dict, tag.span.start, at)?;
        self.arguments.push(tag.term);
        self.awaits_key = true;
        Ok(())
    }

    pub(super) fn key_or_colon(&mut self, name: Atom, span: Span) -> Step {
        if self.operand.is_none() {
            if &self.text[span.clone()] == "-" && self.number_follows(span.end) {
                self.sign = Some(span.start);
                return Ok(());
            }
            return self.simple(name.cell(), span);
        }
        let is_colon = &self.text[span.clone()] == ":";
        let key = self.operand.take_if(|key| is_colon && Dict::is_key(key.term));
        let key = key.ok_or_else(|| self.bad_key(span.clone()))?;
        self.record(SubtermKind::Colon(key.term), &span);
        self.arguments.push(key.term);
        self.keys.push(key.span);
        self.awaits_key = false;
        Ok(())
    }

    /// For a token that is neither the key nor the colon that is due.
    pub(super) fn bad_key(&self, next: Span) -> Fault {
        match &self.operand {
            Some(key) if Dict::is_key(key.term) => Slip::ColonExpected.at(next),
            Some(key) => Slip::KeyExpected.at(key.span.clone()),
            None => Slip::KeyExpected.at(next),
        }
    }

    pub(super) fn end_entry(&mut self, at: usize) -> Step {
        if self.awaits_key {
            return Err(self.bad_key(at..at + 1));
        }
        self.end_argument(at)?;
        self.awaits_key = true;
        Ok(())
    }

    pub(super) fn close_dict(&mut self, at: usize) -> Step {
        self.awaits_key = false;
        let bracket = self.brackets.pop().ok_or(Slip::TermExpected.at(at..at + 1))?;
        let span = bracket.start..at + 1;
        let (tag, parts) =
            (self.arguments[bracket.arguments], &self.arguments[bracket.arguments + 1..]);
        let given = parts.as_chunks().0.iter().map(|&[key, value]| Entry { key, value });
        let mut entries: Vec<Entry> = given.clone().collect();
        if entries.len() > Dict::MOST_KEYS {
            return Err(Slip::TooManyArguments.at(span));
        }
        let places = self.keys.split_off(self.keys.len() - entries.len());
        let dict = self.store.dict(tag, &mut entries).map_err(|_| {
            let mut seen = HashSet::new();
            let repeated = given.zip(places).find(|(entry, _)| !seen.insert(entry.key));
            Slip::DuplicateKey.at(repeated.map_or(span.clone(), |it| it.1))
        })?;
        self.arguments.truncate(bracket.arguments);
        self.set_operand(dict, 0, span, SubtermKind::Dict { entries: entries.len() });
        Ok(())
    }

    /// A dot after a number, or after a whole clause or goal that is no dict, is taken for a full
    /// stop that lacks its space.
    pub(super) fn may_take_dot(&self, span: &Span) -> bool {
        let may_be_dict = |left| {
            let functor = self.store.functor(left);
            left.is_var()
                || functor.is_some_and(|it| [known::DICT, known::DOT_NAME].contains(&it.name()))
        };
        !self.options.iso
            && span.len() == 1
            && self.operand.as_ref().is_some_and(|left| {
                let is_operand = self.waiting.last().is_some_and(|it| it.op.priority <= 700);
                let is_inner = !self.brackets.is_empty() || is_operand;
                may_be_dict(left.term) || self.is_after_dot() || is_inner && !left.term.is_number()
            })
    }

    pub(super) fn dot(&mut self, span: Span) -> Step {
        self.has_dots = true;
        self.infix(known::DOT_NAME, Op::DOT, span)
    }

    /// A word after a dot is a key, even if it is an operator.
    #[inline]
    pub(super) fn follows_dot(&self, name: Atom) -> bool {
        self.has_dots
            && self.is_after_dot()
            && self.store.name(name).starts_with(chars::starts_name)
    }

    fn is_after_dot(&self) -> bool {
        self.innermost_waiting().is_some_and(|top| top.name == known::DOT_NAME)
    }
}
