//! Which rules and hooks in a settings file are ours.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::companions::{self, Companion};
use super::current::Found;
use super::item::{Hook, Item, List};
use super::manifest::{RULES, Registration};

/// How an item relates to us.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    /// We added it, or it could be nobody else's.
    Ours,
    /// It runs our program, with options that somebody has changed.
    Edited,
    /// Anybody could have written it.
    Unknown,
}

/// Decides [`Claim`]s in one project, or outside any.
pub struct Ownership<'a> {
    root: Option<&'a Path>,
    scripts: HashSet<&'a Path>,
}

impl<'a> Ownership<'a> {
    pub fn new(root: Option<&'a Path>, scripts: &'a [Companion]) -> Self {
        Self { root, scripts: scripts.iter().map(|script| script.path.as_path()).collect() }
    }

    /// Without a receipt, a deny entry could be the user's own. Our hooks and our prose cannot.
    pub fn claim(&self, found: &Found) -> Claim {
        match &found.item {
            _ if found.recorded => Claim::Ours,
            Item::Rule(List::SoftDeny, text) if RULES.soft_deny.iter().any(|ours| ours.text == *text) => Claim::Ours,
            Item::Rule(..) => Claim::Unknown,
            Item::Hook(hook) => self.claim_hook(hook),
        }
    }

    /// The per-rule script that `item` runs, if it runs one.
    pub fn script(&self, item: &Item) -> Option<PathBuf> {
        companions::script_of(item.as_hook()?, self.root)
    }

    fn claim_hook(&self, hook: &Hook) -> Claim {
        let runs_script = companions::script_of(hook, self.root).is_some_and(|path| self.scripts.contains(&*path));
        let command = hook.command().filter(|_| runs_script || hook.ours().is_some());
        match (command, Registration::for_event(&hook.event)) {
            (None, _) => Claim::Unknown,
            (Some(command), Some(registration)) if registration.hook_running(command) == *hook => Claim::Ours,
            (Some(_), _) => Claim::Edited,
        }
    }
}
