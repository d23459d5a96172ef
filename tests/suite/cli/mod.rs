mod command_line;
#[cfg(unix)]
mod prompt;
