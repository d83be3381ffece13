//! The record of every deny, ask, warn and override.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::mask::masked;
use crate::environment::Environment;
use crate::policy::{Level, is_same_name};
use crate::{platform, text};

/// The log is two files of at most this size: the current one and the one before.
const MOST_BYTES: u64 = 1 << 20;
const LONGEST_COMMAND: usize = 500;
const VERSION: u32 = 1;

/// What happened to a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Deny,
    Ask,
    Warn,
    /// A rule was lifted, or a call passed because it was.
    Override,
}

impl From<Level> for Outcome {
    fn from(level: Level) -> Self {
        match level {
            Level::Deny => Self::Deny,
            Level::Ask => Self::Ask,
            Level::Warn | Level::Off => Self::Warn,
        }
    }
}

/// One line of the log.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub version: u32,
    /// In RFC 3339 form, in UTC.
    pub time: String,
    pub outcome: Outcome,
    pub repository: String,
    pub rule: String,
    pub command: String,
}

impl Entry {
    /// An entry for now, with the credentials in `command` masked.
    pub fn new(outcome: Outcome, repository: &Path, rule: &str, command: &str) -> Self {
        Self {
            version: VERSION,
            time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            outcome,
            repository: repository.to_string_lossy().into_owned(),
            rule: text::shortened(rule, LONGEST_COMMAND).into_owned(),
            command: text::shortened(&masked(command), LONGEST_COMMAND).into_owned(),
        }
    }
}

/// Which entries to show.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Filter {
    pub outcome: Option<Outcome>,
    pub rule: Option<String>,
    pub repository: Option<PathBuf>,
    pub since: Option<SystemTime>,
}

impl Filter {
    fn admits(&self, entry: &Entry) -> bool {
        self.outcome.is_none_or(|outcome| outcome == entry.outcome)
            && self.rule.as_ref().is_none_or(|rule| is_same_name(rule, &entry.rule))
            && self.repository.as_ref().is_none_or(|root| root.to_string_lossy() == entry.repository)
            && self.since.is_none_or(|since| humantime::parse_rfc3339(&entry.time).is_ok_and(|time| time >= since))
    }
}

/// Adds `entries` in one write, so that parallel writers never mix their lines.
pub fn append(env: &Environment, entries: &[Entry]) -> io::Result<()> {
    let Some([older, current]) = files(env).filter(|_| !entries.is_empty()) else { return Ok(()) };
    let mut lines = Vec::new();
    for entry in entries {
        serde_json::to_writer(&mut lines, entry)?;
        lines.push(b'\n');
    }
    let mut file = open(&current)?;
    // Whoever gets the lock turns the log over; the others go on writing to the file they hold.
    if file.metadata()?.len() > MOST_BYTES && file.try_lock().is_ok() && current.metadata()?.len() > MOST_BYTES {
        std::fs::rename(&current, older)?;
        file = open(&current)?;
    }
    file.write_all(&lines)
}

/// The entries that `filter` admits, oldest first. A line that a full disk cut short is passed over.
pub fn read(env: &Environment, filter: &Filter) -> Result<Vec<Entry>, text::ReadError> {
    let mut entries = Vec::new();
    for path in files(env).into_iter().flatten() {
        let bytes = text::read_bytes(&path)?.unwrap_or_default();
        let parsed = bytes.split(|byte| *byte == b'\n').flat_map(serde_json::from_slice::<Entry>);
        entries.extend(parsed.filter(|entry| filter.admits(entry)));
    }
    Ok(entries)
}

fn files(env: &Environment) -> Option<[PathBuf; 2]> {
    env.state_dir().map(|folder| ["log.1.jsonl", "log.jsonl"].map(|name| folder.join(name)))
}

fn open(path: &Path) -> io::Result<File> {
    let open = || platform::private_file().append(true).create(true).open(path);
    open().or_else(|_| platform::create_private_dir(path.parent().unwrap_or(path)).and_then(|()| open()))
}
