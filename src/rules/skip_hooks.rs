//! `skip-hooks`.

use super::check::Check;
use crate::git::{Operation, Skip};
use crate::policy::RuleId;

impl Check<'_> {
    pub fn skip_hooks(&mut self, how: Skip, operation: &Operation) {
        let fact = match how {
            Skip::NoVerify => "`--no-verify` (or `commit -n`) skips the project's git hooks.".to_owned(),
            Skip::OneOffHooksPath => "Setting core.hooksPath for one command skips the project's git hooks.".to_owned(),
            Skip::Variable(name) => format!("{name} turns off some or all of the project's git hooks."),
            Skip::HooksPathRemoved => "Without core.hooksPath the project's git hooks no longer run.".to_owned(),
        };
        let advice = "Let the hooks run, and fix what they report.";
        let remedy = if how == Skip::HooksPathRemoved {
            self.remedy(advice, ["hook", "run", "--ignore-missing", "pre-commit"])
        } else {
            self.remedy(advice, Self::reworded(operation, &["verify"], &[]))
        };
        self.report(RuleId::SkipHooks, fact, remedy);
    }
}
