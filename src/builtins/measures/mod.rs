//! What debug mode, coverage and the profiler need in Rust.

pub(super) mod coverage;
pub(super) mod profile;

use crate::machine::Builtin;

/// The goals that the instruments put around a clause's body.
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("$enter_call", &["+Goal", "+Row", "+Place", "-Serial"], "", |m, a| {
        let serial = m.enter_call([a[0], a[1], a[2]]);
        Ok(m.unify(a[3], serial))
    }),
    Builtin::det("$leave_call", &["+Serial"], "", |m, a| {
        m.leave_call(a[0]);
        Ok(true)
    }),
    Builtin::det("$covered", &["+Key", "+Port"], "", |m, a| {
        if let (Some(coverage), Some(key)) = (&mut m.world.instruments.coverage, a[0].as_small()) {
            coverage.entry(key).or_default()[usize::from(a[1].as_small() == Some(1))] += 1;
        }
        Ok(true)
    }),
];
