//! The settings that a session would load now.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::audit::{Document, Scope};
use crate::environment::Environment;
use crate::git::Repository;
use crate::platform::MANAGED_SETTINGS_DIR;
use crate::{settings, text};

/// Settings files, from the weakest to the strongest. What cannot be found or read protects nothing.
pub struct Layers(Vec<Layer>);

struct Layer {
    scope: Scope,
    file: PathBuf,
    /// `None` if the file is missing, or the client ignores it.
    settings: Option<Value>,
}

impl Layers {
    /// Those of a session that started in `project`.
    pub fn of(project: &Path, env: &Environment) -> Self {
        let repository = Repository::discover(project, env).unwrap_or_default();
        let own = settings::own_files(env, project, repository.as_ref().map_or(project, Repository::root));
        Self::read(own.into_iter().chain(settings::managed_files(Path::new(MANAGED_SETTINGS_DIR)).unwrap_or_default()))
    }

    pub fn read(files: impl IntoIterator<Item = (Scope, PathBuf)>) -> Self {
        Self(files.into_iter().map(|(scope, file)| Layer { scope, settings: load(&file), file }).collect())
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|layer| layer.file.as_path())
    }

    pub fn loaded(&self) -> impl Iterator<Item = (Scope, &Value)> {
        self.0.iter().filter_map(|layer| Some((layer.scope, layer.settings.as_ref()?)))
    }
}

fn load(file: &Path) -> Option<Value> {
    let Ok(Some(bytes)) = text::read_bytes(file) else { return None };
    let Ok(document) = Document::parse(&bytes) else { return None };
    document.fatal_value().is_none().then_some(document.value)
}
