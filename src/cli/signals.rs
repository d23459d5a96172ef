//! The process's signals: ending in order, Ctrl-C at the prompt, and those that a program handles.
//!
//! No signal is touched, and no thread is started, until the run has something to lose.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{FORBIDDEN, SIGINT, SIGTERM};
use signal_hook::low_level::{emulate_default_handler, signal_name};

use crate::builtins::events::signals::{Route, SignalSource, Signals};
use crate::machine::Machine;

const SIGHUP: i32 = 1;
/// After these, the goal is stopped and its output is written before the process ends.
const ORDERLY: [i32; 3] = [SIGINT, SIGTERM, SIGHUP];

/// How long that may take.
const GRACE: Duration = Duration::from_secs(5);
/// How long a stuck wait may hold it up. A second signal that comes later than this ends the
/// process at once; an earlier one does not, since `timeout` and shells send two together.
pub(super) const PATIENCE: Duration = Duration::from_millis(500);

// A bit for each signal.
static FOR_PROGRAM: AtomicU64 = AtomicU64::new(0);
static IGNORED: AtomicU64 = AtomicU64::new(0);
static ARRIVED: AtomicU64 = AtomicU64::new(0);
/// Those that `nohup` or a shell had ignored. Only Linux tells; elsewhere SIGHUP is left alone.
static INHERITED: LazyLock<u64> = LazyLock::new(|| {
    let status = std::fs::read("/proc/self/status").unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|it| u128::from_str_radix(it.trim(), 16).ok());
    mask.map_or(1 << SIGHUP, |it| (it as u64) << 1)
});

/// The engine's interrupt flag, unless signals are to be left alone.
static INTERRUPT: OnceLock<Arc<AtomicBool>> = OnceLock::new();
static IS_GUARDING: AtomicBool = AtomicBool::new(false);
static HAS_PROMPT: AtomicBool = AtomicBool::new(false);
static IS_BLOCKED: AtomicBool = AtomicBool::new(false);
static ENDING: OnceLock<(i32, Instant)> = OnceLock::new();

pub(super) fn connect(m: &mut Machine, is_orderly: bool) {
    if is_orderly {
        INTERRUPT.get_or_init(|| m.budget.interrupt.clone());
    }
    m.state::<Signals>().source =
        Some(SignalSource { name: signal_name, route, arrived: &ARRIVED });
}

/// From now on a signal ends the run in order.
pub(super) fn guard_exit() {
    if INTERRUPT.get().is_some() && !IS_GUARDING.swap(true, SeqCst) {
        for signal in ORDERLY.into_iter().filter(|it| *INHERITED >> it & 1 == 0) {
            // Without a thread to spare, the signal keeps its usual effect.
            let _ = watch(signal);
        }
    }
}

#[cfg(unix)]
pub(super) fn is_guarding() -> bool {
    IS_GUARDING.load(SeqCst)
}

/// Says whether Ctrl-C only stops the goal, there being a prompt to return to.
pub(super) fn set_has_prompt(has_prompt: bool) {
    HAS_PROMPT.store(has_prompt, SeqCst);
    if has_prompt {
        guard_exit();
    }
}

/// Whether a signal has asked for the run to end.
pub(super) fn is_ending() -> bool {
    ENDING.get().is_some()
}

/// Ends the process by the signal that asked for it, so that its parent can tell.
pub(super) fn end_if_asked() {
    if let Some(&(signal, _)) = ENDING.get() {
        let _ = emulate_default_handler(signal);
    }
}

/// Runs a wait that no flag can cut short. All output must have been flushed.
pub(super) fn while_blocked<T>(wait: impl FnOnce() -> T) -> T {
    IS_BLOCKED.store(true, SeqCst);
    let outcome = wait();
    IS_BLOCKED.store(false, SeqCst);
    outcome
}

fn route(signal: i32, route: Route) -> io::Result<()> {
    if route != Route::Default {
        if FORBIDDEN.contains(&signal) {
            return Err(io::Error::other("no program can handle this signal"));
        }
        // It must be read before the first handler hides it.
        LazyLock::force(&INHERITED);
    }
    let mark = |set: &AtomicU64, is_member: bool| match is_member {
        true => set.fetch_or(1 << signal, SeqCst),
        false => set.fetch_and(!(1 << signal), SeqCst),
    };
    // In between it is ignored, and so never has its default effect.
    mark(&IGNORED, route != Route::Default);
    mark(&FOR_PROGRAM, route == Route::Program);
    if route == Route::Default { Ok(()) } else { watch(signal) }
}

#[cfg(unix)]
fn watch(signal: i32) -> io::Result<()> {
    use signal_hook::iterator::{Handle, Signals};
    static WATCHER: OnceLock<Handle> = OnceLock::new();
    if let Some(watcher) = WATCHER.get() {
        return watcher.add_signal(signal);
    }
    let mut signals = Signals::new::<_, i32>([])?;
    let watcher = signals.handle();
    helper_thread().spawn(move || signals.forever().for_each(arrive))?;
    WATCHER.get_or_init(|| watcher).add_signal(signal)
}

/// Ctrl-C is the only signal that comes from outside.
#[cfg(windows)]
fn watch(signal: i32) -> io::Result<()> {
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if signal != SIGINT || IS_WATCHING.swap(true, SeqCst) {
        return Ok(());
    }
    ctrlc::set_handler(|| arrive(SIGINT)).map_err(io::Error::other)
}

fn helper_thread() -> thread::Builder {
    thread::Builder::new().stack_size(64 << 10)
}

fn arrive(signal: i32) {
    let is_in = |set: u64| set >> signal & 1 != 0;
    if is_in(FOR_PROGRAM.load(SeqCst)) {
        ARRIVED.fetch_or(1 << signal, SeqCst);
    } else if !is_in(IGNORED.load(SeqCst) | *INHERITED) {
        match INTERRUPT.get().filter(|_| ORDERLY.contains(&signal)) {
            Some(interrupt) => {
                if signal != SIGINT || !HAS_PROMPT.load(SeqCst) {
                    ask_to_end(signal);
                }
                interrupt.store(true, SeqCst);
            }
            None => _ = emulate_default_handler(signal),
        }
    }
}

fn ask_to_end(signal: i32) {
    let began = Instant::now();
    if ENDING.set((signal, began)).is_err() {
        if ENDING.get().is_some_and(|first| first.1.elapsed() > PATIENCE) {
            end_if_asked();
        }
        return;
    }
    let _ = helper_thread().spawn(move || {
        thread::sleep(PATIENCE);
        while began.elapsed() < GRACE && !IS_BLOCKED.load(SeqCst) {
            thread::sleep(PATIENCE);
        }
        end_if_asked();
    });
}
