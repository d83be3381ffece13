//! A user's machine: a scratch home with the program where cargo puts it, some repositories, and the client.

use std::ffi::OsStr;
use std::ops::Deref;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use super::Session;
use crate::support::Sandbox;

/// Names the Claude Code executable to test against.
const CLIENT: &str = "GITFLOW_HOOKS_TEST_CLIENT";
const PROGRAM: &str = "home/.cargo/bin/gitflow-hooks";

pub struct Machine {
    sandbox: Sandbox,
    client: PathBuf,
}

impl Machine {
    /// Only [`super::offline`] makes one, so that no client runs outside a namespace.
    pub(super) fn new() -> Self {
        let client = env::var_os(CLIENT).unwrap_or_else(|| panic!("set {CLIENT} to Claude Code's executable"));
        let machine = Self { sandbox: Sandbox::with_repositories(), client: fs::canonicalize(client).unwrap() };
        machine.sh(".", "mkdir -p tmp home/.cargo/bin");
        fs::copy(env!("CARGO_BIN_EXE_gitflow-hooks"), machine.path(PROGRAM)).unwrap();
        machine
    }

    /// Runs the installed program in `project/`. It must succeed.
    #[track_caller]
    pub fn gitflow_hooks(&self, args: &[&str]) {
        let outcome = self.feed(self.user_command("project", self.path(PROGRAM)).args(args), "");
        assert_eq!(outcome.status, Some(0), "{outcome}");
    }

    /// Installs for the user.
    #[track_caller]
    pub fn install(&self) {
        self.gitflow_hooks(&["install", "--yes"]);
    }

    /// Puts a shell script in the program's place.
    pub fn replace_program(&self, script: &str) {
        self.write(PROGRAM, format!("#!/bin/sh\n{script}\n"));
    }

    pub fn remove_program(&self) {
        fs::remove_file(self.path(PROGRAM)).unwrap();
    }

    /// The commit that `revision` names in the repository `folder`.
    pub fn commit_of(&self, folder: &str, revision: &str) -> String {
        self.sh(folder, &format!("git rev-parse --verify {revision}"))
    }

    /// Opens Claude Code in `cwd`.
    pub fn session(&self, cwd: &str) -> Session<'_> {
        Session::start(self, cwd)
    }

    /// The client, set up to run in `cwd` with a made-up key.
    pub fn client(&self, cwd: &str) -> Command {
        let mut command = self.user_command(cwd, &self.client);
        command
            .envs(["TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"].map(|name| (name, self.path("tmp"))))
            .envs(["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER"].map(|name| (name, "1")))
            .env("ANTHROPIC_API_KEY", "made-up");
        command
    }

    /// `program` with a PATH on which the scratch home holds the only gitflow-hooks.
    fn user_command(&self, cwd: &str, program: impl AsRef<OsStr>) -> Command {
        let inherited = env::var_os("PATH").unwrap();
        let others = env::split_paths(&inherited).filter(|folder| !folder.join("gitflow-hooks").exists());
        let mut command = self.command(cwd, program);
        command.env("PATH", env::join_paths([self.path("home/.cargo/bin")].into_iter().chain(others)).unwrap());
        command
    }
}

impl Deref for Machine {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}
