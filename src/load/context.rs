//! The loads that are in progress.

use std::collections::VecDeque;

use super::clauses::Definitions;
use super::conditions::Conditions;
use super::import::Import;
use super::input::Input;
use crate::machine::{Machine, State};
use crate::os::clock::Instant;
use crate::report::{Diagnostic, Messages, Place, is_hooked, report_or_halt};
use crate::stream::Position;
use crate::term::{Atom, AtomMarks, Cell, Pinned, Result, Stored, Terms, Throw};

/// The loads in progress, innermost last.
#[derive(Default)]
pub(super) struct Loads {
    pub(super) stack: Vec<Load>,
}

impl State for Loads {
    fn is_per_task() -> bool {
        true
    }

    fn fork(&self) -> Box<dyn State> {
        Box::<Loads>::default()
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        for load in &self.stack {
            load.initializations.iter().for_each(|(goal, _)| marks.cells(goal.cells()));
            load.notices.iter().for_each(|(topic, _)| marks.cells(topic.cells()));
        }
    }

    fn bytes(&self) -> usize {
        0
    }
}

/// Which warnings `style_check/1` has turned off.
#[derive(Clone, Copy, Default)]
pub(super) struct Leniency {
    pub(super) singletons: bool,
    pub(super) discontiguous: bool,
}

impl State for Leniency {
    fn fork(&self) -> Box<dyn State> {
        Box::new(*self)
    }

    fn bytes(&self) -> usize {
        0
    }

    fn mark_atoms(&self, _: &mut AtomMarks) {}
}

/// One file that is being consulted.
pub(super) struct Load {
    pub(super) file: Pinned<Atom>,
    /// The file, then the files that it is including. Empty once it has been read.
    pub(super) inputs: Vec<Input>,
    /// Where clauses go.
    pub(super) module: Pinned<Atom>,
    pub(super) module_place: Option<Place>,
    pub(super) import: Import,
    pub(super) outer_module: Pinned<Atom>,
    pub(super) outer_leniency: Leniency,
    pub(super) definitions: Definitions,
    pub(super) conditions: Conditions,
    pub(super) initializations: VecDeque<(Stored, Option<Place>)>,
    /// Where the present task was written.
    pub(super) place: Option<Place>,
    pub(super) position: Option<Position>,
    pub(super) is_reload: bool,
    /// Whether the command line names the file.
    pub(super) is_script: bool,
    /// Messages on their way to `message_hook/3`, each with the term that the hook gets.
    pub(super) notices: VecDeque<(Stored, Diagnostic)>,
    pub(super) held: Option<Diagnostic>,
    pub(super) started: Instant,
    pub(super) steps: usize,
}

pub(super) fn current(m: &mut Machine) -> Option<&mut Load> {
    m.state::<Loads>().stack.last_mut()
}

/// Lends out the innermost load, if there is one. Meanwhile the load around it is current.
pub(super) fn with_load<T>(
    m: &mut Machine,
    work: impl FnOnce(&mut Load, &mut Machine) -> Result<T>,
) -> Result<Option<T>> {
    let Some(mut load) = pop(m) else { return Ok(None) };
    m.world.source_module = load.module;
    let outcome = work(&mut load, m);
    push(m, load);
    outcome.map(Some)
}

pub(super) fn push(m: &mut Machine, load: Load) {
    m.state::<Messages>().place = load.place.clone();
    m.world.source_module = load.module;
    m.state::<Loads>().stack.push(load);
}

pub(super) fn pop(m: &mut Machine) -> Option<Load> {
    let load = m.state::<Loads>().stack.pop()?;
    m.state::<Messages>().place = current(m).and_then(|outer| outer.place.clone());
    m.world.source_module = load.outer_module;
    Some(load)
}

impl Load {
    pub(super) fn new(m: &mut Machine, input: Input, import: Import, is_reload: bool) -> Load {
        Load {
            file: input.file,
            inputs: vec![input],
            module: import.into,
            module_place: None,
            import,
            outer_module: m.world.source_module,
            outer_leniency: *m.state::<Leniency>(),
            definitions: Definitions::default(),
            conditions: Conditions::default(),
            initializations: VecDeque::new(),
            place: None,
            position: None,
            is_reload,
            is_script: false,
            notices: VecDeque::new(),
            held: None,
            started: Instant::now(),
            steps: 0,
        }
    }

    pub(super) fn notify(&mut self, m: &mut Machine, topic: Cell, it: Diagnostic) -> Result<()> {
        if is_hooked(m) {
            self.notices.push_back((m.save_plain(topic), it));
            return Ok(());
        }
        report_or_halt(m, it)
    }
}

pub(super) fn not_loading(m: &mut Machine, name: &str) -> Throw {
    let culprit = m.atom(name);
    let error = m.permission_error("call", "directive", culprit);
    m.explained(error, "it works only as a directive, in a file that is being loaded")
}
