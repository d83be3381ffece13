//! Whether a running session may load settings that changed under it.

use std::path::Path;

use serde_json::Value;

use crate::audit::{self, Conflict, Document, Scope};
use crate::environment::Environment;
use crate::git::Repository;
use crate::settings::{self, Selection};
use crate::{paths, text};

/// Where the hook that judges tool calls is registered.
const GUARD: &str = "/hooks/PreToolUse";

/// The answer to a `ConfigChange` event.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reload {
    Load,
    /// Keep the old settings, for this reason.
    Keep(String),
}

/// Lets the changed settings load unless the guard would no longer hold under them, and we did not write them.
pub fn config_change(source: &str, file_path: Option<&Path>, cwd: &Path, env: &Environment) -> Reload {
    let scope = match source {
        "user_settings" => Scope::User,
        "project_settings" => Scope::Project,
        "local_settings" => Scope::Local,
        // Managed settings cannot be held back, and skills hold none of ours.
        _ => return Reload::Load,
    };
    let project = env.project_dir().unwrap_or_else(|| cwd.to_owned());
    let changed = file_path.map(|path| cwd.join(path)).or_else(|| settings::file_of(scope, env, Some(&project)));
    let is_our_doing = |file: &Path| {
        text::read_bytes(file).is_ok_and(|bytes| settings::wrote(env, file, bytes.as_deref()).is_ok_and(|wrote| wrote))
    };
    match changed.zip(harm(&layers(&project, env))) {
        Some((file, harm)) if !is_our_doing(&file) => {
            let name = paths::abbreviated(&file, env.home());
            Reload::Keep(format!("After the change to {name}, {harm}. This session keeps its old settings."))
        }
        Some(_) | None => Reload::Load,
    }
}

/// The settings that a session started in `project` would load now, from the weakest to the strongest.
pub(super) fn layers(project: &Path, env: &Environment) -> Vec<(Scope, Value)> {
    // What cannot be found or read protects nothing.
    let repository = Repository::discover(project, env).unwrap_or_default();
    let mut files = settings::own_files(env, project, repository.as_ref().map_or(project, Repository::root));
    files.extend(settings::file_of(Scope::Managed, env, None).map(|file| (Scope::Managed, file)));
    let loaded = files.into_iter().filter_map(|(scope, file)| {
        let Ok(Some(bytes)) = text::read_bytes(&file) else { return None };
        let Ok(document) = Document::parse(&bytes) else { return None };
        document.fatal_value().is_none().then_some((scope, document.value))
    });
    loaded.collect()
}

fn harm(layers: &[(Scope, Value)]) -> Option<String> {
    let runs_guard = |(scope, settings): &(Scope, Value)| {
        Selection::new(*scope, None).is_ok_and(|wanted| wanted.gaps(settings).iter().all(|gap| gap.pointer != GUARD))
    };
    if !layers.iter().any(runs_guard) {
        return Some("no settings file would run the guard on every tool call".to_owned());
    }
    let layers: Vec<(Scope, &Value)> = layers.iter().map(|(scope, settings)| (*scope, settings)).collect();
    // Another tool's hook is that tool's affair.
    let ours = audit::conflicts(&layers).into_iter().find(Conflict::affects_ours)?;
    Some(ours.weakening.message)
}
