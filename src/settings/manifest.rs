//! The manifest as it is embedded in the program: `manifests/{settings,hooks,prose}.toml`.

use std::sync::LazyLock;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::command::{Failure, HookCommand, Launcher, Task};
use super::item::Hook;
use crate::policy::RuleId;

/// Stands for a protected branch in the id, text and reason of a rule entry.
pub const BRANCH: &str = "{branch}";
/// Stands in the prose for the way to run git: by itself, or through our wrapper.
pub const GIT: &str = "{git}";
/// The branches that have deny entries where the policy lists none.
pub const USUAL_BRANCHES: [&str; 3] = ["main", "master", "develop"];
/// The policy file that a user starts with. It is all comments.
pub const USER_POLICY: &str = include_str!("../../manifests/user-policy.toml");

pub static RULES: LazyLock<Rules> = LazyLock::new(|| parse(include_str!("../../manifests/settings.toml")));
pub static HOOKS: LazyLock<Hooks> = LazyLock::new(|| parse(include_str!("../../manifests/hooks.toml")));
pub static PROSE: LazyLock<Prose> = LazyLock::new(|| parse(include_str!("../../manifests/prose.toml")));

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rules {
    pub deny: Vec<Passage>,
    pub soft_deny: Vec<Passage>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hooks {
    #[serde(rename = "hook")]
    pub all: Vec<Registration>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prose {
    pub opening: String,
    #[serde(rename = "fragment")]
    pub fragments: Vec<Passage>,
}

/// A rule entry or a fragment of prose.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Passage {
    pub id: String,
    /// The rule of the guard that it backs up.
    pub rule: Option<RuleId>,
    pub reason: String,
    pub text: String,
}

/// The events of Claude Code that we register for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, strum::Display)]
pub enum Event {
    PreToolUse,
    PostToolUse,
    PostToolUseFailure,
    ConfigChange,
    SessionStart,
    SubagentStart,
}

/// One hook that we register.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Registration {
    pub id: String,
    pub event: Event,
    matcher: Option<String>,
    pub run: Task,
    pub fails: Failure,
    /// In seconds.
    timeout: u64,
    pub reason: String,
}

impl Registration {
    /// The registration that `hook` is a form of, with its command, however its options were changed.
    pub fn of(hook: &Hook) -> Option<(&'static Self, HookCommand)> {
        let command = hook.ours()?;
        let registration = Self::for_event(&hook.event)?;
        (registration.run == command.run && registration.fails == command.failure).then_some((registration, command))
    }

    /// The registration for the event with this name.
    pub fn for_event(name: &str) -> Option<&'static Self> {
        HOOKS.all.iter().find(|registration| registration.event.to_string() == name)
    }

    /// The hook that reaches the program through `launcher`.
    pub fn hook(&self, launcher: &Launcher) -> Hook {
        self.hook_running(&self.command(launcher))
    }

    /// That hook's shell command.
    pub fn command(&self, launcher: &Launcher) -> String {
        HookCommand { launcher: launcher.clone(), run: self.run, failure: self.fails }.to_string()
    }

    /// How long the client waits for it.
    pub const fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout)
    }

    /// A hook like this one that runs `command`.
    pub fn hook_running(&self, command: &str) -> Hook {
        let mut handler = json!({"type": "command", "command": command, "timeout": self.timeout});
        if self.fails == Failure::Closed {
            handler["onFailure"] = json!("block");
        }
        Hook { event: self.event.to_string(), matcher: self.matcher.clone(), handler }
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> T {
    toml::from_str(text).expect("the embedded manifests are valid")
}
