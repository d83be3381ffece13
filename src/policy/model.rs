//! Branching models.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::RuleId;
use crate::git::{Branch, Config};
use crate::shell::Word;

/// The issue number in a suggested name.
pub const SOME_ISSUE: u32 = 123;

/// A branching model: which branch names work may have.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
    strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Model {
    DocsSingleBranch,
    ApplicationPromotion,
    LibraryRelease,
    #[serde(alias = "git-flow")]
    Gitflow,
    GithubFlow,
}

/// A model's row in `manifests/models.toml`.
struct Row {
    prefixes: Option<&'static [BranchKind]>,
    issue_number: bool,
}

include!(concat!(env!("OUT_DIR"), "/models.rs"));

/// What a branch is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum BranchKind {
    Feature,
    Bugfix,
    Hotfix,
    Chore,
    Release,
    Promotion,
    Support,
}

impl BranchKind {
    const WORK: [Self; 4] = [Self::Feature, Self::Bugfix, Self::Hotfix, Self::Chore];
}

/// The names that a repository's branches may have.
#[derive(Debug, Clone)]
pub struct Naming {
    pub model: Model,
    /// The allowed prefixes, each with its separator; `None` allows any name.
    pub prefixes: Option<Vec<String>>,
    /// The prefixes of branches that hold one issue's work.
    work_prefixes: Vec<String>,
    pub needs_issue_number: bool,
}

impl Naming {
    /// The names that `model` allows, with the prefixes that `git flow init` chose.
    pub fn new(model: Model, issue_number: Option<bool>, config: &Config) -> Self {
        let row = row(model);
        let prefix = |kind: BranchKind| {
            let renamed = if model == Model::Gitflow { config.gitflow_prefix(&kind.to_string()) } else { None };
            renamed.map_or_else(|| format!("{kind}/"), str::to_owned)
        };
        Self {
            model,
            prefixes: row.prefixes.map(|kinds| kinds.iter().copied().map(prefix).collect()),
            work_prefixes: BranchKind::WORK.map(prefix).into(),
            needs_issue_number: issue_number.unwrap_or(row.issue_number),
        }
    }

    /// Whether the model allows the prefix of `branch`, or might once all of it is known.
    pub fn allows_prefix(&self, branch: &Branch) -> bool {
        let known = branch.word().prefix();
        let open_ended = branch.word().known().is_none();
        let fits = |prefix: &String| known.starts_with(prefix) || open_ended && prefix.starts_with(known);
        self.prefixes.as_ref().is_none_or(|prefixes| prefixes.iter().any(fits))
    }

    /// The prefix of a work branch, and the rest of its name.
    pub fn split_work<'a>(&self, branch: &'a Branch) -> Option<(&'a str, &'a str)> {
        let prefix = self.work_prefixes.iter().find(|prefix| branch.as_str().starts_with(*prefix))?;
        Some(branch.as_str().split_at(prefix.len()))
    }

    /// Whether `branch` is a work branch that should be named `<prefix>/<digits>-<slug>` and is not.
    pub fn lacks_issue_number(&self, branch: &Branch) -> bool {
        let Some((_, rest)) = self.split_work(branch).filter(|_| self.needs_issue_number) else { return false };
        let (number, slug) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let is_slug = |slug: &str| !slug.is_empty() && slug.chars().all(|c| is_slug_char(c) || Word::is_gap(c));
        let is_shaped = !number.is_empty() && slug.strip_prefix('-').is_some_and(is_slug);
        !is_shaped && !slug.starts_with(Word::is_gap)
    }

    /// The first naming rule that `branch` breaks among those that are `in_force`, and how.
    pub fn fault(&self, branch: &Branch, in_force: impl Fn(RuleId) -> bool) -> Option<(RuleId, String)> {
        if !self.allows_prefix(branch) && in_force(RuleId::BranchPrefix) {
            let allowed = self.prefixes.as_deref().unwrap_or_default().join(", ");
            return Some((
                RuleId::BranchPrefix,
                format!("{branch} does not start with a prefix that {} allows: {allowed}.", self.model),
            ));
        }
        let shape = "<prefix>/<issue number>-<slug>, as in feature/42-add-caching";
        (self.lacks_issue_number(branch) && in_force(RuleId::IssueNumber))
            .then(|| (RuleId::IssueNumber, format!("{branch} is not shaped {shape}.")))
    }

    /// An allowed name that is as close to `branch` as can be, with a stand-in issue number if it needs one.
    pub fn suggest(&self, branch: Option<&Branch>) -> Branch {
        let name = branch.and_then(|branch| branch.word().known()).unwrap_or_default().to_ascii_lowercase();
        let (written, rest) = name.rsplit_once('/').unwrap_or(("", &name));
        let allowed = |prefix: &&String| self.allows_prefix(&Branch::new(prefix.as_str()));
        let is_upkeep =
            matches!(written, "docs" | "doc" | "ci" | "test" | "tests" | "refactor" | "build" | "deps" | "style");
        let written = if is_upkeep { "chore" } else { written };
        let akin = |prefix: &&String| !written.is_empty() && prefix.contains(written);
        let prefix = self.work_prefixes.iter().filter(allowed).find(akin).unwrap_or(&self.work_prefixes[0]);
        let slug: String = rest.chars().map(|c| if is_slug_char(c) { c } else { '-' }).collect();
        let slug = Some(slug.trim_matches(['-', '.'])).filter(|slug| !slug.is_empty()).unwrap_or("short-name");
        let plain = Branch::new(format!("{prefix}{slug}"));
        if self.lacks_issue_number(&plain) { Branch::new(format!("{prefix}{SOME_ISSUE}-{slug}")) } else { plain }
    }
}

fn is_slug_char(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit() || c == '.' || c == '-'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggested_name_is_allowed_by_every_model() {
        for model in <Model as clap::ValueEnum>::value_variants() {
            let naming = Naming::new(*model, None, &Config::default());
            for name in ["fix/Typo_Here", "scratch", "hotfix/leak", "feature/7-x", "é/é", "feature/12"] {
                let suggested = naming.suggest(Some(&Branch::new(name)));
                assert!(
                    naming.allows_prefix(&suggested) && !naming.lacks_issue_number(&suggested),
                    "{model} {suggested}"
                );
            }
        }
        let naming = Naming::new(Model::LibraryRelease, None, &Config::default());
        assert_eq!(naming.suggest(Some(&Branch::new("fix/7-typo"))), Branch::new("bugfix/7-typo"));
    }
}
