//! The command line: a file for each subcommand, with arguments in and a report out.

mod check;
mod doctor;
mod error;
mod install;
mod scan;
mod ui;
mod uninstall;

use std::process::ExitCode;

use clap::{ColorChoice, Parser, Subcommand};

use self::error::{CommandError, Status};
use self::ui::Ui;
use crate::environment::Environment;

/// Git-flow guard rails for Claude Code
#[derive(Debug, Parser)]
#[command(name = crate::environment::PROGRAM, version, max_term_width = 100)]
pub struct Cli {
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Install(install::InstallArgs),
    Uninstall(uninstall::UninstallArgs),
    Check(check::CheckArgs),
    Scan(scan::ScanArgs),
    Doctor(doctor::DoctorArgs),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let env = Environment::current();
    let cli = Cli::parse();
    let ui = Ui::new(cli.color);
    let result = match &cli.command {
        Command::Install(args) => install::run(args, &env, &ui),
        Command::Uninstall(args) => uninstall::run(args, &env, &ui),
        Command::Check(args) => check::run(args, &env, &ui),
        Command::Scan(args) => scan::run(args, &env, &ui),
        Command::Doctor(args) => doctor::run(args, &env, &ui),
    };
    result.unwrap_or_else(|error| ui.fail(&error)).into()
}
