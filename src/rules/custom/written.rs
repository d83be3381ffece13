//! The `[[rule]]`s of the policy files that bear on a call.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use super::scene::Scene;
use crate::policy::custom::{Base, Placed};
use crate::policy::{LayerError, PolicyError, PolicyFile};
use crate::rules::Jurisdiction;
use crate::trace::{Access, Action, Step};
use crate::{paths, text};

/// The user's rules, then those of each repository that the call starts in or reaches into.
pub fn rules(scene: &Scene, jurisdiction: &Jurisdiction) -> Result<Vec<Placed>, LayerError> {
    let mut rules = of_file(scene, jurisdiction.user().clone(), &Base::Anywhere)?;
    let here = jurisdiction.repositories.around(scene.call.cwd)?;
    let is_here = |folder: &Path| here.as_ref().is_some_and(|repository| folder.starts_with(repository.root()));
    let elsewhere: BTreeSet<&Path> =
        scene.folders().filter(|folder| !is_here(folder) && !paths::has_gap(folder)).collect();
    let mut seen = BTreeSet::new();
    for found in
        [Ok(here.clone())].into_iter().chain(elsewhere.iter().map(|folder| jurisdiction.repositories.around(folder)))
    {
        if let Some(repository) = found?.filter(|repository| seen.insert(repository.root().to_owned())) {
            let base = Base::Folder(repository.root().to_owned());
            rules.append(&mut of_file(scene, jurisdiction.own_file(&repository), &base)?);
        }
    }
    Ok(rules)
}

fn of_file(
    scene: &Scene,
    file: Result<Option<Rc<PolicyFile>>, PolicyError>,
    base: &Base,
) -> Result<Vec<Placed>, PolicyError> {
    match file {
        Ok(file) => Ok(file.map(|file| Placed::all_of(&file, base)).unwrap_or_default()),
        Err(error) if could_govern(scene, &error.path) => Err(error),
        Err(_) => Ok(Vec::new()),
    }
}

/// Whether rules in the `broken` file could be about this call. Reading, and mending that file, are left open.
fn could_govern(scene: &Scene, broken: &Path) -> bool {
    let Ok(Some(bytes)) = text::read_bytes(broken) else { return false };
    let text = String::from_utf8_lossy(&bytes).replace([' ', '\t', '\0'], "").to_lowercase();
    let has_rules = text.lines().any(|line| line.trim_start_matches(['[', '\u{feff}']).starts_with("rule]"));
    let broken = paths::resolved(broken);
    let is_governed = |(index, step): (usize, &Step)| match &step.action {
        Action::Tool(name) => {
            name.starts_with("mcp__") || name != "Bash" && text.contains(&format!("\"{}\"", name.to_lowercase()))
        }
        // The built-in rules refuse what git would change.
        Action::Run(command) => !command.is_inert() && command.name() != "git",
        Action::File(file) => file.access != Access::Read && !scene.names(index).contains(&broken),
        Action::Git(_) | Action::Forge(_) | Action::Unreadable(_) => false,
    };
    has_rules && scene.steps().iter().enumerate().any(is_governed)
}
