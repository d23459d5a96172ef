//! Checks a clause's instructions against the operations that they were made from.
//!
//! It knows nothing of how registers were chosen. It follows every edge, failure edges included,
//! with what the machine would have in each register and slot, and supposes that the heap is
//! collected wherever it may be. All edges lead forwards, so one pass is enough.

use hashbrown::HashMap;

use super::ir::{Arg, Body, Var, VarSet};
use super::listing::{BACKTRACK, Event, Label, Meaning};
use super::{Instr, REGISTERS, Reg, Site};

type Verdict = Result<(), String>;

/// What registers or slots hold. One that is absent holds nothing that may be read.
type Contents = HashMap<u16, Arg>;

/// Where a `Try` has arranged for failure to go.
#[derive(Clone, Copy, PartialEq)]
enum Alternative {
    NextClause,
    Branch(Label),
}

#[derive(Clone, Default)]
struct State {
    registers: Contents,
    slots: Contents,
    has_frame: bool,
    /// The variables that some path to here has made.
    made: VarSet,
    alternative: Option<Alternative>,
    may_have_woken: bool,
    may_have_postponed: bool,
    /// How many arguments the compound that is being matched or built still lacks.
    open_arguments: usize,
}

struct Condition {
    made_before: VarSet,
    is_soft: bool,
}

struct Checker<'a> {
    body: &'a Body,
    frame_size: u16,
    /// `None` where control cannot come.
    state: Option<State>,
    arrivals: HashMap<Label, State>,
    /// By the label that they fail to.
    conditions: HashMap<Label, Condition>,
    /// A choice point relies on a slot for as long as it lasts, so no slot is used twice.
    slot_owners: Contents,
}

/// `is_tried` says that another clause follows, which needs the arguments.
pub(super) fn check(body: &Body, is_tried: bool, frame_size: u16, events: &[Event]) -> Verdict {
    let mut entry =
        State { alternative: is_tried.then_some(Alternative::NextClause), ..State::default() };
    for (register, &var) in (0..).zip(&body.parameters) {
        entry.registers.insert(register, Arg::Var(var));
        entry.made.insert(var);
    }
    let (arrivals, conditions, slot_owners) = Default::default();
    let mut checker =
        Checker { body, frame_size, state: Some(entry), arrivals, conditions, slot_owners };
    for (at, event) in events.iter().enumerate() {
        checker.follow(event).map_err(|fault| format!("{fault}, at {at}: {event:?}"))?;
    }
    require(checker.state.is_none() && checker.arrivals.is_empty(), "control leaves the clause")
}

fn require(holds: bool, fault: &str) -> Verdict {
    if holds { Ok(()) } else { Err(fault.into()) }
}

impl Checker<'_> {
    fn follow(&mut self, event: &Event) -> Verdict {
        match (event, self.state.take()) {
            (&Event::Label(label), state) => {
                state.map_or(Ok(()), |state| self.arrive(label, state))?;
                self.state = self.arrivals.remove(&label);
            }
            (&Event::Condition { otherwise, is_soft }, Some(state)) => {
                let made_before = state.made.clone();
                self.conditions.insert(otherwise, Condition { made_before, is_soft });
                self.state = Some(state);
            }
            (Event::Instruction(instruction, meaning), Some(mut state)) => {
                let goes_on = self.run(&mut state, instruction, meaning)?;
                self.state = goes_on.then_some(state);
            }
            (_, None) => {}
        }
        Ok(())
    }

    /// Returns whether the next instruction can follow.
    fn run(&mut self, s: &mut State, it: &Instr, meaning: &Meaning) -> Result<bool, String> {
        use Instr::*;
        let is_argument = matches!(it, ArgVar(_) | ArgVal(_) | ArgConst(_));
        require(is_argument == (s.open_arguments > 0), "a compound has the wrong arguments")?;
        s.open_arguments -= usize::from(is_argument);
        match *it {
            Move([to, from]) if meaning.makes.is_none() => s.put(to, s.get(from)?)?,
            Const(to, value) if meaning.makes.is_none() => s.put(to, Arg::Const(value))?,
            Load([to, slot]) => s.put(to, s.slot(slot)?)?,
            Save([slot, from]) => self.save(s, slot, from)?,
            Move([to, from]) => s.compute(meaning, &[from], to)?,
            Const(to, _) | Float(to, _) | Literal(to, _) | NewVar(to) | ArgVar(to) => {
                s.compute(meaning, &[], to)?
            }
            PutList(to) | PutStruct(to, _) => {
                s.open_arguments = arity(it);
                s.compute(meaning, &[], to)?
            }
            GetList(from) | GetStruct(from, _) => {
                self.unify(s, meaning, &[from])?;
                s.open_arguments = arity(it);
            }
            GetConst(from, _) => self.unify(s, meaning, &[from])?,
            Unify(a, b) => self.unify(s, meaning, &[a, b])?,
            // Whether these bind is up to the instruction that opened the compound.
            ArgVal(from) => s.read(meaning, &[from]).and_then(|()| self.backtrack(s))?,
            ArgConst(_) => self.backtrack(s)?,
            NthArg([position, term, to], _) => {
                require(to != position && to != term, "arg/3 overwrites its operand")?;
                s.settled()?.compute(meaning, &[position, term], to)?;
                self.call_in_line(s)?;
            }
            Builtin(arity, _, ref args) => {
                s.settled()?.read(meaning, &args[..arity.into()])?;
                self.call_in_line(s)?;
            }
            Evaluate([to, a])
            | Unary([to, a], _)
            | AddInt([to, a], _)
            | SubtractInt([to, a], _)
            | MultiplyInt([to, a], _)
            | QuotientInt([to, a], _)
            | ModuloInt([to, a], _) => s.settled()?.compute(meaning, &[a], to)?,
            Add(it)
            | Subtract(it)
            | Multiply(it)
            | Divide(it)
            | Quotient(it)
            | Modulo(it)
            | ShiftLeft(it)
            | ShiftRight(it)
            | BitAnd(it)
            | BitOr(it)
            | Binary(it, _) => s.settled()?.compute(meaning, &it[1..], it[0])?,
            Compare(_, both, otherwise)
            | Order(_, both, otherwise)
            | Identical(_, both, otherwise) => {
                s.settled()?.read(meaning, &both)?;
                self.jump(s, otherwise)?;
            }
            CompareInt(_, one, otherwise, _)
            | IdenticalConst(_, one, otherwise, _)
            | Type(_, one, otherwise) => {
                s.settled()?.read(meaning, &[one])?;
                self.jump(s, otherwise)?;
            }
            SetModule(_) => {}
            Allocate(_) | Deallocate => {
                require(s.has_frame == matches!(it, Deallocate), "frames do not pair up")?;
                require(s.alternative.is_none(), "the frame changes under a Try")?;
                (s.has_frame, s.slots) = (!s.has_frame, Contents::new());
            }
            Call(_, ref site) | CallGoal(_, _, ref site) => {
                require(s.has_frame && site.registers.is_empty(), "a call loses what it needs")?;
                s.pass(meaning)?;
                self.collect(s, site)?;
            }
            Execute(_) | ExecuteGoal(..) | Proceed => {
                require(!s.has_frame, "a frame is left behind")?;
                return s.pass(meaning).map(|()| false);
            }
            Jump(label) => return self.jump(s, label).map(|()| false),
            Backtrack => return self.backtrack(s).map(|()| false),
            _ => return self.choose(s, it, meaning),
        }
        Ok(true)
    }

    /// The instructions that make and remove choices.
    fn choose(&mut self, s: &mut State, it: &Instr, meaning: &Meaning) -> Result<bool, String> {
        let may_be_tried = matches!(it, Instr::Wake(_) | Instr::Commit(_) | Instr::Neck(_))
            || matches!(it, Instr::Barrier(_)) && s.alternative == Some(Alternative::NextClause);
        require(may_be_tried || s.alternative.is_none(), "a Try is still pending")?;
        match *it {
            Instr::Try(otherwise, first) => {
                s.settled()?.alternative = Some(Alternative::Branch(otherwise));
                return self.arrive(first, s.clone()).map(|()| false);
            }
            Instr::Neck(arity) => {
                require(usize::from(arity) == self.body.parameters.len(), "arguments are lost")?;
                self.backtrack(s)?;
                s.alternative = None;
            }
            Instr::Wake(ref site) => self.suspend(s, site)?,
            Instr::Commit(ref site) => {
                require(site.guarded, "the choices of woken goals outlive the commit")?;
                self.suspend(s, site)?;
                if let Some(Alternative::Branch(label)) = s.alternative.take() {
                    let is_soft = self.conditions.get(&label).is_some_and(|it| it.is_soft);
                    require(!is_soft, "a soft cut removes the choices of its condition")?;
                }
            }
            Instr::Choice(otherwise, ref site) => {
                let mut later = s.settled()?.clone();
                self.collect(&mut later, site)?;
                let packed = (0..).zip(site.registers.iter().map(|it| later.registers[it]));
                later.registers = packed.collect();
                self.arrive(otherwise, later)?;
            }
            Instr::Barrier(to) => s.settled()?.compute(meaning, &[], to)?,
            Instr::Cut(barrier, ref site) => {
                self.suspend(s, site)?;
                s.read(meaning, &[barrier])?;
            }
            Instr::SoftCut(barrier) => s.settled()?.read(meaning, &[barrier])?,
            _ => return Err("this has no place in a clause".into()),
        }
        Ok(true)
    }

    fn save(&mut self, s: &mut State, slot: u16, from: Reg) -> Verdict {
        require(s.has_frame && slot < self.frame_size, "the slot is outside the frame")?;
        let value = s.get(from)?;
        require(*self.slot_owners.entry(slot).or_insert(value) == value, "the slot is taken")?;
        s.slots.insert(slot, value);
        Ok(())
    }

    fn unify(&mut self, s: &mut State, meaning: &Meaning, operands: &[Reg]) -> Verdict {
        require(!s.may_have_postponed, "a postponed built-in has not run")?;
        s.read(meaning, operands)?;
        s.may_have_woken = true;
        self.backtrack(s)
    }

    fn call_in_line(&mut self, s: &mut State) -> Verdict {
        (s.may_have_woken, s.may_have_postponed) = (true, true);
        self.backtrack(s)
    }

    /// Woken goals may run here. A pending `Try` then becomes a choice point.
    fn suspend(&mut self, s: &mut State, site: &Site) -> Verdict {
        self.collect(s, site)?;
        let mut later = s.clone();
        later.registers.retain(|register, _| site.alternative.contains(register));
        self.backtrack(&later)
    }

    /// Only what the site lists survives, and the collector reads all of that.
    fn collect(&self, s: &mut State, site: &Site) -> Verdict {
        require(site.frame.is_some() == s.has_frame, "the site is wrong about the frame")?;
        for &register in site.registers.iter().chain(&site.alternative) {
            s.get(register)?;
        }
        for slot in &site.slots {
            let is_barrier = s.slot(*slot)?.var().is_some_and(|it| self.body.barriers.contains(it));
            require(is_barrier == site.barriers.contains(slot), "the site is wrong about a cut")?;
        }
        s.registers.retain(|register, _| site.registers.contains(register));
        s.slots.retain(|slot, _| site.slots.contains(slot));
        (s.may_have_woken, s.may_have_postponed) = (false, false);
        Ok(())
    }

    /// The edge to a pending `Try`. That to a choice point was followed when it was made.
    fn backtrack(&mut self, s: &State) -> Verdict {
        match s.alternative {
            None => Ok(()),
            Some(Alternative::NextClause) => (0..)
                .zip(&self.body.parameters)
                .try_for_each(|(register, &var)| s.expect(register, Arg::Var(var))),
            Some(Alternative::Branch(label)) => {
                let mut later = State { alternative: None, open_arguments: 0, ..s.clone() };
                (later.may_have_woken, later.may_have_postponed) = (false, false);
                self.arrive(label, later)
            }
        }
    }

    fn jump(&mut self, s: &State, label: Label) -> Verdict {
        if label == BACKTRACK { self.backtrack(s) } else { self.arrive(label, s.clone()) }
    }

    /// Keeps what holds on every way to the label. What a failed condition made is gone.
    fn arrive(&mut self, label: Label, mut s: State) -> Verdict {
        if let Some(Condition { made_before, .. }) = self.conditions.get(&label) {
            let is_old = |value: &Arg| value.var().is_none_or(|it| made_before.contains(it));
            s.registers.retain(|_, value| is_old(value));
            s.slots.retain(|_, value| is_old(value));
            s.made = made_before.clone();
        }
        if let Some(other) = self.arrivals.remove(&label) {
            let agree = (s.has_frame, s.alternative) == (other.has_frame, other.alternative);
            require(agree, "two paths disagree on the frame or on a Try")?;
            s.registers.retain(|at, value| other.registers.get(at) == Some(value));
            s.slots.retain(|at, value| other.slots.get(at) == Some(value));
            s.made.add(&other.made);
            s.may_have_woken |= other.may_have_woken;
            s.may_have_postponed |= other.may_have_postponed;
        }
        self.arrivals.insert(label, s);
        Ok(())
    }
}

fn arity(opening: &Instr) -> usize {
    match opening {
        Instr::GetStruct(_, functor) | Instr::PutStruct(_, functor) => functor.arity(),
        _ => 2,
    }
}

impl State {
    fn get(&self, register: Reg) -> Result<Arg, String> {
        let value = self.registers.get(&register).copied();
        value.ok_or_else(|| format!("register {register} holds nothing"))
    }

    fn slot(&self, slot: u16) -> Result<Arg, String> {
        self.slots.get(&slot).copied().ok_or_else(|| format!("slot {slot} holds nothing"))
    }

    fn put(&mut self, register: Reg, value: Arg) -> Verdict {
        self.registers.insert(register, value);
        require(usize::from(register) < REGISTERS, "there is no such register")
    }

    fn expect(&self, register: Reg, wanted: Arg) -> Verdict {
        match self.get(register)? {
            found if found == wanted => Ok(()),
            found => Err(format!("register {register} holds {found:?}, not {wanted:?}")),
        }
    }

    fn settled(&mut self) -> Result<&mut State, String> {
        require(!self.may_have_woken, "woken goals have not run").map(|()| self)
    }

    /// The registers must hold the operands in order, but a constant may be in the instruction.
    fn read(&self, meaning: &Meaning, mut registers: &[Reg]) -> Verdict {
        for &wanted in &meaning.reads {
            let found = registers
                .first()
                .map_or(Err("an operand is missing".into()), |&it| self.expect(it, wanted));
            match found {
                Ok(()) => registers = &registers[1..],
                Err(_) if wanted.var().is_none() => {}
                Err(fault) => return Err(fault),
            }
        }
        require(registers.is_empty(), "an operand is wrong")
    }

    fn compute(&mut self, meaning: &Meaning, operands: &[Reg], to: Reg) -> Verdict {
        self.read(meaning, operands)?;
        let var: Var = meaning.makes.ok_or("the result has no name")?;
        require(!self.made.contains(var), "a variable is made twice")?;
        self.made.insert(var);
        self.put(to, Arg::Var(var))
    }

    fn pass(&self, meaning: &Meaning) -> Verdict {
        require(self.alternative.is_none(), "a Try is still pending")?;
        (0..).zip(&meaning.reads).try_for_each(|(register, &arg)| self.expect(register, arg))
    }
}
