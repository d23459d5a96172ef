//! The loop that reads a user's source and stores its clauses.
//!
//! It runs until something needs Prolog, and hands that to `prolog/system/consult.pl` as a task.

use super::clauses::{Remark, Written, directive_of};
use super::conditions::Conditions;
use super::context::{Leniency, Load, current, not_loading, with_load};
use super::expand::{Hooks, dots, singletons};
use super::input::{Input, Reading};
use super::{directives, sources};
use crate::builtins::{members, subterm_positions};
use crate::machine::{Builtin, Machine};
use crate::report::{
    Diagnostic, Progress, Severity, ball_of, message_topic, report_or_halt, show_progress, words,
};
use crate::syntax::{Read, ReadTerm};
use crate::term::{Cell, Result, Store, Terms, known};

/// The machine looks at its limits and collects between batches of this many clauses.
const BATCH: usize = 1024;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("$next_task", &["-Task"], "", |m, a| {
        let task = with_load(m, Load::next_task)?;
        Ok(task.is_some_and(|task| m.unify(a[0], task)))
    }),
    Builtin::det("$store_expanded", &["+Term", "+Bindings", "-Task"], "", store_expanded),
    Builtin::det("$report_held", &[], "", |m, _| {
        let held = current(m).and_then(|load| load.held.take());
        held.map_or(Ok(()), |it| report_or_halt(m, it)).map(|()| true)
    }),
    Builtin::det(
        "compile_aux_clauses",
        &[":Clauses"],
        "Adds Clauses to the file that is being loaded, as a goal expansion may need to.",
        compile_aux_clauses,
    ),
];

impl Load {
    fn next_task(&mut self, m: &mut Machine) -> Result<Cell> {
        let mut hooks = Hooks::of(m, *self.module);
        let leniency = *m.state::<Leniency>();
        self.inputs.iter_mut().for_each(Input::resume);
        loop {
            if let Some((topic, diagnostic)) = self.notices.pop_front() {
                let kind = m.atom(if diagnostic.is_error() { "error" } else { "warning" });
                let details = [m.load(&topic), kind, m.string(diagnostic.message())];
                self.held = Some(diagnostic);
                return Ok(m.compound("message", &details));
            }
            let Some(input) = self.inputs.last() else {
                return Ok(self.next_initialization(m));
            };
            if input.ended {
                self.end_input(m)?;
                continue;
            }
            self.steps += 1;
            if self.steps == 1
                && let Some(term) = hooks.first_term(m)
            {
                return Ok(self.expansion_task(m, &ReadTerm { term, ..ReadTerm::end_of_file(0) }));
            }
            if self.steps.is_multiple_of(BATCH) {
                self.show_progress(m);
                m.request_attention();
                return Ok(m.atom("pause"));
            }
            let taken = Store::scratch(m, |m| match self.take_next(m, &hooks, leniency) {
                Ok(None) => Ok(()),
                Ok(Some(task)) => Err(Ok(task)),
                Err(thrown) => Err(Err(thrown)),
            });
            if let Err(kept) = taken {
                return kept;
            }
            if self.definitions.last_name().is_some_and(|name| hooks.include(name)) {
                hooks = Hooks::of(m, *self.module);
            }
        }
    }

    /// Reads a clause, and deals with it or makes a task of it.
    fn take_next(
        &mut self,
        m: &mut Machine,
        hooks: &Hooks,
        leniency: Leniency,
    ) -> Result<Option<Cell>> {
        let depth = self.inputs.len() - 1;
        let mut syntax = m.syntax_of(*self.module);
        syntax.options.subterms = hooks.want_layout;
        let Reading { read, used, bad_bytes } = self.inputs[depth].read(m, &syntax)?;
        // A directive may change the operators, which it cannot do in place while they are shared.
        drop(syntax);
        if let Some(diagnostic) = bad_bytes {
            let topic = message_topic(m, "io_warning", 2);
            self.notify(m, topic, diagnostic)?;
        }
        let task = self.take(m, read, hooks, leniency)?;
        self.inputs[depth].pass(m, used);
        Ok(task)
    }

    fn take(
        &mut self,
        m: &mut Machine,
        read: Read,
        hooks: &Hooks,
        leniency: Leniency,
    ) -> Result<Option<Cell>> {
        let depth = self.inputs.len() - 1;
        let mut read = match read {
            Read::Term(read) => read,
            Read::Error(_) if self.conditions.are_skipping() => return Ok(None),
            Read::Error(error) => {
                let diagnostic = Diagnostic::syntax_in(&self.inputs[depth].passage(m), &error);
                let thrown = m.syntax_error(error.cause);
                let ball = ball_of(m, thrown)?;
                return self.notify(m, ball, diagnostic).map(|()| None);
            }
            Read::End | Read::NeedMore => {
                self.inputs[depth].pass_end(m);
                self.inputs[depth].ended = true;
                ReadTerm::end_of_file(0)
            }
        };
        let term = m.resolve(read.term);
        let directive = directive_of(m, term);
        if directive.is_some() {
            self.mark_place(m, &read);
        }
        let outcome = if let Some(goal) = directive.filter(|&it| Conditions::concern(m, it)) {
            self.conditions.follow(m, goal, *self.module, &self.place)
        } else if self.conditions.are_skipping() {
            Ok(None)
        } else if term == known::END_OF_FILE.cell() {
            self.inputs[depth].ended = true;
            Ok((depth == 0 && hooks.want(m, term)).then(|| self.expansion_task(m, &read)))
        } else {
            if !leniency.singletons && !read.variables.is_empty() {
                self.check_variables(m, &read)?;
            }
            if hooks.want(m, term) || !read.quotations.is_empty() {
                Ok(Some(self.expansion_task(m, &read)))
            } else {
                self.take_unhooked(m, &mut read)
            }
        };
        outcome.or_else(|thrown| {
            let ball = ball_of(m, thrown)?;
            self.mark_place(m, &read);
            let diagnostic = Diagnostic::new(Severity::Error, words(m, ball));
            self.notify(m, ball, diagnostic.at(self.place.clone())).map(|()| None)
        })
    }

    fn take_unhooked(&mut self, m: &mut Machine, read: &mut ReadTerm) -> Result<Option<Cell>> {
        if read.has_dots {
            read.term = dots::expand_clause(m, read.term, *self.module)?;
        }
        match directive_of(m, read.term) {
            Some(goal) => {
                let bindings = read.bindings(m);
                self.directive(m, goal, bindings)
            }
            None => self.store_read(m, read).map(|()| None),
        }
    }

    fn mark_place(&mut self, m: &Machine, read: &ReadTerm) {
        self.place = self.inputs.last().map(|input| input.passage(m).place(read.span.clone()));
        let before =
            |input: &Input| input.position(m).after(&input.passage(m).text[..read.span.start]);
        self.position = self.inputs.last().map(before);
    }

    fn check_variables(&mut self, m: &mut Machine, read: &ReadTerm) -> Result<()> {
        for (message, span) in singletons::check(m, read) {
            let place = self.inputs.last().map(|input| input.passage(m).place(span));
            let topic = message_topic(m, "singletons", 2);
            self.notify(m, topic, Diagnostic::new(Severity::Warning, message).at(place))?;
        }
        Ok(())
    }

    fn expansion_task(&mut self, m: &mut Machine, read: &ReadTerm) -> Cell {
        self.mark_place(m, read);
        let layout = match self.inputs.last().filter(|_| !read.subterms.is_empty()) {
            Some(input) => {
                let text = input.passage(m).text[..read.span.end].to_owned();
                subterm_positions(m, read, &text, input.position(m).chars)
            }
            None => m.new_var(),
        };
        let details = [read.term, layout, self.module.cell(), read.bindings(m)];
        let task = m.compound("expand", &details);
        read.completion(m, *self.module).map_or(task, |goal| m.compound("after", &[goal, task]))
    }

    fn directive(&mut self, m: &mut Machine, goal: Cell, bindings: Cell) -> Result<Option<Cell>> {
        show_progress(m, None);
        if directives::obey(m, self, goal)? {
            return Ok(None);
        }
        Ok(Some(m.compound("directive", &[goal, self.module.cell(), bindings])))
    }

    fn store_read(&mut self, m: &mut Machine, read: &ReadTerm) -> Result<()> {
        let Some(input) = self.inputs.last() else { return Ok(()) };
        let variables: smallvec::SmallVec<[_; 16]> =
            read.variables.iter().map(|it| (it.cell, it.name.as_str())).collect();
        let line = input.passage(m).line_at(read.span.start);
        let written = Written { file: input.file, line, variables: &variables };
        if let Some(remark) = self.definitions.add(m, read.term, *self.module, &written)? {
            self.mark_place(m, read);
            self.remark(m, remark)?;
        }
        Ok(())
    }

    /// Where the clauses that the present task makes count as written.
    fn written<'a>(&self, variables: &'a [(Cell, &'a str)]) -> Written<'a> {
        let file = self.inputs.last().map_or(self.file, |input| input.file);
        Written { file, line: self.place.as_ref().map_or(1, |place| place.line), variables }
    }

    fn remark(&mut self, m: &mut Machine, remark: Remark) -> Result<()> {
        let (topic, message) = match remark {
            Remark::Discontiguous(_) if m.state::<Leniency>().discontiguous => return Ok(()),
            Remark::Discontiguous(message) => (message_topic(m, "discontiguous", 3), message),
            Remark::Redefined(message) => (message_topic(m, "redefine_procedure", 2), message),
        };
        self.notify(m, topic, Diagnostic::new(Severity::Warning, message).at(self.place.clone()))
    }

    fn end_input(&mut self, m: &mut Machine) -> Result<()> {
        if self.inputs.len() > 1 {
            self.inputs.pop().into_iter().for_each(|input| sources::close(m, &input));
            return Ok(());
        }
        for place in self.conditions.take_unclosed() {
            let message = "this :- if has no :- endif".into();
            let topic = message_topic(m, "unterminated_conditional", 0);
            self.notify(m, topic, Diagnostic::new(Severity::Error, message).at(place))?;
        }
        sources::finish(m, self)
    }

    fn next_initialization(&mut self, m: &mut Machine) -> Cell {
        let Some((goal, place)) = self.initializations.pop_front() else {
            sources::note_whole(m, *self.file);
            return m.atom("end");
        };
        self.place = place;
        let goal = m.load(&goal);
        m.compound("initialization", &[goal])
    }

    fn show_progress(&self, m: &mut Machine) {
        let Some(input) = self.inputs.last() else { return };
        let (file, done) = (m.atoms.shared_name(*input.file), input.position(m).bytes as u64);
        let elapsed = self.started.elapsed();
        show_progress(m, Some(Progress { file: &file, done, total: input.size, elapsed }));
    }
}

/// Takes one result of expansion. The task is `pause` unless it is a directive to run.
fn store_expanded(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let term = m.expect_nonvar(a[0])?;
    let named = m.expect_list(a[1])?.into_iter().filter_map(|binding| {
        let [name, variable] = m.unpack(binding, known::EQUAL)?;
        Some((variable, m.atoms.shared_name(name.as_atom()?)))
    });
    let named: Vec<_> = named.collect();
    let variables: Vec<(Cell, &str)> = named.iter().map(|(cell, name)| (*cell, &**name)).collect();
    let task = with_load(m, |load, m| {
        if let Some(goal) = directive_of(m, term) {
            return load.directive(m, goal, a[1]);
        } else if term == known::END_OF_FILE.cell() {
            load.inputs.last_mut().into_iter().for_each(|input| input.ended = true);
        } else if m.atom_or_string(term) != Some("begin_of_file") {
            let mut written = load.written(&variables);
            let term = written.take_place(m, term);
            if let Some(remark) = load.definitions.add(m, term, *load.module, &written)? {
                load.remark(m, remark)?;
            }
        }
        Ok(None)
    })?;
    let task = task.flatten().unwrap_or_else(|| m.atom("pause"));
    Ok(m.unify(a[2], task))
}

fn compile_aux_clauses(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (clauses, _) = m.strip_module(a[0], known::USER);
    let stored = with_load(m, |load, m| {
        let written = load.written(&[]);
        for (clause, module) in members(m, clauses, *load.module)? {
            match directive_of(m, clause) {
                Some(goal) => super::library::declare(m, goal, module)?,
                None => load.definitions.add_aside(m, clause, module, &written)?,
            }
        }
        Ok(())
    })?;
    stored.map(|()| true).ok_or_else(|| not_loading(m, "compile_aux_clauses"))
}
