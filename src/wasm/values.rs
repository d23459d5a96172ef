//! Terms as JavaScript's values, and back. Neither way recurses.

use js_sys::{Array, BigInt, Map, Number, Reflect};
use wasm_bindgen::{JsCast, JsValue};

use super::records::{Result, record, thrown, type_error};
use crate::{Term, View};

/// JavaScript's values share nothing, so a small term can stand for more than a page can hold.
const MOST_VALUES: usize = 1 << 23;
/// So many bytes of text count as a value.
const TEXT_UNIT: usize = 32;

const KEYS: &str = "the keys of a Map must be strings or small integers";

/// Where a finished value goes.
enum Place {
    End(Array),
    Key(Map, JsValue),
}

pub(super) fn to_js(term: &Term) -> Result<JsValue> {
    let (result, mut spent) = (Array::new(), 0);
    let mut pending = vec![(term, Place::End(result.clone()))];
    while let Some((term, place)) = pending.pop() {
        let (view, waiting) = (term.view(), pending.len());
        spent += match &view {
            View::Atom(text) | View::String(text) | View::Compound(text, _) => text.len(),
            View::BigInteger(digits) => digits.len(),
            _ => 0,
        } / TEXT_UNIT;
        let value = match view {
            View::List(items) => array_of(items.into_iter(), &mut pending),
            View::Compound(name, args) => {
                record([("name", name.into()), ("args", array_of(args.iter(), &mut pending))])
            }
            View::Dict(_, entries) => {
                let map = Map::new();
                for (key, value) in entries.into_iter().rev() {
                    pending.push((value, Place::Key(map.clone(), atomic(key.view())?)));
                }
                map.into()
            }
            View::Rational(numerator, denominator) => record([
                ("numerator", atomic(numerator.view())?),
                ("denominator", atomic(denominator.view())?),
            ]),
            other => atomic(other)?,
        };
        spent += pending.len() - waiting;
        if spent > MOST_VALUES {
            return Err(js_sys::RangeError::new("the term is too large for JavaScript").into());
        }
        match place {
            Place::End(array) => _ = array.push(&value),
            Place::Key(map, key) => _ = map.set(&key, &value),
        }
    }
    Ok(result.get(0))
}

/// An array that is filled as the items are taken from `pending`.
fn array_of<'a>(
    items: impl DoubleEndedIterator<Item = &'a Term>,
    pending: &mut Vec<(&'a Term, Place)>,
) -> JsValue {
    let array = Array::new();
    pending.extend(items.rev().map(|item| (item, Place::End(array.clone()))));
    array.into()
}

fn atomic(view: View) -> Result<JsValue> {
    Ok(match view {
        View::Var(name) => record([("variable", name.into())]),
        View::Atom(text) | View::String(text) => text.into(),
        View::Integer(value) if value.unsigned_abs() < 1 << 53 => (value as f64).into(),
        View::Integer(value) => value.into(),
        View::BigInteger(digits) => BigInt::new(&digits.into())?.into(),
        View::Float(value) => value.into(),
        _ => return Err(type_error("the term has no value in JavaScript")),
    })
}

enum Work {
    Convert(JsValue),
    /// Makes the term of an object from the last terms that were made.
    Finish(JsValue, Shape, usize),
}

enum Shape {
    List,
    Compound(String),
    Dict(Vec<Term>),
}

/// A part that occurs twice is converted once.
pub(super) fn from_js(value: JsValue) -> Result<Term> {
    // Each object that has been met, and once it is finished its position in `finished`.
    let (met, mut finished) = (Map::new(), Vec::<Term>::new());
    let (mut work, mut made) = (vec![Work::Convert(value)], Vec::new());
    while let Some(next) = work.pop() {
        match next {
            Work::Convert(value) if !value.is_object() => made.push(primitive(&value)?),
            Work::Convert(object) if met.has(&object) => {
                let position = met.get(&object).as_f64();
                let position = position.ok_or_else(|| type_error("the value is cyclic"))?;
                made.push(finished[position as usize].clone());
            }
            Work::Convert(object) => {
                let Some((shape, parts)) = parts_of(&object)? else {
                    made.push(leaf(&object)?);
                    continue;
                };
                if parts.length() as usize + work.len() + made.len() > MOST_VALUES {
                    return Err(js_sys::RangeError::new("the value is too large").into());
                }
                met.set(&object, &JsValue::NULL);
                work.push(Work::Finish(object, shape, made.len()));
                work.extend(parts.iter().rev().map(Work::Convert));
            }
            Work::Finish(object, shape, start) => {
                let parts = made.drain(start..);
                let term = match shape {
                    Shape::List => Term::list(parts),
                    Shape::Compound(name) => Term::compound(name, parts),
                    Shape::Dict(keys) => {
                        Term::try_dict(Term::var("_"), keys.into_iter().zip(parts))
                            .map_err(|_| type_error(KEYS))?
                    }
                };
                met.set(&object, &finished.len().into());
                finished.push(term.clone());
                made.push(term);
            }
        }
    }
    Ok(made.swap_remove(0))
}

fn field(object: &JsValue, name: &str) -> Result<JsValue> {
    Reflect::get(object, &name.into())
}

fn parts_of(object: &JsValue) -> Result<Option<(Shape, Array)>> {
    if let Some(array) = object.dyn_ref::<Array>() {
        return Ok(Some((Shape::List, array.clone())));
    } else if let Some(map) = object.dyn_ref::<Map>() {
        let keys =
            Array::from(&map.keys()).iter().map(|key| primitive(&key)).collect::<Result<_>>();
        let keys = keys.map_err(|_| type_error(KEYS))?;
        return Ok(Some((Shape::Dict(keys), Array::from(&map.values()))));
    }
    let name = field(object, "name")?.as_string();
    Ok(name.map(Shape::Compound).zip(field(object, "args")?.dyn_into().ok()))
}

fn leaf(object: &JsValue) -> Result<Term> {
    const SHAPES: &str = "an array, a Map, {name, args}, {numerator, denominator} or {variable}";
    let parts = [field(object, "numerator")?, field(object, "denominator")?];
    match field(object, "variable")?.as_string() {
        Some(name) => Ok(Term::var(name)),
        None if parts.iter().any(JsValue::is_undefined) => {
            Err(type_error(&format!("an object must be {SHAPES}")))
        }
        None => Term::rational(&primitive(&parts[0])?, &primitive(&parts[1])?).map_err(thrown),
    }
}

fn primitive(value: &JsValue) -> Result<Term> {
    if let Some(number) = value.as_f64() {
        Ok(if Number::is_safe_integer(value) { Term::from(number as i64) } else { number.into() })
    } else if let Some(text) = value.as_string() {
        Ok(Term::atom(text))
    } else if let Some(truth) = value.as_bool() {
        Ok(Term::atom(truth.to_string()))
    } else if value.is_null() {
        Ok(Term::atom("null"))
    } else if let Some(integer) = value.dyn_ref::<BigInt>() {
        Term::integer(&String::from(integer.to_string(10)?)).map_err(thrown)
    } else {
        Err(type_error(&format!("{value:?} has no term in Prolog")))
    }
}
