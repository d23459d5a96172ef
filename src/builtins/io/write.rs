//! Writing terms to streams and to text (ISO 8.14.2).

use crate::builtins::args::{Purpose, TermOption, optional_stream, term_options};
use crate::machine::{Builtin, Flow, Machine};
use crate::stream::StreamId;
use crate::syntax::{self, Attributes, Escapes, MAX_PRIORITY, WriteOptions};
use crate::term::{Atom, Cell, Functor, ListEnd, Result, Terms, known};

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
        "As writeq/1, but the user's portray/1 may write any subterm instead.",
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
        &["+Term", "+Options"],
        "Writes Term. The options quoted, ignore_ops, numbervars, portray, dotlists, no_lists, brace_terms, character_escapes, character_escapes_unicode, fullstop and nl take true or false. The others are max_depth(N), priority(P), module(M) for its operators, variable_names([Name=Var, ...]), spacing(standard or next_argument) and attributes(ignore, dots or write).",
        write_term,
    ).iso(),
    Builtin::control(
        "write_term",
        &["+Stream", "+Term", "+Options"],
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
#[derive(Default)]
pub(super) struct Request {
    pub(super) options: WriteOptions,
    /// Whose operators to use, if not those of `user`.
    module: Option<Atom>,
    portray: bool,
    full_stop: bool,
    new_line: bool,
}

impl Request {
    /// Starts from `options`, and applies a list of options.
    pub(super) fn parse(m: &mut Machine, options: WriteOptions, list: Cell) -> Result<Request> {
        let mut request = Request { options, ..Request::default() };
        for option in term_options(m, list, "write_option")? {
            request.apply(m, &option)?;
        }
        Ok(request)
    }

    fn apply(&mut self, m: &mut Machine, option: &TermOption) -> Result<()> {
        let options = &mut self.options;
        match &*option.name {
            "quoted" => options.quoted = option.boolean(m)?,
            "ignore_ops" => options.ignore_ops = option.boolean(m)?,
            "numbervars" => options.numbervars = option.boolean(m)?,
            "dotlists" | "no_lists" => options.dotlists = option.boolean(m)?,
            "brace_terms" => options.ignore_braces &= !option.boolean(m)?,
            "portray" => self.portray = option.boolean(m)?,
            "fullstop" => self.full_stop = option.boolean(m)?,
            "nl" => self.new_line = option.boolean(m)?,
            "character_escapes" if !option.boolean(m)? => options.escapes = Escapes::None,
            "character_escapes_unicode" if option.boolean(m)? => options.escapes = Escapes::Unicode,
            // A cyclic term is always written finitely.
            "character_escapes" | "character_escapes_unicode" | "cycles" => {}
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
                    [("ignore", Ignore), ("dots", Dots), ("write", Write), ("portray", Write)];
                options.attributes = option.choice(m, &choices)?;
            }
            "module" if !m.flags.iso => self.module = Some(m.expect_atom(option.value)?),
            "variable_names" => options.variable_names = variable_names(m, option)?,
            _ => option.unknown(m)?,
        }
        Ok(())
    }

    pub(super) fn text(&self, m: &Machine, term: Cell) -> Result<String> {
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

    fn put(&self, m: &mut Machine, stream: StreamId, term: Cell) -> Result<bool> {
        let text = self.text(m, term)?;
        m.put_text(stream, &text).map(|()| true)
    }
}

impl From<WriteOptions> for Request {
    fn from(options: WriteOptions) -> Request {
        Request { options, ..Request::default() }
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

fn put(m: &mut Machine, a: &[Cell], request: &Request) -> Result<bool> {
    let (stream, a) = optional_stream(a, 1);
    let stream = m.stream_for(stream, Purpose::WriteText)?;
    request.put(m, stream, a[0])
}

fn write(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    put(m, a, &WriteOptions::write().into())
}

fn writeln(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    put(m, a, &Request { new_line: true, ..WriteOptions::write().into() })
}

fn writeq(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    put(m, a, &WriteOptions::writeq().into())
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
    put(m, a, &options.into())
}

fn print(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    if !has_portray_hook(m) {
        return writeq(m, a).map(Flow::from);
    }
    let options =
        ["portray", "numbervars", "quoted"].map(|name| m.compound(name, &[known::TRUE.cell()]));
    let options = m.list(&options);
    write_term(m, &[a, &[options]].concat())
}

fn write_term(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (stream, a) = optional_stream(a, 2);
    stream.map(|stream| m.expect_nonvar(stream)).transpose()?;
    let request = Request::parse(m, WriteOptions::default(), a[1])?;
    let stream = m.stream_for(stream, Purpose::WriteText)?;
    if request.portray && has_portray_hook(m) && !m.is_cyclic(a[0]) {
        let stream = m.stream_term(stream);
        return Ok(Flow::Call(m.compound("$portray_and_write", &[stream, a[0], a[1]])));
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

pub(super) fn has_portray_hook(m: &Machine) -> bool {
    let portray = m.atoms.find("portray").map(|name| Functor::new(name, 1));
    let hook = portray.and_then(|functor| m.world.database.find(known::USER, functor));
    hook.is_some_and(|id| m.world.database[id].clause_count() > 0)
}
