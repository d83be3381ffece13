//! Sentences about where a policy applies, and what holds in spite of it.

use std::path::Path;

use crate::deny_entries::DenyEntry;
use crate::paths::abbreviated;
use crate::policy::Reason;
use crate::settings;

/// Why a repository is managed, as a clause.
pub fn reason(reason: &Reason, home: Option<&Path>) -> String {
    match reason {
        Reason::File(path) => format!("it has {}", abbreviated(path, home)),
        Reason::GitFlow => "git flow is set up in it".to_owned(),
        Reason::Superproject(root) => format!("it is a submodule of {}", abbreviated(root, home)),
        Reason::User => "it has a remote and you have a policy file".to_owned(),
    }
}

/// The deny entries that Claude Code goes on enforcing, by file. Empty if there are none.
pub fn still_denied(entries: &[DenyEntry]) -> String {
    let of_file = |entries: &[DenyEntry]| {
        let lines: Vec<String> = entries.iter().map(|found| format!("  {}", found.entry)).collect();
        format!("Claude Code still refuses what these deny entries in {} match:\n{}", entries[0].file, lines.join("\n"))
    };
    entries.chunk_by(|a, b| a.file == b.file).map(of_file).collect::<Vec<_>>().join("\n")
}

/// How the user whose policy is at `path` drops those of `entries` that are the manifest's. Empty if none is.
pub fn how_to_skip(entries: &[DenyEntry], path: &str) -> String {
    let ids: Vec<String> = entries.iter().filter_map(|found| settings::id_of_deny_entry(&found.entry)).collect();
    // A repository is most often left alone so that its main branch can be pushed.
    let Some(example) = ids.iter().find(|id| id.ends_with("main")).or(ids.first()) else { return String::new() };
    format!(
        "To drop one in every folder, put its id under [settings] in {path},\n\
         as in `skip = [\"{example}\"]`, and run `gitflow-hooks install` again. `install -nv` lists the ids."
    )
}
