//! Lays a clause out over lines, in the style of SWI-Prolog's `portray_clause/1`.

use hashbrown::{HashMap, HashSet};

use crate::builtins::args::term_options;
use crate::load::expand::meta::meta_arguments;
use crate::machine::Machine;
use crate::stream::StreamId;
use crate::syntax::{Escapes, Operators, WriteOptions, is_symbol, variable_letters, write_term};
use crate::term::{Atom, Cell, Goal, ListEnd, Quotes, Result, SyntaxFlags, Tag, Terms, known};

const INDENT: usize = 4;
const RIGHT_MARGIN: usize = 78;
/// Whatever would start beyond this column goes on one line, which also bounds the recursion.
const LAST_COLUMN: usize = 200;

pub(super) struct Style<'a> {
    /// Where the goals are looked up, to see which of their arguments are goals.
    pub(super) module: Atom,
    /// The variables that keep a name of their own.
    pub(super) names: &'a [(Cell, String)],
    pub(super) numbervars: bool,
    /// Where the text is going.
    pub(super) stream: StreamId,
}

/// The text of a clause, with its full stop and a newline.
pub(super) fn portray(m: &mut Machine, clause: Cell, style: &Style) -> Result<String> {
    portray_with(m, clause, style, Cell::NIL)
}

/// Also obeys those options of `portray_clause/3` that `style` does not stand for.
pub(super) fn portray_with(
    m: &mut Machine,
    clause: Cell,
    style: &Style,
    list: Cell,
) -> Result<String> {
    let mut options = WriteOptions {
        numbervars: style.numbervars,
        repertoire: m.repertoire(style.stream),
        syntax: Some(SyntaxFlags { back_quotes: Quotes::Codes, ..m.flags.syntax }),
        escapes: if m.flags.unicode_escapes { Escapes::Unicode } else { Escapes::Standard },
        ..WriteOptions::writeq()
    };
    let (mut margin, mut spacing) = (0, true);
    for option in term_options(m, list, "portray_clause_option")? {
        match &*option.name {
            "indent" => margin = m.expect_natural(option.value)?,
            "quoted" => options.quoted = option.boolean(m)?,
            "numbervars" => options.numbervars = option.boolean(m)?,
            "ignore_ops" => options.ignore_ops = option.boolean(m)?,
            "max_depth" => options.max_depth = m.expect_natural(option.value)?,
            "spacing" => {
                spacing = option.choice(m, &[("standard", false), ("next_argument", true)])?
            }
            "module" | "variable_names" => {}
            "cycles" if option.boolean(m)? => {}
            "portray" | "portrayed" if !option.boolean(m)? => {}
            _ => return Err(option.unsupported(m)),
        }
    }
    m.ensure_room(margin)?;
    let (module, names) = (style.module, name_variables(m, clause, style));
    let operators = m.operators_of(module);
    let mut layout =
        Layout { m, module, operators, names, options, margin, spacing, out: " ".repeat(margin) };
    layout.clause(clause)?;
    let mut text = layout.out;
    text.push_str(if text.ends_with(is_symbol) { " .\n" } else { ".\n" });
    Ok(text)
}

/// `_` for a variable that occurs once, and the first free letter for any other.
fn name_variables(m: &mut Machine, clause: Cell, style: &Style) -> HashMap<Cell, String> {
    let mut names: HashMap<Cell, String> = style.names.iter().rev().cloned().collect();
    let mut taken: HashSet<String> = names.values().cloned().collect();
    let mut repeated = HashSet::new();
    // The second visit of a shared subterm marks its variables, and a third would add nothing.
    let (mut visits, mut pending) = (HashMap::<Cell, u8>::new(), vec![clause]);
    while let Some(term) = pending.pop() {
        let term = m.resolve(term);
        if term.is_atomic() {
            continue;
        }
        let count = visits.entry(term).or_default();
        if *count < 2 {
            *count += 1;
            pending.extend(m.args(term));
            repeated.extend((term.is_var() && *count == 2).then_some(term));
            let number = m.unpack(term, known::VAR).and_then(|[it]| it.as_small()?.try_into().ok());
            taken.extend(number.filter(|_| style.numbervars).map(variable_letters));
        }
    }
    let mut letters = (0..).map(variable_letters).filter(|it| !taken.contains(it));
    for variable in m.variables(clause) {
        names.entry(variable).or_insert_with(|| {
            let letter = if repeated.contains(&variable) { letters.next() } else { None };
            letter.unwrap_or_else(|| "_".into())
        });
    }
    names
}

struct Layout<'a> {
    m: &'a mut Machine,
    operators: Operators,
    module: Atom,
    names: HashMap<Cell, String>,
    options: WriteOptions,
    /// The spaces before every line, which columns do not count.
    margin: usize,
    spacing: bool,
    out: String,
}

impl Layout<'_> {
    fn clause(&mut self, clause: Cell) -> Result<()> {
        if self.m.is_cyclic(clause) {
            return self.flat(clause, 1200);
        }
        for neck in [known::NECK, known::GRAMMAR, known::RULE_ARROW] {
            if let Some([head, body]) = self.m.unpack(clause, neck) {
                self.flat(head, 1199)?;
                if neck == known::NECK && body == known::TRUE.cell() {
                    return Ok(());
                }
                self.out.extend([" ", self.m.name(neck)]);
                self.new_line(INDENT)?;
                return self.body(body, INDENT);
            }
        }
        if let Some([directive]) = self.m.unpack(clause, known::NECK) {
            self.out.push_str(":- ");
            return self.body(directive, 3);
        }
        let is_body = self.is_control(clause) || self.name_of(clause, 1) == Some(known::CURLY);
        if is_body { self.body(clause, 0) } else { self.flat(clause, 1200) }
    }

    fn text(&mut self, term: Cell, priority: u16, spacing: bool) -> Result<String> {
        let named = self.m.variables(term).into_iter();
        let named = named.filter_map(|it| Some((it, self.names.get(&it)?.clone())));
        self.options.variable_names = named.collect();
        (self.options.priority, self.options.spacing) = (Some(priority), spacing);
        let mut text = String::new();
        write_term(&self.m.store, &self.operators, &self.options, term, &mut text)?;
        Ok(text)
    }

    fn flat(&mut self, term: Cell, priority: u16) -> Result<()> {
        let text = self.text(term, priority, self.spacing)?;
        self.m.ensure_room(self.out.len() + text.len())?;
        self.out.push_str(&text);
        Ok(())
    }

    fn new_line(&mut self, column: usize) -> Result<()> {
        self.m.pace_walk(0)?;
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n(' ', self.margin + column));
        Ok(())
    }

    fn name_of(&self, term: Cell, arity: usize) -> Option<Atom> {
        self.m.functor(self.m.resolve(term)).filter(|it| it.arity() == arity).map(|it| it.name())
    }

    fn is_choice(&self, term: Cell) -> bool {
        matches!(Goal::of(&self.m.store, term), Goal::Or(_) | Goal::IfThen { .. })
    }

    fn is_control(&self, term: Cell) -> bool {
        self.is_choice(term) || matches!(Goal::of(&self.m.store, term), Goal::And(_))
    }

    fn body(&mut self, mut body: Cell, column: usize) -> Result<()> {
        while let Goal::And([first, rest]) = Goal::of(&self.m.store, body) {
            self.goal(first, column)?;
            self.out.push(',');
            self.new_line(column)?;
            body = rest;
        }
        self.goal(body, column)
    }

    fn goal(&mut self, goal: Cell, column: usize) -> Result<()> {
        let goal = self.m.resolve(goal);
        if column > LAST_COLUMN || !goal.is_compound() {
            self.flat(goal, 999)
        } else if self.is_choice(goal) {
            self.choice(goal, column)
        } else if self.is_control(goal) {
            self.bracketed(["( ", ")"], goal, column)
        } else if let Some([inner]) = self.m.unpack(goal, known::CURLY) {
            self.bracketed(["{ ", "}"], inner, column)
        } else if let Goal::Not(inner) = Goal::of(&self.m.store, goal) {
            self.out.push_str("\\+ ");
            self.goal(inner, column + 3)
        } else {
            self.plain_goal(goal, column)
        }
    }

    fn bracketed(&mut self, [open, close]: [&str; 2], body: Cell, column: usize) -> Result<()> {
        self.out.push_str(open);
        self.body(body, column + 2)?;
        self.new_line(column)?;
        self.out.push_str(close);
        Ok(())
    }

    fn choice(&mut self, mut rest: Cell, column: usize) -> Result<()> {
        self.out.push_str("(   ");
        while let Goal::Or([arm, others]) = Goal::of(&self.m.store, rest) {
            self.arm(arm, column)?;
            self.new_line(column)?;
            self.out.push_str(";   ");
            rest = others;
        }
        self.arm(rest, column)?;
        self.new_line(column)?;
        self.out.push(')');
        Ok(())
    }

    fn arm(&mut self, mut arm: Cell, column: usize) -> Result<()> {
        if let Goal::IfThen { parts: [condition, then], is_soft } = Goal::of(&self.m.store, arm) {
            self.body(condition, column + INDENT)?;
            self.new_line(column)?;
            self.out.push_str(if is_soft { "*-> " } else { "->  " });
            arm = then;
        }
        self.body(arm, column + INDENT)
    }

    /// A goal whose arguments are control constructs has each argument on a line of its own.
    fn plain_goal(&mut self, goal: Cell, column: usize) -> Result<()> {
        let args = self.m.args(goal).to_vec();
        let functor = self.m.expect_callable(goal)?;
        let specs = match args.iter().any(|&it| self.is_control(it)) {
            true => meta_arguments(self.m, self.module, functor)?.unwrap_or_default(),
            false => Vec::new(),
        };
        let is_block = |(&spec, &arg)| spec == Cell::count(0) && self.is_control(arg);
        let blocks: Vec<bool> = specs.iter().zip(&args).map(is_block).collect();
        if blocks.contains(&true) {
            self.spread(goal, &blocks, column)
        } else {
            self.term(goal, column)
        }
    }

    /// Breaks a term that is too long for its line.
    fn term(&mut self, term: Cell, column: usize) -> Result<()> {
        let term = self.m.resolve(term);
        let is_breakable = term.is_compound() && column <= LAST_COLUMN && !self.is_operation(term);
        if !is_breakable
            || self.margin + column + self.text(term, 999, false)?.chars().count() <= RIGHT_MARGIN
        {
            self.flat(term, 999)
        } else if term.is(Tag::List) {
            self.list(term, column)
        } else {
            self.spread(term, &[], column)
        }
    }

    fn is_operation(&self, term: Cell) -> bool {
        let operators = &self.operators;
        let is_unary = |name| {
            [known::CURLY, known::VAR].contains(&name)
                || operators.prefix(name).or(operators.postfix(name)).is_some()
        };
        self.name_of(term, 2).is_some_and(|name| operators.infix(name).is_some())
            || self.name_of(term, 1).is_some_and(is_unary)
            || self
                .m
                .functor(term)
                .is_some_and(|it| [known::DICT, known::DOT_NAME].contains(&it.name()))
    }

    fn spread(&mut self, term: Cell, blocks: &[bool], column: usize) -> Result<()> {
        let name = self.m.expect_callable(term)?.name();
        let name = self.text(name.cell(), 1200, false)?;
        let column = column + name.chars().count() + 1;
        self.out.extend([&name, "("]);
        for (position, arg) in self.m.args(term).to_vec().into_iter().enumerate() {
            if position > 0 {
                self.out.push(',');
                self.new_line(column)?;
            }
            match blocks.get(position) {
                Some(true) => self.goal(arg, column)?,
                _ => self.term(arg, column)?,
            }
        }
        self.out.push(')');
        Ok(())
    }

    fn list(&mut self, list: Cell, column: usize) -> Result<()> {
        let (items, end) = self.m.list_items(list);
        self.out.push_str("[ ");
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.out.push(',');
                self.new_line(column + 2)?;
            }
            self.term(item, column + 2)?;
        }
        if let ListEnd::Var(tail) | ListEnd::Other(tail) = end {
            self.new_line(column)?;
            self.out.push_str("| ");
            self.term(tail, column + 2)?;
        }
        self.new_line(column)?;
        self.out.push(']');
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{ReadOptions, read_text};

    fn portrayed(clause_and_options: &str) -> Option<String> {
        let m = &mut crate::api::machine(false);
        let reading = ReadOptions::new(&m.flags);
        let read = read_text(&mut m.store, &m.world.operators, &reading, clause_and_options);
        let [clause, options] = m.unpack(read.ok()?.term, known::MINUS)?;
        let stream = m.world.streams.current_output;
        let style = Style { module: known::USER, names: &[], numbervars: true, stream };
        portray_with(m, clause, &style, options).ok()
    }

    #[test]
    fn options_act_or_are_refused() {
        for (given, expected) in [
            ("(a :- b) - [indent(4)]", Some("    a :-\n        b.\n")),
            ("f('A', b) - [quoted(false), spacing(standard)]", Some("f(A,b).\n")),
            ("f([1, 2, 3, 4, 5]) - [max_depth(3)]", Some("f([1|...]).\n")),
            ("a - [portray_goal(g)]", None),
        ] {
            assert_eq!(portrayed(given).as_deref(), expected, "{given}");
        }
    }
}
