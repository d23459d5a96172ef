//! `format/1,2,3`.
//!
//! A built-in cannot call Prolog, so a template whose directives need to (`~@`, say) takes two
//! passes. The first gathers those goals; the second, once they have run, puts in their output.

mod columns;
mod numbers;

use std::str::Chars;

use dashu_int::IBig;

use super::sinks::Sink;
use super::write::plain_print_options;
use crate::arith::evaluate;
use crate::machine::{Builtin, Flow, Machine};
use crate::syntax::{Repertoire, WriteOptions, write_term};
use crate::term::{Cell, ListEnd, Number, Result, Terms, Throw, known};
use columns::Page;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("$format_arguments", &["+Format", "-Letters"], "", format_arguments),
    Builtin::control("format", &["+Template"], "format/2 with no arguments.", |m, a| {
        format(m, None, a[0], Cell::NIL, None)
    }),
    Builtin::control(
        "format",
        &["+Template", ":Arguments"],
        "Writes Template, in which each directive, such as `~w`, `~a`, `~d`, `~2f`, `~s`, `~q` or \
         `~n`, stands for an argument or for layout. `~t`, `~N|` and `~N+` make columns.",
        |m, a| format(m, None, a[0], a[1], None),
    ),
    Builtin::control(
        "format",
        &["+Output", "+Template", ":Arguments"],
        "format/2 to a stream, or to atom(A), string(S), codes(Cs) or chars(Cs).",
        |m, a| format(m, Some(a[0]), a[1], a[2], None),
    ),
    Builtin::control(
        "$format",
        &["+Output", "+Template", "+Arguments", "+Texts"],
        "The second pass of format/3, given the output of the goals that the first one found.",
        |m, a| {
            let texts = m.expect_list(a[3])?;
            format(m, Some(a[0]), a[1], a[2], Some(texts))
        },
    ),
];

fn format(
    m: &mut Machine,
    output: Option<Cell>,
    template: Cell,
    arguments: Cell,
    texts: Option<Vec<Cell>>,
) -> Result<Flow> {
    let sink = match output {
        Some(output) => Sink::new(m, output)?,
        None => Sink::Stream(m.current_output()?),
    };
    if template.is_number() {
        return Err(m.type_error("text", template));
    }
    let text = m.text(template)?;
    let directives = if template == Cell::NIL { "" } else { &*text };
    let (unqualified, module) = m.strip_module(arguments, m.module());
    let list = match m.skip_list(unqualified).1 {
        ListEnd::Nil => unqualified,
        _ => m.list(&[arguments]),
    };
    let column = if let Sink::Stream(id) = sink { m.stream(id)?.position().column } else { 0 };
    let page = Page::new(column, directives.len());
    let texts = texts.map(Vec::into_iter);
    let repertoire = if let Sink::Stream(id) = sink { m.repertoire(id) } else { None };
    let mut formatter =
        Formatter { m, page, repertoire, arguments: list, goals: Vec::new(), texts };
    let outcome = formatter.run(directives);
    let Formatter { page, goals, .. } = formatter;
    if let (Err(Throw::Error(_) | Throw::Ball(_)), Sink::Stream(id)) = (outcome, sink) {
        // The text before the fault helps to find it.
        m.put_text(id, &page.finish())?;
        return outcome.map(|()| Flow::Fail);
    }
    outcome?;
    if goals.is_empty() {
        return sink.deliver(m, &page.finish()).map(Flow::from);
    }
    let output = if let Sink::Stream(id) = sink { Some(m.stream_term(id)) } else { output };
    let goals = m.list(&goals);
    let args = [output.unwrap_or(Cell::NIL), template, list, module.cell(), goals];
    Ok(Flow::Call(m.compound("$format_with_goals", &args)))
}

/// The directive that takes each argument of a format, or else the first letter that is none.
fn takers(mut template: &str) -> std::result::Result<Vec<char>, char> {
    let mut letters = Vec::new();
    while let Some((_, directive)) = template.split_once('~') {
        let mut rest = directive.trim_start_matches(|it: char| it.is_ascii_digit()).chars();
        match directive.chars().next() {
            Some('`') => _ = rest.nth(1),
            Some('*') => letters.extend(rest.next()),
            _ => {}
        }
        let first = rest.next();
        match if first == Some(':') { rest.next() } else { first }.unwrap_or(' ') {
            '~' | 'n' | 'N' | 't' | '|' | '+' => {}
            'W' => letters.extend(['W', 'W']),
            letter if "wqpk@ascdDIrRefgi".contains(letter) => letters.push(letter),
            letter => return Err(letter),
        }
        template = rest.as_str();
    }
    Ok(letters)
}

/// `'$format_arguments'(+Format, -Letters)`, where `Letters` may be `unknown(Letter)`.
fn format_arguments(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let template = if a[0] == Cell::NIL { String::new() } else { m.text(a[0])?.to_string() };
    let letters = match takers(&template) {
        Ok(letters) => {
            let letters: Vec<Cell> = letters.into_iter().map(|it| m.char_atom(it)).collect();
            m.list(&letters)
        }
        Err(letter) => {
            let letter = m.char_atom(letter);
            m.compound("unknown", &[letter])
        }
    };
    Ok(m.unify(a[1], letters))
}

struct Formatter<'a> {
    m: &'a mut Machine,
    page: Page,
    repertoire: Option<Repertoire>,
    /// The list of those not yet used.
    arguments: Cell,
    /// On the first pass, the goals whose output is wanted.
    goals: Vec<Cell>,
    /// On the second pass, their output.
    texts: Option<std::vec::IntoIter<Cell>>,
}

impl Formatter<'_> {
    fn run(&mut self, mut template: &str) -> Result<()> {
        while let Some(tilde) = template.bytes().position(|byte| byte == b'~') {
            self.page.text.push_str(&template[..tilde]);
            let mut rest = template[tilde + 1..].chars();
            let count = self.count(&mut rest)?;
            let letter = match rest.next() {
                // A colon asks for the locale's conventions, and there is only the C locale.
                Some(':') => rest.next(),
                letter => letter,
            };
            self.directive(letter.unwrap_or('\0'), count)?;
            self.check_size()?;
            template = rest.as_str();
        }
        self.page.text.push_str(template);
        if self.arguments == Cell::NIL { Ok(()) } else { Err(self.fault("too many arguments")) }
    }

    fn check_size(&mut self) -> Result<()> {
        const SMALL: usize = 1 << 14;
        if self.page.text.len() > SMALL {
            self.m.ensure_room(self.page.text.len())?;
            self.m.check_limits()?;
        }
        Ok(())
    }

    /// The number that may follow a tilde: digits, `*` for an argument, or a quoted character.
    fn count(&mut self, rest: &mut Chars) -> Result<Option<usize>> {
        let text = rest.as_str();
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        if digits > 0 {
            *rest = text[digits..].chars();
            return Ok(Some(text[..digits].parse().unwrap_or(usize::MAX)));
        }
        if text.starts_with('`') {
            return Ok(rest.nth(1).map(|character| character as usize));
        }
        if !text.starts_with('*') {
            return Ok(None);
        }
        rest.next();
        match self.argument()?.as_count() {
            Some(count) => Ok(Some(count)),
            None => Err(self.fault("no or negative integer for `*' argument")),
        }
    }

    fn directive(&mut self, letter: char, count: Option<usize>) -> Result<()> {
        match letter {
            'w' => self.write(&WriteOptions::write()),
            'q' => self.write_quoted(WriteOptions::writeq()),
            'p' => match plain_print_options(self.m) {
                Some(options) => self.write_quoted(options),
                None => self.call_with("print", 1),
            },
            'k' => self.call_with("write_canonical", 1),
            'W' => self.call_with("write_term", 2),
            '@' => self.argument().and_then(|goal| self.call(goal)),
            'a' => match self.m.unpack(self.arguments, known::DOT) {
                Some([term, _]) if !term.is_atomic() => Err(self.wrong_type(letter, term)),
                _ => self.write(&WriteOptions::write()),
            },
            's' => self.string(count),
            'c' => {
                let term = self.argument()?;
                let code = term.as_count().ok_or_else(|| self.wrong_type(letter, term))?;
                let character = self.character(code)?;
                self.repeat(character, count.unwrap_or(1))
            }
            'd' | 'D' | 'I' | 'r' | 'R' => self.integer(letter, count),
            'e' | 'f' | 'g' => self.real(letter, count.unwrap_or(6)),
            'i' => self.argument().map(drop),
            '~' => self.repeat('~', 1),
            'n' => self.repeat('\n', count.unwrap_or(1)),
            'N' => {
                let unfinished = self.page.column() > 0;
                self.repeat('\n', unfinished.into())
            }
            't' => self.character(count.unwrap_or(' ' as usize)).map(|fill| self.page.fill(fill)),
            '|' | '+' => {
                let stop = match letter {
                    '|' => count.unwrap_or_else(|| self.page.column()),
                    _ => self.page.last_stop().saturating_add(count.unwrap_or(8)),
                };
                self.m.ensure_room(stop.saturating_sub(self.page.column()).saturating_mul(4))?;
                self.page.stop_at(stop);
                Ok(())
            }
            _ => {
                let letter = self.m.char_atom(letter);
                Err(self.m.existence_error("format_character", letter))
            }
        }
    }

    fn argument(&mut self) -> Result<Cell> {
        let Some([first, rest]) = self.m.unpack(self.arguments, known::DOT) else {
            return Err(self.fault("not enough arguments"));
        };
        self.arguments = rest;
        Ok(first)
    }

    fn write_quoted(&mut self, options: WriteOptions) -> Result<()> {
        self.write(&WriteOptions { repertoire: self.repertoire.clone(), ..options })
    }

    fn write(&mut self, options: &WriteOptions) -> Result<()> {
        let term = self.argument()?;
        if let Some(text) = self.m.atom_or_string(term).filter(|_| !options.quoted) {
            self.page.text.push_str(text);
        } else if let Some(integer) = term.as_small() {
            numbers::push_integer(&mut self.page.text, integer);
        } else {
            // On its own, so that the writer does not space it from the text before.
            let mut text = String::new();
            write_term(&self.m.store, &self.m.world.operators, options, term, &mut text)?;
            self.page.text.push_str(&text);
        }
        Ok(())
    }

    fn call_with(&mut self, name: &str, arity: usize) -> Result<()> {
        let mut args = (0..arity).map(|_| self.argument()).collect::<Result<Vec<Cell>>>()?;
        if let [_, options] = &mut args[..] {
            let qualified = [self.m.module().cell(), *options];
            *options = self.m.structure(known::COLON, &qualified);
        }
        let goal = self.m.compound(name, &args);
        let goal = self.m.structure(known::COLON, &[known::SYSTEM.cell(), goal]);
        self.call(goal)
    }

    fn call(&mut self, goal: Cell) -> Result<()> {
        match &mut self.texts {
            None => self.goals.push(goal),
            Some(texts) => {
                self.page.text.extend(texts.next().and_then(|it| self.m.atom_or_string(it)))
            }
        }
        Ok(())
    }

    fn string(&mut self, most: Option<usize>) -> Result<()> {
        let term = self.argument()?;
        if term == Cell::NIL {
            return Ok(());
        }
        let text = self.m.try_text(term)?.filter(|_| !term.is_number());
        let text = text.ok_or_else(|| self.wrong_type('s', term))?;
        self.page.text.extend(text.chars().take(most.unwrap_or(usize::MAX)));
        Ok(())
    }

    fn character(&mut self, code: usize) -> Result<char> {
        let character = u32::try_from(code).ok().and_then(char::from_u32);
        character.ok_or_else(|| self.m.representation_error("code_point"))
    }

    fn repeat(&mut self, character: char, count: usize) -> Result<()> {
        self.m.ensure_room(count.saturating_mul(2 * character.len_utf8()))?;
        self.page.text.extend(std::iter::repeat_n(character, count));
        Ok(())
    }

    fn integer(&mut self, letter: char, count: Option<usize>) -> Result<()> {
        let term = self.argument()?;
        if let (Some(integer), 'd', None) = (term.as_small(), letter, count) {
            numbers::push_integer(&mut self.page.text, integer);
            return Ok(());
        }
        let integer: IBig = match evaluate(self.m, term)? {
            Number::Int(integer) => integer.into(),
            Number::Big(integer) => integer,
            _ => return Err(self.wrong_type(letter, term)),
        };
        let text = if let 'r' | 'R' = letter {
            let radix = count.unwrap_or(8);
            if !(2..=36).contains(&radix) {
                let radix = self.m.int(radix.try_into().unwrap_or(i64::MAX));
                return Err(self.m.domain_error("radix", radix));
            }
            numbers::in_radix(self.m, &integer, radix as u8, letter == 'R')?
        } else if letter == 'I' {
            numbers::decimal(self.m, &integer, 0, Some(('_', count.unwrap_or(3))))?
        } else {
            self.m.ensure_cells(count.unwrap_or(0))?;
            numbers::decimal(
                self.m,
                &integer,
                count.unwrap_or(0),
                (letter == 'D').then_some((',', 3)),
            )?
        };
        self.page.text.push_str(&text);
        Ok(())
    }

    fn real(&mut self, letter: char, digits: usize) -> Result<()> {
        let term = self.argument()?;
        let number = evaluate(self.m, term)?;
        self.m.ensure_cells(digits)?;
        if matches!(number, Number::Ratio(_)) && digits > numbers::MOST_RATIO_DIGITS {
            return Err(self.m.representation_error("max_format_digits"));
        }
        let text = match (letter, &number) {
            (_, Number::Float(float)) if !float.is_finite() => float.to_string().to_lowercase(),
            ('e', _) => numbers::exponential(self.m, &number, digits)?,
            ('f', _) => numbers::fixed(self.m, &number, digits)?,
            _ => numbers::general(self.m, &number, digits)?,
        };
        self.page.text.push_str(&text);
        Ok(())
    }

    fn fault(&mut self, words: &str) -> Throw {
        let words = self.m.atom(words);
        Throw::Error(self.m.compound("format", &[words]))
    }

    fn wrong_type(&mut self, letter: char, culprit: Cell) -> Throw {
        let letter = self.m.char_atom(letter);
        Throw::Error(self.m.compound("format_argument_type", &[letter, culprit]))
    }
}
