//! What a hook answers.

use serde_json::{Value, json};

use super::Event;
use crate::environment::PROGRAM;
use crate::guard::Verdict;
use crate::policy::Level;
use crate::{report, text};

/// A hook's answer. It is never `allow`, which would skip the user's own permission prompt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reply {
    /// Exit 0 and say nothing.
    Silent,
    /// Exit 0 with this on stdout.
    Inform(Value),
    /// Exit 0 with this on stdout; if it cannot be written, refuse with the reason.
    Stop { json: Value, reason: String },
    /// Exit 2 with this line on stderr.
    Refuse(String),
}

impl Reply {
    pub(super) fn to(verdict: &Verdict) -> Self {
        let level = verdict.level();
        if level == Level::Off {
            return Self::Silent;
        }
        let reason = report::refusal::text(verdict);
        if level == Level::Warn {
            return Self::Inform(Self::context(Event::PreToolUse, &reason));
        }
        let output = json!({ "hookEventName": Event::PreToolUse.to_string(), "permissionDecision": level, "permissionDecisionReason": reason });
        Self::Stop { json: json!({ "hookSpecificOutput": output }), reason }
    }

    pub(super) fn cannot_check(cause: impl std::fmt::Display) -> Self {
        Self::Refuse(format!(
            "{PROGRAM}: could not check this call: {}",
            text::shortened(&text::printable(&cause.to_string()), 600)
        ))
    }

    /// The JSON that gives the model `text`.
    pub(super) fn context(event: Event, text: &str) -> Value {
        json!({ "hookSpecificOutput": { "hookEventName": event.to_string(), "additionalContext": text } })
    }
}
