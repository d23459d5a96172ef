//! From instructions to one of Cranelift's functions, for one place where native code starts.
//!
//! It follows each path that has been seen to run, into small callees too, and keeps what it knows
//! in a `State`. Paths that meet are merged. At a case without code, the function stumbles: it
//! takes the machine back to a checkpoint and leaves the rest to the interpreter.

mod arithmetic;
mod builtins;
mod calls;
mod choices;
mod clif;
mod compounds;
mod exits;
mod instructions;
mod paths;
mod state;
mod switches;
mod terms;
mod words;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Weak;

use cranelift_codegen::ir::{Block, Function, Value};

use super::backend::{Backend, entry_signature};
use super::flow::{Flow, Start};
use super::hints::Hints;
use super::program::Program;
use crate::compile::{Line, Pc, PredId, Reg};
use clif::Clif;
use state::{Snapshot, State};

#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) flow: &'a Flow<'a>,
    pub(super) position: usize,
    pub(super) start: Start,
    /// How many instructions of callees may be taken in.
    pub(super) inlining: usize,
}

impl<'a> Request<'a> {
    /// `None` unless native code can start at the address, which need not be alive.
    pub(super) fn at(program: &'a Program<'a>, pc: Pc) -> Option<Request<'a>> {
        let (flow, position) = program.locate(pc)?;
        Some(Request { flow, position, start: flow.starts()[position]?, inlining: 0 })
    }
}

pub(super) struct Translation {
    pub(super) function: Function,
    /// In Cranelift's instructions.
    pub(super) size: usize,
    /// It is the same if nothing new has been seen.
    pub(super) fingerprint: u64,
    pub(super) inlined: Vec<Weak<[Line]>>,
    /// The entries and continuations that the function runs through.
    pub(super) covered: Vec<Pc>,
}

/// A path that waits to be continued.
struct Path {
    block: Block,
    state: State,
}

/// An activation and a position in its code.
type Point = (usize, usize);

/// The code that the function starts in, or one call that it has taken in.
struct Activation<'a> {
    flow: &'a Flow<'a>,
    caller: Option<usize>,
    /// `None` if it returns from the function.
    returns_to: Option<Point>,
    /// Where its own calls jump to, with these registers, if the row still leads here.
    header: Option<(Block, Vec<Reg>, PredId)>,
}

/// What the failure of a `Try` needs.
struct Alternative {
    point: Point,
    /// The path from before the `Try`, until something fails.
    unwritten: Option<Path>,
    written: Option<Block>,
}

/// A block that is written at the end, if anything leads to it.
enum Deferred {
    Undo { variable: Value, then: Block },
    Restart { snapshot: Snapshot, fuel: Value },
    Fail { fuel: Value, top: (Value, i64) },
}

struct Translator<'a, 'f> {
    backend: &'a Backend,
    program: &'a Program<'a>,
    c: Clif<'f>,
    /// That of the path being written.
    state: State,
    point: Point,
    hints: Hints,
    /// The start of the current instruction, which can be run again until it is complete.
    this_instruction: Snapshot,
    /// Where the instruction's guards lead instead of stumbling.
    slow_path: Option<Block>,
    /// The paths that have finished a part of the current instruction.
    arrived: Vec<Path>,
    /// Callees come first, so that all their paths meet at the continuation.
    waiting: BTreeMap<(Reverse<usize>, usize), Vec<Path>>,
    activations: Vec<Activation<'a>>,
    alternatives: Vec<Alternative>,
    deferred: Vec<(Block, Deferred)>,
    /// These take the fuel and the top of the heap, and the last two an `Exit` as well.
    backtrack: Block,
    stumble: Block,
    leave: Block,
    written: usize,
    /// How often the first instruction has been sampled.
    first_count: u32,
    inlining: usize,
    inlined: Vec<Weak<[Line]>>,
    covered: Vec<Pc>,
}

pub(super) fn translate<'a>(
    backend: &'a Backend,
    program: &'a Program<'a>,
    request: &Request<'a>,
) -> Translation {
    let mut function = Function::with_name_signature(Default::default(), entry_signature());
    let (mut c, [fuel, top]) = Clif::new(&mut function);
    let [backtrack, stumble, leave] = [2, 3, 3].map(|parameters| {
        let block = c.block();
        (0..parameters).for_each(|_| _ = c.parameter(block));
        block
    });
    let root = Activation { flow: request.flow, caller: None, returns_to: None, header: None };
    let mut translator = Translator {
        backend,
        program,
        c,
        state: State::new(fuel, top, 0),
        point: (0, request.position),
        hints: Hints::default(),
        this_instruction: Snapshot { pc: None, dirty: Vec::new(), top: (top, 0) },
        slow_path: None,
        arrived: Vec::new(),
        waiting: BTreeMap::new(),
        activations: vec![root],
        alternatives: Vec::new(),
        deferred: Vec::new(),
        backtrack,
        stumble,
        leave,
        written: 0,
        first_count: 0,
        inlining: request.inlining,
        inlined: Vec::new(),
        covered: Vec::new(),
    };
    translator.write_all(request.start);
    translator.write_exits(request.flow.pc(request.position));
    let size = translator.c.remove_dead_code();
    let Translator { inlined, covered, .. } = translator;
    let fingerprint = foldhash::fast::FixedState::default().hash_one((size, &covered));
    Translation { function, size, fingerprint, inlined, covered }
}
