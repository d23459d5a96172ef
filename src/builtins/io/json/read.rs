//! From the tokens of JSON to terms. A comma may precede a closing bracket.

use super::options::{CONSTANTS, Options};
use super::tokens::{Scanner, Token};
use crate::builtins::args::TextKind;
use crate::machine::Machine;
use crate::syntax::parse_number;
use crate::term::{Cell, Entry, Number, Result, Throw, known};

pub(super) fn read(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, options) = (m.input_stream(a[0])?, Options::parse(m, a[2], a[3])?);
    let mut reader = Reader {
        m,
        options,
        scanner: Scanner::new(id),
        open: Vec::new(),
        items: Vec::new(),
        members: Vec::new(),
        text: String::new(),
    };
    let value = match (reader.next()?, reader.options.end_of_file) {
        (Token::End, Some(end)) => end,
        (first, _) => reader.value(first)?,
    };
    reader.scanner.finish(reader.m)?;
    Ok(m.unify(a[1], value))
}

/// A bracket that is not yet closed, and where its parts start in `items` or `members`.
#[derive(Clone, Copy)]
enum Open {
    Array(usize),
    Object(usize),
}

struct Reader<'m> {
    m: &'m mut Machine,
    options: Options,
    scanner: Scanner,
    open: Vec<Open>,
    items: Vec<Cell>,
    /// The last one of each open object may still lack its value.
    members: Vec<Entry>,
    text: String,
}

impl Reader<'_> {
    #[inline]
    fn next(&mut self) -> Result<Token> {
        self.scanner.next(self.m)
    }

    fn value(&mut self, mut token: Token) -> Result<Cell> {
        loop {
            self.pace()?;
            let mut finished = self.begin(token)?;
            // Closes brackets until a value is due, and finds its first token.
            token = loop {
                let Some(&open) = self.open.last() else {
                    return Ok(finished.unwrap_or(Cell::NIL));
                };
                let (closer, cause) = match open {
                    Open::Array(_) => (Token::CloseArray, "illegal_array"),
                    Open::Object(_) => (Token::CloseObject, "illegal_object"),
                };
                let mut next = self.next()?;
                if let Some(value) = finished {
                    self.add(open, value);
                    if next == Token::Comma {
                        next = self.next()?;
                    } else if next != closer {
                        return Err(self.scanner.error(self.m, cause));
                    }
                }
                match open {
                    _ if next == closer => finished = Some(self.close(open)?),
                    Open::Array(_) => break next,
                    Open::Object(_) => break self.key(next)?,
                }
            };
        }
    }

    /// Counts the stacks, and the terms that they will still become.
    #[inline]
    fn pace(&self) -> Result<()> {
        let held = 2 * size_of_val(self.open.as_slice())
            + 3 * size_of_val(self.items.as_slice())
            + 4 * size_of_val(self.members.as_slice());
        self.m.pace(4, held)
    }

    /// The value that a token is, or `None` if it opens a bracket.
    #[inline]
    fn begin(&mut self, token: Token) -> Result<Option<Cell>> {
        Ok(Some(match token {
            Token::OpenArray | Token::OpenObject => {
                let is_array = token == Token::OpenArray;
                self.open.push(if is_array {
                    Open::Array(self.items.len())
                } else {
                    Open::Object(self.members.len())
                });
                return Ok(None);
            }
            Token::Null => self.options.constants[0],
            Token::True => self.options.constants[1],
            Token::False => self.options.constants[2],
            Token::Number => self.number()?,
            Token::Quote => {
                self.scanner.string(self.m, &mut self.text)?;
                self.m.text_term(self.options.strings, &self.text)?
            }
            _ => return Err(self.unexpected(token)),
        }))
    }

    #[cold]
    fn unexpected(&mut self, token: Token) -> Throw {
        let first = self.scanner.text(self.m).chars().next();
        if let Some(meant) =
            CONSTANTS.iter().find(|it| it.chars().next() == first && token == Token::Illegal)
        {
            let meant = self.m.atom(meant);
            let cause = self.m.compound("json_expected", &[meant]);
            return self.scanner.syntax_error(self.m, cause);
        }
        let cause = if token == Token::End { "unexpected_end_of_file" } else { "illegal_json" };
        self.scanner.error(self.m, cause)
    }

    #[inline]
    fn number(&mut self) -> Result<Cell> {
        let text = self.scanner.text(self.m);
        if let Ok(value) = text.parse() {
            return Ok(self.m.int(value));
        }
        let digits = text.strip_prefix('-').unwrap_or(text);
        let starts_well = |part: &str| part.starts_with(|it: char| it.is_ascii_digit());
        let number = if digits.bytes().all(|it| it.is_ascii_digit()) {
            parse_number(self.m, text)?
        } else {
            text.parse().ok().filter(|_| digits.split('.').all(starts_well)).map(Number::Float)
        };
        let cause = match number {
            Some(Number::Float(value)) if value.is_infinite() => "float_overflow",
            Some(number) => return Ok(self.m.new_number(number)),
            None => "illegal_number",
        };
        let cause = self.m.atom(cause);
        let formal = self.m.compound("syntax_error", &[cause]);
        Err(self.scanner.located(self.m, formal))
    }

    /// Takes a key and its colon, and returns the token after them.
    #[inline]
    fn key(&mut self, token: Token) -> Result<Token> {
        if token != Token::Quote {
            let cause = if token == Token::End { "unexpected_end_of_file" } else { "illegal_json" };
            return Err(self.scanner.error(self.m, cause));
        }
        self.scanner.string(self.m, &mut self.text)?;
        let key = self.m.text_term(TextKind::Atom, &self.text)?;
        self.members.push(Entry { key, value: Cell::NIL });
        if self.next()? != Token::Colon {
            return Err(self.scanner.error(self.m, "illegal_json"));
        }
        self.next()
    }

    #[inline]
    fn add(&mut self, open: Open, value: Cell) {
        match (open, self.members.last_mut()) {
            (Open::Object(_), Some(member)) => member.value = value,
            _ => self.items.push(value),
        }
    }

    fn close(&mut self, open: Open) -> Result<Cell> {
        self.pace()?;
        self.open.pop();
        match open {
            Open::Array(first) => Ok(self.m.list_with_tail(self.items.drain(first..), Cell::NIL)),
            Open::Object(first) if self.options.makes_dicts => self.dict(first),
            Open::Object(first) => {
                let pair = |it: Entry| self.m.structure(known::EQUAL, &[it.key, it.value]);
                let pairs: Vec<Cell> = self.members.drain(first..).map(pair).collect();
                let pairs = self.m.list(&pairs);
                Ok(self.m.structure(known::JSON, &[pairs]))
            }
        }
    }

    fn dict(&mut self, first: usize) -> Result<Cell> {
        let tag = self.take_tag(first).or(self.options.default_tag);
        let tag = tag.unwrap_or_else(|| self.m.new_var());
        self.m.ensure_keys(self.members.len() - first)?;
        let dict = self.m.dict(tag, &mut self.members[first..]);
        self.members.truncate(first);
        dict.map_err(|key| {
            let formal = self.m.compound("duplicate_key", &[key]);
            self.scanner.located(self.m, formal)
        })
    }

    /// Removes the member that the option `tag` names, if its value is text.
    fn take_tag(&mut self, first: usize) -> Option<Cell> {
        let key = self.options.tag?;
        let at = first + self.members[first..].iter().position(|it| it.key == key)?;
        let value = Some(self.members[at].value)
            .filter(|&it| it != Cell::NIL && !self.options.constants.contains(&it))?;
        let name = self.m.atom_or_string(value)?.to_owned();
        self.members.remove(at);
        Some(self.m.atom(&name))
    }
}
