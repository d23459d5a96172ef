//! Terms as messages show them.

use crate::machine::Machine;
use crate::syntax::{WriteOptions, is_symbol, write_term};
use crate::term::{Atom, Cell, Functor, Result, Throw, known};

/// A term as a message shows it: quoted, and shortened if it is large.
pub(crate) fn show(m: &Machine, term: Cell) -> String {
    const LONGEST: usize = 400;
    let mut options = WriteOptions::writeq();
    (options.spacing, options.max_depth) = (true, 12);
    options.max_bytes = Some(LONGEST * char::MAX_LEN_UTF8);
    options.anonymous = true;
    let mut text = String::new();
    let written =
        write_term(&m.store, &m.operators_of(*m.world.source_module), &options, term, &mut text);
    if let Some((cut, _)) = text.char_indices().nth(LONGEST) {
        text.replace_range(cut.., "...");
    } else if written.is_err() {
        text.push_str("...");
    }
    text
}

/// `rule NAME`, for the predicates that rules are compiled to, which are `$rule NAME NUMBER`.
pub(super) fn rule_named_in(name: &str) -> Option<&str> {
    Some(name.strip_prefix('$').filter(|it| it.starts_with("rule "))?.rsplit_once(' ')?.0)
}

/// `name/arity`, qualified unless the module is `user` or `system`; or a rule, by its name.
pub(crate) fn show_predicate(m: &Machine, module: Atom, functor: Functor) -> String {
    if let Some(rule) = rule_named_in(m.name(functor.name())) {
        return rule.to_owned();
    }
    let name = show(m, functor.name().cell());
    let (open, close) = if name.starts_with(is_symbol) { ("(", ")") } else { ("", "") };
    let plain = format!("{open}{name}{close}/{}", functor.arity());
    match module {
        known::USER | known::SYSTEM => plain,
        _ => format!("{}:{plain}", show(m, module.cell())),
    }
}

/// The exception term of an error. A limit or a stop is passed on.
pub(crate) fn ball_of(m: &mut Machine, thrown: Throw) -> Result<Cell> {
    match thrown {
        Throw::Ball(ball) => Ok(ball),
        Throw::Error(formal) => {
            let context = m.new_var();
            Ok(m.structure(known::ERROR, &[formal, context]))
        }
        _ => Err(thrown),
    }
}
