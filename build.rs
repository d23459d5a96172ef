//! Generates the parser. Embeds `prolog/` and indexes its exports, so that start-up does no work
//! for libraries.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    lalrpop::Configuration::new()
        .use_cargo_dir_conventions()
        .emit_rerun_directives(true)
        .process()?;
    fix_address_of_command();
    embed_libraries()
}

/// Relocating the tables of Cranelift, of Unicode and of the encodings would take a third of the
/// command's start. Its heap, its stacks and its native code still lie at random addresses.
fn fix_address_of_command() {
    let is = |key: &str, value: &str| env::var(key).is_ok_and(|it| it == value);
    let features = env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
    let is_dynamic = is("CARGO_CFG_TARGET_ENV", "gnu") && !features.contains("crt-static");
    if is("CARGO_CFG_TARGET_OS", "linux") && is_dynamic {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

/// Writes the tables that `src/database/bundled.rs` includes.
fn embed_libraries() -> Result<()> {
    println!("cargo::rerun-if-changed=prolog");
    let mut libraries = Vec::new();
    for (folder, prefix) in [("system", "system/"), ("library", ""), ("legacy", ""), ("search", "")]
    {
        find_libraries(&Path::new("prolog").join(folder), prefix, &mut libraries)?;
    }
    libraries.retain(|(name, _)| name != "system/boot");
    libraries.sort();

    let mut code = String::from("static UNBUILT: &[Unbuilt] = &[\n");
    for (name, path) in std::mem::take(&mut libraries) {
        let text = fs::read_to_string(&path)?;
        if let Some(feature) = missing_feature(&text) {
            let exports = indicators(&directive(&text, "module").unwrap_or_default());
            writeln!(
                code,
                "Unbuilt {{ name: {name:?}, feature: {feature:?}, exports: &{exports:?} }},"
            )?;
        } else {
            libraries.push((name, path));
        }
    }

    code.push_str("];\npub(crate) static LIBRARIES: &[Library] = &[\n");
    let mut exports = Vec::new();
    for (library, (name, path)) in libraries.iter().enumerate() {
        let text = fs::read_to_string(path)?;
        let header = directive(&text, "module").ok_or(format!("{name}.pl is not a module file"))?;
        let module = unquoted(&header[0]);
        writeln!(code, "Library {{ name: {name:?}, module: {module:?}, text: {text:?} }},")?;
        let chosen = directive(&text, "autoload_only").map(|items| indicators(&items));
        let standard = indicators(&directive(&text, "'$iso'").unwrap_or_default());
        for export in indicators(&header[1..]) {
            let is_iso = standard.contains(&export);
            let by_import_only = chosen.as_ref().is_some_and(|it| !it.contains(&export));
            // Of several files that export one name, the first in this order is loaded.
            exports.push((export, by_import_only, !name.starts_with("system/"), library, is_iso));
        }
    }
    exports.sort();
    code.push_str("];\npub(crate) static EXPORTS: &[Export] = &[\n");
    for ((name, arity), by_import_only, _, library, is_iso) in exports {
        let rest = format!("library: {library}, autoloads: {}, is_iso: {is_iso}", !by_import_only);
        writeln!(code, "Export {{ name: {name:?}, arity: {arity}, {rest} }},")?;
    }
    code.push_str("];\n");
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("libraries.rs"), code)?)
}

/// The Cargo feature that a library asks for with `'$feature'/1`, if it is off.
fn missing_feature(text: &str) -> Option<String> {
    let feature = directive(text, "'$feature'")?.pop()?;
    env::var_os(format!("CARGO_FEATURE_{}", feature.to_uppercase())).is_none().then_some(feature)
}

/// Collects names such as `lists` and `dcg/basics`.
fn find_libraries(folder: &Path, prefix: &str, names: &mut Vec<(String, PathBuf)>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            find_libraries(&entry.path(), &format!("{name}/"), names)?;
        } else if let Some(stem) = name.strip_suffix(".pl") {
            names.push((stem.to_owned(), entry.path()));
        }
    }
    Ok(())
}

/// The arguments and list elements of the directive `name`, as one flat list of texts.
/// The real reader is not built yet at this point; a test checks that the two agree.
fn directive(text: &str, name: &str) -> Option<Vec<String>> {
    let opening = format!(":- {name}(");
    let (start, _) = text
        .match_indices(&opening)
        .find(|&(start, _)| start == 0 || text[..start].ends_with('\n'))?;
    let mut characters = text[start + opening.len()..].chars();
    let (mut items, mut depth, mut quoted) = (vec![String::new()], 0, false);
    while let Some(character) = characters.next() {
        match character {
            '\'' => quoted = !quoted,
            _ if quoted => {}
            '%' => {
                characters.find(|&it| it == '\n');
                continue;
            }
            ')' if depth == 0 => return Some(items),
            ',' if depth == 0 => {
                items.push(String::new());
                continue;
            }
            '(' => depth += 1,
            ')' => depth -= 1,
            '[' | ']' => continue,
            _ if character.is_whitespace() => continue,
            _ => {}
        }
        items.last_mut()?.push(character);
    }
    None
}

/// The items of the form `Name/Arity` or `Name//Arity`.
fn indicators(items: &[String]) -> Vec<(String, usize)> {
    let parse = |item: &String| {
        let (name, arity) = item.rsplit_once('/')?;
        let arity: usize = arity.parse().ok()?;
        Some(match name.strip_suffix('/') {
            Some(nonterminal) => (unquoted(nonterminal), arity + 2),
            None => (unquoted(name), arity),
        })
    };
    items.iter().filter_map(parse).collect()
}

fn unquoted(name: &str) -> String {
    let name = name.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(name);
    match name.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')) {
        Some(inner) => inner.replace("\\\\", "\\"),
        None => name.to_owned(),
    }
}
