//! The policy text that `init` writes.

use std::path::Path;

use super::{Model, PolicyError, PolicyFile, Project, VERGIL_FILE};
use crate::git::{Branch, GitError, Remote, Repository};
use crate::paths;

/// The model that the repository's branches point to, with the reason.
pub fn suggest_model(repository: &Repository) -> Result<(Model, &'static str), GitError> {
    if repository.config()?.has_gitflow() {
        return Ok((Model::Gitflow, "git flow is set up here"));
    }
    if let Ok(Some(PolicyFile { project: Project { branching_model: Some(model), .. }, .. })) =
        PolicyFile::load(&repository.root().join(VERGIL_FILE))
    {
        return Ok((model, "vergil.toml names it"));
    }
    let origin = Remote::origin();
    let has_any = |prefix: &str| -> Result<bool, GitError> {
        let branch = Branch::new(prefix);
        for name in [branch.full(), origin.tracking(&branch)] {
            let found = if prefix.ends_with('/') {
                !repository.ref_names(&name, 1)?.is_empty()
            } else {
                repository.find_ref(&name)?.is_some()
            };
            if found {
                return Ok(true);
            }
        }
        Ok(false)
    };
    Ok(if has_any("promotion/")? {
        (Model::ApplicationPromotion, "there are promotion/ branches")
    } else if has_any("develop")? {
        (Model::Gitflow, "there is a develop branch")
    } else {
        (Model::GithubFlow, "there is no develop branch")
    })
}

/// A short commented `.gitflow-hooks.toml`.
pub fn repository_policy(model: Model) -> String {
    include_str!("../../manifests/repository-policy.toml").replace("{model}", &model.to_string())
}

/// The text of the user's policy file with the repository at `root` added to `unmanaged`.
pub fn with_unmanaged(file: &PolicyFile, root: &Path, home: Option<&Path>) -> Result<String, PolicyError> {
    let broken = |message: String| PolicyError { path: file.path.clone(), line: 1, message };
    let mut document: toml_edit::DocumentMut =
        file.text.parse().map_err(|error: toml_edit::TomlError| broken(error.message().to_owned()))?;
    let key = document.iter().map(|(key, _)| key.to_owned()).find(|key| key.eq_ignore_ascii_case("unmanaged"));
    let list =
        document.entry(key.as_deref().unwrap_or("unmanaged")).or_insert(toml_edit::value(toml_edit::Array::new()));
    list.as_array_mut()
        .ok_or_else(|| broken("`unmanaged` is not a list".to_owned()))?
        .push(paths::abbreviated(root, home));
    let text = document.to_string();
    Ok(if file.text.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text })
}
