//! `help/1`, `apropos/1` and the reference page, all from the text beside each definition.

use crate::builtins::system::flags::describe_flag;
use crate::builtins::{indicator, path_text};
use crate::database::bundled::{EXPORTS, LIBRARIES, Library};
use crate::machine::{Builtin, Flow, Machine};
use crate::os::Access;
use crate::report::{show, suggest};
use crate::term::{Cell, Result, known};

const WIDTH: usize = 76;

const OVERVIEW: &str = "\
help(Name), help(Name/Arity)   describe a predicate
help(flag(Name))               say what can be done with a flag
help(library(Name))            list what a library offers
apropos(Word)                  find predicates by a word in their name or description
[file].                        load a file; make. loads again what has changed
listing(Name).                 show a predicate's clauses
trace, Goal.                   follow a goal step by step
check.                         look for mistakes in the program
halt.                          leave
";

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("help", &[], "Says how to find help.", |m, _| write(m, OVERVIEW)),
    Builtin::control(
        "help",
        &[":Topic"],
        "Describes the predicate Name or Name/Arity, library(Name) or flag(Name). For a predicate \
         of the program, it shows the comment that starts with %!.",
        |m, a| {
            let module = m.module();
            let topic = m.qualify(a[0], module);
            let (own, bundled) =
                (m.compound("$own_help", &[topic]), m.strip_module(topic, known::USER).0);
            let branches = [
                m.structure(known::ARROW, &[own, known::TRUE.cell()]),
                m.compound("$bundled_help", &[bundled]),
            ];
            Ok(Flow::Call(m.structure(known::SEMICOLON, &branches)))
        },
    ),
    Builtin::det("$bundled_help", &["+Topic"], "", help),
    Builtin::det("$heading_of", &["+Heading", "+Name", "+Arity"], "", |m, a| {
        let head = Head::parse(&m.text(a[0])?);
        let name = head.name.rsplit_once(':').map_or(&*head.name, |it| it.1);
        Ok(m.atom_or_string(a[1]) == Some(name) && a[2] == Cell::count(head.arity))
    }),
    Builtin::det(
        "apropos",
        &["+Word"],
        "Lists the predicates that have Word in their name or description.",
        apropos,
    ),
];

/// One description, of one or more predicates.
struct Entry {
    heads: Vec<Head>,
    /// Examples are indented by four spaces.
    text: String,
    /// `None` for a built-in.
    library: Option<&'static Library>,
}

struct Head {
    name: String,
    arity: usize,
    /// Such as `append(?Front, ?Back, ?Whole) is nondet.`
    text: String,
}

impl Head {
    fn parse(text: &str) -> Head {
        let end = text.char_indices().skip(1).find(|it| matches!(it.1, '(' | ' '));
        let (name, rest) = text.split_at(end.map_or(text.len(), |it| it.0));
        let (mut arity, mut depth) = (0, 0);
        for character in rest.chars().take_while(|_| rest.starts_with('(')) {
            depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
            arity += usize::from(depth == 0 || depth == 1 && character == ',');
            if depth == 0 {
                break;
            }
        }
        let bare = name.strip_suffix("//").filter(|it| !it.is_empty());
        let hidden = if bare.is_some() || rest.contains(")//") { 2 } else { 0 };
        let name = bare.unwrap_or(name).trim_matches('\'').to_owned();
        Head { name, arity: arity + hidden, text: text.to_owned() }
    }
}

fn builtin_entry(builtin: &Builtin) -> Entry {
    let (name, arity) = (builtin.name.to_owned(), builtin.args.len());
    let text =
        if arity == 0 { name.clone() } else { format!("{name}({})", builtin.args.join(", ")) };
    let grant = builtin.needs.map_or("", |access| match access {
        Access::Files => " An embedded engine needs access to files.",
        Access::Process => " An embedded engine needs access to processes.",
        Access::Environment => " An embedded engine needs access to the environment.",
    });
    let inert = if builtin.is_inert { " It changes nothing." } else { "" };
    let heads = vec![Head { name, arity, text }];
    Entry { heads, text: wrapped(&format!("{}{grant}{inert}", builtin.doc)), library: None }
}

fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

/// The comment lines at the front of `lines`, without their `%` and common margin.
fn comment<'a>(lines: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>) -> String {
    let is_text = |line: &&str| line.starts_with('%') && !line.starts_with("%!");
    let lines: Vec<&str> =
        std::iter::from_fn(|| lines.next_if(is_text)).map(|it| &it[1..]).collect();
    let margin = |line: &&str| line.find(|it| it != ' ');
    let margin = lines.iter().filter_map(margin).min().unwrap_or(0);
    let lines: Vec<&str> = lines.iter().map(|it| it.get(margin..).unwrap_or_default()).collect();
    lines.join("\n").trim_matches('\n').to_owned()
}

fn introduction(library: &Library) -> String {
    comment(&mut library.text.lines().peekable())
}

fn library_entries(library: &'static Library) -> Vec<Entry> {
    let (mut lines, mut entries) = (library.text.lines().peekable(), Vec::new());
    let is_exported = |head: &Head| {
        EXPORTS.iter().any(|it| it.name == head.name && it.library().name == library.name)
    };
    while lines.peek().is_some() {
        let mut heads: Vec<String> = Vec::new();
        while let Some(line) = lines.next_if(|it| it.starts_with("%!")) {
            match heads.last_mut().filter(|it| it.ends_with(',')) {
                Some(unfinished) => unfinished.extend([" ", line[2..].trim()]),
                None => heads.push(line[2..].trim().into()),
            }
        }
        let heads: Vec<Head> = heads.iter().map(|it| Head::parse(it)).filter(is_exported).collect();
        if heads.is_empty() {
            lines.next();
        } else {
            let library = Some(library).filter(|it| !it.is_system());
            entries.push(Entry { heads, text: comment(&mut lines), library });
        }
    }
    entries
}

/// The built-ins by name, then each library in the order of its source.
fn entries(m: &Machine) -> Vec<Entry> {
    let mut entries: Vec<Entry> = m.world.builtins.iter().copied().map(builtin_entry).collect();
    entries.extend(LIBRARIES.iter().flat_map(library_entries));
    entries.retain(|it| !it.heads[0].name.starts_with('$'));
    entries.sort_by_cached_key(|it| match it.library {
        Some(library) => (library.name, String::new(), 0),
        None => ("", it.heads[0].name.clone(), it.heads[0].arity),
    });
    entries
}

fn write(m: &mut Machine, text: &str) -> Result<bool> {
    m.put_text(m.world.streams.current_output, text).map(|()| true)
}

fn in_full(entry: &Entry) -> String {
    let mut page: String = entry.heads.iter().map(|it| format!("{}\n", it.text)).collect();
    page.extend(entry.text.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n"));
    page.extend(entry.library.map(|it| format!("    From library({}).\n", it.name)));
    page
}

/// A line for each predicate, with the first sentence about it.
fn in_brief(entry: &Entry) -> String {
    let paragraph = entry.text.split("\n\n").next().unwrap_or_default().replace('\n', " ");
    let sentence = paragraph.split_inclusive(". ").next().unwrap_or_default().trim_end();
    let line =
        |head: &Head| format!("{:<27} {sentence}\n", format!("{}/{}", head.name, head.arity));
    entry.heads.iter().map(line).collect()
}

fn help(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let topic = m.expect_nonvar(a[0])?;
    let flag = m.unpack_named(topic, "flag").map_or(topic, |[name]| name);
    let about_flag = m.atom_or_string(flag).and_then(describe_flag).map(|it| wrapped(&it) + "\n");
    if let Some(page) = about_flag.as_ref().filter(|_| flag != topic) {
        return write(m, page);
    }
    let (name, arity) = if let Some([name]) = m.unpack_named(topic, "library") {
        (path_text(m, name)?, None)
    } else if let Some(name) = m.atom_or_string(topic) {
        (name.to_owned(), None)
    } else {
        let functor = match indicator(m, topic, known::USER) {
            Ok((_, functor)) => functor,
            Err(_) => m.expect_callable(topic)?,
        };
        (m.name(functor.name()).to_owned(), Some(functor.arity()))
    };
    let mut entries = entries(m);
    entries.retain(|it| it.heads.iter().any(|head| head.name == name));
    let fits = |entry: &Entry| entry.heads.iter().any(|it| Some(it.arity) == arity);
    if entries.iter().any(fits) {
        entries.retain(fits);
    }
    let is_about_library = entries.is_empty() || topic.is_compound() && arity.is_none();
    let page = match Library::named(&name).filter(|_| is_about_library) {
        Some(library) => {
            let predicates: String = library_entries(library).iter().map(in_brief).collect();
            format!("{}\n\n{predicates}", introduction(library))
        }
        None if entries.is_empty() => about_flag.unwrap_or_else(|| {
            let near = suggest::near_predicates(m, known::SYSTEM, &name, arity);
            let advice = match near.is_empty() {
                true => "Try apropos/1.".to_owned(),
                false => format!("Did you mean {}?", near.join(" or ")),
            };
            format!("There is no help for {}. {advice}\n", show(m, topic))
        }),
        None => entries.iter().map(in_full).collect::<Vec<_>>().join("\n"),
    };
    write(m, &page)
}

fn apropos(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let word = m.text(a[0])?.to_lowercase();
    let (named, others): (Vec<Entry>, Vec<Entry>) =
        entries(m).into_iter().partition(|it| it.heads.iter().any(|it| it.name.contains(&word)));
    let mentions = |entry: &&Entry| entry.text.replace('\n', " ").to_lowercase().contains(&word);
    let page: String = named.iter().chain(others.iter().filter(mentions)).map(in_brief).collect();
    write(m, if page.is_empty() { "Nothing was found.\n" } else { &page })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtins::{FLAGS, Flag};
    use crate::database::bundled;

    const PREFACE: &str = "\
# Predicate reference

This page is generated from the text beside each definition, which `help/1` shows too.
To bring it up to date, run `UPDATE_REFERENCE=1 cargo test --lib reference`.

An argument marked `+` is an input, `-` an output, `?` either, `@` is not changed, and `:` belongs to
the caller's module. `//` marks a grammar rule. A library loads on first use unless its section says otherwise.
";

    /// Keeps prose from being read as markup. Indented lines are code already.
    fn markdown(text: &str) -> String {
        let escape = |line: &str| match line.starts_with("    ") {
            true => line.to_owned(),
            false => line.replace('\\', "\\\\").replace('<', "\\<").replace('*', "\\*"),
        };
        text.lines().map(|line| escape(line) + "\n").collect()
    }

    fn flags_and_hints(m: &Machine) -> String {
        let flags = |is_wanted: fn(&Flag) -> bool| {
            let wanted = FLAGS.iter().filter(|it| !it.name.starts_with('$') && is_wanted(it));
            wanted.map(|it| format!("`{}`", it.name)).collect::<Vec<_>>().join(", ")
        };
        let hints = m.world.builtins.iter().filter(|it| it.is_inert);
        let mut hints: Vec<_> =
            hints.map(|it| format!("`{}/{}`", it.name, it.args.len())).collect();
        hints.sort();
        format!(
            "\n## Flags and hints\n\nFlags of the engine: {}.\n\nFlags of each module: {}.\n\n\
             These flags take only the value that they have, if any: {}.\n\n\
             These flags and declarations are accepted, and change nothing: {}, {}.\n",
            flags(|it| !it.is_of_module && !it.is_refused() && it.why_inert.is_none()),
            flags(|it| it.is_of_module),
            flags(Flag::is_refused),
            flags(|it| it.why_inert.is_some()),
            hints.join(", ")
        )
    }

    fn reference() -> String {
        let m = &crate::api::machine(false);
        let mut page = format!("{PREFACE}\n");
        // A library that only passes on another's predicates has no section.
        let has_section = |name: &&str| EXPORTS.iter().any(|it| it.library().name == *name);
        for name in bundled::library_names().filter(has_section) {
            page += &format!("[{name}](#library{})\n", name.replace('/', ""));
        }
        page += &flags_and_hints(m);
        page += "\n## Built-in predicates\n";
        let mut section = "";
        for entry in entries(m) {
            if let Some(library) = entry.library.filter(|it| it.name != section) {
                section = library.name;
                page += &format!("\n## library({section})\n\n{}", markdown(&introduction(library)));
                if EXPORTS.iter().any(|it| it.library().name == section && !it.autoloads) {
                    page += &format!("\nImport it with `:- use_module(library({section})).`\n");
                }
            }
            let heads: Vec<_> = entry.heads.iter().map(|it| format!("**`{}`**", it.text)).collect();
            page += &format!("\n{}\\\n{}", heads.join("\\\n"), markdown(&entry.text));
        }
        page
    }

    #[test]
    fn the_reference_is_up_to_date() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md");
        if std::env::var_os("UPDATE_REFERENCE").is_some() {
            std::fs::write(path, reference()).unwrap();
        }
        let stored = std::fs::read_to_string(path).unwrap();
        assert!(
            stored.lines().eq(reference().lines()),
            "docs/reference.md is stale: run `UPDATE_REFERENCE=1 cargo test --lib reference`"
        );
    }

    #[test]
    fn every_public_predicate_is_described() {
        let m = &crate::api::machine(false);
        let entries = entries(m);
        let described = entries.iter().filter(|it| !it.text.is_empty()).flat_map(|it| &it.heads);
        let described: Vec<_> = described.map(|it| (it.name.as_str(), it.arity)).collect();
        let builtins = m.world.builtins.iter().map(|it| (it.name, it.args.len()));
        let missing = builtins.chain(bundled::library_exports());
        let missing = missing.filter(|it| !it.0.starts_with('$') && !described.contains(it));
        assert_eq!(missing.collect::<Vec<_>>(), []);
    }
}
