//! The files that go with a settings file: the shim, its attributes, the prose and the per-rule scripts.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::command::{self, Launcher};
use super::item::Hook;
use super::manifest::Registration;
use super::plan::{Change, Note, Plan, Role};
use super::seal::{self, Standing};
use super::{SettingsError, Target};
use crate::audit::Scope;
use crate::environment::PROGRAM;
use crate::platform::{self, Mode};
use crate::text::{self, ReadError};

const HOOKS: &str = "hooks";
const PROSE: &str = "rules/gitflow-hooks.md";
const ATTRIBUTES: &str = ".gitattributes";
const PROJECT_SHIM: &str = "guard.sh";

/// A place for one of our files, and what is there.
#[derive(Debug, Clone)]
pub struct Companion {
    pub path: PathBuf,
    role: Role,
    /// `None` where the place is free.
    pub standing: Option<Standing>,
    bytes: Option<Vec<u8>>,
}

impl Companion {
    fn at(target: &Target, path: PathBuf, role: Role) -> Result<Self, SettingsError> {
        let is_readable = target.admits(&path) && path.is_file();
        let bytes = if is_readable { text::read_bytes(&path)? } else { None };
        let is_free = target.admits(&path) && path.symlink_metadata().is_err();
        let standing = bytes.as_deref().map(seal::standing).or((!is_free).then_some(Standing::Foreign));
        Ok(Self { path, role, standing, bytes })
    }

    /// The instructions for the agent, in a scope that has them.
    pub fn prose(target: &Target) -> Result<Option<Self>, SettingsError> {
        target.folder().map(|folder| Self::at(target, folder.join(PROSE), Role::Prose)).transpose()
    }

    /// The shim that is there already, else the first place for one that no other tool uses.
    pub fn shim(target: &Target, hooks: &[&Hook]) -> Result<Option<Self>, SettingsError> {
        let Some(folder) = target.folder().map(|folder| folder.join(HOOKS)) else { return Ok(None) };
        let (ours, others): (Vec<&Hook>, Vec<&Hook>) = hooks.iter().partition(|hook| hook.ours().is_some());
        let registered = ours.iter().filter_map(|hook| match Registration::of(hook)?.1.launcher {
            Launcher::Shim(shim) => Some(target.root()?.join(shim)),
            Launcher::Program { .. } => None,
        });
        let first = (target.scope == Scope::Project).then(|| PROJECT_SHIM.to_owned());
        let names = first.into_iter().chain([format!("{PROGRAM}.sh"), format!("{PROGRAM}-shim.sh")]);
        let usual: Vec<PathBuf> = names.map(|name| folder.join(name)).collect();
        let mut free = None;
        for path in registered.chain(usual.clone()) {
            let found = Self::at(target, path, Role::Shim)?;
            // A script that another tool registers may simply not be checked out.
            let is_spoken_for = others.iter().any(|hook| found.is_named_by(hook));
            match found.standing {
                Some(Standing::Unedited | Standing::Edited) => return Ok(Some(found)),
                None if !is_spoken_for && usual.contains(&found.path) => free = free.or(Some(found)),
                Some(Standing::Foreign) | None => {}
            }
        }
        Ok(free)
    }

    /// The `.gitattributes` beside this shim, if it is a project's.
    pub fn attributes(&self, target: &Target) -> Result<Option<Self>, SettingsError> {
        let path = (target.scope == Scope::Project).then(|| self.path.with_file_name(ATTRIBUTES));
        path.map(|path| Self::at(target, path, Role::Attributes)).transpose()
    }

    /// The place of the per-rule script `name`.
    pub fn script(target: &Target, name: &str) -> Result<Option<Self>, SettingsError> {
        let folder = target.folder().filter(|_| target.scope == Scope::Project);
        folder.map(|folder| Self::at(target, folder.join(HOOKS).join(name), Role::Script)).transpose()
    }

    /// Our per-rule scripts: the files of ours in the hooks folder, other than the `shim`.
    pub fn scripts(target: &Target, shim: Option<&Self>) -> Result<Vec<Self>, SettingsError> {
        let folder = target.folder().filter(|_| target.scope == Scope::Project).map(|folder| folder.join(HOOKS));
        let Some(folder) = folder.filter(|folder| folder.is_dir() && target.admits(folder)) else {
            return Ok(Vec::new());
        };
        let listed = fs::read_dir(&folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = listed.map_err(|cause: io::Error| ReadError { path: folder, cause })?;
        paths.retain(|path| path.extension() == Some("sh".as_ref()) && shim.is_none_or(|shim| shim.path != *path));
        paths.sort();
        let mut scripts =
            paths.into_iter().map(|path| Self::at(target, path, Role::Script)).collect::<Result<Vec<_>, _>>()?;
        scripts.retain(Self::is_ours);
        Ok(scripts)
    }

    /// Whether the command of `hook` names this script, however it reaches the folder.
    pub fn is_named_by(&self, hook: &Hook) -> bool {
        let name = format!("{HOOKS}/{}", self.path.file_name().unwrap_or_default().display());
        hook.command().is_some_and(|command| command.contains(&name))
    }

    fn is_ours(&self) -> bool {
        matches!(self.standing, Some(Standing::Unedited | Standing::Edited))
    }

    /// Plans for the file to hold `text`. An edit to it stays, except in the shim, which must be intact.
    pub fn write(&self, text: &str, plan: &mut Plan) {
        let is_current = match self.role {
            Role::Shim | Role::Script => {
                self.bytes.as_deref() == Some(text.as_bytes()) && platform::is_executable(&self.path)
            }
            // Git may have converted the line endings, which is no harm outside a script.
            Role::Attributes | Role::Prose | Role::Policy | Role::Settings => {
                self.bytes.as_deref().is_some_and(|bytes| String::from_utf8_lossy(bytes).lines().eq(text.lines()))
            }
        };
        match self.standing {
            Some(Standing::Foreign) if self.role == Role::Attributes => {
                let is_pinned = String::from_utf8_lossy(self.bytes.as_deref().unwrap_or_default()).contains("eol=lf");
                plan.notes.extend((!is_pinned).then(|| Note::Unpinned(self.path.clone())));
            }
            Some(Standing::Foreign) => plan.notes.push(Note::Taken(self.path.clone())),
            Some(Standing::Edited) if self.role != Role::Shim => plan.notes.push(Note::EditedFile(self.path.clone())),
            Some(Standing::Unedited) if is_current => {}
            Some(Standing::Unedited | Standing::Edited) | None => plan.changes.push(self.change(Some(text))),
        }
    }

    /// Plans for the file to go if it is ours, and unedited or `even_edited`.
    pub fn delete(&self, even_edited: bool, plan: &mut Plan) {
        match self.standing {
            Some(Standing::Edited) if !even_edited => plan.notes.push(Note::EditedFile(self.path.clone())),
            Some(Standing::Unedited | Standing::Edited) => plan.changes.push(self.change(None)),
            Some(Standing::Foreign) | None => {}
        }
    }

    fn change(&self, after: Option<&str>) -> Change {
        let mode = if matches!(self.role, Role::Shim | Role::Script) { Mode::Program } else { Mode::Shared };
        Change {
            path: self.path.clone(),
            role: self.role,
            before: self.bytes.clone(),
            after: after.map(str::to_owned),
            mode,
        }
    }
}

/// The script in the project at `root` that `hook` runs, if it is registered as we register per-rule scripts.
pub fn script_of(hook: &Hook, root: Option<&Path>) -> Option<PathBuf> {
    Some(root?.join(command::script_of(hook.command()?)?))
}
