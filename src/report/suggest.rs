//! What may have been meant by a name that is not known.

use super::show::{show, show_predicate};
use crate::database::bundled::{self, EXPORTS};
use crate::machine::Machine;
use crate::term::{Atom, Functor, known};

const MOST: usize = 4;
/// No one types a longer name, and comparing takes the product of the lengths.
const LONGEST: usize = 80;

/// How many slips lead from one name to the other, if that is few.
fn distance(typed: &str, name: &str) -> Option<usize> {
    if typed.len() > LONGEST || typed.len().abs_diff(name.len()) > 3 {
        return None;
    }
    let bare = |text: &str| text.replace('_', "").to_lowercase();
    let allowed = match typed.chars().count() {
        0..=2 => 0,
        3..=6 => 1,
        _ => 2,
    };
    let slips = strsim::osa_distance(&bare(typed), &bare(name));
    (slips <= allowed).then(|| slips + strsim::osa_distance(typed, name))
}

/// Lines, each after a newline, that may explain why `module` has no such predicate.
pub(crate) fn hints(m: &mut Machine, module: Atom, functor: Functor) -> String {
    let (name, arity) = (m.atoms.shared_name(functor.name()), functor.arity());
    if let Some(export) = bundled::exports(&name, arity).iter().find(|it| !it.library().is_part()) {
        let library = export.library().name;
        return format!(
            "\nhint: library({library}) has it; add :- use_module(library({library}))."
        );
    }
    if let Some(feature) = bundled::feature_for_predicate(&name, arity) {
        return format!("\nhint: it needs the Cargo feature `{feature}`, which this build lacks");
    }
    if let Some(feature) = bundled::absent_predicate(&name) {
        return format!("\nhint: caprolog has no {feature}");
    }
    if matches!((&*name, arity), (":-", 1 | 2) | ("-->" | "=>", 2) | ("?-", 1)) {
        return "\nhint: a clause or a directive cannot be run as a goal; \
                put it in a file, or type [user]. first"
            .into();
    }
    if matches!((&*name, arity), ("exit" | "quit", 0)) {
        return "\nhint: halt/0 ends the program".into();
    }
    let mut text = String::new();
    let elsewhere = m.world.database.ids().map(|id| &m.world.database[id]).find(|it| {
        it.functor == functor && it.clause_count() > 0 && !m.world.database.is_library(it.module)
    });
    if let Some(home) = elsewhere.map(|it| it.module).filter(|&home| home != module) {
        let shown = show(m, home.cell());
        text = match m.world.database.modules.is_exported(home, functor) {
            true => format!("\nhint: module {shown} exports it, but it is not imported here"),
            false => format!("\nhint: module {shown} defines it, but does not export it"),
        };
    }
    let near = near_predicates(m, module, &name, Some(arity));
    if !near.is_empty() {
        text += &format!("\nhint: did you mean {}?", near.join(" or "));
    }
    text
}

/// The best matches: other arities of the name first, and the program's own before the rest.
pub(crate) fn near_predicates(
    m: &mut Machine,
    module: Atom,
    name: &str,
    arity: Option<usize>,
) -> Vec<String> {
    let in_sight = m.world.database.ids().filter(|&id| !m.world.database.is_out_of_sight(id));
    let visible = in_sight.map(|id| &m.world.database[id]).filter(|it| {
        [module, known::USER, known::SYSTEM].contains(&it.module)
            && (it.is_defined() || it.imported().is_some())
    });
    let visible = visible
        .map(|it| (m.name(it.functor.name()), it.functor.arity(), it.module == known::SYSTEM));
    let bundled = EXPORTS.iter().filter(|it| it.autoloads).map(|it| (it.name, it.arity, true));
    let mut ranked: Vec<_> = visible
        .chain(bundled)
        .filter(|&(other, its_arity, _)| {
            !other.starts_with('$') && (other, Some(its_arity)) != (name, arity)
        })
        .filter_map(|(other, its_arity, is_bundled)| {
            let slips = distance(name, other)?;
            let misfits = arity.is_some_and(|it| it != its_arity);
            // Two differences at once are plausible only for the program's own predicates.
            let rank = (slips > 0, misfits, is_bundled);
            (rank != (true, true, true)).then(|| (rank, slips, other.to_owned(), its_arity))
        })
        .collect();
    ranked.sort();
    let best = ranked.first().map(|it| it.0);
    ranked.retain(|it| Some(it.0) == best || !it.0.1 && !it.0.2);
    let mut shown: Vec<String> = Vec::new();
    for (.., other, its_arity) in ranked {
        let functor = Functor::new(m.atoms.intern(&other), its_arity);
        let text = show_predicate(m, known::USER, functor);
        if shown.len() < MOST && !shown.contains(&text) {
            shown.push(text);
        }
    }
    shown
}

pub(crate) fn library_hint(typed: &str) -> String {
    let ranked = bundled::library_names().filter_map(|name| Some((distance(typed, name)?, name)));
    ranked
        .min()
        .map(|(_, name)| format!("\nhint: did you mean library({name})?"))
        .unwrap_or_default()
}
