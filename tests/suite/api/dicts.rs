//! Dicts between Rust and Prolog.

use std::collections::{BTreeMap, HashMap};

use caprolog::{Engine, Error, Term, View};

#[test]
fn maps_go_in_and_come_out() {
    let mut engine = Engine::new();
    engine.define("total", 2, |stock: HashMap<String, i64>| stock.values().sum::<i64>()).unwrap();
    let query = engine.prepare("More = Stock.put(oats, Stock.hay), total(More, Sum)").unwrap();
    let stock = HashMap::from([("salt", 1), ("hay", 20)]);
    let answer = engine.query(query.bind("Stock", stock)).unwrap().next().unwrap().unwrap();
    let more: BTreeMap<String, u8> = answer.get("More").unwrap();
    assert_eq!(Vec::from_iter(more), [("hay".into(), 20), ("oats".into(), 20), ("salt".into(), 1)]);
    assert_eq!(answer.get::<i64>("Sum").unwrap(), 41);
    assert!(matches!(answer.get::<HashMap<String, u8>>("Sum"), Err(Error::Convert(_))));
}

#[test]
fn a_dict_has_a_view_and_the_last_of_equal_keys() {
    let dict = Term::dict(Term::atom("t"), [("b", 1), ("a", 2), ("b", 3)]);
    assert_eq!(dict.to_string(), "t{a:2,b:3}");
    let View::Dict(tag, entries) = dict.view() else { panic!("{dict}") };
    assert_eq!(format!("{tag} {entries:?}"), "t [(a, 2), (b, 3)]");
}

#[test]
fn a_parameter_is_never_taken_for_functional_notation() {
    let mut engine = Engine::new();
    let query = engine.prepare("X = t{a: Value}.a").unwrap();
    let value = Term::compound("$dot", [Term::atom("a"), Term::atom("b")]);
    let answer = engine.query(query.bind("Value", &value)).unwrap().next().unwrap().unwrap();
    assert_eq!(answer.get::<Term>("X").unwrap(), value);
}

#[test]
fn the_standard_has_no_dicts() {
    let mut engine = Engine::builder().iso(true).build();
    for text in ["X = t{a: 1}", "X = f(Y.a)", "X = {|string||a|}"] {
        assert!(matches!(engine.query(text), Err(Error::Syntax(_))), "{text}");
    }
}

#[cfg(feature = "serde")]
#[test]
fn structs_pass_through_json_as_dicts() {
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Pen {
        name: String,
        keepers: Vec<Option<String>>,
        next: Option<Box<Pen>>,
        feed: BTreeMap<String, f64>,
    }
    let inner = Pen { name: "null".into(), keepers: vec![], next: None, feed: BTreeMap::new() };
    let (keepers, feed) = (vec![None, Some("none".into())], [("hay".into(), 0.5)].into());
    let pen = Pen { name: "é".into(), keepers, next: Some(inner.into()), feed };

    let mut engine = Engine::new();
    let query =
        engine.prepare("atom_json_dict(Text, In, []), atom_json_dict(Text, Out, [])").unwrap();
    let query = query.bind("In", caprolog::to_dict(&pen).unwrap());
    let out: Term = engine.query(query).unwrap().next().unwrap().unwrap().get("Out").unwrap();
    assert_eq!(caprolog::from_term::<Pen>(&out).unwrap(), pen);
    assert!(caprolog::to_dict(&[1]).is_err());
    assert!(caprolog::to_dict(&BTreeMap::from([(u64::MAX, 1)])).is_err());
}
