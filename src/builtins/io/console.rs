//! Single keys and the size of the screen, for games, pictures and the tracer.

use std::io;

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
    pub(crate) read_key: Option<fn() -> io::Result<char>>,
    pub(crate) rows_and_columns: Option<fn() -> Option<Size>>,
}

type Size = (u16, u16);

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
    let read_key = m.state::<Console>().read_key;
    let Some(read_key) = read_key.filter(|_| m.world.streams.user_input() == StreamId::USER_INPUT)
    else {
        let input = m.atom("user_input");
        return Ok(Flow::Call(m.compound("get_code", &[input, a[0]])));
    };
    m.put_text(StreamId::USER_ERROR, "")?;
    let code = match read_key() {
        Ok('\x03') => return Err(Throw::Stop(Stop::Interrupt)),
        Ok('\x04') | Err(_) => -1,
        Ok(key) => key as i64,
    };
    Ok(m.unify(a[0], Cell::small(code)).into())
}

fn tty_size(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some((rows, columns)) = m.state::<Console>().rows_and_columns.and_then(|size| size())
    else {
        let error = Throw::Error(m.atom("system_error"));
        return Err(m.explained(error, "standard output is not a terminal"));
    };
    Ok(m.unify(a[0], Cell::small(rows.into())) && m.unify(a[1], Cell::small(columns.into())))
}
