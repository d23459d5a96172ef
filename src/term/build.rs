//! Building terms on the heap.

use dashu_base::Sign;
use dashu_int::Word;

use super::error::Result;
use super::landmarks::{landmark_count, landmarks};
use super::view::Terms;
use super::{Atom, Cell, Functor, Number, Store, Tag, known};

impl Store {
    #[inline]
    pub(crate) fn atom(&mut self, name: &str) -> Cell {
        self.atoms.intern(name).cell()
    }

    pub(crate) fn char_atom(&mut self, character: char) -> Cell {
        self.atoms.of_char(character).cell()
    }

    #[inline(always)]
    pub(crate) fn new_var(&mut self) -> Cell {
        let variable = Cell::new(Tag::Ref, self.reserve(1));
        self.heap.cells.push(variable);
        variable
    }

    #[inline]
    pub(crate) fn int(&mut self, value: i64) -> Cell {
        Cell::try_small(value).unwrap_or_else(|| self.big(value.into()))
    }

    #[inline(always)]
    pub(crate) fn float(&mut self, value: f64) -> Cell {
        let at = self.reserve(2);
        self.heap.cells.extend([Cell::new(Tag::Blob, 1), Cell::from_bits(value.to_bits())]);
        Cell::new(Tag::Float, at)
    }

    #[inline]
    pub(crate) fn new_number(&mut self, number: Number) -> Cell {
        match number {
            Number::Int(value) => self.int(value),
            Number::Float(value) => self.float(value),
            Number::Big(value) => self.big(value),
            Number::Ratio(value) => {
                let denominator = (Sign::Positive, value.denominator().as_words());
                self.words_blob(Tag::Ratio, &[value.numerator().as_sign_words(), denominator])
            }
        }
    }

    #[inline(always)]
    pub(crate) fn integer(&mut self, value: &dashu_int::IBig) -> Cell {
        let small = i64::try_from(value).ok().and_then(Cell::try_small);
        small.unwrap_or_else(|| self.words_blob(Tag::Big, &[value.as_sign_words()]))
    }

    fn big(&mut self, value: dashu_int::IBig) -> Cell {
        self.words_blob(Tag::Big, &[value.as_sign_words()])
    }

    /// Each integer is its signed length in cells, then its magnitude.
    #[inline(always)]
    fn words_blob(&mut self, tag: Tag, integers: &[(Sign, &[Word])]) -> Cell {
        let cells = |words: &[Word]| size_of_val(words).div_ceil(size_of::<Cell>());
        let size = integers.iter().map(|(_, words)| 1 + cells(words)).sum();
        let at = self.reserve(1 + size);
        self.heap.cells.push(Cell::new(Tag::Blob, size));
        for &(sign, words) in integers {
            let length = cells(words) as i64;
            let signed = if sign == Sign::Negative { -length } else { length };
            self.heap.cells.push(Cell::from_bits(signed as u64));
            self.push_bytes(bytemuck::cast_slice(words));
        }
        Cell::new(tag, at)
    }

    /// A string is its length in bytes, its length in characters, the bytes, and its landmarks.
    pub(crate) fn string(&mut self, text: &str) -> Cell {
        let lengths @ [bytes, chars] = [text.len(), text.chars().count()];
        let size = 2 + bytes.div_ceil(size_of::<Cell>()) + landmark_count(bytes, chars);
        let at = self.reserve(1 + size);
        self.charge(bytes);
        self.heap.cells.push(Cell::new(Tag::Blob, size));
        self.heap.cells.extend(lengths.map(|length| Cell::from_bits(length as u64)));
        self.push_bytes(text.as_bytes());
        self.heap.cells.extend(landmarks(text, chars));
        Cell::new(Tag::String, at)
    }

    fn push_bytes(&mut self, bytes: &[u8]) {
        if let Ok(whole_cells) = bytemuck::try_cast_slice(bytes) {
            return self.heap.cells.extend_from_slice(whole_cells);
        }
        let at = self.heap.cells.len();
        self.heap.cells.resize(at + bytes.len().div_ceil(size_of::<Cell>()), Cell::from_bits(0));
        bytemuck::cast_slice_mut(&mut self.heap.cells[at..])[..bytes.len()].copy_from_slice(bytes);
    }

    #[inline(always)]
    pub(crate) fn cons(&mut self, head: Cell, tail: Cell) -> Cell {
        let at = self.reserve(2);
        self.heap.cells.extend([head, tail]);
        Cell::new(Tag::List, at)
    }

    /// A compound term; with no arguments that is `name()`, not the atom.
    #[inline]
    pub(crate) fn structure(&mut self, name: Atom, args: &[Cell]) -> Cell {
        let functor = Functor::new(name, args.len());
        if functor == known::CONS {
            return self.cons(args[0], args[1]);
        }
        let at = self.reserve(1 + args.len());
        self.heap.cells.push(functor.cell());
        self.heap.cells.extend_from_slice(args);
        Cell::new(Tag::Struct, at)
    }

    pub(crate) fn compound(&mut self, name: &str, args: &[Cell]) -> Cell {
        let name = self.atoms.intern(name);
        self.structure(name, args)
    }

    /// A compound term, or the atom if there are no arguments.
    pub(crate) fn callable(&mut self, name: Atom, args: &[Cell]) -> Cell {
        if args.is_empty() { name.cell() } else { self.structure(name, args) }
    }

    /// A compound term whose arguments are fresh variables.
    pub(crate) fn skeleton(&mut self, functor: Functor) -> Cell {
        let at = self.reserve(1 + functor.arity());
        self.charge(functor.arity());
        let tag = if functor == known::CONS { Tag::List } else { Tag::Struct };
        if tag == Tag::Struct {
            self.heap.cells.push(functor.cell());
        }
        let first = self.heap.cells.len();
        self.heap.cells.extend((first..first + functor.arity()).map(|it| Cell::new(Tag::Ref, it)));
        Cell::new(tag, at)
    }

    /// A compound term other than a list cell, with the same value in each argument.
    pub(crate) fn filled(&mut self, functor: Functor, value: Cell) -> Cell {
        let at = self.reserve(1 + functor.arity());
        self.heap.cells.push(functor.cell());
        self.heap.cells.resize(at + 1 + functor.arity(), value);
        Cell::new(Tag::Struct, at)
    }

    pub(crate) fn pair(&mut self, key: Cell, value: Cell) -> Cell {
        self.structure(known::MINUS, &[key, value])
    }

    pub(crate) fn list(&mut self, items: &[Cell]) -> Cell {
        self.list_with_tail(items.iter().copied(), Cell::NIL)
    }

    pub(crate) fn list_with_tail(
        &mut self,
        items: impl IntoIterator<Item = Cell>,
        tail: Cell,
    ) -> Cell {
        let items = items.into_iter();
        let first = self.reserve(2 * items.size_hint().0);
        for item in items {
            let next = Cell::new(Tag::List, self.heap.cells.len() + 2);
            self.cons(item, next);
        }
        self.charge(self.heap.cells.len() - first);
        match self.heap.cells[first..].last_mut() {
            Some(last) => *last = tail,
            None => return tail,
        }
        Cell::new(Tag::List, first)
    }

    pub(crate) fn codes(&mut self, text: &str) -> Cell {
        self.list_with_tail(text.chars().map(|it| Cell::count(it as usize)), Cell::NIL)
    }

    pub(crate) fn chars(&mut self, text: &str) -> Cell {
        let items: Vec<Cell> = text.chars().map(|it| self.char_atom(it)).collect();
        self.list(&items)
    }

    pub(crate) fn conjunction(&mut self, goals: &[Cell]) -> Cell {
        let join = |rest, goal| self.structure(known::COMMA, &[goal, rest]);
        goals.iter().rev().copied().reduce(join).unwrap_or(known::TRUE.cell())
    }

    pub(crate) fn qualified(&mut self, module: Option<Atom>, term: Cell) -> Cell {
        module.map_or(term, |module| self.structure(known::COLON, &[module.cell(), term]))
    }

    /// A resolved callable term with more arguments.
    pub(crate) fn extended(&mut self, term: Cell, extra: &[Cell]) -> Result<Cell> {
        let name = self.expect_callable(term)?.name();
        let args: smallvec::SmallVec<[Cell; 8]> =
            self.args(term).iter().chain(extra).copied().collect();
        Ok(self.structure(name, &args))
    }

    /// The most general goal for a predicate.
    pub(crate) fn general_head(&mut self, functor: Functor) -> Cell {
        if functor.arity() == 0 { functor.name().cell() } else { self.skeleton(functor) }
    }
}
