//! Running a hook command as Claude Code would, in a scratch folder that takes all that it writes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::environment::Environment;
use crate::policy::{Level, REPOSITORY_FILE};
use crate::settings::Event;
use crate::text::shortened;

/// A repository raises a rule above whatever the user's policy says, so the trial holds under any.
const TRIAL_POLICY: &str = "[rules]\nforce-push = \"deny\"\n";
/// The variables that would tie a trial to a running session, or to another repository.
const DROPPED: [&str; 3] = ["CLAUDE_ENV_FILE", "GIT_DIR", "GIT_WORK_TREE"];

/// What the client makes of a hook's run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reaction {
    /// The hook ended well with this answer. [`Level::Off`] lets the call pass.
    Answered(Level),
    /// Exit status 2, with the first line of its message.
    Blocked(String),
    /// It crashed, hung or was not found.
    Failed(String),
}

/// A stand-in for the client.
#[derive(Debug)]
pub struct Client {
    scratch: tempfile::TempDir,
    vars: Vec<(OsString, OsString)>,
}

impl Client {
    /// A client whose session started in `project`, and whose hooks get this `path` if there is one.
    pub fn new(env: &Environment, project: &Path, path: Option<&str>) -> io::Result<Self> {
        let scratch = tempfile::tempdir()?;
        let inherited = env.vars().filter(|(name, _)| DROPPED.iter().all(|dropped| name != dropped));
        let mut vars: Vec<_> = inherited.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        vars.extend(path.map(|path| ("PATH".into(), path.into())));
        vars.push(("CLAUDE_PROJECT_DIR".into(), project.into()));
        vars.push(("CLAUDECODE".into(), "1".into()));
        // Keeps the trial out of the log, and overrides and earlier sessions out of the trial.
        vars.push(("XDG_STATE_HOME".into(), scratch.path().join("state").into()));
        let client = Self { scratch, vars };
        let repository = client.repository();
        for folder in [".git/objects", ".git/refs"] {
            fs::create_dir_all(repository.join(folder))?;
        }
        fs::write(repository.join(".git/HEAD"), "ref: refs/heads/trial\n")?;
        fs::write(repository.join(REPOSITORY_FILE), TRIAL_POLICY)?;
        Ok(client)
    }

    /// An empty managed repository.
    pub fn repository(&self) -> PathBuf {
        self.scratch.path().join("repository")
    }

    /// The payload of `event` for a call of `tool` in `cwd`, with the fields that other events have instead.
    pub fn payload(event: Event, cwd: &Path, tool: &str, input: &Value) -> String {
        let mut payload = match event {
            Event::PreToolUse => json!({"tool_name": tool, "tool_input": input}),
            Event::PostToolUse => json!({"tool_name": tool, "tool_input": input, "tool_response": {}}),
            Event::PostToolUseFailure => json!({"tool_name": tool, "tool_input": input, "error": "Exit code 1"}),
            Event::ConfigChange => json!({"source": "skills", "file_path": cwd.join("SKILL.md").to_string_lossy()}),
            Event::SessionStart => json!({"source": "startup"}),
            Event::SubagentStart => json!({"agent_id": "doctor", "agent_type": "general-purpose"}),
        };
        payload["hook_event_name"] = json!(event.to_string());
        payload["session_id"] = json!("doctor");
        payload["cwd"] = json!(cwd.to_string_lossy());
        payload.to_string()
    }

    /// How the client reacts when `command` is given `payload` in `cwd`.
    pub fn react(&self, command: &str, payload: &str, cwd: &Path, timeout: Duration) -> io::Result<Reaction> {
        let Some(status) = self.run(command, payload, cwd, timeout)? else {
            return Ok(Reaction::Failed(format!("it did not end within {} seconds", timeout.as_secs())));
        };
        let stderr = self.stream("stderr")?;
        let said = shortened(stderr.lines().find(|line| !line.is_empty()).unwrap_or("it said nothing"), 200);
        Ok(match status.code() {
            Some(0) => Reaction::Answered(level_of(&self.stream("stdout")?)),
            Some(2) => Reaction::Blocked(said.into_owned()),
            Some(_) | None => Reaction::Failed(format!("{said} ({status})")),
        })
    }

    /// What `command` prints, if it ends well.
    pub fn output(&self, command: &str, timeout: Duration) -> io::Result<Option<String>> {
        let status = self.run(command, "", &self.repository(), timeout)?;
        status.filter(ExitStatus::success).map(|_| self.stream("stdout")).transpose()
    }

    /// The command's exit status, or `None` if it ran out of time. Its streams are files, which cannot fill up.
    fn run(&self, command: &str, input: &str, cwd: &Path, timeout: Duration) -> io::Result<Option<ExitStatus>> {
        let file = |name| self.scratch.path().join(name);
        fs::write(file("stdin"), input)?;
        let mut child = Command::new("/bin/sh")
            .args(["-c", command])
            .current_dir(cwd)
            .env_clear()
            .envs(self.vars.iter().cloned())
            .stdin(File::open(file("stdin"))?)
            .stdout(File::create(file("stdout"))?)
            .stderr(File::create(file("stderr"))?)
            .spawn()?;
        let started = Instant::now();
        while started.elapsed() < timeout {
            if let Some(status) = child.try_wait()? {
                return Ok(Some(status));
            }
            thread::sleep((started.elapsed() / 8).max(Duration::from_micros(100)));
        }
        child.kill()?;
        child.wait().map(|_| None)
    }

    fn stream(&self, name: &str) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(self.scratch.path().join(name))?).into_owned())
    }
}

/// The answer in a hook's output. What the client cannot read lets the call pass.
fn level_of(stdout: &str) -> Level {
    let reply: Value = serde_json::from_str(stdout).unwrap_or_default();
    let reply = &reply["hookSpecificOutput"];
    match reply["permissionDecision"].as_str() {
        Some("deny") => Level::Deny,
        Some("ask") => Level::Ask,
        None if reply["additionalContext"].is_string() => Level::Warn,
        Some(_) | None => Level::Off,
    }
}
