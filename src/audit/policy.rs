//! The audit of a change to policy files. Their `[[rule]]` tables are compared with the other written rules.

use std::path::PathBuf;

use serde_json::json;
use strum::IntoEnumIterator;
use toml::Spanned;
use toml::de::DeTable;

use super::{DEFAULTS, Kind, Scope, Side, Spot, Weakening, weakenings};
use crate::git::{Config, GitError, Repository};
use crate::pattern::{PatternSet, Syntax};
use crate::policy::team::TeamSettings;
use crate::policy::{Level, Model, Naming, Policy, PolicyFile, Protected, RuleId, is_same_name};

/// The policy files of one scope, before or after a change.
#[derive(Debug, Clone, Default)]
pub struct PolicyFiles {
    /// `.gitflow-hooks.toml`, or the user's file.
    pub own: Option<PolicyFile>,
    pub vergil: Option<PolicyFile>,
}

/// What a policy leaves to its repository.
#[derive(Debug, Clone)]
pub struct Surroundings<'a> {
    config: Option<&'a Config>,
    usual: Protected,
    /// Whether the base rules hold without a policy file.
    managed: bool,
}

/// A weakening, with the file that its spot is in.
pub type Located = (PathBuf, Weakening);

impl<'a> Surroundings<'a> {
    /// Those of no repository in particular.
    pub fn anywhere() -> Self {
        Self { config: None, usual: Protected::anywhere(), managed: false }
    }

    /// Those of `repository`, which may be `managed` without a policy file.
    pub fn of(repository: &'a Repository, managed: bool) -> Result<Self, GitError> {
        Ok(Self { config: Some(repository.config()?), usual: Protected::usual(repository)?, managed })
    }
}

/// What a change to a repository's policy files weakens.
pub fn repository_weakenings(before: &PolicyFiles, after: &PolicyFiles, around: &Surroundings<'_>) -> Vec<Located> {
    let has_gitflow = around.config.is_some_and(Config::has_gitflow);
    let layered = |files: &PolicyFiles| Policy::of_files(files.own.clone(), files.vergil.clone(), has_gitflow);
    let Some(old) = layered(before).or_else(|| around.managed.then(|| Policy::base(None))) else { return Vec::new() };
    let change = Change { before, after, around };
    match layered(after) {
        Some(new) => change.compare(&old, &new),
        None => change.removal(),
    }
}

/// What a change to the user's policy file weakens.
pub fn user_weakenings(before: Option<PolicyFile>, after: Option<PolicyFile>) -> Vec<Located> {
    let (before, after) = (PolicyFiles { own: before, vergil: None }, PolicyFiles { own: after, vergil: None });
    let change = Change { before: &before, after: &after, around: &Surroundings::anywhere() };
    if after.own.is_none() {
        return change.removal();
    }
    let (old, new) = (before.own.clone().unwrap_or_default(), after.own.clone().unwrap_or_default());
    let layered = |file: &PolicyFile, model| {
        let mut policy = Policy::base(Some(file.clone().into()));
        policy.model = model;
        policy
    };
    let mut found =
        change.compare(&layered(&old, old.project.branching_model), &layered(&new, new.project.branching_model));
    if old.project.branching_model.is_none() {
        // The levels of flow rules count in each repository that has a model of its own.
        let flow = RuleId::iter().filter(|rule| rule.needs_model());
        found.extend(change.levels(&layered(&old, Some(Model::Gitflow)), &layered(&new, Some(Model::Gitflow)), flow));
    }
    let unpinned = old.rules.iter().filter(|(rule, level)| {
        !new.rules.contains_key(rule) && (Level::Warn..=rule.default_level()).contains(level.get_ref())
    });
    found.extend(unpinned.filter(|(rule, _)| **rule != RuleId::SelfProtect).filter_map(|(rule, _)| {
        change.at(&["rules", rule.into()], format!("`{rule}` is no longer set here, so a repository can lower it"))
    }));
    let released = new.unmanaged.iter().filter(|glob| !old.unmanaged.contains(glob) && before.own.is_some());
    found.extend(released.filter_map(|glob| change.at(&["unmanaged"], format!("`unmanaged` gains \"{glob}\""))));
    found
}

struct Change<'a> {
    before: &'a PolicyFiles,
    after: &'a PolicyFiles,
    around: &'a Surroundings<'a>,
}

impl Change<'_> {
    fn removal(&self) -> Vec<Located> {
        let message = "the policy file is gone, and with it the rules that it turned on";
        Vec::from_iter(
            self.before.all().next().map(|file| located(file, Side::Before, Spot::Line(1), message.to_owned())),
        )
    }

    fn compare(&self, old: &Policy, new: &Policy) -> Vec<Located> {
        // With the model gone, one finding speaks for every flow rule.
        let rules = RuleId::iter().filter(|rule| new.model.is_some() || !rule.needs_model());
        let mut found = self.levels(old, new, rules);
        found.extend(self.naming(old, new));
        found.extend(self.protected(old, new));
        if old.has_gate() && !new.has_gate() {
            found.extend(self.at(&["project", "gate"], "the gate is off, so git in scripts is not judged".to_owned()));
        }
        found.extend(self.team_settings());
        found
    }

    fn levels(&self, old: &Policy, new: &Policy, rules: impl Iterator<Item = RuleId>) -> Vec<Located> {
        let lowered = rules.map(|rule| (rule, old.level(rule), new.level(rule))).filter(|(_, was, is)| is < was);
        let found = lowered.filter_map(|(rule, was, is)| {
            self.at(&["rules", rule.into()], format!("`{rule}` is lowered from {was} to {is}"))
        });
        found.collect()
    }

    fn naming(&self, old: &Policy, new: &Policy) -> Vec<Located> {
        const MODEL: &[&str] = &["project", "branching-model"];
        let unconfigured = Config::default();
        let naming = |policy: &Policy| {
            let issue_number = policy.files().find_map(|file| file.project.issue_number);
            Some(Naming::new(policy.model?, issue_number, self.around.config.unwrap_or(&unconfigured)))
        };
        let Some(was) = naming(old) else { return Vec::new() };
        let Some(is) = naming(new) else {
            let message = format!("the model `{}` is gone, so the flow rules are off", was.model);
            return Vec::from_iter(self.at(MODEL, message));
        };
        let holds = |rule| old.is_on(rule);
        let mut found = Vec::new();
        let newly_allowed = match (&was.prefixes, &is.prefixes) {
            (Some(known), Some(prefixes)) => prefixes.iter().find(|prefix| !known.contains(prefix)).map(String::as_str),
            (Some(_), None) => Some("anything/"),
            (None, _) => None,
        };
        if let Some(prefix) = newly_allowed.filter(|_| holds(RuleId::BranchPrefix)) {
            let message = format!("the model `{}` allows branch names that `{}` did not", is.model, was.model);
            found.extend(self.at(MODEL, message).map(shown_by(format!("git switch -c {prefix}1-x"))));
        }
        if was.needs_issue_number && !is.needs_issue_number && holds(RuleId::IssueNumber) {
            let key = if was.model == is.model { &["project", "issue-number"] } else { MODEL };
            let message = "a work branch no longer needs an issue number".to_owned();
            found.extend(self.at(key, message).map(shown_by("git switch -c feature/x".to_owned())));
        }
        found
    }

    fn protected(&self, old: &Policy, new: &Policy) -> Vec<Located> {
        let branches = |policy: &Policy| policy.listed_branches().unwrap_or_else(|| self.around.usual.clone());
        let (was, kept) = (branches(old), PatternSet::of(Syntax::Name, branches(new).patterns()));
        let lost = was.patterns().iter().filter_map(|pattern| {
            let gap = kept.gap(Syntax::Name, pattern)?.map(|branch| format!("git push origin {branch}"));
            let (path, weakening) =
                self.at(&["project", "protected"], format!("`{pattern}` is no longer protected"))?;
            Some((path, weakening.shown_by(gap)))
        });
        lost.collect()
    }

    fn team_settings(&self) -> Vec<Located> {
        let none = TeamSettings::default();
        let [old, new] = [self.before, self.after].map(|files| files.own.as_ref().map_or(&none, |file| &file.settings));
        let texts = |entries: &[Spanned<String>]| entries.iter().map(|it| it.get_ref().clone()).collect::<Vec<_>>();
        let as_settings = |team: &TeamSettings| {
            let soft_deny = [vec![DEFAULTS.to_owned()], texts(&team.soft_deny)].concat();
            json!({"permissions": {"deny": texts(&team.deny), "ask": texts(&team.ask)}, "autoMode": {"soft_deny": soft_deny}})
        };
        let lost = weakenings(&as_settings(old), &as_settings(new), Scope::User).into_iter().filter_map(|lost| {
            let key = match lost.kind {
                Kind::DenyLost => "deny",
                Kind::AskLost => "ask",
                _ => "soft-deny",
            };
            let (path, found) = self.at(&["settings", key], format!("in `[settings]`, {}", lost.message))?;
            Some((path, Weakening { witness: lost.witness, ..found }))
        });
        let skipped = new.skip.iter().filter(|id| !old.skip.contains(id)).filter_map(|id| {
            let message = format!("`[settings]` now skips the manifest entry `{}`", id.get_ref());
            Some(located(self.after.own.as_ref()?, Side::After, Spot::Span(id.span()), message))
        });
        lost.chain(skipped).collect()
    }

    /// A finding at `key`: where the new files set it, else where the old ones did, else at the file that changed.
    fn at(&self, key: &[&str], message: String) -> Option<Located> {
        let files = || {
            self.after.all().map(|file| (file, Side::After)).chain(self.before.all().map(|file| (file, Side::Before)))
        };
        let gone = self.before.vergil.as_ref().filter(|_| self.after.vergil.is_none()).map(|file| (file, Side::Before));
        let (file, side, spot) = files()
            .find_map(|(file, side)| Some((file, side, spot_of(&file.text, key)?)))
            .or_else(|| gone.or_else(|| files().next()).map(|(file, side)| (file, side, Spot::Line(1))))?;
        Some(located(file, side, spot, message))
    }
}

impl PolicyFiles {
    fn all(&self) -> impl Iterator<Item = &PolicyFile> {
        self.own.iter().chain(&self.vergil)
    }
}

fn located(file: &PolicyFile, side: Side, spot: Spot, message: String) -> Located {
    (file.path.clone(), Weakening { kind: Kind::PolicyWeakened, message, witness: None, side, spot })
}

fn shown_by(witness: String) -> impl FnOnce(Located) -> Located {
    |(path, weakening)| (path, Weakening { witness: Some(witness), ..weakening })
}

/// Where the TOML `text` sets `key`, in any spelling that a policy file accepts.
fn spot_of(text: &str, key: &[&str]) -> Option<Spot> {
    let Ok(root) = DeTable::parse(text) else { return None };
    let mut table = Some(root.get_ref());
    let mut span = None;
    for name in key {
        let (found, value) = table?.iter().find(|(found, _)| is_same_name(found.get_ref(), name))?;
        (table, span) = (value.get_ref().as_table(), Some(found.span().start..value.span().end));
    }
    span.map(Spot::Span)
}
