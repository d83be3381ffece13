//! The branches that are protected.

use crate::git::{Branch, GitError, Repository};
use crate::text::glob_matches;

/// The names that are protected where no policy file lists its own.
const USUALLY_PROTECTED: [&str; 4] = ["main", "master", "develop", "release"];

/// An answer about a name that may be known only in part.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    No,
    Maybe,
    Yes,
}

/// Names and globs of branches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Protected(Vec<String>);

impl Protected {
    pub fn new(patterns: Vec<String>) -> Self {
        Self(patterns)
    }

    /// The usual names, for no repository in particular.
    pub fn anywhere() -> Self {
        Self(USUALLY_PROTECTED.map(str::to_owned).into())
    }

    /// The usual names, with git-flow's long-lived branches and the remote's default one.
    pub fn usual(repository: &Repository) -> Result<Self, GitError> {
        let Self(mut names) = Self::anywhere();
        let default = repository.default_branch()?;
        for name in repository.config()?.gitflow_bases().chain(default.as_ref().map(Branch::as_str)) {
            if !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
        Ok(Self(names))
    }

    pub fn patterns(&self) -> &[String] {
        &self.0
    }

    /// Whether `branch` is one of them.
    pub fn covers(&self, branch: &Branch) -> Likelihood {
        let word = branch.word();
        let judge = |pattern: &String| {
            let glob_start = pattern.find(['*', '?', '[']);
            let overlaps =
                |at: usize| pattern[..at].starts_with(word.prefix()) || word.prefix().starts_with(&pattern[..at]);
            match (word.known(), glob_start) {
                (_, Some(_)) if glob_matches(pattern, word.as_str()) => Likelihood::Yes,
                (Some(name), None) if name == pattern => Likelihood::Yes,
                (None, None) if word.could_be(pattern) => Likelihood::Maybe,
                (None, Some(at)) if overlaps(at) => Likelihood::Maybe,
                (_, _) => Likelihood::No,
            }
        };
        self.0.iter().map(judge).max().unwrap_or(Likelihood::No)
    }
}
