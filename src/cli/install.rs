//! `gitflow-hooks install`.

use super::{CommandError, Status, Ui};
use crate::environment::Environment;

#[derive(Debug, clap::Args)]
pub struct InstallArgs {}

pub fn run(_: &InstallArgs, _: &Environment, _: &Ui) -> Result<Status, CommandError> {
    Err(CommandError::new("this command is not built yet"))
}
