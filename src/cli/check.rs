//! `gitflow-hooks check`.

use super::{CommandError, Status, Ui};
use crate::environment::Environment;

#[derive(Debug, clap::Args)]
pub struct CheckArgs {}

pub fn run(_: &CheckArgs, _: &Environment, _: &Ui) -> Result<Status, CommandError> {
    Err(CommandError::new("this command is not built yet"))
}
