//! What a command line has done to git so far.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::changes::TreeEdit;
use super::{Branch, Place};
use crate::shell::Word;

/// Differences from what is on disk.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct World {
    pub(super) repositories: BTreeMap<PathBuf, RepositoryState>,
    pub(super) trees: BTreeMap<PathBuf, TreeState>,
    pub(super) global_config: Settings,
    /// Work trees that do not exist yet.
    pub(super) made: Vec<Place>,
}

/// Config keys with all their values. A key with none is unset.
pub(super) type Settings = BTreeMap<String, Vec<Word>>;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct RepositoryState {
    /// Full ref names, each with whether it exists.
    pub refs: BTreeMap<String, bool>,
    pub config: Settings,
    /// Whether remote branches that are not on disk may have arrived.
    pub fetched: bool,
    /// Branches that got new commits.
    pub grown: BTreeSet<Branch>,
    /// Branches whose commits another ref was given.
    pub kept: BTreeSet<Branch>,
}

/// What is checked out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Head {
    On(Branch),
    Detached,
}

impl Head {
    pub fn branch(self) -> Option<Branch> {
        match self {
            Self::On(branch) => Some(branch),
            Self::Detached => None,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct TreeState {
    pub head: Option<Head>,
    /// What `git switch -` goes back to.
    pub previous: Option<Head>,
    /// The remote branch that `FETCH_HEAD` stands for.
    pub fetch_head: Option<Branch>,
    pub edits: Vec<TreeEdit>,
}

impl World {
    /// The roots of the work trees that the command line makes.
    pub fn made_folders(&self) -> impl Iterator<Item = &Path> {
        self.made.iter().map(|place| place.root.as_path())
    }

    /// Whether the same things are checked out in both.
    pub fn has_heads_of(&self, other: &Self) -> bool {
        self.heads().eq(other.heads())
    }

    /// Makes this world stand for `other` too, keeping only what is safe to assume of both.
    pub fn absorb(&mut self, other: &Self) {
        let added: Vec<Place> = other.made.iter().filter(|place| !self.made.contains(place)).cloned().collect();
        self.made.extend(added);
        self.global_config.extend(other.global_config.clone());
        for key in other.repositories.keys() {
            self.repositories.entry(key.clone()).or_default();
        }
        for (key, ours) in &mut self.repositories {
            ours.absorb(other.repositories.get(key).unwrap_or(&RepositoryState::default()));
        }
        for key in other.trees.keys() {
            self.trees.entry(key.clone()).or_default();
        }
        for (key, ours) in &mut self.trees {
            ours.absorb(other.trees.get(key).unwrap_or(&TreeState::default()));
        }
    }

    fn heads(&self) -> impl Iterator<Item = (&PathBuf, &Head)> {
        self.trees.iter().filter_map(|(root, tree)| Some((root, tree.head.as_ref()?)))
    }
}

impl RepositoryState {
    fn absorb(&mut self, other: &Self) {
        // A ref that may exist is taken to, so that nothing counts as certain to fail for want of it.
        self.refs.retain(|name, exists| *exists || other.refs.get(name) == Some(&false));
        self.refs.extend(other.refs.iter().filter(|(_, exists)| **exists).map(|(name, _)| (name.clone(), true)));
        self.config.extend(other.config.clone());
        self.fetched |= other.fetched;
        self.grown.extend(other.grown.iter().cloned());
        self.kept.retain(|branch| other.kept.contains(branch));
    }
}

impl TreeState {
    fn absorb(&mut self, other: &Self) {
        let unknown = || Branch::new(Word::unknown("one of several branches"));
        for (ours, theirs) in [(&mut self.head, &other.head), (&mut self.previous, &other.previous)] {
            if ours != theirs {
                *ours = Some(Head::On(unknown()));
            }
        }
        if self.fetch_head != other.fetch_head {
            self.fetch_head = Some(unknown());
        }
        let shared = self.edits.iter().zip(&other.edits).take_while(|(ours, theirs)| ours == theirs).count();
        let unshared = self.edits.split_off(shared);
        self.edits.extend(unshared.iter().chain(&other.edits[shared..]).filter(|edit| edit.adds_risk()).cloned());
    }
}
