//! Operator tables (ISO 6.3.4.4). A clone shares them until either copy changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;
use smallvec::SmallVec;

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
    /// From 1 to 1200, or 0 in `OwnOperators`.
    pub(crate) priority: u16,
    pub(crate) kind: OpType,
}

impl Op {
    pub(super) const COMMA: Op = Op { priority: 1000, kind: Xfy };
    /// Of `Dict.Function`.
    pub(super) const DOT: Op = Op { priority: 100, kind: Yfx };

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

    fn of(&mut self, fixity: Fixity) -> &mut Option<Op> {
        match fixity {
            Fixity::Prefix => &mut self.prefix,
            Fixity::Infix => &mut self.infix,
            Fixity::Postfix => &mut self.postfix,
        }
    }

    fn under(self, own: Roles) -> Roles {
        let choose =
            |own: Option<Op>, inherited| own.or(inherited).filter(|it: &Op| it.priority > 0);
        Roles {
            prefix: choose(own.prefix, self.prefix),
            infix: choose(own.infix, self.infix),
            postfix: choose(own.postfix, self.postfix),
        }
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

type Table = Arc<HashMap<Atom, Roles>>;

/// The operators that one module defines. One of priority 0 hides what the module would inherit.
#[derive(Clone, Default)]
pub(crate) struct OwnOperators(Option<Table>);

impl OwnOperators {
    /// Returns whether the name is new here. It must be pinned.
    pub(crate) fn define(&mut self, Operator { priority, kind, name }: Operator) -> bool {
        let table = Arc::make_mut(self.0.get_or_insert_default());
        let before = table.len();
        *table.entry(name).or_default().of(kind.fixity()) = Some(Op { priority, kind });
        table.len() > before
    }

    pub(crate) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |table| table.len())
    }
}

#[derive(Clone)]
pub(crate) struct Operators {
    table: Table,
    /// What modules lay over the table, the nearest last.
    layers: SmallVec<[Table; 2]>,
    stamp: u64,
}

impl Operators {
    pub(crate) fn new(atoms: &mut Atoms, iso: bool) -> Operators {
        let table = Arc::new(HashMap::with_capacity(100));
        let mut operators = Operators { table, layers: SmallVec::new(), stamp: 0 };
        for &(priority, kind, names) in STANDARD.iter().chain(if iso { &[] } else { EXTENDED }) {
            for name in names.split(' ') {
                operators.define(Operator { priority, kind, name: *atoms.permanent(name) });
            }
        }
        operators
    }

    /// Two that have the same stamp and no layers have the same definitions.
    pub(crate) fn stamp(&self) -> u64 {
        self.stamp
    }

    /// Replaces the name's definition of the same fixity. Priority 0 removes it.
    pub(crate) fn define(&mut self, Operator { priority, kind, name }: Operator) {
        static CHANGES: AtomicU64 = AtomicU64::new(1);
        self.stamp = CHANGES.fetch_add(1, Ordering::Relaxed);
        let table = Arc::make_mut(&mut self.table);
        let roles = table.entry(name).or_default();
        *roles.of(kind.fixity()) = (priority > 0).then_some(Op { priority, kind });
        if !roles.any() {
            table.remove(&name);
        }
    }

    pub(crate) fn overlay(&mut self, own: &OwnOperators) {
        self.layers.extend(own.0.clone());
    }

    pub(crate) fn len(&self) -> usize {
        self.table.len()
    }

    pub(crate) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.table.keys().for_each(|&name| marks.atom(name));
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
        let inherited = self.table.get(&name).copied().unwrap_or_default();
        self.layers.iter().filter_map(|it| it.get(&name)).fold(inherited, |it, own| it.under(*own))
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
        let tables = self.layers.iter().chain([&self.table]);
        let mut names: Vec<Atom> = tables.flat_map(|it| it.keys()).copied().collect();
        names.sort_unstable_by_key(|name| name.index());
        names.dedup();
        names.into_iter().flat_map(|name| self.definitions(name))
    }

    pub(crate) fn definitions(&self, name: Atom) -> impl Iterator<Item = (Atom, Op)> + use<> {
        let Roles { prefix, infix, postfix } = self.roles(name);
        [prefix, infix, postfix].into_iter().flatten().map(move |op| (name, op))
    }
}
