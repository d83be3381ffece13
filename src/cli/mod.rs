//! The command line: a file for each subcommand, with arguments in and a report out.

mod allow;
mod banner;
mod check;
mod commit;
mod doctor;
mod error;
mod explain;
mod generate;
mod guard;
mod init;
mod install;
mod log;
mod scan;
mod ui;
mod uninstall;
mod wrapper;

use std::ffi::OsString;
use std::path::Path;

use clap::{ColorChoice, Parser, Subcommand};

use self::error::CommandError;
pub use self::error::Status;
use self::ui::Ui;
use crate::environment::{Environment, PROGRAM};
use crate::git::Repository;
use crate::{platform, text};

/// Git-flow guard rails for Claude Code
#[derive(Debug, Parser)]
#[command(name = PROGRAM, bin_name = PROGRAM, version, max_term_width = 100, after_help = AFTER_HELP)]
pub struct Cli {
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: ColorChoice,
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "Examples:
  gitflow-hooks install
  gitflow-hooks explain 'git switch main && git commit'

Exit status:
  0  done, and nothing is wrong
  1  a finding, a refusal, or you said no
  2  it could not be done: bad arguments, unreadable input, no terminal to ask on";

#[derive(Debug, Subcommand)]
enum Command {
    Install(install::InstallArgs),
    Uninstall(uninstall::UninstallArgs),
    Init(init::InitArgs),
    Check(check::CheckArgs),
    Doctor(doctor::DoctorArgs),
    Scan(scan::ScanArgs),
    Explain(explain::ExplainArgs),
    Allow(allow::AllowArgs),
    Log(log::LogArgs),
    Banner(banner::BannerArgs),
    Commit(commit::CommitArgs),
    /// Run git, if the policy allows these arguments
    #[command(after_help = "Examples:\n  gitflow-hooks git push -u origin HEAD")]
    Git(wrapper::WrapperArgs),
    /// Run gh, if the policy allows these arguments
    #[command(after_help = "Examples:\n  gitflow-hooks gh pr create --fill")]
    Gh(wrapper::WrapperArgs),
    Guard(guard::GuardArgs),
    Completions(generate::CompletionsArgs),
    Man(generate::ManArgs),
    Schema(generate::SchemaArgs),
}

/// Runs the command line `args`, which starts with the program's name.
pub fn main(args: &[OsString]) -> Status {
    platform::on_panic(|cause| Some(format!("{PROGRAM}: {}", text::printable(cause))));
    let env = Environment::current();
    let Some((program, rest)) = args.split_first() else { return Status::Failed };
    // These run for every tool call or git command, so they do without clap.
    let plain = Ui::new(ColorChoice::Auto);
    let result = match (rest.first().and_then(|first| first.to_str()), rest.get(1..).unwrap_or_default()) {
        _ if Path::new(program).ends_with("git") => wrapper::gate(rest, &env, &plain),
        (Some("guard"), []) => Ok(guard::run(&guard::GuardArgs::default(), &env)),
        (Some(name @ ("git" | "gh")), args) => wrapper::run(name, args, &env, &plain),
        (Some("commit"), args) if !commit::wants_help(args) => commit::run(args, &env, &Ui::new(color_in(args))),
        (_, _) => return parse_and_run(args, &env),
    };
    result.unwrap_or_else(|error| plain.fail(&error))
}

fn parse_and_run(args: &[OsString], env: &Environment) -> Status {
    platform::prepare_streams();
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) => return show_usage(&error, &Ui::new(color_in(args))),
    };
    let ui = &Ui::new(cli.color);
    let result = match &cli.command {
        Command::Install(args) => install::run(args, env, ui),
        Command::Uninstall(args) => uninstall::run(args, env, ui),
        Command::Init(args) => init::run(args, env, ui),
        Command::Check(args) => check::run(args, env, ui),
        Command::Doctor(args) => doctor::run(args, env, ui),
        Command::Scan(args) => scan::run(args, env, ui),
        Command::Explain(args) => explain::run(args, env, ui),
        Command::Allow(args) => allow::run(args, env, ui),
        Command::Log(args) => log::run(args, env, ui),
        Command::Banner(args) => banner::run(args, env, ui),
        Command::Commit(args) => commit::run(&args.all(), env, ui),
        Command::Git(args) => wrapper::run("git", &args.args, env, ui),
        Command::Gh(args) => wrapper::run("gh", &args.args, env, ui),
        Command::Guard(args) => Ok(guard::run(args, env)),
        Command::Completions(args) => generate::completions(args, ui),
        Command::Man(_) => generate::man(ui),
        Command::Schema(_) => generate::schema(ui),
    };
    result.unwrap_or_else(|error| ui.fail(&error))
}

/// Prints the help, the version or a slip in the arguments.
fn show_usage(usage: &clap::Error, ui: &Ui) -> Status {
    if usage.use_stderr() {
        ui.message(usage.render().ansi());
        return Status::Failed;
    }
    ui.result(usage.render().ansi()).map_or_else(|error| ui.fail(&error), |()| Status::Clean)
}

/// The `--color` of arguments that clap has stopped reading.
fn color_in(args: &[OsString]) -> ColorChoice {
    let words = args.iter().filter_map(|arg| arg.to_str()).flat_map(|arg| arg.splitn(2, '='));
    words.skip_while(|word| *word != "--color").nth(1).and_then(|value| value.parse().ok()).unwrap_or_default()
}

fn working_folder(env: &Environment) -> Result<&Path, CommandError> {
    env.cwd().ok_or_else(|| CommandError::new("the working directory no longer exists"))
}

fn current_repository(env: &Environment) -> Result<Repository, CommandError> {
    Repository::discover(working_folder(env)?, env)?.ok_or_else(|| CommandError::new("this is not a git repository"))
}
