//! The written rules that bear on one call, from instruction files and policy files.

use std::cell::OnceCell;
use std::path::Path;

use super::scene::{InForce, Scene};
use super::{Call, Ending, Error, judge, prior, written};
use crate::directive::{FindError, Finder, Keep};
use crate::paths;
use crate::policy::custom::{Base, Placed};
use crate::rules::{Finding, Jurisdiction};
use crate::trace::{Action, Trace};

/// The rules for a call and for the replacements that its refusal offers. They are read when the first is judged.
pub struct Rulebook<'a> {
    jurisdiction: &'a Jurisdiction,
    entries: OnceCell<Vec<InForce>>,
}

impl<'a> Rulebook<'a> {
    /// Every rule in force, or else `only` that one.
    pub fn new(jurisdiction: &'a Jurisdiction, only: Option<Placed>) -> Self {
        let entries = only.map(|placed| vec![InForce::everywhere(placed)]);
        Self { jurisdiction, entries: entries.map_or_else(OnceCell::new, OnceCell::from) }
    }

    /// The rules that hold for every call that starts in the folder of `jurisdiction`.
    pub fn around(jurisdiction: &Jurisdiction) -> Result<Vec<Placed>, Error> {
        let env = &jurisdiction.repositories.env;
        let call = Call { env, cwd: &jurisdiction.cwd, session: None, trace: &Trace::default() };
        Ok(read(&Scene::new(&call), jurisdiction)?.into_iter().map(|entry| entry.placed).collect())
    }

    /// What `call` breaks.
    pub fn judge(&self, call: &Call) -> Result<Vec<Finding>, Error> {
        let scene = Scene::new(call);
        judge::findings(&scene, self.entries(&scene)?)
    }

    /// Notes what a finished `call` means for the rules that want one thing first. With none, nothing is written.
    pub fn record(&self, call: &Call, ending: Ending) -> Result<(), Error> {
        let scene = Scene::new(call);
        prior::record(&scene, self.entries(&scene)?.iter().map(|entry| &entry.placed), ending)
    }

    fn entries(&self, scene: &Scene) -> Result<&[InForce], Error> {
        if let Some(entries) = self.entries.get() {
            return Ok(entries);
        }
        let entries = read(scene, self.jurisdiction)?;
        Ok(self.entries.get_or_init(|| entries))
    }
}

fn read(scene: &Scene, jurisdiction: &Jurisdiction) -> Result<Vec<InForce>, Error> {
    let mut entries = match tagged(scene) {
        Err(FindError::Read(error)) if repairs(scene.call, &error.path) => Vec::new(),
        tagged => tagged?,
    };
    for placed in written::rules(scene, jurisdiction)? {
        let is_nested = matches!(&placed.base, Base::Folder(root) if !scene.cwd().starts_with(root));
        entries.push(InForce { placed, is_nested });
    }
    Ok(entries)
}

fn tagged(scene: &Scene) -> Result<Vec<InForce>, FindError> {
    let mut finder = Finder::new(scene.call.env.home(), Keep::Tagged);
    finder.add_personal(scene.call.env)?;
    finder.add_upwards(scene.cwd())?;
    let around = finder.sources.len();
    scene.folders().try_for_each(|folder| finder.add_upwards(folder))?;
    let mut entries = Vec::new();
    for (index, source) in finder.sources.iter().enumerate() {
        entries.extend(source.rules().map(|placed| InForce { placed, is_nested: index >= around }));
    }
    Ok(entries)
}

/// Whether `call` is a file tool at work on `broken`, which is how an unreadable instruction file gets mended.
fn repairs(call: &Call, broken: &Path) -> bool {
    let is_broken = |path: &Path| paths::resolved(path) == paths::resolved(broken);
    matches!(call.trace.steps.as_slice(), [_, step] if matches!(&step.action, Action::File(file) if is_broken(&file.path)))
}
