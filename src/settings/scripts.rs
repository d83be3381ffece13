//! Per-rule mode: a script for each `@enforced` rule, and its hooks.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::command::script_command;
use super::companions::Companion;
use super::item::Hook;
use super::manifest::{Event, HOOKS};
use super::plan::Plan;
use super::seal::{self, Standing, Syntax};
use super::{SettingsError, Target};
use crate::directive::Scan;
use crate::directive::script::{self, Script};

/// The scripts that a project has, and those that it should have.
pub struct Scripts<'a> {
    target: &'a Target,
    pub present: Vec<Companion>,
    /// `None` when the install is not about them.
    wanted: Option<Vec<(Companion, Script)>>,
    edited: HashSet<PathBuf>,
}

impl<'a> Scripts<'a> {
    /// With `rules`, the project should have a script for each of them.
    pub fn new(target: &'a Target, shim: Option<&Companion>, rules: Option<&Scan>) -> Result<Self, SettingsError> {
        let shim_name = shim.and_then(|shim| shim.path.file_name()).unwrap_or_default().to_string_lossy();
        let place =
            |script: Script| Companion::script(target, &script.name).map(|place| Some((place?, script))).transpose();
        let wanted = rules.map(|scan| script::scripts(scan, &shim_name).into_iter().filter_map(place).collect());
        let wanted = wanted.transpose()?;
        let present = Companion::scripts(target, shim)?;
        let edited = present.iter().filter(|script| script.standing == Some(Standing::Edited));
        Ok(Self { target, edited: edited.map(|script| script.path.clone()).collect(), present, wanted })
    }

    /// The hooks that run the wanted scripts.
    pub fn hooks(&self) -> impl Iterator<Item = Hook> {
        let usable = self.wanted.iter().flatten().filter(|(place, _)| place.standing != Some(Standing::Foreign));
        usable.flat_map(|(place, script)| {
            let hooks = HOOKS.all.iter().filter(|hook| match hook.event {
                Event::PreToolUse => true,
                Event::PostToolUse | Event::PostToolUseFailure => script.records,
                Event::ConfigChange | Event::SessionStart | Event::SubagentStart => false,
            });
            hooks.filter_map(|hook| {
                Some(hook.hook_running(&script_command(&self.target.relative(&place.path)?, hook.fails)))
            })
        })
    }

    /// Whether the hooks of the script at `path` stay even if it is not wanted. An edited script is the team's own.
    pub fn leaves_alone(&self, path: &Path) -> bool {
        self.wanted.is_none() || self.edited.contains(path)
    }

    /// Plans to write the wanted scripts and to delete the others.
    pub fn plan(&self, plan: &mut Plan) {
        let Some(wanted) = &self.wanted else { return };
        for (place, script) in wanted {
            place.write(&seal::sealed(&script.text, Syntax::Shell), plan);
        }
        let kept: HashSet<&PathBuf> = wanted.iter().map(|(place, _)| &place.path).collect();
        for script in self.present.iter().filter(|script| !kept.contains(&script.path)) {
            script.delete(false, plan);
        }
    }
}
