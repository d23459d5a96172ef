mod command_line;
#[cfg(unix)]
mod prompt;
#[cfg(unix)]
mod signals;
