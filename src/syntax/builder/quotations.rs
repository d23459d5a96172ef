//! Quasi quotations, `{|Syntax||Text|}`. Each reads as a variable, which its parser binds later.

use hashbrown::HashSet;

use super::{Builder, Inside, Span, Step};
use crate::syntax::chars;
use crate::syntax::reading::{Quotation, SubtermKind};
use crate::syntax::slip::Slip;
use crate::term::Terms;

impl Builder<'_> {
    pub(in crate::syntax) fn open_quotation(&mut self, at: usize) -> Step {
        self.open_bracket(Inside::Braces, at, at)
    }

    /// The span is that of `||Text|}`.
    pub(in crate::syntax) fn close_quotation(&mut self, span: Span) -> Step {
        self.pace(&span)?;
        let syntax = self.complete(span.clone())?;
        let bracket = self.brackets.pop().ok_or(Slip::Misplaced.at(span.clone()))?;
        if !self.store.resolve(syntax.term).is_callable() {
            return Err(Slip::QuotationSyntax.at(syntax.span));
        }
        let inner = span.start + 2..span.end - 2;
        self.store.ensure_cells(2 * inner.len())?;
        let (text, result) = (self.store.codes(&self.text[inner.clone()]), self.store.new_var());
        let kind = SubtermKind::Quotation { syntax: syntax.term, text: inner.clone() };
        self.quotations.push(Quotation { syntax: syntax.term, text, result, span: inner });
        self.set_operand(result, 0, bracket.start..span.end, kind);
        Ok(())
    }

    /// A parser may use any variable of the clause, so one that a text names is no singleton.
    pub(super) fn count_quoted_variables(&mut self) {
        let texts = self.quotations.iter().map(|it| &self.text[it.span.clone()]);
        let words: HashSet<&str> =
            texts.flat_map(|it| it.split(|c| !chars::is_alphanumeric(c))).collect();
        for variable in &mut self.variables {
            variable.occurrences += usize::from(words.contains(variable.name.as_str()));
        }
    }
}
