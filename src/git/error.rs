//! Why a fact about a repository cannot be had.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::limits::Exceeded;
use crate::text::ReadError;

/// A repository cannot be read.
#[derive(Debug, Clone, thiserror::Error)]
pub enum GitError {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("cannot run git: {0}")]
    NotRun(String),
    #[error("`git {command}` failed: {stderr}")]
    Failed { command: String, status: Option<i32>, stderr: String },
    #[error(transparent)]
    Exceeded(#[from] Exceeded),
}

impl GitError {
    pub(super) fn unreadable(path: &Path, cause: impl Display) -> Self {
        Self::Unreadable { path: path.to_owned(), cause: cause.to_string() }
    }
}

impl From<ReadError> for GitError {
    fn from(error: ReadError) -> Self {
        Self::unreadable(&error.path, error.cause)
    }
}
