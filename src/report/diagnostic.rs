//! An error or a warning, with its place in a source text.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::renderer::{DEFAULT_ERROR_STYLE, DEFAULT_WARNING_STYLE, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::os::current_directory;
use crate::syntax::SyntaxError;

/// How much of a long line is kept on each side of the place.
pub(crate) const MARGIN: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    Warning,
}

/// An error or a warning from loading a program.
///
/// It displays as `file:line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    severity: Severity,
    message: String,
    place: Option<Box<Place>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) file: String,
    pub(crate) line: usize,
    column: usize,
    excerpt: String,
    /// What to underline in the excerpt.
    span: Range<usize>,
}

/// A piece of a source text, and where it starts.
#[derive(Clone, Copy)]
pub(crate) struct Passage<'a> {
    pub(crate) file: &'a str,
    pub(crate) text: &'a str,
    pub(crate) line: usize,
    /// The characters on that line before the text, and the last of them.
    pub(crate) column: usize,
    pub(crate) before: &'a str,
}

impl Passage<'_> {
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        self.line + self.text.as_bytes()[..offset].iter().filter(|&&it| it == b'\n').count()
    }

    pub(crate) fn place(&self, span: Range<usize>) -> Place {
        let start = boundary(self.text, span.start);
        let (ahead, rest) = self.text.split_at(start);
        let (column, mut excerpt) = match ahead.rsplit_once('\n') {
            Some((_, own)) => (own.chars().count(), tail(own).to_owned()),
            None => (self.column + ahead.chars().count(), [self.before, tail(ahead)].concat()),
        };
        let rest = rest[..boundary(rest, MARGIN)].lines().next().unwrap_or_default();
        let span = excerpt.len()..excerpt.len() + boundary(rest, span.len());
        excerpt.push_str(rest);
        Place {
            file: shortened(self.file),
            line: self.line_at(start),
            column: column + 1,
            excerpt,
            span,
        }
    }
}

/// The last character boundary at or before `offset`.
fn boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

pub(crate) fn tail(text: &str) -> &str {
    &text[boundary(text, text.len().saturating_sub(MARGIN))..]
}

/// A path as messages show it: relative to the working directory if it lies below.
pub(crate) fn shortened(file: &str) -> String {
    let relative = Path::new(file).strip_prefix(crate::os::name_to_text(current_directory())).ok();
    relative.map_or(file.to_owned(), |path| path.display().to_string())
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, message: String) -> Diagnostic {
        Diagnostic { severity, message, place: None }
    }

    /// An error in `text`, whose first line has the number `line`.
    pub(crate) fn syntax(file: &str, text: &str, error: &SyntaxError, line: usize) -> Diagnostic {
        Diagnostic::syntax_in(&Passage { file, text, line, column: 0, before: "" }, error)
    }

    pub(crate) fn syntax_in(passage: &Passage, error: &SyntaxError) -> Diagnostic {
        let kind = if error.limit.is_some() { "" } else { "syntax error: " };
        let mut message = format!("{kind}{}", error.message);
        message.extend(error.hint.iter().map(|hint| format!("\nhint: {hint}")));
        Diagnostic::new(Severity::Error, message).at(Some(passage.place(error.span.clone())))
    }

    pub(crate) fn at(self, place: Option<Place>) -> Diagnostic {
        Diagnostic { place: place.map(Box::new), ..self }
    }

    /// Whether this is an error, not a mere warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// What is wrong, in words. Lines after the first give details and hints.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The name of the source, if the message has a place.
    pub fn file(&self) -> Option<&str> {
        self.place.as_ref().map(|place| place.file.as_str())
    }

    /// The line, counting from 1.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// The column in characters, counting from 1.
    pub fn column(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.column)
    }

    /// The message with its source line and a caret, in ANSI colours if asked.
    /// It does not end with a newline.
    pub fn render(&self, colour: bool) -> String {
        let (label, level, style) = match self.severity {
            Severity::Error => ("error", Level::ERROR, DEFAULT_ERROR_STYLE),
            Severity::Warning => ("warning", Level::WARNING, DEFAULT_WARNING_STYLE),
        };
        let (style, renderer) =
            if colour { (style, Renderer::styled()) } else { (Style::new(), Renderer::plain()) };
        let mut lines = self.message.lines();
        let first = lines.next().unwrap_or_default();
        let mut text = format!("{style}{label}{style:#}: {first}");
        if let Some(place) = &self.place {
            let snippet = Snippet::source(&place.excerpt)
                .line_start(place.line)
                .annotation(AnnotationKind::Primary.span(place.span.clone()));
            let picture = renderer.render(&[Group::with_level(level).element(snippet)]);
            text = format!("{place}: {text}\n{}", picture.trim_end());
        }
        text.extend(lines.map(|line| format!("\n  {line}")));
        text
    }

    pub(crate) fn bytes(&self) -> usize {
        let place = self.place.as_ref().map_or(0, |it| it.file.len() + it.excerpt.len());
        size_of::<Diagnostic>() + size_of::<Place>() + self.message.len() + place
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)
    }
}
