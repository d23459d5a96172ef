//! Random programs whose goals mostly succeed, so that long paths get code: small predicates that
//! are taken into their callers, share variables with them, and change terms in place.

use fastrand::Rng;

const LEVELS: usize = 6;

const TERMS: &[&str] = &[
    "#",
    "#",
    "#",
    "#",
    "#",
    "#",
    "#",
    "#",
    "#",
    "#",
    "_",
    "_",
    "1",
    "2",
    "a",
    "[]",
    "1.5",
    "f(#)",
    "f(#)",
    "g(#,#)",
    "[#|#]",
    "g(#,f(#))",
    "h(#,1,#,#)",
];
/// In a pattern, `#` is a variable, `%` a term, `$` a new variable, `@` a call and `&` any goals.
const TESTS: &[&str] = &[
    "# = %",
    "# = %",
    "# = %",
    "# = #",
    "# = #, # = %",
    "var(#)",
    "nonvar(#)",
    "atomic(#)",
    "# == #",
    "# \\== %",
    "# \\= %",
    "# @< #",
    "integer(A), A > 1",
    "number(B), number(C), B =< C",
    "nonvar(A), functor(A, #, #)",
    "compound(B), arg(1, B, #)",
    "compare(#, #, #)",
];
const STEPS: &[&str] = &[
    "$ = %",
    "$ = f($)",
    "$ = g($,#)",
    "$ = [#|$]",
    "( var(A) -> A = % ; true )",
    "( var(C) -> C = % ; true )",
    "( number(A) -> $ is A + 1 ; true )",
    "( number(B), number(A) -> $ is B * A - 0.5 ; true )",
    "( compound(A) -> setarg(1, A, %) ; true )",
    "( compound(D) -> setarg(1, D, %) ; true )",
    "( nonvar(B), B = g(_, _) -> nb_setarg(2, B, %) ; true )",
    "b_setval(v, %), b_getval(v, $)",
    "copy_term(#, $)",
    "compare($, #, #)",
    "between(1, 3, $)",
    "( # = % ; true )",
    "watch(#, #)",
    "dif($, #)",
    "freeze(#, either($))",
    "!",
    "@",
    "@",
    "@",
    "@",
    "@",
    "@",
    "@",
    "@",
];
const CONTROLS: &[&str] = &[
    "( @ -> & ; & )",
    "( @ *-> & ; & )",
    "( true, & ; & )",
    "( &, fail ; true )",
    "\\+ \\+ ( & )",
    "call(( & ))",
    "catch(( &, throw(ball(#)) ), ball($), true)",
    "setup_call_cleanup(true, @, true)",
    "reset(( @, shift(#), @ ), $, K), call(K)",
];

struct Author {
    rng: Rng,
    level: usize,
    /// Those of the clause so far.
    variables: usize,
}

/// Later goals have more kinds of argument, which the code for earlier ones has not seen.
pub fn program_and_goals(rng: Rng) -> (String, Vec<String>) {
    let mut author = Author { rng, level: 0, variables: 0 };
    let mut program = ":- style_check(-singleton).\n".to_string();
    for level in 0..LEVELS {
        author.level = level;
        for clauses_left in (0..author.rng.usize(1..=3)).rev() {
            program += &author.clause(clauses_left == 0);
        }
    }
    let values =
        ["1", "_", "2", "_V", "f(_V)", "[1,2,_W]", "g(_W,3)", "_W", "a", "2.5", "[_V,f(1),_V]"];
    let goal = |at: usize| {
        let known = &values[..(2 + at / 3).min(values.len())];
        let args = [(); 3].map(|()| author.pick(known)).join(",");
        let first = if at > 20 && author.rng.bool() { "freeze(_V, either(_W))" } else { "true" };
        let level = LEVELS - 1 - at % 3;
        format!(
            "between(1, 3, _), _T = [{args}], {first}, _T = [_A,_B,_C], few(s{level}(_A,_B,_C))"
        )
    };
    (program, (0..36).map(goal).collect())
}

impl Author {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn clause(&mut self, is_last: bool) -> String {
        self.variables = 4;
        let pattern = match (is_last, self.rng.u8(..6)) {
            (true, 0) => "(A,B,C) :- &, C = %".into(),
            (true, _) => "(A,B,C) :- &".into(),
            (false, 0) => "(%,%,%)".into(),
            (false, 1) => format!("([A|T],B,C) :- is_list(T), &, s{}(T,#,#)", self.level),
            (false, 2) => {
                format!("(N,B,C) :- integer(N), N > 0, M is N - 1, s{}(M,%,#), &", self.level)
            }
            (false, 3) => "(%,B,%) :- !, &".into(),
            (false, _) => format!("(A,B,C) :- {}{}, &", self.pick(TESTS), self.pick(&["", ", !"])),
        };
        let rest = self.fill(&pattern, 2);
        format!("s{}{rest}.\n", self.level)
    }

    fn goal(&mut self, depth: usize) -> String {
        let pattern = match self.rng.u8(..if depth == 0 { 6 } else { 9 }) {
            0..=5 => self.pick(STEPS).into(),
            6 | 7 => format!("( {} -> & ; & )", self.pick(TESTS)),
            _ => self.pick(CONTROLS).into(),
        };
        self.fill(&pattern, depth)
    }

    fn fill(&mut self, pattern: &str, depth: usize) -> String {
        let name =
            |at: usize| ["A", "B", "C", "D"].get(at).map_or(format!("V{at}"), |it| it.to_string());
        let mut text = String::new();
        for (at, mark) in pattern.char_indices() {
            text += &match mark {
                '#' => name(self.rng.usize(..self.variables)),
                '$' => {
                    self.variables += 1;
                    name(self.variables - 1)
                }
                '%' => {
                    let term = self.pick(TERMS);
                    self.fill(term, 0)
                }
                '@' if pattern[at..].starts_with("@<") => mark.into(),
                '@' if self.level == 0 => "true".into(),
                '@' => {
                    let call = self.pick(&["(%,#,$)", "(#,#,$)", "(#,#,#)", "(#,$,%)"]);
                    format!("s{}{}", self.rng.usize(..self.level), self.fill(call, 0))
                }
                '&' => {
                    let goals = (0..self.rng.usize(1..=1 + 2 * depth))
                        .map(|_| self.goal(depth.saturating_sub(1)));
                    goals.collect::<Vec<_>>().join(", ")
                }
                _ => mark.into(),
            };
        }
        text
    }
}
