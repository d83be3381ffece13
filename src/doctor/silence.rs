//! Settings and variables that keep our hooks from working.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::diagnosis::Check;
use super::layers::Layer;
use crate::audit::{self, Conflict, Scope, Spot};
use crate::environment::{Environment, PROGRAM};
use crate::{paths, platform};

const PATH: &str = "/env/PATH";
/// The managed settings that drop what other scopes hold.
const LOCKS: [&str; 3] =
    ["/allowManagedHooksOnly", "/allowManagedPermissionRulesOnly", "/strictPluginOnlyCustomization"];

/// Everything in `layers`, and in the variables that the client would inherit, that silences or disarms hooks.
pub fn checks(layers: &[Layer], env: &Environment) -> Vec<Check> {
    let variables = env.vars().filter_map(|(name, value)| Some((name.to_str()?.to_owned(), json!(value.to_str()?))));
    let inherited = json!({"env": variables.collect::<Map<_, _>>()});
    let values: Vec<(Scope, &Value)> = [(Scope::User, &inherited)]
        .into_iter()
        .chain(layers.iter().map(|layer| (layer.scope, layer.value())))
        .collect();
    let is_managed = layers.iter().any(|layer| layer.scope == Scope::Managed && layer.guard().is_some());
    let conflicts = audit::conflicts(&values).into_iter().filter_map(|Conflict { layer, weakening }| {
        let pointer = match &weakening.spot {
            Spot::Pointer(pointer) => pointer.as_str(),
            Spot::Span(_) | Spot::Line(_) => "",
        };
        match layer.checked_sub(1).map(|index| &layers[index]) {
            Some(_) if is_managed && LOCKS.contains(&pointer) => None,
            Some(layer) if LOCKS.contains(&pointer) => {
                Some(Check::fault(format!("{}: {weakening}", layer.place(pointer)), layer.reinstall()))
            }
            Some(layer) => Some(Check::fault(format!("{}: {weakening}", layer.place(pointer)), "remove it")),
            None => {
                let variable = pointer.rsplit('/').next().unwrap_or_default();
                Some(Check::fault(format!("in this shell, {weakening}"), format!("run `unset {variable}`")))
            }
        }
    });
    conflicts.chain(hidden_program(layers, env)).collect()
}

/// The PATH that hooks get from the user's own settings, if those set one.
pub fn trusted_path(layers: &[Layer]) -> Option<&str> {
    layers.iter().rev().filter(|layer| !layer.scope.is_in_repository()).find_map(path_of)
}

/// The file that a shell with this `path` would run for `name`.
pub fn which(name: &str, path: Option<&OsStr>, env: &Environment) -> Option<PathBuf> {
    let folders = std::env::split_paths(path?).map(|folder| env.cwd().unwrap_or(Path::new("/")).join(folder));
    folders
        .map(|folder| folder.join(name))
        .find(|file| platform::is_executable(file))
        .map(|file| paths::resolved(&file))
}

/// A repository's PATH that changes what the hooks run. It is only looked at: to try it would run its programs.
fn hidden_program(layers: &[Layer], env: &Environment) -> Option<Check> {
    let (layer, path) = layers.iter().rev().find_map(|layer| Some((layer, path_of(layer)?)))?;
    let is_changed = |name: &&str| which(name, Some(path.as_ref()), env) != which(name, env.var("PATH"), env);
    let name = [PROGRAM, "git"].into_iter().find(is_changed).filter(|_| layer.scope.is_in_repository())?;
    Some(Check::fault(format!("{}: `env.PATH` hides your `{name}` from the hooks", layer.place(PATH)), "remove it"))
}

fn path_of(layer: &Layer) -> Option<&str> {
    layer.value().pointer(PATH)?.as_str()
}
