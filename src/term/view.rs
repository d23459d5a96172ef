//! Reading terms, alike on the heap and in a stored copy.

use dashu_base::Sign;
use dashu_int::{IBig, UBig, Word};
use dashu_ratio::{RBig, Relaxed};

use super::{Atom, Cell, Functor, Number, Store, Tag, known};

/// A resolved term by kind. A list cell is the compound `'.'/2`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Var(Cell),
    Atom(Atom),
    /// Read it with `number`.
    Number(Cell),
    /// Read it with `string_text`.
    String(Cell),
    /// Read its arguments with `arg` or `args`.
    Compound(Functor, Cell),
}

/// A block of cells whose pointers are indices into the block.
///
/// Methods that take a compound or a blob expect it resolved; those that return a term resolve it.
pub(crate) trait Terms {
    fn cells(&self) -> &[Cell];

    #[inline(always)]
    fn cell(&self, index: usize) -> Cell {
        self.cells()[index]
    }

    /// Follows bound variables to a value or to an unbound variable.
    #[inline(always)]
    fn resolve(&self, mut cell: Cell) -> Cell {
        while cell.is_var() {
            let next = self.cell(cell.index());
            if next == cell {
                break;
            }
            cell = next;
        }
        cell
    }

    #[inline]
    fn shape(&self, term: Cell) -> Shape {
        let term = self.resolve(term);
        match term.tag() {
            Tag::Ref | Tag::AttVar => Shape::Var(term),
            Tag::List => Shape::Compound(known::CONS, term),
            Tag::Struct => Shape::Compound(Functor::from_cell(self.cells()[term.index()]), term),
            Tag::Atom => Shape::Atom(Atom::from_index(term.index())),
            Tag::String => Shape::String(term),
            _ => Shape::Number(term),
        }
    }

    /// The name and arity of a resolved compound, or of an atom with arity 0.
    #[inline(always)]
    fn functor(&self, term: Cell) -> Option<Functor> {
        if term.is(Tag::Struct) {
            Some(Functor::from_cell(self.cell(term.index())))
        } else if term.is(Tag::List) {
            Some(known::CONS)
        } else {
            term.as_atom().map(|name| Functor::new(name, 0))
        }
    }

    /// Where the arguments of a resolved term lie; empty unless it is compound.
    #[inline(always)]
    fn arg_range(&self, term: Cell) -> std::ops::Range<usize> {
        let at = term.index();
        if term.is(Tag::List) {
            at..at + 2
        } else if term.is(Tag::Struct) {
            at + 1..at + 1 + Functor::from_cell(self.cell(at)).arity()
        } else {
            0..0
        }
    }

    /// The arguments, not yet resolved.
    #[inline(always)]
    fn args(&self, term: Cell) -> &[Cell] {
        &self.cells()[self.arg_range(term)]
    }

    /// An argument of a compound, counting from 0.
    #[inline(always)]
    fn arg(&self, compound: Cell, position: usize) -> Cell {
        debug_assert!(position < self.args(compound).len());
        let first = compound.index() + usize::from(compound.is(Tag::Struct));
        self.resolve(self.cells()[first + position])
    }

    /// The resolved arguments, if `term` is a compound with this name and `N` of them.
    #[inline(always)]
    fn unpack<const N: usize>(&self, term: Cell, name: Atom) -> Option<[Cell; N]> {
        let term = self.resolve(term);
        (term.is_compound() && self.functor(term) == Some(Functor::new(name, N)))
            .then(|| std::array::from_fn(|position| self.arg(term, position)))
    }

    /// The raw words of a float, big number or string. Equal values have equal words.
    #[inline]
    fn blob(&self, term: Cell) -> &[Cell] {
        let cells = &self.cells()[term.index()..];
        &cells[1..=cells[0].index()]
    }

    #[inline(always)]
    fn float_value(&self, float: Cell) -> f64 {
        f64::from_bits(self.cells()[float.index() + 1].bits())
    }

    #[inline]
    fn number(&self, term: Cell) -> Option<Number> {
        Some(match term.tag() {
            Tag::Int => Number::Int(term.int_value()),
            Tag::Float => Number::Float(self.float_value(term)),
            Tag::Big => read_big(self.blob(term)).0.into(),
            Tag::Ratio => {
                let (numerator, rest) = read_big(self.blob(term));
                Number::Ratio(already_reduced(numerator, read_big(rest).0))
            }
            _ => return None,
        })
    }

    /// The value of a cell whose tag is `Int` or `Big`.
    #[inline(always)]
    fn integer_value(&self, integer: Cell) -> IBig {
        integer.as_small().map_or_else(|| read_big(self.blob(integer)).0, IBig::from)
    }

    /// The text of a cell whose tag is `String`.
    #[inline]
    fn string_text(&self, string: Cell) -> &str {
        assert!(string.is(Tag::String));
        let words = self.blob(string);
        let bytes = &bytemuck::cast_slice::<Cell, u8>(&words[2..])[..words[0].bits() as usize];
        // SAFETY: only `Store::string` makes this tag, from a `str`, and blobs never change.
        // Checking again would make indexing into a string linear.
        unsafe { std::str::from_utf8_unchecked(bytes) }
    }

    fn string_char_count(&self, string: Cell) -> usize {
        self.blob(string)[1].bits() as usize
    }
}

/// The heap pays for the data of unbounded size that it hands out. The first two take the place of
/// the methods of `Terms`, so that no caller can forget.
impl Store {
    #[inline]
    pub(crate) fn number(&self, term: Cell) -> Option<Number> {
        if term.is(Tag::Big) || term.is(Tag::Ratio) {
            self.charge(self.blob(term).len());
        }
        Terms::number(self, term)
    }

    /// To index into the text for free, see `indexed_text`.
    #[inline]
    pub(crate) fn string_text(&self, string: Cell) -> &str {
        let text = Terms::string_text(self, string);
        self.charge(text.len());
        text
    }

    /// `blob`, for a caller that will read all of it.
    #[inline]
    pub(crate) fn paid_blob(&self, term: Cell) -> &[Cell] {
        let words = self.blob(term);
        self.charge(words.len());
        words
    }
}

/// Every constructor of `RBig` runs a gcd, which a rational that was stored from one does not need.
#[inline(never)]
fn already_reduced(numerator: IBig, denominator: IBig) -> RBig {
    let ratio = Relaxed::from_parts_signed(numerator, denominator);
    // SAFETY: both are transparent wrappers of one type, which `RBig::as_relaxed` relies on too.
    unsafe { std::mem::transmute::<Relaxed, RBig>(ratio) }
}

/// Reads a signed length and that many words; returns what follows too.
#[inline(always)]
fn read_big(cells: &[Cell]) -> (IBig, &[Cell]) {
    let length = cells[0].bits() as i64;
    let (words, rest) = cells[1..].split_at(length.unsigned_abs() as usize);
    let sign = if length < 0 { Sign::Negative } else { Sign::Positive };
    (IBig::from_parts(sign, UBig::from_words(bytemuck::cast_slice::<Cell, Word>(words))), rest)
}
