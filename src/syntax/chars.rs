//! The classes of characters (ISO 6.5), extended to Unicode, and the names that they spell.

use unicode_general_category::{GeneralCategory as Category, get_general_category};

/// White space, with the no-break space and a stray byte order mark.
pub(crate) fn is_layout(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// May continue a name or a variable.
#[inline]
pub(crate) fn is_alphanumeric(character: char) -> bool {
    if character.is_ascii() {
        character.is_ascii_alphanumeric() || character == '_'
    } else {
        unicode_ident::is_xid_continue(character)
    }
}

/// Joins its neighbours of the same class into a name such as `=..`.
#[inline]
pub(crate) fn is_symbol(character: char) -> bool {
    if character.is_ascii() {
        return matches!(
            character,
            '#' | '$' | '&' | '*' | '+' | '-' | '.' | '/' | ':' | '<'..='@' | '^' | '~' | '\\'
        );
    }
    let category = get_general_category(character).abbreviation();
    category.starts_with(['S', 'P']) && !unicode_ident::is_xid_start(character)
}

pub(crate) fn starts_variable(character: char) -> bool {
    character == '_' || character.is_uppercase() && unicode_ident::is_xid_start(character)
}

/// Letters without case, as in Chinese, count as lower case.
pub(crate) fn starts_name(character: char) -> bool {
    unicode_ident::is_xid_start(character) && !character.is_uppercase()
}

/// Is a name all by itself.
pub(super) fn is_solo(character: char) -> bool {
    matches!(character, '!' | ';') || get_general_category(character) == Category::OtherNumber
}

/// Can be seen, so that it needs no escape between quotes.
pub(super) fn is_printable(character: char) -> bool {
    if character.is_ascii() {
        return !character.is_ascii_control();
    }
    !get_general_category(character).abbreviation().starts_with(['C', 'Z'])
}

pub(crate) fn is_variable_name(name: &str) -> bool {
    name.starts_with(starts_variable) && name.chars().all(is_alphanumeric)
}

/// Whether the atom would not read back without quotes.
pub(crate) fn needs_quotes(name: &str) -> bool {
    let mut rest = name.chars();
    let Some(first) = rest.next() else { return true };
    if starts_name(first) {
        !rest.all(is_alphanumeric)
    } else if is_symbol(first) {
        name == "." || name.starts_with("/*") || !rest.all(is_symbol)
    } else {
        !(name == "[]" || name == "{}" || is_solo(first) && rest.next().is_none())
    }
}

/// The length in bytes of the longest prefix whose characters are all in a class.
pub(super) fn run_length(text: &str, class: impl Fn(char) -> bool) -> usize {
    text.find(|character| !class(character)).unwrap_or(text.len())
}

/// Whether a name without quotes makes a dict of the brace after it. `\+{a}` is no dict.
pub(super) fn may_be_tag(name: &str, is_operator: bool) -> bool {
    name.starts_with(is_alphanumeric) || name.starts_with(is_symbol) && !is_operator
}
