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

use std::path::Path;

pub use self::examples::{Sample, failed_examples, sample};
pub use self::prior::Ending;
use self::scene::{InForce, Scene};
use super::Finding;
use crate::directive::{FindError, Finder, Keep};
use crate::environment::Environment;
use crate::git::GitError;
use crate::policy::custom::Placed;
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
    Read(#[from] ReadError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error("a rule's regular expression cannot be used: {0}")]
    Regex(#[from] regex_lite::Error),
}

/// What `call` breaks, of the rules `written` in policy files and of those tagged in the instruction files around it.
pub fn judge(call: &Call, written: &[Placed]) -> Result<Vec<Finding>, Error> {
    let scene = Scene::new(call);
    match tagged_rules(&scene) {
        Err(FindError::Read(error)) if repairs(call, &error.path) => judge_only(call, written),
        tagged => {
            judge::findings(&scene, tagged?.iter().map(Tagged::in_force).chain(written.iter().map(InForce::everywhere)))
        }
    }
}

/// What `call` breaks of `rules` alone.
pub fn judge_only(call: &Call, rules: &[Placed]) -> Result<Vec<Finding>, Error> {
    judge::findings(&Scene::new(call), rules.iter().map(InForce::everywhere))
}

/// Notes what a finished `call` means for the rules that want one thing before another. With none, nothing is written.
pub fn record(call: &Call, written: &[Placed], ending: Ending) -> Result<(), Error> {
    let scene = Scene::new(call);
    prior::record(&scene, tagged_rules(&scene)?.iter().map(|tagged| &tagged.placed).chain(written), ending)
}

/// As [`record`], for `rules` alone.
pub fn record_only(call: &Call, rules: &[Placed], ending: Ending) -> Result<(), Error> {
    prior::record(&Scene::new(call), rules.iter(), ending)
}

/// Whether the instructions around `cwd` put any rule in force, or might if they could be read.
pub fn has_tagged_rules(env: &Environment, cwd: &Path) -> bool {
    let call = Call { env, cwd, session: None, trace: &Trace::default() };
    !tagged_rules(&Scene::new(&call)).is_ok_and(|rules| rules.is_empty())
}

struct Tagged {
    placed: Placed,
    is_nested: bool,
}

impl Tagged {
    fn in_force(&self) -> InForce<'_> {
        InForce { placed: &self.placed, is_nested: self.is_nested }
    }
}

fn tagged_rules(scene: &Scene) -> Result<Vec<Tagged>, FindError> {
    let mut finder = Finder::new(scene.call.env.home(), Keep::Tagged);
    finder.add_personal(scene.call.env)?;
    finder.add_upwards(scene.cwd())?;
    let around = finder.sources.len();
    scene.folders().try_for_each(|folder| finder.add_upwards(folder))?;
    let sources = finder.sources.iter().enumerate();
    Ok(sources
        .flat_map(|(index, source)| source.rules().map(move |placed| Tagged { placed, is_nested: index >= around }))
        .collect())
}

/// Whether `call` is a file tool at work on `broken`, which is how an unreadable instruction file gets mended.
fn repairs(call: &Call, broken: &Path) -> bool {
    let is_broken = |path: &Path| crate::paths::resolved(path) == crate::paths::resolved(broken);
    matches!(call.trace.steps.as_slice(), [_, step] if matches!(&step.action, Action::File(file) if is_broken(&file.path)))
}
