//! Why settings cannot be changed.

use std::path::PathBuf;

use super::edit::Misfit;
use crate::atomic::WriteError;
use crate::audit::{Flaw, Scope, Weakening};
use crate::git::GitError;
use crate::policy::{LayerError, PolicyError};
use crate::text::ReadError;

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    Policy(#[from] PolicyError),
    #[error(transparent)]
    Layer(#[from] LayerError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    Misfit(#[from] Misfit),
    #[error("{}: {flaw}", path.display())]
    Unusable { path: PathBuf, flaw: Flaw },
    #[error("there is no home folder to keep settings, receipts and backups in")]
    NoHome,
    #[error("the {0} scope belongs to a git repository, and this folder is not in one")]
    NoRepository(Scope),
    #[error("{} holds your user settings, and cannot be a project's as well", .0.display())]
    UserFile(PathBuf),
    #[error("{} is a link that leads out of the repository's files", .0.display())]
    Outside(PathBuf),
    #[error("there is no place for the shim in {}: it leads out of the repository, or every name is taken", .0.display())]
    NoRoom(PathBuf),
    #[error("cannot use the receipt {}: {cause}", path.display())]
    Receipt { path: PathBuf, cause: String },
    #[error("the change would weaken the settings: {0}")]
    Weakens(Box<Weakening>),
    #[error("{} keeps changing", .0.display())]
    Restless(PathBuf),
}

impl SettingsError {
    /// What the user can do about it.
    pub fn hint(&self) -> Option<&'static str> {
        Some(match self {
            Self::Write(error) if error.is_read_only() => {
                "if a tool such as home-manager writes the settings, `--patch` prints the change to make there; \
                 managed settings need sudo"
            }
            Self::Unusable { .. } => "nothing was changed; correct the file and run this again",
            Self::NoHome => "set HOME",
            Self::NoRepository(_) => "run this inside the repository",
            Self::UserFile(_) => "use `--scope user`",
            Self::Outside(_) => "if you made the link yourself, name the settings file with `--settings`",
            Self::NoRoom(_) => "`--scope local` and `--scope user` need no file in the repository",
            Self::Receipt { .. } => "upgrade gitflow-hooks, or delete the receipt to go on without it",
            Self::Restless(_) => "close the program that is writing it, and run this again",
            Self::Read(_)
            | Self::Write(_)
            | Self::Policy(_)
            | Self::Layer(_)
            | Self::Git(_)
            | Self::Misfit(_)
            | Self::Weakens(_) => return None,
        })
    }
}
