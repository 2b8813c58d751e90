//! The `seldag` command.

fn main() -> std::process::ExitCode {
    seldag::command_line()
}
