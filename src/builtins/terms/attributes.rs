//! Attributed variables. Their attributes form a chain, `att(Module, Value, More)`.

use crate::machine::{Builtin, Machine};
use crate::term::{ATTRIBUTED, Cell, CellSet, Result, Tag, Terms, known};

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("put_attr", &["+Variable", "+Module", "+Value"],
        "Gives Variable an attribute. Binding it then calls Module:attr_unify_hook(Value, Other).", put),
    Builtin::det("get_attr", &["?Variable", "+Module", "-Value"], "Variable has this attribute.", get),
    Builtin::det("del_attr", &["?Variable", "+Module"], "Removes an attribute, if Variable has it.", delete),
    Builtin::det("get_attrs", &["?Variable", "-Attributes"], "All attributes, as att(Module, Value, More).", |m, a| {
        let attributes = m.attributes(a[0]);
        Ok(a[0].is(Tag::AttVar) && m.unify(a[1], attributes))
    }),
    Builtin::det("put_attrs", &["+Variable", "+Attributes"], "Replaces all attributes.", |m, a| {
        expect_variable(m, a[0])?;
        m.set_attributes(a[0], a[1]);
        Ok(true)
    }),
    Builtin::det("del_attrs", &["?Variable"], "Removes all attributes.", |m, a| {
        m.set_attributes(a[0], Cell::NIL);
        Ok(true)
    }),
    Builtin::det("term_attvars", &["@Term", "-Variables"],
        "The attributed variables in Term, and in their attributes.", attributed_variables),
    Builtin::det("$watch_attributes", &["-Marker"], "From now on, notes the variables that get attributes.", |m, a| {
        let outer = m.cells()[ATTRIBUTED];
        let marker = m.cons(Cell::NIL, outer);
        m.assign(ATTRIBUTED, marker);
        Ok(m.unify(a[0], marker))
    }),
    Builtin::det("$attributed_since", &["+Marker", "-Variables"], "Ends that, and gives those that still have them.", attributed_since),
];

fn expect_variable(m: &mut Machine, term: Cell) -> Result<()> {
    if term.is_var() { Ok(()) } else { Err(m.uninstantiation_error(term)) }
}

/// The links of a variable's chain. `put_attrs/2` can make one that is cyclic.
fn links(m: &Machine, variable: Cell) -> impl Iterator<Item = [Cell; 3]> {
    let first = m.unpack(m.attributes(variable), known::ATT);
    std::iter::successors(first, |&[_, _, more]| m.unpack(more, known::ATT)).take(m.cells().len())
}

fn get(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.expect_atom(a[1])?;
    let link = links(m, a[0]).find(|link| link[0] == a[1]);
    Ok(link.is_some_and(|[_, value, _]| m.unify(a[2], value)))
}

/// Builds the chain anew, since a copy of the variable may share the old one.
fn replace(m: &mut Machine, variable: Cell, module: Cell, value: Option<Cell>) -> Result<bool> {
    m.expect_atom(module)?;
    let mut attributes: smallvec::SmallVec<[[Cell; 3]; 4]> = links(m, variable).collect();
    match (attributes.iter().position(|link| link[0] == module), value) {
        (Some(at), Some(value)) => attributes[at][1] = value,
        (Some(at), None) => _ = attributes.remove(at),
        (None, Some(value)) => attributes.push([module, value, Cell::NIL]),
        (None, None) => return Ok(true),
    }
    let link = |more: Cell, &[module, value, _]: &[Cell; 3]| {
        m.structure(known::ATT, &[module, value, more])
    };
    let chain = attributes.iter().rfold(Cell::NIL, link);
    m.set_attributes(variable, chain);
    Ok(true)
}

fn put(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    expect_variable(m, a[0])?;
    replace(m, a[0], a[1], Some(a[2]))
}

fn delete(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    replace(m, a[0], a[1], None)
}

fn attributed_variables(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (mut found, mut seen) = (Vec::new(), CellSet::default());
    let mut walk = m.walk(&a[0]);
    while let Some(term) = walk.next() {
        if term.is(Tag::AttVar) && seen.insert(m, term) {
            found.push(term);
            walk.enter_attributes(term);
        }
    }
    drop(walk);
    let list = m.list(&found);
    Ok(m.unify(a[1], list))
}

fn attributed_since(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[0].is(Tag::List) {
        return Err(m.expected("list", a[0]));
    }
    let (noted, _) = m.list_items(m.cells()[ATTRIBUTED]);
    let outer = m.skip_list(a[0]).0;
    let own = noted[..noted.len().saturating_sub(outer)].iter().map(|&it| m.resolve(it));
    let mut found: Vec<Cell> = own.filter(|it| it.is(Tag::AttVar)).collect();
    // A copy gets its attributes without being noted.
    let mut at = a[0].index();
    while let Some(&cell) = m.cells().get(at) {
        found.extend((cell == Cell::new(Tag::AttVar, at)).then_some(cell));
        at += 1 + if cell.is(Tag::Blob) { cell.index() } else { 0 };
    }
    found.sort_unstable_by_key(|it| it.index());
    found.dedup();
    if outer == 1 {
        m.assign(ATTRIBUTED, Cell::NIL);
    }
    let found = m.list(&found);
    Ok(m.unify(a[1], found))
}
