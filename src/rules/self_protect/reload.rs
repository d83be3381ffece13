//! Whether a running session may load settings that changed under it.

use std::path::Path;

use serde_json::Value;

use crate::audit::{self, Conflict, Handler, Scope, Spot};
use crate::environment::{CLAUDE_FOLDER, Environment};
use crate::settings::{self, Layers, Selection};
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
    match changed.zip(harm(&Layers::of(&project, env), env)) {
        Some((file, harm)) if !is_our_doing(&file) => {
            let name = paths::abbreviated(&file, env.home());
            Reload::Keep(format!("After the change to {name}, {harm}. This session keeps its old settings."))
        }
        Some(_) | None => Reload::Load,
    }
}

/// How `layers` would leave a session without the guard.
fn harm(layers: &Layers, env: &Environment) -> Option<String> {
    if !layers.loaded().any(runs_guard) && !runs_from_elsewhere(layers, env) {
        return Some("no settings file would run the guard on every tool call".to_owned());
    }
    // Managed settings load whatever we answer, and another tool's hook is that tool's affair.
    let loaded: Vec<(Scope, &Value)> = layers.loaded().filter(|(scope, _)| *scope != Scope::Managed).collect();
    let mut ours = audit::conflicts(&loaded).into_iter().filter(Conflict::affects_ours);
    Some(ours.find(|conflict| !is_survived(conflict, loaded[conflict.layer].1, env))?.weakening.message)
}

fn runs_guard((scope, settings): (Scope, &Value)) -> bool {
    Selection::new(scope, None).is_ok_and(|wanted| wanted.gaps(settings).iter().all(|gap| gap.pointer != GUARD))
        || Handler::all(settings).iter().any(Handler::is_plain_guard)
}

/// Whether this session has its guard from a plugin, or from a file that it was given with `--settings`.
fn runs_from_elsewhere(layers: &Layers, env: &Environment) -> bool {
    if env.var("CLAUDE_PLUGIN_ROOT").is_some() {
        return true;
    }
    let installed = settings::installed_files(env).unwrap_or_default();
    let usual: Vec<_> = layers.files().map(paths::resolved).collect();
    if installed.iter().any(|(_, file)| usual.contains(&paths::resolved(file))) {
        return false;
    }
    // The files of other projects say nothing about this session.
    let named = installed.into_iter().filter(|(scope, file)| !(scope.is_in_repository() && is_in_claude_folder(file)));
    Layers::read(named).loaded().any(runs_guard)
}

fn is_in_claude_folder(file: &Path) -> bool {
    file.parent().is_some_and(|folder| folder.ends_with(CLAUDE_FOLDER))
}

/// Whether `conflict` is a variable that this very hook runs under, such as a shell prefix that only logs.
fn is_survived(conflict: &Conflict, settings: &Value, env: &Environment) -> bool {
    let Spot::Pointer(pointer) = &conflict.weakening.spot else { return false };
    let in_force = pointer.strip_prefix("/env/").and_then(|name| env.var(name)?.to_str());
    in_force.is_some_and(|value| settings.pointer(pointer).is_some_and(|written| written == value))
}
