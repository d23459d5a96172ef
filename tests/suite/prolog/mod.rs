//! Runs the Prolog tests in `tests/prolog`, each file in a process and a folder of its own.

mod reports;

use std::path::PathBuf;
use std::sync::Mutex;

use crate::support::{Folder, assert_none, project_files};

#[test]
fn prolog_tests_pass() {
    run_all("run_tests");
}

#[test]
fn prolog_tests_pass_with_a_collection_at_every_call() {
    run_all("set_prolog_flag('$gc_stress', true), run_tests");
}

#[test]
#[cfg(feature = "native")]
fn prolog_tests_pass_with_everything_in_native_code() {
    run_all("set_prolog_flag(native, always), run_tests");
}

fn run_all(goal: &str) {
    let files = project_files("tests/prolog/*/*.plt");
    assert!(!files.is_empty());
    let queue = Mutex::new(files);
    let next = || queue.lock().unwrap().pop();
    let work = || std::iter::from_fn(next).filter_map(|file| run(file, goal)).collect::<Vec<_>>();
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        assert_none(workers.into_iter().flat_map(|worker| worker.join().unwrap()));
    });
}

/// The report of a file that does not pass.
fn run(file: PathBuf, goal: &str) -> Option<String> {
    let path = file.to_string_lossy();
    let mut args = vec![&*path, "--time-limit", "300", "-g", goal];
    if file.parent()?.ends_with("iso") {
        args.push("--iso");
    }
    let run = Folder::with(&[]).run(&args, "");
    (run.status != Some(0))
        .then(|| format!("{path}: {:?}\n{}{}", run.status, run.stdout, run.stderr))
}
