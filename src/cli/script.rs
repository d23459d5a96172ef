//! Telling a script from other files before it is loaded, since the words after it are its own.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use memchr::memmem;

use crate::syntax::{Token, tokens};

/// Without one of these a file declares no main goal, so large data is never parsed twice.
const CLUES: [&[u8]; 2] = [b"initialization", b"include("];
const BLOCK: usize = 1 << 15;

/// Whether a file starts with `#!`, or it or a file that it includes has a directive
/// `initialization(Goal, main)`. A pipe is not looked into, since that would take from it.
pub(super) fn is_script(path: &Path) -> bool {
    let (mut waiting, mut seen) = (vec![path.to_path_buf()], Vec::new());
    while let Some(path) = waiting.pop() {
        let Some(path) = find(&path).filter(|it| !seen.contains(it)) else { continue };
        let text = text_if_promising(&path).unwrap_or_default();
        if seen.is_empty() && text.starts_with("#!") {
            return true;
        }
        for directive in directives(&text) {
            match directive[..] {
                ["include", "(", name, ")"] => waiting.push(path.with_file_name(name)),
                _ if declares_main(&directive) => return true,
                _ => {}
            }
        }
        // The loader reports a file that includes itself, under whatever name.
        if seen.len() < 1000 {
            seen.push(path);
        } else {
            break;
        }
    }
    false
}

fn find(path: &Path) -> Option<PathBuf> {
    let mut with_extension = path.as_os_str().to_owned();
    with_extension.push(".pl");
    [path.into(), with_extension.into()].into_iter().find(|path: &PathBuf| path.is_file())
}

/// The file's text, or none of it if it cannot be a script.
fn text_if_promising(path: &Path) -> io::Result<String> {
    let (mut file, mut block) = (File::open(path)?, Vec::new());
    let mut is_first = true;
    while file.by_ref().take(BLOCK as u64).read_to_end(&mut block)? > 0 {
        let start = encoding_rs::UTF_8.decode(&block[..block.len().min(8)]);
        if is_first && start.0.starts_with("#!") {
            return Ok("#!".into());
        }
        let is_wide = std::mem::take(&mut is_first) && start.1 != encoding_rs::UTF_8;
        if is_wide || CLUES.iter().any(|clue| memmem::find(&block, clue).is_some()) {
            return Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned());
        }
        block.drain(..block.len().saturating_sub(CLUES[0].len()));
    }
    Ok(String::new())
}

/// The tokens of each directive, without its `:-` and its full stop. Names lose their quotes.
fn directives(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let mut tokens = tokens(text).filter(|it| !matches!(it.0, Token::Comment | Token::Layout));
    std::iter::from_fn(move || {
        loop {
            let (first, span) = tokens.next()?;
            let rest = tokens.by_ref().take_while(|it| it.0 != Token::End);
            if matches!(&text[span], ":-" | "?-") {
                let words =
                    rest.map(|(_, span)| match text[span.clone()].trim_matches(['\'', '"']) {
                        "(" | ")" | "," | "" => &text[span],
                        name => name,
                    });
                return Some(words.collect());
            } else if first != Token::End {
                rest.for_each(drop);
            }
        }
    })
}

fn declares_main(directive: &[&str]) -> bool {
    // For each open bracket, whether it is that of `initialization`.
    let mut open = Vec::new();
    directive.iter().enumerate().any(|(at, &word)| match word {
        "(" => {
            open.push(directive[..at].ends_with(&["initialization"]));
            false
        }
        ")" => open.pop() == Some(true) && directive[..at].ends_with(&[",", "main"]),
        _ => false,
    })
}
