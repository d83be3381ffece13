//! The weakening audit of a settings or policy file that a step rewrites.

use std::error::Error;
use std::path::Path;

use serde_json::Value;

use super::disk::Disk;
use super::reload;
use super::target::Owner;
use crate::audit::policy::{self, PolicyFiles, Surroundings};
use crate::audit::{self, Document, Scope, Weakening, WrittenRule};
use crate::environment::Environment;
use crate::git::Repository;
use crate::policy::{Policy, PolicyFile, REPOSITORY_FILE, VERGIL_FILE};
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
        let mut found = audit::file_weakenings(&old, &new, scope).map_err(Clone::clone)?;
        if let (Ok(new), Some(project)) =
            (&new, self.path.ancestors().nth(2).filter(|_| scope.is_in_repository() && found.is_empty()))
        {
            let old = old.as_ref().map_or(&Value::Null, |old| &old.value);
            let layers = reload::layers(project, self.env);
            let conflicts = |own| {
                let weaker =
                    layers.iter().filter(|(other, _)| *other < scope).map(|(other, settings)| (*other, settings));
                audit::conflicts(&weaker.chain([(scope, own)]).collect::<Vec<_>>()).into_iter().map(|it| it.weakening)
            };
            let known: Vec<String> = conflicts(old).map(|weakening| weakening.message).collect();
            found.extend(conflicts(&new.value).filter(|weakening| !known.contains(&weakening.message)));
        }
        Ok(found)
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
