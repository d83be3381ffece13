//! Commands that rewrite history or throw away the means to recover it.

use super::{Simulation, verb};
use crate::git::options::Arguments;
use crate::git::{Effect, Hazard, Rewrite};
use crate::shell::Word;

impl Simulation<'_> {
    pub(super) fn maintain(&mut self, subcommand: &str, args: &Arguments) {
        let is_at_once = |expiry: &Word| matches!(expiry.as_str(), "now" | "all");
        let may_be_at_once = |expiry: &Word| expiry.could_be("now");
        let expiry = args.value("prune").or(self.view.one_off("gc.pruneexpire")).filter(|_| !args.refuses("prune"));
        let expires_reflog = ["gc.reflogexpire", "gc.reflogexpireunreachable"]
            .iter()
            .any(|key| self.view.one_off(key).is_some_and(is_at_once));
        let rewrite = match (subcommand, verb(args)) {
            ("filter-branch", _) => Rewrite::Filter,
            ("filter-repo", _) if !args.has_any(&["analyze", "version"]) => Rewrite::Filter,
            ("lfs", ("migrate", [mode, ..])) if mode != "info" => Rewrite::Filter,
            ("reflog", ("expire" | "delete" | "drop", _)) => Rewrite::Reflog,
            ("gc", _) if expires_reflog => Rewrite::Reflog,
            ("gc", _) if expiry.is_some_and(is_at_once) => Rewrite::Prune,
            ("gc", _) if expiry.is_some_and(may_be_at_once) || args.operands.iter().any(Word::may_be_option) => {
                return self.effects.push(Effect::Unknown(Hazard::Prune));
            }
            ("prune", _) => Rewrite::Prune,
            (_, _) => return,
        };
        self.effects.push(Effect::Rewrite(rewrite));
    }
}
