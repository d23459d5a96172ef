//! `on_signal/3`. Signals belong to the process, so only the command provides them.

use std::collections::BTreeMap;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::machine::{Builtin, Flow, Machine, State};
use crate::term::{AtomMarks, Cell, Result, Stored, Terms, Throw, known};

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("on_signal", &["+Signal", "-Old", ":New"],
        "Signal, such as int or term, is now handled by New: default, ignore, throw, or the name of a \
     predicate that is called with the signal's name. Only the caprolog command allows it.", on_signal),
    Builtin::control("current_signal", &["?Name", "?Number", "?Handler"],
        "A signal and its handler, as on_signal/3 has them.", current_signal),
    Builtin::det("$guard_exit", &[], "", |m, _| {
        m.world.streams.guard_exit();
        Ok(true)
    }),
];

/// One for each bit of `arrived`.
const NUMBERS: std::ops::Range<i32> = 1..64;

/// Where a signal goes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Route {
    Default,
    Ignore,
    Program,
}

/// The process's signals.
#[derive(Clone, Copy)]
pub(crate) struct SignalSource {
    /// As in `SIGINT`.
    pub(crate) name: fn(i32) -> Option<&'static str>,
    pub(crate) route: fn(i32, Route) -> io::Result<()>,
    /// A bit for each signal that went to the program and has not been handled.
    pub(crate) arrived: &'static AtomicU64,
}

#[derive(Default)]
pub(crate) struct Signals {
    pub(crate) source: Option<SignalSource>,
    /// Each is `Module:Name`.
    handlers: BTreeMap<i32, (Route, Stored)>,
}

impl State for Signals {
    fn fork(&self) -> Box<dyn State> {
        Box::new(Signals::default())
    }

    fn bytes(&self) -> usize {
        0
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.handlers.values().for_each(|handler| marks.cells(handler.1.cells()));
    }
}

impl SignalSource {
    fn prolog_name(&self, number: i32) -> Option<String> {
        Some((self.name)(number)?.strip_prefix("SIG")?.to_lowercase())
    }

    fn find(&self, is_it: impl Fn(i32, &str) -> bool) -> Option<i32> {
        NUMBERS.into_iter().find(|&it| (self.name)(it).is_some_and(|name| is_it(it, name)))
    }

    fn number(&self, m: &mut Machine, signal: Cell) -> Result<i32> {
        let found = match (signal.as_small(), m.atom_or_string(signal)) {
            (Some(number), _) => self.find(|it, _| i64::from(it) == number),
            (_, Some(text)) => self.find(|_, name| {
                name == text || name.get(3..).is_some_and(|it| it.eq_ignore_ascii_case(text))
            }),
            _ => return Err(m.expected("signal_name", signal)),
        };
        found.ok_or_else(|| m.domain_error("signal", signal))
    }
}

fn source(m: &mut Machine) -> Result<SignalSource> {
    m.state::<Signals>().source.ok_or_else(|| {
        let signals = m.atom("signals");
        let error = m.permission_error("access", "capability", signals);
        m.explained(error, "only the caprolog command handles signals")
    })
}

/// The handler as the caller would write it.
fn handler_term(m: &mut Machine, number: i32) -> Cell {
    let caller = m.module();
    let (signals, store) = m.state_and_store::<Signals>();
    let Some((route, handler)) = signals.handlers.get(&number) else {
        return store.atom("default");
    };
    let handler = store.load(handler);
    let (name, module) = store.strip_module(handler, caller);
    let is_reserved = *route == Route::Ignore || store.atom_or_string(name) == Some("throw");
    if is_reserved || module == caller { name } else { handler }
}

fn on_signal(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let source = source(m)?;
    let number = source.number(m, a[0])?;
    let old = handler_term(m, number);
    if !m.unify(a[1], old) {
        return Ok(false);
    }
    let (new, module) = m.strip_module(a[2], m.module());
    let route = match new.as_atom().map(|name| m.name(name)) {
        Some("default" | "debug") => Route::Default,
        Some("ignore") => Route::Ignore,
        Some(_) => Route::Program,
        None => return Err(m.expected("signal_handler", new)),
    };
    (source.route)(number, route).map_err(|error| {
        let formal = m.permission_error("handle", "signal", a[0]);
        m.explained(formal, &error.to_string())
    })?;
    let handler = m.structure(known::COLON, &[module.cell(), new]);
    let (signals, store) = m.state_and_store::<Signals>();
    match route {
        Route::Default => signals.handlers.remove(&number),
        _ => signals.handlers.insert(number, (route, store.save(handler))),
    };
    let handles_any = signals.handlers.values().any(|it| it.0 == Route::Program);
    store.budget.events.signals = handles_any.then_some(source.arrived);
    if route != Route::Program {
        source.arrived.fetch_and(!(1 << number), Ordering::Relaxed);
    }
    Ok(true)
}

fn current_signal(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let source = source(m)?;
    let mut rows = Vec::new();
    for (number, name) in NUMBERS.filter_map(|it| Some((it, source.prolog_name(it)?))) {
        let row = [m.atom(&name), Cell::small(number.into()), handler_term(m, number)];
        rows.push(m.list(&row));
    }
    let pattern = m.list(a);
    Ok(Flow::any_of(m, pattern, &rows))
}

/// The goal for one of the signals that have arrived.
pub(super) fn take_handler(m: &mut Machine) -> Result<Option<Cell>> {
    let (signals, store) = m.state_and_store::<Signals>();
    let Some(source) = signals.source else { return Ok(None) };
    let number = source.arrived.load(Ordering::Relaxed).trailing_zeros() as i32;
    let Some(name) = source.prolog_name(number) else { return Ok(None) };
    source.arrived.fetch_and(!(1 << number), Ordering::Relaxed);
    let Some((Route::Program, handler)) = signals.handlers.get(&number) else { return Ok(None) };
    let (handler, name) = (store.load(handler), store.atom(&name));
    let (plain, _) = store.strip_module(handler, known::USER);
    if store.atom_or_string(plain) == Some("throw") {
        return Err(Throw::Error(store.compound("signal", &[name, Cell::small(number.into())])));
    }
    Ok(Some(store.structure(known::CALL, &[handler, name])))
}
