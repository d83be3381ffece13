//! The built-in rules, and how strictly a rule is held.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What happens when a rule is broken. The strictest is the greatest.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Level {
    /// Nothing.
    Off,
    /// The call goes on and the model is told.
    Warn,
    /// The user decides.
    Ask,
    /// The call is refused.
    #[serde(alias = "block")]
    Deny,
}

/// A built-in rule.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::EnumIter,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum RuleId {
    ProtectedCommit,
    ProtectedPush,
    ProtectedDelete,
    ForcePush,
    SkipHooks,
    DiscardWork,
    DropCommits,
    RewriteHistory,
    ForgeBypass,
    SelfProtect,
    Unresolved,
    DetachedHead,
    BranchPrefix,
    IssueNumber,
    MainWorktree,
    FlowFinish,
    RawGit,
}

impl RuleId {
    /// The level where no policy file sets one.
    pub const fn default_level(self) -> Level {
        match self {
            Self::RawGit => Level::Off,
            Self::DropCommits | Self::SelfProtect | Self::FlowFinish => Level::Ask,
            _ => Level::Deny,
        }
    }

    /// Why the rule exists, as a sentence.
    pub fn reason(self) -> String {
        #[derive(Deserialize)]
        struct Entry {
            reason: String,
        }
        let mut entries: BTreeMap<Self, Entry> =
            toml::from_str(include_str!("../../manifests/rules.toml")).expect("the embedded rules are valid");
        entries.remove(&self).expect("every rule has an entry").reason
    }

    /// Whether the rule is in force only under a branching model.
    pub const fn needs_model(self) -> bool {
        matches!(
            self,
            Self::DetachedHead | Self::BranchPrefix | Self::IssueNumber | Self::MainWorktree | Self::FlowFinish
        )
    }
}

/// Where a rule, or its level, comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    BuiltIn,
    File { path: PathBuf, line: usize },
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn => f.write_str("built in"),
            Self::File { path, line } => write!(f, "{}:{line}", path.display()),
        }
    }
}
