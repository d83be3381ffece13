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

/// One rule's script.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Script {
    /// Its file name in `.claude/hooks/`.
    pub name: String,
    pub text: String,
    /// Whether it must also see the calls that have run.
    pub records: bool,
}

/// The scripts that a project has, and those that it should have.
pub struct Scripts<'a> {
    target: &'a Target,
    pub present: Vec<Companion>,
    /// `None` when the install is not about them.
    wanted: Option<Vec<(Companion, &'a Script)>>,
    edited: HashSet<PathBuf>,
}

impl<'a> Scripts<'a> {
    pub fn new(
        target: &'a Target,
        shim: Option<&Companion>,
        wanted: Option<&'a [Script]>,
    ) -> Result<Self, SettingsError> {
        let place = |script: &'a Script| {
            Companion::script(target, &script.name).map(|place| Some((place?, script))).transpose()
        };
        let wanted = wanted.map(|scripts| scripts.iter().filter_map(place).collect()).transpose()?;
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
