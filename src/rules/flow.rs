//! The flow rules: where a commit may be made, and what a branch may be called.

use super::check::{Check, Checked, Remedy};
use crate::git::{Branch, GitError, Operation, Repository};
use crate::paths;
use crate::policy::{Likelihood, Model, Naming, RuleId, SOME_ISSUE};
use crate::shell::Word;
use crate::trace::Door;

/// The folder whose presence asks for one work tree per branch.
const WORKTREES: &str = ".worktrees";

impl Check<'_> {
    /// The five checks of a commit, in order, up to the first that fails.
    pub fn commit(&mut self) -> Checked {
        let branch = if self.door == Door::Commit { self.view.head()?.branch() } else { self.view.branch()? };
        let Some(branch) = branch else {
            let fact = "HEAD is detached, so the commit would be on no branch.".to_owned();
            let remedy = if self.view.rebasing()?.is_some() {
                self.remedy("Stage the changes and go on with the rebase.", ["rebase", "--continue"])
            } else {
                self.start_branch("Start a branch here first.")?
            };
            self.report(RuleId::DetachedHead, fact, remedy);
            return Ok(());
        };
        if self.standing(&branch)? != Likelihood::No {
            let is_exempt = self.view.is_unborn(&branch)? || self.view.is_finishing_sync(&branch)?;
            return if is_exempt { Ok(()) } else { self.commit_on_protected(&branch) };
        }
        let Some(naming) = self.governed.naming()? else { return Ok(()) };
        if let Some((rule, fact)) = self.misnamed(naming, &branch)? {
            if !self.view.is_empty()? {
                self.report(rule, fact, self.better_name(naming, &branch)?);
            }
            return Ok(());
        }
        self.main_worktree(naming, &branch);
        Ok(())
    }

    /// How to get from the misnamed `branch` to one that may be committed on.
    fn better_name(&self, naming: &Naming, branch: &Branch) -> Result<Remedy, GitError> {
        let better = naming.suggest(Some(branch));
        Ok(if self.view.remotes_with(branch)?.is_empty() {
            // A refused line has not switched, so only the branch that the call starts on can go unnamed.
            let old = (self.starting_branch()?.as_ref() != Some(branch)).then_some(branch.as_str());
            let words = ["branch", "-m"].into_iter().chain(old).chain([better.as_str()]);
            self.remedy(with_name(&better, "Rename the branch first."), words)
        } else {
            self.remedy(
                with_name(&better, "Start a branch from it first."),
                ["switch", "--no-track", "-c", better.as_str()],
            )
        })
    }

    fn main_worktree(&mut self, naming: &Naming, branch: &Branch) {
        let place = &self.view.place;
        let is_main_tree = place.tree_on_disk().is_some_and(|disk| !disk.is_linked());
        let Some((_, name)) = naming.split_work(branch).filter(|_| is_main_tree) else { return };
        if !place.root.join(WORKTREES).is_dir() {
            return;
        }
        let folder = place.root.join(WORKTREES).join(name.replace('/', "-"));
        let shown = paths::word(folder.strip_prefix(&self.step.folder).unwrap_or(&folder));
        let remedy = self
            .remedy("Stash the changes, leave the branch, and pop them in a work tree of its own.", ["stash", "-u"])
            .then(&self.git_line(["switch", "--detach"]))
            .then(&self.git_line(["worktree", "add", shown.as_str(), branch.as_str()]));
        let fact = format!("This is the main work tree, and work on {branch} belongs under {WORKTREES}/.");
        self.report(RuleId::MainWorktree, fact, remedy);
    }

    /// Judges a name when it is given, so that the agent hears of it before doing the work.
    pub fn new_name(&mut self, branch: &Branch, operation: &Operation) -> Checked {
        let Some(naming) = self.governed.naming()? else { return Ok(()) };
        if let Some((rule, fact)) = self.misnamed(naming, branch)?
            && self.standing(branch)? == Likelihood::No
        {
            let better = naming.suggest(Some(branch));
            let renamed = |word: Word| match word.as_str().strip_suffix(branch.as_str()) {
                Some(option) if option.is_empty() || option.starts_with('-') => {
                    format!("{option}{}", better.as_str()).into()
                }
                Some(_) | None => word,
            };
            let remedy = self.remedy(
                with_name(&better, "Use a name that fits."),
                Self::reworded(operation, &[], &[]).into_iter().map(renamed),
            );
            self.report(rule, fact, remedy);
        }
        Ok(())
    }

    pub fn finish_flow(&mut self) {
        let remedy = self.remedy(
            "Push the branch and open a pull request, unless the user asked for this.",
            ["push", "-u", "origin", "HEAD"],
        );
        self.report(RuleId::FlowFinish, "It merges into protected branches without a review.".to_owned(), remedy);
    }

    /// As [`Self::start_branch`], and then puts a protected `branch` that has strayed back where its remote has it.
    pub fn rescue_from(&self, branch: &Branch, advice: &str) -> Result<Remedy, GitError> {
        let mut remedy = self.start_branch(advice)?;
        if let (Some(disk), Some(upstream)) = (self.view.place.tree_on_disk(), self.view.upstream(branch)?)
            && let Some(theirs) = disk.find_ref(&upstream.remote.tracking(branch))?
            && disk.head()?.as_ref() == Some(branch)
            && disk.find_ref(&branch.full())? != Some(theirs)
        {
            let theirs = format!("{}/{}", upstream.remote.as_str(), branch.as_str());
            remedy = remedy.then(&self.git_line(["branch", "-f", branch.as_str(), &theirs]));
        }
        Ok(remedy)
    }

    /// `advice`, with the command that starts a well-named branch here.
    pub fn start_branch(&self, advice: &str) -> Result<Remedy, GitError> {
        self.start_branch_at(None, advice)
    }

    /// As [`Self::start_branch`], but from `base` where that is not checked out already.
    pub fn start_branch_at(&self, base: Option<&Branch>, advice: &str) -> Result<Remedy, GitError> {
        let name =
            self.governed.naming()?.map_or_else(|| Branch::new("feature/short-name"), |naming| naming.suggest(None));
        let current = self.starting_branch()?;
        let base = base.filter(|base| current.as_ref() != Some(*base)).map(Branch::as_str);
        Ok(self.remedy(with_name(&name, advice), ["switch", "--no-track", "-c", name.as_str()].into_iter().chain(base)))
    }

    fn misnamed(&self, naming: &Naming, branch: &Branch) -> Result<Option<(RuleId, String)>, GitError> {
        let Some(fault) = naming.fault(branch, |rule| self.is_on(rule)) else { return Ok(None) };
        let is_given = branch.as_str().starts_with("worktree-") || !self.view.remotes_with(branch)?.is_empty();
        Ok((naming.model != Model::Gitflow || !is_given).then_some(fault))
    }

    /// Whether the call starts on a work branch, which is where a refusal leaves the agent.
    pub fn starts_on_work_branch(&self) -> Result<bool, GitError> {
        Ok(matches!(self.starting_branch()?, Some(branch) if self.standing(&branch)? == Likelihood::No))
    }

    /// The branch that is checked out now, or in a work tree that is still to be made, the one that will be.
    pub fn starting_branch(&self) -> Result<Option<Branch>, GitError> {
        self.view.place.tree_on_disk().map_or_else(|| self.view.branch(), Repository::head)
    }
}

/// `advice`, with a word of warning if the `suggested` name holds a made-up issue number.
fn with_name(suggested: &Branch, advice: &str) -> String {
    if suggested.as_str().contains(&format!("/{SOME_ISSUE}-")) {
        format!("{advice} Put the issue's number in place of {SOME_ISSUE}.")
    } else {
        advice.to_owned()
    }
}
