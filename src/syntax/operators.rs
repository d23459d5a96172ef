//! The operator table (ISO 6.3.4.4). A clone shares it until either copy changes.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::term::{Atom, AtomMarks, Atoms, known};

pub(crate) const MAX_PRIORITY: u16 = 1200;
pub(super) const ARGUMENT_PRIORITY: u16 = 999;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OpType {
    Xfx,
    Xfy,
    Yfx,
    Fy,
    Fx,
    Xf,
    Yf,
}

use OpType::{Fx, Fy, Xf, Xfx, Xfy, Yf, Yfx};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

impl OpType {
    pub(crate) fn from_name(name: &str) -> Option<OpType> {
        [Xfx, Xfy, Yfx, Fy, Fx, Xf, Yf].into_iter().find(|it| it.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Xfx => "xfx",
            Xfy => "xfy",
            Yfx => "yfx",
            Fy => "fy",
            Fx => "fx",
            Xf => "xf",
            Yf => "yf",
        }
    }

    pub(crate) fn fixity(self) -> Fixity {
        match self {
            Fy | Fx => Fixity::Prefix,
            Xfx | Xfy | Yfx => Fixity::Infix,
            Xf | Yf => Fixity::Postfix,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Op {
    /// From 1 to 1200.
    pub(crate) priority: u16,
    pub(crate) kind: OpType,
}

impl Op {
    pub(super) const COMMA: Op = Op { priority: 1000, kind: Xfy };

    /// The highest priority that the left operand may have.
    pub(crate) fn left(self) -> u16 {
        self.priority - u16::from(!matches!(self.kind, Yfx | Yf))
    }

    /// The highest priority that the right operand may have.
    pub(crate) fn right(self) -> u16 {
        self.priority - u16::from(!matches!(self.kind, Xfy | Fy))
    }
}

/// A definition as `op/3` gives it. Priority 0 removes the operator.
#[derive(Clone, Copy)]
pub(crate) struct Operator {
    pub(crate) priority: u16,
    pub(crate) kind: OpType,
    pub(crate) name: Atom,
}

/// What one name is as an operator.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Roles {
    pub(super) prefix: Option<Op>,
    pub(super) infix: Option<Op>,
    pub(super) postfix: Option<Op>,
}

impl Roles {
    pub(super) fn any(self) -> bool {
        self.prefix.is_some() || self.infix.is_some() || self.postfix.is_some()
    }
}

/// The standard's table, and `:` for modules.
const STANDARD: &[(u16, OpType, &str)] = &[
    (1200, Xfx, ":- -->"),
    (1200, Fx, ":- ?-"),
    (1100, Xfy, ";"),
    (1050, Xfy, "->"),
    (1000, Xfy, ","),
    (900, Fy, r"\+"),
    (700, Xfx, r"= \= == \== @< @=< @> @>= =.. is =:= =\= < =< > >="),
    (600, Xfy, ":"),
    (500, Yfx, r"+ - /\ \/"),
    (400, Yfx, "* / // rem mod div << >>"),
    (200, Xfx, "**"),
    (200, Xfy, "^"),
    (200, Fy, r"- + \"),
];

const EXTENDED: &[(u16, OpType, &str)] = &[
    (1200, Xfx, "=>"),
    (1150, Fx, "discontiguous dynamic initialization meta_predicate module_transparent multifile"),
    (1150, Fx, "public table thread_initialization thread_local volatile"),
    (1105, Xfy, "|"),
    (1050, Xfy, "*->"),
    (800, Xfx, ":="),
    (700, Xfx, r"=@= \=@= as :< >:<"),
    (400, Yfx, "rdiv xor"),
    (1, Fx, "$"),
];

#[derive(Clone)]
pub(crate) struct Operators(Arc<HashMap<Atom, Roles>>);

impl Operators {
    pub(crate) fn new(atoms: &mut Atoms, iso: bool) -> Operators {
        let mut operators = Operators(Arc::new(HashMap::with_capacity(100)));
        for &(priority, kind, names) in STANDARD.iter().chain(if iso { &[] } else { EXTENDED }) {
            for name in names.split(' ') {
                operators.define(priority, kind, *atoms.permanent(name));
            }
        }
        operators
    }

    /// Replaces the name's definition of the same fixity. Priority 0 removes it.
    pub(crate) fn define(&mut self, priority: u16, kind: OpType, name: Atom) {
        let table = Arc::make_mut(&mut self.0);
        let roles = table.entry(name).or_default();
        *match kind.fixity() {
            Fixity::Prefix => &mut roles.prefix,
            Fixity::Infix => &mut roles.infix,
            Fixity::Postfix => &mut roles.postfix,
        } = (priority > 0).then_some(Op { priority, kind });
        if !roles.any() {
            table.remove(&name);
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.0.keys().for_each(|&name| marks.atom(name));
    }

    /// The action of the permission error, if `op/3` must refuse this definition.
    pub(crate) fn refusal(
        &self,
        name: Atom,
        priority: u16,
        kind: OpType,
        iso: bool,
    ) -> Option<&'static str> {
        let is_refused = match (name, kind.fixity()) {
            (known::COMMA, _) => return Some("modify"),
            (known::NIL | known::CURLY, _) => true,
            (known::BAR, fixity) => {
                fixity != Fixity::Infix || (1..=Op::COMMA.priority).contains(&priority)
            }
            _ if !iso || priority == 0 => false,
            (_, Fixity::Infix) => self.postfix(name).is_some(),
            (_, Fixity::Postfix) => self.infix(name).is_some(),
            (_, Fixity::Prefix) => false,
        };
        is_refused.then_some("create")
    }

    #[inline]
    pub(super) fn roles(&self, name: Atom) -> Roles {
        self.0.get(&name).copied().unwrap_or_default()
    }

    pub(crate) fn prefix(&self, name: Atom) -> Option<Op> {
        self.roles(name).prefix
    }

    pub(crate) fn infix(&self, name: Atom) -> Option<Op> {
        self.roles(name).infix
    }

    pub(crate) fn postfix(&self, name: Atom) -> Option<Op> {
        self.roles(name).postfix
    }

    /// Every definition, in an order that is the same from run to run.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Atom, Op)> + '_ {
        let mut names: Vec<Atom> = self.0.keys().copied().collect();
        names.sort_unstable_by_key(|name| name.index());
        names.into_iter().flat_map(|name| self.definitions(name))
    }

    pub(crate) fn definitions(&self, name: Atom) -> impl Iterator<Item = (Atom, Op)> + use<> {
        let Roles { prefix, infix, postfix } = self.roles(name);
        [prefix, infix, postfix].into_iter().flatten().map(move |op| (name, op))
    }
}
