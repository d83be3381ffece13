//! A team's changes to the manifest: the `[settings]` table of a policy file.

/// Manifest entries to skip, and the team's own.
#[derive(Debug, Clone, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct TeamSettings {}
