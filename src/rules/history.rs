//! `rewrite-history`.

use super::check::Check;
use crate::git::Rewrite;
use crate::policy::RuleId;

impl Check<'_> {
    pub fn rewrite(&mut self, rewrite: &Rewrite) {
        let (fact, remedy) = match rewrite {
            Rewrite::Filter => (
                "It rewrites commits that others may have.".to_owned(),
                self.remedy(
                    "Undo it in a new commit. If the history itself must change, tell the user.",
                    ["log", "--oneline", "-10"],
                ),
            ),
            Rewrite::Reflog | Rewrite::Prune => (
                "It destroys the records from which lost commits are recovered.".to_owned(),
                self.remedy("Git expires them by itself in time.", ["gc"]),
            ),
            Rewrite::RemoteTag(tag) => (
                format!(
                    "It would delete or move {}, which others may have fetched.",
                    if tag == "*" { "the remote's tags".to_owned() } else { format!("the tag {tag}") }
                ),
                self.remedy("Publish a new tag instead.", ["tag", "--list", "--sort=-creatordate"]),
            ),
        };
        self.report(RuleId::RewriteHistory, fact, remedy);
    }
}
