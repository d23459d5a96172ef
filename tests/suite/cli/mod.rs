mod command_line;
mod debugging;
#[cfg(unix)]
mod prompt;
#[cfg(unix)]
mod signals;
