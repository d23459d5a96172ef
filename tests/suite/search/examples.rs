//! The programs that docs/search.md and the playground teach with, a picture, and the progress line.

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
        ("bridge.pl", "17 minutes: [go(1,2),back(2),go(5,10),back(1),go(1,2)]\n"),
        ("route.pl", "[ashby,brook,elm,glen], 141 km\n"),
        ("grid.pl", "[2-4,2-3,2-2,3-1,4-1] costs 44\no o * E . . \no * ####. . \n"),
        ("sudoku.pl", "8 5 9  6 2 4  3 1 7\n7 3 1  8 9 5  4 6 2\n2 6 4  1 3 7  9 8 5\n"),
        ("orders.pl", "trusted(ada) by rule trust\n  paid_before(ada) is given\n"),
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
        output_of("grid.pl", goal)
            .lines()
            .eq(include_str!("../../../docs/five-barriers.svg").lines()),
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

#[cfg(feature = "cli")]
#[test]
fn a_slow_search_shows_its_progress_only_on_a_terminal() {
    let program = "slow(N, M) :- ( N == 0 -> sleep(1.05) ; true ), succ(N, M).";
    let folder = crate::support::Folder::with(&[("slow.pl", program)]);
    let errors = |setting: &str| {
        let goal = format!("{setting}, bfs(slow, 0, 2, _)");
        folder.run(&["slow.pl", "-g", &goal], "").stderr
    };
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(errors("true"), ""));
        assert_eq!(
            errors("set_prolog_flag('$progress_terminal', true)"),
            "\r\x1b[Ksearching: 2 states expanded, bound 1\r\x1b[K"
        );
    });
}
