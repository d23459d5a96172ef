//! Matching and building compound terms, with all their arguments at once.

use cranelift_codegen::ir::condcodes::IntCC;

use super::Translator;
use super::state::{Term, Word};
use crate::native::flow::{Argument, Opening, parts};
use crate::native::hints::{BOUND, Kinds, VARIABLES, tags};
use crate::term::{Functor, Tag, known};

/// An argument, with what has been seen in its cell and in its register.
type Part = (Argument, [Kinds; 2]);

/// Each way in which an argument unifies doubles the paths of an unwritten `Try`.
const MOST_UNWRITTEN_FORKS: usize = 2;

fn tag_of(functor: Functor) -> Tag {
    if functor == known::CONS { Tag::List } else { Tag::Struct }
}

fn header(functor: Functor) -> usize {
    usize::from(functor != known::CONS)
}

impl Translator<'_, '_> {
    /// The arguments of the compound that starts here, and the position after them.
    /// Their failures count as those of this instruction.
    fn gather(&mut self, functor: Functor) -> (Vec<Part>, usize) {
        let (mut all, mut position) = (Vec::new(), self.point.1);
        while all.len() < functor.arity() || position == self.point.1 {
            let hints = self.program.hints(self.flow().pc(position));
            self.hints.has_failed |= hints.has_failed;
            self.hints.has_trailed |= hints.has_trailed;
            let arguments = parts(self.flow().instruction(position)).1;
            all.extend(arguments.iter().enumerate().map(|(at, &it)| (it, hints.of_argument(at))));
            position += 1;
        }
        (all, position)
    }

    pub(super) fn compound(&mut self, Opening { is_matched, register, functor }: Opening) {
        let (arguments, end) = self.gather(functor);
        if !is_matched {
            let term = self.build(functor, &arguments);
            self.set_register(register, term);
            return self.go_to((self.point.0, end));
        }
        let unified = || arguments.iter().filter(|it| !matches!(it.0, Argument::Var(_)));
        let forks = unified().filter(|(_, [a, b])| a.has(VARIABLES) || b.has(VARIABLES)).count();
        if forks > MOST_UNWRITTEN_FORKS || unified().any(|(_, [a, b])| a.may_be_alike(*b)) {
            self.write_trial();
        }
        let (subject, seen) = (self.register(register), self.hints.operands[0]);
        let [bound, unbound] = self.resolve(subject, seen);
        self.when(bound, |this, term| {
            this.match_functor(term, functor, |this, term| this.read(term, functor, &arguments));
        });
        self.send_arrived_to(end);
        self.when(unbound, |this, variable| {
            let term = this.build(functor, &arguments);
            this.bind(variable, term);
        });
        self.send_arrived_to(end);
    }

    /// Goes on if the term is such a compound, and fails otherwise.
    fn match_functor(&mut self, term: Term, functor: Functor, then: impl FnOnce(&mut Self, Term)) {
        if let Some(known) = term.functor {
            return if known == functor { then(self, term) } else { self.fail_as_seen() };
        }
        let [tagged, other] = self.split(term, tags(tag_of(functor)));
        self.when(other, Self::fail_if_bound);
        self.when(tagged, |this, term| {
            if functor == known::CONS {
                return then(this, term);
            }
            let address = this.inside(term, 0);
            let head = this.c.load(address);
            let is_same = this.c.compare_with(IntCC::Equal, head, functor.cell().bits() as i64);
            let matched = |this: &mut Self| {
                let term = Term { functor: Some(functor), ..this.state.term(term.value) };
                let term = this.state.learn(term);
                then(this, term);
            };
            this.either(is_same, matched, Self::fail_as_seen);
        });
    }

    fn read(&mut self, term: Term, functor: Functor, arguments: &[Part]) {
        self.arrive();
        for (at, &(argument, seen)) in arguments.iter().enumerate() {
            self.then(|this| {
                let address = this.inside(Term { address: None, ..term }, header(functor) + at);
                let cell = Term::unknown(this.c.load(address));
                match argument {
                    Argument::Var(register) => {
                        this.set_register(register, cell);
                        this.arrive();
                    }
                    _ if !seen[0].has(BOUND | VARIABLES) => this.stumble(),
                    Argument::Val(register) => {
                        let value = this.register(register);
                        this.unify([cell, value], seen);
                    }
                    Argument::Const(constant) => this.unify_constant(cell, seen[0], constant),
                }
            });
        }
    }

    fn build(&mut self, functor: Functor, arguments: &[Part]) -> Term {
        let start = self.claim(header(functor) + arguments.len());
        if functor != known::CONS {
            let address = self.new_address(start);
            self.c.store_bits(address, functor.cell().bits());
        }
        for (offset, &(argument, _)) in (start + header(functor) as i64..).zip(arguments) {
            let address = self.new_address(offset);
            match argument {
                Argument::Var(register) => {
                    let variable = self.new_variable(offset);
                    self.set_register(register, variable);
                }
                Argument::Val(register) => {
                    let value = self.word(Word::Register(register));
                    self.c.store(address, value);
                }
                Argument::Const(constant) => self.c.store_bits(address, constant.bits()),
            }
        }
        let term = Term { functor: Some(functor), ..self.new_pointer(tag_of(functor), start) };
        self.state.learn(term)
    }
}
