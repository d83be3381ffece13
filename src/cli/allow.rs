//! `gitflow-hooks allow`.

use std::time::{Duration, SystemTime};

use super::{CommandError, Status, Ui, current_repository, working_folder};
use crate::deny_entries::DenyEntries;
use crate::environment::Environment;
use crate::guard::Guard;
use crate::policy::{Policy, Protected, RuleId, is_same_name};
use crate::report::policy::still_denied;
use crate::rules::Reach;
use crate::state::log::{self, Entry, Outcome};
use crate::state::overrides::{self, Override};
use crate::{paths, text};

const LONGEST: Duration = Duration::from_hours(24);

/// Lift one rule in this repository for a while
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  gitflow-hooks allow protected-push\n  gitflow-hooks allow discard-work --for 1h\n  gitflow-hooks allow discard-work --for 0s"
)]
pub struct AllowArgs {
    /// The rule, as a refusal names it
    rule: String,
    /// For how long, up to 24h; 0s ends it
    #[arg(long = "for", value_name = "TIME", default_value = "10m", value_parser = super::log::duration)]
    duration: Duration,
}

pub fn run(args: &AllowArgs, env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let repository = current_repository(env)?;
    let names = Guard::new(env, working_folder(env)?, Reach::Managed).rule_names()?;
    let Some(rule) = names.iter().find(|name| is_same_name(name, &args.rule)) else {
        let meant = text::meant(&args.rule, &names.iter().map(String::as_str).collect::<Vec<_>>());
        return Err(CommandError::new(format!("unknown rule `{}`; did you mean {meant}?", args.rule)));
    };
    if args.duration > LONGEST {
        return Err(CommandError::new("a rule can be lifted for at most 24h")
            .hint("to turn it off for good, set it under `[rules]` in a policy file"));
    }
    if !Ui::is_interactive() {
        return Err(
            CommandError::new("only a person at a terminal can lift a rule").hint("run this in a terminal of your own")
        );
    }
    overrides::store(env, Override::new(&repository, rule, SystemTime::now() + args.duration))?;
    let (duration, place) =
        (humantime::format_duration(args.duration), paths::abbreviated(repository.home(), env.home()));
    let command = format!("gitflow-hooks allow {rule} --for {duration}");
    if let Err(error) = log::append(env, &[Entry::new(Outcome::Override, repository.home(), rule, &command)]) {
        ui.message(format_args!("This is not in the log: {error}"));
    }
    if args.duration.is_zero() {
        ui.result(format_args!("{} is in force again in {place}.", text::printable(rule)))?;
        return Ok(Status::Clean);
    }
    ui.result(format_args!("{} is lifted in {place} for {duration}.", text::printable(rule)))?;
    // The rule is lifted by now, so a policy that cannot be read only shortens this list.
    let listed = Policy::load(&repository).unwrap_or_default().and_then(|policy| policy.listed_branches());
    let protected = listed.as_ref().map_or(&[][..], Protected::patterns);
    let entries = rule.parse::<RuleId>().map(|rule| DenyEntries::load(env, repository.root()).backing(rule, protected));
    ui.result(still_denied(&entries.unwrap_or_default()))?;
    Ok(Status::Clean)
}
