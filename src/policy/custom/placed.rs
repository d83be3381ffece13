//! A rule in force: where it was written, and where its paths start.

use std::path::{Path, PathBuf};

use super::CustomRule;
use crate::environment::Environment;
use crate::paths;
use crate::policy::{Origin, PolicyError, PolicyFile};

/// The folder that a rule's paths start from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Base {
    /// A project's rule.
    Folder(PathBuf),
    /// The user's or the machine's rule, whose paths start at whichever project the call is in.
    Anywhere,
}

/// A rule with its place.
#[derive(Debug, Clone, PartialEq)]
pub struct Placed {
    pub rule: CustomRule,
    pub origin: Origin,
    pub base: Base,
}

impl Placed {
    /// The `[[rule]]`s of a policy file.
    pub fn all_of(file: &PolicyFile, base: &Base) -> Vec<Self> {
        let placed = file.rules_by_line().map(|(line, rule)| Self {
            rule: rule.clone(),
            origin: Origin::File { path: file.path.clone(), line },
            base: base.clone(),
        });
        placed.collect()
    }

    /// The rule that a per-rule script hands over: one `[[rule]]` table, perhaps under a `# file:line` comment.
    pub fn from_script(toml: &str, env: &Environment, cwd: &Path) -> Result<Self, PolicyError> {
        let folder = paths::resolved(env.project_dir().as_deref().unwrap_or(cwd));
        let file = PolicyFile::parse(Path::new("--rule"), toml)?;
        let Ok([mut placed]) = <[Self; 1]>::try_from(Self::all_of(&file, &Base::Folder(folder.clone()))) else {
            return Err(PolicyError { path: file.path, line: 1, message: "give exactly one [[rule]]".to_owned() });
        };
        let comment = toml.lines().find_map(|line| line.strip_prefix("# ")?.rsplit_once(':'));
        if let Some((path, Ok(line))) = comment.map(|(path, line)| (path, line.parse())) {
            placed.origin = Origin::File { path: folder.join(path), line };
        }
        Ok(placed)
    }
}
