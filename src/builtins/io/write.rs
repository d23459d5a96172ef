//! Writing terms to streams and to text (ISO 8.14.2).

use crate::builtins::args::{Purpose, TermOption, module_option, optional_stream, term_options};
use crate::builtins::system::flags::changed_value;
use crate::machine::{Builtin, Flow, Machine};
use crate::stream::StreamId;
use crate::syntax::{self, Attributes, Escapes, MAX_PRIORITY, WriteOptions};
use crate::term::{Atom, Cell, ListEnd, Quotes, Result, SyntaxFlags, Tag, Terms, known};

/// A longer text goes through the writer, which keeps to the limits.
const SHORT_NAME: usize = 1 << 10;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("write", &["+Term"], "Writes Term with operators and without quotes.", write).iso(),
    Builtin::det("write", &["+Stream", "+Term"], "As write/1, to Stream.", write).iso(),
    Builtin::det("writeln", &["+Term"], "As write/1, then starts a new line.", writeln),
    Builtin::det("writeln", &["+Stream", "+Term"], "As writeln/1, to Stream.", writeln),
    Builtin::det("writeq", &["+Term"], "Writes Term with the quotes that read/1 needs.", writeq).iso(),
    Builtin::det("writeq", &["+Stream", "+Term"], "As writeq/1, to Stream.", writeq).iso(),
    Builtin::control(
        "print",
        &["+Term"],
        "As writeq/1, but the user's portray/1 may write any subterm instead. The flag print_write_options has its options for write_term/2.",
        print,
    ),
    Builtin::control("print", &["+Stream", "+Term"], "As print/1, to Stream.", print),
    Builtin::det(
        "write_canonical",
        &["+Term"],
        "Writes Term with quotes and without operators, so that it reads back under any operator table.",
        write_canonical,
    ).iso(),
    Builtin::det(
        "write_canonical",
        &["+Stream", "+Term"],
        "As write_canonical/1, to Stream.",
        write_canonical,
    ).iso(),
    Builtin::control(
        "write_term",
        &["+Term", ":Options"],
        "Writes Term. The options quoted, ignore_ops, numbervars, portray, cycles, dotlists, no_lists, brace_terms, quote_non_ascii, var_prefix, character_escapes, character_escapes_unicode, fullstop and nl take true or false. The others are max_depth(N), priority(P), module(M) for its operators and flags, portray_goal(Goal), back_quotes(string), rational_syntax(natural), variable_names([Name=Var, ...]), spacing(standard or next_argument) and attributes(ignore, dots, write or portray).",
        write_term,
    ).iso(),
    Builtin::control(
        "write_term",
        &["+Stream", "+Term", ":Options"],
        "As write_term/2, to Stream.",
        write_term,
    ).iso(),
    Builtin::det(
        "$write_portrayed",
        &["+Stream", "+Skeleton", "+Texts", "+Options"],
        "As write_term/3, with each Variable-Text of Texts written as its text.",
        write_portrayed,
    ),
];

/// What `write_term/2` is asked for.
pub(super) struct Request {
    options: WriteOptions,
    /// Whose operators to use, if not those of `user`.
    module: Option<Atom>,
    /// The module of the options, and so of `portray_goal`.
    pub(super) caller: Atom,
    portray: bool,
    portray_goal: Option<Cell>,
    portrays_attributes: bool,
    refuses_cycles: bool,
    full_stop: bool,
    new_line: bool,
}

impl From<WriteOptions> for Request {
    fn from(options: WriteOptions) -> Request {
        Request {
            options,
            module: None,
            caller: known::USER,
            portray: false,
            portray_goal: None,
            portrays_attributes: false,
            refuses_cycles: false,
            full_stop: false,
            new_line: false,
        }
    }
}

impl Request {
    /// Starts from `options` and the flags, and applies a list of options.
    pub(super) fn parse(m: &mut Machine, options: WriteOptions, list: Cell) -> Result<Request> {
        let (list, caller) = m.strip_module(list, m.module());
        let given = term_options(m, list, "write_option")?;
        let module = module_option(m, &given)?;
        let mut request = Request { module, caller, ..options.into() };
        let syntax = module.map_or(m.flags.syntax, |it| m.syntax_flags(it));
        let mut syntax = SyntaxFlags { back_quotes: Quotes::Codes, ..syntax };
        if m.flags.unicode_escapes {
            request.options.escapes = Escapes::Unicode;
        }
        for option in &given {
            request.apply(m, option, &mut syntax)?;
        }
        request.options.syntax = Some(syntax);
        if request.portray || request.portray_goal.is_some() {
            request.options.numbervars |= given.iter().all(|it| &*it.name != "numbervars");
        }
        if let Some(blobs) = given.iter().find(|it| &*it.name == "blobs" && it.is(m, "portray"))
            && !request.portray
            && has_portray_hook(m)
        {
            return Err(blobs.unsupported(m));
        }
        Ok(request)
    }

    fn apply(
        &mut self,
        m: &mut Machine,
        option: &TermOption,
        syntax: &mut SyntaxFlags,
    ) -> Result<()> {
        let options = &mut self.options;
        match &*option.name {
            "quoted" => options.quoted = option.boolean(m)?,
            "ignore_ops" => options.ignore_ops = option.boolean(m)?,
            "numbervars" => options.numbervars = option.boolean(m)?,
            // The functor of a list is the dot, so these two are the same.
            "dotlists" | "no_lists" => options.dotlists |= option.boolean(m)?,
            "brace_terms" => options.ignore_braces = !option.boolean(m)?,
            "portray" | "portrayed" => self.portray = option.boolean(m)?,
            "fullstop" => self.full_stop = option.boolean(m)?,
            "nl" => self.new_line = option.boolean(m)?,
            "cycles" => self.refuses_cycles = !option.boolean(m)?,
            "character_escapes" => syntax.character_escapes = option.boolean(m)?,
            "character_escapes_unicode" => {
                options.escapes =
                    if option.boolean(m)? { Escapes::Unicode } else { Escapes::Standard }
            }
            "max_depth" => options.max_depth = m.expect_int(option.value)?.try_into().unwrap_or(0),
            "priority" => match u16::try_from(m.expect_int(option.value)?) {
                Ok(priority @ ..=MAX_PRIORITY) => options.priority = Some(priority),
                _ => return Err(m.domain_error("operator_priority", option.value)),
            },
            "spacing" => {
                options.spacing =
                    option.choice(m, &[("standard", false), ("next_argument", true)])?
            }
            "attributes" => {
                use Attributes::{Dots, Ignore, Write};
                let choices =
                    [("ignore", Ignore), ("dots", Dots), ("write", Write), ("portray", Dots)];
                options.attributes = Some(option.choice(m, &choices)?);
                self.portrays_attributes = option.is(m, "portray");
            }
            "variable_names" => options.variable_names = variable_names(m, option)?,
            _ if m.flags.iso => option.unknown(m)?,
            "var_prefix" => syntax.var_prefix = option.boolean(m)?,
            "rational_syntax" => syntax.natural_rationals = option.is_natural(m)?,
            "quote_non_ascii" => options.quote_wide = option.boolean(m)?,
            "back_quotes" if option.is(m, "symbol_char") => return Err(option.unsupported(m)),
            "back_quotes" => {
                use Quotes::{Chars, Codes, String};
                let choices = [("codes", Codes), ("chars", Chars), ("string", String)];
                syntax.back_quotes = option.choice(m, &choices)?;
            }
            "portray_goal" => {
                m.expect_callable(option.value)?;
                self.portray_goal = Some(option.value);
            }
            "blobs" => option.choice(m, &[("default", ()), ("portray", ())])?,
            "partial" if option.boolean(m)? => return Err(option.unsupported(m)),
            _ => {}
        }
        Ok(())
    }

    /// Whether Prolog code has a part in writing the term.
    pub(super) fn calls_hooks(&self, m: &Machine, term: Cell) -> bool {
        let has_hooks = self.portray_goal.is_some()
            || self.portray && has_portray_hook(m)
            || self.portrays_attributes && m.walk(&term).any(|it| it.is(Tag::AttVar));
        has_hooks && !m.is_cyclic(term)
    }

    /// `hooks(Portray, Attributes)`, for `'$portray_and_write'/4`.
    fn hooks(&self, m: &mut Machine) -> Cell {
        let portray = match self.portray_goal {
            Some(goal) => m.structure(known::COLON, &[self.caller.cell(), goal]),
            None => m.atom(if self.portray { "portray" } else { "none" }),
        };
        let attributes = m.atom(if self.portrays_attributes { "portray" } else { "none" });
        m.compound("hooks", &[portray, attributes])
    }

    pub(super) fn text(&self, m: &mut Machine, term: Cell) -> Result<String> {
        if self.refuses_cycles && m.is_cyclic(term) {
            return Err(m.domain_error("cyclic_term", term));
        }
        let mut text = String::new();
        let of_module = self.module.map(|module| m.operators_of(module));
        let operators = of_module.as_ref().unwrap_or(&m.world.operators);
        syntax::write_term(&m.store, operators, &self.options, term, &mut text)?;
        if self.full_stop {
            text += if text.ends_with(syntax::is_symbol) { " ." } else { "." };
        }
        if self.new_line {
            text.push('\n');
        } else if self.full_stop {
            text.push(' ');
        }
        Ok(text)
    }

    fn put(&mut self, m: &mut Machine, stream: StreamId, term: Cell) -> Result<bool> {
        if self.options.quoted {
            self.options.repertoire = m.repertoire(stream);
        }
        let text = self.text(m, term)?;
        m.put_text(stream, &text).map(|()| true)
    }
}

/// The names of the terms that are still variables.
fn variable_names(m: &mut Machine, option: &TermOption) -> Result<Vec<(Cell, String)>> {
    if m.flags.iso && matches!(m.skip_list(option.value).1, ListEnd::Other(_)) {
        return Err(option.rejected(m));
    }
    let mut names = Vec::new();
    for item in m.expect_list(option.value)? {
        let item = m.expect_nonvar(item)?;
        let Some([name, variable]) = m.unpack(item, known::EQUAL) else {
            return Err(if m.flags.iso {
                option.rejected(m)
            } else {
                m.type_error("variable_assignment", item)
            });
        };
        if m.flags.iso && !name.is_var() && !name.is_atom() {
            return Err(option.rejected(m));
        }
        let atom = m.expect_atom(name)?;
        if !m.flags.iso && !syntax::is_variable_name(m.name(atom)) {
            return Err(m.domain_error("variable_name", name));
        }
        if variable.is_var() {
            names.push((variable, m.name(atom).to_owned()));
        }
    }
    Ok(names)
}

fn put(m: &mut Machine, a: &[Cell], request: &mut Request) -> Result<bool> {
    let (stream, a) = optional_stream(a, 1);
    let stream = m.stream_for(stream, Purpose::WriteText)?;
    request.put(m, stream, a[0])
}

fn write(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    write_plainly(m, a, false)
}

fn writeln(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    write_plainly(m, a, true)
}

/// Most of what programs print is an atom or a small integer, which needs no writer.
fn write_plainly(m: &mut Machine, a: &[Cell], new_line: bool) -> Result<bool> {
    let term = a[a.len() - 1];
    let mut text = match (term.as_atom().map(|it| m.name(it)), term.as_small()) {
        (Some(name), _) if name.len() < SHORT_NAME => name.to_owned(),
        (_, Some(number)) => number.to_string(),
        _ => return put(m, a, &mut Request { new_line, ..WriteOptions::write().into() }),
    };
    text.extend(new_line.then_some('\n'));
    let stream = m.stream_for(optional_stream(a, 1).0, Purpose::WriteText)?;
    m.put_text(stream, &text).map(|()| true)
}

fn writeq(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    put(m, a, &mut WriteOptions::writeq().into())
}

/// Beyond the standard, variables are `A`, `B` and so on, and `_` if they occur once.
fn write_canonical(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mut options = WriteOptions::canonical();
    let term = a[a.len() - 1];
    let variables = if m.flags.iso { Vec::new() } else { m.variables(term) };
    if !variables.is_empty() {
        let (repeated, mut letters) = (m.repeated(term), (0..).map(syntax::variable_letters));
        for variable in variables {
            let name = repeated.contains(variable).then(|| letters.next()).flatten();
            options.variable_names.push((variable, name.unwrap_or_else(|| "_".into())));
        }
    }
    put(m, a, &mut options.into())
}

/// How `print/1` writes, unless a hook or the flag `print_write_options` has a say.
pub(super) fn plain_print_options(m: &mut Machine) -> Option<WriteOptions> {
    let is_plain = !has_portray_hook(m) && changed_value(m, "print_write_options").is_none();
    is_plain.then(|| WriteOptions {
        syntax: Some(SyntaxFlags { back_quotes: Quotes::Codes, ..m.flags.syntax }),
        escapes: if m.flags.unicode_escapes { Escapes::Unicode } else { Escapes::Standard },
        ..WriteOptions::writeq()
    })
}

fn print(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    if let Some(options) = plain_print_options(m) {
        return put(m, a, &mut options.into()).map(Flow::from);
    }
    let options = changed_value(m, "print_write_options").unwrap_or_else(|| {
        let options =
            ["portray", "numbervars", "quoted"].map(|name| m.compound(name, &[known::TRUE.cell()]));
        m.list(&options)
    });
    let options = m.structure(known::COLON, &[known::USER.cell(), options]);
    write_term(m, &[a, &[options]].concat())
}

fn write_term(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (stream, a) = optional_stream(a, 2);
    stream.map(|stream| m.expect_nonvar(stream)).transpose()?;
    let mut request = Request::parse(m, WriteOptions::default(), a[1])?;
    let stream = m.stream_for(stream, Purpose::WriteText)?;
    if request.calls_hooks(m, a[0]) {
        let (options, _) = m.strip_module(a[1], known::USER);
        let args = [m.stream_term(stream), a[0], request.hooks(m), options];
        return Ok(Flow::Call(m.compound("$portray_and_write", &args)));
    }
    request.put(m, stream, a[0]).map(Flow::from)
}

fn write_portrayed(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let stream = m.output_stream(a[0])?;
    let mut request = Request::parse(m, WriteOptions::default(), a[3])?;
    for pair in m.expect_list(a[2])? {
        let [variable, text] =
            m.unpack(pair, known::MINUS).ok_or_else(|| m.expected("pair", pair))?;
        request.options.variable_names.push((variable, m.text(text)?.to_string()));
    }
    request.put(m, stream, a[1])
}

fn has_portray_hook(m: &Machine) -> bool {
    m.has_hook("user", "portray", 1)
}
