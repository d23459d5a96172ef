//! The prompt, through a pseudo-terminal.

use std::io::Write;
use std::process::Command;

use rexpect::reader::Options;
use rexpect::session::{PtySession, spawn_with_options};

use crate::support::Folder;

const FAMILY: &str = "parent(ada, bo).\nparent(bo, cy).\nparent(bo, di).
grandparent(A, C) :- parent(A, B), parent(B, C).\n";

/// The editor turns bracketed paste on when it is ready for keys.
const READY: &str = "\x1b[?2004h";
const UP: &str = "\x1b[A";

struct Screen(PtySession);

impl Screen {
    fn start(folder: &Folder) -> Screen {
        let mut command = folder.command(&["family.pl"]);
        command.env("NO_COLOR", "1");
        Screen::of(command)
    }

    fn of(mut command: Command) -> Screen {
        if command.get_envs().all(|(name, _)| name != "TERM") {
            command.env("TERM", "xterm");
        }
        Screen(spawn_with_options(command, Options::new().timeout_ms(Some(30_000))).unwrap())
    }

    /// Waits for the editor, and then types.
    #[track_caller]
    fn enter(&mut self, keys: &str) -> &mut Screen {
        self.shows(READY).press(keys)
    }

    fn press(&mut self, keys: &str) -> &mut Screen {
        self.0.send(keys).and_then(|_| self.0.flush()).unwrap();
        self
    }

    fn press_bad_byte(&mut self) -> &mut Screen {
        self.0.process().get_file_handle().unwrap().write_all(b"\xff").unwrap();
        self
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Screen {
        self.0.exp_string(&text.replace('\n', "\r\n")).unwrap();
        self
    }

    /// Returns what is printed after Ctrl-D.
    fn quit(&mut self) -> String {
        self.enter("\x04").0.exp_eof().unwrap()
    }
}

fn folder() -> Folder {
    Folder::with(&[("family.pl", FAMILY), ("notes/old goats.txt", "")])
}

#[test]
fn one_key_decides_on_more_answers() {
    let folder = folder();
    let mut screen = Screen::start(&folder);
    screen.enter("between(1, 9, N).\r").shows("N = 1 ").press(";").shows(";\nN = 2 ");
    screen.press(" ").shows(";\nN = 3 ").press("n").shows(";\nN = 4 ");
    screen.press("?").shows("all the answers").press("\r").shows(".\n\n");
    screen.enter("between(1, 3, N).\r").shows("N = 1 ").press("a").shows(";\nN = 2 ;\nN = 3.\n\n");
    screen.enter("numlist(1, 300, L) ; true.\r").shows("...] ").press("w").shows("299, 300] ");
    screen.press(".").enter("parent(ada, C).\r").shows("C = bo.\n\n").quit();
}

#[test]
fn errors_and_ctrl_c_keep_the_program() {
    let folder = folder();
    let mut screen = Screen::start(&folder);
    screen.enter("foo(.\r").shows("syntax error");
    screen.enter("half typed\x03");
    screen.enter("X is 6 * 7, print(X), nl, catch((repeat, fail), _, true).\r").shows("42\n");
    screen.press("\x03").shows("interrupted");
    screen.enter("read(_).\r").enter("\x03").shows("interrupted");
    screen.enter("grandparent(ada, di).\r").shows("true").quit();
}

#[test]
fn a_query_of_several_lines_is_one_entry_of_the_next_run() {
    let folder = folder();
    let mut screen = Screen::start(&folder);
    screen.enter("X is 6\r").shows("ends with a full stop").press("* 7.\r").shows("X = 42.").quit();
    Screen::start(&folder).enter(UP).press("\r").shows("X = 42.").quit();
}

#[test]
fn tab_completes() {
    let folder = folder();
    let mut screen = Screen::start(&folder);
    screen.enter("grandp\tWho, cy).\r").shows("Who = ada").press("\r");
    screen.enter("Number = 3, numli\t1, Nu\t, L).\r").shows("L = [1, 2, 3].");
    screen.enter("atom_\t").shows("atom_length/2").press("\x03");
    screen.enter("use_module(library(dcg/bas\t)).\r").shows("true.");
    screen.enter("[fam\t].\r").shows("true.");
    screen.enter("F = 'no\told\t'.\r").shows("F = 'notes/old goats.txt'.").quit();
}

#[test]
fn clauses_are_typed_after_user_and_explained_before() {
    let folder = folder();
    let mut screen = Screen::start(&folder);
    screen.enter("kid(K) :- parent(_, K).\r").shows("type [user].");
    screen.enter("likes(bo, hay).\r").shows("assertz(Fact)");
    screen.enter("[user].\r").enter("kid(K) :-\r").enter("parent(ada, K).\r").enter("\x04");
    screen.enter("kid(K).\r").shows("K = bo.");
    screen.enter("write('Name? '), read(N).\r").enter("ed.\r").shows("N = ed.").quit();
}

#[test]
fn pasted_text_runs_query_by_query() {
    let folder = folder();
    let mut screen = Screen::start(&folder);
    let text = "[user].\nage(bo, 7).\nend_of_file.\n?- age(bo,\n\tA).\nB is 2 + 3.";
    screen.enter(&format!("\x1b[200~{text}\x1b[201~\r")).shows("A = 7.").shows("B = 5.");
    screen.enter("C is 1 + 1.\rD is 2 + 2.\r").shows("C = 2.").shows("D = 4.").quit();
}

#[test]
fn make_loads_what_changed() {
    let folder = folder();
    let mut screen = Screen::start(&folder);
    screen.enter("parent(ada, C).\r").shows("C = bo.");
    folder.write("family.pl", "parent(ada, eve).\nkin(X) :- cousin(X).\n");
    screen.enter("make.\r").shows("cousin/1");
    screen.enter("parent(ada, C).\r").shows("C = eve.").quit();
}

#[test]
fn the_tracer_takes_single_keys() {
    let folder = folder();
    let mut screen = Screen::start(&folder);
    screen.enter("trace, grandparent(ada, Who).\r").shows("Call:").shows("grandparent(ada, ");
    screen.shows("? ").press("c").shows("Call:").shows("parent(ada, ");
    screen.shows("? ").press("s").shows("Exit:").shows("parent(ada, bo)");
    screen.shows("? ").press("l").shows("Who = cy ").press("\r").quit();
}

#[test]
fn colours_are_on_unless_refused() {
    let folder = folder();
    let mut command = folder.command(&[]);
    command.env_remove("NO_COLOR").env_remove("CLICOLOR");
    let mut screen = Screen::of(command);
    screen.enter("f(X)").shows("\x1b[36mX\x1b[0m\x1b[1m\x1b[4m)").press("\x03").quit();

    let mut plain = Screen::start(&folder);
    plain.enter("foo(X, .\rfail.\r\x04");
    let text = plain.0.exp_eof().unwrap();
    assert!(text.contains("false.") && !text.contains("\x1b[0m"), "{text:?}");
}

#[test]
fn a_slow_load_shows_its_progress() {
    let folder = folder();
    let facts: String = (0..5000).map(|n| format!("n({n}).\n")).collect();
    folder.write("family.pl", format!(":- sleep(1.1).\n{facts}"));
    Screen::start(&folder).shows("Loading ").shows("family.pl").quit();
}

#[test]
fn a_byte_that_is_not_utf8_costs_only_its_line() {
    let folder = folder();
    let mut screen = Screen::start(&folder);
    screen.enter("X = caf").press_bad_byte().shows("not UTF-8").enter("read(X).\r").enter("caf");
    screen.press_bad_byte().shows("not UTF-8").enter("tea.\r").shows("X = tea.").quit();
}

#[test]
fn ctrl_c_before_the_prompt_leads_to_it() {
    let folder = folder();
    folder.write("endless.pl", "here.\n:- writeln(busy), repeat, fail.\n");
    let goal = "assertz(here), writeln(busy), repeat, fail";
    for args in [&["-i", "-g", goal, "-g", "halt"][..], &["endless.pl", "endless.pl"]] {
        let mut screen = Screen::of(folder.command(args));
        screen.shows("busy\n").press("\x03").shows("interrupted");
        screen.enter("here.\r").shows("true").quit();
    }
}

#[test]
fn a_plain_terminal_shows_each_prompt_once() {
    let folder = folder();
    for (term, option) in [("dumb", "-O"), ("xterm", "--no-tty")] {
        let mut command = folder.command(&["-q", option]);
        command.env("TERM", term).env("NO_COLOR", "1");
        let mut screen = Screen::of(command);
        screen.shows("?- ").press("write('Name? '),\n").shows("|    ").press("read(N).\n");
        screen.shows("Name? ").press("ed.\n");
        let between = screen.0.exp_string("N = ed.").unwrap();
        assert!(!between.contains(['?', '\x1b']), "{between:?}");
        screen.shows("?- ").press("half(\n").shows("|    ").press("\x03");
        screen.shows("?- ").press("read(_).\n").shows("|: ").press("\x03").shows("interrupted");
        screen.shows("?- ").press("X = caf").press_bad_byte().press(".\n");
        screen.shows("0xFF").press("X = 1.\n").shows("X = 1.\n\n?- ");
        screen.press("\x04").0.exp_eof().unwrap();
    }
}

#[test]
fn no_tty_takes_a_line_for_a_key() {
    let folder = folder();
    let mut screen = Screen::of(folder.command(&["--no-tty"]));
    screen.shows("?- ").press("between(1, 9, N).\n").shows("N = 1 ").press(" ;\n");
    screen.shows("N = 2 ").press("\n").shows("?- ");
    screen.press("get_single_char(C).\nyes\n").shows("C = 121.");
    screen.shows("?- ").press("\x04").0.exp_eof().unwrap();
}

#[test]
fn a_log_of_the_session_has_no_escape_codes() {
    let folder = folder();
    for line in ["\"$0\" | tee log", "\"$0\" 2>&1 | tee log"] {
        let mut command = Command::new("sh");
        command.args(["-c", line, env!("CARGO_BIN_EXE_caprolog")]).current_dir(folder.path());
        let mut screen = Screen::of(command);
        screen.shows("?- ").press("between(1, 2, N).\n").shows("N = 1 ").press(";\n");
        screen.shows("N = 2.").shows("?- ").press("\x04").0.exp_eof().unwrap();
        let log = std::fs::read_to_string(folder.path().join("log")).unwrap();
        assert!(log.contains("?- N = 1 ;\nN = 2.\n\n?- ") && !log.contains('\x1b'), "{log:?}");
    }
}

#[test]
fn an_alarm_ends_a_wait_for_the_keyboard() {
    let folder = folder();
    let mut screen = Screen::start(&folder);
    for wait in ["read(_)", "get_single_char(_)"] {
        screen.enter(&format!("catch((alarm(0.05, throw(late), _), {wait}), E, true).\r"));
        screen.shows("E = late.");
        screen.enter(&format!("catch(call_with_time_limit(0.05, {wait}), E, true).\r"));
        screen.shows("E = time_limit_exceeded.");
    }
    screen.enter("alarm(0.05, (_X is 6*7, print(_X), nl), _), alarm(99, true, _), read(N).\r");
    screen.shows("42\n").press("ed.\n").shows("N = ed.").quit();
}

#[test]
fn a_signal_ends_the_editor_and_keeps_open_files() {
    let folder = folder();
    let mut screen = Screen::start(&folder);
    screen.enter("open(log, write, S), write(S, kept), shell('(sleep 0.3; kill $PPID) &').\r");
    screen.0.exp_eof().unwrap();
    assert_eq!(std::fs::read_to_string(folder.path().join("log")).unwrap(), "kept");
}

#[test]
fn a_flag_sets_how_deep_answers_are_shown() {
    let folder = folder();
    let mut screen = Screen::start(&folder);
    screen.enter("set_prolog_flag(answer_write_options, [max_depth(0)]).\r").shows("true.");
    screen.enter("numlist(1, 300, L).\r").shows("299, 300].");
    screen.enter("set_prolog_flag(answer_write_options, [max_depth(3)]).\r").shows("true.");
    screen.enter("numlist(1, 9, L).\r").shows("|...]").quit();
}

#[test]
fn the_prompt_shows_its_mode_and_module_and_remembers_answers() {
    let folder = folder();
    folder.write(
        "farm.pl",
        ":- module(farm, []).\n%!  weight(-Kilos) is det.\n%   Of the goat.\nweight(60).\n",
    );
    let mut screen = Screen::start(&folder);
    screen.enter("use_module(farm), module(farm), debug.\r").shows("[debug] farm: ?- ");
    screen.press("weight(W).\r").shows("W = 60.").enter("Twice is 2 * $W.\r").shows("Twice = 120.");
    screen.enter("module(user), nodebug, help(weight).\r").shows("Of the goat.");
    screen.enter("set_prolog_flag(editor, echo), edit(weight).\r").shows("+4 ").shows("farm.pl\n");
    screen.enter("cd(notes), pwd, ls.\r").shows("notes/\n% old goats.txt");
    screen.enter("edti(weight).\r").shows("did you mean edit/1?");
    assert!(!screen.quit().contains("assertz"));
}
