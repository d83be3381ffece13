//! The settings that a session would load now.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::sources::session_files;
use crate::audit::{Document, Scope};
use crate::environment::Environment;
use crate::git::Repository;
use crate::platform::MANAGED_SETTINGS_DIR;
use crate::text;

/// Settings files, from the weakest to the strongest. What cannot be found or read protects nothing.
#[derive(Debug)]
pub struct Layers(Vec<Layer>);

#[derive(Debug)]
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
        let root = repository.as_ref().map_or(project, Repository::root);
        Self::read(session_files(env, project, root, Path::new(MANAGED_SETTINGS_DIR)))
    }

    pub fn read(files: impl IntoIterator<Item = (Scope, PathBuf)>) -> Self {
        Self(files.into_iter().map(|(scope, file)| Layer { scope, settings: load(&file), file }).collect())
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|layer| layer.file.as_path())
    }

    pub fn loaded(&self) -> impl Iterator<Item = (Scope, &Value)> {
        self.loaded_files().map(|(scope, _, settings)| (scope, settings))
    }

    /// As [`Self::loaded`], each with its file.
    pub fn loaded_files(&self) -> impl Iterator<Item = (Scope, &Path, &Value)> {
        self.0.iter().filter_map(|layer| Some((layer.scope, layer.file.as_path(), layer.settings.as_ref()?)))
    }
}

fn load(file: &Path) -> Option<Value> {
    let Ok(Some(bytes)) = text::read_bytes(file) else { return None };
    let Ok(document) = Document::parse(&bytes) else { return None };
    document.fatal_value().is_none().then_some(document.value)
}
