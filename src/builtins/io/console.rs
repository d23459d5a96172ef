//! Single keys and the size of the screen, for games, pictures and the tracer.

use crate::machine::{Builtin, Flow, Machine, State};
use crate::stream::StreamId;
use crate::term::{AtomMarks, Cell, Result, Stop, Throw};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "tty_size",
        &["-Rows", "-Columns"],
        "The size of the terminal that standard output goes to; a system_error if there is none.",
        tty_size,
    ),
    Builtin::control(
        "get_single_char",
        &["-Code"],
        "Code is that of the next key, read at once and without echo. Where the input is no terminal, \
     it is that of the next character of user_input. It is -1 at the end of the input.",
        get_single_char,
    ),
];

/// The terminal, which only the command line provides.
#[derive(Default)]
pub(crate) struct Console {
    pub(crate) keys: Keys,
    pub(crate) rows_and_columns: Option<fn() -> Option<Size>>,
}

type Size = (u16, u16);
/// Called now and then during a wait, which its error ends.
type Check<'a> = &'a dyn Fn() -> Result<()>;

/// What counts as one key.
#[derive(Clone, Copy, Default)]
pub(crate) enum Keys {
    /// The next character, where there is no terminal.
    #[default]
    Characters,
    /// The first visible character of the next line, or else Enter.
    Lines,
    Raw(fn(Check) -> Result<Option<char>>),
}

impl State for Console {
    fn fork(&self) -> Box<dyn State> {
        Box::new(Console::default())
    }

    fn bytes(&self) -> usize {
        0
    }

    fn mark_atoms(&self, _: &mut AtomMarks) {}
}

fn get_single_char(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let has_keys = !matches!(m.state::<Console>().keys, Keys::Characters);
    if !has_keys || m.world.streams.user_input() != StreamId::USER_INPUT {
        let input = m.atom("user_input");
        return Ok(Flow::Call(m.compound("get_code", &[input, a[0]])));
    }
    let code = m.read_key()?.map_or(-1, |key| key as i64);
    Ok(m.unify(a[0], Cell::small(code)).into())
}

impl Machine {
    /// The next key from the terminal; `None` at the end of the input, or if there is no terminal.
    pub(crate) fn read_key(&mut self) -> Result<Option<char>> {
        self.prepare_to_wait()?;
        let key = match self.state::<Console>().keys {
            Keys::Characters => None,
            Keys::Lines => self.read_line_as_key()?,
            Keys::Raw(read) => read(&|| {
                self.check_limits()?;
                if self.is_event_due() { Err(Throw::Event) } else { Ok(()) }
            })?,
        };
        match key {
            Some('\x03') => Err(Throw::Stop(Stop::Interrupt)),
            key => Ok(key.filter(|&it| it != '\x04')),
        }
    }

    fn read_line_as_key(&mut self) -> Result<Option<char>> {
        let id = StreamId::USER_INPUT;
        while !self.stream(id)?.buffered().contains('\n') && self.fill(id)? {}
        let stream = self.stream(id)?;
        let Some(line) = stream.buffered().split_inclusive('\n').next() else {
            stream.pass_end();
            return Ok(None);
        };
        let key = line.trim_start().chars().next().unwrap_or('\r');
        stream.consume(line.len());
        Ok(Some(key))
    }
}

fn tty_size(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some((rows, columns)) = m.state::<Console>().rows_and_columns.and_then(|size| size())
    else {
        let error = Throw::Error(m.atom("system_error"));
        return Err(m.explained(error, "standard output is not a terminal"));
    };
    Ok(m.unify(a[0], Cell::small(rows.into())) && m.unify(a[1], Cell::small(columns.into())))
}
