//! Why a check could not be made.

use std::path::PathBuf;

use crate::atomic::WriteError;
use crate::directive::FindError;
use crate::git::GitError;
use crate::limits::Exceeded;
use crate::settings::SettingsError;
use crate::text::ReadError;

#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error("this folder is in no git work tree")]
    NoRepository,
    #[error("the base `{name}` is not in this clone")]
    BaseMissing { name: String, fetch: String },
    #[error("this shallow clone does not reach back to where it left `{0}`")]
    TooShallow(String),
    #[error("{} is a link to a file outside the repository", .0.display())]
    OutsideLink(PathBuf),
    #[error("cannot check {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("no open weakening has the id `{0}`")]
    NoSuchFinding(String),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Find(#[from] FindError),
    #[error(transparent)]
    Exceeded(#[from] Exceeded),
}

impl CheckError {
    pub(super) fn unreadable(path: impl Into<PathBuf>, cause: impl std::fmt::Display) -> Self {
        Self::Unreadable { path: path.into(), cause: cause.to_string() }
    }

    /// What to try.
    pub fn hint(&self) -> Option<String> {
        match self {
            Self::NoRepository => {
                Some("`--scope user` checks this machine, and `--before` with `--after` two files".into())
            }
            Self::BaseMissing { fetch, .. } => Some(format!("fetch it: {fetch}")),
            Self::TooShallow(_) => Some("fetch the history: git fetch --unshallow".into()),
            Self::NoSuchFinding(_) => {
                Some("`gitflow-hooks check` shows the id of each; give it the same `--base`".into())
            }
            Self::Settings(error) => error.hint().map(str::to_owned),
            Self::Find(_)
            | Self::OutsideLink(_)
            | Self::Unreadable { .. }
            | Self::Read(_)
            | Self::Write(_)
            | Self::Git(_)
            | Self::Exceeded(_) => None,
        }
    }
}
