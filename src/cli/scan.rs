//! `gitflow-hooks scan`.

use super::{CommandError, Status, Ui};
use crate::environment::Environment;

#[derive(Debug, clap::Args)]
pub struct ScanArgs {}

pub fn run(_: &ScanArgs, _: &Environment, _: &Ui) -> Result<Status, CommandError> {
    Err(CommandError::new("this command is not built yet"))
}
