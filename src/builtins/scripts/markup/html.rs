//! HTML's tokens as a tree. End tags that may be left out are supplied, and start tags are not.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, State, Tokenizer};

use super::tree::{Content, Element, Tree};
use crate::term::Result;

type Tags = &'static [&'static str];

#[rustfmt::skip]
const VOID: Tags = &[
    "area", "base", "basefont", "br", "col", "embed", "frame", "hr", "img", "input", "keygen", "link",
    "meta", "param", "source", "track", "wbr",
];
#[rustfmt::skip]
const WITHOUT_TEXT: Tags = &[
    "colgroup", "dl", "frameset", "head", "html", "ol", "optgroup", "select", "table", "tbody", "tfoot",
    "thead", "tr", "ul",
];
#[rustfmt::skip]
const BLOCKS: Tags = &[
    "address", "article", "aside", "blockquote", "center", "dd", "details", "dialog", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header",
    "hgroup", "hr", "li", "main", "menu", "nav", "ol", "p", "pre", "section", "table", "ul",
];
const CELLS: Tags = &["td", "th", "caption", "button", "object", "template"];
const SECTIONS: Tags = &["tbody", "tfoot", "thead"];
const TABLE_PARTS: Tags =
    &["table", "tbody", "tfoot", "thead", "tr", "td", "th", "caption", "body", "html"];

/// Start tags, the open elements that they end, and those beyond which they end nothing.
const IMPLIED_ENDS: &[(Tags, Tags, Tags)] = &[
    (BLOCKS, &["p"], CELLS),
    (&["li"], &["li"], &["ul", "ol", "menu", "table"]),
    (&["dt", "dd"], &["dt", "dd"], &["dl", "table"]),
    (&["option", "optgroup"], &["option"], &["select"]),
    (&["optgroup"], &["optgroup"], &["select"]),
    (&["rt", "rp"], &["rt", "rp"], &["ruby"]),
    (&["a"], &["a"], CELLS),
    (&["td", "th"], &["td", "th"], &["table"]),
    (&["tr"], &["tr", "td", "th", "caption", "colgroup"], &["table"]),
    (SECTIONS, &["tbody", "tfoot", "thead", "tr", "td", "th", "caption", "colgroup"], &["table"]),
    (&["body", "frameset"], &["head"], &[]),
    (BLOCKS, &["head"], &["template", "noscript"]),
];

enum Token {
    Start { tag: String, attributes: Vec<(String, String)>, is_empty: bool },
    End(String),
    Text(String),
}

fn string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Hands on each token. What `take` returns says how the text after it is to be read.
fn tokenize(source: &str, take: &mut dyn FnMut(Token) -> Result<Option<State>>) -> Result<()> {
    let (mut tag, mut attributes) = (String::new(), Vec::new());
    let emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        match event {
            CallbackEvent::OpenStartTag { name } => (tag, attributes) = (string(name), Vec::new()),
            CallbackEvent::AttributeName { name } => {
                // A name alone is its own value, and an empty value has no event.
                let has_value =
                    source.get(span.end..).is_some_and(|it| it.trim_start().starts_with('='));
                attributes.push((string(name), string(if has_value { &[] } else { name })));
            }
            CallbackEvent::AttributeValue { value } => attributes.last_mut()?.1 = string(value),
            CallbackEvent::CloseStartTag { self_closing: is_empty } => {
                let (tag, attributes) = (std::mem::take(&mut tag), std::mem::take(&mut attributes));
                return Some(Token::Start { tag, attributes, is_empty });
            }
            CallbackEvent::EndTag { name } => return Some(Token::End(string(name))),
            CallbackEvent::String { value } => return Some(Token::Text(string(value))),
            _ => {}
        }
        None
    });
    let mut tokenizer = Tokenizer::new_with_emitter(source, emitter);
    while let Some(Ok(token)) = tokenizer.next() {
        if let Some(state) = take(token)? {
            tokenizer.set_state(state);
        }
    }
    Ok(())
}

/// The text of a named character reference of HTML.
pub(super) fn entity(name: &str) -> Option<String> {
    let mut text = String::new();
    let read = tokenize(&format!("&{name};"), &mut |token| {
        if let Token::Text(piece) = token {
            text.push_str(&piece);
        }
        Ok(None)
    });
    (read.is_ok() && (text == ";" || !text.ends_with(';'))).then_some(text)
}

pub(super) fn read(tree: &mut Tree, source: &str) -> Result<()> {
    tokenize(source, &mut |token| match token {
        Token::Start { tag, attributes, is_empty } => start(tree, &tag, attributes, is_empty),
        Token::End(tag) => end(tree, &tag).map(|()| None),
        Token::Text(text) => tree.text(&text).map(|()| None),
    })
}

fn start(
    tree: &mut Tree,
    tag: &str,
    given: Vec<(String, String)>,
    is_empty: bool,
) -> Result<Option<State>> {
    for (_, ended, barriers) in IMPLIED_ENDS.iter().filter(|it| it.0.contains(&tag)) {
        let barrier = barriers.iter().filter_map(|it| tree.depth_of(it)).max();
        let depths = ended.iter().filter_map(|it| tree.depth_of(it));
        if let Some(depth) = depths.filter(|&it| Some(it) > barrier).min() {
            tree.close_to(depth)?;
        }
    }
    let mut attributes = Vec::with_capacity(given.len());
    for (name, value) in given {
        let value = tree.value(&value)?;
        let name = tree.symbol(&name)?.cell();
        attributes.push(tree.attribute(name, value));
    }
    let content = if WITHOUT_TEXT.contains(&tag) { Content::Elements } else { Content::Mixed };
    let atom = tree.symbol(tag)?;
    tree.open(Element { tag: atom, name: atom.cell(), attributes, content, space: None })?;
    if is_empty || VOID.contains(&tag) {
        return tree.close_to(tree.depth() - 1).map(|()| None);
    }
    Ok(match tag {
        "title" | "textarea" => Some(State::RcData),
        "script" => Some(State::ScriptData),
        "style" | "xmp" => Some(State::RawText),
        _ => None,
    })
}

/// A stray end tag is passed over, and one inside a table ends nothing around that.
fn end(tree: &mut Tree, tag: &str) -> Result<()> {
    let barrier = tree.depth_of("table").filter(|_| !TABLE_PARTS.contains(&tag));
    match tree.depth_of(tag).filter(|&it| Some(it) > barrier) {
        Some(depth) => tree.close_to(depth),
        None => tree.pace(0),
    }
}
