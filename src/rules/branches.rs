//! `protected-commit`, `protected-delete` and `drop-commits`: local branches and stashes.

use super::check::{Check, Checked, Remedy};
use crate::git::{Branch, Deletion, Effect, GitError, Operation, Remote};
use crate::policy::{Likelihood, RuleId};
use crate::shell::Word;

const ON_A_BRANCH: &str = "Do the work on a branch, and bring it in by pull request.";

impl Check<'_> {
    /// Judges a commit on a branch that is, or may be, protected.
    pub fn commit_on_protected(&mut self, branch: &Branch) -> Checked {
        if self.standing(branch)? == Likelihood::Maybe || self.view.rebasing()?.is_some() {
            return self.move_branch(branch, None);
        }
        let remedy = self.start_branch_at(
            Some(branch),
            if self.starts_on_work_branch()? {
                "Commit on the work branch that you are on, or start another."
            } else {
                ON_A_BRANCH
            },
        )?;
        self.report(RuleId::ProtectedCommit, format!("It would change {branch}, a protected branch."), remedy);
        Ok(())
    }

    pub fn move_branch(&mut self, branch: &Branch, source: Option<&Word>) -> Checked {
        let may_be_sync = |source: &Word| {
            source.known().is_none() && source.could_be(&format!("{}/{}", Remote::origin(), branch.as_str()))
        };
        match self.standing(branch)? {
            Likelihood::No => {}
            Likelihood::Maybe => self.unresolved(RuleId::ProtectedCommit, "which branch this changes"),
            Likelihood::Yes if source.is_some_and(may_be_sync) => {
                self.unresolved(RuleId::ProtectedCommit, &format!("what {branch} would be moved to"));
            }
            Likelihood::Yes => {
                let remedy = self.instead_of_moving(branch, source)?;
                self.report(RuleId::ProtectedCommit, format!("It would change {branch}, a protected branch."), remedy);
            }
        }
        Ok(())
    }

    fn instead_of_moving(&self, branch: &Branch, source: Option<&Word>) -> Result<Remedy, GitError> {
        if self.view.rebasing()?.is_some() {
            return Ok(self.remedy("Give up this rebase, and do the work on a branch.", ["rebase", "--abort"]));
        }
        let (source, start) = (source.map_or("", Word::as_str), self.starting_branch()?);
        let is_elsewhere = self.view.branch()?.as_ref() != Some(branch);
        let brings_work = Some(Branch::named(source)) == start || is_elsewhere && matches!(source, "HEAD" | "@");
        if brings_work && self.starts_on_work_branch()? {
            let advice = "Stay on the work branch, push it and open a pull request.";
            Ok(self.remedy(advice, ["push", "-u", "origin", "HEAD"]))
        } else if source.starts_with("HEAD") && start.as_ref() == Some(branch) {
            self.rescue_from(branch, "Take the commits to a branch, and undo them there.")
        } else {
            self.start_branch_at(Some(branch), ON_A_BRANCH)
        }
    }

    pub fn delete_branch(&mut self, branch: &Branch, how: Deletion, operation: &Operation) -> Checked {
        match (self.standing(branch)?, how) {
            (Likelihood::Yes, _) => {
                let verb = if how == Deletion::Renamed { "rename" } else { "delete" };
                let remedy =
                    self.start_branch(&format!("Leave {branch} as it is. For work of your own, start a branch."))?;
                self.report(RuleId::ProtectedDelete, format!("It would {verb} {branch}, a protected branch."), remedy);
            }
            (Likelihood::Maybe, Deletion::Forced | Deletion::Renamed) => {
                self.unresolved(RuleId::ProtectedDelete, "which branch goes");
            }
            (Likelihood::No, Deletion::Forced) if branch.word().known().is_none() && !self.view.made(branch) => {
                self.unresolved(RuleId::DropCommits, "which branch goes");
            }
            (Likelihood::No, Deletion::Forced) if self.is_on(RuleId::DropCommits) => {
                let deleted = operation
                    .effects
                    .iter()
                    .filter_map(|effect| if let Effect::Delete { branch, .. } = effect { Some(branch) } else { None });
                if self.view.would_orphan(branch, &deleted.collect::<Vec<_>>())? {
                    let remedy = self.remedy("Delete it only if it is merged.", ["branch", "-d", branch.as_str()]);
                    self.report(
                        RuleId::DropCommits,
                        format!("{branch} has commits that are on no other branch or tag."),
                        remedy,
                    );
                }
            }
            (Likelihood::No | Likelihood::Maybe, _) => {}
        }
        Ok(())
    }

    pub fn drop_stash(&mut self) {
        let remedy = self.remedy("Leave the stash where it is, or look at what it holds.", ["stash", "list", "--stat"]);
        self.report(RuleId::DropCommits, "A stash may be the only copy of somebody's changes.".to_owned(), remedy);
    }
}
