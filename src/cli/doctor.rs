//! `gitflow-hooks doctor`.

use super::{CommandError, Status, Ui};
use crate::environment::Environment;

#[derive(Debug, clap::Args)]
pub struct DoctorArgs {}

pub fn run(_: &DoctorArgs, _: &Environment, _: &Ui) -> Result<Status, CommandError> {
    Err(CommandError::new("this command is not built yet"))
}
