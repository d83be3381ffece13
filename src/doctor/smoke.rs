//! Trying the hooks that one settings file registers.

use std::io;
use std::path::Path;

use serde_json::{Value, json};

use super::client::{Client, Reaction};
use super::diagnosis::Check;
use super::layers::Layer;
use super::silence::which;
use crate::environment::{Environment, PROGRAM};
use crate::paths;
use crate::policy::Level;
use crate::settings::{self, Event, Failure, HookCommand, Launcher, Registered, ShimFault, Task};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const HARMLESS: &str = "true";
const HARMFUL: &str = "git push --force origin trial";

/// Our hooks in one layer, ready to be run.
pub struct Trial<'a> {
    pub client: &'a Client,
    pub layer: &'a Layer,
    /// The hook that blocks tool calls.
    pub guard: &'a Registered,
    pub env: &'a Environment,
    /// The folder that the session started in.
    pub project: &'a Path,
    /// This program.
    pub program: &'a Path,
}

impl Trial<'_> {
    /// What is wrong with the shims that the layer registers.
    pub fn shim_faults(&self) -> Vec<Check> {
        let mut shims: Vec<_> = self
            .layer
            .hooks
            .iter()
            .filter_map(|hook| hook.launcher.shim(self.env.home(), Some(self.project)))
            .collect();
        shims.dedup();
        let faults = shims.iter().filter_map(|shim| {
            let name = paths::abbreviated(shim.strip_prefix(self.project).unwrap_or(shim), self.env.home());
            Some(match settings::shim_fault(shim).transpose()? {
                // Outside a project the shim only stands by, and an older one will do that.
                Ok(fault @ (ShimFault::Missing | ShimFault::OtherVersion)) if !self.layer.scope.is_in_repository() => {
                    Check::fault(format!("{name} {fault}"), self.layer.reinstall()).softened()
                }
                Ok(fault) => Check::fault(format!("{name} {fault}"), self.layer.reinstall()),
                Err(error) => Check::fault(error.to_string(), self.layer.reinstall()),
            })
        });
        faults.collect()
    }

    /// Whether a repository's file names a program that is not the user's own. A clone must not get one run.
    pub fn names_foreign_program(&self) -> bool {
        let own = [Some(paths::resolved(self.program)), which(PROGRAM, self.env.var("PATH"), self.env)];
        let is_foreign = |hook: &Registered| match &hook.launcher {
            Launcher::Program { program, .. } => {
                let path = paths::resolved(&program.path(self.env.home()));
                path.exists() && !own.contains(&Some(path))
            }
            Launcher::Shim(_) => false,
        };
        self.layer.scope.is_in_repository() && self.layer.hooks.iter().any(is_foreign)
    }

    /// What is wrong with the program that the hooks reach.
    pub fn program_fault(&self) -> io::Result<Option<Check>> {
        let asking = HookCommand { launcher: self.guard.launcher.clone(), run: Task::Version, failure: Failure::Open };
        let printed = self.client.output(&asking.to_string(), self.guard.registration.timeout())?;
        let version = printed.as_deref().and_then(|printed| printed.trim().strip_prefix(PROGRAM)).map(str::trim_start);
        let problem = match version {
            Some(version) if numbers(version) >= numbers(VERSION) => return Ok(None),
            Some(version) => format!("run {PROGRAM} {version}, which is older than this {VERSION}"),
            None => format!("cannot find a working {PROGRAM}"),
        };
        let fix = match self.guard.launcher {
            Launcher::Program { .. } => self.layer.reinstall(),
            Launcher::Shim(_) => {
                let folder = paths::abbreviated(self.program.parent().unwrap_or(self.program), self.env.home());
                format!("put {folder} first on your PATH")
            }
        };
        Ok(Some(Check::fault(format!("the hooks in {} {problem}", self.layer.name), fix)))
    }

    /// Runs every hook on harmless input, and the guard on a force push and on input that it cannot read.
    pub fn probe(&self) -> io::Result<Check> {
        let repository = self.client.repository();
        let bash = |event, command| Client::payload(event, &repository, "Bash", &json!({"command": command}));
        let fault = |hook: &Registered, what: String| {
            let message = format!("the {} hook in {} {what}", hook.registration.event, self.layer.name);
            Ok(Check::fault(message, format!("correct what it names, or {}", self.layer.reinstall())))
        };
        for hook in &self.layer.hooks {
            match self.react(hook, &bash(hook.registration.event, HARMLESS), &repository)? {
                Reaction::Answered(Level::Off | Level::Warn) => {}
                Reaction::Answered(Level::Ask | Level::Deny) => return fault(hook, "stops a harmless call".to_owned()),
                Reaction::Blocked(why) | Reaction::Failed(why) => return fault(hook, format!("fails: {why}")),
            }
        }
        if self.react(self.guard, &bash(Event::PreToolUse, HARMFUL), &repository)? != Reaction::Answered(Level::Deny) {
            return fault(self.guard, "does not deny a force push".to_owned());
        }
        if !matches!(self.react(self.guard, "{", &repository)?, Reaction::Blocked(_)) {
            return fault(self.guard, "does not block input that it cannot read".to_owned());
        }
        Ok(Check::good(format!(
            "The {} hooks pass a harmless call, deny a force push and fail closed",
            self.layer.scope
        )))
    }

    /// The guard's reaction to a call in the session's own folder.
    pub fn ask(&self, tool: &str, input: &Value) -> io::Result<Reaction> {
        self.react(self.guard, &Client::payload(Event::PreToolUse, self.project, tool, input), self.project)
    }

    fn react(&self, hook: &Registered, payload: &str, cwd: &Path) -> io::Result<Reaction> {
        self.client.react(&hook.registration.command(&hook.launcher), payload, cwd, hook.registration.timeout())
    }
}

/// The leading numbers of a version, for comparing.
fn numbers(version: &str) -> Vec<u64> {
    version.split(['.', '-', '+']).map_while(|part| part.parse().ok()).collect()
}
