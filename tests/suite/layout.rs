//! The source keeps to the map in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each folder may use those before it, or only those that it lists.
const FOLDERS: &[(&str, Option<&[&str]>)] = &[
    ("os", None),
    ("term", None),
    ("syntax", Some(&["term"])),
    ("arith", Some(&["os", "term"])),
    ("stream", Some(&["os", "term"])),
    ("fd", Some(&["term", "arith"])),
    ("compile", Some(&["term", "arith"])),
    ("rules", Some(&["term", "compile"])),
    ("database", None),
    ("tables", Some(&["term", "database"])),
    ("machine", None),
    ("native", Some(&["os", "term", "arith", "compile", "database", "machine"])),
    ("builtins", None),
    ("report", None),
    ("load", None),
    ("inspect", None),
    ("api", None),
    ("cli", None),
];

/// These folders name only what `lib.rs` exports, as another crate would.
const BINDINGS: &[&str] = &["python", "wasm"];

/// Only these folders may name files, the environment, processes or a clock.
const OUTWARD_FOLDERS: &[&str] = &["os", "stream", "cli"];
const OUTWARD_PATHS: &[&str] = &[
    "std::fs",
    "std::env",
    "std::process",
    "std::path::absolute",
    "std::thread::sleep",
    "std::time::Instant",
    "std::time::SystemTime::now",
    "cpu_time",
    "jiff::Timestamp::now",
    "jiff::Zoned::now",
    "jiff::tz::TimeZone::system",
];
const OUTWARD_METHODS: &[&str] = &[
    "exists",
    "metadata",
    "symlink_metadata",
    "is_dir",
    "is_file",
    "canonicalize",
    "read_dir",
    "read_link",
];

type Module = Vec<String>;

/// What a file names, each with the name that a `use` gives it.
struct Source {
    paths: Vec<(Module, Option<String>)>,
    methods: BTreeSet<String>,
}

/// Words, `::` and single marks, without comments, literals or the file's own tests.
fn tokens(text: &str) -> Vec<&str> {
    let mut rest = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let until = |from: usize, end: &str| from + rest[from..].find(end).unwrap() + end.len();
        let is_word = |it: char| it.is_alphanumeric() || it == '_';
        let length = match first {
            '/' if rest.starts_with("//") => until(0, "\n"),
            'r' if rest.starts_with("r#\"") => until(3, "\"#"),
            'r' if rest.starts_with("r\"") => until(2, "\""),
            '\'' if rest.starts_with("'\\") => until(3, "'"),
            '\'' if rest.chars().nth(2) == Some('\'') => rest.char_indices().nth(3).unwrap().0,
            '"' => {
                let mut is_escaped = true;
                let mut ends = |it| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = it == '\\';
                        it == '"'
                    }
                };
                rest.find(&mut ends).unwrap() + 1
            }
            _ => {
                let word = rest.find(|it| !is_word(it)).unwrap_or(rest.len());
                let length = word.max(if rest.starts_with("::") { 2 } else { first.len_utf8() });
                tokens.extend((!first.is_whitespace()).then(|| &rest[..length]));
                length
            }
        };
        rest = &rest[length..];
    }
    tokens
}

/// Reads `a::b::{c, d as e}` from `at`, and returns where it ends.
fn read_path(
    tokens: &[&str],
    mut at: usize,
    mut path: Module,
    is_use: bool,
    into: &mut Source,
) -> usize {
    while tokens[at] != "{" {
        path.extend((tokens[at] != "self").then(|| tokens[at].to_string()));
        if tokens[at + 1] != "::" {
            let renames = is_use && tokens[at + 1] == "as";
            let name =
                if renames { Some(tokens[at + 2].to_string()) } else { path.last().cloned() };
            into.paths.push((path, name.filter(|_| is_use)));
            return at + if renames { 3 } else { 1 };
        }
        at += 2;
    }
    while tokens[at] != "}" && tokens[at + 1] != "}" {
        at = read_path(tokens, at + 1, path.clone(), is_use, into);
    }
    at + if tokens[at] == "}" { 1 } else { 2 }
}

fn parse(text: &str) -> Source {
    let (tokens, mut at) = (tokens(text), 0);
    let mut source = Source { paths: Vec::new(), methods: BTreeSet::new() };
    while let [this, next, after, ..] = tokens[at..] {
        at = match (this, next, after) {
            ("use", _, _) if next != "<" => {
                read_path(&tokens, at + 1, Vec::new(), true, &mut source)
            }
            (_, "::", _) => read_path(&tokens, at, Vec::new(), false, &mut source),
            (".", method, "(") => {
                source.methods.insert(method.into());
                at + 1
            }
            _ => at + 1,
        };
    }
    source
}

struct Tree(BTreeMap<Module, Source>);

impl Tree {
    /// `files` are named from `src`, as `term/mod.rs` is.
    fn new(files: impl IntoIterator<Item = (String, String)>) -> Tree {
        let module = |name: &str| {
            let name = name.trim_end_matches(".rs").trim_end_matches("/mod");
            name.split('/').filter(|&it| it != "lib").map(String::from).collect()
        };
        Tree(files.into_iter().map(|(name, text)| (module(&name), parse(&text))).collect())
    }

    /// The path from the root of its crate, through whatever `use` lines pass the name on.
    fn resolve(&self, from: &[String], path: &[String]) -> Module {
        let Some((first, rest)) = path.split_first() else { return from.to_vec() };
        let child = [from, std::slice::from_ref(first)].concat();
        let is_given =
            |it: &&(Module, Option<String>)| it.1.as_ref() == Some(first) && it.0[0] != *first;
        match (first.as_str(), self.0[from].paths.iter().find(is_given)) {
            ("crate", _) => self.resolve(&[], rest),
            ("super", _) => self.resolve(&from[..from.len() - 1], rest),
            _ if self.is_folder(&child) => self.resolve(&child, rest),
            _ if self.0.contains_key(&child) => child,
            (_, Some((given, _))) => self.resolve(from, &[given, rest].concat()),
            ("std" | "jiff" | "cpu_time", _) => path.to_vec(),
            _ => from.to_vec(),
        }
    }

    fn is_folder(&self, module: &Module) -> bool {
        self.0.range(module.clone()..).nth(1).is_some_and(|it| it.0.starts_with(module))
    }

    /// Whether a path starts with a name at the crate's root that is not a folder.
    fn is_export(&self, path: &[String]) -> bool {
        matches!(path, [root, name, ..] if root == "crate" && name != "*"
            && !self.0.contains_key(std::slice::from_ref(name)))
    }

    fn faults(&self) -> Vec<String> {
        let mut faults = BTreeSet::new();
        let mut uses: BTreeMap<&Module, BTreeSet<Module>> = BTreeMap::new();
        for (module, source) in self.0.iter().filter(|it| !it.0.is_empty()) {
            let name = module.join("/");
            let is_inner = !OUTWARD_FOLDERS.contains(&module[0].as_str());
            let methods =
                OUTWARD_METHODS.iter().filter(|it| is_inner && source.methods.contains(**it));
            faults.extend(methods.map(|it| format!("{name} calls {it}")));
            let is_binding = BINDINGS.contains(&module[0].as_str());
            for (path, _) in &source.paths {
                let given = source.paths.iter().find(|it| it.1.as_ref() == path.first());
                if is_binding && self.is_export(given.map_or(path, |it| &it.0)) {
                    continue;
                }
                let target = self.resolve(module, path);
                let text = target.join("::");
                if !self.0.contains_key(&target) {
                    let outward =
                        OUTWARD_PATHS.iter().filter(|it| is_inner && text.starts_with(**it));
                    faults.extend(outward.map(|it| format!("{name} uses {it}")));
                } else if !target.first().is_some_and(|it| may_use(&module[0], it)) {
                    faults.insert(format!("{name} reaches up to {text}"));
                } else if !target.starts_with(module) {
                    // A `mod.rs` may put together the type that its own files extend.
                    uses.entry(module).or_default().insert(target);
                }
            }
        }
        faults.extend(uses.keys().filter_map(|start| cycle(&uses, start)));
        faults.into_iter().collect()
    }
}

fn may_use(folder: &str, other: &str) -> bool {
    let Some(at) = FOLDERS.iter().position(|it| it.0 == folder) else {
        return folder == other && BINDINGS.contains(&folder);
    };
    let is_earlier = FOLDERS[..at].iter().any(|it| it.0 == other);
    folder == other || is_earlier && FOLDERS[at].1.is_none_or(|only| only.contains(&other))
}

/// The shortest way from a file back to itself.
fn cycle(uses: &BTreeMap<&Module, BTreeSet<Module>>, start: &Module) -> Option<String> {
    let mut ways = std::collections::VecDeque::from([(start, start.join("/"))]);
    let mut seen = BTreeSet::new();
    while let Some((file, way)) = ways.pop_front() {
        for next in uses.get(file).into_iter().flatten().filter(|&it| seen.insert(it)) {
            let way = format!("{way} -> {}", next.join("/"));
            if next == start {
                return Some(way);
            }
            ways.push_back((next, way));
        }
    }
    None
}

fn read_folder(root: &Path, folder: &Path, files: &mut Vec<(String, String)>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        if path.is_dir() {
            read_folder(root, &path, files);
        } else if name.ends_with(".rs") && !name.ends_with("tests.rs") && name != "main.rs" {
            files.push((name, std::fs::read_to_string(path).unwrap().replace('\r', "")));
        }
    }
}

#[test]
fn the_source_depends_one_way() {
    let (root, mut files) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    read_folder(&root, &root, &mut files);
    assert!(files.len() > 100);
    let faults = Tree::new(files).faults();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_kind_of_fault_is_seen() {
    let files = [
        ("lib.rs", "mod term; mod load;"),
        ("term/mod.rs", "mod a; mod b; pub use a::A; pub use b::{B as Bee};\n"),
        (
            "term/a.rs",
            "use super::Bee; use std::{fmt, time::{Duration, Instant}}; // use crate::load;\n",
        ),
        ("term/b.rs", "fn f() { super::A::new(\"\\\"\", '\"').exists(); crate::load::go(); }"),
        ("load/mod.rs", "use crate::term::A;\n"),
        ("python/mod.rs", "use crate::{Engine, term::A};\n"),
    ];
    let faults = Tree::new(files.map(|(name, text)| (name.into(), text.into()))).faults();
    let expected = [
        "python reaches up to term::a",
        "term/a -> term/b -> term/a",
        "term/a uses std::time::Instant",
        "term/b -> term/a -> term/b",
        "term/b calls exists",
        "term/b reaches up to load",
    ];
    assert_eq!(faults, expected);
}
