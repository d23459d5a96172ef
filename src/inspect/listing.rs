//! `listing/0,1` and `portray_clause/1,2,3`.

use super::portray::{Style, portray, portray_with};
use super::properties::is_idle_hook;
use crate::builtins::{indicator_or_head, members};
use crate::compile::{Clause, PredId};
use crate::database::rules;
use crate::machine::{Builtin, Machine};
use crate::report::show;
use crate::stream::StreamId;
use crate::syntax::{WriteOptions, write_term};
use crate::term::{Atom, Cell, Functor, Result, Store, Terms, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("listing", &[], "Writes all the predicates of the module user.", |m, _| {
        for id in own_predicates(m, known::USER, |_| true) {
            if !is_idle_hook(m, id) && !m.name(m.world.database[id].functor.name()).starts_with('$')
            {
                list(m, id, known::USER)?;
            }
        }
        Ok(true)
    }),
    Builtin::det(
        "listing",
        &[":Spec"],
        "Writes the clauses of Name, Name/Arity or a list of these, with the source's variable names.",
        listing,
    ),
    Builtin::det(
        "portray_clause",
        &["+Clause"],
        "Writes Clause laid out over lines, so that it can be read back.",
        |m, a| portray_clause(m, m.world.streams.current_output, a[0], Cell::NIL),
    ),
    Builtin::det("portray_clause", &["+Stream", "+Clause"], "Like portray_clause/1.", |m, a| {
        let stream = m.output_stream(a[0])?;
        portray_clause(m, stream, a[1], Cell::NIL)
    }),
    Builtin::det(
        "portray_clause",
        &["+Stream", "+Clause", "+Options"],
        "Like portray_clause/2, with the options variable_names(Bindings), module(M), indent(N), quoted(Bool), max_depth(N) and spacing(Style).",
        |m, a| {
            let stream = m.output_stream(a[0])?;
            portray_clause(m, stream, a[1], a[2])
        },
    ),
];

fn portray_clause(m: &mut Machine, stream: StreamId, clause: Cell, options: Cell) -> Result<bool> {
    let (mut module, mut names) = (known::USER, Vec::new());
    for option in m.expect_list(options)? {
        if let Some([name]) = m.unpack_named(option, "module") {
            module = m.expect_atom(name)?;
        } else if let Some([bindings]) = m.unpack_named(option, "variable_names") {
            for binding in m.expect_list(bindings)? {
                let parts = m.unpack(binding, known::EQUAL);
                let [name, variable] =
                    parts.ok_or_else(|| m.expected("variable_assignment", binding))?;
                let name = m.expect_atom(name)?;
                names.extend(variable.is_var().then(|| (variable, m.name(name).to_owned())));
            }
        }
    }
    let text = portray_with(
        m,
        clause,
        &Style { module, names: &names, numbervars: true, stream },
        options,
    )?;
    m.put_text(stream, &text).map(|()| true)
}

fn listing(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let viewer = m.module();
    for (spec, module) in members(m, a[0], viewer)? {
        let found = matching(m, spec, module)?;
        if found.is_empty() {
            return Err(m.existence_error("procedure", spec));
        }
        found.into_iter().try_for_each(|id| list(m, id, module))?;
    }
    Ok(true)
}

fn own_predicates(m: &Machine, module: Atom, wanted: impl Fn(Functor) -> bool) -> Vec<PredId> {
    let is_wanted = |&id: &PredId| {
        let predicate = &m.world.database[id];
        let is_own = predicate.module == module && predicate.imported().is_none();
        is_own
            && predicate.is_defined()
            && !m.world.database.is_out_of_sight(id)
            && wanted(predicate.functor)
    };
    m.world.database.ids().filter(is_wanted).collect()
}

/// Those that the module can call, or else those that any of the program's modules has.
fn matching(m: &mut Machine, spec: Cell, module: Atom) -> Result<Vec<PredId>> {
    let visible = visible(m, spec, module)?;
    if !visible.is_empty() || module != known::USER {
        return Ok(visible);
    }
    let open = m.unpack(spec, known::SLASH).filter(|[_, arity]| arity.is_var());
    let (name, arity) = match open.map_or(spec, |[name, _]| name).as_atom() {
        Some(name) => (name, None),
        None => indicator_or_head(m, spec, module).map(|it| (it.1.name(), Some(it.1.arity())))?,
    };
    let fits = |&id: &PredId| {
        let predicate = &m.world.database[id];
        let is_named = predicate.functor.name() == name
            && arity.is_none_or(|it| it == predicate.functor.arity());
        is_named && predicate.is_defined() && m.is_of_program(id)
    };
    Ok(m.world.database.ids().filter(fits).collect())
}

/// The module's own predicates that fit, or else those that it can call.
fn visible(m: &mut Machine, spec: Cell, module: Atom) -> Result<Vec<PredId>> {
    const COMMON_ARITIES: usize = 10;
    let open = m.unpack(spec, known::SLASH).filter(|[_, arity]| arity.is_var());
    let Some(name) = open.map_or(spec, |[name, _]| name).as_atom() else {
        let (module, functor) = indicator_or_head(m, spec, module)?;
        return Ok(m.lookup(module, functor)?.into_iter().collect());
    };
    let mut found = own_predicates(m, module, |it| it.name() == name);
    found.sort_by_key(|&id| m.world.database[id].functor.arity());
    if found.is_empty() {
        for arity in 0..=COMMON_ARITIES {
            found.extend(m.lookup(module, Functor::new(name, arity))?);
        }
    }
    Ok(found)
}

fn list(m: &mut Machine, id: PredId, viewer: Atom) -> Result<()> {
    let output = m.world.streams.current_output;
    let header = header(m, id, viewer)?;
    m.put_text(output, &header)?;
    let home = m.world.database[id].module;
    if m.world.database.visible(viewer, m.world.database[id].functor) != Some(id)
        && m.is_of_program(id)
    {
        m.put_text(output, &format!("% In module {}:\n", show(m, home.cell())))?;
    }
    let (module, of_rules) = (m.world.database[id].module, m.world.database[id].of_rules);
    let clauses: Vec<Clause> = m.world.database[id].clauses().cloned().collect();
    for clause in &clauses {
        m.check_limits()?;
        let text = Store::scratch(m, |m| {
            let mut term = clause.load(m);
            let written = clause.origin().and_then(|it| it.names).unwrap_or_default();
            let named = m.variables(term).into_iter().zip(written.split_whitespace());
            let named: Vec<_> = named.filter(|it| it.1 != "_").collect();
            if of_rules {
                term = rules::written(m, term);
            }
            let names: Vec<_> = named.iter().map(|it| (m.resolve(it.0), it.1.to_owned())).collect();
            portray(m, term, &Style { module, names: &names, numbervars: false, stream: output })
        })?;
        m.put_text(output, &text)?;
    }
    m.put_text(output, "\n")
}

/// The declarations of a predicate, and a blank line if it has any.
fn header(m: &mut Machine, id: PredId, viewer: Atom) -> Result<String> {
    let (module, functor) = (m.world.database[id].module, m.world.database[id].functor);
    let written = |m: &Machine, term| {
        let mut text = String::new();
        write_term(&m.store, &m.world.operators, &WriteOptions::writeq(), term, &mut text)
            .map(|()| text)
    };
    let mut name = m.indicator(functor);
    if module != viewer && !m.world.database.modules.is_system(module) {
        name = m.structure(known::COLON, &[module.cell(), name]);
    }
    let name = written(m, name)?;
    let predicate = &m.world.database[id];
    if !predicate.has_clauses() {
        return Ok(format!("%   {name} is built in.\n"));
    }
    let declared = [
        (if m.world.database.is_local(id) { "thread_local" } else { "dynamic" }, predicate.dynamic),
        ("table", predicate.tabled),
        ("multifile", predicate.multifile),
        ("module_transparent", predicate.transparent),
    ];
    let mut text: String =
        declared.iter().filter(|it| it.1).map(|it| format!(":- {} {name}.\n", it.0)).collect();
    if let Some(specs) = predicate.meta().map(Vec::from) {
        let head = m.callable(functor.name(), &specs);
        text += &format!(":- meta_predicate {}.\n", written(m, head)?);
    }
    Ok(if text.is_empty() { text } else { text + "\n" })
}
