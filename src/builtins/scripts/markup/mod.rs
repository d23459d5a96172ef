//! The built-ins of library(sgml): XML (quick-xml) and HTML (html5gum) as `element/3` terms.
//!
//! Nothing here reads anything but the document's own text.

mod doctype;
mod html;
mod tree;
mod xml;

use tree::{Settings, Space, Tree};

use crate::builtins::args::{Purpose, TextKind, term_options};
use crate::machine::{Builtin, Machine};
use crate::stream::Encoding;
use crate::term::{Cell, Result};

pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det("$parse_markup", &["+Text", "+Options", "-Nodes", "-Problems"], "", parse),
    Builtin::det("$use_declared_encoding", &["+Stream"], "", use_declared_encoding),
];

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Sgml,
    Html,
    Xml,
    Xhtml,
    Namespaces,
}

const DIALECTS: &[(&str, Dialect)] = &[
    ("sgml", Dialect::Sgml),
    ("html", Dialect::Html),
    ("html4", Dialect::Html),
    ("html5", Dialect::Html),
    ("xml", Dialect::Xml),
    ("xhtml", Dialect::Xhtml),
    ("xhtml5", Dialect::Xhtml),
    ("xmlns", Dialect::Namespaces),
];
const TEXT_KINDS: &[(&str, TextKind)] = &[("atom", TextKind::Atom), ("string", TextKind::String)];

/// Problems has `problem(Line, Column, Words)` for each mistake, up to `most_problems(Count)`.
fn parse(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = m.text(a[0])?;
    let (mut dialect, mut space, mut settings) = (Dialect::Sgml, None, Settings::default());
    let mut reading = xml::Options::default();
    // The first of two counts.
    for option in term_options(m, a[1], "sgml_option")?.iter().rev() {
        match &*option.name {
            "dialect" => dialect = option.choice(m, DIALECTS)?,
            "space" => space = Some(option.choice(m, Space::NAMES)?),
            "cdata" => settings.text_kind = option.choice(m, TEXT_KINDS)?,
            "attribute_value" => settings.value_kind = option.choice(m, TEXT_KINDS)?,
            "most_problems" => settings.most_problems = m.expect_natural(option.value)?,
            "keep_prefix" => reading.keeps_prefix = option.boolean(m)?,
            "defaults" => reading.omits_defaults = !option.boolean(m)?,
            "ignore_doctype" => reading.ignores_doctype = option.boolean(m)?,
            "xml_no_ns" => {
                reading.allows_any_prefix =
                    option.choice(m, &[("quiet", true), ("error", false)])?
            }
            "entities" => {
                for entity in m.expect_list(option.value)? {
                    let [name, value] =
                        m.unpack_named(entity, "entity").ok_or_else(|| option.rejected(m))?;
                    reading.entities.insert(m.text(name)?.to_string(), m.text(value)?.to_string());
                }
            }
            "system_entities"
            | "shorttag"
            | "qualify_attributes"
            | "case_preserving_attributes"
                if option.boolean(m)? =>
            {
                return Err(option.unsupported(m));
            }
            "number" if !option.is(m, "token") => return Err(option.unsupported(m)),
            "dtd" | "parse" | "content_length" | "offset" => return Err(option.unsupported(m)),
            _ => {}
        }
    }
    let text = text.trim_start_matches('\u{FEFF}');
    if dialect == Dialect::Sgml && !text.starts_with("<?xml") {
        let name = m.atom("sgml");
        let formal = m.domain_error("sgml_dialect", name);
        return Err(m.explained(formal, "caprolog reads XML and HTML, and no other SGML"));
    }
    let is_html = dialect == Dialect::Html;
    settings.space = space.unwrap_or(if is_html { Space::Sgml } else { Space::Preserve });
    let mut tree = Tree::new(m, text, settings);
    if is_html {
        html::read(&mut tree, text)?;
    } else {
        reading.has_namespaces = dialect == Dialect::Namespaces;
        reading.has_html_entities = dialect == Dialect::Xhtml;
        xml::read(&mut tree, text, &reading)?;
    }
    let (nodes, problems) = tree.finish()?;
    Ok(m.unify(a[2], nodes) && m.unify(a[3], problems))
}

/// Obeys an XML declaration or a `meta` element. A byte order mark overrules them.
fn use_declared_encoding(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    // As far as the HTML standard looks.
    const HEAD: usize = 1024;
    let id = m.stream_for(Some(a[0]), Purpose::ReadAny)?;
    while m.stream(id)?.buffered_bytes().len() < HEAD && m.fill_bytes(id)? {}
    let bytes = m.stream(id)?.buffered_bytes();
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD)]).to_ascii_lowercase();
    let value_in = |tag: &str, name| {
        let (_, after) = tag.split('>').next()?.split_once(name)?;
        let value = after.trim_start().strip_prefix('=')?.trim_start_matches([' ', '"', '\'']);
        value.split([' ', '"', '\'', ';', '/', '?']).next().map(String::from)
    };
    let label = match head.strip_prefix("<?xml") {
        _ if head.starts_with('\u{FEFF}') => None,
        Some(declaration) => value_in(declaration, "encoding"),
        None => head.split("<meta").skip(1).find_map(|tag| value_in(tag, "charset")),
    };
    let Some(label) = label else { return Ok(true) };
    match Encoding::from_name(&label) {
        // Text that can be read as ASCII is not that, whatever it says.
        Some(Encoding::Utf16Le | Encoding::Utf16Be) => {}
        Some(encoding) => m.stream(id)?.set_encoding(encoding),
        None => {
            let label = m.atom(&label);
            return Err(m.existence_error("encoding", label));
        }
    }
    Ok(true)
}
