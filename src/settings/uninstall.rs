//! Planning an uninstall: taking out what is ours, and nothing else.

use std::collections::HashSet;

use super::companions::Companion;
use super::current::{Current, Found};
use super::item::{Hook, Item};
use super::ownership::{Claim, Ownership};
use super::plan::{Change, Note, Plan, Role};
use super::receipt::Receipt;
use super::selection::usual_entries;
use super::{SettingsError, Target, seal};
use crate::audit::Scope;
use crate::environment::Environment;
use crate::platform::Mode;
use crate::text;

/// What is to be uninstalled.
#[derive(Debug, Clone, Copy)]
pub struct Uninstall<'a> {
    pub target: &'a Target,
    /// Whether to take out also what was edited, and the manifest's entries that we have no record of adding.
    pub all: bool,
}

impl Uninstall<'_> {
    /// Works out the changes, and writes nothing.
    pub fn plan(&self, env: &Environment) -> Result<Plan, SettingsError> {
        let target = self.target;
        let current = Current::read(env, target)?;
        let hooks: Vec<&Hook> = current.items.iter().filter_map(|found| found.item.as_hook()).collect();
        let shim = Companion::shim(target, &hooks)?;
        let scripts = Companion::scripts(target, shim.as_ref())?;
        let ownership = Ownership::new(target.root(), &scripts);
        let manifest = self.manifest_rules(env)?;
        let runs_ours = |hook: &Hook| shim.iter().chain(&scripts).any(|script| script.is_named_by(hook));
        let claim = |found: &Found| match ownership.claim(found) {
            Claim::Unknown if found.item.as_hook().is_some_and(runs_ours) => Claim::Edited,
            claim @ (Claim::Ours | Claim::Edited | Claim::Unknown) => claim,
        };
        let goes = |found: &&Found| match claim(found) {
            Claim::Ours => true,
            Claim::Edited => self.all,
            Claim::Unknown => self.all && manifest.contains(&found.item),
        };
        let others = current.items.iter().filter(|found| found.item != Item::defaults());
        let (mut leaving, staying): (Vec<&Found>, Vec<&Found>) = others.partition(goes);
        leaving.extend(current.idle_defaults(&leaving).filter(|found| found.recorded || self.all));
        let (mut plan, _) = current.revise(Vec::new(), &leaving)?;

        let edited = staying.iter().filter(|found| claim(found) == Claim::Edited);
        plan.notes.extend(edited.map(|found| Note::EditedHook(found.item.clone())));
        let came_from_elsewhere = leaving.iter().any(|found| !found.recorded && found.item.as_hook().is_some());
        if came_from_elsewhere && staying.iter().any(|found| manifest.contains(&found.item)) {
            plan.notes.push(Note::Unrecorded);
        }
        // Files beside settings that hold nothing of ours may belong to other settings in the same folder.
        if self.all || current.has_record() || !leaving.is_empty() {
            // A hook that stays would block every call without the script that it runs.
            let left: Vec<&Hook> = staying.iter().filter_map(|found| found.item.as_hook()).collect();
            let is_needed = |script: &&Companion| left.iter().any(|hook| script.is_named_by(hook));
            let shim =
                shim.as_ref().filter(|shim| !is_needed(shim) && !scripts.iter().any(|script| is_needed(&script)));
            let attributes = shim.map(|shim| shim.attributes(target)).transpose()?.flatten();
            let prose = Companion::prose(target)?;
            let idle_scripts = scripts.iter().filter(|script| !is_needed(script));
            for file in prose.iter().chain(shim).chain(&attributes).chain(idle_scripts) {
                file.delete(self.all, &mut plan);
            }
            self.end_policy(env, &current.receipt, &mut plan)?;
        }
        plan.new_receipt = plan.new_receipt.settled();
        Ok(plan)
    }

    /// The rules that an install may have added. A broken policy stands in the way only of `--all`.
    fn manifest_rules(&self, env: &Environment) -> Result<HashSet<Item>, SettingsError> {
        let mut entries: Vec<_> = usual_entries().collect();
        if self.all {
            entries.extend(self.target.selection(env)?.rules);
        }
        Ok(entries.into_iter().map(|entry| entry.item).collect())
    }

    /// Plans to delete the policy file if we wrote it and nobody has touched it since.
    fn end_policy(&self, env: &Environment, receipt: &Receipt, plan: &mut Plan) -> Result<(), SettingsError> {
        let path = self.target.starter_policy(env).filter(|path| self.target.admits(path));
        let (Some(path), Some(written)) = (path, &receipt.policy) else { return Ok(()) };
        let Some(bytes) = text::read_bytes(&path)? else { return Ok(()) };
        if seal::digest(&bytes) != *written {
            plan.notes.push(Note::EditedFile(path));
        } else if self.target.scope == Scope::User && Receipt::has_sibling(&Receipt::path(env, &self.target.file)?)? {
            plan.notes.push(Note::SharedPolicy(path));
        } else {
            plan.changes.push(Change {
                path,
                role: Role::Policy,
                before: Some(bytes),
                after: None,
                mode: Mode::Shared,
            });
        }
        Ok(())
    }
}
