//! Commands that add to or rewrite the current branch.

use super::{Done, Simulation};
use crate::git::changes::{Selection, TreeEdit};
use crate::git::options::Arguments;
use crate::git::{Branch, Discard, Effect, Exit, Failure, GitError, Hazard, Head};
use crate::paths;
use crate::shell::wrapper::{Inner, Wrapped};
use crate::shell::{Gap, Word};

impl Simulation<'_> {
    pub(super) fn commit(&mut self, args: &Arguments) -> Done {
        self.effects.push(Effect::Commit);
        if let Some(branch) = self.view.branch()? {
            if self.view.is_unborn(&branch)? {
                self.view.set_ref(branch.full(), true);
            }
            self.view.grow(&branch);
        }
        let selection = self.selection(args, &args.operands);
        if selection.paths.is_empty() && !args.has("only") || args.has("include") {
            self.view.edit(TreeEdit::CommitIndex);
        }
        if args.has("all") || !selection.paths.is_empty() {
            self.view.edit(TreeEdit::Save { selection, untracked: false });
        }
        Ok(())
    }

    pub(super) fn merge(&mut self, args: &Arguments) -> Done {
        let Some(branch) = self.view.branch()? else { return Ok(()) };
        if args.has("continue") {
            return if self.view.is_finishing_sync(&branch)? { Ok(()) } else { self.add_commits() };
        }
        if args.has_any(&["abort", "quit"]) || leaves_branch_alone(args) {
            return Ok(());
        }
        let mut sources = if args.operands.is_empty() { self.upstream_of(&branch)? } else { args.operands.clone() };
        for source in &mut sources {
            if let Some(Head::On(earlier)) = self.view.earlier_head(source.as_str())? {
                source.clone_from(earlier.word());
            }
        }
        self.advance(&branch, &sources)
    }

    pub(super) fn apply_commits(&mut self, args: &Arguments) -> Done {
        if args.has_any(&["abort", "quit", "show-current-patch"]) || args.refuses("commit") {
            return Ok(());
        }
        self.add_commits()
    }

    pub(super) fn rebase(&mut self, args: &Arguments) -> Done {
        if args.has_any(&["quit", "edit-todo", "show-current-patch"]) {
            return Ok(());
        }
        if args.has_any(&["abort", "continue", "skip"]) {
            let Some(branch) = self.view.branch()? else { return Ok(()) };
            let is_rebasing = self.view.rebasing()?.is_some();
            if is_rebasing && !args.has("abort") && !self.view.is_finishing_sync(&branch)? {
                self.add_commits()?;
            }
            self.view.tree_mut().head = Some(Head::On(branch));
            return Ok(());
        }
        let (bases, switched) = args.operands.split_at(usize::from(!args.has("root")).min(args.operands.len()));
        if let Some(name) = switched.first() {
            let branch = Branch::named(name.as_str());
            let is_branch = name.known().is_none() || self.view.has_branch(&branch)?;
            self.view.check_out(if is_branch { Head::On(branch) } else { Head::Detached })?;
            // With uncommitted changes it stops before it switches.
            self.failure = Failure::Refusal;
        }
        let root = paths::word(&self.view.place.root);
        for command in args.values("exec") {
            let script = Wrapped::plain(Inner::Script(command.clone(), Vec::new()));
            self.nested.push(Wrapped { folder: Some(root.clone()), reports_status: false, ..script });
        }
        let Some(branch) = self.view.head()?.branch() else { return Ok(()) };
        let mut bases = if bases.is_empty() { self.upstream_of(&branch)? } else { bases.to_vec() };
        if args.state("update-refs").map_or_else(|| self.view.config_flag("rebase.updaterefs"), Ok)? {
            let base = bases.first().filter(|_| !args.has("root"));
            let stacked = self.view.branches_within(&branch, base)?;
            self.effects.extend(stacked.into_iter().map(|branch| Effect::Move { branch, source: None }));
        }
        let mut rewrites = args.has_any(&["root", "interactive", "force-rebase", "autosquash"]);
        if let Some(onto) = args.value("onto") {
            // The commits of the old base are left behind.
            for base in std::mem::replace(&mut bases, vec![onto.clone()]) {
                rewrites |= !self.view.is_sync(&branch, base.as_str())?;
            }
        }
        if rewrites {
            self.effects.push(Effect::Move { branch, source: None });
            return Ok(());
        }
        self.advance(&branch, &bases)
    }

    pub(super) fn reset(&mut self, args: &Arguments) -> Done {
        let modes = ["soft", "mixed", "hard", "merge", "keep"];
        let (before, after) = args.split();
        if args.last_of(&modes) == Some("hard") {
            self.effects.push(Effect::Discard(Discard::HardReset));
            self.view.edit(TreeEdit::Save { selection: Selection::whole(self.folder), untracked: false });
        }
        let has_mode = args.has_any(&modes);
        if args.has_unknown_option() || !has_mode && after.is_empty() && before.iter().any(Word::may_be_option) {
            self.effects.push(Effect::Unknown(Hazard::HardReset));
        }
        let names_commit = match before.first() {
            Some(first) if first.known().is_none() => {
                matches!(Gap::at_start(first.as_str()), Some(Gap::Anything | Gap::Commit))
                    || has_mode
                    || first.as_str().starts_with("HEAD")
                    || self.view.remote_branch(first.as_str())?.is_some()
            }
            Some(first) => has_mode || args.separator.is_some() || self.view.is_revision(first.as_str())?,
            None => false,
        };
        let (commit, paths) = args.operands.split_at(usize::from(names_commit));
        let selection = self.selection(args, paths);
        if selection.paths.is_empty()
            && !args.has("patch")
            && let Some(branch) = self.view.head()?.branch()
        {
            self.advance(&branch, commit)?;
        }
        if !args.has("soft") {
            self.view.edit(TreeEdit::Unstage(selection));
        }
        Ok(())
    }

    pub(super) fn bisect(&mut self, args: &Arguments, words: &[Word]) -> Done {
        match words.split_first().map(|(verb, rest)| (verb.as_str(), rest)) {
            Some(("run", command)) => {
                self.nested.push(Wrapped { reports_status: false, ..Wrapped::plain(Inner::Program(command.to_vec())) });
            }
            Some(("start", _)) if args.split().0.len() > 2 => self.view.check_out(Head::Detached)?,
            Some(("reset", [target])) => {
                if let Some(head) = self.existing_head(args, target, true)? {
                    self.view.check_out(head)?;
                }
            }
            Some(("reset", [])) => {
                let started = self.view.state_file("BISECT_START")?.map(|name| Head::On(Branch::new(name)));
                let is_detached = self.view.head()? == Head::Detached;
                if let Some(head) =
                    started.or(self.view.tree().and_then(|tree| tree.previous.clone())).filter(|_| is_detached)
                {
                    self.view.check_out(head)?;
                    self.exit = Exit::Succeeds;
                }
            }
            Some(_) | None => {}
        }
        Ok(())
    }

    /// The revision that `merge` and `rebase` use when they are given none.
    fn upstream_of(&self, branch: &Branch) -> Result<Vec<Word>, GitError> {
        let upstream = self.view.upstream(branch)?;
        let name = upstream.map(|upstream| {
            if upstream.remote.is_local() { upstream.branch.full() } else { upstream.remote.tracking(&upstream.branch) }
        });
        Ok(name.map(Word::from).into_iter().collect())
    }
}

/// Whether a merge stops before it moves the branch. With `--no-commit` alone it may still fast-forward.
pub(super) fn leaves_branch_alone(args: &Arguments) -> bool {
    args.has("squash") || args.refuses("commit") && args.refuses("ff")
}
