//! Walks the tables of built-ins, so that a new one cannot forget to declare the access it needs.

use std::fs;

use super::assembly::every_builtin;
use super::{Engine, Error, Term};
use crate::database::bundled;

fn call(name: &str, args: Vec<Term>) -> Term {
    if args.is_empty() { Term::atom(name) } else { Term::compound(name, args) }
}

#[test]
fn a_declared_need_is_enforced_however_the_call_is_made() {
    let mut engine = Engine::new();
    let ways = ["G", "system:G", "\\+ \\+ G", "assertz((p :- G)), call_cleanup(p, abolish(p/0))"];
    let ways = ways.map(|text| engine.prepare(text).unwrap());
    let guarded: Vec<_> = every_builtin(&mut engine.runner().machine)
        .into_iter()
        .filter(|it| it.needs.is_some())
        .collect();
    assert!(guarded.len() > 20);
    for (builtin, way) in guarded.into_iter().flat_map(|it| ways.iter().map(move |way| (it, way))) {
        let goal = call(builtin.name, vec![Term::var("_"); builtin.args.len()]);
        let outcome = engine.query(way.bind("G", &goal)).unwrap().next();
        let refused = matches!(&outcome, Some(Err(error @ Error::Exception(ball)))
            if ball.to_string().starts_with("error(permission_error(")
                && error.to_string().contains("permission"));
        assert!(refused, "{goal}: {outcome:?}");
    }
}

#[test]
fn a_pipe_needs_more_than_the_grant_for_files() {
    let mut engine = Engine::builder().allow(crate::Access::Files).build();
    for goal in
        ["open(pipe(exit), read, _)", "tell(pipe(exit))", "process_create(path(sh), [], [])"]
    {
        let outcome = engine.query(goal).unwrap().next();
        let refused = matches!(&outcome, Some(Err(Error::Exception(ball)))
            if ball.to_string().starts_with("error(permission_error("));
        assert!(refused, "{goal}: {outcome:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_needs_no_grant_for_files() {
    let mut engine = Engine::builder().allow(crate::Access::Process).build();
    let goal = "open(pipe('echo a.'), read, S), read(S, a), close(S), \
        see(pipe('echo b.')), read(b), seen, \
        catch((open(pipe, read, _), fail), error(permission_error(access, _, _), _), true)";
    let outcome = engine.query(goal).unwrap().next();
    assert!(matches!(outcome, Some(Ok(_))), "{outcome:?}");
}

/// Gives each unguarded predicate a file, a new path, a command and a variable's name, in every
/// position, and looks for any trace of them having been used.
#[test]
fn nothing_else_reaches_the_host() {
    const SECRET: &str = "canary_secret";
    let folder = tempfile::tempdir().unwrap();
    let (file, absent) = (folder.path().join("present.pl"), folder.path().join("absent"));
    let contents = format!(":- write({SECRET}).\n{SECRET}.\n");
    fs::write(&file, &contents).unwrap();
    let (file_name, absent_name) = (file.to_str().unwrap(), absent.to_str().unwrap());
    let command = format!("echo > {absent_name}");
    let variable = std::env::var("PATH").unwrap();
    let here = std::env::current_dir().unwrap();
    let secrets = [SECRET, &variable, here.to_str().unwrap()];

    let mut engine = Engine::builder().capture_output().inference_limit(5000).build();
    engine.runner().machine.world.streams.set_standard_error(Box::new(std::io::sink()));
    // Loaded once here, and not again in each fork.
    for library in bundled::LIBRARIES {
        let goal = format!("catch(use_module(library({}), []), _, true)", library.name);
        engine.query(&*goal).unwrap().next();
    }
    let in_rust = every_builtin(&mut engine.runner().machine)
        .into_iter()
        .filter(|it| it.needs.is_none())
        .map(|it| ("user", it.name, it.args.len()));
    // Errors are caught, since putting them into words would take most of the time.
    let trial = engine.prepare("catch(_G, _Ball, true), write(user_output, _G-_Ball)").unwrap();
    for (module, name, arity) in in_rust.chain(bundled::exports_by_module()) {
        let mut engine = engine.fork();
        let probes = [file_name, absent_name, &command, "PATH"];
        let fillers = [Term::var("X"), Term::NIL, Term::atom("write")];
        for (position, probe) in (0..arity).flat_map(|at| probes.map(|probe| (at, probe))) {
            for filler in &fillers {
                let mut args = vec![filler.clone(); arity];
                args[position] = Term::atom(probe);
                let goal = call(":", vec![Term::atom(module), call(name, args)]);
                engine.query(trial.bind("_G", &goal)).unwrap().next();
                let seen = engine.take_output();
                assert!(!secrets.iter().any(|secret| seen.contains(secret)), "{goal}: {seen}");
            }
        }
        let untouched =
            !absent.exists() && fs::read_to_string(&file).is_ok_and(|it| it == contents);
        assert!(untouched && std::env::current_dir().unwrap() == here, "{name}/{arity}");
    }
}
