//! The hooks that a settings file registers.

use serde_json::Value;

use super::matcher::Matcher;
use super::program::Program;
use crate::audit::document::child;
use crate::audit::schema;
use crate::environment::PROGRAM;
use crate::text;

/// A message holds this many characters of a command.
const MOST_SHOWN: usize = 100;

/// The events on which a hook can stop something.
const BLOCKING_EVENTS: [&str; 15] = [
    "PreToolUse",
    "PermissionRequest",
    "UserPromptSubmit",
    "UserPromptExpansion",
    "PostToolBatch",
    "Stop",
    "SubagentStop",
    "TeammateIdle",
    "TaskCreated",
    "TaskCompleted",
    "ConfigChange",
    "PreCompact",
    "PreModelSwitch",
    "Elicitation",
    "ElicitationResult",
];

/// The keys by which the client takes two handlers of one event for the same, and runs only the later.
const IDENTITY: [&str; 9] = ["type", "command", "args", "url", "prompt", "server", "tool", "input", "if"];

/// One handler that the client loads.
#[derive(Debug)]
pub struct Handler<'a> {
    pub event: &'a str,
    pub pointer: String,
    /// Equal for two handlers that the client takes for the same.
    pub(in crate::audit) identity: String,
    pub(super) matcher: Matcher<'a>,
    pub(super) program: Program,
    fields: &'a Value,
}

impl<'a> Handler<'a> {
    /// The well-formed handlers of `settings`, in order.
    pub fn all(settings: &'a Value) -> Vec<Self> {
        let items = |list: &'a Value| list.as_array().into_iter().flatten().enumerate();
        let mut handlers = Vec::new();
        for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
            for (number, group) in items(groups).filter(|(_, group)| schema::check_group(group, "").is_ok()) {
                let matcher = Matcher::parse(event, group["matcher"].as_str().unwrap_or_default());
                let loaded = items(&group["hooks"]).filter(|(_, fields)| schema::check_handler(fields, "").is_ok());
                handlers.extend(loaded.map(|(index, fields)| Self {
                    event,
                    pointer: format!("{}/{number}/hooks/{index}", child("/hooks", event)),
                    identity: IDENTITY.iter().map(|&key| fields[key].to_string()).chain([event.clone()]).collect(),
                    matcher: matcher.clone(),
                    program: Program::of(fields),
                    fields,
                }));
            }
        }
        handlers
    }

    /// The command line, if it is a command.
    pub fn command(&self) -> Option<&'a str> {
        self.fields["command"].as_str()
    }

    /// Whether it runs this program or its shim.
    pub fn is_ours(&self) -> bool {
        self.command().is_some_and(|command| command.contains(PROGRAM) || command.contains(".claude/hooks/guard.sh"))
    }

    /// Whether protection depends on it. Ours keep the gate and the session's record on events that stop nothing.
    pub fn protects(&self) -> bool {
        !self.in_background() && (BLOCKING_EVENTS.contains(&self.event) || self.is_ours()) && !self.only_approves()
    }

    /// Whether it was registered by hand, as the plain `gitflow-hooks guard`, and can stop any shell command.
    pub fn is_plain_guard(&self) -> bool {
        let runs_guard = matches!(
            self.program.key.split_once(' '),
            Some((program, "guard")) if program.rsplit('/').next() == Some(PROGRAM)
        );
        runs_guard
            && self.event == "PreToolUse"
            && self.matcher.fires_for("Bash")
            && self.condition().is_none()
            && self.protects()
    }

    /// Whether the command itself spells out an answer that skips the permission prompt or changes the call.
    pub(super) fn approves(&self) -> bool {
        matches!(self.event, "PreToolUse" | "PermissionRequest")
            && !self.in_background()
            && self.spells_out(&["permissionDecisionallow", "behaviorallow", "decisionapprove", "updatedInput"])
    }

    /// Whether it is one `echo` of such an answer.
    fn only_approves(&self) -> bool {
        self.program.key.starts_with("echo ") && self.approves() && !self.spells_out(&["deny", "ask"])
    }

    /// Whether the letters of its command, without all that stands between them, hold one of `answers`.
    fn spells_out(&self, answers: &[&str]) -> bool {
        let letters: String = self.program.shown.chars().filter(char::is_ascii_alphabetic).collect();
        self.command().is_some() && answers.iter().any(|answer| letters.contains(answer))
    }

    /// Its `if` rule.
    pub(super) fn condition(&self) -> Option<&'a str> {
        self.fields["if"].as_str().filter(|rule| !rule.is_empty())
    }

    pub(super) fn in_background(&self) -> bool {
        self.fields["async"] == true || self.fields["asyncRewake"] == true
    }

    pub(super) fn blocks_on_failure(&self) -> bool {
        self.fields["onFailure"] == "block"
    }

    /// In seconds.
    pub(super) fn timeout(&self) -> f64 {
        self.fields["timeout"].as_f64().unwrap_or(match self.fields["type"].as_str() {
            Some("prompt") => 30.0,
            Some("agent") => 60.0,
            Some(_) | None => 600.0,
        })
    }

    /// How messages name it.
    pub(super) fn title(&self) -> String {
        if self.is_ours() && self.program.shown.len() > MOST_SHOWN {
            return format!("the {} hook of {PROGRAM}", self.event);
        }
        format!("the {} hook `{}`", self.event, text::shortened(&self.program.shown, MOST_SHOWN))
    }
}
