//! Deciding what to compile. A place is compiled once the interpreter has spent nearly as long
//! there as compiling will take, and again if its code keeps stumbling over something new.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use hashbrown::{HashMap, HashSet};

use super::backend::Backend;
use super::credit::{Credit, Interval, Nanoseconds};
use super::flow::Start;
use super::hints::Hints;
use super::program::Program;
use super::round::Round;
use super::sample::{passes_control, watch};
use super::translate::{Request, Translation, translate};
use crate::compile::Pc;
use crate::machine::Machine;
use crate::os::clock;

const STRETCHES_A_ROUND: u64 = 4;
/// What compiling is expected to take: Cranelift's start, a function, and each of its instructions.
const STARTING: Nanoseconds = 1e6;
const A_FUNCTION: Nanoseconds = 4e4;
const AN_INSTRUCTION: Nanoseconds = 2e3;
const LEAST_HEAT: Nanoseconds = 8e4;
/// What the mode `always` may spend before it too must earn, and what finding code and stepping cost it.
const ADVANCE: Nanoseconds = 1e9;
const A_BLOCK_OF_CODE: Nanoseconds = 40.0;
const A_STEP: Nanoseconds = 5.0;

/// How often one place is compiled. What is replaced stays until its code goes.
const MOST_VERSIONS: u8 = 6;
const MOST_BYTES: usize = 16 << 20;
const MOST_HINTS: usize = 1 << 16;
/// A function with this share of the time takes in this many instructions of its callees.
const SHARE_FOR_INLINING: f64 = 0.02;
const INLINING: usize = 64;

/// A place where the interpreter has been seen to start.
#[derive(Clone, Copy, Default)]
struct Place {
    /// The time interpreted from here since it was last compiled.
    heat: Nanoseconds,
    /// The heat at which it is worth another look.
    due: Nanoseconds,
    /// When its heat began to gather.
    since: Nanoseconds,
    versions: u8,
    fingerprint: u64,
}

/// What an engine and its forks know together, since they share their code.
#[derive(Default)]
pub(super) struct Records {
    hints: HashMap<Pc, Hints>,
    places: HashMap<Pc, Place>,
    /// The places that have become due since the last round.
    due: HashSet<Pc>,
    credit: Credit,
    /// How long the program has run.
    time: Nanoseconds,
    stretches: u64,
    /// How many stretches have passed since anything was compiled.
    pub(super) idle: u64,
    code_bytes: Arc<AtomicUsize>,
    has_started: bool,
    /// What the mode `always` has spent of its advance, and the places that it could not compile.
    advanced: Nanoseconds,
    refused: HashSet<Pc>,
}

fn expected_cost(translation: &Translation) -> Nanoseconds {
    A_FUNCTION + AN_INSTRUCTION * translation.size as f64
}

impl Records {
    pub(super) fn new(code_bytes: Arc<AtomicUsize>) -> Records {
        Records { code_bytes, ..Records::default() }
    }

    /// Without the code.
    pub(super) fn bytes(&self) -> usize {
        self.hints.allocation_size()
            + self.places.allocation_size()
            + self.refused.allocation_size()
    }

    fn backend_if_there_is_room(&self, m: &Machine) -> Option<&'static Backend> {
        let most = MOST_BYTES.min(m.budget.memory_limit / 32);
        (self.code_bytes.load(Ordering::Relaxed) < most).then(Backend::get)?
    }

    /// Runs a stretch of the program, and compiles what has become hot.
    pub(super) fn sample(&mut self, m: &mut Machine, pc: Pc, interval: Interval) -> Pc {
        if self.hints.len() > MOST_HINTS.min(m.budget.memory_limit >> 12) {
            (self.hints, self.places) = Default::default();
        }
        let (pc, stretch) = watch(m, pc, &mut self.hints);
        let (step_time, stress) = (self.credit.earn(interval, &stretch), m.world.native.stress);
        for &(pc, steps) in &stretch.visits {
            let place = self.places.entry(pc).or_default();
            place.since = if place.heat == 0.0 { self.time } else { place.since };
            place.heat += step_time * steps as f64;
            if place.heat >= place.due.max(LEAST_HEAT) || stress {
                self.due.insert(pc);
            }
        }
        (self.time, self.stretches, self.idle) =
            (self.time + interval.time, self.stretches + 1, self.idle + 1);
        let least = 4.0 * LEAST_HEAT + if self.has_started { 0.0 } else { STARTING };
        let is_time =
            self.stretches.is_multiple_of(STRETCHES_A_ROUND) && self.credit.balance > least;
        if (is_time || stress) && !self.due.is_empty() {
            let began = clock::thread_time();
            self.compile_what_is_due(m);
            self.credit.balance -= clock::thread_time().saturating_sub(began).as_nanos() as f64;
        }
        pc
    }

    fn compile_what_is_due(&mut self, m: &Machine) {
        let heat = |pc: Pc| self.places.get(&pc).map_or(0.0, |it| it.heat);
        let mut due: Vec<(Pc, Nanoseconds)> = self.due.drain().map(|it| (it, heat(it))).collect();
        due.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        let Some(backend) = self.backend_if_there_is_room(m) else { return };
        let (program, stress) = (Program::new(m, Some(&self.hints)), m.world.native.stress);
        let mut budget = self.credit.balance - if self.has_started { 0.0 } else { STARTING };
        self.has_started = true;
        let (mut round, mut covered) = (Round::new(backend), HashSet::new());
        for (pc, _) in due {
            let place = self.places.entry(pc).or_default();
            if pc_is_new(&program, pc) {
                (place.versions, place.fingerprint) = (0, 0);
            }
            let is_wanted = !covered.contains(&pc) && place.versions < MOST_VERSIONS;
            let Some(mut request) = Request::at(&program, pc).filter(|_| is_wanted) else {
                (place.heat, place.due) = (0.0, place.due.max(LEAST_HEAT) * 2.0);
                continue;
            };
            let is_important =
                place.heat > SHARE_FOR_INLINING * (self.time - place.since) || stress;
            if is_important && place.versions + 1 < MOST_VERSIONS {
                request.inlining = INLINING;
            }
            let translation = translate(backend, &program, &request);
            let cost = expected_cost(&translation);
            if translation.fingerprint == place.fingerprint {
                (place.heat, place.due) = (0.0, place.due.max(cost) * 4.0);
            } else if place.heat < cost / 2.0 && !stress {
                place.due = cost * 0.6;
            } else if budget < cost && !stress {
                // What is hottest must not be starved by what is cheaper, nor be translated each time.
                place.due = place.heat * 1.25;
                break;
            } else {
                let (versions, fingerprint) = (place.versions + 1, translation.fingerprint);
                *place = Place { heat: 0.0, due: cost, since: 0.0, versions, fingerprint };
                (budget, self.idle) = (budget - cost, 0);
                covered.extend(translation.covered.iter().copied());
                round.add(request, translation);
            }
        }
        for pc in covered {
            self.places.entry(pc).and_modify(|place| place.heat = 0.0);
        }
        round.attach(&self.code_bytes);
    }

    pub(super) fn has_advance(&self) -> bool {
        self.advanced < ADVANCE
    }

    /// For the mode `always`: runs a stretch, and compiles all the code that it comes to.
    pub(super) fn compile_what_is_met(&mut self, m: &mut Machine, mut pc: Pc) -> Pc {
        let mut has_arrived = true;
        for _ in 0..4096 {
            if m.is_over_at(pc) {
                break;
            } else if has_arrived && pc.native() == 0 && !self.refused.contains(&pc) {
                self.compile_all_of(m, pc);
                self.refused.extend(Some(pc).filter(|it| it.native() == 0));
            }
            self.advanced += A_STEP;
            (pc, has_arrived) = match m.advance_natively(pc, has_arrived) {
                Some(advance) => (advance.pc, advance.has_arrived),
                None => {
                    let passes_control = passes_control(pc.instruction());
                    (m.step(pc), passes_control)
                }
            };
        }
        pc
    }

    fn compile_all_of(&mut self, m: &Machine, pc: Pc) {
        let Some(backend) = self.backend_if_there_is_room(m).filter(|_| self.has_advance()) else {
            (self.advanced, self.refused) = (ADVANCE, HashSet::new());
            return;
        };
        let program = Program::new(m, None);
        self.advanced += A_BLOCK_OF_CODE * program.blocks() as f64;
        let Some((flow, _)) = program.locate(pc) else { return };
        let mut round = Round::new(backend);
        for (position, start) in flow.starts().into_iter().enumerate() {
            let is_wanted = |_: &Start| flow.pc(position).native() == 0 && self.has_advance();
            if let Some(start) = start.filter(is_wanted) {
                let request = Request { flow, position, start, inlining: 0 };
                let translation = translate(backend, &program, &request);
                self.advanced += expected_cost(&translation);
                round.add(request, translation);
            }
        }
        round.attach(&self.code_bytes);
    }
}

/// Whether it has no native code. The address may once have been that of other code.
fn pc_is_new(program: &Program, pc: Pc) -> bool {
    program.locate(pc).is_none_or(|_| pc.native() == 0)
}
