//! A repository as a command line has left it: the disk, with the line's changes on top.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use super::world::{Head, RepositoryState, TreeState};
use super::{Branch, Config, GitError, Place, PlaceKind, Remote, Repositories, World};
use crate::paths;
use crate::shell::Word;

/// One work tree at one point of a command line.
#[derive(Debug, Clone)]
pub struct View {
    pub place: Place,
    pub world: Rc<World>,
    /// Settings for this one git command, from `-c` and the environment.
    pub(super) one_off: Vec<(String, Word)>,
    pub(super) repositories: Rc<Repositories>,
}

/// The branch that a local one tracks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Upstream {
    pub remote: Remote,
    pub branch: Branch,
}

impl View {
    /// The work tree around `folder`.
    pub fn around(folder: &Path, world: &Rc<World>, repositories: &Rc<Repositories>) -> Result<Self, GitError> {
        let is_known = !paths::has_gap(folder);
        let disk = if is_known { repositories.around(folder)? } else { repositories.surely_around(folder, world)? };
        let mut made = None;
        if !world.made.is_empty() {
            let folder = paths::resolved(folder);
            let is_inner = |place: &&Place| disk.as_ref().is_none_or(|disk| place.root.starts_with(disk.root()));
            made = world
                .made
                .iter()
                .filter(|place| folder.starts_with(&place.root))
                .filter(is_inner)
                .max_by_key(|place| &place.root);
        }
        let nowhere =
            || Place::without_disk(if is_known { PlaceKind::Outside } else { PlaceKind::Unknown }, folder.to_owned());
        let place = made.cloned().or(disk.map(Place::existing)).unwrap_or_else(nowhere);
        Ok(Self { place, world: world.clone(), one_off: Vec::new(), repositories: repositories.clone() })
    }

    /// The work tree around another folder, at the same point of the line.
    pub fn elsewhere(&self, folder: &Path) -> Result<Self, GitError> {
        Self::around(folder, &self.world, &self.repositories)
    }

    pub fn head(&self) -> Result<Head, GitError> {
        if let Some(head) = self.tree().and_then(|tree| tree.head.clone()) {
            return Ok(head);
        }
        Ok(match self.place.tree_on_disk() {
            Some(disk) => disk.head()?.map_or(Head::Detached, Head::On),
            None => Head::On(Branch::new(Word::unknown("HEAD"))),
        })
    }

    /// The branch that a commit would end up on: the one checked out, or the one being rebased.
    pub fn branch(&self) -> Result<Option<Branch>, GitError> {
        self.head()?.branch().map_or_else(|| self.rebasing(), |branch| Ok(Some(branch)))
    }

    /// The branch that an unfinished rebase is rewriting.
    pub fn rebasing(&self) -> Result<Option<Branch>, GitError> {
        Ok(self.rebase_file("head-name")?.and_then(|name| Branch::of_ref(&name)))
    }

    pub(super) fn rebase_file(&self, name: &str) -> Result<Option<String>, GitError> {
        self.state_file(&format!("rebase-merge/{name}"))?
            .map_or_else(|| self.state_file(&format!("rebase-apply/{name}")), |text| Ok(Some(text)))
    }

    /// A file that tells of an unfinished operation, unless the line has moved on from it.
    pub(super) fn state_file(&self, name: &str) -> Result<Option<String>, GitError> {
        let disk = self.place.tree_on_disk().filter(|_| self.tree().is_none_or(|tree| tree.head.is_none()));
        disk.map_or(Ok(None), |disk| disk.state_file(name))
    }

    pub fn has_ref(&self, name: &str) -> Result<bool, GitError> {
        if let Some(exists) = self.state().and_then(|state| state.refs.get(name)) {
            return Ok(*exists);
        }
        self.place.disk.as_ref().map_or(Ok(false), |disk| Ok(disk.find_ref(name)?.is_some()))
    }

    pub fn has_branch(&self, branch: &Branch) -> Result<bool, GitError> {
        self.has_ref(&branch.full())
    }

    /// Whether git would refuse a new branch for its name: it is malformed, or another is its folder or inside it.
    pub(super) fn refuses_name(&self, branch: &Branch) -> Result<bool, GitError> {
        let Some(name) = branch.word().known() else { return Ok(false) };
        for (slash, _) in name.match_indices('/') {
            if self.has_branch(&Branch::new(&name[..slash]))? {
                return Ok(true);
            }
        }
        let full = branch.full();
        Ok(gix_ref::FullName::try_from(full.as_str()).is_err() || !self.ref_names(&format!("{full}/"), 1)?.is_empty())
    }

    /// Whether the line itself made `branch`, so that it is new even if its name cannot be known.
    pub fn made(&self, branch: &Branch) -> bool {
        self.state().is_some_and(|state| state.refs.get(&branch.full()) == Some(&true))
    }

    /// Whether there may be refs that we cannot list.
    pub(super) fn may_have_more_refs(&self) -> bool {
        self.place.kind == PlaceKind::Unknown || self.state().is_some_and(|state| state.fetched)
    }

    /// The full names of the refs below `prefix`. At least `most` are listed if there are so many.
    pub(super) fn ref_names(&self, prefix: &str, most: usize) -> Result<BTreeSet<String>, GitError> {
        let changed =
            || self.state().into_iter().flat_map(|state| &state.refs).filter(|(name, _)| name.starts_with(prefix));
        let most = most.saturating_add(changed().count());
        let mut names: BTreeSet<String> =
            self.place.disk.as_ref().map_or(Ok(Vec::new()), |disk| disk.ref_names(prefix, most))?.into_iter().collect();
        for (name, exists) in changed() {
            if *exists {
                names.insert(name.clone())
            } else {
                names.remove(name)
            };
        }
        Ok(names)
    }

    /// Whether a commit would be the first of `branch`.
    pub fn is_unborn(&self, branch: &Branch) -> Result<bool, GitError> {
        Ok(self.place.disk.is_some() && branch.word().known().is_some() && !self.has_branch(branch)?)
    }

    /// Whether the repository has no commit on any branch.
    pub fn is_empty(&self) -> Result<bool, GitError> {
        Ok(self.ref_names("refs/heads/", 1)?.is_empty())
    }

    /// The value in force for the canonical `key`.
    pub fn config(&self, key: &str) -> Result<Option<Word>, GitError> {
        match self.one_off(key) {
            Some(value) => Ok(Some(value.clone())),
            None => Ok(self.config_values(key)?.pop()),
        }
    }

    pub(super) fn one_off(&self, key: &str) -> Option<&Word> {
        self.one_off.iter().rev().find(|(found, _)| found == key).map(|(_, value)| value)
    }

    pub(super) fn config_values(&self, key: &str) -> Result<Vec<Word>, GitError> {
        let changed = self.state().and_then(|state| state.config.get(key)).or(self.world.global_config.get(key));
        let mut values = match changed {
            Some(values) => values.clone(),
            None => self.disk_config()?.values(key).map(Word::from).collect(),
        };
        values.extend(self.one_off.iter().filter(|(found, _)| found == key).map(|(_, value)| value.clone()));
        Ok(values)
    }

    pub(super) fn config_flag(&self, key: &str) -> Result<bool, GitError> {
        Ok(self.config(key)?.is_some_and(|value| Config::is_true(value.as_str())))
    }

    pub fn remotes(&self) -> Result<BTreeSet<Remote>, GitError> {
        let changed = self.state().into_iter().flat_map(|state| &state.config);
        let removed = |key: &str| changed.clone().any(|(found, values)| found == key && values.is_empty());
        let keys =
            self.disk_config()?.entries().map(|(key, _)| key).chain(changed.clone().map(|(key, _)| key.as_str()));
        Ok(keys.filter_map(|key| Config::remote_of(key).filter(|_| !removed(key))).map(Remote::new).collect())
    }

    /// Whether `remote` is a configured one that has no branches as far as we know, as for a new project.
    pub fn is_new_remote(&self, remote: &Remote) -> Result<bool, GitError> {
        let is_added = self
            .place
            .disk
            .as_ref()
            .map_or(Ok(true), |disk| disk.config().map(|config| config.get(&remote.key("url")).is_none()))?;
        let may_be_fetched = self.may_have_more_refs() && is_added;
        Ok(self.remotes()?.contains(remote)
            && !may_be_fetched
            && self.ref_names(&remote.tracking(&Branch::new("")), 1)?.is_empty())
    }

    /// The remotes that are known to have `branch`.
    pub fn remotes_with(&self, branch: &Branch) -> Result<Vec<Remote>, GitError> {
        let mut found = Vec::new();
        for remote in self.remotes()? {
            if self.has_ref(&remote.tracking(branch))? {
                found.push(remote);
            }
        }
        Ok(found)
    }

    pub fn upstream(&self, branch: &Branch) -> Result<Option<Upstream>, GitError> {
        let (remote, merge) = (self.config(&branch.key("remote"))?, self.config(&branch.key("merge"))?);
        Ok(remote
            .zip(merge)
            .map(|(remote, merge)| Upstream { remote: Remote::new(remote), branch: Branch::named(merge.as_str()) }))
    }

    /// The branch that the remote starts people on, or `main` if it does not say.
    pub fn default_branch(&self) -> Result<Branch, GitError> {
        let recorded = self.place.disk.as_ref().map_or(Ok(None), |disk| disk.default_branch())?;
        let usual = if self.has_branch(&Branch::new("master"))? { "master" } else { "main" };
        Ok(recorded.unwrap_or_else(|| Branch::new(usual)))
    }

    pub(super) fn disk_config(&self) -> Result<&Config, GitError> {
        self.place.disk.as_ref().map_or_else(|| self.repositories.outer_config(), |disk| disk.config())
    }

    pub(super) fn state(&self) -> Option<&RepositoryState> {
        self.world.repositories.get(&self.place.key)
    }

    pub(super) fn tree(&self) -> Option<&TreeState> {
        self.world.trees.get(&self.place.root)
    }
}
