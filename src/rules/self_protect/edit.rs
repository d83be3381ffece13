//! The weakening audit of a settings or policy file that a step rewrites.

use std::error::Error;
use std::path::Path;

use serde_json::Value;

use super::disk::Disk;
use super::target::Owner;
use crate::audit::policy::{self, PolicyFiles, Surroundings};
use crate::audit::{self, Document, Scope, Weakening, WrittenRule};
use crate::environment::Environment;
use crate::git::Repository;
use crate::policy::{Policy, PolicyFile, REPOSITORY_FILE, VERGIL_FILE};
use crate::settings::Layers;
use crate::{paths, text};

/// What is weakened, or why that cannot be told.
pub type Audit = Result<Vec<Weakening>, Box<dyn Error>>;

/// One file on its way from `before` to `after`.
pub struct Edit<'a> {
    pub path: &'a Path,
    pub before: Disk,
    pub after: &'a Disk,
    pub env: &'a Environment,
}

impl Edit<'_> {
    pub fn settings(&self, scope: Scope) -> Audit {
        let parse = |disk: &Disk| Ok::<_, text::ReadError>(Document::parse(&disk.read(self.path)?.unwrap_or_default()));
        let (old, new) = (parse(&self.before)?, parse(self.after)?);
        let found = audit::file_weakenings(&old, &new, scope).map_err(Clone::clone)?;
        Ok(match (&new, self.path.ancestors().nth(2)) {
            (Ok(new), Some(project)) if found.is_empty() && scope.is_in_repository() => {
                let old = old.as_ref().map_or(&Value::Null, |old| &old.value);
                new_conflicts(&Layers::of(project, self.env), scope, old, &new.value)
            }
            (_, _) => found,
        })
    }

    pub fn policy(&self, owner: &Owner) -> Audit {
        let load = |disk: &Disk, path: &Path| {
            let text = disk.read(path)?.map(String::from_utf8).transpose()?;
            Ok::<_, Box<dyn Error>>(text.map(|text| PolicyFile::parse(path, &text)).transpose()?)
        };
        let (old, new, mut found) = match owner {
            Owner::User => {
                let (old, new) = (load(&self.before, self.path)?, load(self.after, self.path)?);
                (old.clone(), new.clone(), policy::user_weakenings(old, new))
            }
            Owner::Repository(root) => {
                let Some(repository) = Repository::at(&paths::resolved(root), self.env)? else { return Ok(Vec::new()) };
                // This also refuses a link that leads outside, before anything is quoted from it.
                let managed = Policy::load(&repository)?.is_some();
                let files = |disk| {
                    let (own, vergil) =
                        (load(disk, &root.join(REPOSITORY_FILE))?, load(disk, &root.join(VERGIL_FILE))?);
                    Ok::<_, Box<dyn Error>>(PolicyFiles { own, vergil })
                };
                let (old, new) = (files(&self.before)?, files(self.after)?);
                let found = policy::repository_weakenings(&old, &new, &Surroundings::of(&repository, managed)?);
                (old.own, new.own, found)
            }
        };
        let [old, new] = [old, new].map(|file| file.iter().flat_map(WrittenRule::in_policy).collect::<Vec<_>>());
        found.extend(WrittenRule::lost(&old, &new));
        Ok(found.into_iter().map(|(_, weakening)| weakening).collect())
    }
}

/// What the `new` settings of `scope` do to the hooks of weaker scopes, and the `old` ones did not.
fn new_conflicts(layers: &Layers, scope: Scope, old: &Value, new: &Value) -> Vec<Weakening> {
    let conflicts = |own| {
        let stack: Vec<_> = layers.loaded().filter(|(other, _)| *other < scope).chain([(scope, own)]).collect();
        audit::conflicts(&stack).into_iter().map(|conflict| conflict.weakening)
    };
    let known: Vec<String> = conflicts(old).map(|weakening| weakening.message).collect();
    conflicts(new).filter(|weakening| !known.contains(&weakening.message)).collect()
}
