//! Verifies that protection is in force, by reading every scope and then running our hooks.
//!
//! Only commands that we wrote are run, and of a repository's only those that reach the user's own program.

mod client;
mod coverage;
mod diagnosis;
mod directives;
mod layers;
mod silence;
mod smoke;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use self::client::Client;
pub use self::diagnosis::{Check, Diagnosis, Health};
use self::layers::Layer;
use self::smoke::Trial;
use crate::audit::Scope;
use crate::environment::Environment;
use crate::git::{GitError, Repository};
use crate::paths;
use crate::settings::{self, Target};

/// The examination itself could not be made.
#[derive(Debug, thiserror::Error)]
pub enum DoctorError {
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("cannot list the managed settings: {0}")]
    Managed(io::Error),
    #[error("cannot try the hooks: {0}")]
    Trial(#[from] io::Error),
}

#[derive(Debug, Clone, Copy)]
pub struct Doctor<'a> {
    pub env: &'a Environment,
    /// This program.
    pub program: &'a Path,
}

/// What trying the hooks showed.
#[derive(Default)]
struct Tried<'a> {
    /// What is wrong with the shim and the program.
    setup: Vec<Check>,
    /// How the hooks behaved.
    probes: Vec<Check>,
    /// Hooks that behaved well, through which more can be tried.
    working: Option<Trial<'a>>,
}

impl Doctor<'_> {
    /// Examines what a session started in the working directory would get, with the managed settings in `managed`.
    pub fn examine(&self, managed: &Path) -> Result<Diagnosis, DoctorError> {
        let folder = self.cwd();
        let repository = Repository::discover(&folder, self.env)?;
        let root = repository.as_ref().map_or(&*folder, Repository::root);
        let mut files = settings::own_files(self.env, &folder, root);
        files.extend(settings::managed_files(&folder.join(managed)).map_err(DoctorError::Managed)?);
        let (layers, mut checks) = self.read(files, root);
        let installed: Vec<&Layer> = layers.iter().filter(|layer| !layer.hooks.is_empty()).collect();
        checks.extend(installed.iter().flat_map(|layer| coverage::manifest(layer, self.env)));
        match (coverage::unloaded(&folder, root, self.env), installed.is_empty()) {
            (Some(problem), true) => checks.push(problem),
            (Some(problem), false) => checks.push(problem.softened()),
            (None, true) => {
                checks.push(Check::fault("No settings file registers the guard", "run `gitflow-hooks install`"));
            }
            (None, false) => {}
        }
        checks.extend(silence::checks(&layers, self.env));
        checks.extend(repository.as_ref().map(coverage::repository));
        let client = Client::new(self.env, &folder, silence::trusted_path(&layers))?;
        let Tried { setup, probes, working } = self.try_hooks(&client, &installed, &folder)?;
        checks.extend(setup.into_iter().chain(probes));
        checks.extend(directives::checks(self.env, &folder, working.as_ref())?);
        // A broken policy file is met on more than one path.
        let mut seen = HashSet::new();
        checks.retain(|check| seen.insert(check.message.clone()));
        Ok(Diagnosis { checks })
    }

    /// Tries what has just been installed into `target`. Only a hook that misbehaves is the install's own fault.
    pub fn smoke_test(&self, target: &Target) -> Result<Diagnosis, DoctorError> {
        let folder = target.root().map_or_else(|| self.cwd(), Path::to_owned);
        let mut files = settings::own_files(self.env, &folder, &folder);
        files.retain(|(scope, _)| *scope != target.scope);
        files.push((target.scope, target.file.clone()));
        files.sort_by_key(|(scope, _)| *scope);
        let (layers, mut checks) = self.read(files, &folder);
        checks.extend(silence::checks(&layers, self.env));
        let installed: Vec<&Layer> = layers.iter().filter(|layer| layer.scope == target.scope).collect();
        let client = Client::new(self.env, &folder, silence::trusted_path(&layers))?;
        let Tried { setup, probes, .. } = self.try_hooks(&client, &installed, &folder)?;
        Ok(Diagnosis { checks: checks.into_iter().chain(setup).map(Check::softened).chain(probes).collect() })
    }

    fn cwd(&self) -> PathBuf {
        paths::resolved(self.env.cwd().unwrap_or(Path::new("/")))
    }

    /// The `files` that the client loads, and what is wrong with the others.
    fn read(&self, files: Vec<(Scope, PathBuf)>, root: &Path) -> (Vec<Layer>, Vec<Check>) {
        let (mut layers, mut problems) = (Vec::new(), Vec::new());
        for (scope, path) in files {
            match Layer::read(scope, path, root, self.env) {
                Ok(layer) => layers.extend(layer),
                Err(problem) => problems.push(problem),
            }
        }
        (layers, problems)
    }

    /// Runs the hooks of the `installed` layers, for a session started in `project`.
    fn try_hooks<'a>(
        &'a self,
        client: &'a Client,
        installed: &[&'a Layer],
        project: &'a Path,
    ) -> Result<Tried<'a>, DoctorError> {
        let mut tried = Tried::default();
        for &layer in installed {
            let Some(guard) = layer.guard() else { continue };
            let trial = Trial { client, layer, guard, env: self.env, project, program: self.program };
            let shim_faults = trial.shim_faults();
            let has_foreign_shim = layer.scope.is_in_repository() && !shim_faults.is_empty();
            tried.setup.extend(shim_faults);
            if trial.names_foreign_program() {
                let message =
                    format!("the hooks in {} name another program than this one, and were not run", layer.name);
                tried.setup.push(Check::fault(message, layer.reinstall()));
            } else if !has_foreign_shim {
                let (program_fault, probe) = (trial.program_fault()?, trial.probe()?);
                if program_fault.is_none() && probe.health == Health::Good {
                    tried.working = Some(trial);
                }
                tried.setup.extend(program_fault);
                tried.probes.push(probe);
            }
        }
        Ok(tried)
    }
}
