//! `gitflow-hooks commit`.

use std::ffi::OsString;

use super::wrapper::{exec, refuses};
use super::{CommandError, Status, Ui, current_repository, working_folder};
use crate::environment::Environment;
use crate::git::{CommitRequest, MessageError};
use crate::guard::Guard;
use crate::guard::wrapper::{self, FALLBACK_MODEL};
use crate::report::style::{CAUTION, paint};
use crate::rules::Reach;

/// Check the branch against the flow rules, then run `git commit`
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  gitflow-hooks commit -am 'Add caching'
  gitflow-hooks commit --type feat --scope cache --message 'add an LRU layer'
  gitflow-hooks commit --check")]
pub struct CommitArgs {
    /// Only check, as a pre-commit hook does
    #[arg(long)]
    check: bool,
    /// Build a conventional message of this type: feat, fix, docs, style, refactor, perf, test, build, ci, chore or revert
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// The scope of a conventional message
    #[arg(long)]
    scope: Option<String>,
    /// The message, or the subject of a conventional one
    #[arg(short, long)]
    message: Vec<String>,
    /// A paragraph to follow the subject
    #[arg(long)]
    body: Option<String>,
    /// Any of git commit's own arguments
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<OsString>,
}

impl CommitArgs {
    /// The arguments as they were given, since ours may stand anywhere among git's.
    pub fn all(&self) -> Vec<OsString> {
        let once = [("type", &self.kind), ("scope", &self.scope), ("body", &self.body)];
        let valued = once.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        let options = valued
            .chain(self.message.iter().map(|message| ("message", message)))
            .map(|(name, value)| format!("--{name}={value}").into());
        options.chain(self.check.then(|| "--check".into())).chain(self.args.iter().cloned()).collect()
    }
}

pub fn wants_help(args: &[OsString]) -> bool {
    request(args).is_ok_and(|request| request.wants_help)
}

/// Ends with status 1 for whatever keeps the commit from being made, as a git hook would.
pub fn run(args: &[OsString], env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let request = request(args)?;
    let args = request.rewritten.map_or(args.to_vec(), |words| words.iter().map(|word| word.as_str().into()).collect());
    current_repository(env)?;
    let guard = Guard::new(env, working_folder(env)?, Reach::Managed);
    let (verdict, has_no_model) = match wrapper::judge_commit(&guard, env, &args) {
        Ok(judged) => judged,
        Err(error) => {
            ui.fail(&error.into());
            return Ok(Status::Findings);
        }
    };
    if has_no_model {
        let warning = paint(CAUTION, "warning:");
        ui.message(format_args!("{warning} no policy file names a branching model, so {FALLBACK_MODEL} applies: feature, bugfix and chore branches"));
    }
    match (refuses(&guard, &verdict, ui), request.only_checks) {
        (true, _) => Ok(Status::Findings),
        (false, true) => Ok(Status::Clean),
        (false, false) => exec("git", &[vec!["commit".into()], args].concat(), env),
    }
}

fn request(args: &[OsString]) -> Result<CommitRequest, MessageError> {
    CommitRequest::parse(&wrapper::words("commit", args)[1..])
}
