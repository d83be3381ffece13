//! What Claude Code sends to a hook.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::environment::Environment;
use crate::limits::{Exceeded, Limit};
use crate::platform;
use crate::rules::self_protect::PermissionMode;

/// Input that is not a hook payload.
#[derive(Debug, thiserror::Error)]
pub enum PayloadError {
    #[error("stdin cannot be read: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("stdin is empty")]
    Empty,
    #[error("stdin is JSON but not an object")]
    NotAnObject,
    #[error("stdin is not valid JSON for a hook: {0}")]
    Invalid(#[from] serde_json::Error),
    #[error("the input is {0}")]
    Exceeded(#[from] Exceeded),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, strum::Display)]
pub enum Event {
    #[default]
    PreToolUse,
    PostToolUse,
    PostToolUseFailure,
    SessionStart,
    SubagentStart,
    ConfigChange,
    #[serde(other)]
    Other,
}

/// The fields that we use, of any event.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Payload {
    #[serde(rename = "hook_event_name")]
    pub event: Event,
    pub session_id: Option<String>,
    pub agent_id: Option<String>,
    pub permission_mode: Option<PermissionMode>,
    cwd: Value,
    tool_name: Option<String>,
    pub tool_input: Value,
    tool_response: Option<Box<RawValue>>,
    /// What started the session, or which settings changed.
    pub source: Option<String>,
    pub file_path: Option<PathBuf>,
}

impl Payload {
    /// Reads the payload on standard input.
    pub fn read() -> Result<Self, PayloadError> {
        Self::parse(&platform::read_stdin(Limit::Payload.most() + 1)?)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, PayloadError> {
        Limit::Payload.admit(bytes.len())?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        match bytes.first() {
            None => Err(PayloadError::Empty),
            Some(b'{') => Ok(serde_json::from_slice(bytes)?),
            Some(_) => Err(serde_json::from_slice::<serde::de::IgnoredAny>(bytes)
                .map_or_else(Into::into, |_| PayloadError::NotAnObject)),
        }
    }

    /// The tool that is called. A payload that names none is held to be Bash's.
    pub fn tool(&self) -> &str {
        self.tool_name.as_deref().unwrap_or("Bash")
    }

    /// Whether the tool only started something that goes on in the background.
    pub fn is_background(&self) -> bool {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Response {
            background_task_id: Option<String>,
        }
        let has_task = |raw: &RawValue| {
            serde_json::from_str::<Response>(raw.get()).is_ok_and(|response| response.background_task_id.is_some())
        };
        self.tool() == "Monitor"
            || self.tool_input["run_in_background"] == true
            || self.tool_response.as_deref().is_some_and(has_task)
    }

    /// The folder that the call starts in: the payload's if it is usable, else the process's own.
    pub fn folder(&self, env: &Environment) -> PathBuf {
        let named = self.cwd.as_str().map(Path::new).filter(|path| path.is_absolute());
        let found = named.filter(|path| Some(*path) == env.cwd() || path.is_dir()).or(env.cwd()).or(named);
        found.map(Path::to_owned).or_else(|| env.project_dir()).unwrap_or_else(|| "/".into())
    }
}
