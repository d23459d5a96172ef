//! XML's events as a tree, with entities and namespaces. A mistake is noted, and reading goes on.

use hashbrown::{HashMap, HashSet};
use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use super::doctype::{self, Doctype, Sizes};
use super::html;
use super::tree::{Content, Element, Space, Tree, is_space};
use crate::term::{Cell, Result, Throw, known};

#[derive(Default)]
pub(super) struct Options {
    pub(super) has_namespaces: bool,
    pub(super) has_html_entities: bool,
    pub(super) keeps_prefix: bool,
    pub(super) allows_any_prefix: bool,
    pub(super) omits_defaults: bool,
    pub(super) ignores_doctype: bool,
    /// Their values are plain text.
    pub(super) entities: HashMap<String, String>,
}

struct Document<'d, 'm> {
    tree: &'d mut Tree<'m>,
    options: &'d Options,
    doctype: &'d Doctype<'d>,
    sizes: Sizes<'d>,
    /// The bytes that entities have stood for so far.
    expanded: usize,
    /// What each prefix stands for, innermost last.
    namespaces: HashMap<String, Vec<Cell>>,
    /// The prefixes that the open elements declare, each with the depth of its element.
    declared: Vec<(usize, String)>,
}

enum Meaning<'d> {
    Text(String),
    Markup(&'d str),
}

fn reader(text: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(text);
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
        (false, true, true);
    reader
}

fn doctype_text(source: &str) -> Option<String> {
    let mut reader = reader(source);
    loop {
        match reader.read_event().ok()? {
            Event::DocType(text) => return Some(text.xml10_content().into_owned()),
            Event::Start(_) | Event::Empty(_) | Event::Eof => return None,
            _ => {}
        }
    }
}

pub(super) fn read(tree: &mut Tree, source: &str, options: &Options) -> Result<()> {
    let declaration = doctype_text(source).filter(|_| !options.ignores_doctype).unwrap_or_default();
    tree.m.ensure_room(16 * declaration.len())?;
    let doctype = &Doctype::parse(&declaration);
    if doctype.uses_parameter_entities {
        tree.problem(format_args!("parameter entities are not read"))?;
    }
    let (sizes, namespaces, declared) = Default::default();
    let mut document =
        Document { tree, options, doctype, sizes, expanded: 0, namespaces, declared };
    document.content(source, true)?;
    if source.chars().all(is_space) {
        document.tree.problem(format_args!("the document is empty"))?;
    }
    document.close_to(0)
}

impl<'d> Document<'d, '_> {
    /// Reads the document, or the text of an entity. `Doctype::size` bounds the recursion.
    fn content(&mut self, source: &str, is_document: bool) -> Result<()> {
        let (mut reader, mut start) = (reader(source), 0);
        loop {
            let at = start + reader.buffer_position() as usize;
            if is_document {
                self.tree.offset = at;
            }
            self.tree.pace(0)?;
            if let Some(length) = self.false_markup(source.get(at..).unwrap_or_default())? {
                start = at + length;
                reader = self::reader(&source[start..]);
                continue;
            }
            match reader.read_event() {
                Ok(Event::Start(tag)) => self.start(&tag)?,
                Ok(Event::Empty(tag)) => {
                    self.start(&tag)?;
                    self.close_one()?;
                }
                Ok(Event::End(tag)) => self.end(tag.name().0)?,
                Ok(Event::Text(text)) => {
                    if text.contains('&') {
                        self.tree.problem(format_args!("an & must be written &amp;"))?;
                    } else if self.tree.depth() == 0 && !text.chars().all(is_space) {
                        self.tree.problem(format_args!("text stands outside the root element"))?;
                    }
                    self.tree.text(&text.xml10_content())?;
                }
                Ok(Event::CData(text)) => self.tree.text(&text.xml10_content())?,
                Ok(Event::PI(text)) => self.tree.instruction(&text)?,
                Ok(Event::GeneralRef(name)) => match self.meaning(&name, is_document)? {
                    Meaning::Text(text) => self.tree.text(&text)?,
                    Meaning::Markup(text) => self.content(text, false)?,
                },
                Ok(Event::Comment(_) | Event::Decl(_) | Event::DocType(_)) => {}
                Ok(Event::Eof) => return Ok(()),
                Err(error) => return self.tree.problem(format_args!("{error}")),
            }
        }
    }

    /// Deals with a `<` that starts nothing, after which the crate would lose the rest of the
    /// document. The result is the number of bytes to pass over.
    fn false_markup(&mut self, rest: &str) -> Result<Option<usize>> {
        let Some(inside) = rest.strip_prefix('<') else { return Ok(None) };
        if let Some(inside) = inside.strip_prefix('!') {
            let is_doctype = inside.get(..7).is_some_and(|it| it.eq_ignore_ascii_case("doctype"));
            if is_doctype || inside.starts_with("--") || inside.starts_with("[CDATA[") {
                return Ok(None);
            }
            self.tree.problem(format_args!("a <! starts no comment, CDATA section or DOCTYPE"))?;
            return Ok(Some(rest.find('>').map_or(rest.len(), |end| end + 1)));
        }
        if inside
            .starts_with(|it: char| it.is_alphabetic() || "_:/?".contains(it) || !it.is_ascii())
        {
            return Ok(None);
        }
        self.tree.problem(format_args!("a < must be written &lt;"))?;
        self.tree.text("<").map(|()| Some(1))
    }

    /// A reference that cannot be resolved stays in the text as it is.
    fn meaning(&mut self, name: &str, is_outermost: bool) -> Result<Meaning<'d>> {
        let given =
            self.options.entities.get(name).map(String::as_str).or(resolve_xml_entity(name));
        if let Some(text) =
            given.map(String::from).or_else(|| doctype::character(name).map(String::from))
        {
            return Ok(Meaning::Text(text));
        }
        let trouble = match self.doctype.entities.get(name) {
            Some(Some(text)) => match self.doctype.size(name, 0, &mut self.sizes) {
                Some((bytes, _)) => {
                    self.expanded =
                        self.expanded.saturating_add(if is_outermost { bytes } else { 0 });
                    let fits = self.expanded <= self.tree.m.budget.memory_limit
                        && bytes <= self.tree.m.room();
                    return if fits { Ok(Meaning::Markup(text)) } else { Err(Throw::Memory) };
                }
                None => "refers to itself, or is nested too deeply",
            },
            Some(None) => "is external, and is not read",
            None if self.options.has_html_entities
                && let Some(text) = html::entity(name) =>
            {
                return Ok(Meaning::Text(text));
            }
            None => "does not exist",
        };
        self.tree.problem(format_args!("the entity &{name}; {trouble}"))?;
        Ok(Meaning::Text(format!("&{name};")))
    }

    /// XML 1.0, 3.3.3.
    fn normalize(&mut self, mut raw: &str, is_outermost: bool, value: &mut String) -> Result<()> {
        while let Some(at) = raw.find(['&', '\t', '\n', '\r']) {
            value.push_str(&raw[..at]);
            self.tree.m.pace(at + 8, 2 * value.len())?;
            let sign;
            (sign, raw) = raw[at..].split_at(1);
            if sign != "&" {
                value.extend((sign != "\r" || !raw.starts_with('\n')).then_some(' '));
            } else if let Some((name, rest)) = doctype::reference(raw) {
                raw = rest;
                match self.meaning(name, is_outermost)? {
                    Meaning::Text(text) => value.push_str(&text),
                    Meaning::Markup(text) => self.normalize(text, false, value)?,
                }
            } else {
                self.tree.problem(format_args!("an & must be written &amp;"))?;
                value.push('&');
            }
        }
        value.push_str(raw);
        Ok(())
    }

    fn attributes(&mut self, tag: &BytesStart) -> Result<Vec<(String, String)>> {
        let element = tag.name().0;
        if let Some(Err(error)) = tag.attributes().with_checks(false).find(|it| it.is_err()) {
            self.tree.problem(format_args!("in <{element}>, {error}"))?;
        }
        let mut raw = Vec::new();
        for attribute in tag.html_attributes().with_checks(false).flatten() {
            self.tree.m.pace(8, 256 * raw.len())?;
            raw.push((attribute.key.0, attribute.value));
        }
        if let Some(declared) =
            self.doctype.attributes.get(element).filter(|_| !self.options.omits_defaults)
        {
            self.tree.pace(declared.len())?;
            let mut given: HashSet<&str> = raw.iter().map(|it| it.0).collect();
            let missing = declared.iter().filter(|it| given.insert(it.name));
            raw.extend(missing.filter_map(|it| Some((it.name, it.default?.into()))));
        }
        let normalized = |(name, raw): (&str, std::borrow::Cow<str>)| {
            let mut value = String::new();
            self.normalize(&raw, true, &mut value).map(|()| (name.to_owned(), value))
        };
        raw.into_iter().map(normalized).collect()
    }

    fn start(&mut self, tag: &BytesStart) -> Result<()> {
        let (element, given) = (tag.name().0, self.attributes(tag)?);
        for (name, value) in given.iter().filter(|_| self.options.has_namespaces) {
            if let Some(prefix) = name.strip_prefix("xmlns:").or((name == "xmlns").then_some("")) {
                let uri = self.tree.symbol(value)?.cell();
                self.namespaces.entry_ref(prefix).or_default().push(uri);
                self.declared.push((self.tree.depth(), prefix.into()));
            }
        }
        let declared = self.doctype.attributes.get(element).map_or(&[][..], Vec::as_slice);
        let (mut attributes, mut space) = (Vec::with_capacity(given.len()), None);
        for (name, value) in &given {
            if name == "xml:space" {
                space = Space::NAMES.iter().find(|it| it.0 == value).map(|it| it.1);
            }
            self.tree.pace(declared.len())?;
            let value = if declared.iter().any(|it| it.is_list && it.name == name) {
                let items = value.split_ascii_whitespace().map(|it| self.tree.value(it));
                let items: Vec<Cell> = items.collect::<Result<_>>()?;
                self.tree.m.list(&items)
            } else {
                self.tree.value(value)?
            };
            let name = self.qualified(name, false)?;
            attributes.push(self.tree.attribute(name, value));
        }
        let content = self.doctype.contents.get(element).copied().unwrap_or(Content::Unknown);
        let (tag, name) = (self.tree.symbol(element)?, self.qualified(element, true)?);
        self.tree.open(Element { tag, name, attributes, content, space })
    }

    /// `URI:Name`, if the name is in a namespace.
    fn qualified(&mut self, name: &str, has_default: bool) -> Result<Cell> {
        let (prefix, local) = name.split_once(':').unwrap_or(("", name));
        if !self.options.has_namespaces || prefix.is_empty() && !has_default {
            return Ok(self.tree.symbol(name)?.cell());
        }
        let uri = self.namespaces.get(prefix).and_then(|it| it.last().copied());
        let uri = uri.filter(|&it| self.tree.m.atom_or_string(it) != Some(""));
        let local = self.tree.symbol(local)?.cell();
        if uri.is_none() && prefix.is_empty() {
            return Ok(local);
        } else if uri.is_none() && !prefix.starts_with("xml") && !self.options.allows_any_prefix {
            self.tree.problem(format_args!("the namespace prefix {prefix} is not declared"))?;
        }
        let mut namespace = uri.unwrap_or(self.tree.symbol(prefix)?.cell());
        if self.options.keeps_prefix {
            let prefix = self.tree.symbol(if uri.is_some() { prefix } else { "" })?.cell();
            namespace = self.tree.m.compound("ns", &[prefix, namespace]);
        }
        Ok(self.tree.m.structure(known::COLON, &[namespace, local]))
    }

    fn end(&mut self, tag: &str) -> Result<()> {
        let Some(depth) = self.tree.depth_of(tag) else {
            return self.tree.problem(format_args!("</{tag}> closes nothing"));
        };
        self.close_to(depth + 1)?;
        self.close_one()
    }

    /// Supplies missing end tags until `depth` elements are open.
    fn close_to(&mut self, depth: usize) -> Result<()> {
        while self.tree.depth() > depth {
            let tag = self.tree.innermost().unwrap_or_default().to_owned();
            self.tree.problem(format_args!("</{tag}> is missing"))?;
            self.close_one()?;
        }
        Ok(())
    }

    fn close_one(&mut self) -> Result<()> {
        let depth = self.tree.depth() - 1;
        while let Some((_, prefix)) = self.declared.pop_if(|it| it.0 == depth) {
            self.namespaces.entry(prefix).or_default().pop();
        }
        self.tree.close_to(depth)
    }
}
