//! Settings that turn hooks or rules off, whichever scope those come from.

use serde_json::Value;

use super::document::dotted;
use super::{Kind, Scope, Weakening};

/// A setting that can keep hooks from running.
pub struct Silencer {
    pub pointer: &'static str,
    /// Whether the client reads it from a scope.
    read_from: fn(Scope) -> bool,
    silences: fn(&Value) -> bool,
    effect: &'static str,
}

const PATH: &str = "/env/PATH";
const ANYWHERE: fn(Scope) -> bool = |_| true;
const OUTSIDE_REPOSITORY: fn(Scope) -> bool = |scope| !scope.is_in_repository();
const MANAGED: fn(Scope) -> bool = |scope| scope == Scope::Managed;

const fn switch(pointer: &'static str, read_from: fn(Scope) -> bool, effect: &'static str) -> Silencer {
    Silencer { pointer, read_from, silences: is_on, effect }
}

pub const SILENCERS: &[Silencer] = &[
    switch("/disableAllHooks", ANYWHERE, "turns every hook off"),
    switch("/env/CLAUDE_CODE_SIMPLE", OUTSIDE_REPOSITORY, "turns every hook off"),
    switch("/env/CLAUDE_CODE_SAFE_MODE", OUTSIDE_REPOSITORY, "turns every hook off"),
    switch("/allowManagedHooksOnly", MANAGED, "drops the hooks of users and projects"),
    switch("/allowManagedPermissionRulesOnly", MANAGED, "drops the permission rules of users and projects"),
    Silencer {
        silences: |value| *value == true || value.as_array().is_some_and(|locked| locked.contains(&"hooks".into())),
        ..switch("/strictPluginOnlyCustomization", MANAGED, "drops the hooks of users and projects")
    },
    Silencer {
        silences: |value| *value != "",
        ..switch("/env/CLAUDE_CODE_SHELL_PREFIX", ANYWHERE, "runs in place of every hook")
    },
    Silencer { silences: |_| true, ..switch(PATH, ANYWHERE, "decides which programs the hooks run") },
];

impl Silencer {
    /// Its value in `settings`, if the client reads it there.
    pub fn value<'a>(&self, settings: &'a Value, scope: Scope) -> Option<&'a Value> {
        settings.pointer(self.pointer).filter(|_| (self.read_from)(scope))
    }

    /// Its value in `settings`, if that silences.
    pub fn active<'a>(&self, settings: &'a Value, scope: Scope) -> Option<&'a Value> {
        self.value(settings, scope).filter(|value| (self.silences)(value))
    }

    /// Whether it stops hooks for certain. A PATH does so only if it hides their programs.
    pub fn is_certain(&self) -> bool {
        self.pointer != PATH
    }

    pub fn weakening(&self) -> Weakening {
        Weakening::added(Kind::Silenced, self.pointer, format!("`{}` {}", dotted(self.pointer), self.effect))
    }

    /// Whether going from one silencing value to another does new harm.
    fn worsens(&self, old: &Value, new: &Value) -> bool {
        match (old.as_str(), new.as_str()) {
            _ if is_on(old) && is_on(new) => false,
            // Folders at the end of a PATH hide nothing.
            (Some(old), Some(new)) if !self.is_certain() => !format!("{new}:").starts_with(&format!("{old}:")),
            (Some(old), Some(new)) => old != new,
            (_, _) => false,
        }
    }
}

pub fn weakenings(before: &Value, after: &Value, scope: Scope) -> Vec<Weakening> {
    let worse = |silencer: &&Silencer| match (silencer.active(before, scope), silencer.active(after, scope)) {
        (_, None) => false,
        (None, Some(_)) => true,
        (Some(old), Some(new)) => silencer.worsens(old, new),
    };
    SILENCERS.iter().filter(worse).map(Silencer::weakening).collect()
}

/// The client's reading of a switch, which in `env` is text.
fn is_on(value: &Value) -> bool {
    let spelled = |text: &str| ["1", "true", "yes", "on"].contains(&text.trim().to_lowercase().as_str());
    *value == true || *value == 1 || value.as_str().is_some_and(spelled)
}
