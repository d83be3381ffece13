//! The deny entries of Claude Code's own settings, which hold whatever a policy says.

use std::path::Path;

use serde::Serialize;

use crate::audit::{Document, Permissions, Scope};
use crate::environment::Environment;
use crate::pattern::{Anchors, Call, Effect, RuleList};
use crate::policy::RuleId;
use crate::{paths, settings, text};

/// A deny entry, and the file that holds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct DenyEntry {
    pub entry: String,
    pub file: String,
}

/// The settings files that the client loads for one project.
#[derive(Debug)]
pub struct DenyEntries(Vec<(Scope, String, Document)>);

impl DenyEntries {
    /// Reads the files for the project at `root`. One that the client would drop holds no entry; `doctor` reports it.
    pub fn load(env: &Environment, root: &Path) -> Self {
        let loaded = |scope| {
            let path = settings::file_of(scope, env, Some(root))?;
            let is_foreign = Scope::is_in_repository(scope) && !settings::stays_inside(&path, root);
            let bytes = text::read_bytes(&path).unwrap_or_default().filter(|_| !is_foreign)?;
            let document = Document::parse(&bytes).into_iter().find(|document| document.fatal_value().is_none())?;
            Some((scope, paths::abbreviated(&path, env.home()), document))
        };
        Self([Scope::User, Scope::Project, Scope::Local, Scope::Managed].into_iter().filter_map(loaded).collect())
    }

    /// The entry of each file that stops `command`.
    pub fn matching(&self, command: &str) -> Vec<DenyEntry> {
        let call = Call::command(command);
        let found = |(scope, file, document): &(Scope, String, Document)| {
            let entry = Permissions::of(&document.value, *scope).deny.matching(&call)?.to_owned();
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
        self.0.iter().flat_map(|(_, file, document)| {
            let entries = document.value["permissions"]["deny"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(serde_json::Value::as_str);
            entries.map(|entry| DenyEntry { entry: text::printable(entry), file: file.clone() })
        })
    }
}
