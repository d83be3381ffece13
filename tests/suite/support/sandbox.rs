//! A scratch folder with its own home, in which nothing of the real environment is left.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

/// The branch that `project/` starts on.
pub const WORK_BRANCH: &str = "feature/42-add-caching";

const GIT_CONFIG: &str = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n";

pub struct Sandbox {
    pub root: PathBuf,
    _folder: tempfile::TempDir,
}

/// How a process ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// What Claude Code makes of a hook's outcome.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Pass,
    Warn,
    Ask,
    Deny,
    /// Exit status 2: the guard could not check the call.
    Refuse,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    pub decision: Decision,
    pub reason: String,
}

impl Sandbox {
    /// A sandbox with only `home/`.
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let sandbox = Self { root: folder.path().canonicalize().unwrap(), _folder: folder };
        sandbox.write("home/.gitconfig", GIT_CONFIG);
        sandbox
    }

    /// A sandbox with the repositories of `fixture.sh`.
    pub fn with_repositories() -> Self {
        let sandbox = Self::empty();
        sandbox.sh(".", include_str!("fixture.sh"));
        sandbox
    }

    /// A copy of this sandbox.
    pub fn fork(&self) -> Self {
        let copy = Self::empty();
        assert!(Command::new("cp").arg("-a").arg(self.root.join(".")).arg(&copy.root).status().unwrap().success());
        copy
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        gitflow_hooks::paths::normalized(&self.root.join(relative))
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// `text` with each `{root}` spelled out.
    pub fn expand(&self, text: &str) -> String {
        text.replace("{root}", self.root.to_str().unwrap())
    }

    /// The whole environment of a process in the sandbox. The built program is first on its PATH.
    pub fn vars(&self) -> Vec<(OsString, OsString)> {
        let inherited = std::env::var_os("PATH").unwrap();
        let built = Path::new(env!("CARGO_BIN_EXE_gitflow-hooks")).parent().unwrap().to_owned();
        let path = std::env::join_paths([built].into_iter().chain(std::env::split_paths(&inherited))).unwrap();
        let folders = [
            ("HOME", "home"),
            ("XDG_CONFIG_HOME", "home/.config"),
            ("XDG_STATE_HOME", "home/.local/state"),
            ("XDG_DATA_HOME", "home/.local/share"),
            ("XDG_CACHE_HOME", "home/.cache"),
            ("CLAUDE_CONFIG_DIR", "home/.claude"),
        ];
        let values = [("LANG", "C.UTF-8"), ("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_EDITOR", "true")];
        let folders = folders.map(|(name, folder)| (name.into(), self.path(folder).into()));
        folders
            .into_iter()
            .chain(values.map(|(name, value)| (name.into(), value.into())))
            .chain([("PATH".into(), path)])
            .collect()
    }

    /// `program`, set up to run in the sandbox's folder `cwd`.
    pub fn command(&self, cwd: &str, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path(cwd)).env_clear().envs(self.vars()).stdin(Stdio::null());
        command
    }

    /// The built program, set up to run in `cwd`.
    pub fn program(&self, cwd: &str) -> Command {
        self.command(cwd, env!("CARGO_BIN_EXE_gitflow-hooks"))
    }

    /// Runs `command` with `input` on stdin. In the outcome the sandbox's folder reads `{root}`.
    pub fn feed(&self, command: &mut Command, input: impl AsRef<[u8]>) -> Outcome {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // A program may rightly exit before it has read everything.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).replace(self.root.to_str().unwrap(), "{root}");
        Outcome { status: status.code(), stdout: text(&stdout), stderr: text(&stderr) }
    }

    /// Runs the built program in `cwd`.
    pub fn run(&self, cwd: &str, args: &[&str]) -> Outcome {
        self.feed(self.program(cwd).args(args), "")
    }

    /// Runs a bash script, which must succeed, and gives its output.
    #[track_caller]
    pub fn sh(&self, cwd: &str, script: &str) -> String {
        let outcome = self.feed(self.command(cwd, "bash").args(["-ec", &self.expand(script)]), "");
        assert_eq!(outcome.status, Some(0), "{script}\n{outcome}");
        outcome.stdout
    }

    /// The payload that Claude Code sends for a tool event in `cwd`.
    pub fn payload(&self, cwd: &str, event: &str, tool: &str, input: &Value) -> Value {
        let input: Value = serde_json::from_str(&self.expand(&input.to_string())).unwrap();
        let mut payload = json!({
            "session_id": "session-1", "cwd": self.path(cwd), "permission_mode": "default",
            "hook_event_name": event, "tool_name": tool, "tool_input": input, "tool_use_id": "toolu_01",
        });
        match event {
            "PostToolUse" => payload["tool_response"] = json!({"stdout": "", "stderr": "", "interrupted": false}),
            "PostToolUseFailure" => payload["error"] = json!("Exit code 1"),
            _ => {}
        }
        payload
    }

    /// Sends `payload` to the guard, in a session that started in `project/`.
    pub fn guard(&self, cwd: &str, payload: impl fmt::Display) -> Answer {
        self.feed(self.program(cwd).arg("guard").env("CLAUDE_PROJECT_DIR", self.path("project")), payload.to_string())
            .answer()
    }

    /// The guard's answer to a tool call.
    pub fn ask_tool(&self, cwd: &str, tool: &str, input: &Value) -> Answer {
        self.guard(cwd, self.payload(cwd, "PreToolUse", tool, input))
    }

    /// The guard's answer to a Bash command.
    pub fn ask(&self, cwd: &str, command: &str) -> Answer {
        self.ask_tool(cwd, "Bash", &json!({"command": command}))
    }
}

impl Outcome {
    /// This outcome read as Claude Code reads a hook's. Any outcome that would let a call run unjudged panics.
    #[track_caller]
    pub fn answer(&self) -> Answer {
        let (decision, reason) = match self.status {
            Some(2) => (Decision::Refuse, self.stderr.clone()),
            Some(0) if self.stdout.is_empty() => (Decision::Pass, String::new()),
            Some(0) => {
                let reply: Value = serde_json::from_str(&self.stdout).unwrap();
                let text = |key: &str| reply["hookSpecificOutput"][key].as_str().map(str::to_owned);
                match text("permissionDecision").as_deref() {
                    Some("deny") => (Decision::Deny, text("permissionDecisionReason").unwrap()),
                    Some("ask") => (Decision::Ask, text("permissionDecisionReason").unwrap()),
                    None => (Decision::Warn, text("additionalContext").unwrap()),
                    Some(other) => panic!("the guard answered {other}"),
                }
            }
            _ => panic!("the guard failed open:\n{self}"),
        };
        Answer { decision, reason }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = self.status.map_or("signal".to_owned(), |code| code.to_string());
        write!(f, "status: {status}\n--- stdout\n{}--- stderr\n{}", self.stdout, self.stderr)
    }
}
