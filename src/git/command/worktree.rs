//! `git worktree`.

use std::path::Path;

use super::checkout::Creation;
use super::{Done, Simulation, verb};
use crate::git::changes::{Reach, Selection};
use crate::git::options::Arguments;
use crate::git::{Branch, Failure, GitError, Head, Place, PlaceKind};
use crate::paths;
use crate::shell::Word;

impl Simulation<'_> {
    pub(super) fn worktree(&mut self, args: &Arguments) -> Done {
        match verb(args) {
            ("add", [path, start @ ..]) => self.add_worktree(args, path, start.first()),
            ("remove", [path, ..]) if args.has("force") => self.remove_worktree(path),
            (_, _) => Ok(()),
        }
    }

    pub(super) fn is_checked_out_elsewhere(&self, branch: &Branch) -> Result<bool, GitError> {
        // The line may have removed that work tree, or moved it to another branch.
        let Some(disk) = self.view.place.disk.as_ref().filter(|_| !self.around.disturbed) else { return Ok(false) };
        let is_unchanged = |root: &Path| root != self.view.place.root && !self.view.world.trees.contains_key(root);
        Ok(disk.work_trees()?.iter().any(|(root, head)| head.as_ref() == Some(branch) && is_unchanged(root)))
    }

    fn add_worktree(&mut self, args: &Arguments, path: &Word, start: Option<&Word>) -> Done {
        let head = match (Creation::asked(args, "b", "B"), start) {
            (Some(creates), _) => self.start_branch(args, creates, start)?,
            (None, _) if args.has("detach") => Some(Head::Detached),
            (None, Some(start)) if start == "HEAD" => Some(Head::Detached),
            (None, Some(start)) => self.existing_head(args, start, true)?,
            (None, None) => {
                let name = Word::from(path.as_str().trim_end_matches('/').rsplit('/').next().unwrap_or_default());
                self.create_branch(args, &name, Creation::New, None)?;
                Some(Head::On(Branch::new(name)))
            }
        };
        self.exit = head.is_some().into();
        let Some(head) = head else { return Ok(()) };
        let is_taken = self.failure == Failure::Refusal || head != Head::Detached && head == self.view.head()?;
        let root = paths::resolved(&self.path(path));
        // Git takes a folder that exists only if it is empty.
        let may_be_occupied = (self.around.exists)(&root) || self.view.world.made_folders().any(|made| made == root);
        self.failure = match (is_taken && !args.has("force"), may_be_occupied) {
            (true, _) => Failure::Refusal,
            (false, true) => Failure::RareRefusal,
            (false, false) => Failure::Ordinary,
        };
        let kind = if self.view.place.disk.is_some() { PlaceKind::AddedWorktree } else { self.view.place.kind };
        let mut added = self.view.add_place(Place { kind, root, ..self.view.place.clone() });
        added.tree_mut().head = Some(head);
        self.view.world = added.world;
        Ok(())
    }

    fn remove_worktree(&mut self, path: &Word) -> Done {
        let mut folder = self.path(path);
        if let Some(disk) = &self.view.place.disk
            && path.known().is_some()
            && !(self.around.exists)(&folder.join(".git"))
        {
            // Git also takes the last part of a work tree's path.
            let mut roots = disk.work_trees()?.into_iter().map(|(root, _)| root);
            let Some(root) = roots.find(|root| root.ends_with(path.as_str())) else { return Ok(()) };
            folder = root;
        }
        let view = self.view.elsewhere(&folder)?;
        let selection = Selection::whole(&view.place.root);
        self.overwrite_in(view, selection, Reach::Everything);
        Ok(())
    }
}
