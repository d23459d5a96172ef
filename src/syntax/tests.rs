//! The reader and the writer against each other, and the wording of syntax errors.

use fastrand::Rng;

use super::*;
use crate::term::{Cell, Entry, Store};

const NAMES: &[&str] = &[
    "a", "b1", "e", "r", "x", "mod", "is", "dynamic", "-", "+", "*", "\\", "\\+", "=", ":-", "^",
    "/", "/*", ".", "..", ",", "|", ";", "!", "[]", "{}", "", " ", "a b", "A", "_", "1", "'", "\"",
    "\n", "\0", "%", "(", "$", "é", "É", "世界", "→", "·", "²", "\u{a0}", "e5", "Inf",
];

struct Dialect {
    store: Store,
    operators: Operators,
}

impl Dialect {
    fn new(iso: bool) -> Dialect {
        let mut store = Store::new(iso);
        let operators = Operators::new(&mut store.atoms, iso);
        Dialect { store, operators }
    }

    fn write(&self, term: Cell, options: &WriteOptions) -> String {
        let mut text = String::new();
        write_term(&self.store, &self.operators, options, term, &mut text).unwrap();
        text
    }

    fn read(&mut self, text: &str, complete: bool) -> (Read, usize) {
        let options = ReadOptions::new(&self.store.flags);
        read_clause(&mut self.store, &self.operators, &options, text, complete)
    }

    fn term(&mut self, text: &str) -> Cell {
        match self.read(&format!("{text} ."), true).0 {
            Read::Term(read) => read.term,
            other => panic!("{text} read as {other:?}"),
        }
    }

    /// Equal for two terms only if they are variants. It uses no operators.
    fn fingerprint(&self, term: Cell) -> String {
        let numbered = self.store.variables(term).into_iter().zip(0..);
        let variable_names =
            numbered.map(|(cell, number)| (cell, variable_letters(number))).collect();
        self.write(term, &WriteOptions { variable_names, ..WriteOptions::canonical() })
    }

    /// Any definition that `op/3` accepts.
    fn define_random_operator(&mut self, random: &mut Rng, name: &str) {
        let kinds = ["xfx", "xfy", "yfx", "fy", "fx", "xf", "yf"];
        let kind = OpType::from_name(random.choice(kinds).unwrap()).unwrap();
        let priority =
            random.choice([0, 1, 200, 200, 200, 500, 500, 999, 1000, 1105, 1200]).unwrap();
        let atom = self.store.atoms.intern(name);
        if self.operators.refusal(atom, priority, kind, self.store.flags.iso).is_none() {
            self.operators.define(super::Operator { priority, kind, name: atom });
        }
    }

    fn random_term(
        &mut self,
        random: &mut Rng,
        names: &[&str],
        variables: &[Cell],
        depth: usize,
    ) -> Cell {
        let name = *random.choice(names).unwrap();
        let is_iso = self.store.flags.iso;
        match random.usize(..if depth == 0 { 8 } else { 24 }) {
            0 => *random.choice(variables).unwrap(),
            1 | 2 => self.store.int(random.choice([0, 1, -1, 2, 16, 100, i64::MIN]).unwrap()),
            3 => {
                let any = Some(f64::from_bits(random.u64(..))).filter(|it| it.is_finite());
                self.store.float(random.choice([0.0, -0.0, 1.0, 1e15, any.unwrap_or(0.5)]).unwrap())
            }
            4 if !is_iso => match random.bool() {
                true => self.store.string(name),
                false => self.store.new_number(parse_number(&self.store, "-1r3").unwrap().unwrap()),
            },
            4..8 => self.store.atom(name),
            8 | 9 => {
                let tag = if random.bool() { self.store.atom(name) } else { variables[0] };
                let mut entries = Vec::new();
                for _ in 0..random.usize(..3) {
                    let key = self.random_term(random, names, variables, 0);
                    let value = self.random_term(random, names, variables, depth - 1);
                    entries.push(Entry { key, value });
                }
                self.store.dict(tag, &mut entries).unwrap_or(tag)
            }
            10 | 11 => {
                let mut side = |depth| self.random_term(random, names, variables, depth);
                let sides = [side(depth - 1), side(depth / 2)];
                self.store.compound("$dot", &sides)
            }
            _ => {
                let arity = random.choice([1, 1, 1, 2, 2, 2, 2, 3, usize::from(is_iso)]).unwrap();
                let args: Vec<Cell> = (0..arity)
                    .map(|_| self.random_term(random, names, variables, depth - 1))
                    .collect();
                self.store.compound(name, &args)
            }
        }
    }
}

#[test]
fn written_terms_read_back_under_random_operators() {
    for seed in 0..3000 {
        let mut random = Rng::with_seed(seed);
        let mut dialect = Dialect::new(seed % 2 == 0);
        let mut names = random.choose_multiple(NAMES.iter().copied(), 5);
        names.push("-");
        for _ in 0..random.usize(..12) {
            let name = *random.choice(&names).unwrap();
            dialect.define_random_operator(&mut random, name);
        }
        let variables = [dialect.store.new_var(), dialect.store.new_var()];
        for _ in 0..20 {
            let term = dialect.random_term(&mut random, &names, &variables, 4);
            let expected = dialect.fingerprint(term);
            let text = dialect
                .write(term, &WriteOptions { spacing: random.bool(), ..WriteOptions::writeq() });
            for text in [&text, &expected] {
                let found = match dialect.read(&format!("{text} ."), true).0 {
                    Read::Term(read) => dialect.fingerprint(read.term),
                    other => format!("{other:?}"),
                };
                assert_eq!(found, expected, "seed {seed}: {text}");
            }
        }
    }
}

/// Text that arrives in pieces reads as it does whole, and no text stops the reader or its messages.
#[test]
fn random_text_reads_alike_whole_and_in_pieces() {
    const PIECES: &[&str] = &[
        "a", "X", "f(", "(", ")", "[", "]", "{", "}", ",", "|", ".", ". ", ".\n", " ", "\n",
        "\r\n", "'", "\"", "`", "\\", "0", "0'", "1", "1.0", "e", "r", "x", "u", "_", "-", ":-",
        "%", "/*", "*/", "é", "‘", "\u{a0}", "\0", "#!/", ":", "{|", "||", "|}",
    ];
    let summary = |dialect: &Dialect, (read, used): (Read, usize)| match read {
        Read::Term(read) => format!("{} {used}", dialect.fingerprint(read.term)),
        Read::Error(error) => format!("{:?} {used}", error.span),
        other => format!("{other:?}"),
    };
    for iso in [false, true] {
        let mut dialect = Dialect::new(iso);
        for seed in 0..20_000 {
            let mut random = Rng::with_seed(seed);
            let text: String =
                (0..random.usize(1..12)).map(|_| *random.choice(PIECES).unwrap()).collect();
            let whole = dialect.read(&text, true);
            assert!(whole.1 > 0, "no progress on {text:?}");
            if let Read::Error(error) = &whole.0 {
                assert!(text[..whole.1].get(error.span.clone()).is_some(), "{text:?}: {error:?}");
            }
            let whole = summary(&dialect, whole);
            for (cut, _) in text.char_indices() {
                let early = dialect.read(&text[..cut], false);
                if !matches!(early.0, Read::NeedMore) {
                    assert_eq!(
                        summary(&dialect, early),
                        whole,
                        "{text:?} cut at {cut}, iso: {iso}"
                    );
                }
            }
        }
    }
}

#[test]
fn deep_and_long_terms_need_no_native_stack() {
    const DEPTH: usize = 100_000;
    let mut dialect = Dialect::new(false);
    for (before, after) in [
        ("f(", ",x)"),
        ("[", "]"),
        ("{", "}"),
        ("a,", ""),
        ("", "+a"),
        ("a-(a-", ")"),
        ("[a|f(", ")]"),
    ] {
        let text = format!("{}a{}", before.repeat(DEPTH), after.repeat(DEPTH));
        let term = dialect.term(&text);
        let written = dialect.write(term, &WriteOptions::writeq());
        let again = dialect.term(&written);
        assert!(dialect.fingerprint(again) == dialect.fingerprint(term), "{before}a{after}");
    }
}

#[test]
fn errors_name_the_slip_and_its_place() {
    // The text, the text from the error's place on, and words of the message or its hint.
    let rows = [
        ("a(1)\nb(2).", "\nb(2).", "full stop is missing"),
        ("a :- b\n  c.", "\n  c.", "comma or an operator is missing"),
        ("a(1)", "", "full stop is missing"),
        ("write (a).", "(a).", "remove the space"),
        ("write(‘a b’).", "‘a b’).", "straight quotes"),
        ("Parent(a, b).", "Parent(a, b).", "is a variable"),
        ("a :- f(b, [c).", ").", "expected `]`"),
        ("a :- f(b.", "(b.", "never closed"),
        ("a :- b).", ").", "no opening bracket"),
        ("a :- b, .", ".", "comma too many"),
        ("a :- X <= 1.", "<= 1.", "`=<`"),
        ("a :- X != 1.", "!= 1.", r"`\=`"),
        ("a :- X => 1.", "=> 1.", "`>=`"),
        ("a :- X #> 1.", "#> 1.", "library(clpfd)"),
        ("a([b|c, d]).", ", d]).", "tail of a list"),
        ("a.b.", ".b.", "followed by a space"),
        ("a(_{k = 1}).", "= 1}).", "starts a dict"),
        ("a(_{k:-1}).", ":-1}).", "space after the colon"),
        ("a(_{k: 1, j: 2, k: 3}).", "k: 3}).", "twice"),
        ("a(_{K: 1}).", "K: 1}).", "key of a dict"),
        ("a = b = c.", "= c.", "priority"),
        (r"a('C:\data').", r"\data').", "not an escape"),
        ("a /* b", "/* b", "never closed"),
        ("a(\0).", "\0).", "U+0000"),
    ];
    let mut dialect = Dialect::new(false);
    for (text, place, words) in rows {
        let Read::Error(error) = dialect.read(text, true).0 else { panic!("{text} was read") };
        assert_eq!(&text[error.span.start..], place, "{text}");
        let all = format!("{}; {}", error.message, error.hint.unwrap_or_default());
        assert!(all.contains(words), "{text}: {all}");
    }
}

#[test]
fn an_unclosed_quote_costs_only_its_own_clause() {
    for rest in ["\nb.\n", "\nb :- write('x').\n", " % note\nb(', ', 'y').\n"] {
        for iso in [false, true] {
            let text = format!("a :- write('One. Two), nl.{rest}");
            let (Read::Error(error), used) = Dialect::new(iso).read(&text, true) else {
                panic!("{text} was read")
            };
            assert_eq!((error.span, &text[used..]), (11..12, rest));
        }
    }
}

#[test]
fn a_named_cycle_is_written_by_its_name() {
    let mut dialect = Dialect::new(false);
    let variable = dialect.store.new_var();
    let term = dialect.store.compound("f", &[variable]);
    dialect.store.bind(variable, term);
    let variable_names = vec![(term, "X".into())];
    assert_eq!(
        dialect.write(term, &WriteOptions { variable_names, ..WriteOptions::writeq() }),
        "f(X)"
    );
}
