//! When an engine is sampled.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::credit::{Interval, Nanoseconds};
use super::records::Records;
use crate::compile::Pc;
use crate::machine::{Machine, Native, NativeMode, State};
use crate::os::clock;
use crate::term::AtomMarks;

/// In inferences: a shorter run could not pay for starting Cranelift.
const FIRST_SAMPLE: u64 = 200_000;
const TIME_BETWEEN_SAMPLES: Nanoseconds = 6e5;
/// That time grows, up to fourfold, by as much again for so many samples that led to nothing.
const IDLE_SAMPLES: f64 = 128.0;
/// What is assumed of the time before an engine's first sample.
const USUAL_CALL: Nanoseconds = 10.0;

/// An engine and its forks.
struct Family {
    records: Mutex<Records>,
    record_bytes: AtomicUsize,
    code_bytes: Arc<AtomicUsize>,
}

impl Default for Family {
    fn default() -> Family {
        let code_bytes = Arc::default();
        let records = Mutex::new(Records::new(Arc::clone(&code_bytes)));
        Family { records, record_bytes: 0.into(), code_bytes }
    }
}

#[derive(Clone, Default)]
struct Tier {
    family: Arc<Family>,
    /// The inferences and the thread's time when the last sample ended.
    last: Option<(u64, Duration)>,
}

impl State for Tier {
    fn fork(&self) -> Box<dyn State> {
        Box::new(Tier { family: Arc::clone(&self.family), last: None })
    }

    fn bytes(&self) -> usize {
        self.family.record_bytes.load(Ordering::Relaxed)
            + self.family.code_bytes.load(Ordering::Relaxed)
    }

    fn mark_atoms(&self, _: &mut AtomMarks) {}
}

pub(crate) fn install(m: &mut Machine) {
    m.state::<Tier>();
    m.world.native.sampler = Some(sample);
    (m.world.native.mode, m.world.native.next_sample) = (NativeMode::WhenHot, FIRST_SAMPLE);
}

fn sample(m: &mut Machine, mut pc: Pc) -> Pc {
    let (Tier { family, last }, Native { mode, stress, .. }) =
        (m.state::<Tier>().clone(), m.world.native);
    if mode == NativeMode::Never {
        m.world.native.next_sample = u64::MAX;
        return pc;
    }
    // A fork on another thread may be at it.
    let Ok(mut records) = family.records.try_lock() else {
        m.world.native.next_sample = m.inferences() + Native::FORK_WAIT;
        return pc;
    };
    if mode == NativeMode::Always && records.has_advance() {
        pc = records.compile_what_is_met(m, pc);
    } else {
        let interval = interval_since(last, m);
        pc = records.sample(m, pc, interval);
        let time = TIME_BETWEEN_SAMPLES * (1.0 + records.idle as f64 / IDLE_SAMPLES).min(4.0);
        let period = if stress { 32 } else { (interval.calls * time / interval.time) as u64 };
        if m.world.native.mode == mode {
            // An uneven period cannot fall in step with a loop.
            m.world.native.next_sample =
                m.inferences() + fastrand::u64(period / 2..=period * 3 / 2);
        }
        m.state::<Tier>().last = Some((m.inferences(), clock::thread_time()));
    }
    family.record_bytes.store(records.bytes(), Ordering::Relaxed);
    pc
}

fn interval_since(last: Option<(u64, Duration)>, m: &Machine) -> Interval {
    let usual = Native::FORK_WAIT / 2;
    last.map_or(Interval::new(usual, usual as f64 * USUAL_CALL), |(calls, time)| {
        let time = clock::thread_time().saturating_sub(time);
        Interval::new(m.inferences() - calls, time.as_nanos() as f64)
    })
}
