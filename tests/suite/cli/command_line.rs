//! The binary's arguments, exit statuses and piped toplevel.

use std::io::Read;
use std::process::Stdio;

use crate::support::{Folder, assert_none};

const ARGV: &str = "current_prolog_flag(argv, A), writeq(A)";

fn folder() -> Folder {
    Folder::with(&[
        ("herd.pl", "goat(billy). goat(nanny).\nbleat :- write(meh).\n"),
        ("farm.pro", "barn(red).\n"),
        ("broken.pl", "before.\noops :- (.\nafter.\n:- write(loaded).\n"),
        (
            "tool",
            "#!/usr/bin/env caprolog\n:- initialization(main, main).\nmain(A) :- writeq(A).\n",
        ),
        ("report.pl", "main(A) :- writeq(A).\n:- initialization( % now\n (true, main), main).\n"),
        ("outer.pl", ":- include(outer).\n:- include('report').\n"),
        (
            "plain.pl",
            "% :- initialization(main, main).\n:- initialization(atom_concat(a, main, _)).\n\
             p :- initialization(main, main).\n:- initialization(p(a, main)).\np(_, _).\n",
        ),
        ("sloppy.pl", "lonely(X).\n:- write(loaded).\n"),
        ("unlucky.pl", ":- initialization(main, main).\nmain :- fail.\n"),
        ("deep.pl", "sink(N) :- M is N + 1, sink(M), write(N).\n"),
    ])
}

/// Each row has the arguments, the status, all the output, and a piece of the messages.
#[track_caller]
fn check_runs(rows: &[(&[&str], i32, &str, &str)]) {
    let folder = folder();
    assert_none(rows.iter().filter_map(|&(args, status, stdout, stderr)| {
        let run = folder.run(args, "");
        let says =
            if stderr.is_empty() { run.stderr.is_empty() } else { run.stderr.contains(stderr) };
        (run.status != Some(status) || run.stdout != stdout || !says)
            .then(|| format!("{args:?}: {run:#?}"))
    }));
}

#[track_caller]
fn check_answers(args: &[&str], rows: &[(&str, &str)]) {
    let folder = folder();
    assert_none(rows.iter().filter_map(|&(input, expected)| {
        let run = folder.run(args, input);
        (run.stdout != format!("{expected}\n\n")).then(|| format!("{input}\n{expected}\n{run:#?}"))
    }));
}

#[test]
fn words_are_files_until_the_arguments_start() {
    check_runs(&[
        (&["herd", "-g", "bleat."], 0, "meh", ""),
        (&["-g", "bleat", "herd.pl", "-g", "barn(C), write(C)", "farm.pro"], 0, "mehred", ""),
        (&["-g", ARGV, "herd.pl", "farm", "-g", "x.pl"], 0, "[farm,'-g','x.pl']", ""),
        (&["-g", ARGV, "herd.pl", "--", "x.pl", "--"], 0, "['x.pl',--]", ""),
        (&["-g", ARGV, "--", "herd.pl"], 0, "['herd.pl']", ""),
        (&["-g", ARGV, "herd.pl", "-5", "é"], 0, "['-5',é]", ""),
        (&["tool", "--help", "herd.pl"], 0, "['--help','herd.pl']", ""),
        (&["-q", "-O", "-f", "none", "-s", "herd.pl", "-g", "bleat", "-t", "halt"], 0, "meh", ""),
        (&["-f", "herd.pl", "--stack-limit=1g", "-t", "bleat"], 0, "meh", ""),
        (&["--iso", "-g", "writeq(\"a\")"], 0, "[97]", ""),
    ]);
}

#[test]
fn a_script_gets_every_word_after_its_name() {
    check_runs(&[
        (&["report.pl", "-t", "2", "sales.csv"], 0, "['-t','2','sales.csv']", ""),
        (&["report", "--top=2", "herd.pl", "--help"], 0, "['--top=2','herd.pl','--help']", ""),
        (&["report.pl", "--", "-g", "--"], 0, "['-g',--]", ""),
        (&["herd.pl", "-g", "bleat", "report.pl", "-g"], 0, "meh['-g']", ""),
        (&["outer.pl", "-q"], 0, "['-q']", "outer.pl"),
        (&["plain.pl", "-g", ARGV], 0, "[]", ""),
        (&["plain.pl", "--top=2"], 2, "", "--top"),
        (&["-l", "report.pl", "-g", "main([by, hand])"], 0, "[by,hand]", ""),
        (&["-l", "report.pl"], 0, "", ""),
    ]);
}

#[test]
fn a_main_goal_is_found_in_a_long_or_wide_file() {
    let folder = folder();
    let program = ":- initialization(main, main).\nmain(A) :- writeq(A).\n";
    folder.write("long.pl", " ".repeat((1 << 15) - 8) + program);
    let wide = format!("\u{feff}{program}");
    folder.write("wide.pl", wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for file in ["long.pl", "wide.pl"] {
        assert_eq!(folder.run(&[file, "-q"], "").stdout, "['-q']", "{file}");
    }
}

#[test]
fn a_bad_byte_spoils_only_its_query() {
    let folder = folder();
    folder.write("input", b"A = 1.\nB = f('\xe9 \xe9'), B = caf\xe9.\n% caf\xe9\nC = 3.\n");
    let input = std::fs::File::open(folder.path().join("input")).unwrap();
    let output = folder.command(&[]).stdin(input).output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(1), &b"A = 1.\n\nC = 3.\n\n"[..]));
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("0xE9").count(), 1);
}

#[test]
fn exit_statuses() {
    check_runs(&[
        (&["-g", "fail", "-g", "write(no)"], 1, "", "failed"),
        (&["-t", "fail"], 1, "", "failed"),
        (&["-g", "undefined", "-g", "write(no)"], 1, "", "neither true nor false"),
        (&["-g", "undefined, call_delays(undefined, _)"], 1, "", "neither true nor false"),
        (&["-g", "call_delays(undefined, _), undefined"], 1, "", "neither true nor false"),
        (
            &["-g", "call_delays(undefined, _), garbage_collect, call_delays(undefined, _)"],
            0,
            "",
            "",
        ),
        (&["unlucky.pl"], 1, "", "failed"),
        (&["-g", "atom_length(_, _)"], 2, "", "atom_length/2"),
        (&["-g", "throw(oops)"], 2, "", "oops"),
        (&["-g", "foo("], 2, "", "syntax error"),
        (&["-g", "write(bye), halt(7)"], 7, "bye", ""),
        (&["absent.pl", "-g", "write(ran)"], 1, "ran", "absent.pl"),
        (&["broken.pl", "-g", "before, after"], 1, "loaded", "broken.pl:2"),
        (&["broken.pl", "-g", "halt"], 1, "loaded", "broken.pl:2"),
        (&["broken.pl", "-g", "halt(0)"], 0, "loaded", "broken.pl:2"),
        (&["broken.pl", "--on-error=print"], 0, "loaded", "broken.pl:2"),
        (&["broken.pl", "--on-error=halt", "-g", "write(ran)"], 1, "", "broken.pl:2"),
        (&["sloppy.pl"], 0, "loaded", "sloppy.pl:1"),
        (&["sloppy.pl", "--on-warning=status"], 1, "loaded", "sloppy.pl:1"),
        (&["sloppy.pl", "--on-warning=status", "--on-error=print"], 1, "loaded", "sloppy.pl:1"),
        (&["sloppy.pl", "--on-warning=halt"], 1, "", "sloppy.pl:1"),
        (&["--on-warning=shrug"], 2, "", "--on-warning"),
        (&["--answers", "0"], 2, "", "--answers"),
        (&["--memory-limit", "lots"], 2, "", "512m"),
        (&["--time-limit", "nan"], 2, "", "seconds"),
        (&["--time-limit", "0.05", "-g", "catch((repeat, fail), _, true)"], 2, "", "time limit"),
        (&["deep.pl", "--memory-limit", "8m", "-g", "sink(0)"], 2, "", "sink/1"),
        (&["--stats", "-g", "true"], 0, "", "inferences per second"),
    ]);
}

#[test]
fn answers_can_be_pasted_back() {
    check_answers(
        &[],
        &[
            ("X = f(1, \"s\", 'A b'), _Hidden = 2.", "X = f(1, \"s\", 'A b')."),
            ("X = Y, Y = Z.", "X = Y, Y = Z."),
            ("X = 1, Y = 1.", "X = Y, Y = 1."),
            ("X = Y, Z = f(X).", "X = Y,\nZ = f(Y)."),
            ("X = f(_, _A, Y).", "X = f(_, _A, Y)."),
            ("length(L, 2), M = [_A|L].", "L = [_B, _C],\nM = [_A, _B, _C]."),
            ("X = (a :- b), Y = (a, b), Z = (-).", "X = (a:-b),\nY = (a, b),\nZ = (-)."),
            ("X = # .", "X = # ."),
            ("X = f(X), Y = g(X).", "X = f(X),\nY = g(X)."),
            ("X = [a|X].", "X = [a|X]."),
            ("_C = f(_C), X = g(_C).", "X = g(_S1), % where\n    _S1 = f(_S1)."),
            ("dif(X, a), freeze(Y, writeln(a)).", "dif(X, a),\nfreeze(Y, writeln(a))."),
            ("?- write(hi).", "hi\ntrue."),
            ("write(hi), fail.", "hi\nfalse."),
        ],
    );
}

#[test]
fn piped_queries_print_as_many_answers_as_asked() {
    check_answers(&["herd.pl"], &[("goat(G).", "G = billy .")]);
    check_answers(&["--answers", "2"], &[("between(1, 9, N).", "N = 1 ;\nN = 2 .")]);
    check_answers(
        &["herd.pl", "--answers", "all"],
        &[
            ("goat(G).", "G = billy ;\nG = nanny."),
            ("goat(G), G \\== nanny.", "G = billy ;\nfalse."),
        ],
    );
}

#[test]
fn piped_queries_share_their_input_with_the_program() {
    check_answers(
        &[],
        &[
            ("read(X).\nhello.\nY = 1.\n", "X = hello.\n\nY = 1."),
            ("read_line_to_string(user_input, S).\r\na line\r\n", "S = \"a line\"."),
            ("get_single_char(C).\na", "C = 97."),
            ("\u{feff}X = é.", "X = é."),
            ("[user].\nkid(k).\nend_of_file.\nkid(K).\n", "true.\n\nK = k."),
        ],
    );
}

#[test]
fn the_piped_toplevel_survives_errors() {
    let run = folder().run(&["herd.pl"], "foo(.\n\nX is 1 / 0.\na :- b.\nbleat.\nunfinished");
    assert_eq!((run.status, run.stdout.as_str()), (Some(1), "meh\ntrue.\n\n"));
    for piece in ["user_input:1:", "zero", "[user]", "user_input:6:"] {
        assert!(run.stderr.contains(piece), "{piece}: {}", run.stderr);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = folder();
    let mut command = folder.piped(&["-g", "repeat, catch(writeln(y), _, true), fail"], "");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(141), vec![]));
}

#[cfg(target_os = "linux")]
#[test]
fn lost_output_is_reported() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = folder().piped(&["-g", "write(lost), halt(0)"], "").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("output was lost"));
}

#[test]
fn files_are_flushed_at_halt() {
    let folder = folder();
    folder.run(&["-g", "open('out.txt', write, S), write(S, kept), halt"], "");
    assert_eq!(std::fs::read_to_string(folder.path().join("out.txt")).unwrap(), "kept");
}

#[test]
fn shell_completions_name_the_options() {
    assert!(folder().run(&["--completions", "bash"], "").stdout.contains("--memory-limit"));
}
