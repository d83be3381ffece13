//! What a git command does, in the terms that rules judge.

use std::path::PathBuf;

use super::changes::{Overwrite, Patch, Reach, Selection};
use super::options::Arguments;
use super::{Branch, Remote, View};
use crate::shell::Word;

/// One git command, in the repository that it acts on.
#[derive(Debug, Clone)]
pub struct Operation {
    /// The repository as it stands just before.
    pub view: View,
    /// The subcommand, once aliases are expanded.
    pub subcommand: Word,
    pub arguments: Arguments,
    pub effects: Vec<Effect>,
}

impl Operation {
    /// What amounts to `git restore` of `selection`, though another program does the writing.
    pub fn overwriting(view: View, selection: Selection, reach: Reach) -> Self {
        let overwrite = Overwrite { view: view.clone(), selection, reach };
        let effects = vec![Effect::Discard(Discard::Overwrite(Box::new(overwrite)))];
        Self { view, subcommand: "restore".into(), arguments: Arguments::default(), effects }
    }
}

#[derive(Debug, Clone)]
pub enum Effect {
    /// `git commit`, on whatever is checked out.
    Commit,
    /// A local branch is added to, rewritten or moved, other than to sync it.
    Move {
        branch: Branch,
        source: Option<Word>,
    },
    /// A local branch goes away.
    Delete {
        branch: Branch,
        how: Deletion,
    },
    /// A branch is made or renamed to work on, under a name that the agent chose.
    Name(Branch),
    Push(Push),
    Force(Forcing),
    SkipHooks(Skip),
    Discard(Discard),
    DropStash,
    Rewrite(Rewrite),
    FinishFlow,
    /// A word that cannot be known may ask for this.
    Unknown(Hazard),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deletion {
    /// Git refuses unless its commits are merged.
    IfMerged,
    Forced,
    Renamed,
}

/// One ref on a remote is created, updated or deleted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Push {
    pub remote: Remote,
    pub branch: Branch,
    pub deletes: bool,
    pub route: Route,
}

/// How a push came by its destination.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Named,
    CurrentBranch,
    Upstream,
    /// `push.default=matching`, or the refspec `:`.
    Matching,
    /// `remote.*.push`.
    Configured,
    /// `--all`, `--mirror` or a glob.
    Every,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Forcing {
    Force,
    PlusRefspec,
    Mirror,
    Prune,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    NoVerify,
    OneOffHooksPath,
    /// A hook manager's off switch.
    Variable(&'static str),
    /// `core.hooksPath` is unset or pointed at nothing.
    HooksPathRemoved,
}

#[derive(Debug, Clone)]
pub enum Discard {
    HardReset,
    Clean,
    /// Loses work only if there are such changes.
    Overwrite(Box<Overwrite>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rewrite {
    Filter,
    Reflog,
    Prune,
    /// A tag on a remote is deleted or moved.
    RemoteTag(Word),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hazard {
    /// Any guarded operation.
    Anything,
    Force,
    HardReset,
    DropStash,
    Prune,
    NoHooks,
}

/// What a command prints, as far as it matters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Printed {
    Text(Word),
    Patch(Patch),
    /// The committed text of this file.
    Blob(PathBuf),
}

impl Printed {
    /// The text, which is unknown unless it is [`Printed::Text`].
    pub fn text(&self) -> Word {
        match self {
            Self::Text(text) => text.clone(),
            Self::Patch(_) | Self::Blob(_) => Word::unknown("git's output"),
        }
    }
}

/// How a command ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Succeeds,
    Fails,
    Either,
}

/// What else is known of how a git command can fail.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    Ordinary,
    /// It is taken to succeed, unless the line tests for its failure.
    Rare,
    /// It may also be refused before it changes anything.
    Refusal,
    /// As `Refusal`, but only where the line tests for it.
    RareRefusal,
}

impl Exit {
    /// How `a && b` ends.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fails, _) | (_, Self::Fails) => Self::Fails,
            (Self::Succeeds, Self::Succeeds) => Self::Succeeds,
            (Self::Either, _) | (_, Self::Either) => Self::Either,
        }
    }

    /// How `a || b` ends.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        !(!self).and(!other)
    }
}

impl std::ops::Not for Exit {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Succeeds => Self::Fails,
            Self::Fails => Self::Succeeds,
            Self::Either => Self::Either,
        }
    }
}

impl From<bool> for Exit {
    fn from(succeeds: bool) -> Self {
        if succeeds { Self::Succeeds } else { Self::Fails }
    }
}
