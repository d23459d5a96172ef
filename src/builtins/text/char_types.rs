//! Classes of Unicode characters: `char_type/2` and `code_type/2`.

use unicode_general_category::{GeneralCategory, get_general_category};

use super::conversion::{to_lower, to_upper};
use crate::builtins::args::{TextKind, char_from_code};
use crate::machine::{Attempt, Builtin, Flow, Generator, Machine};
use crate::syntax;
use crate::term::{Cell, Result, Terms, known};
use Class::{EndOfFile, Paired, Plain, Weighted};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::mostly_det(
        "char_type",
        &["?Char", "?Type"],
        "Char has Type: alnum, alpha, csym, csymf, ascii, white, cntrl, digit, digit(Weight), xdigit(Weight), decimal, decimal(Weight), space, print, graph, upper, upper(Lower), lower, lower(Upper), to_lower(Other), to_upper(Other), punct, period, quote, paren(Close), end_of_line, newline, end_of_file, prolog_var_start, prolog_atom_start, prolog_identifier_continue or prolog_symbol. Either argument may be unbound, but not both.",
        |m, a| classify(m, a, TextKind::Chars),
    ),
    Builtin::mostly_det(
        "code_type",
        &["?Code", "?Type"],
        "Like char_type/2, with character codes in place of characters.",
        |m, a| classify(m, a, TextKind::Codes),
    ),
];

#[derive(Clone, Copy)]
enum Class {
    Plain(fn(char) -> bool),
    /// The argument is a number. Given it, the second function may know the one character meant.
    Weighted(fn(char) -> Option<u32>, fn(u32) -> Option<char>),
    /// The argument is another character, from which the second function leads back.
    Paired(fn(char) -> Option<char>, fn(char) -> Option<char>),
    EndOfFile,
}

macro_rules! classes {
    ($($name:literal / $arity:literal => $class:expr,)*) => {
        const CLASSES: &[(&str, Class)] = &[$(($name, $class),)*];

        fn class_named(name: &str, arity: usize) -> Option<Class> {
            match (name, arity) {
                $(($name, $arity) => Some($class),)*
                _ => None,
            }
        }
    };
}

classes! {
    "alnum" / 0 => Plain(is_alnum),
    "alpha" / 0 => Plain(|c| is_alnum(c) && !c.is_ascii_digit()),
    "csym" / 0 => Plain(|c| is_alnum(c) || c == '_'),
    "csymf" / 0 => Plain(|c| is_alnum(c) && !c.is_ascii_digit() || c == '_'),
    "prolog_var_start" / 0 => Plain(syntax::starts_variable),
    "prolog_atom_start" / 0 => Plain(syntax::starts_name),
    "prolog_identifier_continue" / 0 => Plain(syntax::is_alphanumeric),
    "prolog_symbol" / 0 => Plain(syntax::is_symbol),
    "decimal" / 0 => Plain(is_decimal),
    "decimal" / 1 => Weighted(decimal_weight, |_| None),
    "ascii" / 0 => Plain(|c| c.is_ascii()),
    "white" / 0 => Plain(|c| c == ' ' || c == '\t'),
    "cntrl" / 0 => Plain(is_control),
    "digit" / 0 => Plain(|c| c.is_ascii_digit()),
    "print" / 0 => Plain(is_printable),
    "space" / 0 => Plain(is_space),
    "graph" / 0 => Plain(is_graphic),
    "upper" / 0 => Plain(char::is_uppercase),
    "lower" / 0 => Plain(char::is_lowercase),
    "punct" / 0 => Plain(|c| is_graphic(c) && !is_alnum(c)),
    "end_of_file" / 0 => EndOfFile,
    "end_of_line" / 0 => Plain(|c| ('\n'..='\r').contains(&c)),
    "newline" / 0 => Plain(|c| c == '\n'),
    "period" / 0 => Plain(|c| ".!?".contains(c)),
    "quote" / 0 => Plain(|c| "'\"`".contains(c)),
    "lower" / 1 => Paired(upper_of_lower, lower_of_upper),
    "upper" / 1 => Paired(lower_of_upper, upper_of_lower),
    "to_lower" / 1 => Paired(|c| Some(to_upper(c)), |c| Some(to_lower(c))),
    "to_upper" / 1 => Paired(|c| Some(to_lower(c)), |c| Some(to_upper(c))),
    "paren" / 1 => Paired(|c| counterpart(c, "([{", ")]}"), |c| counterpart(c, ")]}", "([{")),
    "digit" / 1 => Weighted(|c| c.to_digit(10), |weight| char::from_digit(weight, 10)),
    "xdigit" / 1 => Weighted(|c| c.to_digit(16), |weight| char::from_digit(weight, 16)),
}

fn is_decimal(c: char) -> bool {
    get_general_category(c) == GeneralCategory::DecimalNumber
}

/// Unicode keeps each script's digits together, from zero to nine.
fn decimal_weight(c: char) -> Option<u32> {
    let run = ('\0'..=c).rev().take_while(|&it| is_decimal(it)).count() as u32;
    Some(run.checked_sub(1)? % 10)
}

fn is_alnum(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_alphanumeric() } else { c.is_alphabetic() || is_decimal(c) }
}

/// Spaces that forbid a line break do not count.
fn is_space(c: char) -> bool {
    c.is_whitespace() && !matches!(c, '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}')
}

fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

fn is_printable(c: char) -> bool {
    !is_control(c) && get_general_category(c) != GeneralCategory::Unassigned
}

fn is_graphic(c: char) -> bool {
    is_printable(c) && !is_space(c)
}

fn upper_of_lower(c: char) -> Option<char> {
    c.is_lowercase().then(|| to_upper(c))
}

fn lower_of_upper(c: char) -> Option<char> {
    c.is_uppercase().then(|| to_lower(c))
}

fn counterpart(c: char, from: &str, to: &str) -> Option<char> {
    to.chars().nth(from.find(c)?)
}

impl Class {
    fn arity(self) -> usize {
        usize::from(matches!(self, Weighted(..) | Paired(..)))
    }

    fn has(self, c: char) -> bool {
        match self {
            Plain(test) => test(c),
            Weighted(weight, _) => weight(c).is_some(),
            Paired(other, _) => other(c).is_some(),
            EndOfFile => false,
        }
    }

    fn argument(self, m: &mut Machine, c: char, kind: TextKind) -> Option<Cell> {
        match self {
            Weighted(weight, _) => Some(Cell::count(weight(c)? as usize)),
            Paired(other, _) => Some(char_term(m, other(c)?, kind)),
            Plain(_) | EndOfFile => None,
        }
    }

    /// Whether `c` is in the class, binding the argument of the term `class` if it has one.
    fn holds(self, m: &mut Machine, c: char, class: Cell, kind: TextKind) -> bool {
        if self.arity() == 0 {
            return self.has(c);
        }
        let given = m.arg(class, 0);
        if let (Paired(forth, back), Some(other)) = (self, as_char(m, given)) {
            return forth(c) == Some(other) || back(other) == Some(c);
        }
        self.argument(m, c, kind).is_some_and(|argument| m.unify(given, argument))
    }
}

fn char_term(m: &mut Machine, c: char, kind: TextKind) -> Cell {
    if kind == TextKind::Chars { m.char_atom(c) } else { Cell::count(c as usize) }
}

/// Both predicates take a code, or an atom or string of one character.
fn as_char(m: &Machine, term: Cell) -> Option<char> {
    match term.as_small() {
        Some(code) => char_from_code(code),
        None => m.atom_or_string(term)?.parse().ok(),
    }
}

fn find_class(m: &mut Machine, class: Cell) -> Result<Class> {
    let found = m.functor(class).and_then(|it| class_named(m.name(it.name()), it.arity()));
    found.ok_or_else(|| m.expected("char_type", class))
}

fn classify(m: &mut Machine, a: &[Cell], kind: TextKind) -> Result<Flow> {
    const END_CODE: Cell = Cell::small(-1);
    const END_CHAR: Cell = known::END_OF_FILE.cell();
    if a[0].is_var() {
        return Ok(match find_class(m, a[1])? {
            EndOfFile => {
                m.unify(a[0], if kind == TextKind::Chars { END_CHAR } else { END_CODE }).into()
            }
            class => members(m, a, class, kind),
        });
    }
    let Some(c) = as_char(m, a[0]) else {
        if a[0] != END_CODE && a[0] != END_CHAR {
            return Err(m.type_error("character", a[0]));
        }
        if !a[1].is_var() {
            find_class(m, a[1])?;
        }
        return Ok(m.unify(a[1], END_CHAR).into());
    };
    if !a[1].is_var() {
        return Ok(find_class(m, a[1])?.holds(m, c, a[1], kind).into());
    }
    let mut classes = Vec::new();
    for (name, class) in CLASSES.iter().filter(|(_, class)| class.has(c)) {
        let (name, argument) = (m.atoms.intern(name), class.argument(m, c, kind));
        classes.push(m.callable(name, argument.as_slice()));
    }
    let classes = m.list(&classes);
    let each = m.compound("member", &[a[1], classes]);
    Ok(Flow::Call(m.qualify(each, known::SYSTEM)))
}

/// The characters of a class, without a search if its argument tells which one is meant.
fn members(m: &mut Machine, a: &[Cell], class: Class, kind: TextKind) -> Flow {
    let given = m.args(a[1]).first().map(|&it| m.resolve(it)).filter(|it| !it.is_var());
    let only = match (class, given) {
        (Paired(_, back), Some(other)) => as_char(m, other).and_then(back),
        (Weighted(_, back), Some(weight)) => {
            let weight = weight.as_small().and_then(|it| u32::try_from(it).ok());
            match weight.filter(|&it| it < 16).map(back) {
                Some(None) => return search(class, kind),
                found => found.flatten(),
            }
        }
        _ => return search(class, kind),
    };
    only.is_some_and(|c| {
        let term = char_term(m, c, kind);
        m.unify(a[0], term)
    })
    .into()
}

fn search(class: Class, kind: TextKind) -> Flow {
    Flow::Generate(Box::new(Members { class, kind, rest: '\0'..=char::MAX }))
}

struct Members {
    class: Class,
    kind: TextKind,
    rest: std::ops::RangeInclusive<char>,
}

impl Generator for Members {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt> {
        let Some(c) = self.rest.find(|&c| self.class.has(c)) else {
            return Ok(Attempt::Last(false));
        };
        let (term, class) = (char_term(m, c, self.kind), m.resolve(a[1]));
        Ok(Attempt::More(m.unify(a[0], term) && self.class.holds(m, c, class, self.kind)))
    }
}
