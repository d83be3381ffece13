//! Branching models.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
