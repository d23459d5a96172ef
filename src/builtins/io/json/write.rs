//! From terms to JSON, laid out as SWI-Prolog does.
//!
//! An object or an array is first tried on one line. If it turns out too wide, its text is taken
//! back and it is written with a line for each member.

use std::fmt::Write;

use super::options::{CONSTANTS, Options};
use crate::machine::Machine;
use crate::stream::StreamId;
use crate::syntax::{Repertoire, WriteOptions, push_number, write_term};
use crate::term::{Cell, Dict, ListEnd, Number, Result, Store, Tag, Terms, known};

/// Text goes to the stream in pieces of about this size.
const PIECE: usize = 1 << 13;
/// A term that nests this deep is checked for cycles.
const SUSPECT_DEPTH: usize = 64;

pub(super) fn write(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, options) = (m.output_stream(a[0])?, Options::parse(m, a[2], a[3])?);
    let column = m.stream(id)?.position().column;
    let mut writer = Writer {
        repertoire: m.repertoire(id),
        is_at_margin: column == 0 || column == options.indent,
        unchecked: Some(a[1]),
        m,
        id,
        options,
        out: String::new(),
        open: Vec::new(),
        trial: None,
        length: 0,
    };
    writer.run(a[1]).map(|()| true)
}

/// The members that are still to be written.
#[derive(Clone, Copy)]
enum Members {
    Items(Cell),
    Pairs(Cell),
    Entries { dict: Dict, next: usize, tag: Option<Cell> },
}

#[derive(Clone, Copy)]
struct Open {
    members: Members,
    is_first: bool,
    has_lines: bool,
}

/// The outermost bracket that is being tried on one line.
#[derive(Clone, Copy)]
struct Trial {
    members: Members,
    depth: usize,
    /// Where its members start in `out`.
    start: usize,
    room: usize,
}

struct Writer<'m> {
    m: &'m mut Machine,
    id: StreamId,
    options: Options,
    repertoire: Option<Repertoire>,
    out: String,
    open: Vec<Open>,
    trial: Option<Trial>,
    /// The width that the trial has taken, by a measure that leaves out escapes and some spaces.
    length: usize,
    is_at_margin: bool,
    /// The whole term, until it is known to have no cycle.
    unchecked: Option<Cell>,
}

impl Writer<'_> {
    fn run(&mut self, term: Cell) -> Result<()> {
        self.value(term)?;
        loop {
            match self.trial {
                Some(trial) if self.length > trial.room => self.take_back(trial),
                Some(trial) if self.open.len() == trial.depth => self.trial = None,
                None if self.out.len() >= PIECE => {
                    self.m.put_text(self.id, &self.out)?;
                    self.out.clear();
                }
                _ => {}
            }
            self.m.pace_off_heap(4, self.out.len() + size_of_val(self.open.as_slice()))?;
            let Some(open) = self.open.pop() else { return self.m.put_text(self.id, &self.out) };
            self.member(open)?;
        }
    }

    fn take_back(&mut self, Trial { members, depth, start, .. }: Trial) {
        self.out.truncate(start);
        self.open.truncate(depth);
        self.open.push(Open { members, is_first: true, has_lines: true });
        self.trial = None;
    }

    /// Writes the next member of a bracket, or closes it.
    #[inline]
    fn member(&mut self, Open { mut members, is_first, has_lines }: Open) -> Result<()> {
        let is_array = matches!(members, Members::Items(_));
        let Some((key, value)) = self.take(&mut members)? else {
            if has_lines {
                self.new_line()?;
            } else if is_array && !is_first {
                self.out.push(' ');
            }
            self.out.push(if is_array { ']' } else { '}' });
            return Ok(());
        };
        self.open.push(Open { members, is_first: false, has_lines });
        if !is_first {
            self.out.push_str(if is_array && !has_lines { ", " } else { "," });
            self.length += 2;
        }
        self.is_at_margin = has_lines && self.new_line()? && is_array;
        if let Some(key) = key {
            self.key(key)?;
            self.out.push(':');
            self.length += 2;
        }
        self.value(value)
    }

    #[inline]
    fn take(&mut self, members: &mut Members) -> Result<Option<(Option<Cell>, Cell)>> {
        let store = &mut self.m.store;
        Ok(Some(match members {
            Members::Entries { tag: tag @ Some(_), .. } => {
                (self.options.tag, tag.take().unwrap_or(Cell::NIL))
            }
            Members::Entries { dict, next, .. } if *next < dict.len() => {
                *next += 1;
                (Some(dict.key(store, *next - 1)), dict.value(store, *next - 1))
            }
            Members::Items(list) if list.is(Tag::List) => (None, pop(store, list)),
            Members::Pairs(list) if list.is(Tag::List) => {
                let pair = pop(store, list);
                match store.functor(pair).map(|it| (it.name(), it.arity())) {
                    Some((known::EQUAL | known::MINUS, 2)) => {
                        (Some(store.arg(pair, 0)), store.arg(pair, 1))
                    }
                    Some((name, 1)) => (Some(name.cell()), store.arg(pair, 0)),
                    _ => return Err(store.expected("pair", pair)),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn indent(&self) -> usize {
        self.options.step.saturating_mul(self.open.len()).saturating_add(self.options.indent)
    }

    /// Returns whether the column is now the indentation, which tabs of another width spoil.
    fn new_line(&mut self) -> Result<bool> {
        let (tabs, spaces) = (self.indent() / self.options.tab, self.indent() % self.options.tab);
        self.m.ensure_room(tabs.saturating_add(spaces))?;
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n('\t', tabs));
        self.out.extend(std::iter::repeat_n(' ', spaces));
        Ok(tabs == 0 || self.options.tab == 8)
    }

    #[inline]
    fn key(&mut self, key: Cell) -> Result<()> {
        if !self.text(key) {
            let text = self.m.text(key)?;
            self.length += quote(&text, &self.repertoire, &mut self.out);
        }
        Ok(())
    }

    /// Writes an atom or a string, if it is one.
    #[inline]
    fn text(&mut self, term: Cell) -> bool {
        let text = self.m.store.atom_or_string(term);
        text.map(|text| self.length += quote(text, &self.repertoire, &mut self.out)).is_some()
    }

    #[inline]
    fn value(&mut self, term: Cell) -> Result<()> {
        let store = &self.m.store;
        if let Some(at) = self.options.constants.iter().position(|&it| store.identical(it, term)) {
            self.out.push_str(CONSTANTS[at]);
            self.length += CONSTANTS[at].len();
        } else if term == Cell::NIL || term.is(Tag::List) && store.skip_list(term).1 == ListEnd::Nil
        {
            return self.begin('[', Members::Items(term));
        } else if term.is_number() {
            return self.number(term);
        } else if let Some(dict) = Dict::of(store, term) {
            let tag = Some(dict.tag(store)).filter(|it| it.is_atom() && self.options.tag.is_some());
            return self.begin('{', Members::Entries { dict, next: 0, tag });
        } else if let Some([pairs]) = store.unpack(term, known::JSON) {
            if store.skip_list(pairs).1 != ListEnd::Nil {
                self.m.expect_list(pairs)?;
            }
            return self.begin('{', Members::Pairs(pairs));
        } else if !self.text(term) {
            return self.other(term);
        }
        Ok(())
    }

    fn begin(&mut self, bracket: char, members: Members) -> Result<()> {
        if self.open.len() == SUSPECT_DEPTH
            && let Some(whole) = self.unchecked.take().filter(|&it| self.m.is_cyclic(it))
        {
            return Err(self.m.type_error("acyclic_term", whole));
        }
        self.out.extend((!self.is_at_margin).then_some(' '));
        self.out.push(bracket);
        if self.trial.is_none() && self.options.width > 0 {
            let room = self.options.width.saturating_sub(self.indent());
            self.trial =
                Some(Trial { members, depth: self.open.len(), start: self.out.len(), room });
            self.length = 0;
        }
        self.length += 2;
        self.open.push(Open { members, is_first: true, has_lines: false });
        Ok(())
    }

    fn number(&mut self, term: Cell) -> Result<()> {
        let number = self.m.number(term).map(|number| match number {
            Number::Ratio(ratio) => Number::Float(ratio.to_f64().value()),
            number => number,
        });
        let number = number.filter(|it| !matches!(it, Number::Float(value) if !value.is_finite()));
        let number = number.ok_or_else(|| self.m.type_error("json_term", term))?;
        let start = self.out.len();
        push_number(self.m, &number, &mut self.out)?;
        self.length += self.out.len() - start;
        Ok(())
    }

    #[cold]
    fn other(&mut self, term: Cell) -> Result<()> {
        let hooked = self.m.unpack_named(term, "$json_text").filter(|_| self.options.has_hooked);
        if let Some(text) = hooked.and_then(|[text]| self.m.atom_or_string(text)) {
            self.out.push_str(text);
            self.length += text.chars().count();
            return Ok(());
        }
        let (term, options) = match self.m.unpack_named(term, "#") {
            Some([inner]) => (inner, WriteOptions::write()),
            None if self.options.serializes_unknown && !term.is_var() => {
                (term, WriteOptions::writeq())
            }
            None => return Err(self.m.expected("json_term", term)),
        };
        let mut text = String::new();
        write_term(self.m, &self.m.world.operators, &options, term, &mut text)?;
        self.length += quote(&text, &self.repertoire, &mut self.out);
        Ok(())
    }
}

fn pop(store: &Store, list: &mut Cell) -> Cell {
    let head = store.arg(*list, 0);
    *list = store.arg(*list, 1);
    head
}

/// Appends a string, and returns its width. `</` is escaped so that the text may stand in HTML.
#[inline]
fn quote(text: &str, repertoire: &Option<Repertoire>, out: &mut String) -> usize {
    out.push('"');
    let is_special = |byte| matches!(byte, 0..0x20 | b'"' | b'\\' | b'<' | 0x80..);
    let (plain, rest) = text.split_at(text.bytes().position(is_special).unwrap_or(text.len()));
    out.push_str(plain);
    let (mut width, mut last) = (2 + plain.len(), '"');
    for character in rest.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '/' if last == '<' => out.push_str("\\/"),
            '\x08' => out.push_str("\\b"),
            '\x0c' => out.push_str("\\f"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            ' '.. if repertoire.as_ref().is_none_or(|has| has(character)) => out.push(character),
            _ => character
                .encode_utf16(&mut [0; 2])
                .iter()
                .for_each(|unit| _ = write!(out, "\\u{unit:04x}")),
        }
        (width, last) = (width + 1, character);
    }
    out.push('"');
    width
}
