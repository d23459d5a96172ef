//! The programs that docs/search.md teaches with, and its picture.

use std::path::Path;

use caprolog::{Access, Engine, Pair};

fn output_of(example: &str, goal: &str) -> String {
    let mut engine = Engine::builder().allow(Access::Files).capture_output().build();
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(example);
    let warnings = engine.consult_file(file).unwrap();
    assert!(warnings.is_empty(), "{example}: {warnings:?}");
    engine.query(goal).unwrap().next().expect(example).unwrap();
    engine.take_output()
}

#[test]
fn examples_find_the_known_solutions() {
    for (example, expected) in [
        ("goat.pl", "[a,b,b,b]\n[a,b,b,a]\n[b,b,b,b]\n"),
        ("jugs.pl", "[0-0,4-0,1-3,1-0,0-1,4-1,2-3]\n"),
        ("missionaries.pl", "bank(0,0,0)\n4 plans in all\n"),
        ("eight_puzzle.pl", "astar: 26 slides, 1,480 states expanded\nidastar: 26 slides"),
        ("route.pl", "[ashby,brook,elm,glen], 141 km\n"),
        ("grid.pl", "[2-4,2-3,2-2,3-1,4-1] costs 44\no o * E . . \no * ####. . \n"),
    ] {
        let output = output_of(example, "main");
        assert!(output.contains(expected), "{example} wrote\n{output}");
    }
}

#[test]
fn the_picture_in_the_docs_is_current() {
    let goal = "tmp_file(picture, File), picture(File), read_file_to_string(File, Svg, []), \
                delete_file(File), write(Svg)";
    assert!(
        output_of("grid.pl", goal).lines().eq(include_str!("../../docs/five-barriers.svg").lines()),
        "run: caprolog examples/grid.pl -g \"picture('docs/five-barriers.svg')\""
    );
}

#[test]
fn a_heuristic_may_be_written_in_rust() {
    let mut engine = Engine::new();
    let chessboard = |Pair(x, y): Pair<i64>, Pair(to_x, to_y): Pair<i64>| {
        10 * (x - to_x).abs().max((y - to_y).abs())
    };
    engine.define("chessboard", 3, chessboard).unwrap();
    let goal = "grid_path(0-0, 3-5, _, Cost, [heuristic(chessboard)])";
    let answer = engine.query(goal).unwrap().next().unwrap().unwrap();
    assert_eq!(answer.get::<i64>("Cost").unwrap(), 62);
}
