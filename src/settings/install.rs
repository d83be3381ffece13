//! Planning an install: bringing one scope up to the manifest and its policy.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use super::command::{Launcher, Location};
use super::companions::Companion;
use super::current::{Current, Found};
use super::gaps::Handlers;
use super::item::{Item, List};
use super::manifest::USER_POLICY;
use super::ownership::{Claim, Ownership};
use super::plan::{Change, Note, Plan, Role};
use super::scripts::Scripts;
use super::seal::{self, Syntax};
use super::selection::Selection;
use super::{SettingsError, Target, receipt, shim};
use crate::audit::{self, Conflict, Scope};
use crate::directive::Scan;
use crate::environment::Environment;
use crate::platform::Mode;
use crate::policy::starter;

/// What is to be installed.
#[derive(Debug, Clone, Copy)]
pub struct Install<'a> {
    pub target: &'a Target,
    /// Where the program is.
    pub program: &'a Path,
    /// The rules that the project should have a script each for. `None` leaves the scripts that it has alone.
    pub per_rule: Option<&'a Scan>,
}

impl Install<'_> {
    /// Works out the changes, and writes nothing.
    pub fn plan(&self, env: &Environment) -> Result<Plan, SettingsError> {
        let target = self.target;
        let current = Current::read(env, target)?;
        if let Some(flaw) = current.document.fatal_value() {
            return Err(current.unusable(flaw));
        }
        let policy = target.policy(env)?;
        let selection = Selection::new(target.scope, policy.file.as_deref())?;
        let hooks: Vec<_> = current.items.iter().filter_map(|found| found.item.as_hook()).collect();
        let shim = Companion::shim(target, &hooks)?;
        let scripts = Scripts::new(target, shim.as_ref(), self.per_rule)?;
        let launcher = self.launcher(env, shim.as_ref())?;
        let wanted = selection.hooks.iter().map(|hook| hook.hook(&launcher)).chain(scripts.hooks());
        let wanted: Vec<Item> = wanted.map(Item::Hook).collect();

        let leaving = retired(&current, &selection, &wanted, &scripts);
        let remaining = current.without(&leaving)?;
        let (mut plan, after) = current.revise(missing(&remaining, &selection, wanted), &leaving)?;
        // What is retired is ours and no longer asked for. Nothing else may be lost.
        if let Some(weakening) = audit::weakenings(&remaining, &after, target.scope).into_iter().next() {
            return Err(SettingsError::Weakens(Box::new(weakening)));
        }

        if let Some(prose) = Companion::prose(target)? {
            match selection.prose(policy.raw_git) {
                Some(text) => prose.write(&seal::sealed(&text, Syntax::Markdown), &mut plan),
                None => prose.delete(false, &mut plan),
            }
        }
        if let Some(shim) = &shim {
            shim.write(&shim::TEXT, &mut plan);
            if let Some(attributes) = shim.attributes(target)? {
                attributes.write(&shim::attributes(), &mut plan);
            }
        }
        scripts.plan(&mut plan);
        if !policy.exists {
            self.start_policy(env, &mut plan)?;
        }
        let unwanted = current.items.iter().filter(|found| selection.declined.contains(&found.item));
        let stuck = unwanted.filter(|found| !plan.removed.contains(&found.item));
        plan.notes.extend(stuck.map(|found| Note::NotOurs(found.item.clone())));
        let conflicts = audit::conflicts(&[(target.scope, &after)]).into_iter().filter(Conflict::affects_ours);
        plan.notes.extend(conflicts.map(|conflict| Note::Silenced(conflict.weakening.message)));
        plan.notes.extend(mistreated_by_git(target, &plan));
        record_folders(env, &mut plan);
        Ok(plan)
    }

    fn launcher(&self, env: &Environment, shim: Option<&Companion>) -> Result<Launcher, SettingsError> {
        let locate = |path: &Path| Location::of(path, env.home());
        if self.target.scope != Scope::Project {
            return Ok(Launcher::Program { program: locate(self.program), shim: shim.map(|shim| locate(&shim.path)) });
        }
        let inside = shim.and_then(|shim| self.target.relative(&shim.path));
        let folder = || self.target.folder().unwrap_or_default().join("hooks");
        inside.map(Launcher::Shim).ok_or_else(|| SettingsError::NoRoom(folder()))
    }

    /// Plans the policy file that makes the guard act: the user's, or the one that `init` writes.
    fn start_policy(&self, env: &Environment, plan: &mut Plan) -> Result<(), SettingsError> {
        let Some(path) = self.target.starter_policy(env) else {
            plan.notes.extend(self.target.root().map(|_| Note::NoPolicy));
            return Ok(());
        };
        if !self.target.admits(&path) {
            return Err(SettingsError::Outside(path));
        }
        let text = match &self.target.repository {
            Some(repository) => starter::repository_policy(starter::suggest_model(repository)?.0),
            None => USER_POLICY.to_owned(),
        };
        plan.new_receipt.policy = Some(seal::digest(text.as_bytes()));
        plan.changes.push(Change { path, role: Role::Policy, before: None, after: Some(text), mode: Mode::Shared });
        Ok(())
    }
}

/// What is ours and no longer asked for, by the policy or by this version's manifest.
fn retired<'a>(current: &'a Current<'_>, selection: &Selection, hooks: &[Item], scripts: &Scripts) -> Vec<&'a Found> {
    let ownership = Ownership::new(current.target.root(), &scripts.present);
    let defaults = Item::defaults();
    let wanted: HashSet<&Item> =
        selection.rules.iter().map(|entry| &entry.item).chain(hooks).chain([&defaults]).collect();
    let is_retired = |found: &&Found| {
        !wanted.contains(&found.item)
            && ownership.claim(found) == Claim::Ours
            && !ownership.script(&found.item).is_some_and(|script| scripts.leaves_alone(&script))
    };
    let mut leaving: Vec<&Found> = current.items.iter().filter(is_retired).collect();
    if !selection.rules.iter().any(|entry| entry.item.is_in(List::SoftDeny)) {
        leaving.extend(current.idle_defaults(&leaving).filter(|found| found.recorded));
    }
    leaving
}

/// What must be added to `settings` for the selection's rules and these `hooks` to be in force.
fn missing(settings: &Value, selection: &Selection, mut hooks: Vec<Item>) -> Vec<Item> {
    let mut rules: Vec<Item> = selection.missing_rules(settings).into_iter().map(|entry| entry.item.clone()).collect();
    let first_soft = rules.iter().position(|item| item.is_in(List::SoftDeny));
    if let Some(position) = first_soft.filter(|_| List::SoftDeny.members(settings).is_empty()) {
        rules.insert(position, Item::defaults());
    }
    let handlers = Handlers::of(settings, selection.scope);
    // A disarmed copy stays where it is: of two equal commands the client runs the later.
    hooks.retain(|item| item.as_hook().is_some_and(|hook| handlers.shortfall(hook).is_some()));
    rules.extend(hooks);
    rules
}

/// The files of the plan that git would leave out of a commit though they are the team's, or the other way round.
fn mistreated_by_git(target: &Target, plan: &Plan) -> Vec<Note> {
    let written = plan.changes.iter().filter(|change| change.after.is_some());
    let written: Vec<&Path> = written.map(|change| change.path.as_path()).collect();
    match (target.scope, target.ignored(&written)) {
        (Scope::Project, Some(ignored)) => ignored.into_iter().map(|path| Note::Ignored(path.to_owned())).collect(),
        (Scope::Local, Some(ignored)) if ignored.is_empty() => vec![Note::NotIgnored(target.file.clone())],
        (_, _) => Vec::new(),
    }
}

/// Notes the folders that the plan's writes will make.
fn record_folders(env: &Environment, plan: &mut Plan) {
    let written = plan.changes.iter().filter(|change| change.after.is_some());
    let made = written.flat_map(|change| change.path.ancestors().skip(1).take_while(|folder| !folder.exists()));
    plan.new_receipt.folders.extend(made.map(|folder| receipt::portable(env, folder)));
}
