//! Which prerequisites a session has met so far.
//!
//! Each is an empty file named by a hash, so nothing that was run, read or printed is kept. Creating and removing a
//! file are atomic, which is all that parallel calls need.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::environment::Environment;
use crate::platform;

/// The name carries the version of the format.
const FOLDER: &str = "sessions-v1";
const LIFETIME: Duration = Duration::from_hours(24);

/// How the last try at a prerequisite went.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Progress {
    Done,
    /// It was done, but files have changed since.
    Stale,
    /// It ran where its exit status could not be seen.
    Hidden,
    Failed,
}

/// The state folder cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot keep the session's record in {}: {cause}", path.display())]
pub struct SessionError {
    path: PathBuf,
    cause: io::Error,
}

/// The record of one prerequisite in one session.
#[derive(Debug)]
pub struct Record {
    stem: PathBuf,
}

impl Progress {
    /// `Done` is last, so that it counts only when no parallel call has said otherwise.
    const ALL: [Self; 4] = [Self::Stale, Self::Hidden, Self::Failed, Self::Done];
}

impl Record {
    /// The record of `prerequisite` in `session`, unless there is nowhere to keep one.
    pub fn of(env: &Environment, session: &str, prerequisite: impl Hash) -> Option<Self> {
        let mut hasher = DefaultHasher::new();
        (session, prerequisite).hash(&mut hasher);
        Some(Self { stem: env.state_dir()?.join(FOLDER).join(format!("{:016x}", hasher.finish())) })
    }

    fn path(&self, progress: Progress) -> PathBuf {
        self.stem.with_extension(progress.to_string())
    }

    /// A record that cannot be read shows nothing done.
    pub fn progress(&self) -> Option<Progress> {
        Progress::ALL.into_iter().find(|progress| is_current(&self.path(*progress)))
    }

    pub fn set(&self, progress: Progress) -> Result<(), SessionError> {
        let folder = self.stem.parent().unwrap_or(&self.stem);
        let write = || {
            for other in Progress::ALL.into_iter().filter(|other| *other != progress) {
                remove(&self.path(other))?;
            }
            platform::create_private_dir(folder)?;
            platform::private_file()
                .append(true)
                .create(true)
                .open(self.path(progress))?
                .set_modified(SystemTime::now())?;
            folder.read_dir()?.try_for_each(|entry| {
                let path = entry?.path();
                if is_expired(&path) { remove(&path) } else { Ok(()) }
            })
        };
        write().map_err(|cause| SessionError { path: folder.to_owned(), cause })
    }

    /// Notes that files have changed. Nothing is written unless the prerequisite was done.
    pub fn spoil(&self) -> Result<(), SessionError> {
        let path = self.path(Progress::Done);
        unless_absent(fs::rename(&path, self.path(Progress::Stale))).map_err(|cause| SessionError { path, cause })
    }
}

fn age(path: &Path) -> io::Result<Duration> {
    Ok(path.metadata()?.modified()?.elapsed().unwrap_or_default())
}

fn is_current(path: &Path) -> bool {
    age(path).is_ok_and(|age| age <= LIFETIME)
}

fn is_expired(path: &Path) -> bool {
    age(path).is_ok_and(|age| age > LIFETIME)
}

fn remove(path: &Path) -> io::Result<()> {
    unless_absent(fs::remove_file(path))
}

fn unless_absent(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
