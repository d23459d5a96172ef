//! Builds a term on the heap from the grammar's tokens, by operator precedence (ISO 6.3).
//!
//! `operand` is the term just finished; while there is none, an operand is due. Operators wait on
//! a stack until one that binds less tightly, a separator or a closing bracket completes them.

mod dicts;
mod quotations;

use std::ops::Range;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::lexer::{Token, Tokens};
use super::numbers::{self, Notation};
use super::operators::{ARGUMENT_PRIORITY, MAX_PRIORITY, Op, Operators, Roles};
use super::reading::{
    ALWAYS_READ, Quotation, ReadOptions, ReadTerm, Subterm, SubtermKind, Variable, pace,
};
use super::slip::{Fault, Slip};
use super::{chars, quoted};
use crate::term::{Atom, Cell, Functor, Quotes, Store, known};

type Span = Range<usize>;
type Step = Result<(), Fault>;

/// In the standard, an operator alone is a term that no other operator accepts.
const BARE_OPERATOR: u16 = MAX_PRIORITY + 1;
/// Up to this many variables are found by a linear search.
const FEW_VARIABLES: usize = 16;

struct Operand {
    term: Cell,
    priority: u16,
    span: Span,
}

/// An operator whose right operand is not finished.
struct Waiting {
    name: Atom,
    op: Op,
    span: Span,
    /// `None` for a prefix operator.
    left: Option<Cell>,
    start: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Parentheses,
    Arguments(Atom),
    List,
    ListTail,
    Braces,
    /// Its arguments are the tag, and then each key and its value.
    Dict,
}

/// An open bracket, and the heights of the stacks when it opened.
struct Bracket {
    inside: Inside,
    /// Before `at` if the bracket follows a functor.
    start: usize,
    at: usize,
    waiting: usize,
    arguments: usize,
}

pub(super) struct Builder<'b> {
    store: &'b mut Store,
    operators: &'b Operators,
    options: &'b ReadOptions,
    text: &'b str,
    operand: Option<Operand>,
    /// A name, and its start, whose opening bracket is the next token.
    functor: Option<(Atom, usize)>,
    /// The start of a minus sign whose number is the next token.
    sign: Option<usize>,
    /// The end of the last token that could be the tag of a dict.
    tag_end: Option<usize>,
    /// Whether the next key of a dict, or its colon, is due.
    awaits_key: bool,
    /// The places of the keys of the open dicts.
    keys: Vec<Span>,
    has_dots: bool,
    quotations: Vec<Quotation>,
    waiting: SmallVec<[Waiting; 8]>,
    brackets: SmallVec<[Bracket; 4]>,
    arguments: SmallVec<[Cell; 16]>,
    variables: Vec<Variable>,
    later_variables: Option<HashMap<&'b str, usize>>,
    subterms: Vec<Subterm>,
}

impl<'b> Builder<'b> {
    pub(super) fn new(
        store: &'b mut Store,
        operators: &'b Operators,
        options: &'b ReadOptions,
        text: &'b str,
    ) -> Builder<'b> {
        Builder {
            store,
            operators,
            options,
            text,
            operand: None,
            functor: None,
            sign: None,
            tag_end: None,
            awaits_key: false,
            keys: Vec::new(),
            has_dots: false,
            quotations: Vec::new(),
            waiting: SmallVec::new(),
            brackets: SmallVec::new(),
            arguments: SmallVec::new(),
            variables: Vec::new(),
            later_variables: None,
            subterms: Vec::new(),
        }
    }

    /// The term, once the grammar has accepted all of it up to the full stop at `stop`.
    pub(super) fn finish(&mut self, stop: Span) -> Result<ReadTerm, Fault> {
        let Operand { term, span, .. } = self.complete(stop)?;
        if !self.quotations.is_empty() {
            self.count_quoted_variables();
        }
        let quotations = std::mem::take(&mut self.quotations);
        let (variables, subterms) =
            (std::mem::take(&mut self.variables), std::mem::take(&mut self.subterms));
        Ok(ReadTerm { term, variables, span, subterms, has_dots: self.has_dots, quotations })
    }

    pub(super) fn plain_name(&mut self, span: Span) -> Step {
        self.pace(&span)?;
        let name = self.store.atoms.intern(&self.text[span.clone()]);
        self.name(name, span, true)
    }

    pub(super) fn quoted_name(&mut self, span: Span) -> Step {
        self.pace(&span)?;
        let text = quoted::decode(&self.text[span.clone()], span.start, self.options.dialect())?;
        let name = self.store.atoms.intern(&text);
        if self.options.iso && name == known::COMMA && self.operand.is_some() {
            return Err(self.operator_expected(span));
        }
        // Beyond the standard, quotes that a name does not need keep it from being an operator.
        self.name(name, span, self.options.iso || chars::needs_quotes(&text))
    }

    pub(super) fn empty_list(&mut self, span: Span) -> Step {
        self.pace(&span)?;
        self.name(known::NIL, span, false)
    }

    pub(super) fn empty_braces(&mut self, span: Span) -> Step {
        self.pace(&span)?;
        if self.is_tagged(span.start) {
            self.open_dict(span.start)?;
            return self.close_dict(span.end - 1);
        }
        self.name(known::CURLY, span, false)
    }

    pub(super) fn variable(&mut self, span: Span) -> Step {
        if self.is_capitalised_name(&span) {
            return self.plain_name(span);
        }
        self.pace(&span)?;
        self.tag_end = Some(span.end);
        let name = &self.text[span.clone()];
        if name == "_" {
            let anonymous = self.store.new_var();
            return self.simple(anonymous, span);
        }
        let few = self.variables.iter().take(FEW_VARIABLES).position(|it| it.name == name);
        let known = few.or_else(|| self.later_variables.as_ref()?.get(name).copied());
        let position = known.unwrap_or(self.variables.len());
        if known.is_none() {
            if position >= FEW_VARIABLES {
                self.later_variables.get_or_insert_default().insert(name, position);
            }
            let cell = self.store.new_var();
            self.variables.push(Variable {
                name: name.into(),
                cell,
                occurrences: 0,
                span: span.clone(),
            });
        }
        self.variables[position].occurrences += 1;
        self.simple(self.variables[position].cell, span)
    }

    pub(super) fn number(&mut self, notation: Notation, span: Span) -> Step {
        self.pace(&span)?;
        let sign = self.sign.take();
        let value = numbers::value(
            self.store,
            &self.text[span.clone()],
            notation,
            sign.is_some(),
            self.options.iso,
        );
        let number = self.store.new_number(value.map_err(|slip| slip.at(span.clone()))?);
        self.simple(number, sign.unwrap_or(span.start)..span.end)
    }

    pub(super) fn double_quoted(&mut self, span: Span) -> Step {
        self.quoted_text(self.options.syntax.double_quotes, span)
    }

    pub(super) fn back_quoted(&mut self, span: Span) -> Step {
        if self.options.iso {
            return Err(Slip::BackQuotes.at(span));
        }
        self.quoted_text(self.options.syntax.back_quotes, span)
    }

    pub(super) fn open(&mut self, at: usize) -> Step {
        match self.functor.take() {
            Some((name, start)) => self.open_bracket(Inside::Arguments(name), start, at),
            None => self.open_bracket(Inside::Parentheses, at, at),
        }
    }

    pub(super) fn open_list(&mut self, at: usize) -> Step {
        self.open_bracket(Inside::List, at, at)
    }

    pub(super) fn open_curly(&mut self, at: usize) -> Step {
        if self.is_tagged(at) {
            return self.open_dict(at);
        }
        self.open_bracket(Inside::Braces, at, at)
    }

    pub(super) fn comma(&mut self, at: usize) -> Step {
        match self.brackets.last().map(|bracket| bracket.inside) {
            Some(Inside::Arguments(_) | Inside::List) => self.end_argument(at),
            Some(Inside::Dict) => self.end_entry(at),
            _ => self.infix(known::COMMA, Op::COMMA, at..at + 1),
        }
    }

    pub(super) fn bar(&mut self, at: usize) -> Step {
        if self.awaits_key {
            return Err(self.bad_key(at..at + 1));
        }
        let op = self.operators.infix(known::BAR).ok_or(Slip::BarIsNoOperator.at(at..at + 1))?;
        self.infix(known::BAR, op, at..at + 1)
    }

    pub(super) fn start_tail(&mut self, at: usize) -> Step {
        if let Some(bracket) = self.brackets.last_mut() {
            bracket.inside = Inside::ListTail;
        }
        self.end_argument(at)
    }

    /// The end of `()`, which only a functor may precede.
    pub(super) fn close_empty(&mut self, at: usize) -> Step {
        match self.brackets.last().map(|bracket| bracket.inside) {
            Some(Inside::Arguments(_)) if self.options.iso => Err(Slip::NoArguments.at(at..at + 1)),
            Some(Inside::Arguments(_)) => self.close_bracket(at),
            _ => Err(Slip::TermExpected.at(at..at + 1)),
        }
    }

    pub(super) fn close(&mut self, at: usize) -> Step {
        match self.brackets.last().map(|bracket| bracket.inside) {
            Some(Inside::Parentheses | Inside::Braces) => {
                let inner = self.complete(at..at + 1)?;
                self.arguments.push(inner.term);
            }
            Some(Inside::Dict) => return self.end_entry(at).and_then(|()| self.close_dict(at)),
            _ => self.end_argument(at)?,
        }
        self.close_bracket(at)
    }

    #[inline]
    fn pace(&self, token: &Span) -> Step {
        if token.end < ALWAYS_READ { Ok(()) } else { self.pace_long_clause(token) }
    }

    /// Counts the stacks, the text so far, and the terms that these will still become.
    #[inline(never)]
    fn pace_long_clause(&self, token: &Span) -> Step {
        /// The grammar keeps up to four symbols for each, with their spans.
        const A_BRACKET: usize = size_of::<Bracket>() + 152;
        /// With its name, and its entry in the table.
        const A_VARIABLE: usize = size_of::<Variable>() + 96;
        const A_POSITION: usize = size_of::<Subterm>() + 12 * size_of::<Cell>();
        let a_byte = if self.options.subterms { 1 + size_of::<usize>() } else { 1 };
        let held = self.brackets.len() * A_BRACKET
            + self.waiting.len() * (size_of::<Waiting>() + 3 * size_of::<Cell>())
            + size_of_val(self.keys.as_slice())
            + self.arguments.len() * 3 * size_of::<Cell>()
            + self.variables.len() * A_VARIABLE
            + self.subterms.len() * A_POSITION
            + token.end * a_byte;
        Ok(pace(self.store, token, held)?)
    }

    fn name(&mut self, name: Atom, span: Span, may_be_operator: bool) -> Step {
        if self.awaits_key {
            return self.key_or_colon(name, span);
        }
        if self.operand.is_some() {
            return self.operator(name, span);
        }
        match self.text.as_bytes().get(span.end) {
            Some(b'(') => {
                self.functor = Some((name, span.start));
                return Ok(());
            }
            Some(b'{') if self.is_tag(name, &span) => {
                self.tag_end = Some(span.end);
                return self.simple(name.cell(), span);
            }
            _ => {}
        }
        if !may_be_operator || self.follows_dot(name) {
            return self.simple(name.cell(), span);
        }
        if name == known::MINUS && self.number_follows(span.end) {
            self.sign = Some(span.start);
            return Ok(());
        }
        let roles = self.operators.roles(name);
        if let Some(op) = roles.prefix {
            self.waiting.push(Waiting { name, op, left: None, start: span.start, span });
            Ok(())
        } else if roles.infix.is_some() && self.prefix_is_last() && self.term_follows(span.end) {
            self.operator(name, span)
        } else {
            self.atom(name, roles, span);
            Ok(())
        }
    }

    /// A name after an operand, or after a prefix operator that turns out to be one.
    fn operator(&mut self, name: Atom, span: Span) -> Step {
        match self.operators.roles(name) {
            Roles { infix: Some(op), postfix, .. }
                if postfix.is_none() || self.term_follows(span.end) =>
            {
                self.infix(name, op, span)
            }
            Roles { postfix: Some(op), .. } => {
                let left = self.left_operand(op, &span)?;
                let term = self.store.structure(name, &[left.term]);
                let whole = left.span.start..span.end;
                self.set_operand(
                    term,
                    op.priority,
                    whole,
                    SubtermKind::Compound { name: span, arity: 1 },
                );
                Ok(())
            }
            _ if name == known::DOT && self.may_take_dot(&span) => self.dot(span),
            _ => Err(self.operator_expected(span)),
        }
    }

    fn infix(&mut self, name: Atom, op: Op, span: Span) -> Step {
        let left = self.left_operand(op, &span)?;
        self.waiting.push(Waiting {
            name,
            op,
            span,
            left: Some(left.term),
            start: left.span.start,
        });
        Ok(())
    }

    fn left_operand(&mut self, op: Op, span: &Span) -> Result<Operand, Fault> {
        let left = self.reduce(op.priority, span)?;
        check_priority(&left, op.left(), span)?;
        Ok(left)
    }

    /// Completes all the operators of the innermost bracket, before the token at `next`.
    fn complete(&mut self, next: Span) -> Result<Operand, Fault> {
        self.reduce(BARE_OPERATOR, &next)
    }

    /// Completes the operators whose right operand cannot have this priority, and takes the result.
    #[inline]
    fn reduce(&mut self, priority: u16, next: &Span) -> Result<Operand, Fault> {
        if self.prefix_is_last()
            && let Some(Waiting { name, span, .. }) = self.waiting.pop()
        {
            self.atom(name, self.operators.roles(name), span);
        }
        let mut right = self.operand.take().ok_or_else(|| Slip::TermExpected.at(next.clone()))?;
        while self.innermost_waiting().is_some_and(|top| top.op.right() < priority)
            && let Some(Waiting { name, op, span, left, start }) = self.waiting.pop()
        {
            self.pace(next)?;
            check_priority(&right, op.right(), &span)?;
            let term = match left {
                Some(left) => self.store.structure(name, &[left, right.term]),
                None => self.store.structure(name, &[right.term]),
            };
            right = Operand { term, priority: op.priority, span: start..right.span.end };
            let arity = 1 + usize::from(left.is_some());
            self.record(SubtermKind::Compound { name: span, arity }, &right.span);
        }
        Ok(right)
    }

    fn innermost_waiting(&self) -> Option<&Waiting> {
        self.waiting[self.brackets.last().map_or(0, |bracket| bracket.waiting)..].last()
    }

    /// Whether the last token was taken for a prefix operator.
    fn prefix_is_last(&self) -> bool {
        self.operand.is_none() && self.innermost_waiting().is_some_and(|top| top.left.is_none())
    }

    fn end_argument(&mut self, at: usize) -> Step {
        let argument = self.complete(at..at + 1)?;
        if self.options.iso && (ARGUMENT_PRIORITY + 1..BARE_OPERATOR).contains(&argument.priority) {
            return Err(Slip::ArgumentPriority.at(argument.span));
        }
        self.arguments.push(argument.term);
        Ok(())
    }

    fn open_bracket(&mut self, inside: Inside, start: usize, at: usize) -> Step {
        self.pace(&(at..at + 1))?;
        if self.awaits_key {
            return Err(self.bad_key(at..at + 1));
        } else if self.operand.is_some() {
            return Err(self.operator_expected(at..at + 1));
        }
        let (waiting, arguments) = (self.waiting.len(), self.arguments.len());
        self.brackets.push(Bracket { inside, start, at, waiting, arguments });
        Ok(())
    }

    fn close_bracket(&mut self, at: usize) -> Step {
        self.pace(&(at..at + 1))?;
        let bracket = self.brackets.pop().ok_or(Slip::TermExpected.at(at..at + 1))?;
        let span = bracket.start..at + 1;
        let parts = &self.arguments[bracket.arguments..];
        let count = parts.len();
        let (term, kind) = match bracket.inside {
            Inside::Parentheses => (parts[0], SubtermKind::Parentheses),
            Inside::Braces | Inside::Dict => {
                (self.store.structure(known::CURLY, parts), SubtermKind::Braces)
            }
            Inside::Arguments(_) if count > Functor::MAX_ARITY => {
                return Err(Slip::TooManyArguments.at(span));
            }
            Inside::Arguments(name) => {
                let kind = SubtermKind::Compound { name: bracket.start..bracket.at, arity: count };
                (self.store.structure(name, parts), kind)
            }
            Inside::List => {
                (self.store.list(parts), SubtermKind::List { elements: count, has_tail: false })
            }
            Inside::ListTail => {
                let elements = count - 1;
                let list =
                    self.store.list_with_tail(parts[..elements].iter().copied(), parts[elements]);
                (list, SubtermKind::List { elements, has_tail: true })
            }
        };
        self.arguments.truncate(bracket.arguments);
        self.set_operand(term, 0, span, kind);
        Ok(())
    }

    fn quoted_text(&mut self, meaning: Quotes, span: Span) -> Step {
        if self.operand.is_some() {
            return Err(self.operator_expected(span));
        }
        self.pace(&span)?;
        let text = quoted::decode(&self.text[span.clone()], span.start, self.options.dialect())?;
        if span.end >= ALWAYS_READ && matches!(meaning, Quotes::Codes | Quotes::Chars) {
            self.store.ensure_cells(3 * text.len())?;
        }
        let term = match meaning {
            Quotes::Codes => self.store.codes(&text),
            Quotes::Chars => self.store.chars(&text),
            Quotes::Atom => self.store.atom(&text),
            Quotes::String => self.store.string(&text),
        };
        self.set_operand(term, 0, span, SubtermKind::Text);
        Ok(())
    }

    fn atom(&mut self, name: Atom, roles: Roles, span: Span) {
        let is_bare_operator = self.options.iso && roles.any() && name != known::COMMA;
        let priority = if is_bare_operator { BARE_OPERATOR } else { 0 };
        self.set_operand(name.cell(), priority, span, SubtermKind::Simple);
    }

    #[inline]
    fn simple(&mut self, term: Cell, span: Span) -> Step {
        if self.operand.is_some() {
            return Err(self.operator_expected(span));
        }
        self.set_operand(term, 0, span, SubtermKind::Simple);
        Ok(())
    }

    #[inline]
    fn set_operand(&mut self, term: Cell, priority: u16, span: Span, kind: SubtermKind) {
        self.record(kind, &span);
        self.operand = Some(Operand { term, priority, span });
    }

    #[inline]
    fn record(&mut self, kind: SubtermKind, span: &Span) {
        if self.options.subterms {
            self.subterms.push(Subterm { kind, span: span.clone() });
        }
    }

    /// Whether the flags make a name of what the lexer took for a variable.
    #[inline]
    fn is_capitalised_name(&self, span: &Span) -> bool {
        self.options.syntax.var_prefix && !self.text[span.start..].starts_with('_')
            || self.options.variable_functors && self.text[span.end..].starts_with('(')
    }

    fn token_after(&self, at: usize) -> Option<(Token, Span)> {
        match Tokens::new(self.text, at, self.options.dialect()).next_significant()? {
            (Token::Variable, span) if self.is_capitalised_name(&span) => Some((Token::Name, span)),
            token => Some(token),
        }
    }

    /// The standard allows layout between a minus sign and its number.
    fn number_follows(&self, at: usize) -> bool {
        if self.options.iso {
            matches!(self.token_after(at), Some((Token::Number(_), _)))
        } else {
            self.text.as_bytes().get(at).is_some_and(u8::is_ascii_digit)
        }
    }

    /// Looks one token ahead, for the rare name that could be read in two ways.
    fn term_follows(&self, at: usize) -> bool {
        use Token::{Bar, Close, CloseCurly, CloseList, Comma, End, Name};
        match self.token_after(at) {
            None | Some((Close | CloseList | CloseCurly | Comma | Bar | End, _)) => false,
            Some((Name, span)) if !self.text[span.end..].starts_with('(') => {
                let name = self.store.atoms.find(&self.text[span.clone()]);
                let is_sign = name == Some(known::MINUS) && self.number_follows(span.end);
                let roles = name.map(|name| self.operators.roles(name)).unwrap_or_default();
                let is_tag = self.text[span.end..].starts_with('{')
                    && name.is_some_and(|it| self.is_tag(it, &span));
                is_sign || is_tag || roles.prefix.is_some() || !roles.any()
            }
            Some(_) => true,
        }
    }

    #[cold]
    fn operator_expected(&self, span: Span) -> Fault {
        if self.awaits_key {
            return self.bad_key(span);
        }
        Slip::OperatorExpected { in_brackets: !self.brackets.is_empty() }.at(span)
    }
}

#[inline]
fn check_priority(operand: &Operand, limit: u16, operator: &Span) -> Step {
    match operand.priority {
        BARE_OPERATOR => Err(Slip::BareOperator.at(operand.span.clone())),
        priority if priority > limit => Err(Slip::PriorityClash.at(operator.clone())),
        _ => Ok(()),
    }
}
