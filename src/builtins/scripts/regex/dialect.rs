//! PCRE's syntax, rewritten in that of fancy-regex.
//!
//! The two give different meanings to the same text (`\d`, `\h`, `$`, `[a&&b]`), so nothing passes
//! through unread. Flags and names are resolved here, and the result has only numbered groups.

/// The options that decide what a pattern means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Flags(pub(super) u32);

impl Flags {
    pub(super) const CASELESS: u32 = 1;
    pub(super) const MULTILINE: u32 = 1 << 1;
    pub(super) const DOTALL: u32 = 1 << 2;
    pub(super) const EXTENDED: u32 = 1 << 3;
    pub(super) const UNGREEDY: u32 = 1 << 4;
    pub(super) const NO_CAPTURE: u32 = 1 << 5;
    pub(super) const UNICODE_CLASSES: u32 = 1 << 6;
    pub(super) const DOLLAR_END_ONLY: u32 = 1 << 7;
    pub(super) const LITERAL: u32 = 1 << 8;
    pub(super) const ONLY_CR_LF: u32 = 1 << 9;
    pub(super) const ANCHORED: u32 = 1 << 10;
    pub(super) const END_ANCHORED: u32 = 1 << 11;
    pub(super) const NOT_LINE_START: u32 = 1 << 12;
    pub(super) const NOT_LINE_END: u32 = 1 << 13;
    pub(super) const NOT_EMPTY: u32 = 1 << 14;
    pub(super) const NOT_EMPTY_AT_START: u32 = 1 << 15;
    const IN_LOOKAROUND: u32 = 1 << 16;

    pub(super) fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub(super) fn set(&mut self, flag: u32, is_on: bool) {
        self.0 = if is_on { self.0 | flag } else { self.0 & !flag };
    }
}

/// What a subject may be like. Without these, anchors have forms that need no backtracking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Subject {
    pub(super) ends_in_newline: bool,
    pub(super) is_beyond_ascii: bool,
}

pub(super) struct Translation {
    pub(super) text: String,
    /// Of each group, the whole match first.
    pub(super) names: Vec<Option<String>>,
    /// Which features of a subject would change the text.
    pub(super) depends_on: Subject,
}

pub(super) struct Mistake {
    pub(super) words: &'static str,
    /// In characters.
    pub(super) offset: usize,
}

type Step<T = ()> = Result<T, &'static str>;

const WORD: &str = "0-9A-Za-z_";
const VERTICAL: &str = r"\n\x0B\f\r\x{85}\x{2028}\x{2029}";

/// The members of each POSIX class with Unicode properties, and without.
const POSIX: &[(&str, &str, &str)] = &[
    ("alnum", r"\p{L}\p{N}", "0-9A-Za-z"),
    ("alpha", r"\p{L}", "A-Za-z"),
    ("ascii", "[:ascii:]", "[:ascii:]"),
    ("blank", r"\t\p{Zs}", r"\t "),
    ("cntrl", r"\p{Cc}", "[:cntrl:]"),
    ("digit", r"\p{Nd}", "0-9"),
    ("graph", r"\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}", "[:graph:]"),
    ("lower", r"\p{Ll}", "a-z"),
    ("print", r"\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Zs}", "[:print:]"),
    ("punct", r"\p{P}[:punct:]", "[:punct:]"),
    ("space", r"\s", "[:space:]"),
    ("upper", r"\p{Lu}", "A-Z"),
    ("word", r"\p{L}\p{N}\p{Mn}\p{Pc}", WORD),
    ("xdigit", "0-9A-Fa-f", "0-9A-Fa-f"),
];

pub(super) fn translate(
    pattern: &str,
    flags: Flags,
    subject: Subject,
) -> Result<Translation, Mistake> {
    // A reference may come before its group, so a first pass finds the names.
    let first = Translator::run(pattern, flags, subject, None)?;
    Translator::run(pattern, flags, subject, Some(&first.names))
}

/// What an escape or a POSIX name stands for.
enum Member {
    Char(char),
    /// A bracketed class.
    Set(String),
}

struct Translator<'a> {
    rest: &'a str,
    flags: Flags,
    subject: Subject,
    all_names: Option<&'a [Option<String>]>,
    /// The flags outside each open group.
    open: Vec<Flags>,
    can_repeat: bool,
    out: Translation,
}

fn set(members: &str, is_negated: bool) -> Member {
    Member::Set(format!("[{}{members}]", if is_negated { "^" } else { "" }))
}

/// In a class, brackets keep `&&`, `--` and `~~` from being operators.
fn range(low: char, high: char) -> String {
    let end = |it: char| match it {
        '-' => r"\-".into(),
        _ => format!(r"\x{{{:X}}}", u32::from(it)),
    };
    match (low, high) {
        _ if low == high => format!("[{}]", end(low)),
        ('-', _) => format!(r"[[\-]{}]", range('.', high)),
        (_, '-') => format!(r"[{}[\-]]", range(low, ',')),
        _ => format!("[{}-{}]", end(low), end(high)),
    }
}

impl<'a> Translator<'a> {
    fn run(
        pattern: &'a str,
        flags: Flags,
        subject: Subject,
        all_names: Option<&'a [Option<String>]>,
    ) -> Result<Translation, Mistake> {
        let out =
            Translation { text: "(?:".into(), names: vec![None], depends_on: Subject::default() };
        let (open, can_repeat) = (Vec::new(), false);
        let mut it = Translator { rest: pattern, flags, subject, all_names, open, can_repeat, out };
        it.whole().map_err(|words| Mistake {
            words,
            offset: pattern[..pattern.len() - it.rest.len()].chars().count(),
        })?;
        it.out.text.push_str(if flags.has(Flags::END_ANCHORED) { r")\z" } else { ")" });
        Ok(it.out)
    }

    fn whole(&mut self) -> Step {
        if self.flags.has(Flags::LITERAL) {
            std::mem::take(&mut self.rest).chars().for_each(|it| self.literal(it));
        }
        while self.eat("(*UTF)") || self.eat("(*UTF8)") || self.rest.starts_with("(*UCP)") {
            if self.eat("(*UCP)") {
                self.flags.set(Flags::UNICODE_CLASSES, true);
            }
        }
        while let Some(character) = self.next() {
            self.item(character)?;
        }
        if self.open.is_empty() { Ok(()) } else { Err("missing closing parenthesis") }
    }

    fn next(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    /// The text before `end`, which is passed too.
    fn until(&mut self, end: &str) -> Option<&'a str> {
        let (before, after) = self.rest.split_once(end)?;
        self.rest = after;
        Some(before)
    }

    fn until_or_rest(&mut self, end: &str) -> &'a str {
        self.until(end).unwrap_or_else(|| std::mem::take(&mut self.rest))
    }

    fn digits(&mut self, radix: u32, most: usize) -> &'a str {
        let length = self.rest.chars().take(most).take_while(|it| it.is_digit(radix)).count();
        let digits;
        (digits, self.rest) = self.rest.split_at(length);
        digits
    }

    fn emit(&mut self, text: &str, can_repeat: bool) {
        self.out.text.push_str(text);
        self.can_repeat = can_repeat;
    }

    fn emit_folded(&mut self, text: &str) {
        match self.flags.has(Flags::CASELESS) {
            true => self.emit(&format!("(?i:{text})"), true),
            false => self.emit(text, true),
        }
    }

    fn literal(&mut self, character: char) {
        self.emit_folded(&fancy_regex::escape(character.encode_utf8(&mut [0; 4])));
    }

    fn item(&mut self, character: char) -> Step {
        let flags = self.flags;
        match character {
            ' ' | '\t'..='\r' if flags.has(Flags::EXTENDED) => {}
            '#' if flags.has(Flags::EXTENDED) => drop(self.until_or_rest("\n")),
            '\\' => self.escape()?,
            '[' => self.class()?,
            '(' => self.group()?,
            ')' => {
                self.flags = self.open.pop().ok_or("unmatched closing parenthesis")?;
                self.emit(")", true);
            }
            '|' => self.emit("|", false),
            '.' => self.emit(if flags.has(Flags::DOTALL) { "(?s:.)" } else { "." }, true),
            '^' => self.line_start(),
            '$' => self.line_end(),
            '*' => self.repeat("*")?,
            '+' => self.repeat("+")?,
            '?' => self.repeat("?")?,
            '{' => match self.bounds()? {
                Some(bounds) => self.repeat(&bounds)?,
                None => self.literal('{'),
            },
            _ => self.literal(character),
        }
        Ok(())
    }

    fn line_start(&mut self) {
        let is_multiline = self.flags.has(Flags::MULTILINE);
        self.out.depends_on.ends_in_newline |= is_multiline;
        let text = match (is_multiline, self.flags.has(Flags::NOT_LINE_START)) {
            (false, false) => r"\A",
            (false, true) => "(*FAIL)",
            (true, false) if !self.subject.ends_in_newline => "(?m:^)",
            (true, false) => r"(?m:^)(?!\z)",
            (true, true) => r"(?<=\n)(?!\z)",
        };
        self.emit(text, false);
    }

    fn line_end(&mut self) {
        match (self.flags.has(Flags::MULTILINE), self.flags.has(Flags::NOT_LINE_END)) {
            (true, false) => self.emit("(?m:$)", false),
            (true, true) => self.emit(r"(?=\n)", false),
            (false, true) => self.emit("(*FAIL)", false),
            _ if self.flags.has(Flags::DOLLAR_END_ONLY) => self.emit(r"\z", false),
            _ => self.end_or_last_newline(),
        }
    }

    fn end_or_last_newline(&mut self) {
        self.out.depends_on.ends_in_newline = true;
        self.emit(if self.subject.ends_in_newline { r"(?=\n?\z)" } else { r"\z" }, false);
    }

    fn word_boundary(&mut self, is_wanted: bool) {
        let is_ascii = !self.flags.has(Flags::UNICODE_CLASSES);
        self.out.depends_on.is_beyond_ascii |= is_ascii;
        if is_ascii && self.subject.is_beyond_ascii {
            let (inside, outside) = if is_wanted { ('!', '=') } else { ('=', '!') };
            let w = format!("[{WORD}]");
            self.emit(&format!("(?:(?<={w})(?{inside}{w})|(?<!{w})(?{outside}{w}))"), false);
        } else {
            self.emit(if is_wanted { r"(?:\b)" } else { r"(?:\B)" }, false);
        }
    }

    /// `None` if the brace starts no quantifier.
    fn bounds(&mut self) -> Step<Option<String>> {
        let start = self.rest;
        let low = self.digits(10, usize::MAX);
        let high = if self.eat(",") { self.digits(10, usize::MAX) } else { low };
        if low.is_empty() || !self.eat("}") {
            self.rest = start;
            return Ok(None);
        }
        let number = |it: &str| it.parse::<u16>().map_err(|_| "number too big in {} quantifier");
        let low = number(low)?;
        if !high.is_empty() && number(high)? < low {
            return Err("numbers out of order in {} quantifier");
        }
        Ok(Some(format!("{{{low},{high}}}")))
    }

    fn repeat(&mut self, quantifier: &str) -> Step {
        if !self.can_repeat {
            return Err("quantifier does not follow a repeatable item");
        }
        self.emit(quantifier, false);
        if self.eat("+") {
            self.emit("+", false);
        } else if self.eat("?") != self.flags.has(Flags::UNGREEDY) {
            self.emit("?", false);
        }
        Ok(())
    }

    fn open_group(&mut self, opening: &str) {
        self.open.push(self.flags);
        self.emit(opening, false);
    }

    fn group(&mut self) -> Step {
        if self.open.len() >= 50 {
            return Err("parentheses are too deeply nested");
        } else if self.eat("*FAIL)") || self.eat("*F)") || self.eat("?!)") {
            self.emit("(*FAIL)", false);
        } else if self.rest.strip_prefix('*').is_some_and(|it| it.starts_with(char::is_alphabetic))
        {
            return Err("verbs such as (*SKIP) are not supported");
        } else if self.eat("?") {
            self.special_group()?;
        } else if self.flags.has(Flags::NO_CAPTURE) {
            self.open_group("(?:");
        } else {
            self.out.names.push(None);
            self.open_group("(");
        }
        Ok(())
    }

    fn special_group(&mut self) -> Step {
        const UNCLOSED: &str = "missing closing parenthesis";
        const NAMED: [(&str, &str); 3] = [("<", ">"), ("P<", ">"), ("'", "'")];
        let is_call =
            |it: &str| it.starts_with(|it: char| it.is_ascii_digit() || "R&+".contains(it));
        if let Some(kind) = ["=", "!", "<=", "<!", ">"].into_iter().find(|it| self.eat(it)) {
            self.open_group(&format!("(?{kind}"));
            self.flags.0 |= if kind == ">" { 0 } else { Flags::IN_LOOKAROUND };
        } else if let Some((_, end)) = NAMED.into_iter().find(|it| self.eat(it.0)) {
            let name = self.until(end).filter(|it| is_name(it)).ok_or("group name expected")?;
            if self.out.names.iter().flatten().any(|it| it == name) {
                return Err("two groups have the same name");
            }
            self.out.names.push(Some(name.into()));
            self.open_group("(");
        } else if self.eat("#") {
            self.until(")").ok_or(UNCLOSED)?;
        } else if self.eat("P=") {
            let name = self.until(")").ok_or(UNCLOSED)?;
            self.back_reference(name)?;
        } else if self.eat("(") {
            let name = self.until(")").ok_or(UNCLOSED)?.trim_matches(['<', '>', '\'']);
            let group =
                self.group_number(name).map_err(|_| "only a group is supported as a condition")?;
            // With nothing in it, the crate would take the group for an assertion.
            self.open_group(&format!("(?({group})a{{0}}"));
        } else if is_call(self.rest.trim_start_matches('-')) || self.eat("P>") {
            return Err("recursion and subroutine calls are not supported");
        } else if self.eat("|") {
            return Err("branch reset groups are not supported");
        } else {
            self.inline_flags()?;
        }
        Ok(())
    }

    fn inline_flags(&mut self) -> Step {
        let (mut flags, mut is_on) = (self.flags, true);
        loop {
            let flag = match self.next().ok_or("missing closing parenthesis")? {
                'i' => Flags::CASELESS,
                'm' => Flags::MULTILINE,
                's' => Flags::DOTALL,
                'x' if !self.rest.starts_with('x') => Flags::EXTENDED,
                'n' => Flags::NO_CAPTURE,
                'U' => Flags::UNGREEDY,
                '-' if is_on => {
                    is_on = false;
                    continue;
                }
                end @ (':' | ')') => {
                    if end == ':' {
                        self.open_group("(?:");
                    }
                    (self.flags, self.can_repeat) = (flags, false);
                    return Ok(());
                }
                _ => return Err("unknown or unsupported character after (?"),
            };
            flags.set(flag, is_on);
        }
    }

    fn group_number(&self, name: &str) -> Step<usize> {
        let Some(names) = self.all_names else { return Ok(1) };
        let opened = self.out.names.len();
        let number = match name.parse::<isize>() {
            Ok(back @ ..0) => opened.checked_add_signed(back),
            Ok(ahead) if name.starts_with('+') => (opened - 1).checked_add_signed(ahead),
            Ok(number) => Some(number.unsigned_abs()),
            Err(_) => names.iter().position(|it| it.as_deref() == Some(name)),
        };
        number
            .filter(|it| (1..names.len()).contains(it))
            .ok_or("reference to a group that does not exist")
    }

    fn back_reference(&mut self, name: &str) -> Step {
        let group = self.group_number(name)?;
        self.emit_folded(&format!(r"(?:\{group})"));
        Ok(())
    }

    fn escape(&mut self) -> Step {
        let start = self.rest;
        let number = self.digits(10, usize::MAX);
        let is_opened = number.parse().is_ok_and(|it: usize| it < self.out.names.len().max(10));
        if !number.starts_with('0') && (is_opened || number.starts_with(['8', '9'])) {
            return self.back_reference(number);
        }
        self.rest = start;
        match self.next().ok_or(r"\ at end of pattern")? {
            'A' => self.emit(r"\A", false),
            'z' => self.emit(r"\z", false),
            'G' => self.emit(r"\G", false),
            'K' if self.flags.has(Flags::IN_LOOKAROUND) => {
                return Err(r"\K is not allowed in a lookaround");
            }
            'K' => self.emit(r"\K", false),
            'Z' => self.end_or_last_newline(),
            'b' => self.word_boundary(true),
            'B' => self.word_boundary(false),
            'N' if !self.rest.starts_with("{U+") => self.emit(".", true),
            'R' if self.flags.has(Flags::ONLY_CR_LF) => self.emit(r"(?>\r\n|[\r\n])", true),
            'R' => self.emit(&format!(r"(?>\r\n|[{VERTICAL}])"), true),
            'Q' => self.until_or_rest(r"\E").chars().for_each(|it| self.literal(it)),
            'E' => {}
            'g' if self.rest.starts_with(['<', '\'']) => {
                return Err("recursion and subroutine calls are not supported");
            }
            'g' | 'k' => {
                let brackets = [("{", "}"), ("<", ">"), ("'", "'")];
                let name = match brackets.into_iter().find(|it| self.eat(it.0)) {
                    Some((_, end)) => self.until(end).ok_or("group name expected")?.to_owned(),
                    None if self.eat("-") => format!("-{}", self.digits(10, usize::MAX)),
                    None => self.digits(10, usize::MAX).to_owned(),
                };
                self.back_reference(&name)?;
            }
            _ => {
                self.rest = start;
                match self.escaped_member()? {
                    Member::Char(character) => self.literal(character),
                    Member::Set(class) => self.emit(&class, true),
                }
            }
        }
        Ok(())
    }

    /// The escapes that mean the same inside a class and outside.
    fn escaped_member(&mut self) -> Step<Member> {
        let code = |digits: Option<&str>, radix| {
            let code = digits.and_then(|it| u32::from_str_radix(it, radix).ok());
            code.and_then(char::from_u32).ok_or("the escape is not that of a character")
        };
        if self.rest.starts_with(|it: char| it.is_digit(8)) {
            return code(Some(self.digits(8, 3)), 8).map(Member::Char);
        }
        let letter = self.next().ok_or(r"\ at end of pattern")?;
        let is_negated = letter.is_ascii_uppercase();
        Ok(Member::Char(match letter {
            'd' | 'D' => return self.posix("digit", is_negated),
            's' | 'S' => return self.posix("space", is_negated),
            'w' | 'W' => return self.posix("word", is_negated),
            'h' | 'H' => return Ok(set(r"\t\p{Zs}\x{180E}", is_negated)),
            'v' | 'V' => return Ok(set(VERTICAL, is_negated)),
            'p' | 'P' => return self.property(is_negated),
            'a' => '\x07',
            'b' => '\x08',
            'e' => '\x1B',
            'f' => '\x0C',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'c' => {
                let key =
                    self.next().filter(char::is_ascii).ok_or(r"\c needs an ASCII character")?;
                char::from(key.to_ascii_uppercase() as u8 ^ 0x40)
            }
            'o' if self.eat("{") => code(self.until("}"), 8)?,
            'x' if self.eat("{") => code(self.until("}"), 16)?,
            'N' if self.eat("{U+") => code(self.until("}"), 16)?,
            'x' => code(Some(self.digits(16, 2)), 16)?,
            _ if letter.is_ascii_alphabetic() => return Err("unknown or unsupported escape"),
            _ => letter,
        }))
    }

    fn posix(&self, name: &str, is_negated: bool) -> Step<Member> {
        let &(_, unicode, ascii) =
            POSIX.iter().find(|it| it.0 == name).ok_or("unknown POSIX class name")?;
        Ok(set(if self.flags.has(Flags::UNICODE_CLASSES) { unicode } else { ascii }, is_negated))
    }

    fn property(&mut self, is_negated: bool) -> Step<Member> {
        let name = if self.eat("{") {
            self.until("}").map(String::from)
        } else {
            self.next().map(String::from)
        };
        let is_plain = |it: char| it.is_ascii_alphanumeric() || " _-^&=:".contains(it);
        let name = name.filter(|it| it.chars().all(is_plain)).ok_or(r"malformed \p or \P")?;
        let members = match name.trim_start_matches('^') {
            "L&" => r"\p{Lu}\p{Ll}\p{Lt}".into(),
            "Xan" => r"\p{L}\p{N}".into(),
            "Xsp" | "Xps" => r"\s".into(),
            "Xwd" => r"\p{L}\p{N}\p{Mn}\p{Pc}".into(),
            name => format!(r"\p{{{name}}}"),
        };
        Ok(set(&members, is_negated != name.starts_with('^')))
    }

    fn class(&mut self) -> Step {
        if posix_name(self.rest).is_some() {
            return Err("POSIX named classes are supported only within a class");
        }
        let mut text = String::from(if self.eat("^") { "[^" } else { "[" });
        let empty = text.len();
        while text.len() == empty || !self.eat("]") {
            if self.eat(r"\Q") {
                text.extend(self.until_or_rest(r"\E").chars().map(|it| range(it, it)));
                continue;
            }
            let first = self.member()?;
            let is_range = !self.rest.starts_with("-]") && self.eat("-");
            match (first, is_range.then(|| self.member()).transpose()?) {
                (Member::Set(class), None) => text.push_str(&class),
                (Member::Char(it), None) => text.push_str(&range(it, it)),
                (Member::Char(low), Some(Member::Char(high))) if low <= high => {
                    text.push_str(&range(low, high));
                }
                _ => return Err("invalid range in character class"),
            }
        }
        text.push(']');
        self.emit_folded(&text);
        Ok(())
    }

    fn member(&mut self) -> Step<Member> {
        match self.next().ok_or("missing terminating ] for character class")? {
            '\\' => self.escaped_member(),
            '[' if let Some(name) = posix_name(self.rest) => {
                self.until(":]");
                self.posix(name.trim_start_matches('^'), name.starts_with('^'))
            }
            character => Ok(Member::Char(character)),
        }
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|it: char| it.is_alphabetic() || it == '_')
        && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

fn posix_name(text: &str) -> Option<&str> {
    let text = text.strip_prefix(':')?;
    let (name, rest) = text.split_at(text.find(|it: char| !it.is_ascii_alphabetic() && it != '^')?);
    rest.starts_with(":]").then_some(name)
}
