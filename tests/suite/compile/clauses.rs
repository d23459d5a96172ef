//! Random clauses that strain the allocation of registers: calls that move many variables to the
//! frame, conditions in conditions, and goals that wake with several answers.
//!
//! The first variables are bound to distinct integers, so that most tests can go either way, and a
//! variable that is read from the wrong place shows in the answer.

use fastrand::Rng;

/// The most that a goal may do. The compiler treats conditions of each kind differently.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Power {
    Tests,
    Binds,
    Anything,
}

struct Author {
    rng: Rng,
    numbers: usize,
    /// Parameters that arrive unbound, some with frozen goals.
    unbound: usize,
    locals: usize,
}

/// One predicate, static as `p`, dynamic as `d` and as data, and goals that compare the three.
pub fn program_and_goals(mut rng: Rng) -> (String, Vec<String>) {
    let most = if rng.u8(..8) == 0 { 40 } else { 6 };
    let (numbers, unbound, locals) = (rng.usize(1..most), rng.usize(1..4), rng.usize(1..most));
    let mut author = Author { rng, numbers, unbound, locals };
    let clauses: Vec<_> = (0..author.rng.usize(1..=2)).map(|_| author.clause()).collect();
    let mut program =
        format!(":- style_check(-singleton).\n:- dynamic d/{}.\n", numbers + unbound + 1);
    for form in ["p(HEAD) :- BODY.\n", "d(HEAD) :- BODY.\n", "rule(p(HEAD), (BODY)).\n"] {
        for (head, body) in &clauses {
            program += &form.replace("HEAD", head).replace("BODY", body);
        }
    }
    (program, (0..4).map(|_| author.comparison()).collect())
}

impl Author {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn number(&mut self) -> String {
        format!("N{}", self.rng.usize(..self.numbers))
    }

    fn open(&mut self) -> String {
        match self.rng.u8(..3) {
            0 => format!("U{}", self.rng.usize(..self.unbound)),
            _ => format!("L{}", self.rng.usize(..self.locals)),
        }
    }

    fn term(&mut self) -> String {
        match self.rng.u8(..10) {
            0..=2 => self.number(),
            3..=5 => self.open(),
            6 | 7 => self.pick(&["1", "2", "a", "1.5", "_"]).into(),
            8 => format!("f({},{})", self.number(), self.open()),
            _ => format!("[{}|{}]", self.open(), self.pick(&["[]", "_"])),
        }
    }

    fn expression(&mut self) -> String {
        match self.rng.u8(..6) {
            0 | 1 => self.number(),
            2 => self.rng.u8(..10).to_string(),
            3 => format!("{} + {}", self.number(), self.pick(&["1", "0.5"])),
            _ => format!("{} {} {}", self.number(), self.pick(&["-", "*", "/\\"]), self.number()),
        }
    }

    fn simple_goal(&mut self, power: Power) -> String {
        match self.rng.u8(..[9, 15, 21][power as usize]) {
            0..=3 => {
                let test = self.pick(&["<", ">", "=<", ">=", "=\\="]);
                format!("{} {test} {}", self.expression(), self.expression())
            }
            4 => format!("{}({})", self.pick(&["var", "nonvar", "atomic"]), self.term()),
            5 | 6 => {
                format!("{} {} {}", self.term(), self.pick(&["==", "\\==", "\\=="]), self.term())
            }
            7 => format!("_ = {}", self.term()),
            8 => self.pick(&["true", "true", "fail"]).into(),
            9..=11 => format!("{} = {}", self.open(), self.term()),
            12 => format!("{} is {}", self.open(), self.expression()),
            13 => {
                let index = if self.rng.bool() { self.open() } else { "_".into() };
                format!("arg({index}, g({},{}), {})", self.term(), self.term(), self.term())
            }
            14 => format!("functor({}, f, 2)", self.open()),
            15 => format!("step({})", self.term()),
            16 => format!("either({})", self.open()),
            17 => format!("{} \\= {}", self.open(), self.term()),
            18 => format!("freeze({}, either({}))", self.open(), self.open()),
            _ => self.pick(&["step", "step", "!", "garbage_collect"]).into(),
        }
    }

    fn goal(&mut self, power: Power, depth: usize) -> String {
        if depth == 0 || self.rng.bool() {
            self.simple_goal(power)
        } else {
            self.construct(power, depth)
        }
    }

    fn construct(&mut self, power: Power, depth: usize) -> String {
        // A condition that binds makes the whole construct more than a goal that only binds.
        let powers = [Power::Tests, Power::Binds, Power::Anything];
        let tested = if power == Power::Anything { powers[self.rng.usize(..3)] } else { powers[0] };
        let condition = self.goals(tested, depth - 1);
        let (then, otherwise) = (self.goals(power, depth - 1), self.goals(power, depth - 1));
        match self.rng.u8(..if power == Power::Anything { 13 } else { 9 }) {
            0..=2 => format!("({condition} -> {then} ; {otherwise})"),
            3 | 4 => format!("\\+ ({condition})"),
            5 | 6 => format!("({condition} *-> {then} ; {otherwise})"),
            7 => {
                format!("({condition} -> {then} ; {} -> {otherwise} ; true)", self.goal(tested, 0))
            }
            8 => format!("({condition} -> true ; true)"),
            9 | 10 => format!("(true, {then} ; {otherwise})"),
            11 => format!("forall(({condition}), ({then}))"),
            _ => format!("findall({}, ({condition}), {})", self.term(), self.open()),
        }
    }

    fn goals(&mut self, power: Power, depth: usize) -> String {
        let goals: Vec<_> = (0..self.rng.usize(1..=2)).map(|_| self.goal(power, depth)).collect();
        goals.join(", ")
    }

    /// A condition without a choice point, which goes on to use registers after an inner one.
    fn nest(&mut self, depth: usize) -> String {
        let power = if self.rng.bool() { Power::Tests } else { Power::Binds };
        let (inner, after) = (self.construct(power, depth), self.goals(power, 0));
        let (left, right) = (self.expression(), self.expression());
        format!("({inner}, {left} > {right}, {after} -> {} ; true)", self.goal(Power::Anything, 0))
    }

    fn clause(&mut self) -> (String, String) {
        let mut head: Vec<String> = (0..self.numbers).map(|at| format!("N{at}")).collect();
        for at in 0..self.unbound {
            head.push(if self.rng.u8(..4) == 0 { self.term() } else { format!("U{at}") });
        }
        let start = match self.rng.u8(..100) {
            0 => format!("_ = too_large({})", ["_"; 4100].join(",")),
            1..=3 => format!("{}step{}", "(".repeat(20), ", true)".repeat(20)),
            4..=30 => "true".into(),
            _ => "step".into(),
        };
        // Tests that pass bring variables back from the frame into registers.
        let loads = (0..self.rng.usize(..6)).map(|_| format!("integer({}), ", self.number()));
        let loads: String = loads.collect();
        let depth = self.rng.usize(1..=3);
        let middle =
            if self.rng.bool() { self.goals(Power::Anything, depth) } else { self.nest(depth) };
        let results: Vec<_> =
            (0..self.rng.usize(1..=self.numbers + 3)).map(|_| self.term()).collect();
        let end = self.pick(&["", "", ", step"]);
        let body = format!("{start}, {loads}{middle}, R = r({}){end}", results.join(","));
        (head.join(",") + ",R", body)
    }

    fn comparison(&mut self) -> String {
        let mut numbers: Vec<usize> = (0..self.numbers.max(10)).collect();
        self.rng.shuffle(&mut numbers);
        let numbers: Vec<String> = numbers[..self.numbers].iter().map(usize::to_string).collect();
        let unbound: Vec<String> = (0..self.unbound).map(|at| format!("U{at}")).collect();
        let frozen = unbound.iter().filter(|_| self.rng.u8(..3) == 0);
        let frozen: String = frozen.map(|it| format!("freeze({it}, either(W{it})), ")).collect();
        let (numbers, unbound) = (numbers.join(","), unbound.join(","));
        let [p, d] = ["p", "d"].map(|name| format!("({frozen}{name}({numbers},{unbound},R))"));
        format!("agrees({p}, [{d}], t({unbound},WU0,WU1,WU2,R))")
    }
}
