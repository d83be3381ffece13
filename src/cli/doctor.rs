//! `gitflow-hooks doctor`.

use std::path::PathBuf;

use super::{CommandError, Status, Ui};
use crate::doctor::Doctor;
use crate::environment::Environment;
use crate::{platform, report};

/// Verify that protection is in force in this folder, and try the hooks
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  gitflow-hooks doctor   Run it where you start Claude Code")]
pub struct DoctorArgs {
    /// Read managed settings from this folder, to try them before rolling them out
    #[arg(long, value_name = "FOLDER", default_value = platform::MANAGED_SETTINGS_DIR, hide_default_value = true)]
    managed_dir: PathBuf,
}

pub fn run(args: &DoctorArgs, env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let diagnosis = Doctor { env, program: &std::env::current_exe()? }.examine(&args.managed_dir)?;
    ui.result(report::doctor::full(&diagnosis))?;
    Ok(if diagnosis.is_healthy() { Status::Clean } else { Status::Findings })
}
