//! Random programs of a few predicates, whose clauses differ in their heads.

use fastrand::Rng;

pub const PREDICATES: usize = 4;

pub struct Author(pub Rng);

impl Author {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.0.usize(..choices.len())].to_string()
    }

    fn variable(&mut self) -> String {
        self.pick(&["A", "B", "C", "D", "E", "F"])
    }

    pub fn term(&mut self, depth: usize) -> String {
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
            12 if self.0.bool() => {
                format!("freeze({},either({}))", self.variable(), self.variable())
            }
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
    pub fn program(&mut self) -> String {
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
