//! Commands that change what is checked out.

use std::slice;

use super::{Done, Simulation};
use crate::git::changes::{Reach, Selection};
use crate::git::options::Arguments;
use crate::git::view::Upstream;
use crate::git::{Branch, Config, Effect, Failure, GitError, Head, Remote};
use crate::shell::{Gap, Word};

/// How a branch comes to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Creation {
    /// It must not exist.
    New,
    /// One that exists is moved.
    Reset,
}

impl Creation {
    /// The branch that the option `new` or the option `reset` asks for.
    pub fn asked<'a>(args: &'a Arguments, new: &'a str, reset: &'a str) -> Option<(&'a Word, Self)> {
        args.value(new).map(|name| (name, Self::New)).or(args.value(reset).map(|name| (name, Self::Reset)))
    }
}

impl Simulation<'_> {
    pub(super) fn checkout(&mut self, args: &Arguments) -> Done {
        let creates = Creation::asked(args, "b", "B");
        let (before, _) = args.split();
        let takes_commit =
            creates.is_some() || args.has_any(&["detach", "orphan", "track"]) || args.separator.is_some();
        let names_commit = match before.first() {
            Some(first) => takes_commit || self.names_commit(first, before.len() == 1)?,
            None => false,
        };
        let (commit, paths) = args.operands.split_at(usize::from(names_commit));
        let selection = self.selection(args, paths);
        if !selection.paths.is_empty() || args.has("patch") {
            self.restore_from(commit.first(), selection, if names_commit { Reach::Tracked } else { Reach::Unstaged });
            return Ok(());
        }
        if let [unknown] = commit
            && !takes_commit
            && unknown.known().is_none()
            && !self.view.is_revision(unknown.as_str())?
        {
            // It may just as well be a path.
            self.overwrite(self.selection(args, commit), Reach::Unstaged);
        }
        self.change_branch(args, creates, commit.first(), true)
    }

    pub(super) fn switch(&mut self, args: &Arguments) -> Done {
        let mut operands = args.operands.as_slice();
        // It takes one operand, so an unknown word beside that is an option, and may be `--discard-changes`.
        if let [first, _, ..] = operands
            && let Some(option) = operands.iter().find(|word| word.may_be_option())
        {
            self.overwrite(self.selection(args, slice::from_ref(option)), Reach::Tracked);
            operands = &operands[usize::from(first == option)..];
        }
        self.change_branch(args, Creation::asked(args, "create", "force-create"), operands.first(), false)
    }

    /// Makes a branch to work on, under a name that the agent chose. Gives `None` if git refuses.
    pub(super) fn start_branch(
        &mut self,
        args: &Arguments,
        (name, how): (&Word, Creation),
        start: Option<&Word>,
    ) -> Result<Option<Head>, GitError> {
        let branch = Branch::new(name.clone());
        let origin = start.map(|start| self.view.remote_branch(start.as_str())).transpose()?.flatten();
        let is_remotes_name = origin.is_some_and(|origin| origin.branch == branch);
        if !is_remotes_name && (how == Creation::Reset || !self.view.has_branch(&branch)?) {
            self.effects.push(Effect::Name(branch));
        }
        Ok(self.create_branch(args, name, how, start)?.map(Head::On))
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
            _ if !exists && self.view.refuses_name(&branch)? => return Ok(None),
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
        let is_born = start != "HEAD" || self.view.place.disk.is_none() || !self.view.is_empty()?;
        // A name that cannot be known is taken for a new branch only where git insists on that.
        if name.known().map_or(how == Creation::New, |_| is_born) {
            self.view.set_ref(branch.full(), true);
        }
        Ok(Some(branch))
    }

    fn may_be_revision(&self, name: &str) -> Result<bool, GitError> {
        let is_unsure = name == "-"
            || name.starts_with(":/")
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
            "always" if remote.is_none() => local()?.map(|branch| Upstream { remote: Remote::new("."), branch }),
            "inherit" => local()?.map(|from| self.view.upstream(&from)).transpose()?.flatten(),
            "simple" => remote.filter(|remote| remote.branch == *branch),
            mode => remote.filter(|_| Config::is_true(mode)),
        })
    }

    /// Whether `checkout` takes its first operand for a commit and not a path.
    fn names_commit(&self, name: &Word, is_alone: bool) -> Result<bool, GitError> {
        let Some(text) = name.known() else {
            return Ok(match Gap::at_start(name.as_str()) {
                Some(gap) => gap != Gap::File,
                None => {
                    is_alone && !name.prefix().starts_with("./") || self.view.remote_branch(name.as_str())?.is_some()
                }
            });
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
        let head = if let Some(creates) = creates {
            self.start_branch(args, creates, target)?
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
    pub(super) fn existing_head(
        &mut self,
        args: &Arguments,
        target: &Word,
        may_detach: bool,
    ) -> Result<Option<Head>, GitError> {
        let (name, branch) = (target.as_str(), Branch::new(target.clone()));
        if let Some(earlier) = self.view.earlier_head(name)? {
            return Ok(Some(earlier));
        }
        if matches!(name, "HEAD" | "@") {
            return self.view.head().map(Some);
        }
        if self.view.has_branch(&branch)? {
            if !args.has("ignore-other-worktrees") && self.is_checked_out_elsewhere(&branch)? {
                self.failure = Failure::Refusal;
            }
            return Ok(Some(Head::On(branch)));
        }
        if self.view.is_revision(name)? || self.view.remote_branch(name)?.is_some() {
            return Ok(may_detach.then_some(Head::Detached));
        }
        if self.view.remotes_with(&branch)?.is_empty() {
            self.failure = Failure::RareRefusal;
        }
        if target.known().is_none() {
            return Ok(Some(Head::On(branch)));
        }
        let may_appear = self.view.may_have_more_refs() || self.around.disturbed;
        let remote = self.view.remotes_with(&branch)?.pop().or(may_appear.then(Remote::origin));
        let Some(remote) = remote.filter(|_| !args.refuses("guess") || may_appear) else { return Ok(None) };
        self.view.set_ref(branch.full(), true);
        if self.view.may_have_more_refs() {
            self.view.set_ref(remote.tracking(&branch), true);
        }
        self.view.set_upstream(&branch, Some(&Upstream { remote, branch: branch.clone() }));
        Ok(Some(Head::On(branch)))
    }
}
