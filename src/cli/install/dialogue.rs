//! What `install` and `uninstall` share: their options, and showing, asking and writing.

use std::path::PathBuf;

use crate::audit::Scope;
use crate::cli::{CommandError, Status, Ui};
use crate::environment::Environment;
use crate::report::install::{self as report, Reporter};
use crate::settings::{Applied, Plan, SettingsError, Target};

/// How often a plan is made again because its files changed, before giving up.
const ATTEMPTS: usize = 10;

#[derive(Debug, clap::Args)]
pub struct DialogueArgs {
    /// Whose settings to change
    #[arg(long, default_value = "user", ignore_case = true)]
    scope: Scope,
    /// Change this file instead of the scope's usual one
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    #[command(flatten)]
    consent: Consent,
    /// Also show the whole text of each file, and on install the manifest's ids
    #[arg(short, long, conflicts_with = "patch")]
    verbose: bool,
}

#[derive(Debug, clap::Args)]
struct Consent {
    /// Write without asking
    #[arg(short, long)]
    yes: bool,
    /// Show the changes and write nothing
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// Print the change to the settings as an RFC 6902 patch, and write nothing
    #[arg(long)]
    patch: bool,
}

/// How a dialogue ended.
#[derive(Debug)]
pub enum Ending {
    NothingToDo,
    Written {
        backup: Option<PathBuf>,
    },
    /// Nothing was written, and all has been said.
    Stopped(Status),
}

impl DialogueArgs {
    pub fn target(&self, env: &Environment) -> Result<Target, CommandError> {
        Target::locate(env, self.scope, self.settings.as_deref()).map_err(explained)
    }

    pub fn reporter<'a>(&self, target: &'a Target, env: &'a Environment) -> Reporter<'a> {
        Reporter { target, home: env.home(), verbose: self.verbose }
    }

    /// Shows the plan with these `remarks`, asks, and writes. A plan whose files change meanwhile is made again.
    pub fn run(
        &self,
        reporter: &Reporter<'_>,
        remarks: &[String],
        make_plan: impl Fn() -> Result<Plan, SettingsError>,
        env: &Environment,
        ui: &Ui,
    ) -> Result<Ending, CommandError> {
        for _ in 0..ATTEMPTS {
            let plan = make_plan().map_err(explained)?;
            if self.consent.patch {
                ui.result(report::patch(&plan))?;
                return Ok(Ending::Stopped(Status::Clean));
            }
            if plan.is_empty() {
                ui.message(reporter.notes(&plan));
                return Ok(Ending::NothingToDo);
            }
            if !self.consent.dry_run {
                plan.check_writable().map_err(explained)?;
            }
            ui.result(reporter.preview(&plan) + "\n")?;
            remarks.iter().try_for_each(|remark| ui.result(format_args!("{}\n\n", remark.trim_end())))?;
            ui.message(reporter.notes(&plan));
            if let Some(status) = self.consent.withheld(ui)? {
                return Ok(Ending::Stopped(status));
            }
            match plan.apply(env).map_err(explained)? {
                Applied::Done { backup } => return Ok(Ending::Written { backup }),
                Applied::Stale => ui.message("A file has changed in the meantime. Planning again."),
            }
        }
        Err(explained(SettingsError::Restless(reporter.target.file.clone())))
    }
}

impl Consent {
    /// The status to end with, unless the changes may be written.
    fn withheld(&self, ui: &Ui) -> Result<Option<Status>, CommandError> {
        let status = if self.dry_run {
            Status::Clean
        } else if self.yes {
            return Ok(None);
        } else if !Ui::is_interactive() {
            let error = CommandError::new("there is no terminal to ask on, so nothing was written");
            return Err(error.hint("pass `--yes` to write these changes"));
        } else if Ui::confirm("Write these changes?")? {
            return Ok(None);
        } else {
            Status::Findings
        };
        ui.message("Nothing was written.");
        Ok(Some(status))
    }
}

/// `error` with what to do about it.
pub fn explained(error: SettingsError) -> CommandError {
    let hint = error.hint();
    CommandError::from(error).hints(hint)
}
