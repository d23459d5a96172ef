//! Writing a term as text (ISO 7.10.5), with as few spaces and brackets as reading it back needs.

mod dicts;

use std::fmt::Write;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::chars;
use super::numbers;
use super::operators::{ARGUMENT_PRIORITY, MAX_PRIORITY, Op, Operators};
use super::quoted::{self, Escapes, Repertoire};
use crate::term::{
    Atom, Cell, Dict, Functor, Number, Quotes, Result, Shape, Store, SyntaxFlags, Tag, Terms, known,
};

#[derive(Clone, Default)]
pub(crate) struct WriteOptions {
    pub(crate) quoted: bool,
    pub(crate) ignore_ops: bool,
    /// `'$VAR'(1)` is written `B`.
    pub(crate) numbervars: bool,
    /// A space follows each comma.
    pub(crate) spacing: bool,
    /// Deeper terms and later elements are written `...`; 0 for no limit.
    pub(crate) max_depth: usize,
    /// For a message: writing ends soon after this many bytes, and a huge number is only described.
    pub(crate) max_bytes: Option<usize>,
    /// The priority of the context; 1200 if `None`.
    pub(crate) priority: Option<u16>,
    /// The first name of a variable counts. A compound may have a name too, which is written
    /// wherever the compound occurs below the root: that is how `X = f(X)` is shown.
    pub(crate) variable_names: Vec<(Cell, String)>,
    /// A variable without a name is written `_`.
    pub(crate) anonymous: bool,
    /// `[a]` is written `'.'(a,[])`, as the standard's `ignore_ops` does.
    pub(crate) dotlists: bool,
    /// `{a}` is written `{}(a)`, as the standard's `ignore_ops` does.
    pub(crate) ignore_braces: bool,
    /// The term is an operand, so an atom that is an operator needs brackets.
    pub(crate) operand: bool,
    pub(crate) escapes: Escapes,
    /// If `None`, those of `user`, except that a rational is always written `1r3`.
    pub(crate) syntax: Option<SyntaxFlags>,
    /// An atom with a character beyond Latin-1 needs quotes.
    pub(crate) quote_wide: bool,
    /// When quoting, the characters outside it are escaped.
    pub(crate) repertoire: Option<Repertoire>,
    /// If `None`, as the flag `write_attributes` says.
    pub(crate) attributes: Option<Attributes>,
}

/// What follows the name of an attributed variable.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Attributes {
    Ignore,
    Dots,
    Write,
}

impl WriteOptions {
    pub(crate) fn write() -> WriteOptions {
        WriteOptions { numbervars: true, ..WriteOptions::default() }
    }

    pub(crate) fn writeq() -> WriteOptions {
        WriteOptions { quoted: true, ..WriteOptions::write() }
    }

    pub(crate) fn canonical() -> WriteOptions {
        WriteOptions {
            quoted: true,
            ignore_ops: true,
            ignore_braces: true,
            quote_wide: true,
            ..WriteOptions::default()
        }
    }
}

/// Appends `term` to `out`. A cyclic term is written `@(Skeleton, [S_1=Cycle, ...])`.
/// Fails only for a limit or an interrupt.
pub(crate) fn write_term(
    store: &Store,
    operators: &Operators,
    options: &WriteOptions,
    term: Cell,
    out: &mut String,
) -> Result<()> {
    let term = store.resolve(term);
    let mut writer = Writer {
        store,
        operators,
        options,
        iso: store.flags.iso,
        syntax: options
            .syntax
            .unwrap_or(SyntaxFlags { natural_rationals: false, ..store.flags.syntax }),
        names: HashMap::new(),
        start: out.len(),
        out,
        paid: 0,
        limit: Ok(()),
        after_prefix: None,
        tasks: SmallVec::new(),
    };
    for (cell, name) in options.variable_names.iter().rev() {
        writer.names.insert(store.resolve(*cell), Name::Given(name));
    }
    let mut cycles = if options.max_depth == 0 { store.cycle_entries(term) } else { Vec::new() };
    cycles.retain(|entry| !writer.names.contains_key(entry));
    if cycles.is_empty() {
        let priority = options.priority.unwrap_or(MAX_PRIORITY);
        writer.root(term, Place { priority, is_operand: options.operand, depth: 1 })
    } else {
        writer.cyclic(term, &cycles)
    }
}

/// `A` to `Z`, then `A1` and so on.
pub(crate) fn variable_letters(number: u64) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { letter.into() } else { format!("{letter}{}", number / 26) }
}

#[derive(Clone, Copy)]
enum Name<'w> {
    Given(&'w str),
    Cycle(usize),
    /// A variable whose attributes have been written.
    Described,
}

/// Where a term stands.
#[derive(Clone, Copy)]
struct Place {
    priority: u16,
    is_operand: bool,
    depth: usize,
}

impl Place {
    fn argument(depth: usize) -> Place {
        Place { priority: ARGUMENT_PRIORITY, is_operand: false, depth }
    }

    fn operand(priority: u16, depth: usize) -> Place {
        Place { priority, is_operand: true, depth }
    }
}

/// How a compound term is written.
#[derive(Clone, Copy)]
enum Form {
    Prefix(Op),
    Infix(Op),
    Postfix(Op),
    List,
    Braces,
    Dict(Dict),
    Dot(Op),
    NumberedVariable,
    Functional,
}

/// What remains to be written. Depths are those of the next subterm.
enum Task {
    Term(Cell, Place),
    Arguments { compound: Cell, next: usize, depth: usize },
    Tail { tail: Cell, depth: usize },
    Infix { name: Atom, right: Cell, place: Place },
    Postfix(Atom),
    Entries { dict: Dict, next: usize, depth: usize },
    Function { function: Cell, depth: usize },
    Close(char),
}

struct Writer<'w> {
    store: &'w Store,
    operators: &'w Operators,
    options: &'w WriteOptions,
    iso: bool,
    syntax: SyntaxFlags,
    names: HashMap<Cell, Name<'w>>,
    out: &'w mut String,
    /// Where this term starts in `out`.
    start: usize,
    /// How many bytes of this term have been paid for.
    paid: usize,
    /// The limit that ended the writing.
    limit: Result<()>,
    /// The last token, if it was a prefix operator.
    after_prefix: Option<Atom>,
    tasks: SmallVec<[Task; 8]>,
}

impl Writer<'_> {
    fn cyclic(&mut self, term: Cell, cycles: &[Cell]) -> Result<()> {
        self.names
            .extend(cycles.iter().zip(1..).map(|(&entry, number)| (entry, Name::Cycle(number))));
        self.out.push_str("@(");
        self.tasks.push(Task::Term(term, Place::argument(1)));
        self.run()?;
        self.comma();
        self.out.push('[');
        for (position, &entry) in cycles.iter().enumerate() {
            if position > 0 {
                self.comma();
            }
            self.term(entry, Place::argument(1));
            self.out.push('=');
            self.root(entry, Place::operand(699, 1))?;
        }
        self.out.push_str("])");
        Ok(())
    }

    /// Writes out a compound even if it has a name.
    fn root(&mut self, term: Cell, place: Place) -> Result<()> {
        match self.store.shape(term) {
            Shape::Compound(functor, compound) => self.compound(functor, compound, place),
            _ => self.term(term, place),
        }
        self.run()
    }

    fn run(&mut self) -> Result<()> {
        while self.may_go_on()
            && let Some(task) = self.tasks.pop()
        {
            match task {
                Task::Term(term, place) => self.term(term, place),
                Task::Arguments { compound, next, depth } => {
                    self.comma();
                    self.argument(compound, next, depth);
                }
                Task::Tail { tail, depth } => self.tail(tail, depth),
                Task::Infix { name, right, place } => {
                    self.infix(name);
                    self.term(right, place);
                }
                Task::Postfix(name) => self.atom(name),
                Task::Entries { dict, next, depth } => self.entry(dict, next, depth),
                Task::Function { function, depth } => {
                    self.out.push('.');
                    self.term(function, Place::argument(depth));
                }
                Task::Close(bracket) => self.out.push(bracket),
            }
        }
        self.limit
    }

    /// Pays for what has been written. Shared subterms can make that far longer than the term.
    #[inline]
    fn may_go_on(&mut self) -> bool {
        /// So that the message about a limit is not cut short by it.
        const ALWAYS_WRITTEN: usize = 1 << 12;
        let written = self.out.len() - self.start;
        let held = written + size_of_val(self.tasks.as_slice());
        let work = 1 + written - std::mem::replace(&mut self.paid, written);
        if held < ALWAYS_WRITTEN {
            self.store.charge(work);
        } else if self.limit.is_ok() {
            self.limit = self.store.pace_off_heap(work, self.start + held);
        }
        self.limit.is_ok() && self.options.max_bytes.is_none_or(|most| written <= most)
    }

    /// Appends text that may be long, piece by piece.
    #[inline]
    fn push_text(&mut self, mut text: &str, push: impl Fn(&str, &mut String)) {
        const PIECE: usize = 1 << 12;
        while text.len() > PIECE {
            let (piece, rest) = text.split_at(text.floor_char_boundary(PIECE));
            push(piece, self.out);
            if !self.may_go_on() {
                return;
            }
            text = rest;
        }
        push(text, self.out);
    }

    fn term(&mut self, term: Cell, place: Place) {
        if self.is_too_deep(place.depth) {
            return self.token("...");
        }
        let store = self.store;
        match store.shape(term) {
            Shape::Atom(name) if place.is_operand && self.is_operator(name) => {
                self.open('(');
                self.atom(name);
                self.out.push(')');
            }
            Shape::Atom(name) => self.atom(name),
            Shape::Number(number) => self.number(number),
            Shape::String(string) if self.options.quoted => {
                let quote = if self.syntax.back_quotes == Quotes::String { '`' } else { '"' };
                self.quoted(store.string_text(string), quote)
            }
            Shape::String(string) => self.token(store.string_text(string)),
            Shape::Var(variable) => self.variable(variable, place),
            Shape::Compound(_, compound) if self.is_named(compound) => {
                self.variable(compound, place)
            }
            Shape::Compound(functor, compound) => self.compound(functor, compound, place),
        }
    }

    fn compound(&mut self, functor: Functor, compound: Cell, place: Place) {
        let (store, name, depth) = (self.store, functor.name(), place.depth + 1);
        let form = self.form(functor, compound);
        if let Form::Prefix(op) | Form::Infix(op) | Form::Postfix(op) | Form::Dot(op) = form
            && op.priority > place.priority
        {
            self.open('(');
            self.tasks.push(Task::Close(')'));
        }
        match form {
            Form::Prefix(op) => {
                let operand = store.arg(compound, 0);
                self.atom(name);
                self.after_prefix = Some(name);
                if self.iso && name == known::MINUS && self.could_absorb_sign(operand) {
                    self.open('(');
                    self.tasks.push(Task::Close(')'));
                    self.tasks.push(Task::Term(operand, Place::operand(MAX_PRIORITY, depth)));
                } else {
                    self.tasks.push(Task::Term(operand, Place::operand(op.right(), depth)));
                }
            }
            Form::Infix(op) => {
                let (right, place) = (store.arg(compound, 1), Place::operand(op.right(), depth));
                self.tasks.push(Task::Infix { name, right, place });
                self.left_operand(store.arg(compound, 0), op, depth);
            }
            Form::Postfix(op) => {
                self.tasks.push(Task::Postfix(name));
                self.left_operand(store.arg(compound, 0), op, depth);
            }
            Form::List => {
                self.open('[');
                self.element(compound, depth);
            }
            Form::Braces => {
                self.open('{');
                self.tasks.push(Task::Close('}'));
                let inside = Place { priority: MAX_PRIORITY, is_operand: false, depth };
                self.tasks.push(Task::Term(store.arg(compound, 0), inside));
            }
            Form::Dict(dict) => {
                self.tag(dict.tag(store), place.depth);
                self.out.push('{');
                self.entry(dict, 0, depth);
            }
            Form::Dot(_) => {
                self.tasks.push(Task::Function { function: store.arg(compound, 1), depth });
                self.tasks.push(Task::Term(store.arg(compound, 0), Place::argument(depth)));
            }
            Form::NumberedVariable => self.numbered_variable(store.arg(compound, 0)),
            Form::Functional => {
                self.atom(name);
                self.out.push('(');
                if functor.arity() == 0 {
                    self.out.push(')');
                } else {
                    self.argument(compound, 0, depth);
                }
            }
        }
    }

    fn form(&self, functor: Functor, compound: Cell) -> Form {
        let (options, name) = (self.options, functor.name());
        let is_strictly_functional = options.ignore_ops && self.iso;
        match functor.arity() {
            2 if name == known::DOT && (options.dotlists || is_strictly_functional) => {
                Form::Functional
            }
            2 if name == known::DOT => Form::List,
            1 if name == known::CURLY && !options.ignore_braces && !is_strictly_functional => {
                Form::Braces
            }
            1 if name == known::VAR && self.names_variable(self.store.arg(compound, 0)) => {
                Form::NumberedVariable
            }
            _ if name == known::DICT
                && let Some(dict) = self.written_dict(compound) =>
            {
                Form::Dict(dict)
            }
            _ if options.ignore_ops => Form::Functional,
            2 if name == known::DOT_NAME && self.is_written_with_dot(compound) => {
                Form::Dot(Op::DOT)
            }
            2 => self.operators.infix(name).map_or(Form::Functional, Form::Infix),
            1 => {
                // A postfix operator that is infix too could be misread before another operator.
                let roles = self.operators.roles(name);
                let postfix = roles.postfix.filter(|_| roles.infix.is_none());
                roles
                    .prefix
                    .map(Form::Prefix)
                    .or(postfix.map(Form::Postfix))
                    .unwrap_or(Form::Functional)
            }
            _ => Form::Functional,
        }
    }

    fn form_of(&self, term: Cell) -> Option<Form> {
        match self.store.shape(term) {
            Shape::Compound(functor, compound) => Some(self.form(functor, compound)),
            _ => None,
        }
    }

    /// An operand that ends in an `fy` or `xfy` operator of the same priority would capture `op`.
    fn left_operand(&mut self, operand: Cell, op: Op, depth: usize) {
        let captures = op.left() == op.priority
            && matches!(self.form_of(operand), Some(Form::Prefix(inner) | Form::Infix(inner)) if inner.right() >= op.priority);
        let priority = if captures { 0 } else { op.left() };
        self.tasks.push(Task::Term(operand, Place::operand(priority, depth)));
    }

    /// In the standard `- 1` is a number, so what may start with one needs brackets after a minus.
    fn could_absorb_sign(&self, operand: Cell) -> bool {
        match self.store.number(operand) {
            Some(number) => !is_negative(&number),
            None => matches!(self.form_of(operand), Some(Form::Infix(_) | Form::Postfix(_))),
        }
    }

    fn argument(&mut self, compound: Cell, position: usize, depth: usize) {
        let next = position + 1;
        let is_last = next == self.store.args(compound).len();
        self.tasks.push(if is_last {
            Task::Close(')')
        } else {
            Task::Arguments { compound, next, depth }
        });
        self.tasks.push(Task::Term(self.store.arg(compound, position), Place::argument(depth)));
    }

    fn element(&mut self, list: Cell, depth: usize) {
        self.tasks.push(Task::Tail { tail: self.store.arg(list, 1), depth: depth + 1 });
        self.tasks.push(Task::Term(self.store.arg(list, 0), Place::argument(depth)));
    }

    fn tail(&mut self, tail: Cell, depth: usize) {
        if tail == Cell::NIL {
            self.out.push(']');
        } else if tail.is(Tag::List) && !self.is_too_deep(depth) && !self.is_named(tail) {
            self.comma();
            self.element(tail, depth);
        } else {
            self.out.push('|');
            self.tasks.push(Task::Close(']'));
            self.tasks.push(Task::Term(tail, Place::argument(depth)));
        }
    }

    fn infix(&mut self, name: Atom) {
        match name {
            known::COMMA => self.comma(),
            known::BAR => self.out.push('|'),
            _ => {
                let end = self.out.len();
                self.atom(name);
                let is_word = self.out.ends_with(chars::is_alphanumeric);
                if self.out[end..].starts_with(' ') && (is_word || !self.iso) {
                    self.out.push(' ');
                }
            }
        }
    }

    /// Returns whether the name is only a number.
    fn variable_name(&mut self, variable: Cell) -> bool {
        match self.names.get(&variable).copied() {
            // What a portray hook wrote is left as it is.
            Some(Name::Given(name)) if name.starts_with(chars::is_symbol) => {
                self.after_prefix = None;
                self.out.push_str(name);
            }
            Some(Name::Given(name)) => self.token(name),
            None if self.options.anonymous => self.token("_"),
            name => {
                self.separate('_');
                let _ = match name {
                    Some(Name::Cycle(number)) => write!(self.out, "S_{number}"),
                    _ => write!(self.out, "_{}", variable.index()),
                };
                return true;
            }
        }
        false
    }

    fn variable(&mut self, variable: Cell, place: Place) {
        if !self.variable_name(variable) {
            return;
        }
        let by_flag = match self.store.flags.write_attributes {
            None => Attributes::Ignore,
            Some(false) => Attributes::Dots,
            Some(true) => Attributes::Write,
        };
        match self.options.attributes.unwrap_or(by_flag) {
            _ if !variable.is(Tag::AttVar) => {}
            Attributes::Dots => self.out.push_str("{...}"),
            Attributes::Write if !self.names.contains_key(&variable) => {
                self.names.insert(variable, Name::Described);
                self.out.push('{');
                self.tasks.push(Task::Close('}'));
                self.tasks.push(Task::Term(
                    self.store.attributes(variable),
                    Place::argument(place.depth),
                ));
            }
            _ => {}
        }
    }

    /// Whether `'$VAR'(argument)` is written as a variable.
    fn names_variable(&self, argument: Cell) -> bool {
        self.options.numbervars
            && match (argument.as_small(), argument.as_atom()) {
                (Some(number), _) => number >= 0 || !self.iso,
                (_, Some(name)) => !self.iso && chars::is_variable_name(self.store.name(name)),
                _ => false,
            }
    }

    fn numbered_variable(&mut self, argument: Cell) {
        match (argument.as_atom(), argument.int_value()) {
            (Some(name), _) => self.token(self.store.name(name)),
            (None, number @ 0..) => self.token(&variable_letters(number as u64)),
            (None, number) => self.token(&format!("S_{}", -number)),
        }
    }

    fn number(&mut self, number: Cell) {
        if let Some(number) = self.store.number(number) {
            self.separate(if is_negative(&number) { '-' } else { '0' });
            match self.options.max_bytes.and_then(|_| numbers::summary(&number)) {
                Some(words) => self.out.push_str(&words),
                None => {
                    let start = self.out.len();
                    self.limit =
                        self.limit.and(numbers::push_number(self.store, &number, self.out));
                    if self.syntax.natural_rationals
                        && let Some(at) = self.out[start..].find('r')
                    {
                        self.out.replace_range(start + at..=start + at, "/");
                    }
                }
            }
        }
    }

    fn atom(&mut self, atom: Atom) {
        let name = self.store.name(atom);
        let lacks = |has: &Repertoire| !name.chars().all(&**has);
        if self.options.quoted
            && self.store.atoms.handle(atom).is_none()
            && (self.needs_quotes(name) || self.options.repertoire.as_ref().is_some_and(lacks))
        {
            self.quoted(name, '\'');
        } else {
            self.token(name);
        }
    }

    fn needs_quotes(&self, name: &str) -> bool {
        let is_capitalised = || !name.starts_with('_') && chars::is_variable_name(name);
        chars::needs_quotes(name) && !(self.syntax.var_prefix && is_capitalised())
            || self.options.quote_wide && name.chars().any(|it| it > '\u{ff}')
    }

    fn quoted(&mut self, text: &str, quote: char) {
        self.separate(quote);
        let escapes =
            if self.syntax.character_escapes { self.options.escapes } else { Escapes::None };
        let repertoire = self.options.repertoire.as_ref();
        self.out.push(quote);
        self.push_text(text, |piece, out| quoted::encode(piece, quote, escapes, repertoire, out));
        self.out.push(quote);
    }

    fn token(&mut self, text: &str) {
        if let Some(first) = text.chars().next() {
            self.separate(first);
        }
        self.after_prefix = None;
        self.push_text(text, |piece, out| out.push_str(piece));
    }

    fn open(&mut self, bracket: char) {
        self.separate(bracket);
        self.out.push(bracket);
    }

    fn comma(&mut self) {
        self.out.push_str(if self.options.spacing { ", " } else { "," });
    }

    /// Writes a space if a token that starts with `next` would otherwise join the last one.
    #[inline]
    fn separate(&mut self, next: char) {
        let prefix = self.after_prefix.take();
        let Some(last) = self.out[self.start..].chars().next_back() else { return };
        let joins = match next {
            '(' => prefix.is_some(),
            '{' => prefix.is_some() && !self.iso,
            // `0'c`, and beyond the standard `16'ff`.
            '\'' => last == '\'' || last == '0' || last.is_ascii_digit() && !self.iso,
            '0'..='9' if prefix == Some(known::MINUS) => true,
            '0'..='9' if last == '/' => {
                let before = self.out[self.start..].chars().nth_back(1);
                self.syntax.natural_rationals && before.is_some_and(|it| it.is_ascii_digit())
            }
            _ => {
                chars::is_alphanumeric(last) && chars::is_alphanumeric(next)
                    || chars::is_symbol(last) && chars::is_symbol(next)
            }
        };
        if joins {
            self.out.push(' ');
        }
    }

    fn is_operator(&self, name: Atom) -> bool {
        self.operators.roles(name).any()
    }

    fn is_named(&self, compound: Cell) -> bool {
        !self.names.is_empty() && self.names.contains_key(&compound)
    }

    fn is_too_deep(&self, depth: usize) -> bool {
        self.options.max_depth != 0 && depth > self.options.max_depth
    }
}

/// Whether the number is written with a minus sign.
fn is_negative(number: &Number) -> bool {
    match number {
        Number::Float(value) => value.is_sign_negative() && !value.is_nan(),
        _ => number.compare(&Number::Int(0)).is_some_and(|order| order.is_lt()),
    }
}
