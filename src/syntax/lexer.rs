//! Tokens (ISO 6.4). A token is a kind and a span: its value is worked out by the builder.

use std::ops::Range;

use logos::Logos;

use super::chars::{self, run_length};
use super::dialect::Dialect;
use super::numbers::{self, Notation};
use super::quoted::{self, Extent};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(extras = Context)]
#[logos(skip r"[ \t\r\n\x0b\x0c]+")]
pub(crate) enum Token {
    #[regex(r"[a-z][a-zA-Z0-9_]*", |lexer| extend(lexer, chars::is_alphanumeric, Token::Name))]
    #[regex(r"[#$&*+\-.:<=>?@^~\\][#$&*+\-./:<=>?@^~\\]*", symbols)]
    #[regex(r"/([#$&+\-./:<=>?@^~\\][#$&*+\-./:<=>?@^~\\]*)?", symbols)]
    #[regex(r"[!;]")]
    #[regex(r"[^\x00-\x7f]", beyond_ascii)]
    Name,
    #[regex(r"[A-Z_][a-zA-Z0-9_]*", |lexer| extend(lexer, chars::is_alphanumeric, Token::Variable))]
    Variable,
    #[regex(r"[0-9]", number)]
    Number(Notation),
    #[token("'", |lexer| quotation(lexer, b'\'', Token::QuotedName))]
    QuotedName,
    #[token("\"", |lexer| quotation(lexer, b'"', Token::DoubleQuoted))]
    DoubleQuoted,
    #[token("`", |lexer| quotation(lexer, b'`', Token::BackQuoted))]
    BackQuoted,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("[")]
    OpenList,
    #[token("]")]
    CloseList,
    #[token("{", open_curly)]
    OpenCurly,
    #[token("}")]
    CloseCurly,
    #[token(",")]
    Comma,
    #[token("|", bar)]
    Bar,
    /// The `{|` of a quasi quotation.
    OpenQuotation,
    /// Its `||Text|}`.
    QuotedText,
    UnclosedQuotation,
    #[token("%", line_comment)]
    #[token("/*", block_comment)]
    Comment,
    /// The full stop.
    End,
    /// White space beyond ASCII.
    Layout,
    /// Just the quote if its line ends first, or else all the rest of the text.
    UnclosedQuote,
    UnclosedComment,
    Illegal,
}

pub(crate) struct Context {
    dialect: Dialect,
    /// How many quasi quotations have not reached their text.
    quotations: usize,
}

type Lexer<'t> = logos::Lexer<'t, Token>;

/// Takes the part of a token that the patterns, which cover only ASCII, have left.
#[inline]
fn extend(lexer: &mut Lexer, class: fn(char) -> bool, token: Token) -> Token {
    if lexer.remainder().as_bytes().first().is_some_and(|byte| !byte.is_ascii()) {
        lexer.bump(run_length(lexer.remainder(), class));
    }
    token
}

fn symbols(lexer: &mut Lexer) -> Token {
    let ends_clause = |next| next == '%' || chars::is_layout(next);
    if lexer.slice() == "." && lexer.remainder().chars().next().is_none_or(ends_clause) {
        return Token::End;
    }
    extend(lexer, chars::is_symbol, Token::Name)
}

fn beyond_ascii(lexer: &mut Lexer) -> Token {
    let first = lexer.slice();
    let (token, class): (Token, fn(char) -> bool) = if first.starts_with(chars::starts_variable) {
        (Token::Variable, chars::is_alphanumeric)
    } else if first.starts_with(chars::starts_name) {
        (Token::Name, chars::is_alphanumeric)
    } else if first.starts_with(chars::is_symbol) {
        (Token::Name, chars::is_symbol)
    } else if first.starts_with(chars::is_solo) {
        return Token::Name;
    } else if first.starts_with(chars::is_layout) {
        return Token::Layout;
    } else {
        return Token::Illegal;
    };
    lexer.bump(run_length(lexer.remainder(), class));
    token
}

fn number(lexer: &mut Lexer) -> Notation {
    let (length, notation) =
        numbers::scan(&lexer.source()[lexer.span().start..], lexer.extras.dialect);
    lexer.bump(length - 1);
    notation
}

fn quotation(lexer: &mut Lexer, quote: u8, token: Token) -> Token {
    let (length, token) = match quoted::scan(lexer.remainder(), quote, lexer.extras.dialect) {
        Extent::Closed(length) => (length, token),
        Extent::LineEnded => (0, Token::UnclosedQuote),
        Extent::TextEnded => (lexer.remainder().len(), Token::UnclosedQuote),
    };
    lexer.bump(length);
    token
}

fn open_curly(lexer: &mut Lexer) -> Token {
    if lexer.extras.dialect.iso || !lexer.remainder().starts_with('|') {
        return Token::OpenCurly;
    }
    lexer.bump(1);
    lexer.extras.quotations += 1;
    Token::OpenQuotation
}

fn bar(lexer: &mut Lexer) -> Token {
    if lexer.extras.quotations == 0 || !lexer.remainder().starts_with('|') {
        return Token::Bar;
    }
    lexer.extras.quotations -= 1;
    let length = lexer.remainder()[1..].find("|}").map(|at| at + 3);
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
    if length.is_some() { Token::QuotedText } else { Token::UnclosedQuotation }
}

fn line_comment(lexer: &mut Lexer) {
    lexer.bump(lexer.remainder().find(['\n', '\r']).unwrap_or(lexer.remainder().len()));
}

/// Comments nest, except in the standard.
fn block_comment(lexer: &mut Lexer) -> Token {
    let rest = lexer.remainder().as_bytes();
    let (mut at, mut depth) = (0, 1usize);
    while depth > 0 && at < rest.len() {
        match rest[at..] {
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            [b'/', b'*', b'/', ..] => at += 1,
            [b'/', b'*', ..] if !lexer.extras.dialect.iso => (at, depth) = (at + 2, depth + 1),
            _ => at += 1,
        }
    }
    lexer.bump(at);
    if depth == 0 { Token::Comment } else { Token::UnclosedComment }
}

/// Every token from a position on, comments and faulty ones too.
pub(super) struct Tokens<'t>(Lexer<'t>);

impl<'t> Tokens<'t> {
    pub(super) fn new(text: &'t str, from: usize, dialect: Dialect) -> Tokens<'t> {
        let mut lexer = Lexer::with_extras(text, Context { dialect, quotations: 0 });
        lexer.bump(from);
        Tokens(lexer)
    }

    #[inline]
    pub(super) fn next_significant(&mut self) -> Option<(Token, Range<usize>)> {
        self.find(|(token, _)| !matches!(token, Token::Comment | Token::Layout))
    }
}

impl Iterator for Tokens<'_> {
    type Item = (Token, Range<usize>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.0.next()?.unwrap_or(Token::Illegal), self.0.span()))
    }
}

/// The kinds and spans of the tokens of any text, in the default dialect.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    tokens_of_dialect(text, false)
}

pub(crate) fn tokens_of_dialect(
    text: &str,
    iso: bool,
) -> impl Iterator<Item = (Token, Range<usize>)> {
    tokens_as_read(text, Dialect::new(iso))
}

pub(crate) fn tokens_as_read(
    text: &str,
    dialect: Dialect,
) -> impl Iterator<Item = (Token, Range<usize>)> {
    Tokens::new(text, 0, dialect)
}
