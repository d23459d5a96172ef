//! Calls every built-in and every exported library predicate with generated arguments.
//! A call may succeed, fail, throw or meet a limit. It must not panic or hang.
//!
//! For each predicate, ordinary arguments are tried until a call raises no error. Then they are
//! replaced, one or two at a time, by awkward ones, which so get past the first checks.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use crate::database::bundled;
use crate::machine::{Machine, Outcome};
use crate::os::Access;
use crate::report::describe;
use crate::syntax::{ReadOptions, read_text};
use crate::term::{Cell, known};

/// An argument, as a goal that binds `X`.
///
/// The calls may write and delete files, so no sample may spell a path that leaves the working
/// directory: no text holds a slash, a tilde or two dots.
type Sample = &'static str;

const ORDINARY: &[Sample] = &[
    "true",
    "true",
    "true",
    "X = a",
    "X = a",
    "X = true",
    "X = 1",
    "X = 1",
    "X = 2",
    "X = []",
    "X = []",
    "X = [1,2,3]",
    "X = [a,b]",
    "X = [a-1,b-2]",
    "X = [[1],[2]]",
    "X = f(a,_)",
    "X = a/1",
    "X = \"a b\"",
    "X = (=)",
    "X = write",
    "X = user_output",
    "open_string(\"a. b\", X)",
    "X = atom(_)",
    "list_to_assoc([a-1], X)",
    "list_to_rbtree([a-1], X)",
    "list_to_heap([1-a], X)",
];

const AWKWARD: &[Sample] = &[
    // Unbound and attributed.
    "true",
    "X = [a|_]",
    "X = [_,_]",
    "X = _:_",
    "X = _-_",
    "freeze(X, fail)",
    "dif(X, a)",
    "put_attr(X, nowhere, X)",
    "X = [Y,Y], freeze(Y, throw(woken))",
    // Of the wrong type, or barely of the right one.
    "X = ''",
    "X = 'é\\0\\😀'",
    "X = \"\"",
    "X = [a|b]",
    "X = [-1,1114112,55296]",
    "X = 0",
    "X = -1",
    "X = 0.5",
    "X is 1 rdiv 3",
    "X is nan",
    "X is -inf",
    "compound_name_arity(X, f, 0)",
    "X = '$VAR'(-1)",
    "X = '$stream'(99)",
    "X = (a:-1)",
    "X = (a,1)",
    "X = !",
    "X = {}(_)",
    // Huge.
    "X = 100000000",
    "X = 576460752303423487",
    "X = 9223372036854775807",
    "X = -9223372036854775808",
    "X is 7^200",
    "X is -(7^200)",
    "X = 1.0e308",
    "X = a/576460752303423487",
    "X = [576460752303423487,-9223372036854775808]",
    // Cyclic.
    "X = f(X)",
    "X = [a|X]",
    "X = [1|X]",
    "X = [X]",
    "X = [a-1|X]",
    "X = (X,X)",
    "X = (true;X)",
    "X = m:X",
    "X = X+1",
    "X = X/a",
    "X = a^X",
    "X = (\\+X)",
    "X = (a:-X)",
    // Long, deep, or shared 2^100 ways. These stand for what `large` builds.
    "long list",
    "long atom",
    "long string",
    "wide",
    "deep first",
    "deep last",
    "deep list",
    "deep sum",
    "deep conjunction",
    "shared",
    "shared sum",
    "shared conjunction",
    "shared list",
];

#[derive(Clone, Copy)]
struct Effort {
    seed: u64,
    /// Of long and deep terms.
    size: usize,
    /// Calls with awkward arguments, for each argument of each predicate.
    calls: usize,
    memory_limit: usize,
    time_limit: Duration,
}

/// Recursion on the depth of even the smaller terms overflows a stack of this size.
const STACK_BYTES: usize = 512 << 10;

#[test]
fn no_predicate_panics_or_hangs() {
    let time_limit = Duration::from_millis(5);
    survey(Effort { seed: 1, size: 20_000, calls: 4, memory_limit: 32 << 20, time_limit });
}

/// `SEED` chooses the arguments and the dialect, and `ONLY` the predicates, by the start of their
/// names. With `--nocapture`, each call is printed first, which finds a stack overflow.
#[test]
#[ignore = "takes minutes"]
fn no_predicate_panics_or_hangs_on_a_million_levels() {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap());
    let time_limit = Duration::from_millis(20);
    survey(Effort { seed, size: 1_000_000, calls: 20, memory_limit: 256 << 20, time_limit });
}

enum News {
    Calling(String),
    Panicked,
}

fn survey(effort: Effort) {
    const HANG: Duration = Duration::from_secs(60);
    let folder = tempfile::tempdir().unwrap();
    let (path, (news, inbox)) = (folder.path().to_owned(), channel());
    let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
    let worker = builder.spawn(move || call_everything(effort, &path, &news)).unwrap();
    let (mut latest, mut panics) = (String::new(), Vec::new());
    loop {
        match inbox.recv_timeout(HANG) {
            Ok(News::Calling(call)) => latest = call,
            Ok(News::Panicked) => panics.push(latest.clone()),
            Err(RecvTimeoutError::Timeout) => panic!("{latest} hangs; these panicked: {panics:#?}"),
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    assert!(panics.is_empty(), "these panicked: {panics:#?}");
    let (predicates, accepted) = worker.join().unwrap();
    assert!(accepted * 4 >= predicates * 3, "only {accepted} of {predicates} took any arguments");
}

#[derive(Clone, Copy)]
struct Target {
    module: &'static str,
    name: &'static str,
    arity: usize,
}

fn targets() -> Vec<Target> {
    let built_in = |it: &crate::machine::Builtin| (it.name, it.args.len(), "user");
    let mut all: Vec<_> =
        super::machine(false).world.builtins.to_vec().into_iter().map(built_in).collect();
    for (name, arity) in bundled::library_exports() {
        let libraries = bundled::exports(name, arity).iter().map(bundled::Export::library);
        all.extend(
            libraries.map(|it| (name, arity, if it.is_system() { "user" } else { it.module })),
        );
    }
    all.sort_unstable();
    all.dedup();
    let only = std::env::var("ONLY").unwrap_or_default();
    all.retain(|(name, ..)| only.split(' ').any(|start| name.starts_with(start)));
    all.into_iter().map(|(name, arity, module)| Target { module, name, arity }).collect()
}

/// An engine with every library, which may touch files, but not processes or the environment.
fn prepared(effort: Effort, folder: &Path) -> Machine {
    let mut m = super::machine(effort.seed.is_multiple_of(4));
    m.world.os.grants.allow(Access::Files);
    m.world.streams.set_standard_output(Box::new(std::io::sink()), false);
    m.world.streams.set_standard_error(Box::new(std::io::sink()));
    let args = [m.new_var(), m.path_atom(folder)];
    let goal = m.compound("working_directory", &args);
    assert!(run(&mut m, goal));
    for library in bundled::library_names() {
        let goal = read(&mut m, &format!("use_module(library({library}), [])")).0;
        assert!(run(&mut m, goal), "library({library})");
    }
    m.budget.memory_limit = effort.memory_limit;
    m
}

/// Returns how many predicates there are, and how many accepted some ordinary arguments.
fn call_everything(effort: Effort, folder: &Path, news: &Sender<News>) -> (usize, usize) {
    const ORDINARY_TRIES: usize = 40;
    let (parent, targets) = (prepared(effort, folder), targets());
    let mut accepted = 0;
    for &target in &targets {
        // Seeded by name, so that adding a predicate leaves the calls of the others alone.
        let seed =
            target.name.bytes().fold(effort.seed, |seed, it| seed.rotate_left(7) ^ it as u64);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut m = parent.fork();
        let mut attempt = |samples: &[Sample]| {
            let Target { module, name, .. } = target;
            let description = format!("{module}:{name} with {samples:?}");
            if effort.size >= 1_000_000 {
                eprintln!("{description}");
            }
            news.send(News::Calling(description)).unwrap();
            catch_unwind(AssertUnwindSafe(|| call(&mut m, target, samples, effort))).unwrap_or_else(
                |_| {
                    news.send(News::Panicked).unwrap();
                    m = parent.fork();
                    false
                },
            )
        };
        let mut base = vec![ORDINARY[0]; target.arity];
        for _ in 0..ORDINARY_TRIES {
            base.fill_with(|| ORDINARY[random.usize(..ORDINARY.len())]);
            if attempt(&base) {
                accepted += 1;
                break;
            }
        }
        for position in (0..target.arity).cycle().take(effort.calls * target.arity) {
            let mut samples = base.clone();
            samples[position] = AWKWARD[random.usize(..AWKWARD.len())];
            if random.u8(..4) == 0 {
                samples[random.usize(..target.arity)] = AWKWARD[random.usize(..AWKWARD.len())];
            }
            attempt(&samples);
        }
    }
    (targets.len(), accepted)
}

/// Whether the call raised no error.
fn call(m: &mut Machine, target: Target, samples: &[Sample], effort: Effort) -> bool {
    let (setups, args): (Vec<Cell>, Vec<Cell>) =
        samples.iter().map(|sample| argument(m, sample, effort.size)).unzip();
    let name = m.atoms.intern(target.name);
    let qualified = [m.atom(target.module), m.callable(name, &args)];
    // Each goal goes through call/1 by itself, so that nothing compiles the large terms.
    let goals = [setups, vec![m.structure(known::COLON, &qualified)]].concat();
    let maplist = [known::CALL.cell(), m.list(&goals)];
    let maplist = [m.atom("apply"), m.compound("maplist", &maplist)];
    let goal = m.structure(known::COLON, &maplist);
    m.budget.inference_limit = Some(m.inferences() + 5_000);
    m.budget.deadline = Some(Instant::now() + effort.time_limit);
    run(m, goal)
}

/// Asks for a few answers, and puts any exception into words. Returns whether there was none.
fn run(m: &mut Machine, goal: Cell) -> bool {
    m.start(goal, Cell::NIL);
    let mut outcomes = (0..3).map(|_| m.next_solution());
    let last = outcomes.find(|outcome| !matches!(outcome, Outcome::Solution { more: true }));
    if let Some(Outcome::Exception(ball)) = &last {
        let ball = m.load(ball);
        describe(m, ball);
    }
    m.finish();
    !matches!(last, Some(Outcome::Exception(_)))
}

/// The term, and its variable `X`. The program's flags and operators play no part.
fn read(m: &mut Machine, text: &str) -> (Cell, Cell) {
    let operators = crate::syntax::Operators::new(&mut m.atoms, false);
    let options = ReadOptions::new(&crate::term::Flags::new(false));
    let read =
        read_text(&mut m.store, &operators, &options, text).unwrap_or_else(|_| panic!("{text}"));
    let x = read.variables.iter().find(|variable| variable.name == "X");
    (read.term, x.map_or_else(|| m.new_var(), |variable| variable.cell))
}

/// A goal to run first, and the argument.
fn argument(m: &mut Machine, sample: Sample, size: usize) -> (Cell, Cell) {
    match large(m, sample, size) {
        Some(term) => (known::TRUE.cell(), term),
        None => read(m, sample),
    }
}

fn large(m: &mut Machine, sample: Sample, size: usize) -> Option<Cell> {
    let (one, yes) = (Cell::small(1), known::TRUE.cell());
    let mut nest = |name: &str, levels, leaf, args: &dyn Fn(Cell) -> [Cell; 2]| {
        let name = m.atoms.intern(name);
        (0..levels).fold(leaf, |inner, _| m.structure(name, &args(inner)))
    };
    Some(match sample {
        "deep first" => nest("f", size, one, &|inner| [inner, one]),
        "deep last" => nest("f", size, one, &|inner| [one, inner]),
        "deep list" => nest(".", size, Cell::NIL, &|inner| [inner, Cell::NIL]),
        "deep sum" => nest("+", size, one, &|inner| [inner, one]),
        "deep conjunction" => nest(",", size, yes, &|inner| [inner, yes]),
        "shared" => nest("f", 100, one, &|inner| [inner, inner]),
        "shared sum" => nest("+", 100, one, &|inner| [inner, inner]),
        "shared conjunction" => nest(",", 100, yes, &|inner| [inner, inner]),
        "shared list" => nest(".", 100, Cell::NIL, &|inner| [inner, inner]),
        "long list" => m.codes(&"a".repeat(size)),
        "long atom" => m.atom(&"é".repeat(size)),
        "long string" => m.string(&"f(".repeat(size)),
        "wide" => m.compound("f", &vec![one; size]),
        _ => return None,
    })
}
