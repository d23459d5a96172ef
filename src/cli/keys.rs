//! Single keys from the terminal, and waits for it that an alarm or a signal can end.

use std::io;

use console::{Key, Term};

use crate::term::Result;

fn screen() -> Option<Term> {
    [Term::stdout(), Term::stderr()].into_iter().find(Term::is_term)
}

/// Whether `read_key` can work.
pub(super) fn has_screen() -> bool {
    screen().is_some()
}

/// One key, at once and without echo, as the character that it sends. `check` can end the wait.
pub(super) fn read_key(check: &dyn Fn() -> Result<()>) -> Result<Option<char>> {
    let Some(screen) = screen() else { return Ok(None) };
    #[cfg(unix)]
    let _mode = KeyMode::enter();
    loop {
        check()?;
        if !has_input() {
            continue;
        }
        return Ok(Some(match screen.read_key_raw() {
            Ok(Key::Char(character)) => character,
            Ok(Key::Enter) => '\r',
            Ok(Key::Tab) => '\t',
            Ok(Key::Escape) => '\x1b',
            Ok(Key::Backspace) => '\x7f',
            Ok(Key::CtrlC) => '\x03',
            Ok(_) => continue,
            Err(_) => return Ok(None),
        }));
    }
}

/// Reads what the terminal's own line editing has let through. It fails with `Interrupted` if
/// nothing comes for a moment.
pub(super) fn read_unedited(buffer: &mut [u8]) -> io::Result<usize> {
    if !has_input() {
        return Err(io::ErrorKind::Interrupted.into());
    }
    #[cfg(unix)]
    return Ok(rustix::io::read(io::stdin(), buffer)?);
    #[cfg(not(unix))]
    io::Read::read(&mut io::stdin(), buffer)
}

/// Waits a moment. After a lasting failure it is left to the read to report it.
#[cfg(unix)]
fn has_input() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    const MOMENT: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };
    let ready = poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&MOMENT));
    !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
}

#[cfg(not(unix))]
fn has_input() -> bool {
    true
}

/// While it lasts, a key is input at once. It holds the modes to go back to.
#[cfg(unix)]
struct KeyMode(rustix::termios::Termios);

#[cfg(unix)]
impl KeyMode {
    fn enter() -> Option<KeyMode> {
        use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
        let before = tcgetattr(io::stdin()).ok()?;
        let mut raw = before.clone();
        raw.make_raw();
        raw.output_modes = before.output_modes;
        tcsetattr(io::stdin(), OptionalActions::Now, &raw).ok()?;
        Some(KeyMode(before))
    }
}

#[cfg(unix)]
impl Drop for KeyMode {
    fn drop(&mut self) {
        use rustix::termios::{OptionalActions, tcsetattr};
        // It fails only if the terminal has gone.
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.0);
    }
}
