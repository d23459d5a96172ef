//! What the internal subset of a DOCTYPE declares: entities, attributes and kinds of content.

use hashbrown::HashMap;

use super::tree::{Content, is_space};

/// How deeply entities may refer to each other.
const DEEPEST: usize = 40;

pub(super) struct Attribute<'a> {
    pub(super) name: &'a str,
    pub(super) is_list: bool,
    pub(super) default: Option<&'a str>,
}

#[derive(Default)]
pub(super) struct Doctype<'a> {
    /// `None` for an external one.
    pub(super) entities: HashMap<&'a str, Option<String>>,
    pub(super) attributes: HashMap<&'a str, Vec<Attribute<'a>>>,
    pub(super) contents: HashMap<&'a str, Content>,
    pub(super) uses_parameter_entities: bool,
}

/// The bytes that are read in expanding each entity and its depth, or `None` if it has no end.
pub(super) type Sizes<'a> = HashMap<&'a str, Option<(usize, usize)>>;

/// The next literal, bracketed group, word or sign.
fn token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let text = rest.trim_start_matches(is_space);
    let through = |end: &str| text[1..].find(end).map(|at| 1 + at + end.len());
    let length = match text.chars().next()? {
        '"' => through("\""),
        '\'' => through("'"),
        '(' => through(")"),
        '[' | ']' | '>' => Some(1),
        '<' if text.starts_with("<!--") => through("-->"),
        '<' if text.starts_with("<?") => through("?>"),
        first => {
            let after = &text[first.len_utf8()..];
            after.find(|it| is_space(it) || "\"'([]<>".contains(it)).map(|at| first.len_utf8() + at)
        }
    };
    let token;
    (token, *rest) = text.split_at(length.unwrap_or(text.len()));
    Some(token)
}

fn literal(token: &str) -> Option<&str> {
    ['"', '\''].into_iter().find_map(|quote| token.strip_prefix(quote)?.strip_suffix(quote))
}

/// The character of a reference such as `#10` or `#xA`.
pub(super) fn character(name: &str) -> Option<char> {
    quick_xml::events::BytesRef::new(name).resolve_char_ref().ok()?
}

/// The name of the reference that follows an ampersand, and the text after it.
pub(super) fn reference(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(text.find(|it| it == ';' || it == '&' || is_space(it))?);
    Some((name, rest.strip_prefix(';')?))
}

/// Character references in an entity's value are replaced where it is declared.
fn replacement_text(value: &str) -> String {
    let mut pieces = value.split('&');
    let mut text = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (first, rest) = reference(piece)
            .and_then(|(name, rest)| Some((character(name)?, rest)))
            .unwrap_or(('&', piece));
        text.push(first);
        text.push_str(rest);
    }
    text
}

impl<'a> Doctype<'a> {
    pub(super) fn parse(mut rest: &'a str) -> Doctype<'a> {
        let mut doctype = Doctype::default();
        while let Some(keyword) = token(&mut rest) {
            doctype.uses_parameter_entities |= keyword.starts_with('%');
            if !keyword.starts_with("<!") || keyword.starts_with("<!--") {
                continue;
            }
            let words: Vec<_> =
                std::iter::from_fn(|| token(&mut rest).filter(|&it| it != ">")).collect();
            match (keyword, &words[..]) {
                ("<!ENTITY", &[name, value, ..]) if name != "%" => {
                    doctype
                        .entities
                        .entry(name)
                        .or_insert_with(|| literal(value).map(replacement_text));
                }
                ("<!ELEMENT", &[name, model, ..]) => {
                    let has_text = model == "ANY" || model.contains("#PCDATA");
                    doctype
                        .contents
                        .insert(name, if has_text { Content::Mixed } else { Content::Elements });
                }
                ("<!ATTLIST", [element, definitions @ ..]) => {
                    doctype.declare_attributes(element, definitions)
                }
                _ => {}
            }
        }
        doctype
    }

    fn declare_attributes(&mut self, element: &'a str, definitions: &[&'a str]) {
        let mut words =
            definitions.iter().copied().filter(|&it| it != "NOTATION" && it != "#FIXED");
        while let (Some(name), Some(kind), Some(default)) =
            (words.next(), words.next(), words.next())
        {
            let is_list = matches!(kind, "NMTOKENS" | "IDREFS" | "ENTITIES");
            let attribute = Attribute { name, is_list, default: literal(default) };
            self.attributes.entry(element).or_default().push(attribute);
        }
    }

    /// Measures an expansion without making it.
    pub(super) fn size(
        &self,
        name: &str,
        depth: usize,
        sizes: &mut Sizes<'a>,
    ) -> Option<(usize, usize)> {
        let Some((&name, Some(text))) = self.entities.get_key_value(name) else {
            return Some((0, 0));
        };
        if let Some(&known) = sizes.get(name) {
            return known;
        }
        sizes.insert(name, None);
        let (mut bytes, mut height) = (text.len(), 1);
        for (inner, _) in text.split('&').skip(1).filter_map(reference) {
            let inner = (depth < DEEPEST).then(|| self.size(inner, depth + 1, sizes))??;
            (bytes, height) = (bytes.saturating_add(inner.0), height.max(inner.1 + 1));
        }
        let size = (height <= DEEPEST).then_some((bytes, height));
        sizes.insert(name, size);
        size
    }
}
