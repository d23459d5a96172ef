//! A command that is still running: its output, its pipes, and the signals that it is sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Folder, check};

const PROGRAM: &str = "
spin :- repeat, fail.
lines(Out, Count) :- forall(between(1, Count, N), format(Out, '~d~n', [N])).
ready :- writeln(ready).
caught(Signal) :- writeln(caught(Signal)).
leave(_) :- halt(3).
";

struct Running {
    child: Child,
    output: BufReader<ChildStdout>,
    /// Dropping it calls off the kill that ends a test which hangs.
    _watchdog: Sender<()>,
}

impl Running {
    fn goal(folder: &Folder, goal: &str) -> Running {
        Running::of(folder.command(&["program.pl", "-g", goal]))
    }

    fn of(mut command: Command) -> Running {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (pid, (watchdog, ended)) = (Pid::from_child(&child), mpsc::channel());
        std::thread::spawn(move || {
            if ended.recv_timeout(Duration::from_secs(60)) == Err(RecvTimeoutError::Timeout) {
                let _ = kill_process(pid, Signal::KILL);
            }
        });
        Running { output: BufReader::new(child.stdout.take().unwrap()), child, _watchdog: watchdog }
    }

    #[track_caller]
    fn prints(&mut self, expected: &str) -> &mut Running {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        assert_eq!(line.trim_end(), expected);
        self
    }

    fn send(&mut self, signal: Signal) -> &mut Running {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self
    }

    fn enter(&mut self, text: &str) -> &mut Running {
        self.child.stdin.as_ref().unwrap().write_all(text.as_bytes()).unwrap();
        self
    }

    /// Leaves the input open, and the output unread.
    fn wait(&mut self) -> ExitStatus {
        let _input = self.child.stdin.take();
        self.child.wait().unwrap()
    }

    fn rest(&mut self) -> String {
        let mut text = String::new();
        self.output.read_to_string(&mut text).unwrap();
        self.child.stderr.take().unwrap().read_to_string(&mut text).unwrap();
        text
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn folder() -> Folder {
    Folder::with(&[("program.pl", PROGRAM)])
}

fn numbers(count: usize) -> String {
    (1..=count).map(|it| format!("{it}\n")).collect()
}

fn file(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_pipe_sees_output_while_the_program_runs() {
    let folder = folder();
    let mut run = Running::goal(&folder, "lines(user_output, 100), write(half), spin");
    for line in numbers(100).lines() {
        run.prints(line);
    }
    run.output.read_exact(&mut [0; 4]).unwrap();
}

#[test]
fn output_and_files_survive_a_signal() {
    let waits = ["spin", "sleep(100)", "read(user_input, _)", "shell('exec sleep 100')"];
    for (signal, wait) in [Signal::TERM, Signal::HUP, Signal::INT, Signal::TERM].iter().zip(waits) {
        if *signal == Signal::HUP && !cfg!(target_os = "linux") {
            continue;
        }
        let folder = folder();
        let goal = format!(
            "at_halt(writeln(hook)), open(log, write, Log), lines(Log, 50), \
             call_cleanup((ready, lines(user_output, 50), catch({wait}, _, true)), writeln(cleanup))"
        );
        let mut run = Running::goal(&folder, &goal);
        run.prints("ready");
        for line in numbers(50).lines() {
            run.prints(line);
        }
        // As `timeout` does.
        run.send(*signal).send(*signal);
        assert_eq!(run.wait().signal(), Some(signal.as_raw()), "{wait}");
        assert!(run.rest().lines().all(|it| it == "cleanup" || it == "hook"), "{wait}");
        assert_eq!(file(&folder, "log"), numbers(50), "{wait}");
    }
}

#[test]
fn lines_written_just_before_a_signal_arrive() {
    let folder = folder();
    let goal = "at_halt(writeln(hook)), lines(user_output, 500), shell('kill $PPID'), spin";
    let run = folder.run(&["program.pl", "-g", goal], "");
    assert_eq!((run.status, run.stdout, run.stderr), (None, numbers(500) + "hook\n", "".into()));
}

#[test]
fn a_signal_runs_cleanups_where_nothing_else_is_at_stake() {
    for wait in ["spin", "sleep(100)", "read(user_input, _)", "shell('exec sleep 100')"] {
        let folder = folder();
        let goal = format!("call_cleanup((ready, {wait}), writeln(cleanup))");
        let mut run = Running::goal(&folder, &goal);
        run.prints("ready");
        std::thread::sleep(Duration::from_secs(1));
        run.send(Signal::TERM).prints("cleanup");
    }
}

#[test]
fn a_signal_leaves_no_temporary_folder() {
    let folder = folder();
    let goal = "setenv('TMPDIR', '.'), tmp_file(a, Name), make_directory(Name), ready, spin";
    let mut run = Running::goal(&folder, goal);
    run.prints("ready").send(Signal::TERM).wait();
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn output_is_shown_before_the_wait_for_a_lock() {
    let folder = folder();
    let open = "open(log, write, _, [lock(write)])";
    let mut run = Running::goal(&folder, &format!("{open}, lines(user_output, 50), {open}"));
    for line in numbers(50).lines() {
        run.prints(line);
    }
}

#[test]
fn a_reader_that_has_stalled_does_not_hold_up_a_signal() {
    let folder = folder();
    let goal = "open(log, write, Log), lines(Log, 3), ready, lines(user_output, inf)";
    let mut run = Running::goal(&folder, goal);
    run.prints("ready");
    std::thread::sleep(Duration::from_millis(500));
    assert_eq!(run.send(Signal::TERM).wait().signal(), Some(Signal::TERM.as_raw()));
    assert_eq!(file(&folder, "log"), numbers(3));
}

#[test]
fn a_second_signal_ends_a_hook_that_hangs() {
    let folder = folder();
    let mut run = Running::goal(&folder, "at_halt((writeln(hook), spin)), ready, spin");
    run.prints("ready").send(Signal::TERM).prints("hook");
    std::thread::sleep(Duration::from_millis(600));
    assert_eq!(run.send(Signal::TERM).wait().signal(), Some(Signal::TERM.as_raw()));
}

#[test]
fn a_signal_that_the_parent_ignores_stays_ignored() {
    let folder = folder();
    let goal = "at_halt(true), on_signal(usr1, _, leave), ready, spin";
    let mut command = Command::new("sh");
    command.args(["-c", "trap '' HUP; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_caprolog")]);
    command.args(["program.pl", "-g", goal]).current_dir(folder.path());
    let mut run = Running::of(command);
    run.prints("ready").send(Signal::HUP);
    assert_eq!(run.send(Signal::USR1).wait().code(), Some(3));
}

#[test]
fn no_signals_leaves_them_alone() {
    let goal = "at_halt(writeln(hook)), shell('kill $PPID'), spin";
    let run = folder().run(&["--no-signals", "program.pl", "-g", goal], "");
    assert_eq!((run.status, run.stdout.as_str()), (None, ""));
}

#[test]
fn a_handler_runs_and_the_wait_goes_on() {
    let folder = folder();
    let goal = "on_signal(term, _, caught), ready, read(A), writeln(A), get_char(_), \
                get_char(B), writeln(B), read_string(user_input, _, C), writeln(C)";
    let mut run = Running::goal(&folder, goal);
    run.prints("ready").enter("f(a, ").send(Signal::TERM).prints("caught(term)");
    run.enter("b).\n").prints("f(a,b)").send(Signal::TERM).prints("caught(term)");
    run.enter("cde").prints("c").send(Signal::TERM).prints("caught(term)").enter("f");
    drop(run.child.stdin.take());
    assert_eq!(run.prints("def").wait().code(), Some(0));
}

#[test]
fn handlers_halt_throw_and_are_put_back() {
    let folder = folder();
    for wait in ["spin", "sleep(100)", "read(_)", "consult(user)"] {
        let mut run = Running::goal(&folder, &format!("on_signal(int, _, leave), ready, {wait}"));
        assert_eq!(run.prints("ready").send(Signal::INT).wait().code(), Some(3), "{wait}");
    }
    let goal = "on_signal(usr1, Old, throw), on_signal(hup, _, ignore), \
                catch((ready, spin), error(signal(Name, _), _), true), \
                on_signal(usr1, _, Old), writeln(Name), spin";
    let mut run = Running::goal(&folder, goal);
    run.prints("ready").send(Signal::HUP).send(Signal::USR1).prints("usr1");
    assert_eq!(run.send(Signal::USR1).wait().signal(), Some(Signal::USR1.as_raw()));
}

#[test]
fn handlers_and_alarms_run_between_piped_queries() {
    let folder = folder();
    let mut run = Running::of(folder.command(&["program.pl"]));
    run.enter("on_signal(usr2, _, caught).\n").prints("true.").prints("");
    run.enter("X = ").send(Signal::USR2).prints("caught(usr2)");
    run.enter("1.\n").prints("X = 1.").prints("");
    run.enter("alarm(0.05, halt(4), _).\n");
    assert_eq!(run.wait().code(), Some(4));
}

#[test]
fn on_signal_checks_its_arguments() {
    let queries = "on_signal(int, A, m:h), on_signal('SIGINT', B, B), current_signal(int, C, D).
        catch(on_signal(goat, _, h), error(E, _), true).
        catch(on_signal(kill, _, h), error(E, _), true).
        catch(on_signal(int, _, f(x)), error(E, _), true).
        catch(on_signal(_, _, h), error(E, _), true).";
    let answers = [
        "A = default,\nB = D, D = m:h,\nC = 2",
        "E = domain_error(signal, goat).",
        "E = permission_error(handle, signal, kill).",
        "E = type_error(signal_handler, f(x)).",
        "E = instantiation_error.",
    ];
    let run = folder().run(&[], queries);
    assert!(answers.iter().all(|it| run.stdout.contains(it)), "{run:#?}");
    check(&[("on_signal(int, _, ignore)", "throws permission_error(access,capability,signals)")]);
}

#[test]
fn a_closed_standard_error_skips_no_work() {
    let folder = folder();
    let goal = "read(_), lines(user_error, 9), print_message(warning, format(a, [])), ready";
    let mut run = Running::goal(&folder, goal);
    drop(run.child.stderr.take());
    assert_eq!(run.enter("go.\n").prints("ready").wait().code(), Some(0));
}
