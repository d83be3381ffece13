//! `gitflow-hooks check`.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;

use super::{CommandError, Status, Ui};
use crate::audit::Scope;
use crate::check::{self, ACCEPTANCE_FILE, CheckError};
use crate::environment::Environment;
use crate::report::check::{Format, render};
use crate::text::printable;

/// Fail if protection is not in force or was weakened
///
/// Exits with 0 when clean, 1 on findings, and 2 when it could not check.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  gitflow-hooks check
  gitflow-hooks check --base origin/develop --format github
  gitflow-hooks check --before old.json --after new.json --scope user
  gitflow-hooks check --accept 5d1c09ab --reason 'Terraform moved to another repository'")]
pub struct CheckArgs {
    /// Whose settings to check; only the project's are compared with a base
    #[arg(long, value_enum, default_value_t = Scope::Project, ignore_case = true)]
    scope: Scope,
    /// What to compare with [default: the pull request's base, else the remote's default branch, else HEAD]
    #[arg(long, value_name = "REF", conflicts_with = "before", value_parser = NonEmptyStringValueParser::new())]
    base: Option<String>,
    /// Audit two files and nothing else: the old settings, policy (.toml) or instructions (.md)
    #[arg(long, value_name = "FILE", requires = "after")]
    before: Option<PathBuf>,
    /// The new version of the file given as --before
    #[arg(long, value_name = "FILE", requires = "before")]
    after: Option<PathBuf>,
    /// How to write the findings
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    format: Format,
    /// Record one weakening as intended, for reviewers to see
    #[arg(long, value_name = "ID", requires = "reason", conflicts_with_all = ["before", "scope", "format"])]
    accept: Option<String>,
    /// Why the accepted weakening is intended
    #[arg(long, value_name = "TEXT", requires = "accept", value_parser = reason)]
    reason: Option<String>,
}

pub fn run(args: &CheckArgs, env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let report = match (args.before.as_ref().zip(args.after.as_ref()), args.scope, &args.base) {
        (Some((before, after)), scope, _) => check::check_pair(before, after, scope),
        (None, Scope::Project, base) => check::check_repository(env, base.as_deref()),
        (None, scope, None) => check::check_scope(env, scope),
        (None, scope, Some(_)) => {
            return Err(CommandError::new(format!("{scope} settings have no base to compare with")));
        }
    };
    let report = report.map_err(|error| with_hint(&error))?;
    if let Some((id, reason)) = args.accept.as_ref().zip(args.reason.as_ref()) {
        let accepted = check::accept(&report, id, reason).map_err(|error| with_hint(&error))?;
        ui.result(format_args!("Accepted: {}", printable(&accepted.statement())))?;
        ui.message(format_args!("Commit {ACCEPTANCE_FILE} with the change."));
        return Ok(Status::Clean);
    }
    ui.result(render(&report, args.format))?;
    Ok(if report.is_clean() { Status::Clean } else { Status::Findings })
}

fn reason(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" | "<why>" => Err("say why, in words that a reviewer can judge"),
        reason => Ok(reason.to_owned()),
    }
}

fn with_hint(error: &CheckError) -> CommandError {
    CommandError::from(error).hints(error.hint())
}
