//! The record of what we added to one settings file.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::SettingsError;
use super::command::Location;
use super::edit::Blanks;
use super::item::Item;
use super::seal;
use crate::audit::Scope;
use crate::environment::Environment;
use crate::paths;
use crate::text::{self, ReadError};

const VERSION: u32 = 1;
const FOLDER: &str = "receipts";

/// What the settings file was before it held any JSON.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Void {
    /// There was no file at this place, which is where its links lead.
    Absent(String),
    /// It held only this white space.
    Blank(String),
}

/// What `install` did, so that `uninstall` can undo exactly that. Its paths are [`portable`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    version: u32,
    /// The settings file.
    settings: String,
    scope: Scope,
    /// What we added.
    pub items: Vec<Item>,
    pub blanks: Blanks,
    pub void: Option<Void>,
    /// The digest of the policy file that we wrote.
    pub policy: Option<String>,
    /// The folders that we made.
    pub folders: BTreeSet<String>,
    /// The digest of the settings as we last left them. It outlives an uninstall.
    pub written: Option<String>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Receipt {
    /// A receipt that owns nothing.
    pub fn empty(settings: String, scope: Scope) -> Self {
        Self {
            version: VERSION,
            settings,
            scope,
            items: Vec::new(),
            blanks: Blanks::new(),
            void: None,
            policy: None,
            folders: BTreeSet::new(),
            written: None,
        }
    }

    /// Where the receipt for `settings` is kept.
    pub fn path(env: &Environment, settings: &Path) -> Result<PathBuf, SettingsError> {
        Ok(state_dir(env)?.join(FOLDER).join(key(env, settings)).with_extension("json"))
    }

    /// The receipt at `path`, if there is one.
    pub fn load(path: &Path) -> Result<Option<Self>, SettingsError> {
        let Some(bytes) = text::read_bytes(path)? else { return Ok(None) };
        let unusable = |cause: String| SettingsError::Receipt { path: path.to_owned(), cause };
        let Versioned { version } = serde_json::from_slice(&bytes).map_err(|error| unusable(error.to_string()))?;
        if version != VERSION {
            return Err(unusable(format!("it has version {version}, and this program reads version {VERSION}")));
        }
        serde_json::from_slice(&bytes).map_err(|error| unusable(error.to_string()))
    }

    pub fn text(&self) -> String {
        serde_json::to_string_pretty(self).expect("a receipt's keys are strings") + "\n"
    }

    /// This receipt once everything has been undone.
    pub fn settled(self) -> Self {
        Self { written: self.written, ..Self::empty(self.settings, self.scope) }
    }

    /// A receipt that is right whether or not the write from this one to `next` gets through.
    pub fn bridging(&self, next: &Self) -> Self {
        let mut both = next.clone();
        let claimed: HashSet<&Item> = next.items.iter().collect();
        both.items.extend(self.items.iter().filter(|item| !claimed.contains(item)).cloned());
        both.blanks.extend(self.blanks.clone());
        both.folders.extend(self.folders.clone());
        Self { void: both.void.or(self.void.clone()), policy: both.policy.or(self.policy.clone()), ..both }
    }

    /// Whether another settings file of the user's is still installed, and so needs the user's policy file.
    pub fn has_sibling(own: &Path) -> Result<bool, SettingsError> {
        let live = Self::live_in(own.parent().unwrap_or(own))?;
        Ok(live.iter().any(|(path, other)| path != own && other.scope != Scope::Project))
    }

    /// The receipts in `folder` that own something, each with its path.
    fn live_in(folder: &Path) -> Result<Vec<(PathBuf, Self)>, SettingsError> {
        let unreadable = |cause| ReadError { path: folder.to_owned(), cause };
        let mut live = Vec::new();
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            if path.extension() == Some("json".as_ref()) {
                live.extend(Self::load(&path)?.filter(|receipt| !receipt.items.is_empty()).map(|it| (path, it)));
            }
        }
        Ok(live)
    }
}

/// The settings files that the user has installed into, each with its scope.
pub fn installed_files(env: &Environment) -> Result<Vec<(Scope, PathBuf)>, SettingsError> {
    let live = Receipt::live_in(&state_dir(env)?.join(FOLDER))?;
    let home = env.home().unwrap_or(Path::new("/"));
    Ok(live.into_iter().map(|(_, receipt)| (receipt.scope, home.join(receipt.settings))).collect())
}

/// Whether `content` is exactly what `install` or `uninstall` last left in the settings `file`. `None` is no file.
pub fn wrote(env: &Environment, file: &Path, content: Option<&[u8]>) -> Result<bool, SettingsError> {
    let receipt = Receipt::load(&Receipt::path(env, file)?)?;
    Ok(receipt.and_then(|receipt| receipt.written) == Some(fingerprint(content)))
}

/// What [`Receipt::written`] holds for this content.
pub fn fingerprint(content: Option<&[u8]>) -> String {
    content.map_or("no file".to_owned(), seal::digest)
}

/// The name under which a settings file's receipt and backups are kept. It stays when the file becomes a link.
pub fn key(env: &Environment, settings: &Path) -> String {
    seal::checksum(portable(env, &paths::entry(settings)).as_bytes())
}

/// `path` as a receipt names it: relative to the home folder if it and the receipts lie in that, and so move with it.
pub fn portable(env: &Environment, path: &Path) -> String {
    let home = env.home().filter(|home| env.state_dir().is_some_and(|state| state.starts_with(home)));
    let (Location::Home(named) | Location::Absolute(named)) = Location::of(path, home);
    named.display().to_string()
}

pub fn state_dir(env: &Environment) -> Result<PathBuf, SettingsError> {
    env.state_dir().ok_or(SettingsError::NoHome)
}
