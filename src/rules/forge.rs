//! `forge-bypass`.

use super::check::{Check, Checked, Remedy};
use crate::forge::Change;
use crate::git::Rewrite;
use crate::policy::{Likelihood, RuleId};
use crate::shell::Word;

impl Check<'_> {
    pub fn forge_change(&mut self, change: &Change, args: &[Word]) -> Checked {
        let without = |advice: &str, option: &str| {
            let kept: Vec<Word> = args.iter().filter(|arg| !arg.as_str().starts_with(option)).cloned().collect();
            Remedy { advice: advice.to_owned(), command: Some(self.command_line("gh", &kept)) }
        };
        let for_the_user = || Remedy::advice("That is the user's decision: tell them what you need.");
        let (fact, remedy) = match change {
            Change::AdminMerge => (
                "`--admin` merges past required reviews and checks.".to_owned(),
                without("Merge once they have passed.", "--admin"),
            ),
            Change::ForceSync => (
                "`--force` resets the branch and drops its own commits.".to_owned(),
                without("Sync only by fast-forward.", "--force"),
            ),
            Change::DeleteRepository => ("It deletes the repository on GitHub.".to_owned(), for_the_user()),
            Change::Protection => ("It changes branch protection or a ruleset.".to_owned(), for_the_user()),
            Change::Tag(tag) => {
                self.rewrite(&Rewrite::RemoteTag(tag.clone()));
                return Ok(());
            }
            Change::Branch(named) => {
                let branch = named.clone().map_or_else(|| self.view.default_branch(), Ok)?;
                match self.standing(&branch)? {
                    Likelihood::No => return Ok(()),
                    Likelihood::Maybe => return self.forge_change(&Change::Unknown, args),
                    Likelihood::Yes => {}
                }
                let why =
                    if named.is_some() { "a protected branch" } else { "the default branch, since it names no other" };
                (
                    format!("It writes to {branch}, {why}."),
                    Remedy::advice("Write to a work branch and open a pull request."),
                )
            }
            Change::UnknownWord => {
                self.unresolved(RuleId::ForgeBypass, "an argument that may be a subcommand or an option");
                return Ok(());
            }
            Change::Unknown => {
                self.unresolved(RuleId::ForgeBypass, "which branch this writes to");
                return Ok(());
            }
        };
        self.report(RuleId::ForgeBypass, fact, remedy);
        Ok(())
    }
}
