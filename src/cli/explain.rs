//! `gitflow-hooks explain`.

use serde_json::json;

use super::{CommandError, Status, Ui, working_folder};
use crate::deny_entries::DenyEntries;
use crate::environment::Environment;
use crate::guard::Guard;
use crate::report::explain::Explanation;
use crate::rules::Reach;
use crate::text::shell_quoted;

/// Show how the guard judges a command, without running it
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  gitflow-hooks explain 'git switch main && git commit -m x'\n  gitflow-hooks explain --json 'git push'"
)]
pub struct ExplainArgs {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// The command line, in quotes
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

pub fn run(args: &ExplainArgs, env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let cwd = working_folder(env)?;
    let guard = Guard::new(env, cwd, Reach::Managed);
    let command = match args.command.as_slice() {
        [line] => line.clone(),
        words => words.iter().map(|word| shell_quoted(word)).collect::<Vec<_>>().join(" "),
    };
    let verdict = guard.tool("Bash", &json!({ "command": command }))?;
    let repository = guard.jurisdiction().repositories.around(cwd)?;
    let entries =
        DenyEntries::load(env, repository.as_ref().map_or(cwd, |repository| repository.root())).matching(&command);
    let explanation = Explanation::new(&verdict, &guard.jurisdiction().here(), entries, env.home());
    ui.result(if args.json { serde_json::to_string_pretty(&explanation)? } else { explanation.text() })?;
    Ok(Status::Clean)
}
