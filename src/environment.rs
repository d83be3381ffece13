//! The process environment, read once, with the folders that follow from it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The name of the program, and of its folders.
pub const PROGRAM: &str = "gitflow-hooks";

/// The name of Claude Code's folder, in a project and in the home folder.
pub const CLAUDE_FOLDER: &str = ".claude";

/// A snapshot of the variables and the working directory.
#[derive(Debug, Clone)]
pub struct Environment {
    vars: Arc<[(OsString, OsString)]>,
    home: Option<PathBuf>,
    cwd: Option<PathBuf>,
}

impl Environment {
    /// The environment of this process.
    pub fn current() -> Self {
        Self { vars: std::env::vars_os().collect(), home: dirs::home_dir(), cwd: std::env::current_dir().ok() }
    }

    /// An environment made of exactly these variables.
    pub fn new(vars: impl IntoIterator<Item = (OsString, OsString)>, cwd: PathBuf) -> Self {
        let mut made = Self { vars: vars.into_iter().collect(), home: None, cwd: Some(cwd) };
        made.home = made.folder("HOME");
        made
    }

    /// A variable's value, unless it is unset or empty.
    pub fn var(&self, name: &str) -> Option<&OsStr> {
        self.vars().find(|(key, value)| *key == name && !value.is_empty()).map(|(_, value)| value)
    }

    /// Every variable.
    pub fn vars(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.vars.iter().map(|(key, value)| (key.as_os_str(), value.as_os_str()))
    }

    /// The working directory, unless it has been deleted.
    pub fn cwd(&self) -> Option<&Path> {
        self.cwd.as_deref()
    }

    /// The user's home folder.
    pub fn home(&self) -> Option<&Path> {
        self.home.as_deref()
    }

    /// The user's config folder: `$XDG_CONFIG_HOME`, else `~/.config`, as git has it on every platform.
    pub fn config_home(&self) -> Option<PathBuf> {
        self.folder("XDG_CONFIG_HOME").or_else(|| Some(self.home()?.join(".config")))
    }

    /// The user's policy file, whether or not it exists.
    pub fn user_policy_file(&self) -> Option<PathBuf> {
        Some(self.config_home()?.join(PROGRAM).join("config.toml"))
    }

    /// Our private folder for receipts, backups, session records, overrides and the log.
    pub fn state_dir(&self) -> Option<PathBuf> {
        let base = self.folder("XDG_STATE_HOME").or_else(|| Some(self.home()?.join(".local/state")))?;
        Some(base.join(PROGRAM))
    }

    /// Claude Code's folder for the user: `$CLAUDE_CONFIG_DIR`, else `~/.claude`.
    pub fn claude_dir(&self) -> Option<PathBuf> {
        match self.var("CLAUDE_CONFIG_DIR") {
            Some(folder) => Some(self.cwd().unwrap_or(Path::new("")).join(folder)),
            None => Some(self.home()?.join(CLAUDE_FOLDER)),
        }
    }

    /// The folder that the session started in. Only hooks are told.
    pub fn project_dir(&self) -> Option<PathBuf> {
        self.folder("CLAUDE_PROJECT_DIR")
    }

    /// The width of the terminal, as `$COLUMNS` gives it.
    pub fn columns(&self) -> Option<usize> {
        self.var("COLUMNS")?.to_str()?.parse().ok()
    }

    fn folder(&self, name: &str) -> Option<PathBuf> {
        self.var(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }
}
