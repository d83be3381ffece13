//! Rules that a person has lifted for a while.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::atomic;
use crate::environment::Environment;
use crate::git::Repository;
use crate::platform::{self, Mode};
use crate::text;

const VERSION: u32 = 1;

/// One rule, lifted in one repository and all of its work trees.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Override {
    /// The repository's common git folder.
    repository: String,
    pub rule: String,
    /// When it ends, in seconds since 1970.
    until: u64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Stored {
    version: u32,
    overrides: Vec<Override>,
}

impl Override {
    pub fn new(repository: &Repository, rule: &str, until: SystemTime) -> Self {
        let until = until.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        Self { repository: repository.common_dir().to_string_lossy().into_owned(), rule: rule.to_owned(), until }
    }

    pub fn is_for(&self, repository: &Repository) -> bool {
        self.repository == repository.common_dir().to_string_lossy()
    }

    /// How long it has left.
    pub fn remaining(&self, now: SystemTime) -> Duration {
        Duration::from_secs(self.until).saturating_sub(now.duration_since(UNIX_EPOCH).unwrap_or_default())
    }
}

/// The overrides that have not ended.
pub fn active(env: &Environment, now: SystemTime) -> io::Result<Vec<Override>> {
    let bytes = file(env).map_or(Ok(None), |path| text::read_bytes(&path)).map_err(io::Error::other)?;
    let stored: Stored = bytes.map_or(Ok(Stored::default()), |bytes| serde_json::from_slice(&bytes))?;
    Ok(stored.overrides.into_iter().filter(|found| !found.remaining(now).is_zero()).collect())
}

/// Stores `lifted` in place of any override of the same rule there. One that ends now removes it.
pub fn store(env: &Environment, lifted: Override) -> io::Result<()> {
    let path = file(env).ok_or_else(|| io::Error::other("there is no home folder to keep the override in"))?;
    platform::create_private_dir(path.parent().unwrap_or(&path))?;
    // A damaged file holds nothing that was in force.
    let mut overrides = active(env, SystemTime::now()).unwrap_or_default();
    overrides.retain(|found| (&found.repository, &found.rule) != (&lifted.repository, &lifted.rule));
    overrides.push(lifted);
    atomic::write(&path, &serde_json::to_vec(&Stored { version: VERSION, overrides })?, Mode::Private)
        .map_err(io::Error::other)
}

fn file(env: &Environment) -> Option<PathBuf> {
    Some(env.state_dir()?.join("overrides.json"))
}
