//! Runs the `?- ` examples of the manual and of the libraries' headers through the piped toplevel.
//!
//! In a page, only `prolog` blocks count, and one without a query is consulted where it stands.
//! The text below a query, messages included, is its expected answer.

use std::collections::BTreeSet;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use crate::support::{Folder, assert_none, project_files};

const MARK: &str = "next example";

struct Example {
    line: usize,
    query: String,
    /// `None` for a load, which only must print no error.
    answer: Option<String>,
}

impl Example {
    fn load(line: usize, query: String) -> Example {
        Example { line, query, answer: None }
    }

    fn answers(&self) -> usize {
        1 + self.answer.iter().flat_map(|it| it.lines()).filter(|it| it.ends_with(" ;")).count()
    }
}

#[test]
fn examples_in_the_manual_are_true() {
    let pages = [project_files("README.md"), project_files("docs/*.md")].concat();
    assert!(!pages.is_empty());
    assert_none(pages.iter().flat_map(|page| {
        let folder = folder_with_examples();
        let examples = examples_of_page(&std::fs::read_to_string(page).unwrap(), &folder);
        failures(page, &examples, &folder)
    }));
}

#[test]
fn examples_in_library_headers_are_true() {
    let (root, folder) = (&project_files("prolog")[0], folder_with_examples());
    let mut count = 0;
    assert_none(project_files("prolog/**/*.pl").iter().flat_map(|file| {
        let text = std::fs::read_to_string(file).unwrap();
        let comments = text.lines().map(|line| line.strip_prefix('%').unwrap_or_default());
        let mut examples = queries(comments.zip(1..), true);
        count += examples.len();
        let name = file.strip_prefix(root).unwrap().with_extension("");
        if !name.starts_with("system") {
            let name = name.iter().skip(1).collect::<PathBuf>();
            let name = name.to_string_lossy().replace('\\', "/");
            examples.insert(0, Example::load(1, format!("use_module(library({name})).")));
        }
        failures(file, &examples, &folder)
    }));
    assert!(count > 0);
}

fn folder_with_examples() -> Folder {
    let folder = Folder::with(&[]);
    for file in project_files("examples/*").iter().filter(|it| it.is_file()) {
        let name = file.file_name().unwrap().to_string_lossy();
        folder.write(&format!("examples/{name}"), std::fs::read(file).unwrap());
    }
    folder
}

fn examples_of_page(page: &str, folder: &Folder) -> Vec<Example> {
    let mut examples = Vec::new();
    let mut lines = page.lines().zip(1..);
    while let Some((_, start)) = lines.find(|(line, _)| line.trim() == "```prolog") {
        let block: Vec<_> = lines.by_ref().take_while(|(line, _)| line.trim() != "```").collect();
        let found = queries(block.iter().copied(), false);
        if found.is_empty() {
            let text: String = block.iter().map(|(line, _)| format!("{line}\n")).collect();
            folder.write(&format!("block{start}.pl"), text);
            examples.push(Example::load(start, format!("[block{start}].")));
        }
        examples.extend(found);
    }
    examples
}

/// In a header, prose follows an answer after a blank line. In a block, nothing else does.
fn queries<'a>(lines: impl Iterator<Item = (&'a str, usize)>, in_header: bool) -> Vec<Example> {
    let mut lines = lines.peekable();
    let mut examples = Vec::new();
    while let Some((first, line)) = lines.next() {
        let Some(query) = first.trim_start().strip_prefix("?- ") else { continue };
        let indent = &first[..first.len() - first.trim_start().len()];
        let mut query = query.to_string();
        while !query.trim_end().ends_with('.')
            && let Some((more, _)) = lines.next()
        {
            query = format!("{query}\n{more}");
        }
        let is_answer = |(text, _): &(&str, usize)| {
            !(text.trim_start().starts_with("?- ") || in_header && text.trim().is_empty())
        };
        let answer: String = std::iter::from_fn(|| lines.next_if(is_answer))
            .map(|(text, _)| format!("{}\n", text.strip_prefix(indent).unwrap_or(text)))
            .collect();
        examples.push(Example { line, query, answer: Some(tidy(&answer)) });
    }
    examples
}

/// Drops layout at the ends, and the numbers of unnamed variables such as `_272`.
fn tidy(text: &str) -> String {
    let mut pieces = text.split(" _");
    let first = pieces.next().unwrap_or_default().to_string();
    let text = pieces.fold(first, |text, piece| {
        text + " _" + piece.trim_start_matches(|it: char| it.is_ascii_digit())
    });
    text.trim_matches('\n').trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// `--answers` holds for a whole run, so there is one run for each number of answers shown.
fn failures(file: &Path, examples: &[Example], folder: &Folder) -> Vec<String> {
    let shown = examples.iter().filter(|it| it.answer.is_some());
    let counts: BTreeSet<usize> = shown.map(Example::answers).collect();
    let mut failures = Vec::new();
    for count in counts {
        let last = examples.iter().rposition(|it| it.answers() == count).unwrap();
        let outputs = outputs(&examples[..=last], count, folder);
        for (position, example) in examples.iter().enumerate().filter(|it| it.1.answers() == count)
        {
            let found =
                outputs.get(position).map_or("nothing: the run ended early", String::as_str);
            let Example { line, query, answer } = example;
            if answer.as_ref().map_or(found.contains("error:"), |answer| answer != found) {
                let (file, answer) = (file.display(), answer.as_deref().unwrap_or("no error"));
                failures.push(format!(
                    "{file}:{line}: ?- {query}\nexpected:\n{answer}\nfound:\n{found}"
                ));
            }
        }
    }
    failures
}

fn outputs(examples: &[Example], answers: usize, folder: &Folder) -> Vec<String> {
    let input: String = examples
        .iter()
        .map(|example| format!("nodebug, write('{MARK}').\n{}\n", example.query))
        .collect();
    let mut both = tempfile::tempfile().unwrap();
    let mut command =
        folder.piped(&["--answers", &answers.to_string(), "--time-limit", "60"], &input);
    command.stdout(both.try_clone().unwrap()).stderr(both.try_clone().unwrap()).status().unwrap();
    let mut text = String::new();
    both.rewind().and_then(|()| both.read_to_string(&mut text)).unwrap();
    text.split(&format!("{MARK}\ntrue.\n\n")).skip(1).map(tidy).collect()
}
