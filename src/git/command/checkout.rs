//! Commands that change what is checked out.

use super::{Done, Simulation, verb};
use crate::git::changes::{Reach, Selection};
use crate::git::options::Arguments;
use crate::git::view::Upstream;
use crate::git::{Branch, Effect, Exit, GitError, Head, Place, PlaceKind};
use crate::paths;
use crate::shell::Word;

/// How a branch comes to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Creation {
    /// It must not exist.
    New,
    /// One that exists is moved.
    Reset,
}

impl Simulation<'_> {
    pub(super) fn checkout(&mut self, args: &Arguments) -> Done {
        let creates =
            args.value("b").map(|name| (name, Creation::New)).or(args.value("B").map(|name| (name, Creation::Reset)));
        let (before, after) = args.split();
        let only_switches = creates.is_some() || args.has_any(&["detach", "orphan", "track"]);
        let names_commit = match before.first() {
            Some(first) => only_switches || args.separator.is_some() || self.names_commit(first, before.len() == 1)?,
            None => false,
        };
        let (commit, paths) = args.operands.split_at(usize::from(names_commit));
        let selection = self.selection(args, paths);
        if !selection.paths.is_empty() || args.has("patch") {
            let resolves = args.has_any(&["ours", "theirs", "merge", "conflict"]);
            let reach = if resolves {
                Reach::UnstagedUnlessInConflict
            } else if names_commit {
                Reach::Tracked
            } else {
                Reach::Unstaged
            };
            self.restore_from(commit.first(), selection, reach);
            return Ok(());
        }
        if let [unknown] = commit
            && unknown.known().is_none()
            && !only_switches
            && args.separator.is_none()
            && after.is_empty()
            && !self.view.made(&Branch::new(unknown.clone()))
        {
            // It may just as well be a path.
            self.overwrite(self.selection(args, commit), Reach::Unstaged);
        }
        self.change_branch(args, creates, commit.first(), true)
    }

    pub(super) fn switch(&mut self, args: &Arguments) -> Done {
        let new = args.value("create").map(|name| (name, Creation::New));
        let creates = new.or(args.value("force-create").map(|name| (name, Creation::Reset)));
        self.change_branch(args, creates, args.operands.first(), false)
    }

    pub(super) fn worktree(&mut self, args: &Arguments) -> Done {
        match verb(args) {
            ("add", [path, start @ ..]) => self.add_worktree(args, path, start.first()),
            ("remove", [path, ..]) if args.has("force") => {
                let mut view = self.view.elsewhere(&self.path(path))?;
                if let Some(disk) = self
                    .view
                    .place
                    .disk
                    .as_ref()
                    .filter(|_| path.known().is_some() && !(self.around.exists)(&self.path(path)))
                {
                    // Git also takes the last part of a work tree's path.
                    let Some((root, _)) =
                        disk.work_trees()?.into_iter().find(|(root, _)| root.ends_with(path.as_str()))
                    else {
                        return Ok(());
                    };
                    view = self.view.elsewhere(&root)?;
                }
                let selection = Selection::whole(&view.place.root);
                self.overwrite_in(view, selection, Reach::Everything);
                Ok(())
            }
            (_, _) => Ok(()),
        }
    }

    /// Makes `name` at `start`, or at what is checked out. Gives `None` if git refuses.
    pub(super) fn create_branch(
        &mut self,
        args: &Arguments,
        name: &Word,
        how: Creation,
        start: Option<&Word>,
    ) -> Result<Option<Branch>, GitError> {
        let branch = Branch::new(name.clone());
        let start = start.map_or("HEAD", Word::as_str);
        if !self.may_be_revision(start)? {
            return Ok(None);
        }
        let exists = name.known().is_some() && self.view.has_branch(&branch)?;
        match how {
            Creation::New if exists => return Ok(None),
            Creation::New => {}
            Creation::Reset if !exists && name.known().is_some() && self.view.is_empty()? => {}
            Creation::Reset => self.advance(&branch, &[start.into()])?,
        }
        let upstream = self.tracked_from(args, &branch, start)?;
        if upstream.is_some() || !exists && self.view.upstream(&branch)?.is_some() {
            self.view.set_upstream(&branch, upstream.as_ref());
        }
        self.view.keep(start)?;
        // A name that cannot be known is taken for a new branch only where git insists on that.
        if how == Creation::New || name.known().is_some() {
            self.view.set_ref(branch.full(), true);
        }
        Ok(Some(branch))
    }

    fn may_be_revision(&self, name: &str) -> Result<bool, GitError> {
        let is_unsure = name == "-"
            || name.contains(Word::is_gap)
            || self.around.disturbed
            || self.view.may_have_more_refs()
            || self.view.place.disk.is_none();
        // `git describe` names a commit as `v1-2-g3a4b5c`.
        Ok(is_unsure
            || self.view.is_revision(name)?
            || name.contains("-g")
            || !self.view.remotes_with(&Branch::new(name))?.is_empty())
    }

    fn tracked_from(&self, args: &Arguments, branch: &Branch, start: &str) -> Result<Option<Upstream>, GitError> {
        let asked = args
            .value("track")
            .filter(|mode| *mode == "inherit")
            .cloned()
            .or(args.state("track").map(|on| if on { "always" } else { "false" }.into()));
        let mode = asked
            .map_or_else(|| self.view.config("branch.autosetupmerge"), |asked| Ok(Some(asked)))?
            .unwrap_or("true".into());
        let remote = self.view.remote_branch(start)?.filter(|_| start != "FETCH_HEAD");
        let local =
            || if start == "HEAD" { self.view.head().map(Head::branch) } else { Ok(Some(Branch::named(start))) };
        Ok(match mode.as_str() {
            "always" if remote.is_none() => {
                local()?.map(|branch| Upstream { remote: crate::git::Remote::new("."), branch })
            }
            "inherit" => local()?.map(|from| self.view.upstream(&from)).transpose()?.flatten(),
            "simple" => remote.filter(|remote| remote.branch == *branch),
            mode => remote.filter(|_| crate::git::Config::is_true(mode)),
        })
    }

    /// Whether `checkout` takes its first operand for a commit and not a path.
    fn names_commit(&self, name: &Word, is_alone: bool) -> Result<bool, GitError> {
        let Some(text) = name.known() else {
            return Ok(is_alone && !name.prefix().starts_with("./") || name.prefix().is_empty());
        };
        if text == "-" || self.view.is_revision(text)? {
            return Ok(true);
        }
        let is_path = !is_alone || text.contains(['*', '?', '[', ':']) || (self.around.exists)(&self.path(name));
        Ok(!is_path
            && (!self.view.remotes_with(&Branch::new(text))?.is_empty() || !self.view.tracks(self.folder, name)?))
    }

    fn change_branch(
        &mut self,
        args: &Arguments,
        creates: Option<(&Word, Creation)>,
        target: Option<&Word>,
        may_detach: bool,
    ) -> Done {
        let guessed = target.filter(|_| creates.is_none() && args.state("track").is_some());
        let guessed = guessed.map(|start| self.view.remote_branch(start.as_str())).transpose()?.flatten();
        let head = if let Some((name, how)) = creates {
            let head = self.create_branch(args, name, how, target)?;
            self.effects.extend(head.clone().map(Effect::Name));
            head.map(Head::On)
        } else if let Some(remote) = guessed {
            self.create_branch(args, remote.branch.word(), Creation::New, target)?.map(Head::On)
        } else if let Some(name) = args.value("orphan") {
            let branch = Branch::new(name.clone());
            (!self.view.has_branch(&branch)?).then_some(Head::On(branch))
        } else if args.has("detach") {
            Some(Head::Detached)
        } else {
            self.existing_head(args, target.unwrap_or(&"HEAD".into()), may_detach)?
        };
        self.exit = head.is_some().into();
        let Some(head) = head else { return Ok(()) };
        if args.has_any(&["force", "discard-changes"]) {
            self.overwrite(Selection::whole(self.folder), Reach::Tracked);
        }
        self.view.check_out(head)
    }

    /// What checking out `target` leads to, or `None` if git refuses.
    fn existing_head(&mut self, args: &Arguments, target: &Word, may_detach: bool) -> Result<Option<Head>, GitError> {
        let (name, branch) = (target.as_str(), Branch::new(target.clone()));
        if let Some(earlier) = self.view.earlier_head(name)? {
            return Ok(Some(earlier));
        }
        if matches!(name, "HEAD" | "@") {
            return self.view.head().map(Some);
        }
        if self.view.has_branch(&branch)? {
            let is_taken = !args.has("ignore-other-worktrees") && self.is_checked_out_elsewhere(&branch)?;
            return Ok((!is_taken).then_some(Head::On(branch)));
        }
        if self.view.is_revision(name)? || self.view.remote_branch(name)?.is_some() {
            return Ok(may_detach.then_some(Head::Detached));
        }
        if target.known().is_none() {
            return Ok(Some(Head::On(branch)));
        }
        let may_appear = self.view.may_have_more_refs() || self.around.disturbed;
        let remote = self.view.remotes_with(&branch)?.pop().or(may_appear.then(|| crate::git::Remote::new("origin")));
        let Some(remote) = remote.filter(|_| !args.refuses("guess") || may_appear) else { return Ok(None) };
        self.view.set_ref(branch.full(), true);
        if self.view.may_have_more_refs() {
            self.view.set_ref(remote.tracking(&branch), true);
        }
        self.view.set_upstream(&branch, Some(&Upstream { remote, branch: branch.clone() }));
        Ok(Some(Head::On(branch)))
    }

    fn is_checked_out_elsewhere(&self, branch: &Branch) -> Result<bool, GitError> {
        // The line may have removed that work tree, or moved it to another branch.
        let Some(disk) = self.view.place.disk.as_ref().filter(|_| !self.around.disturbed) else { return Ok(false) };
        let is_unchanged =
            |root: &std::path::PathBuf| *root != self.view.place.root && !self.view.world.trees.contains_key(root);
        Ok(disk.work_trees()?.iter().any(|(root, head)| head.as_ref() == Some(branch) && is_unchanged(root)))
    }

    fn add_worktree(&mut self, args: &Arguments, path: &Word, start: Option<&Word>) -> Done {
        let root = paths::resolved(&self.path(path));
        let creates =
            args.value("b").map(|name| (name, Creation::New)).or(args.value("B").map(|name| (name, Creation::Reset)));
        let named_after_folder = Word::from(path.as_str().trim_end_matches('/').rsplit('/').next().unwrap_or_default());
        let head = match (creates, start) {
            (Some((name, how)), _) => {
                let branch = self.create_branch(args, name, how, start)?;
                self.effects.extend(branch.clone().map(Effect::Name));
                branch.map(Head::On)
            }
            (None, _) if args.has("detach") => Some(Head::Detached),
            (None, Some(start)) if args.has("force") && self.view.has_branch(&Branch::new(start.clone()))? => {
                Some(Head::On(Branch::new(start.clone())))
            }
            (None, Some(start)) if start == "HEAD" => Some(Head::Detached),
            (None, Some(start)) => {
                let here = self.view.head()?;
                self.existing_head(args, start, true)?
                    .filter(|head| *head != here || here == Head::Detached || start.known().is_none())
            }
            (None, None) => {
                self.create_branch(args, &named_after_folder, Creation::New, None)?;
                Some(Head::On(Branch::new(named_after_folder)))
            }
        };
        self.exit = if head.is_some() { Exit::Succeeds } else { Exit::Fails };
        let Some(head) = head else { return Ok(()) };
        let kind = if self.view.place.disk.is_some() { PlaceKind::AddedWorktree } else { self.view.place.kind };
        let mut added = self.view.add_place(Place { kind, root, ..self.view.place.clone() });
        added.tree_mut().head = Some(head);
        self.view.world = added.world;
        Ok(())
    }
}
