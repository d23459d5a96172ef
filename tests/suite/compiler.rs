//! Random programs give the same answers compiled as under a plain interpreter, and indexed calls
//! agree with a scan of the clauses.

use caprolog::Engine;
use fastrand::Rng;

const PREDICATES: usize = 4;

struct Author(Rng);

impl Author {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.0.usize(..choices.len())].to_string()
    }

    fn variable(&mut self) -> String {
        self.pick(&["A", "B", "C", "D", "E", "F"])
    }

    fn term(&mut self, depth: usize) -> String {
        match self.0.usize(..if depth == 0 { 8 } else { 11 }) {
            0..=4 => self.variable(),
            5..=7 => self.pick(&["0", "1", "2", "3", "a", "[]", "1.5", "\"s\"", "_"]),
            8 => format!("[{}|{}]", self.term(depth - 1), self.term(depth - 1)),
            9 => format!("f({})", self.term(depth - 1)),
            _ => format!("g({},{},{})", self.term(depth - 1), self.term(0), self.term(depth - 1)),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        match self.0.usize(..if depth == 0 { 3 } else { 5 }) {
            0 => self.variable(),
            1 | 2 => self.pick(&["0", "1", "2", "3", "7", "2.5", "576460752303423487"]),
            _ => {
                let operator = self.pick(&["+", "-", "*", "+", "-", "//", "mod", "/"]);
                format!(
                    "({} {operator} {})",
                    self.expression(depth - 1),
                    self.expression(depth - 1)
                )
            }
        }
    }

    /// Calls only predicates below `level`, so that every program ends.
    fn goal(&mut self, level: usize, depth: usize) -> String {
        let inner = |this: &mut Author| this.body(level, depth - 1);
        match self.0.usize(..if depth == 0 { 16 } else { 26 }) {
            0..=3 if level > 0 => {
                format!(
                    "@{}({},{},{})",
                    self.0.usize(..level),
                    self.term(1),
                    self.term(0),
                    self.term(0)
                )
            }
            0..=6 => format!("{} = {}", self.term(0), self.term(2)),
            7 => format!("{} is {}", self.variable(), self.expression(2)),
            8 => {
                let (variable, test) =
                    (self.variable(), self.pick(&["<", ">", "=<", ">=", "=:=", "=\\="]));
                format!("number({variable}), {variable} {test} {}", self.expression(0))
            }
            9 => format!("{} {} {}", self.term(1), self.pick(&["==", "\\==", "\\="]), self.term(1)),
            10 => format!(
                "{}({})",
                self.pick(&["var", "nonvar", "atomic", "compound"]),
                self.variable()
            ),
            11 => "!".to_string(),
            12 => format!("watch({},{})", self.variable(), self.variable()),
            13 if self.0.bool() => format!("functor({},f,1)", self.variable()),
            13 => format!("arg({},g(1,{},2),{})", self.term(0), self.term(0), self.term(0)),
            14 => format!("({0} = 1 ; {0} = 2 ; {0} = 3)", self.variable()),
            15 => self.pick(&["true", "true", "fail", "garbage_collect"]),
            16..=18 => format!("({} -> {} ; {})", inner(self), inner(self), inner(self)),
            19 => format!("({} *-> {} ; {})", inner(self), inner(self), inner(self)),
            20 | 21 => format!("(true, {} ; {})", inner(self), inner(self)),
            22 => format!("{}(({}))", self.pick(&["\\+", "once", "call"]), inner(self)),
            23 => format!("forall(({}), ({}))", inner(self), inner(self)),
            24 => format!("findall({}, ({}), {})", self.term(1), inner(self), self.variable()),
            _ => format!("({} -> {})", inner(self), inner(self)),
        }
    }

    fn body(&mut self, level: usize, depth: usize) -> String {
        let goals: Vec<String> =
            (0..self.0.usize(1..=1 + depth * 2)).map(|_| self.goal(level, depth)).collect();
        goals.join(", ")
    }

    /// Each clause three times: static as `pN`, dynamic as `dN`, and as data for the interpreter.
    fn program(&mut self) -> String {
        let mut texts = [
            ":- style_check(-singleton).\n:- dynamic d0/3, d1/3, d2/3, d3/3.\n".to_string(),
            String::new(),
            String::new(),
        ];
        for level in 0..PREDICATES {
            for _ in 0..self.0.usize(1..=4) {
                let head = format!("@{level}({},{},{})", self.term(2), self.term(1), self.term(0));
                let depth = self.0.usize(..3);
                let body = match self.0.usize(..6) {
                    0 => "true".to_string(),
                    1 => format!("A {} 2", self.pick(&["<", ">", "=<", ">="])),
                    _ => self.body(level, depth),
                };
                texts[0] += &format!("{head} :- {body}.\n").replace('@', "p");
                texts[1] += &format!("{head} :- {body}.\n").replace('@', "d");
                texts[2] += &format!("rule({head}, ({body})).\n").replace('@', "p");
            }
        }
        texts.concat()
    }
}

fn holds(engine: &mut Engine, goal: &str) -> Result<(), String> {
    match engine.query(goal).map_err(|error| error.to_string())?.next() {
        Some(Ok(_)) => Ok(()),
        Some(Err(error)) => Err(error.to_string()),
        None => Err("false".to_string()),
    }
}

fn rounds(usual: u64) -> u64 {
    std::env::var("CAPROLOG_TEST_ROUNDS").map_or(usual, |it| it.parse().unwrap())
}

#[test]
fn compiled_programs_agree_with_the_interpreter() {
    let mut interpreter = Engine::new();
    interpreter.consult_str("interpreter.pl", include_str!("interpreter.pl")).unwrap();
    holds(&mut interpreter, "use_module(library(lists)), use_module(library(apply))").unwrap();
    for seed in 0..rounds(400) {
        let mut author = Author(Rng::with_seed(seed));
        let (mut engine, program) = (interpreter.fork(), author.program());
        engine.consult_str("random.pl", &program).unwrap();
        for level in (0..PREDICATES).cycle().take(12) {
            let args = format!("({},{},{})", author.term(1), author.term(0), author.term(0));
            let goal = format!("agrees(p{level}{args}, d{level}{args}, t(A,B,C,D,E,F))");
            if let Err(problem) = holds(&mut engine, &format!("\\+ \\+ {goal}")) {
                panic!("seed {seed}: {goal}\n{problem}\n{program}");
            }
        }
    }
}

const SCAN: &str = "
    :- dynamic fact/3.
    model(Facts) :- nb_getval(facts, Facts).
    add(z, F) :- assertz(F), model(Fs), append(Fs, [F], New), nb_setval(facts, New).
    add(a, F) :- asserta(F), model(Fs), nb_setval(facts, [F|Fs]).
    remove(F) :- model(Fs), copy_term(F, P),
        (   retract(F) -> once((append(A, [G|B], Fs), G = P)), append(A, B, New), nb_setval(facts, New)
        ;   \\+ member(P, Fs) ).
    remove_all(F) :- retractall(F), model(Fs), exclude([G]>>(\\+ G \\= F), Fs, New), nb_setval(facts, New).
    % The changes happen while the call is open, and it must not see them.
    check(F, Changes) :- model(Fs), findall(F, member(F, Fs), Expected),
        Count = count(0),
        findall(F, (F, arg(1, Count, N), M is N + 1, nb_setarg(1, Count, M),
                    ( N < 3 -> ( \\+ \\+ Changes -> true ; throw(failed(Changes)) ) ; true )), Found),
        Found =@= Expected.
";

#[test]
fn indexed_calls_agree_with_a_scan() {
    for seed in 0..rounds(400) / 20 {
        let mut rng = Rng::with_seed(seed);
        let mut engine = Engine::new();
        engine.consult_str("scan.pl", SCAN).unwrap();
        holds(&mut engine, "nb_setval(facts, [])").unwrap();
        let fact = |rng: &mut Rng, unbound: u32| {
            let mut arg = || match (rng.u32(..100) < unbound, rng.u32(..8), rng.u32(..4)) {
                (true, 0..=2, _) => "f(_)".to_string(),
                (true, ..) => "_".to_string(),
                (_, 0 | 1, n) => format!("f({n})"),
                (_, 2, n) => format!("{n}.5"),
                (_, 3, n) => format!("[{n}]"),
                (_, _, n) => n.to_string(),
            };
            format!("fact({},{},{})", arg(), arg(), arg())
        };
        let change = |rng: &mut Rng| match rng.u32(..20) {
            0..=9 => format!("add(z, {})", fact(rng, 5)),
            10..=13 => format!("add(a, {})", fact(rng, 5)),
            14..=18 => format!("remove({})", fact(rng, 70)),
            _ => format!("remove_all({})", fact(rng, 50)),
        };
        for _ in 0..150 {
            let inner = format!("check({}, {})", fact(&mut rng, 60), change(&mut rng));
            let goal = format!(
                "{}, check({}, ({}, {inner}))",
                change(&mut rng),
                fact(&mut rng, 60),
                change(&mut rng)
            );
            assert_eq!(holds(&mut engine, &goal), Ok(()), "seed {seed}: {goal}");
        }
    }
}
