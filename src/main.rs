//! The `seldag` command.

fn main() -> std::process::ExitCode {
    // glibc hands memory back to the system after each large function, and the next one then waits for fresh pages. It
    // keeps up to twice the size of the largest block that has been freed, even one that was never touched.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
    seldag::command_line()
}
