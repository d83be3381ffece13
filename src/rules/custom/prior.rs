//! `require-prior-tool`: what has to come first, in this call or earlier in the session.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use super::Error;
use super::scene::Scene;
use crate::policy::custom::{Base, Placed, Prerequisite};
use crate::state::session::{Progress, Record};
use crate::trace::{Access, Action, Change, Proof};
use crate::walk;

/// How a call ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Succeeded,
    Failed,
    /// It was left running, so its status is not known.
    Background,
}

/// Why a prerequisite is not met.
pub struct Unmet {
    pub fact: String,
    pub advice: String,
}

/// What a stretch of steps does to a prerequisite.
enum Effect {
    Nothing,
    Spoils,
    Sets(Progress),
}

/// Why `prerequisite` is not met when `step` starts, if it is not.
pub fn unmet(scene: &Scene, prerequisite: &Prerequisite, base: &Base, step: usize) -> Option<Unmet> {
    // Whatever meets a prerequisite cannot have to wait for it.
    if meets(scene, prerequisite, base, step) {
        return None;
    }
    let recorded = || record_of(scene, prerequisite, base)?.progress();
    let progress = match effect(scene, prerequisite, base, step, &scene.steps()[step].after) {
        Effect::Nothing => recorded(),
        Effect::Spoils => {
            recorded().map(|progress| if progress == Progress::Done { Progress::Stale } else { progress })
        }
        Effect::Sets(progress) => Some(progress),
    };
    let (fact, advice) = match progress {
        Some(Progress::Done) => return None,
        None => ("What must come first has not happened in this session.", format!("Start by {prerequisite}.")),
        Some(Progress::Stale) => {
            ("Files have changed since what must come first was done.", format!("Repeat it, by {prerequisite}."))
        }
        Some(Progress::Failed) => {
            ("What must come first failed the last time.", format!("Get it to pass, by {prerequisite}."))
        }
        Some(Progress::Hidden) => (
            "What must come first ran, but its exit status was hidden.",
            "Run it bare: in the foreground, with no pipe, `||` or `;` after it.".to_owned(),
        ),
    };
    Some(Unmet { fact: fact.to_owned(), advice })
}

pub fn record<'a>(scene: &Scene, rules: impl Iterator<Item = &'a Placed>, ending: Ending) -> Result<(), Error> {
    let nothing = Proof::default();
    let proof = if ending == Ending::Succeeded { &scene.call.trace.on_success } else { &nothing };
    for (prerequisite, base) in rules.filter_map(|placed| Some((placed.rule.after.as_ref()?, &placed.base))) {
        let Some(record) = record_of(scene, prerequisite, base) else { continue };
        match effect(scene, prerequisite, base, scene.steps().len(), proof) {
            Effect::Nothing => {}
            Effect::Spoils => record.spoil()?,
            Effect::Sets(Progress::Hidden) if ending == Ending::Failed => {
                // A search that finds nothing "fails", and takes nothing from an earlier one.
                if prerequisite.fresh {
                    record.set(Progress::Failed)?;
                }
            }
            // A second run whose status is unknown takes nothing from a good one with no edit since.
            Effect::Sets(Progress::Hidden)
                if record.progress() == Some(Progress::Done)
                    && !edits(scene, prerequisite, base, scene.steps().len()) => {}
            Effect::Sets(progress) => record.set(progress)?,
        }
    }
    Ok(())
}

fn record_of(scene: &Scene, prerequisite: &Prerequisite, base: &Base) -> Option<Record> {
    Record::of(scene.call.env, scene.call.session?, (prerequisite, scene.root(base)))
}

/// What the steps before `end` come to, given that those of `proof` succeeded.
fn effect(scene: &Scene, prerequisite: &Prerequisite, base: &Base, end: usize, proof: &Proof) -> Effect {
    let proven: BTreeSet<usize> = proof.steps().collect();
    // A command reached by two paths is two steps, of which the proof names one.
    let is_proven = |step: usize| {
        proven.iter().any(|other| {
            *other == step
                || Rc::ptr_eq(&scene.steps()[*other].source, &scene.steps()[step].source)
                    && meets(scene, prerequisite, base, *other)
        })
    };
    let mut effect = Effect::Nothing;
    for step in 0..end {
        if meets(scene, prerequisite, base, step) {
            // Reading and searching show what they show, whatever their status.
            let is_done = !needs_status(scene, prerequisite, step) || is_proven(step);
            if is_done || !matches!(effect, Effect::Sets(Progress::Done)) {
                effect = Effect::Sets(if is_done { Progress::Done } else { Progress::Hidden });
            }
        } else if spoils(scene, prerequisite, base, step) {
            effect = match effect {
                Effect::Nothing | Effect::Spoils => Effect::Spoils,
                Effect::Sets(Progress::Done) => Effect::Sets(Progress::Stale),
                Effect::Sets(progress) => Effect::Sets(progress),
            };
        }
    }
    effect
}

fn needs_status(scene: &Scene, prerequisite: &Prerequisite, step: usize) -> bool {
    let is_command_line = scene.steps().iter().any(|step| matches!(step.action, Action::Run(_)));
    !is_command_line || matches!(scene.steps()[step].action, Action::Run(_)) && prerequisite.tool.is_empty()
}

fn edits(scene: &Scene, prerequisite: &Prerequisite, base: &Base, end: usize) -> bool {
    (0..end).any(|step| spoils(scene, prerequisite, base, step))
}

fn meets(scene: &Scene, prerequisite: &Prerequisite, base: &Base, step: usize) -> bool {
    match &scene.steps()[step].action {
        Action::Tool(tool) => prerequisite.tool.iter().any(|name| name.matches(tool)),
        Action::Run(_) => scene.invocation(step).is_some_and(|command| {
            !command.only_informs() && prerequisite.run.iter().any(|pattern| pattern.matches(command))
        }),
        Action::File(file) => {
            // A search is a way to look in a folder, but not to read a file.
            let patterns =
                prerequisite.read.iter().filter(|pattern| !file.recursive || pattern.as_str().ends_with('/'));
            let is_wanted = |path: &Path| patterns.clone().any(|pattern| pattern.matches(&scene.locate(path, base)));
            file.access == Access::Read && scene.names(step).iter().any(|path| is_wanted(path))
        }
        Action::Git(_) | Action::Forge(_) | Action::Unreadable(_) => false,
    }
}

/// Whether `step` changes the project in a way that an earlier run cannot have seen.
fn spoils(scene: &Scene, prerequisite: &Prerequisite, base: &Base, step: usize) -> bool {
    let changes =
        scene.file(step).is_some_and(|file| !matches!(file.access, Access::Read | Access::Write(Change::Metadata)));
    let is_source = |path: &Path| {
        path.extension().is_none_or(|extension| extension != "log") && !path.ancestors().any(walk::is_machine_made)
    };
    // What the run itself writes, such as its output, is part of it.
    let is_own = || scene.same_command_before(step).any(|earlier| meets(scene, prerequisite, base, earlier));
    prerequisite.fresh
        && changes
        && scene.names(step).iter().any(|path| scene.locate(path, base).relative.is_some_and(is_source))
        && !is_own()
}
