//! What of the manifest is not in force in a settings file.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use serde_json::{Value, json};

use super::command::Launcher;
use super::item::{Hook, Item, List};
use super::manifest::Registration;
use super::selection::{Entry, Selection};
use crate::audit::{self, Permissions, Scope};

/// An entry of the manifest or the policy that is not in force.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    /// The entry's id in the manifest.
    pub id: String,
    /// What is missing: "the deny entry `Bash(git push -f *)` is missing".
    pub message: String,
    /// Why it matters, as a sentence without its final stop.
    pub reason: String,
    /// A JSON pointer to the list where it belongs.
    pub pointer: String,
}

impl Selection {
    /// What `settings` lack. An entry that a wider one covers is in force, and so is a hook with safe options.
    pub fn gaps(&self, settings: &Value) -> Vec<Gap> {
        let rules = self.missing_rules(settings).into_iter().map(|entry| Gap {
            id: entry.id.clone(),
            message: format!("{} is missing", entry.item),
            reason: entry.reason.clone(),
            pointer: entry.item.array().to_string(),
        });
        let registered = registered(settings, self.scope);
        let handlers = Handlers::of(settings, self.scope);
        let hooks = self.hooks.iter().filter_map(|registration| {
            let forms = registered.iter().filter(|found| found.registration == *registration);
            let mut flaws = forms.map(|found| handlers.shortfall(&registration.hook(&found.launcher)));
            let event = registration.event;
            let first = flaws.next().unwrap_or_else(|| Some(unregistered(event)));
            Some(Gap {
                id: registration.id.clone(),
                message: first.filter(|_| flaws.all(|flaw| flaw.is_some()))?,
                reason: registration.reason.clone(),
                pointer: format!("/hooks/{event}"),
            })
        });
        hooks.chain(rules).collect()
    }

    /// The rules that `settings` neither hold nor cover.
    pub(super) fn missing_rules(&self, settings: &Value) -> Vec<&Entry> {
        let present: HashSet<Item> = Item::all_in(settings).map(|(_, item)| item).collect();
        let mut missing: Vec<&Entry> = self.rules.iter().filter(|entry| !present.contains(&entry.item)).collect();
        if !missing.is_empty() {
            let Permissions { deny, ask, .. } = Permissions::of(settings, self.scope);
            missing.retain(|entry| match &entry.item {
                Item::Rule(List::Deny, rule) => !deny.covers(rule),
                Item::Rule(List::Ask, rule) => !deny.covers(rule) && !ask.covers(rule),
                Item::Rule(List::SoftDeny, _) | Item::Hook(_) => true,
            });
        }
        missing
    }
}

/// A hook handler that runs one of our commands.
#[derive(Debug, Clone)]
pub struct Registered {
    pub registration: &'static Registration,
    pub launcher: Launcher,
}

/// Our hooks in `settings`, whatever their options. Only a project's count with a shim, and only the others without.
pub fn registered(settings: &Value, scope: Scope) -> Vec<Registered> {
    let ours = Hook::all_in(settings).filter_map(|(_, hook)| Registration::of(&hook));
    ours.map(|(registration, command)| Registered { registration, launcher: command.launcher })
        .filter(|found| matches!(found.launcher, Launcher::Shim(_)) == (scope == Scope::Project))
        .collect()
}

/// The matcher groups of a settings file, by event and command.
pub(super) struct Handlers {
    groups: HashMap<(String, String), Vec<Value>>,
    scope: Scope,
}

impl Handlers {
    pub fn of(settings: &Value, scope: Scope) -> Self {
        let mut groups: HashMap<_, Vec<_>> = HashMap::new();
        for (_, hook) in Hook::all_in(settings) {
            groups.entry(Self::key(&hook)).or_default().push(hook.group());
        }
        Self { groups, scope }
    }

    /// How they fall short of running `wanted`, if they do: what the audit finds lost on the way from it to them.
    pub fn shortfall(&self, wanted: &Hook) -> Option<String> {
        let Some(copies) = self.groups.get(&Self::key(wanted)) else { return Some(unregistered(&wanted.event)) };
        let alone = |groups: &[Value]| json!({"hooks": {&wanted.event: groups}});
        audit::weakenings(&alone(&[wanted.group()]), &alone(copies), self.scope).first().map(ToString::to_string)
    }

    fn key(hook: &Hook) -> (String, String) {
        (hook.event.clone(), hook.command().unwrap_or_default().to_owned())
    }
}

fn unregistered(event: impl Display) -> String {
    format!("the {event} hook is not registered")
}
