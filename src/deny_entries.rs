//! The deny entries of Claude Code's own settings, which hold whatever a policy says.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use crate::audit::{Permissions, Scope};
use crate::environment::Environment;
use crate::pattern::{Anchors, Call, Effect, RuleList};
use crate::platform::MANAGED_SETTINGS_DIR;
use crate::policy::RuleId;
use crate::settings::{self, Layers};
use crate::{paths, text};

/// A deny entry, and the file that holds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct DenyEntry {
    pub entry: String,
    pub file: String,
}

/// The settings files that the client loads for one project.
#[derive(Debug)]
pub struct DenyEntries(Vec<(Scope, String, Value)>);

impl DenyEntries {
    /// Reads the files for the project at `root`. One that the client would drop holds no entry; `doctor` reports it.
    pub fn load(env: &Environment, root: &Path) -> Self {
        Self::with_managed(env, root, Path::new(MANAGED_SETTINGS_DIR))
    }

    fn with_managed(env: &Environment, root: &Path, managed: &Path) -> Self {
        let mut files = settings::session_files(env, root, root, managed);
        // Entries get quoted, so a cloned link must not lead to somebody else's file.
        files.retain(|(scope, path)| !scope.is_in_repository() || settings::stays_inside(path, root));
        let layers = Layers::read(files);
        let named = layers
            .loaded_files()
            .map(|(scope, path, settings)| (scope, paths::abbreviated(path, env.home()), settings.clone()));
        Self(named.collect())
    }

    /// The entry of each file that stops `command`.
    pub fn matching(&self, command: &str) -> Vec<DenyEntry> {
        let call = Call::command(command);
        let found = |(scope, file, settings): &(Scope, String, Value)| {
            let entry = Permissions::of(settings, *scope).deny.matching(&call)?.to_owned();
            Some(DenyEntry { entry, file: file.clone() })
        };
        self.0.iter().filter_map(found).collect()
    }

    /// The entries about git and gh.
    pub fn about_git(&self) -> Vec<DenyEntry> {
        self.all()
            .filter(|found| {
                ["Bash(git ", "Bash(git:", "Bash(gh ", "Bash(gh:"].iter().any(|start| found.entry.starts_with(start))
            })
            .collect()
    }

    /// The entries that stop what `rule` stops: the manifest's, and wider or narrower ones.
    pub fn backing(&self, rule: RuleId, protected: &[String]) -> Vec<DenyEntry> {
        let covers =
            |wide: &str, narrow: &str| RuleList::new(Effect::Stop, [wide], &Anchors::of_project()).covers(narrow);
        let ours = settings::deny_entries_of(rule, protected);
        let is_alike = |entry: &str| ours.iter().any(|ours| covers(entry, ours) || covers(ours, entry));
        self.all().filter(|found| is_alike(&found.entry)).collect()
    }

    fn all(&self) -> impl Iterator<Item = DenyEntry> {
        self.0.iter().flat_map(|(_, file, settings)| {
            let entries = settings["permissions"]["deny"].as_array().into_iter().flatten().filter_map(Value::as_str);
            entries.map(|entry| DenyEntry { entry: text::printable(entry), file: file.clone() })
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn every_file_that_the_client_loads_counts_once() {
        let scratch = tempfile::tempdir().unwrap();
        let home = paths::resolved(scratch.path());
        let files = [".claude/settings.json", "etc/managed-settings.json", "etc/managed-settings.d/10-company.json"];
        for file in files.map(|file| home.join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, r#"{"permissions": {"deny": ["Bash(git push *)"]}}"#).unwrap();
        }
        let env = Environment::new([("HOME".into(), home.clone().into())], home.clone());
        let found = DenyEntries::with_managed(&env, &home, &home.join("etc")).matching("git push");
        assert_eq!(
            found.into_iter().map(|found| found.file).collect::<Vec<_>>(),
            files.map(|file| format!("~/{file}"))
        );
    }
}
