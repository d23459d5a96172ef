//! Builds the terms of a document from its tags and text, without recursion.

use hashbrown::HashMap;

use crate::builtins::args::TextKind;
use crate::machine::Machine;
use crate::term::{Atom, Cell, Result, known};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Space {
    Preserve,
    /// Drops a newline at each end of an element.
    Sgml,
    /// Also makes each run of white space one space.
    Default,
    /// Also trims each text.
    Remove,
}

impl Space {
    pub(super) const NAMES: &[(&str, Space)] = &[
        ("preserve", Space::Preserve),
        ("strict", Space::Preserve),
        ("sgml", Space::Sgml),
        ("default", Space::Default),
        ("remove", Space::Remove),
    ];
}

/// What may stand in an element, which decides whether white space alone is text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Mixed,
    Elements,
    /// Mixed from its first text on.
    Unknown,
}

pub(super) struct Settings {
    pub(super) space: Space,
    pub(super) text_kind: TextKind,
    pub(super) value_kind: TextKind,
    pub(super) most_problems: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        let (text_kind, value_kind) = (TextKind::Atom, TextKind::Atom);
        Settings { space: Space::Preserve, text_kind, value_kind, most_problems: 0 }
    }
}

pub(super) struct Element {
    /// As its tags spell it.
    pub(super) tag: Atom,
    pub(super) name: Cell,
    pub(super) attributes: Vec<Cell>,
    pub(super) content: Content,
    pub(super) space: Option<Space>,
}

struct Open {
    tag: Atom,
    name: Cell,
    attributes: Cell,
    content: Content,
    space: Space,
    first_child: usize,
}

pub(super) struct Tree<'a> {
    pub(super) m: &'a mut Machine,
    settings: Settings,
    open: Vec<Open>,
    /// The depths at which each tag is open.
    depths: HashMap<Atom, Vec<usize>>,
    /// The children of all open elements.
    nodes: Vec<Cell>,
    text: String,
    source: &'a str,
    /// Where in the source a problem would be.
    pub(super) offset: usize,
    /// The offset, line and column of the last problem.
    place: (usize, usize, usize),
    problems: Vec<Cell>,
}

pub(super) fn is_space(character: char) -> bool {
    character.is_ascii_whitespace()
}

impl<'a> Tree<'a> {
    pub(super) fn new(m: &'a mut Machine, source: &'a str, settings: Settings) -> Tree<'a> {
        let (open, depths, nodes, text, problems) = Default::default();
        Tree {
            m,
            settings,
            open,
            depths,
            nodes,
            text,
            source,
            offset: 0,
            place: (0, 1, 0),
            problems,
        }
    }

    pub(super) fn pace(&self, work: usize) -> Result<()> {
        // A node becomes a list cell, and a vector may double.
        let held = 2 * self.text.len() + 32 * self.nodes.len() + 128 * self.open.len();
        self.m.pace(work + 8, held)
    }

    pub(super) fn problem(&mut self, words: std::fmt::Arguments) -> Result<()> {
        if self.problems.len() < self.settings.most_problems {
            let (counted, mut line, mut column) = self.place;
            let offset = self.source.floor_char_boundary(self.offset).max(counted);
            for character in self.source[counted..offset].chars() {
                (line, column) = if character == '\n' { (line + 1, 0) } else { (line, column + 1) };
            }
            self.place = (offset, line, column);
            let words = self.m.text_term(TextKind::Atom, &words.to_string())?;
            self.problems
                .push(self.m.compound("problem", &[Cell::count(line), Cell::count(column), words]));
        }
        Ok(())
    }

    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// How many elements are around the innermost open one with this tag.
    pub(super) fn depth_of(&self, tag: &str) -> Option<usize> {
        self.depths.get(&self.m.atoms.find(tag)?)?.last().copied()
    }

    pub(super) fn innermost(&self) -> Option<&str> {
        self.open.last().map(|it| self.m.name(it.tag))
    }

    pub(super) fn symbol(&mut self, name: &str) -> Result<Atom> {
        let atom = self.m.text_term(TextKind::Atom, name)?;
        self.m.expect_atom(atom)
    }

    pub(super) fn value(&mut self, text: &str) -> Result<Cell> {
        self.pace(text.len())?;
        self.m.text_term(self.settings.value_kind, text)
    }

    pub(super) fn attribute(&mut self, name: Cell, value: Cell) -> Cell {
        self.m.structure(known::EQUAL, &[name, value])
    }

    pub(super) fn text(&mut self, text: &str) -> Result<()> {
        self.text.push_str(text);
        self.pace(text.len())
    }

    pub(super) fn instruction(&mut self, text: &str) -> Result<()> {
        self.end_text(false)?;
        let text = self.m.text_term(TextKind::Atom, text)?;
        self.nodes.push(self.m.compound("pi", &[text]));
        Ok(())
    }

    pub(super) fn open(&mut self, element: Element) -> Result<()> {
        self.end_text(false)?;
        let Element { tag, name, content, .. } = element;
        let space =
            element.space.or(self.open.last().map(|it| it.space)).unwrap_or(self.settings.space);
        let attributes = self.m.list(&element.attributes);
        self.depths.entry(tag).or_default().push(self.open.len());
        self.open.push(Open {
            tag,
            name,
            attributes,
            content,
            space,
            first_child: self.nodes.len(),
        });
        self.pace(0)
    }

    /// Closes elements until `depth` are open.
    pub(super) fn close_to(&mut self, depth: usize) -> Result<()> {
        while self.open.len() > depth {
            self.end_text(true)?;
            let Some(open) = self.open.pop() else { break };
            self.depths.entry(open.tag).or_default().pop();
            let children = self.m.list(&self.nodes[open.first_child..]);
            self.nodes.truncate(open.first_child);
            self.nodes.push(self.m.compound("element", &[open.name, open.attributes, children]));
            self.pace(0)?;
        }
        Ok(())
    }

    fn end_text(&mut self, is_last: bool) -> Result<()> {
        let (content, space, first_child) = match self.open.last() {
            Some(open) => (open.content, open.space, open.first_child),
            None => (Content::Elements, self.settings.space, 0),
        };
        let mut text = self.text.as_str();
        if !text.chars().all(is_space) {
            if let Some(open) = self.open.last_mut().filter(|_| content == Content::Unknown) {
                open.content = Content::Mixed;
            }
        } else if content == Content::Elements
            || content == Content::Unknown && space != Space::Preserve
        {
            text = "";
        }
        if space != Space::Preserve && self.nodes.len() == first_child {
            text = text.strip_prefix('\n').unwrap_or(text);
        }
        if space != Space::Preserve && is_last {
            text = text.strip_suffix('\n').unwrap_or(text);
        }
        let mut squeezed = String::new();
        if matches!(space, Space::Default | Space::Remove) {
            for character in text.chars().map(|it| if is_space(it) { ' ' } else { it }) {
                if character != ' ' || !squeezed.ends_with(' ') {
                    squeezed.push(character);
                }
            }
            text = if space == Space::Remove { squeezed.trim_matches(' ') } else { &squeezed };
        }
        if !text.is_empty() {
            self.nodes.push(self.m.text_term(self.settings.text_kind, text)?);
        }
        self.text.clear();
        Ok(())
    }

    /// The list of nodes, and that of problems.
    pub(super) fn finish(mut self) -> Result<(Cell, Cell)> {
        self.close_to(0)?;
        self.end_text(true)?;
        Ok((self.m.list(&self.nodes), self.m.list(&self.problems)))
    }
}
