//! `protected-push` and `force-push`.

use super::check::{Check, Checked, Remedy};
use crate::git::{Forcing, Operation, Push, Route};
use crate::policy::{Level, Likelihood, RuleId};
use crate::shell::Word;

impl Check<'_> {
    pub fn push(&mut self, push: &Push, operation: &Operation) -> Checked {
        let Push { remote, branch, deletes, route } = push;
        match self.standing(branch)? {
            Likelihood::No => return Ok(()),
            Likelihood::Maybe => {
                self.unresolved(RuleId::ProtectedPush, "which branch this pushes to");
                return Ok(());
            }
            Likelihood::Yes => {}
        }
        let is_named = self.view.remotes()?.contains(remote);
        let target = if is_named { format!("{remote}/{branch}") } else { format!("{branch} on another repository") };
        let reason = match route {
            Route::Named => "a protected branch",
            Route::CurrentBranch => "since the protected branch is the one checked out",
            Route::Upstream => "the upstream of this branch",
            Route::Matching => "since every branch that the remote also has is pushed",
            Route::Configured => "where this remote's `push` setting sends it",
            Route::Every => "a protected branch, along with the others",
        };
        let is_first = !deletes && self.view.is_new_remote(remote)?;
        let fact = match (deletes, is_first) {
            (true, _) => format!("It would delete {target}, a protected branch."),
            (false, true) => format!("It creates {target}, a protected branch, on a remote that has no branches yet."),
            (false, false) => format!("It goes to {target}, {reason}."),
        };
        let remedy = if *deletes {
            Remedy::advice("Leave it in place. If it really must go, tell the user.")
        } else if operation.arguments.has_any(&["tags", "follow-tags"]) && self.view.is_level_with(remote, branch)? {
            self.remedy("The branch has nothing new, so push the tags alone.", ["push", remote.as_str(), "--tags"])
        } else if self.starts_on_work_branch()? {
            let remote = if is_named { remote.as_str() } else { "origin" };
            let advice = "Push the work branch under its own name and open a pull request.";
            if self.view.place.tree_on_disk().is_some() {
                self.remedy(advice, ["push", "-u", remote, "HEAD"])
            } else {
                // The work tree is still to be made, so the command cannot stand by itself.
                Remedy::advice(format!("{advice} Use `push -u {remote} HEAD` for this step."))
            }
        } else {
            self.rescue_from(branch, "Move the work to a branch, push that and open a pull request.")?
        };
        self.report_at_most(if is_first { Level::Ask } else { Level::Deny }, RuleId::ProtectedPush, fact, remedy);
        Ok(())
    }

    pub fn force(&mut self, how: Forcing, operation: &Operation) {
        let (fact, remedy) = match how {
            Forcing::Force | Forcing::PlusRefspec => {
                let leased = Self::reworded(operation, &["force", "force-with-lease"], &["--force-with-lease"]);
                let unforced = leased.iter().map(|word| Word::from(word.as_str().trim_start_matches('+')));
                let remedy = self.remedy("On a work branch, force only what you have already seen.", unforced);
                ("A forced push overwrites whatever others have pushed.", remedy)
            }
            Forcing::Mirror | Forcing::Prune => {
                let remedy = self.remedy("Push the branches you mean by name.", ["push", "-u", "origin", "HEAD"]);
                ("It deletes the remote's branches that are not here.", remedy)
            }
        };
        self.report(RuleId::ForcePush, fact.to_owned(), remedy);
    }
}
