//! Syntax colours and matching brackets for the prompt.

use std::fmt::Write;
use std::ops::Range;

use console::Style;

use crate::syntax::{Token, tokens_of_dialect};

/// The text with ANSI colours. The bracket at the cursor and its partner stand out.
pub(super) fn colour(text: &str, cursor: Option<usize>, iso: bool) -> String {
    let tokens: Vec<_> = tokens_of_dialect(text, iso).collect();
    let marked = cursor.and_then(|cursor| brackets_at(&tokens, cursor));
    let mut coloured = String::new();
    let mut end = 0;
    for (token, span) in tokens {
        let style = Style::new().force_styling(true);
        let style = match token {
            _ if marked.is_some_and(|pair| pair.contains(&span.start)) => style.bold().underlined(),
            Token::Name if text[span.end..].starts_with('(') => style.bold(),
            Token::Variable => style.cyan(),
            Token::Number(_) => style.magenta(),
            Token::QuotedName | Token::DoubleQuoted | Token::BackQuoted | Token::QuotedText => {
                style.green()
            }
            Token::UnclosedQuote | Token::UnclosedQuotation => style.yellow(),
            Token::Comment | Token::UnclosedComment => style.dim(),
            Token::Illegal => style.red(),
            _ => style,
        };
        let _ =
            write!(coloured, "{}{}", &text[end..span.start], style.apply_to(&text[span.clone()]));
        end = span.end;
    }
    coloured + &text[end..]
}

/// The offsets of the bracket before the cursor, or else under it, and of its partner.
fn brackets_at(tokens: &[(Token, Range<usize>)], cursor: usize) -> Option<[usize; 2]> {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (token, span) in tokens {
        match token {
            Token::Open => open.push((Token::Close, span.start)),
            Token::OpenList => open.push((Token::CloseList, span.start)),
            Token::OpenCurly => open.push((Token::CloseCurly, span.start)),
            _ => pairs.extend(open.pop_if(|it| it.0 == *token).map(|it| [it.1, span.start])),
        }
    }
    let with = |offset| pairs.iter().copied().find(|pair| pair.contains(&offset));
    cursor.checked_sub(1).and_then(with).or_else(|| with(cursor))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_quotes_and_of_another_kind_do_not_match() {
        let at =
            |text, cursor| brackets_at(&tokens_of_dialect(text, false).collect::<Vec<_>>(), cursor);
        assert_eq!(at("f(')', [a])", 11), Some([1, 10]));
        assert_eq!(at("f(')', [a])", 7), Some([7, 9]));
        assert_eq!(at("f(a]", 4), None);
    }

    #[test]
    fn colours_leave_the_text_as_it_is() {
        let text = "p(X, 'é', 0'a) % note\n, \"open";
        assert_eq!(console::strip_ansi_codes(&colour(text, Some(2), false)), text);
    }
}
