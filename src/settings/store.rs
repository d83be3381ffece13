//! Carrying out a plan: under a lock, with backups, each file old or new and never in between.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::plan::{Change, Plan, Role};
use super::receipt::{self, Receipt};
use super::{SettingsError, backup};
use crate::atomic::{self, Staged, WriteError};
use crate::environment::Environment;
use crate::platform::{self, Mode};
use crate::{paths, text};

/// How carrying out a plan ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Applied {
    /// The files are changed. The old ones, if there were any, are in this folder.
    Done { backup: Option<PathBuf> },
    /// A file is no longer what the plan was made from. Nothing was changed.
    Stale,
}

impl Plan {
    /// Fails if a file that would be written is marked read-only, so that nobody is asked in vain.
    pub fn check_writable(&self) -> Result<(), SettingsError> {
        Ok(self.changes.iter().try_for_each(|change| atomic::replaceable(&change.path).map(drop))?)
    }

    /// Makes the changes.
    ///
    /// The order keeps every moment safe to be killed in: the receipt claims an entry before it is added and until
    /// it is removed, and a script exists before the settings name it and until they no longer do.
    pub fn apply(&self, env: &Environment) -> Result<Applied, SettingsError> {
        let state = receipt::state_dir(env)?;
        let receipt_path = Receipt::path(env, &self.settings)?;
        let _lock = lock(&state.join("install.lock"))?;
        if Receipt::load(&receipt_path)? != self.old_receipt || self.is_stale()? {
            return Ok(Applied::Stale);
        }
        for path in self.changes.iter().map(|change| &change.path).chain([&receipt_path]) {
            atomic::sweep(path).map_err(WriteError::at(path))?;
        }
        let bridge = self.old_receipt.as_ref().unwrap_or(&self.new_receipt).bridging(&self.new_receipt);
        write_private(&receipt_path, bridge.text().as_bytes())?;
        let backup = backup::keep(env, &state, self)?;

        // Everything is on the disk before anything is in place, so a full disk changes nothing.
        let writes = self.changes.iter().rev().filter_map(|change| Some((change, change.after.as_ref()?)));
        let staged = writes.map(|(change, text)| Staged::new(&change.path, text.as_bytes(), change.mode));
        let staged = staged.collect::<Result<Vec<_>, _>>()?;
        // Other programs do not take our lock.
        if self.is_stale()? {
            return Ok(Applied::Stale);
        }
        staged.into_iter().try_for_each(Staged::commit)?;
        for change in &self.changes {
            finish(env, change, &bridge).map_err(WriteError::at(&change.path))?;
        }
        if bridge != self.new_receipt {
            write_private(&receipt_path, self.new_receipt.text().as_bytes())?;
        }
        Ok(Applied::Done { backup })
    }

    fn is_stale(&self) -> Result<bool, SettingsError> {
        for change in &self.changes {
            if text::read_bytes(&change.path)? != change.before {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Waits until no other install or uninstall of this user is writing. The lock ends with the process.
fn lock(path: &Path) -> Result<File, WriteError> {
    let take = || {
        platform::create_private_dir(path.parent().unwrap_or(path))?;
        let file = platform::private_file().create(true).append(true).open(path)?;
        file.lock()?;
        Ok(file)
    };
    take().map_err(WriteError::at(path))
}

fn write_private(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    platform::create_private_dir(path.parent().unwrap_or(path)).map_err(WriteError::at(path))?;
    atomic::write(path, bytes, Mode::Private)
}

/// Does what a write does not: gives a script back its run bit, or deletes a file and the folders made for it.
fn finish(env: &Environment, change: &Change, receipt: &Receipt) -> io::Result<()> {
    if change.after.is_some() {
        let lacks_run_bit = change.mode == Mode::Program && !platform::is_executable(&change.path);
        return if lacks_run_bit { fs::set_permissions(&change.path, change.mode.permissions()) } else { Ok(()) };
    }
    // Settings are deleted only where we made them, which may be at the end of the user's link.
    fs::remove_file(if change.role == Role::Settings { paths::resolved(&change.path) } else { change.path.clone() })?;
    let made =
        change.path.ancestors().skip(1).take_while(|folder| receipt.folders.contains(&receipt::portable(env, folder)));
    for folder in made {
        if folder.is_symlink() || fs::read_dir(folder)?.next().is_some() {
            break;
        }
        fs::remove_dir(folder)?;
    }
    Ok(())
}
