//! `gitflow-hooks uninstall`.

use super::{CommandError, Status, Ui};
use crate::environment::Environment;

#[derive(Debug, clap::Args)]
pub struct UninstallArgs {}

pub fn run(_: &UninstallArgs, _: &Environment, _: &Ui) -> Result<Status, CommandError> {
    Err(CommandError::new("this command is not built yet"))
}
