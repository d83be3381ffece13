//! A team's changes to the manifest: the `[settings]` table of a policy file.

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

/// What `install` leaves out of Claude Code's settings, and what it adds besides.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct TeamSettings {
    /// The ids of manifest entries to leave out. `install --dry-run --verbose` lists them.
    #[schemars(with = "Vec<String>")]
    pub skip: Vec<Spanned<String>>,
    /// More entries for `permissions.deny`, such as `Bash(terraform destroy *)`.
    #[schemars(with = "Vec<String>")]
    pub deny: Vec<Spanned<String>>,
    /// Entries for `permissions.ask`.
    #[schemars(with = "Vec<String>")]
    pub ask: Vec<Spanned<String>>,
    /// More entries for `autoMode.soft_deny`, each as `Title: prose`.
    #[schemars(with = "Vec<String>")]
    pub soft_deny: Vec<Spanned<String>>,
    /// Markdown to add to the instructions that the agent reads.
    pub prose: Option<String>,
}
