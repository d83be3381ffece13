//! Private copies of files as they were before a change.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::plan::Plan;
use super::receipt;
use crate::atomic::{self, WriteError};
use crate::environment::Environment;
use crate::platform::{self, Mode};

/// How many changes to one settings file can be gone back through.
const KEPT: usize = 20;

/// Copies each file that `plan` replaces or deletes into a new folder under `state`, and gives that folder.
pub fn keep(env: &Environment, state: &Path, plan: &Plan) -> Result<Option<PathBuf>, WriteError> {
    let mut originals =
        plan.changes.iter().filter_map(|change| change.path.file_name().zip(change.before.as_ref())).peekable();
    if originals.peek().is_none() {
        return Ok(None);
    }
    let series = state.join("backups").join(receipt::key(env, &plan.settings));
    let folder = series.join(humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace([':', '-'], ""));
    platform::create_private_dir(&folder).map_err(WriteError::at(&folder))?;
    originals.try_for_each(|(name, bytes)| atomic::write(&folder.join(name), bytes, Mode::Private))?;
    prune(&series, &folder).map_err(WriteError::at(&series))?;
    Ok(Some(folder))
}

/// Removes the oldest folders of a series, but never the `newest`, whatever the clock said.
fn prune(series: &Path, newest: &Path) -> io::Result<()> {
    let mut folders = fs::read_dir(series)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    folders.retain(|folder| folder != newest && folder.is_dir());
    folders.sort();
    folders.iter().rev().skip(KEPT - 1).try_for_each(fs::remove_dir_all)
}
