//! Time, inferences and memory: measuring them and limiting them.

use std::time::Duration;

use crate::machine::{Builtin, Flow, Machine};
use crate::os::clock;
use crate::term::{After, Cell, Result, Terms};

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("statistics", &["+Key", "-Value"],
        "Key is cputime, runtime, walltime, real_time, inferences, stack, memory, atoms or collections, among others.", statistics),
    Builtin::control("garbage_collect", &[], "Collects the heap now, and the atoms if there are new ones.", collect_heap),
    Builtin::control("garbage_collect_atoms", &[], "Collects the heap and the atoms now.", collect),
    Builtin::control("garbage_collect_clauses", &[], "The same as garbage_collect/0.", collect_heap),
    Builtin::control("trim_stacks", &[], "The same as garbage_collect/0.", collect_heap),
    Builtin::det("$alarm", &["-Alarm"], "A new alarm, which is not yet in force.", |m, a| {
        let alarm = m.new_alarm();
        Ok(m.unify(a[0], alarm))
    }),
    Builtin::det("$arm_seconds", &["+Alarm", "+Seconds"], "Has Alarm ring after Seconds.", arm_seconds),
    Builtin::det("$arm_inferences", &["+Alarm", "+Count"], "Has Alarm ring after Count calls.", |m, a| {
        let count = m.expect_natural(a[1])?;
        m.arm(a[0], After::Inferences((count as u64).saturating_add(1)));
        Ok(true)
    }),
    Builtin::det("$shield", &["-Shield"], "Keeps limits out until Shield is disarmed.", |m, a| {
        let shield = m.raise_shield();
        Ok(m.unify(a[0], shield))
    }),
    Builtin::det("$disarm", &["+Alarm"], "Takes an alarm or a shield away.", |m, a| {
        m.disarm(a[0]);
        Ok(true)
    }),
    Builtin::det("$unbroken", &[], "No other thread runs during the next few calls.", |m, _| {
        m.keep_turn();
        Ok(true)
    }),
    Builtin::det("$overtaken", &["+Alarm"], "An alarm outside this one has rung.", |m, a| Ok(m.is_overtaken(a[0]))),
];

fn collect_heap(m: &mut Machine, _: &[Cell]) -> Result<Flow> {
    let atoms = m.atoms.bytes();
    m.task.collector.hasten_heap(atoms);
    m.request_attention();
    Ok(Flow::True)
}

fn collect(m: &mut Machine, _: &[Cell]) -> Result<Flow> {
    m.task.collector.hasten();
    m.request_attention();
    Ok(Flow::True)
}

fn statistics(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let key = m.expect_atom(a[0])?;
    let cpu = clock::process_time;
    let integers = |m: &mut Machine, values: &[usize]| {
        m.list_with_tail(values.iter().map(|&it| Cell::count(it)), Cell::NIL)
    };
    let lap = |m: &mut Machine, clock: usize, now: i64| {
        let before = std::mem::replace(&mut m.world.os.clocks.last[clock], now);
        m.list(&[Cell::small(now), Cell::small(now - before)])
    };
    m.count_memory();
    let (heap, trail) = (size_of_val(m.cells()), size_of_val(m.heap().trail.as_slice()));
    let (used, room, collector) = (m.memory_used(), m.room(), m.task.collector);
    let value = match &*m.atoms.shared_name(key) {
        "inferences" => Cell::tally(m.inferences()),
        "cputime" | "process_cputime" => m.float(cpu().as_secs_f64()),
        "runtime" => lap(m, 0, cpu().as_millis() as i64),
        "system_time" => integers(m, &[0, 0]),
        "walltime" => {
            let elapsed = m.world.os.clocks.origin.elapsed();
            lap(m, 1, elapsed.as_millis() as i64)
        }
        "real_time" => lap(m, 2, clock::now().as_second()),
        "epoch" | "process_epoch" => {
            let start = clock::now() - m.world.os.clocks.origin.elapsed();
            m.float(start.as_duration().as_secs_f64())
        }
        "global" | "globalused" => Cell::count(heap),
        "local" | "localused" => Cell::count(m.stack_bytes()),
        "trail" | "trailused" => Cell::count(trail),
        "stack" => Cell::count(heap + trail + m.stack_bytes()),
        "stack_limit" => Cell::tally(m.budget.memory_limit as u64),
        "global_stack" => integers(m, &[heap, room]),
        "local_stack" => {
            let stack = m.stack_bytes();
            integers(m, &[stack, room])
        }
        "memory" | "core" => integers(m, &[used, room]),
        "program_space" | "heapused" => Cell::count(m.world.database.bytes()),
        "atoms" => Cell::count(m.atoms.len()),
        "collections" => Cell::tally(collector.collections),
        "collected" => Cell::tally(collector.bytes_freed),
        "garbage_collection" => {
            let time = collector.time.as_millis() as u64;
            m.list(
                &[collector.collections, collector.bytes_freed, time, room as u64].map(Cell::tally),
            )
        }
        "threads" => Cell::count(
            m.world
                .company
                .as_ref()
                .map_or(1, |it| it.threads.values().filter(|it| !it.is_over()).count()),
        ),
        "threads_created" => Cell::count(m.world.company.as_ref().map_or(1, |it| it.last_thread)),
        "engines" => Cell::count(m.world.company.as_ref().map_or(0, |it| it.engines.len())),
        _ => return Err(m.domain_error("key", a[0])),
    };
    Ok(m.unify(a[1], value))
}

fn arm_seconds(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let seconds = m.expect_number(a[1])?;
    let seconds = crate::arith::to_float(m, &seconds)?;
    m.arm(
        a[0],
        After::Time(Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)),
    );
    Ok(true)
}
