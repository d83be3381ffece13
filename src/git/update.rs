//! Records what a command does to a [`View`].

use std::path::Path;
use std::rc::Rc;

use super::changes::TreeEdit;
use super::view::Upstream;
use super::world::{Head, RepositoryState, TreeState};
use super::{Branch, GitError, Place, PlaceKind, Remote, View};
use crate::paths;
use crate::shell::Word;

impl View {
    pub fn check_out(&mut self, head: Head) -> Result<(), GitError> {
        let previous = self.head()?;
        let tree = self.tree_mut();
        (tree.previous, tree.head) = (Some(previous), Some(head));
        Ok(())
    }

    /// Checks out `branch`, which is made if it is not here yet.
    pub fn check_out_or_make(&mut self, branch: Branch) -> Result<(), GitError> {
        self.set_ref(branch.full(), true);
        self.check_out(Head::On(branch))
    }

    /// Checks out a new work branch whose name only `source` will know.
    pub fn check_out_work_branch(&mut self, source: &str) -> Result<(), GitError> {
        self.check_out_or_make(Branch::new(Word::unknown(source)))
    }

    pub fn add_remote(&mut self, remote: &Remote, address: Word) {
        self.set_config(remote.key("url"), vec![address]);
    }

    /// Records a clone at `root`, with `branch` checked out, or else the default one.
    pub fn add_clone(&mut self, root: &Path, remote: &Remote, branch: Option<Branch>) {
        let mut clone = self.add_place(Place::without_disk(PlaceKind::Cloned, paths::resolved(root)));
        let branch = branch.unwrap_or_else(|| Branch::new("main"));
        clone.add_remote(remote, Word::unknown("address"));
        clone.set_ref(branch.full(), true);
        clone.set_upstream(&branch, Some(&Upstream { remote: remote.clone(), branch: branch.clone() }));
        clone.state_mut().fetched = true;
        clone.tree_mut().head = Some(Head::On(branch));
        self.world = clone.world;
    }

    /// Records a new work tree. The caller takes back the world of the view that is returned.
    pub(super) fn add_place(&self, place: Place) -> Self {
        let mut added = Self { place: place.clone(), ..self.clone() };
        let made = &mut Rc::make_mut(&mut added.world).made;
        made.retain(|earlier| earlier.root != place.root);
        made.push(place);
        added
    }

    pub(super) fn set_ref(&mut self, name: String, exists: bool) {
        self.state_mut().refs.insert(name, exists);
    }

    pub(super) fn set_config(&mut self, key: String, values: Vec<Word>) {
        self.state_mut().config.insert(key, values);
    }

    pub(super) fn set_upstream(&mut self, branch: &Branch, upstream: Option<&Upstream>) {
        self.set_config(branch.key("remote"), upstream.iter().map(|upstream| upstream.remote.word().clone()).collect());
        self.set_config(branch.key("merge"), upstream.iter().map(|upstream| upstream.branch.full().into()).collect());
    }

    /// Records that `branch` got a commit that no other ref has.
    pub(super) fn grow(&mut self, branch: &Branch) {
        let state = self.state_mut();
        state.grown.insert(branch.clone());
        state.kept.remove(branch);
    }

    /// Records that another ref now has the commits of the branch that `revision` names, if it names one.
    pub(super) fn keep(&mut self, revision: &str) -> Result<(), GitError> {
        let branch =
            if matches!(revision, "HEAD" | "@") { self.head()?.branch() } else { Some(Branch::named(revision)) };
        self.state_mut().kept.extend(branch);
        Ok(())
    }

    pub(super) fn edit(&mut self, edit: TreeEdit) {
        if self.tree().is_none_or(|tree| tree.edits.last() != Some(&edit)) {
            self.tree_mut().edits.push(edit);
        }
    }

    pub(super) fn state_mut(&mut self) -> &mut RepositoryState {
        Rc::make_mut(&mut self.world).repositories.entry(self.place.key.clone()).or_default()
    }

    pub(super) fn tree_mut(&mut self) -> &mut TreeState {
        Rc::make_mut(&mut self.world).trees.entry(self.place.root.clone()).or_default()
    }
}
