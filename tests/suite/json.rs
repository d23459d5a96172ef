//! JSON at the edges: input in pieces, great depth, the memory limit, and the manual's script.

use std::io::Read;

use caprolog::{Engine, Term};

use crate::support::on_small_stack;

fn value(engine: &mut Engine, query: &str) -> String {
    let answer = engine.query(query).unwrap().next().expect(query).unwrap();
    answer.get::<Term>("X").unwrap().to_string()
}

/// Gives a few bytes at a time, and fails where a pipe would wait.
struct Trickle(&'static [u8], usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        if self.0.is_empty() {
            return Err(std::io::Error::other("read past the last value"));
        }
        self.0.read(&mut buffer[..self.1])
    }
}

#[test]
fn values_read_alike_in_pieces_of_any_size() {
    let text = r#"{"é": [true, null, -12.5e1, "a\"\u00e9\ud83d\ude00"]} 1234 false "€""#;
    for size in 1..8 {
        let mut engine = Engine::builder().input(Trickle(text.as_bytes(), size)).build();
        let query =
            "length(X, 4), maplist([V]>>json_read_dict(user_input, V, [default_tag(t)]), X)";
        assert_eq!(
            value(&mut engine, query),
            r#"[t{é:[true,null,-125.0,"a\"é😀"]},1234,false,"€"]"#
        );
    }
}

#[test]
fn only_memory_bounds_the_depth() {
    on_small_stack(|| {
        let query = "format(string(_In), '~*c~*c', [100000, 0'[, 100000, 0']]), atom_json_dict(_In, _Deep, []), \
                     atom_json_dict(_Out, _Deep, [width(0)]), atom_json_dict(_Out, _Deep, []), atom_length(_Out, X)";
        assert_eq!(value(&mut Engine::new(), query), "399998");

        let endless = std::io::repeat(b'[');
        let mut engine = Engine::builder().memory_limit(8 << 20).input(endless).build();
        let query = "catch(json_read_dict(user_input, _), error(X, _), true)";
        assert_eq!(value(&mut engine, query), "resource_error(memory)");
    });
}

#[test]
fn earlier_values_do_not_fill_a_small_engine() {
    let line = format!("{:?}\n", vec![7; 20_000]);
    let input = std::io::Cursor::new(line.repeat(25));
    let mut engine = Engine::builder().memory_limit(3 << 20).input(input).build();
    let program = "count(N0, N) :- json_read(user_input, Value, [end_of_file(end)]), \
                   ( Value == end -> N = N0 ; N1 is N0 + 1, count(N1, N) ).";
    engine.consult_str("count.pl", program).unwrap();
    assert_eq!(value(&mut engine, "count(0, X)"), "25");
}

#[cfg(feature = "cli")]
#[test]
fn the_reporting_script_does_what_the_manual_shows() {
    let folder = crate::support::Folder::with(&[]);
    let path = |name| format!("{}/examples/{name}", env!("CARGO_MANIFEST_DIR"));
    let run = folder.run(
        &[&path("report.pl"), "--", &path("sales.csv"), &path("products.json"), "totals.json"],
        "",
    );
    let totals = folder.run(&["-g", "read_file_to_string('totals.json', S, []), write(S)"], "");
    let shown = format!("totals.json\n{}$ cat totals.json\n{}```", run.stdout, totals.stdout);
    assert!(run.stdout.contains("123.90"), "{}", run.stderr);
    assert!(include_str!("../../docs/dicts-json.md").contains(&shown), "{shown}");
}

#[cfg(feature = "cli")]
#[test]
fn the_reporting_script_reads_what_spreadsheets_save() {
    let path = |name| format!("{}/examples/{name}", env!("CARGO_MANIFEST_DIR"));
    for (sales, shown) in [
        ("\u{feff}\"Product\";\"Count\"\r\nhay;2\r\n;\r\n", "13.00"),
        ("product\tcount\nhay\t2\n", "13.00"),
        ("product|count\nhay|2\n", "column"),
    ] {
        let run = crate::support::Folder::with(&[("sales.csv", sales)])
            .run(&[&path("report.pl"), "--", "sales.csv", &path("products.json"), "out.json"], "");
        assert!(run.stdout.contains(shown) || run.stderr.contains(shown), "{run:?}");
    }
}
