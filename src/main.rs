//! The `caprolog` command.

fn main() -> std::process::ExitCode {
    caprolog::run_command_line(std::env::args_os()).into()
}
