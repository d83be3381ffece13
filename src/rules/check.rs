//! Hands each step to the built-in rules that bear on it.

use std::rc::Rc;

use super::{Finding, Governed, Jurisdiction, RuleName};
use crate::environment::PROGRAM;
use crate::git::{Branch, Effect, GitError, Hazard, Operation, PlaceKind, View};
use crate::policy::{LayerError, Level, Likelihood, RuleId};
use crate::shell::{Word, shown_command};
use crate::trace::{Action, Door, Step, Trace};
use crate::{paths, text};

/// The built-in rules that `trace` breaks, `self-protect` aside.
pub fn built_in(trace: &Trace, jurisdiction: &Jurisdiction) -> Result<Vec<Finding>, LayerError> {
    let mut findings = Vec::new();
    for (index, step) in trace.steps.iter().enumerate() {
        let (view, door, governed, only_reads) = match &step.action {
            Action::Git(git) => {
                let effects = &git.operation.effects;
                let pushes = effects.iter().any(|effect| matches!(effect, Effect::Push(_) | Effect::Force(_)))
                    || git.operation.subcommand == *"push";
                (
                    git.operation.view.clone(),
                    git.door,
                    jurisdiction.over(&git.operation.view, pushes),
                    effects.is_empty(),
                )
            }
            Action::Forge(forge) => {
                let governed = match jurisdiction.over(&forge.view, true) {
                    Ok(None) if forge.view.place.disk.is_none() => jurisdiction.here(),
                    governed => governed,
                };
                (forge.view.clone(), forge.door, governed, forge.change.is_none())
            }
            Action::Unreadable(_) => {
                let view = View::around(&step.folder, &Rc::default(), &jurisdiction.repositories)?;
                (view, Door::Wrapper, jurisdiction.here(), false)
            }
            Action::Tool(_) | Action::Run(_) | Action::File(_) => continue,
        };
        let governed = match governed {
            Ok(Some(governed)) => governed,
            // A broken policy leaves reading open, so that it can be repaired.
            Err(error) if !only_reads => return Err(error),
            Ok(None) | Err(_) => continue,
        };
        Check { index, step, view: &view, door, governed: &governed, jurisdiction, findings: &mut findings }.all()?;
    }
    Ok(findings)
}

/// One step under one policy.
pub(super) struct Check<'a> {
    index: usize,
    pub step: &'a Step,
    pub view: &'a View,
    pub door: Door,
    pub governed: &'a Governed,
    jurisdiction: &'a Jurisdiction,
    findings: &'a mut Vec<Finding>,
}

pub(super) type Checked = Result<(), GitError>;

/// What to do instead.
pub(super) struct Remedy {
    pub advice: String,
    pub command: Option<String>,
}

impl Remedy {
    pub fn advice(advice: impl Into<String>) -> Self {
        Self { advice: advice.into(), command: None }
    }

    /// This remedy, with `next` to run after its command.
    #[must_use]
    pub fn then(self, next: &str) -> Self {
        Self { command: self.command.map(|first| format!("{first} && {next}")), ..self }
    }
}

impl Check<'_> {
    fn all(&mut self) -> Checked {
        match &self.step.action {
            Action::Git(git) => {
                self.raw_git("git", || Self::reworded(&git.operation, &[], &[]));
                git.operation.effects.iter().try_for_each(|effect| self.effect(effect, &git.operation))
            }
            Action::Forge(forge) => {
                self.raw_git("gh", || forge.args.clone());
                forge.change.as_ref().map_or(Ok(()), |change| self.forge_change(change, &forge.args))
            }
            Action::Unreadable(unreadable) => {
                let fact = format!("It cannot be judged: {}.", unreadable.reason);
                self.report(
                    RuleId::Unresolved,
                    fact,
                    Remedy::advice("Fix the quoting, or run the git command by itself."),
                );
                Ok(())
            }
            Action::Tool(_) | Action::Run(_) | Action::File(_) => Ok(()),
        }
    }

    fn effect(&mut self, effect: &Effect, operation: &Operation) -> Checked {
        match effect {
            Effect::Commit => self.commit()?,
            Effect::Name(branch) => self.new_name(branch, operation)?,
            Effect::FinishFlow => self.finish_flow(),
            Effect::Move { branch, source } => self.move_branch(branch, source.as_ref())?,
            Effect::Delete { branch, how } => self.delete_branch(branch, *how, operation)?,
            Effect::Push(push) => self.push(push, operation)?,
            Effect::Force(how) => self.force(*how, operation),
            Effect::SkipHooks(how) => self.skip_hooks(*how, operation),
            Effect::Discard(discard) => self.discard(discard, operation)?,
            Effect::DropStash => self.drop_stash(),
            Effect::Rewrite(rewrite) => self.rewrite(rewrite),
            Effect::Unknown(hazard) => self.hazard(*hazard),
        }
        Ok(())
    }

    fn hazard(&mut self, hazard: Hazard) {
        let (rule, what) = match hazard {
            Hazard::Anything => (RuleId::Unresolved, "what git is asked to do"),
            Hazard::Force => (RuleId::ForcePush, "an argument that may be `--force`"),
            Hazard::HardReset => (RuleId::DiscardWork, "an argument that may be `--hard`"),
            Hazard::DropStash => (RuleId::DropCommits, "an argument that may be `drop`"),
            Hazard::Prune => (RuleId::RewriteHistory, "an argument that may be `--prune=now`"),
            Hazard::NoHooks => (RuleId::SkipHooks, "where core.hooksPath will point"),
        };
        self.unresolved(rule, what);
    }

    pub fn is_on(&self, rule: RuleId) -> bool {
        self.governed.policy.is_on(rule)
    }

    pub fn report(&mut self, rule: RuleId, fact: String, remedy: Remedy) {
        self.report_at_most(Level::Deny, rule, fact, remedy);
    }

    pub fn report_at_most(&mut self, most: Level, rule: RuleId, fact: String, Remedy { advice, command }: Remedy) {
        if self.door == Door::Guessed && rule != RuleId::Unresolved {
            return self.unresolved(rule, "which program this is");
        }
        let (level, origin) = self.governed.policy.level_and_origin(rule);
        let rule = RuleName::BuiltIn(rule);
        let is_repeat =
            || self.findings.iter().rev().take_while(|found| found.step == self.index).any(|found| found.rule == rule);
        if level.min(most) != Level::Off && !is_repeat() {
            let finding = Finding {
                step: self.index,
                rule,
                level: level.min(most),
                origin,
                quote: None,
                fact,
                advice: Some(advice),
                instead: command,
            };
            self.findings.push(finding);
        }
    }

    /// Reports that `rule` cannot be decided for want of `what`. That is never stricter than `rule` itself.
    pub fn unresolved(&mut self, rule: RuleId, what: &str) {
        let what = if self.view.place.kind == PlaceKind::Unknown { "the folder it runs in" } else { what };
        let stake = if rule == RuleId::Unresolved { String::new() } else { format!(", so {rule} cannot be decided") };
        let remedy =
            Remedy::advice("Spell the value out. If a command gives it, run that first, in a call of its own.");
        let fact = format!("The guard cannot know {what}{stake}.");
        self.report_at_most(self.governed.policy.level(rule), RuleId::Unresolved, fact, remedy);
    }

    /// Whether `branch` is protected. One that the line has just made is new, whatever its unknown name is.
    pub fn standing(&self, branch: &Branch) -> Result<Likelihood, GitError> {
        Ok(match self.governed.protected()?.covers(branch) {
            Likelihood::Maybe if self.view.made(branch) => Likelihood::No,
            standing => standing,
        })
    }

    /// `advice`, with the git command `words`.
    pub fn remedy(&self, advice: impl Into<String>, words: impl IntoIterator<Item = impl Into<Word>>) -> Remedy {
        Remedy { advice: advice.into(), command: Some(self.git_line(words)) }
    }

    /// The git command `words` as it would have to be typed where the call starts.
    pub fn git_line(&self, words: impl IntoIterator<Item = impl Into<Word>>) -> String {
        let root = &self.view.place.root;
        let folder = if paths::resolved(&self.step.folder).starts_with(root) { &*self.step.folder } else { root };
        let elsewhere =
            (*folder != *self.jurisdiction.cwd).then(|| ["-C".into(), paths::word(&paths::normalized(folder))]);
        let words: Vec<Word> = elsewhere.into_iter().flatten().chain(words.into_iter().map(Into::into)).collect();
        self.command_line("git", &words)
    }

    /// `program words…` as shell source, through our wrapper where the policy wants that.
    pub fn command_line(&self, program: &str, words: &[Word]) -> String {
        let wrapper = self.is_on(RuleId::RawGit).then_some(PROGRAM);
        let is_commit = wrapper.is_some() && words.first().is_some_and(|first| first == "commit");
        let quoted: Vec<String> = words.iter().map(|word| text::shell_quoted(&word.to_string()).into_owned()).collect();
        shown_command(
            wrapper.into_iter().chain((!is_commit).then_some(program)).chain(quoted.iter().map(String::as_str)),
        )
    }

    /// The same git command without the options `dropped` and with those `added`.
    pub fn reworded(operation: &Operation, dropped: &[&str], added: &[&str]) -> Vec<Word> {
        let start = [operation.subcommand.clone()].into_iter().chain(added.iter().map(|option| Word::from(*option)));
        start.chain(operation.arguments.without(dropped)).collect()
    }
}
