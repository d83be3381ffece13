//! Names that must not be mixed up.

use std::fmt;

use crate::shell::Word;

/// A branch's short name, such as `main`. Parts of it may be unknown.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Branch(Word);

/// A remote as a command names it: a configured name, a URL or a path.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remote(Word);

impl Branch {
    pub fn new(name: impl Into<Word>) -> Self {
        Self(name.into())
    }

    /// The branch that `refs/heads/x` or `heads/x` names.
    pub fn of_ref(name: &str) -> Option<Self> {
        name.strip_prefix("refs/").unwrap_or(name).strip_prefix("heads/").map(Self::new)
    }

    /// The branch that `name` means where git takes a full name or a short one.
    pub fn named(name: &str) -> Self {
        Self::of_ref(name).unwrap_or_else(|| Self::new(name))
    }

    pub fn word(&self) -> &Word {
        &self.0
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// The config key for one of this branch's settings.
    pub(super) fn key(&self, name: &str) -> String {
        format!("branch.{}.{name}", self.as_str())
    }

    /// `refs/heads/…`.
    pub fn full(&self) -> String {
        format!("refs/heads/{}", self.as_str())
    }
}

impl Remote {
    /// The remote that a clone starts with.
    pub fn origin() -> Self {
        Self::new("origin")
    }

    pub fn new(name: impl Into<Word>) -> Self {
        Self(name.into())
    }

    pub fn word(&self) -> &Word {
        &self.0
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// Whether this is `.`, the repository itself.
    pub fn is_local(&self) -> bool {
        self.as_str() == "."
    }

    /// The config key for one of this remote's settings.
    pub(super) fn key(&self, name: &str) -> String {
        format!("remote.{}.{name}", self.as_str())
    }

    /// The remote-tracking ref of `branch` on this remote.
    pub fn tracking(&self, branch: &Branch) -> String {
        format!("refs/remotes/{}/{}", self.as_str(), branch.as_str())
    }
}

impl fmt::Display for Branch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
