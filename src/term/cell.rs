//! The 64-bit word that every term is made of: four tag bits, then a value or a heap index.

use std::marker::PhantomData;

const TAG_BITS: u32 = 4;
const ARITY_BITS: u32 = 28;
const TAG_MASK: u64 = 15;

/// Keeps a type from being `Send`. Cells move and atoms die, so what outlives a built-in, and must
/// be `Send`, cannot hold one by mistake. It holds a `Stored` term or a `Pinned` name.
type Fleeting = PhantomData<*const ()>;

/// What a cell holds. The tags below `Int` hold a heap index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Tag {
    /// A variable: unbound if the cell it points at points at itself.
    Ref,
    /// Like `Ref`, with the attributes in the cell after the variable.
    AttVar,
    /// Points at a head and a tail.
    List,
    /// Points at a `Functor` cell, which the arguments follow.
    Struct,
    /// This and the next three point at a `Blob` cell.
    Float,
    Big,
    Ratio,
    String,
    Int,
    Atom,
    Functor,
    /// The number of raw words that follow.
    Blob,
    /// Only during a copy: where this variable went.
    MovedVar,
    MovedAttVar,
    /// Only during a copy: where this compound or blob went.
    Moved,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Cell(u64, Fleeting);

// SAFETY: a transparent wrapper around u64, for which every bit pattern is valid.
unsafe impl bytemuck::Zeroable for Cell {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Cell {}

impl Cell {
    pub(crate) const MAX_INT: i64 = i64::MAX >> TAG_BITS;
    pub(crate) const MIN_INT: i64 = i64::MIN >> TAG_BITS;

    #[inline(always)]
    pub(crate) const fn new(tag: Tag, index: usize) -> Cell {
        Cell::from_bits((index as u64) << TAG_BITS | tag as u64)
    }

    /// An integer known to fit in 60 bits. `Store::int` takes any.
    #[inline(always)]
    pub(crate) const fn small(value: i64) -> Cell {
        debug_assert!(Cell::MIN_INT <= value && value <= Cell::MAX_INT);
        Cell::from_bits((value << TAG_BITS) as u64 | Tag::Int as u64)
    }

    #[inline(always)]
    pub(crate) const fn try_small(value: i64) -> Option<Cell> {
        if (value << TAG_BITS) >> TAG_BITS == value { Some(Cell::small(value)) } else { None }
    }

    /// A length or a position, which memory keeps far below 60 bits.
    #[inline(always)]
    pub(crate) const fn count(value: usize) -> Cell {
        Cell::new(Tag::Int, value)
    }

    /// A count of events, which may pass 32 bits where a length cannot.
    pub(crate) fn tally(value: u64) -> Cell {
        Cell::small(value.min(Cell::MAX_INT as u64) as i64)
    }

    #[inline(always)]
    pub(crate) const fn from_bits(bits: u64) -> Cell {
        Cell(bits, PhantomData)
    }

    #[inline(always)]
    pub(crate) const fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub(crate) const fn tag(self) -> Tag {
        match self.0 & TAG_MASK {
            0 => Tag::Ref,
            1 => Tag::AttVar,
            2 => Tag::List,
            3 => Tag::Struct,
            4 => Tag::Float,
            5 => Tag::Big,
            6 => Tag::Ratio,
            7 => Tag::String,
            8 => Tag::Int,
            9 => Tag::Atom,
            10 => Tag::Functor,
            11 => Tag::Blob,
            12 => Tag::MovedVar,
            13 => Tag::MovedAttVar,
            _ => Tag::Moved,
        }
    }

    #[inline(always)]
    pub(crate) const fn is(self, tag: Tag) -> bool {
        self.0 & TAG_MASK == tag as u64
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        (self.0 >> TAG_BITS) as usize
    }

    /// The same pointer after its target moved up by `distance` cells.
    #[inline(always)]
    pub(crate) const fn shifted(self, distance: usize) -> Cell {
        Cell::from_bits(self.0.wrapping_add((distance as u64) << TAG_BITS))
    }

    #[inline(always)]
    pub(crate) const fn with_index(self, index: usize) -> Cell {
        Cell::from_bits((index as u64) << TAG_BITS | self.0 & TAG_MASK)
    }

    #[inline(always)]
    pub(crate) const fn is_pointer(self) -> bool {
        self.0 & 8 == 0
    }

    /// On a resolved cell: whether it is an unbound variable, attributed or not.
    #[inline(always)]
    pub(crate) const fn is_var(self) -> bool {
        self.0 & 14 == 0
    }

    #[inline(always)]
    pub(crate) const fn is_compound(self) -> bool {
        self.0 & 14 == 2
    }

    #[inline(always)]
    pub(crate) const fn is_blob(self) -> bool {
        self.0 & 12 == 4
    }

    #[inline(always)]
    pub(super) const fn is_moved(self) -> bool {
        self.0 & 12 == 12
    }

    #[inline(always)]
    pub(crate) const fn is_atom(self) -> bool {
        self.is(Tag::Atom)
    }

    #[inline(always)]
    pub(crate) const fn is_atomic(self) -> bool {
        self.0 & 12 != 0
    }

    #[inline(always)]
    pub(crate) const fn is_callable(self) -> bool {
        self.is_atom() || self.is_compound()
    }

    #[inline(always)]
    pub(crate) const fn is_integer(self) -> bool {
        self.is(Tag::Int) || self.is(Tag::Big)
    }

    #[inline(always)]
    pub(crate) const fn is_number(self) -> bool {
        matches!(self.tag(), Tag::Int | Tag::Big | Tag::Ratio | Tag::Float)
    }

    /// The value of a cell whose tag is `Int`.
    #[inline(always)]
    pub(crate) const fn int_value(self) -> i64 {
        self.0 as i64 >> TAG_BITS
    }

    #[inline(always)]
    pub(crate) const fn as_small(self) -> Option<i64> {
        if self.is(Tag::Int) { Some(self.int_value()) } else { None }
    }

    /// A small integer that is not negative. See `clamped`.
    #[inline(always)]
    pub(crate) fn as_count(self) -> Option<usize> {
        self.as_small().filter(|&it| it >= 0).map(clamped)
    }

    #[inline(always)]
    pub(crate) const fn as_atom(self) -> Option<Atom> {
        if self.is_atom() { Some(Atom::from_index(self.index())) } else { None }
    }
}

/// A program's integer as a count or a position. A cast would make 2^32 + 1 into 1 on a 32-bit
/// target.
#[inline(always)]
pub(crate) fn clamped(value: i64) -> usize {
    usize::try_from(value.max(0)).unwrap_or(usize::MAX)
}

impl std::fmt::Debug for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}({})", self.tag(), self.int_value())
    }
}

/// A name and an arity, packed as the cell that heads a structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Functor(Cell);

impl Functor {
    pub(crate) const NAME_SHIFT: u32 = TAG_BITS + ARITY_BITS;
    pub(crate) const MAX_ARITY: usize = (1 << ARITY_BITS) - 1;

    #[inline(always)]
    pub(crate) const fn new(name: Atom, arity: usize) -> Functor {
        debug_assert!(arity <= Functor::MAX_ARITY);
        Functor(Cell::from_bits(
            ((name.0 as u64) << ARITY_BITS | arity as u64) << TAG_BITS | Tag::Functor as u64,
        ))
    }

    #[inline(always)]
    pub(crate) const fn from_cell(cell: Cell) -> Functor {
        debug_assert!(cell.is(Tag::Functor));
        Functor(cell)
    }

    #[inline(always)]
    pub(crate) const fn cell(self) -> Cell {
        self.0
    }

    #[inline(always)]
    pub(crate) const fn name(self) -> Atom {
        Atom::from_index((self.0.0 >> Functor::NAME_SHIFT) as usize)
    }

    #[inline(always)]
    pub(crate) const fn arity(self) -> usize {
        self.0.index() & Functor::MAX_ARITY
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Atom(u32, Fleeting);

impl Atom {
    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Atom {
        Atom(index as u32, PhantomData)
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(crate) const fn cell(self) -> Cell {
        Cell::new(Tag::Atom, self.index())
    }
}
