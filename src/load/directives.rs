//! The directives that steer a load, and the predicates that ask about it.

use super::context::{Leniency, Load, current, not_loading};
use super::sources;
use crate::builtins::members;
use crate::machine::{Builtin, Flow, Machine, State};
use crate::report::{Severity, report_here};
use crate::stream::Encoding;
use crate::term::{AtomMarks, Cell, Result, Stored, Terms, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::control(
        "initialization",
        &[":Goal"],
        "Runs Goal once the file that is being loaded has been read.",
        |m, a| initialization(m, a[0], "after_load"),
    ),
    Builtin::control(
        "initialization",
        &[":Goal", "+When"],
        "Runs Goal now, after_load, or as main: after all loading, and then the program halts.",
        |m, a| {
            let when = m.expect_atom(a[1])?;
            initialization(m, a[0], &m.atoms.shared_name(when))
        },
    ),
    Builtin::det(
        "encoding",
        &["+Encoding"],
        "Reads the rest of the source as utf8, iso_latin_1, ascii, utf16le or utf16be.",
        encoding,
    ),
    Builtin::det(
        "style_check",
        &["+Spec"],
        "Turns a warning on (+Name) or off (-Name), or asks (?(Name)): singleton or discontiguous. \
         In a file, it holds to the end of that file.",
        style_check,
    ),
    Builtin::det(
        "expects_dialect",
        &["+Dialect"],
        "Accepts swi, and refuses any other.",
        |m, a| {
            let dialect = m.expect_atom(a[0])?;
            if m.name(dialect) == "swi" {
                return Ok(true);
            }
            let error = m.existence_error("dialect", a[0]);
            Err(m.explained(error, "emulating another Prolog is not supported"))
        },
    ),
    Builtin::det(
        "source_location",
        &["-File", "-Line"],
        "The term that is being loaded starts at this place. Fails outside a load.",
        source_location,
    ),
    Builtin::det(
        "module",
        &["+Name", "+Exports"],
        "As the first directive of a file, makes it a module that exports these predicates and \
         operators.",
        |m, _| Err(not_loading(m, "module")),
    ),
    Builtin::det(
        "include",
        &["+File"],
        "As a directive, reads File as if its text stood here.",
        |m, _| Err(not_loading(m, "include")),
    ),
    Builtin::det(
        "if",
        &["+Goal"],
        "As a directive, loads what follows only if Goal succeeds, up to the matching directive \
         elif(Goal), else or endif.",
        |m, _| Err(not_loading(m, "if")),
    ),
    Builtin::det("$load_context", &["-Pairs"], "", load_context),
    Builtin::det("$take_branch", &[], "", |m, _| {
        current(m).into_iter().for_each(|load| load.conditions.take_branch());
        Ok(true)
    }),
    Builtin::det("$current_source_module", &["-Module"], "", |m, a| {
        let module = m.world.source_module.cell();
        Ok(m.unify(a[0], module))
    }),
    Builtin::det("$set_source_module", &["+Module"], "", |m, a| {
        let module = m.expect_atom(a[0])?;
        let module = m.atoms.pin(module);
        m.world.source_module = module;
        current(m).into_iter().for_each(|load| load.module = module);
        Ok(true)
    }),
];

/// Carries out a directive that changes the load itself; `false` if it is to be run as a goal.
pub(super) fn obey(m: &mut Machine, load: &mut Load, goal: Cell) -> Result<bool> {
    let (bare, _) = m.strip_module(goal, *load.module);
    let Some((name, args)) = m.name_and_args(bare) else { return Ok(false) };
    match (&*name, &args[..]) {
        ("module", &[name, exports] | &[name, exports, _]) => {
            sources::begin_module(m, load, name, exports)?;
            Ok(true)
        }
        ("autoload_only" | "$feature", [_]) => Ok(true),
        _ => Ok(false),
    }
}

#[derive(Clone, Default)]
struct MainGoal {
    goal: Option<Stored>,
    is_awaited: bool,
}

impl State for MainGoal {
    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.goal.iter().for_each(|goal| marks.cells(goal.cells()));
    }

    fn bytes(&self) -> usize {
        0
    }
}

/// Promises a call of `take_main_goal` once all is loaded.
#[cfg(feature = "cli")]
pub(crate) fn await_main_goal(m: &mut Machine) {
    m.state::<MainGoal>().is_awaited = true;
}

/// The goal that runs what `initialization(Goal, main)` asked for.
pub(crate) fn take_main_goal(m: &mut Machine) -> Option<Cell> {
    let goal = m.state::<MainGoal>().goal.take()?;
    Some(m.load(&goal))
}

fn initialization(m: &mut Machine, goal: Cell, when: &str) -> Result<Flow> {
    let (goal, module) = m.strip_module(goal, m.module());
    m.expect_callable(goal)?;
    let goal = m.structure(known::COLON, &[module.cell(), goal]);
    let stored = m.save_plain(goal);
    if when == "main" && !m.state::<MainGoal>().is_awaited {
        return offer_main_goal(m, goal);
    }
    match (when, current(m)) {
        ("main", _) => m.state::<MainGoal>().goal = Some(stored),
        ("after_load" | "program", Some(load)) if !load.inputs.is_empty() => {
            load.initializations.push_back((stored, load.place.clone()));
        }
        ("now" | "after_load" | "program", _) => return Ok(Flow::Call(goal)),
        // There are no saved states.
        ("restore" | "restore_state" | "prepare_state", _) => {}
        _ => {
            let culprit = m.atom(when);
            return Err(m.domain_error("initialization_type", culprit));
        }
    }
    Ok(Flow::True)
}

/// A host loads a script for its predicates, unless it has asked for the main goal.
fn offer_main_goal(m: &mut Machine, goal: Cell) -> Result<Flow> {
    if m.has_hook("prolog", "main_goal_hook", 1) {
        let call = [m.atom("prolog"), m.compound("main_goal_hook", &[goal])];
        return Ok(Flow::Call(m.structure(known::COLON, &call)));
    }
    let message = "the main goal is not run, since this program is embedded\n\
                   hint: ask it as a query, or declare it with initialization/1";
    report_here(m, Severity::Warning, message.into())?;
    Ok(Flow::True)
}

fn encoding(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let name = m.expect_atom(a[0])?;
    let encoding = Encoding::from_name(m.name(name));
    let encoding = encoding.ok_or_else(|| m.domain_error("encoding", a[0]))?;
    let input = current(m).and_then(|load| load.inputs.last()).map(|it| (it.stream, it.file));
    let (stream, file) = input.ok_or_else(|| not_loading(m, "encoding"))?;
    // Text that the host gave as a string has been decoded already.
    if !sources::is_host_text(m, *file) {
        m.world.streams.get_mut(stream).into_iter().for_each(|it| it.set_encoding(encoding));
    }
    Ok(true)
}

fn style_check(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    for (spec, _) in members(m, a[0], known::USER)? {
        let signed = |sign| Some((sign, m.unpack_named::<1>(spec, sign)?[0]));
        let Some((sign, name)) = ["+", "-", "?"].into_iter().find_map(signed) else {
            return Err(m.type_error("style_spec", spec));
        };
        let name = m.expect_atom(name)?;
        let (leniency, store) = m.state_and_store::<Leniency>();
        let is_off = match store.name(name) {
            "singleton" => &mut leniency.singletons,
            "discontiguous" => &mut leniency.discontiguous,
            "no_effect" | "var_branches" | "charset" | "atom" | "string" | "dollar" => &mut true,
            _ => return Err(store.domain_error("style_name", name.cell())),
        };
        match sign {
            "?" if *is_off => return Ok(false),
            "?" => {}
            _ => *is_off = sign == "-",
        }
    }
    Ok(true)
}

fn source_location(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let place = |load: &mut Load| Some((load.inputs.last()?.file, load.place.as_ref()?.line));
    let Some((file, line)) = current(m).and_then(place) else { return Ok(false) };
    Ok(m.unify(a[0], file.cell()) && m.unify(a[1], Cell::count(line)))
}

/// The `Key-Value` pairs of `prolog_load_context/2` that Rust knows. Fails outside a load.
fn load_context(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some(load) = current(m) else { return Ok(false) };
    let (source, module, is_reload) = (load.file, *load.module, load.is_reload);
    let (is_script, position) = (load.is_script, load.position);
    let truth = |holds| if holds { known::TRUE } else { known::FALSE }.cell();
    let input = load.inputs.last().map(|input| (input.file, input.stream));
    let file = input.map_or(source, |it| it.0);
    let directory = sources::directory(m, *file);
    let mut facts = vec![
        ("module", module.cell()),
        ("file", file.cell()),
        ("source", source.cell()),
        ("directory", m.atom(&crate::os::name_to_text(&directory))),
        ("dialect", m.atom("swi")),
        ("reload", truth(is_reload)),
        ("reloading", truth(is_reload)),
        ("script", truth(is_script)),
    ];
    facts.extend(position.map(|it| ("term_position", m.position_term(it))));
    facts.extend(input.map(|(_, stream)| ("stream", m.stream_term(stream))));
    let pair = |(key, value)| {
        let key = m.atom(key);
        m.pair(key, value)
    };
    let pairs: Vec<Cell> = facts.into_iter().map(pair).collect();
    let pairs = m.list(&pairs);
    Ok(m.unify(a[0], pairs))
}
