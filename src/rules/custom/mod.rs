//! Judges a call by the rules that people write, in Markdown or as `[[rule]]`.

mod branches;
mod commands;
mod content;
mod examples;
mod files;
mod judge;
mod prior;
mod scene;
mod staging;
mod written;

use std::path::Path;

pub use self::examples::{Sample, failed_examples, sample};
pub use self::prior::Ending;
use self::scene::{InForce, Scene};
use super::{Finding, Jurisdiction};
use crate::directive::{FindError, Finder, Keep};
use crate::environment::Environment;
use crate::git::GitError;
use crate::policy::LayerError;
use crate::policy::custom::{Base, Placed};
use crate::state::session::SessionError;
use crate::text::ReadError;
use crate::trace::{Action, Trace};

/// One tool call.
#[derive(Debug, Clone, Copy)]
pub struct Call<'a> {
    pub env: &'a Environment,
    pub cwd: &'a Path,
    pub session: Option<&'a str>,
    pub trace: &'a Trace,
}

/// A call cannot be judged or recorded.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Find(#[from] FindError),
    #[error(transparent)]
    Policy(#[from] LayerError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error("a rule's regular expression cannot be used: {0}")]
    Regex(#[from] regex_lite::Error),
}

/// What `call` breaks, of the rules in policy files and of those tagged in the instruction files around it.
pub fn judge(call: &Call, jurisdiction: &Jurisdiction) -> Result<Vec<Finding>, Error> {
    let scene = Scene::new(call);
    let rules = in_force(&scene, jurisdiction)?;
    judge::findings(&scene, rules.iter().map(|(placed, is_nested)| InForce { placed, is_nested: *is_nested }))
}

/// What `call` breaks of `rules` alone.
pub fn judge_only(call: &Call, rules: &[Placed]) -> Result<Vec<Finding>, Error> {
    judge::findings(&Scene::new(call), rules.iter().map(InForce::everywhere))
}

/// Notes what a finished `call` means for the rules that want one thing before another. With none, nothing is written.
pub fn record(call: &Call, jurisdiction: &Jurisdiction, ending: Ending) -> Result<(), Error> {
    let scene = Scene::new(call);
    prior::record(&scene, in_force(&scene, jurisdiction)?.iter().map(|(placed, _)| placed), ending)
}

/// As [`record`], for `rules` alone.
pub fn record_only(call: &Call, rules: &[Placed], ending: Ending) -> Result<(), Error> {
    prior::record(&Scene::new(call), rules.iter(), ending)
}

/// The rules that hold for every call that starts in the folder of `jurisdiction`.
pub fn around(jurisdiction: &Jurisdiction) -> Result<Vec<Placed>, Error> {
    let call =
        Call { env: &jurisdiction.repositories.env, cwd: &jurisdiction.cwd, session: None, trace: &Trace::default() };
    Ok(in_force(&Scene::new(&call), jurisdiction)?.into_iter().map(|(placed, _)| placed).collect())
}

/// Each rule that bears on the call, with whether it holds only for steps in its own folder.
fn in_force(scene: &Scene, jurisdiction: &Jurisdiction) -> Result<Vec<(Placed, bool)>, Error> {
    let mut rules = match tagged_rules(scene) {
        Err(FindError::Read(error)) if repairs(scene.call, &error.path) => Vec::new(),
        tagged => tagged?,
    };
    for placed in written::rules(scene, jurisdiction)? {
        let is_nested = matches!(&placed.base, Base::Folder(root) if !scene.cwd().starts_with(root));
        rules.push((placed, is_nested));
    }
    Ok(rules)
}

fn tagged_rules(scene: &Scene) -> Result<Vec<(Placed, bool)>, FindError> {
    let mut finder = Finder::new(scene.call.env.home(), Keep::Tagged);
    finder.add_personal(scene.call.env)?;
    finder.add_upwards(scene.cwd())?;
    let around = finder.sources.len();
    scene.folders().try_for_each(|folder| finder.add_upwards(folder))?;
    let sources = finder.sources.iter().enumerate();
    Ok(sources.flat_map(|(index, source)| source.rules().map(move |placed| (placed, index >= around))).collect())
}

/// Whether `call` is a file tool at work on `broken`, which is how an unreadable instruction file gets mended.
fn repairs(call: &Call, broken: &Path) -> bool {
    let is_broken = |path: &Path| crate::paths::resolved(path) == crate::paths::resolved(broken);
    matches!(call.trace.steps.as_slice(), [_, step] if matches!(&step.action, Action::File(file) if is_broken(&file.path)))
}
