//! The `gitflow-hooks` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    gitflow_hooks::cli::main()
}
