//! Gatewright's command line.

fn main() -> std::process::ExitCode {
    gatewright::cli::main()
}
