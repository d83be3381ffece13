//! The part of the manifest that belongs in one scope under one policy, with the team's own entries.

use std::collections::HashSet;

use toml::Spanned;

use super::command::Failure;
use super::item::{Item, List};
use super::manifest::{BRANCH, GIT, HOOKS, PROSE, Passage, RULES, Registration, USUAL_BRANCHES};
use crate::audit::{DEFAULTS, Scope};
use crate::environment::PROGRAM;
use crate::pattern::{Anchors, Effect, RuleList};
use crate::policy::{Level, PolicyError, PolicyFile, RuleId};
use crate::text;

/// The id of the entries that a policy file adds.
const TEAM: &str = "policy";

/// One rule, with why it is there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub id: String,
    pub reason: String,
    pub item: Item,
}

/// What a scope should hold.
#[derive(Debug)]
pub struct Selection {
    pub scope: Scope,
    pub rules: Vec<Entry>,
    pub hooks: Vec<&'static Registration>,
    fragments: Vec<&'static Passage>,
    /// The manifest's rules that the policy skips, turns off or has no branch for.
    pub declined: Vec<Item>,
    team_prose: Option<String>,
}

impl Selection {
    /// What `scope` should hold under `policy`: the user's file for a machine, the repository's for a project.
    pub fn new(scope: Scope, policy: Option<&PolicyFile>) -> Result<Self, PolicyError> {
        let no_policy = PolicyFile::default();
        let policy = policy.unwrap_or(&no_policy);
        validate(policy)?;
        let team = &policy.settings;
        let skipped: HashSet<&str> = team.skip.iter().map(|id| id.get_ref().as_str()).collect();
        let holds = |text: &Passage, least: Level| {
            text.rule.and_then(|rule| policy.rules.get(&rule)).is_none_or(|level| *level.get_ref() >= least)
        };
        let mut rules = Vec::new();
        // A deny entry would overrule "ask" and "warn"; advice to the classifier does not.
        for (list, texts, least, own) in [
            (List::Deny, &RULES.deny[..], Level::Deny, &team.deny),
            (List::Ask, &[], Level::Ask, &team.ask),
            (List::SoftDeny, &RULES.soft_deny, Level::Warn, &team.soft_deny),
        ] {
            let kept = texts.iter().filter(|text| holds(text, least));
            let entries = kept.flat_map(|text| entries(list, text, policy.project.protected.as_deref()));
            rules.extend(entries.filter(|entry| !skipped.contains(entry.id.as_str())));
            rules.extend(own.iter().map(|rule| Entry {
                id: TEAM.to_owned(),
                reason: "The policy's [settings] table asks for it".to_owned(),
                item: Item::Rule(list, rule.get_ref().clone()),
            }));
        }
        let mut seen = HashSet::new();
        rules.retain(|entry| seen.insert(entry.item.clone()));
        rules.retain(|entry| !(scope.is_in_repository() && entry.item.is_in(List::SoftDeny)));
        let fragments = PROSE.fragments.iter().filter(|text| holds(text, Level::Warn) && !skipped.contains(&*text.id));
        Ok(Self {
            scope,
            rules,
            hooks: HOOKS.all.iter().filter(|hook| !skipped.contains(&*hook.id)).collect(),
            fragments: fragments.collect(),
            declined: usual_entries().map(|entry| entry.item).filter(|item| !seen.contains(item)).collect(),
            team_prose: team.prose.as_deref().map(str::trim).filter(|prose| !prose.is_empty()).map(str::to_owned),
        })
    }

    /// The id and the reason of everything that is taken from the manifest.
    pub fn listing(&self) -> impl Iterator<Item = (&str, &str)> {
        let rules = self.rules.iter().filter(|entry| entry.id != TEAM).map(|entry| (&*entry.id, &*entry.reason));
        let hooks = self.hooks.iter().map(|hook| (&*hook.id, &*hook.reason));
        rules.chain(hooks).chain(self.fragments.iter().map(|fragment| (&*fragment.id, &*fragment.reason)))
    }

    /// The instructions for the agent, unless the policy leaves none. With `raw_git` on, they use the wrappers.
    pub fn prose(&self, raw_git: Level) -> Option<String> {
        let git = if raw_git == Level::Off { "git".to_owned() } else { format!("{PROGRAM} git") };
        let applies = |fragment: &&&Passage| fragment.rule != Some(RuleId::RawGit) || raw_git != Level::Off;
        let bullet = |fragment: &&Passage| format!("- {}", fragment.text.replace(GIT, &git).replace('\n', "\n  "));
        let bullets: Vec<String> = self.fragments.iter().filter(applies).map(bullet).collect();
        let ours = (!bullets.is_empty()).then(|| format!("{}\n{}", PROSE.opening, bullets.join("\n")));
        let parts: Vec<&str> = [&ours, &self.team_prose].into_iter().flatten().map(String::as_str).collect();
        (!parts.is_empty()).then(|| parts.join("\n\n").replace("\r\n", "\n"))
    }
}

/// The manifest's rules under no policy.
pub fn usual_entries() -> impl Iterator<Item = Entry> {
    let lists = [(List::Deny, &RULES.deny), (List::SoftDeny, &RULES.soft_deny)];
    lists.into_iter().flat_map(|(list, texts)| texts.iter().flat_map(move |text| entries(list, text, None)))
}

/// The id that the deny entry `rule` has in the manifest, if it is there.
pub fn id_of_deny_entry(rule: &str) -> Option<String> {
    let item = Item::Rule(List::Deny, rule.to_owned());
    usual_entries().find(|entry| entry.item == item).map(|entry| entry.id)
}

/// The manifest's deny entries that stand in for `rule`, for the usual branches and for those in `protected`.
pub fn deny_entries_of(rule: RuleId, protected: &[String]) -> Vec<String> {
    let texts = RULES.deny.iter().filter(|text| text.rule == Some(rule));
    let found = texts.flat_map(|text| [None, Some(protected)].map(|branches| entries(List::Deny, text, branches)));
    let patterns = found.flatten().filter_map(|entry| match entry.item {
        Item::Rule(_, pattern) => Some(pattern),
        Item::Hook(_) => None,
    });
    patterns.collect()
}

/// The entries that `text` stands for: one, or one for each protected branch that a pattern can name.
fn entries(list: List, text: &Passage, protected: Option<&[String]>) -> Vec<Entry> {
    let entry = |branch: &str, rule: String| Entry {
        id: text.id.replace(BRANCH, branch),
        reason: text.reason.replace(BRANCH, branch),
        item: Item::Rule(list, rule),
    };
    if !text.id.contains(BRANCH) {
        return vec![entry("", text.text.clone())];
    }
    let branches = protected.map_or(USUAL_BRANCHES.to_vec(), |listed| listed.iter().map(String::as_str).collect());
    branches.into_iter().filter_map(|branch| Some(entry(branch, for_branch(&text.text, branch)?))).collect()
}

/// The pattern for a branch name or a prefix glob. Any other glob would deny too much, and is left to the guard.
fn for_branch(template: &str, branch: &str) -> Option<String> {
    let stem = branch.trim_end_matches('*');
    if stem.is_empty() || !stem.chars().all(|c| c.is_alphanumeric() || "/._-+@".contains(c)) {
        return None;
    }
    Some(if stem == branch {
        template.replace(BRANCH, branch)
    } else {
        // Beside another `*`, a trailing ` *` no longer matches the bare command.
        template.replace(&format!("{BRANCH} *"), BRANCH).replace(BRANCH, &format!("{stem}*"))
    })
}

/// Refuses a `[settings]` table that would not do what it says.
fn validate(policy: &PolicyFile) -> Result<(), PolicyError> {
    let team = &policy.settings;
    let refuse = |value: &Spanned<String>, fault: Option<String>| {
        fault.map_or(Ok(()), |message| {
            let line = text::line_at(&policy.text, value.span().start);
            Err(PolicyError { path: policy.path.clone(), line, message })
        })
    };
    team.skip.iter().try_for_each(|id| refuse(id, skip_fault(id.get_ref(), policy)))?;
    team.deny.iter().chain(&team.ask).try_for_each(|rule| {
        let text = rule.get_ref();
        let fault = || format!("`{text}` would stop nothing; write it like `Bash(npm publish *)` or `Edit(.env)`");
        let stopped = RuleList::new(Effect::Stop, [text], &Anchors::of_project()).gaps(&[]);
        refuse(rule, stopped.is_empty().then(fault))
    })?;
    team.soft_deny.iter().try_for_each(|rule| {
        let is_empty = matches!(rule.get_ref().trim(), "" | DEFAULTS);
        refuse(rule, is_empty.then(|| "write a soft-deny entry as `Title: what must not be done`".to_owned()))
    })
}

fn skip_fault(id: &str, policy: &PolicyFile) -> Option<String> {
    if HOOKS.all.iter().any(|hook| hook.id == id && hook.fails == Failure::Closed) {
        return Some(format!("`{id}` cannot be skipped: without it no rule is enforced"));
    }
    let listed = RULES.deny.iter().flat_map(|text| entries(List::Deny, text, policy.project.protected.as_deref()));
    let others = HOOKS.all.iter().map(|hook| &hook.id).chain(PROSE.fragments.iter().map(|text| &text.id));
    let known: Vec<String> = usual_entries().chain(listed).map(|entry| entry.id).chain(others.cloned()).collect();
    if known.iter().any(|known| known == id) {
        return None;
    }
    Some(match text::closest(id, known.iter().map(String::as_str)) {
        Some(meant) => format!("unknown manifest id `{id}`; did you mean `{meant}`?"),
        None => format!("unknown manifest id `{id}`; `gitflow-hooks install --dry-run --verbose` lists them"),
    })
}
