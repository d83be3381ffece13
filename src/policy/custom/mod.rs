//! Rules that people write: the exact form, which directives compile to as well.

/// One `[[rule]]` table.
#[derive(Debug, Clone, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct CustomRule {}
