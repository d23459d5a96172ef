//! The host's own types as terms.

use std::collections::BTreeMap;

use caprolog::{Engine, Error, Term, from_term, to_term};
use serde::{Deserialize, Serialize};

use crate::support::{first, on_small_stack};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Dot,
    Circle(f64),
    Line(i8, i8),
    Framed { inner: Box<Shape> },
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "drawing", default)]
struct Drawing {
    #[serde(skip_serializing_if = "String::is_empty")]
    title: String,
    shapes: Vec<Shape>,
    owner: Option<Option<u128>>,
    tags: BTreeMap<char, (bool, ())>,
}

fn parse(text: &str) -> Term {
    first(&mut Engine::new(), format!("T = {text}")).get("T").unwrap()
}

#[test]
fn values_have_the_documented_shape_and_read_back() {
    let framed = Shape::Framed { inner: Box::new(Shape::Dot) };
    let full = Drawing {
        title: "A b".into(),
        shapes: vec![Shape::Circle(0.5), Shape::Line(-1, 2), framed],
        owner: Some(None),
        tags: [('k', (true, ()))].into(),
    };
    for (value, text) in [
        (full, "drawing('A b',[circle(0.5),line(-1,2),framed(dot)],some(none),[k-[true,[]]])"),
        (Drawing::default(), "drawing('$skipped',[],none,[])"),
    ] {
        assert_eq!(to_term(&value).unwrap().to_string(), text);
        assert_eq!(from_term::<Drawing>(&parse(text)).unwrap(), value);
    }
}

#[test]
fn a_struct_also_reads_from_pairs() {
    let drawing: Drawing = from_term(&parse("[shapes-[circle(1)], title-\"t\", other-_]")).unwrap();
    assert_eq!((drawing.title, drawing.shapes), ("t".into(), vec![Shape::Circle(1.0)]));
}

#[test]
fn a_term_of_another_shape_is_an_error() {
    for text in ["_", "7", "square", "dot(1)", "circle", "circle(a)", "line(1)", "line(1, 200)"] {
        assert!(matches!(from_term::<Shape>(&parse(text)), Err(Error::Convert(_))), "{text}");
    }
    for text in ["sketch(t, [], none, [])", "drawing(t, [], none, [], extra)"] {
        assert!(from_term::<Drawing>(&parse(text)).is_err(), "{text}");
    }
}

#[test]
fn a_deep_term_is_an_error_and_a_long_list_is_not() {
    on_small_stack(|| {
        let deep =
            (0..10_000).fold(Term::atom("dot"), |inner, _| Term::compound("framed", [inner]));
        assert!(matches!(from_term::<Shape>(&deep), Err(Error::Convert(_))));
        let allowed =
            (0..128).fold(Term::atom("dot"), |inner, _| Term::compound("framed", [inner]));
        assert!(from_term::<Shape>(&allowed).is_ok());
        assert_eq!(from_term::<Vec<u32>>(&Term::list(0..10_000)).unwrap().len(), 10_000);
    });
}
