//! The audit of a change to rules that people write: `@enforced` directives and `[[rule]]` tables.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::policy::Located;
use super::{Kind, Side, Spot, Weakening};
use crate::environment::CLAUDE_FOLDER;
use crate::limits::{Exceeded, Limit};
use crate::policy::PolicyFile;
use crate::policy::custom::CustomRule;
use crate::{directive, paths};

/// A rule, with where it stands and where it holds.
#[derive(Debug, Clone)]
pub struct WrittenRule {
    pub path: PathBuf,
    line: usize,
    /// It holds in this folder and below.
    pub reach: PathBuf,
    rule: CustomRule,
}

impl WrittenRule {
    /// The `[[rule]]` tables of `file`.
    pub fn in_policy(file: &PolicyFile) -> impl Iterator<Item = Self> {
        file.rules_by_line().map(|(line, rule)| Self {
            path: file.path.clone(),
            line,
            reach: reach_of(&file.path),
            rule: rule.clone(),
        })
    }

    /// The rules of the instruction files `roots` and of all that they import. `read` gives the text of a file.
    pub fn in_markdown<E: From<Exceeded>>(
        roots: impl IntoIterator<Item = PathBuf>,
        home: Option<&Path>,
        read: impl Fn(&Path) -> Result<Option<String>, E>,
    ) -> Result<Vec<Self>, E> {
        let mut waiting: Vec<(PathBuf, PathBuf)> = roots.into_iter().map(|path| (reach_of(&path), path)).collect();
        let (mut seen, mut found, roots) = (HashSet::new(), Vec::new(), waiting.len());
        waiting.reverse();
        while let Some((reach, path)) = waiting.pop() {
            if !seen.insert((reach.clone(), path.clone())) {
                continue;
            }
            let Some(markdown) = read(&path)? else { continue };
            Limit::Imports.admit(seen.len().saturating_sub(roots))?;
            let imports = directive::imports_in(&markdown);
            let imported = imports.iter().map(|word| paths::normalized(&directive::import_path(word, &path, home)));
            waiting.extend(imported.map(|import| (reach.clone(), import)));
            let rules = directive::rules_in(&markdown).into_iter();
            found.extend(rules.map(|(line, rule)| Self { path: path.clone(), line, reach: reach.clone(), rule }));
        }
        Ok(found)
    }

    /// A finding for each of `before` that the rules `after` do not enforce as strictly, and as widely.
    pub fn lost(before: &[Self], after: &[Self]) -> Vec<Located> {
        let mut by_message: HashMap<&str, Vec<&Self>> = HashMap::new();
        for new in after {
            by_message.entry(&new.rule.message).or_default().push(new);
        }
        let is_unchanged = |old: &Self| {
            let mut namesakes = by_message.get(old.rule.message.as_str()).into_iter().flatten();
            namesakes.any(|new| new.reaches(&old.reach) && new.rule == old.rule)
        };
        let mut in_force: HashMap<&Path, Vec<&CustomRule>> = HashMap::new();
        let mut reported = HashSet::new();
        let lost = before.iter().filter(|old| !is_unchanged(old)).filter(|old| {
            let heirs = in_force
                .entry(&old.reach)
                .or_insert_with(|| after.iter().filter(|new| new.reaches(&old.reach)).map(|new| &new.rule).collect());
            !old.rule.is_kept_by(heirs) && reported.insert((&old.path, old.line))
        });
        lost.map(|old| (old.path.clone(), old.weakening())).collect()
    }

    fn reaches(&self, folder: &Path) -> bool {
        folder.starts_with(&self.reach)
    }

    fn weakening(&self) -> Weakening {
        let message = format!("the rule \"{}\" is gone or stops less", self.rule.message);
        Weakening { kind: Kind::RuleWeakened, message, witness: None, side: Side::Before, spot: Spot::Line(self.line) }
    }
}

/// The folder that the rules of a file govern: its own, or the one that holds its `.claude`.
fn reach_of(path: &Path) -> PathBuf {
    let in_claude = |folder: &&Path| {
        folder.ends_with(CLAUDE_FOLDER) && (path.starts_with(folder.join("rules")) || path.parent() == Some(folder))
    };
    path.ancestors().find(in_claude).unwrap_or(path).parent().unwrap_or(path).to_owned()
}
