//! The bundled libraries and what each exports, as `build.rs` found them in `prolog/`.

pub(crate) struct Library {
    /// The path below its folder of `prolog/`, without `.pl`. Those of `system` keep that in front.
    pub(crate) name: &'static str,
    pub(crate) module: &'static str,
    pub(crate) text: &'static str,
}

pub(crate) struct Export {
    pub(crate) name: &'static str,
    pub(crate) arity: usize,
    library: usize,
    /// Whether a call loads the library, or only an import does.
    pub(crate) autoloads: bool,
    pub(crate) is_iso: bool,
}

/// A library that this build leaves out, because its Cargo feature is off.
#[allow(dead_code, reason = "there are none when every feature is on")]
struct Unbuilt {
    name: &'static str,
    feature: &'static str,
    exports: &'static [(&'static str, usize)],
}

// The tables are sorted by name.
include!(concat!(env!("OUT_DIR"), "/libraries.rs"));

/// Libraries of SWI-Prolog whose predicates need no import here.
#[rustfmt::skip]
const BUILT_IN: &[&str] = &[
    "apply_macros", "between", "dialect", "help", "increval", "listing", "make", "operators", "pio",
    "shell", "system", "tables", "tabling", "time",
];

/// What is left out: its description, its libraries, and how its predicates' names start.
const ABSENT: &[(&str, &[&str], &[&str])] = &[
    (
        "pools of threads or consoles for them",
        &["thread_pool", "threadutil"],
        &["thread_pool_", "thread_create_in_pool"],
    ),
    (
        "network packages",
        &["http", "socket", "ssl", "url", "pengines", "redis", "odbc"],
        &["http_", "tcp_", "udp_", "odbc_"],
    ),
    ("generator of documentation", &["pldoc", "doc_http", "doc_files", "doc_latex"], &["doc_s"]),
    ("graphics packages", &["pce", "gui_tracer"], &["pce_", "gtrace", "guitracer"]),
    ("library(simplex), but library(clpq) solves the same problems", &["simplex"], &[]),
    ("cryptography but digests", &["crypt"], &["crypto_", "rsa_", "ecdsa_"]),
    (
        "SGML parser objects or DTD objects",
        &[],
        &["new_sgml_parser", "sgml_parse", "new_dtd", "load_dtd"],
    ),
    ("inspection of stack frames", &[], &["prolog_current_frame", "prolog_frame_attribute"]),
    ("foreign libraries", &["shlib"], &["use_foreign_library", "load_foreign_library"]),
];

impl Library {
    /// Whether it only serves the library that its folder is named after, as `grid/svg` does.
    pub(crate) fn is_part(&self) -> bool {
        let is_library = |name| LIBRARIES.iter().any(|it| it.name == name);
        self.name
            .split_once('/')
            .is_some_and(|(folder, _)| folder != "system" && is_library(folder))
    }

    pub(crate) fn named(name: &str) -> Option<&'static Library> {
        let name = name.strip_suffix(".pl").unwrap_or(name);
        let name = name.strip_prefix("clp/").unwrap_or(name);
        LIBRARIES.binary_search_by_key(&name, |it| it.name).ok().map(|at| &LIBRARIES[at])
    }

    /// Whether its exports are built-ins that happen to be written in Prolog.
    pub(crate) fn is_system(&self) -> bool {
        self.name.starts_with("system/")
    }

    /// Whether it has a clause whose head has this name, with any arity.
    pub(crate) fn has_clause_for(&self, name: &str) -> bool {
        let mut rests = self.text.lines().filter_map(|it| it.strip_prefix(name));
        rests.any(|it| it.starts_with(['(', ' ', '.']))
    }

    /// Whether it declares a predicate of this name, with any arity, to which others may add.
    pub(crate) fn leaves_open(&self, name: &str) -> bool {
        let directives = self.text.split("\n:- ").skip(1).filter_map(|it| it.split(".\n").next());
        directives
            .filter(|it| it.starts_with("dynamic") || it.starts_with("multifile"))
            .flat_map(|it| it.split(|c: char| c.is_whitespace() || "(),/'".contains(c)))
            .any(|it| it == name)
    }
}

impl Export {
    pub(crate) fn library(&self) -> &'static Library {
        &LIBRARIES[self.library]
    }
}

/// The exports of this name and arity, the one to prefer first.
pub(crate) fn exports(name: &str, arity: usize) -> &'static [Export] {
    let start = EXPORTS.partition_point(|it| (it.name, it.arity) < (name, arity));
    let count = EXPORTS[start..].iter().take_while(|it| (it.name, it.arity) == (name, arity));
    &EXPORTS[start..start + count.count()]
}

pub(crate) fn is_built_in_library(name: &str) -> bool {
    BUILT_IN.contains(&name)
}

/// The missing feature that a library belongs to.
pub(crate) fn absent_library(name: &str) -> Option<&'static str> {
    let name = name.strip_prefix("clp/").unwrap_or(name);
    let package = name.split('/').next().unwrap_or(name);
    ABSENT.iter().find(|(_, libraries, _)| libraries.contains(&package)).map(|it| it.0)
}

/// The missing feature that a predicate belongs to.
pub(crate) fn absent_predicate(name: &str) -> Option<&'static str> {
    ABSENT.iter().find(|(.., starts)| starts.iter().any(|it| name.starts_with(it))).map(|it| it.0)
}

/// The Cargo feature that would bring a library.
pub(crate) fn feature_for_library(name: &str) -> Option<&'static str> {
    let name = name.strip_suffix(".pl").unwrap_or(name);
    UNBUILT.iter().find(|it| it.name == name).map(|it| it.feature)
}

/// The Cargo feature that would bring a predicate.
pub(crate) fn feature_for_predicate(name: &str, arity: usize) -> Option<&'static str> {
    UNBUILT.iter().find(|it| it.exports.contains(&(name, arity))).map(|it| it.feature)
}

/// What may stand in `library(Name)`.
pub(crate) fn library_names() -> impl Iterator<Item = &'static str> {
    LIBRARIES.iter().filter(|it| !it.is_system() && !it.is_part()).map(|it| it.name)
}

/// The name and arity of each predicate that a bundled file exports.
pub(crate) fn library_exports() -> impl Iterator<Item = (&'static str, usize)> {
    EXPORTS.iter().filter(|it| !it.library().is_part()).map(|it| (it.name, it.arity))
}

/// Each export with its module, in which it can be called even if it does not autoload.
#[cfg(test)]
pub(crate) fn exports_by_module() -> impl Iterator<Item = (&'static str, &'static str, usize)> {
    let whole = EXPORTS.iter().filter(|it| !it.library().is_part());
    whole.map(|it| (it.library().module, it.name, it.arity))
}

/// Whether this is a built-in that is written in Prolog.
pub(crate) fn is_system_export(name: &str, arity: usize) -> bool {
    exports(name, arity).iter().any(|it| it.library().is_system())
}
