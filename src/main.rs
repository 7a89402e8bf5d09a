//! The `raygate` command.

fn main() -> std::process::ExitCode {
    raygate::main()
}
