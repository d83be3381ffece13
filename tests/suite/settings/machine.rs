//! A sandbox to install into, through the library where the terminal does not matter.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Deref;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use gitflow_hooks::audit::{Document, Scope};
use gitflow_hooks::environment::Environment;
use gitflow_hooks::settings::{Applied, Install, Plan, SettingsError, Target, Uninstall};
use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox};

pub const USER: &str = "home/.claude/settings.json";
pub const USER_POLICY: &str = "home/.config/gitflow-hooks/config.toml";
pub const PROJECT: &str = "project/.claude/settings.json";
pub const PROJECT_POLICY: &str = "project/.gitflow-hooks.toml";
pub const LOCAL: &str = "project/.claude/settings.local.json";
pub const MANAGED: &str = "managed/managed-settings.d/gitflow-hooks.json";
pub const SHIM: &str = "project/.claude/hooks/guard.sh";
pub const STATE: &str = "home/.local/state/gitflow-hooks";
/// Where the hooks look for the program first: a link to the built one.
pub const PROGRAM: &str = "home/bin/gitflow-hooks";
/// Holds the only programs that a hook finds when it runs without the sandbox's PATH.
pub const TOOLS: &str = "tools";

/// A home folder and an empty repository, `project/`.
pub struct Machine(Sandbox);

impl Deref for Machine {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}

impl Machine {
    pub fn new() -> Self {
        let sandbox = Sandbox::empty();
        sandbox.sh(".", "git init -q --template= project && mkdir home/bin tools");
        symlink(env!("CARGO_BIN_EXE_gitflow-hooks"), sandbox.path(PROGRAM)).unwrap();
        Self(sandbox)
    }

    /// A machine on which `scope` is installed.
    pub fn with(scope: Scope) -> Self {
        let machine = Self::new();
        machine.install(scope);
        machine
    }

    pub fn env(&self) -> Environment {
        Environment::new(self.vars(), self.path("project"))
    }

    /// The settings file of `scope`. The managed one is a scratch file too.
    pub const fn file(scope: Scope) -> &'static str {
        match scope {
            Scope::User => USER,
            Scope::Project => PROJECT,
            Scope::Local => LOCAL,
            Scope::Managed => MANAGED,
        }
    }

    pub fn target(&self, scope: Scope) -> Result<Target, SettingsError> {
        Target::locate(&self.env(), scope, (scope == Scope::Managed).then(|| self.path(MANAGED)).as_deref())
    }

    pub fn plan(&self, scope: Scope) -> Result<Plan, SettingsError> {
        Install { target: &self.target(scope)?, program: &self.path(PROGRAM), per_rule: None }.plan(&self.env())
    }

    /// Why `scope` cannot be installed.
    #[track_caller]
    pub fn refusal(&self, scope: Scope) -> String {
        self.plan(scope).unwrap_err().to_string().replace(self.root.to_str().unwrap(), "{root}")
    }

    #[track_caller]
    pub fn install(&self, scope: Scope) -> Plan {
        self.carry_out(self.plan(scope).unwrap())
    }

    #[track_caller]
    pub fn uninstall(&self, scope: Scope) -> Plan {
        self.carry_out(Uninstall { target: &self.target(scope).unwrap(), all: false }.plan(&self.env()).unwrap())
    }

    #[track_caller]
    pub fn uninstall_all(&self, scope: Scope) -> Plan {
        self.carry_out(Uninstall { target: &self.target(scope).unwrap(), all: true }.plan(&self.env()).unwrap())
    }

    #[track_caller]
    pub fn carry_out(&self, plan: Plan) -> Plan {
        if !plan.is_empty() {
            assert_ne!(plan.apply(&self.env()).unwrap(), Applied::Stale);
        }
        plan
    }

    /// Makes this the machine of a teammate, who has the files and no receipt.
    pub fn forget(&self) {
        fs::remove_dir_all(self.path(STATE)).unwrap();
    }

    pub fn json(&self, file: &str) -> Value {
        Document::parse(self.read(file).as_bytes()).unwrap().value
    }

    /// Changes a settings file as its owner might.
    pub fn edit(&self, file: &str, change: impl FnOnce(&mut Value)) {
        let mut value = if self.has(file) { self.json(file) } else { json!({}) };
        change(&mut value);
        self.write(file, format!("{value:#}\n"));
    }

    pub fn has(&self, file: &str) -> bool {
        self.path(file).symlink_metadata().is_ok()
    }

    pub fn mode(&self, file: impl AsRef<Path>) -> u32 {
        fs::metadata(self.root.join(file)).unwrap().permissions().mode() & 0o777
    }

    pub fn chmod(&self, file: &str, mode: u32) {
        fs::set_permissions(self.path(file), fs::Permissions::from_mode(mode)).unwrap();
    }

    /// Puts a shell script in the place of `file`.
    pub fn script(&self, file: &str, body: &str) {
        // Written by a child, so that no other test's fork holds the file open when it is run.
        let script = format!("rm -f {file} && mkdir -p $(dirname {file}) && cat > {file} && chmod +x {file}");
        let outcome = self.feed(self.command(".", "sh").args(["-c", &script]), format!("#!/bin/sh\n{body}\n"));
        assert_eq!(outcome.status, Some(0), "{outcome}");
    }

    /// Everything under `folder` but git's files and our state, with the bytes of each file.
    pub fn tree(&self, folder: &str) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let (mut found, mut open) = (BTreeMap::new(), vec![self.path(folder)]);
        while let Some(path) = open.pop() {
            if path.ends_with(".git") || path.ends_with(".local") {
                continue;
            }
            if path.is_dir() {
                open.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
            }
            let bytes = (path.is_file() && !path.is_symlink()).then(|| fs::read(&path).unwrap());
            found.insert(path, bytes);
        }
        found
    }

    /// Puts these programs in [`TOOLS`]. False, with a printed line, if this machine lacks one.
    pub fn provide(&self, programs: &[&str]) -> bool {
        programs.iter().all(|program| {
            let found = self.sh(".", &format!("command -v {program} || true"));
            if found.is_empty() {
                #[expect(clippy::print_stderr, reason = "a skipped test must say so")]
                {
                    eprintln!("skipped: {program} is not installed");
                }
                return false;
            }
            symlink(found.trim(), self.path(TOOLS).join(program)).unwrap();
            true
        })
    }

    /// Runs a hook command as the client does, with only [`TOOLS`] on its PATH.
    pub fn run_hook(&self, cwd: &str, command: &str, input: &str) -> Outcome {
        let mut shell = self.command(cwd, "/bin/sh");
        shell.args(["-c", command]).env("PATH", self.path(TOOLS)).env("CLAUDE_PROJECT_DIR", self.path("project"));
        self.feed(&mut shell, input)
    }

    /// The command of the last hook for `event` in `file`.
    pub fn hook(&self, file: &str, event: &str) -> String {
        let settings = self.json(file);
        settings["hooks"][event].as_array().unwrap().last().unwrap()["hooks"][0]["command"].as_str().unwrap().to_owned()
    }

    /// The payload of a Bash call in `cwd`.
    pub fn bash(&self, cwd: &str, command: &str) -> String {
        self.payload(cwd, "PreToolUse", "Bash", &json!({"command": command})).to_string()
    }
}

/// The strings in the list at `pointer`.
pub fn list<'a>(settings: &'a Value, pointer: &str) -> Vec<&'a str> {
    settings
        .pointer(pointer)
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
        .map(|rule| rule.as_str().unwrap())
        .collect()
}

/// Appends `member` to the list at `pointer`.
pub fn push(settings: &mut Value, pointer: &str, member: Value) {
    settings.pointer_mut(pointer).unwrap().as_array_mut().unwrap().push(member);
}
