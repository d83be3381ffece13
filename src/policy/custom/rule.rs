//! The one type of rule that people write.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::list::{allow_strings, one_or_many};
use super::table::RuleTable;
use super::{CommandPattern, PathPattern, PathSet, Texts};
use crate::policy::Level;
use crate::text::glob_matches;

/// A rule of your own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "RuleTable", into = "RuleTable")]
pub struct CustomRule {
    pub name: Option<String>,
    /// The rule in its author's words.
    pub message: String,
    pub level: Level,
    pub target: Target,
    /// What must have happened for the target to be allowed. Without it, the target is never allowed.
    pub after: Option<Prerequisite>,
    pub stops: Vec<Example>,
    pub passes: Vec<Example>,
}

/// The calls that a rule is about.
#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Commands(Selection<CommandPattern>),
    Tools(Selection<Name>),
    Files {
        paths: PathSet,
        uses: Vec<FileUse>,
    },
    /// If `by` lists commands, only what they do to a branch counts.
    Branches {
        names: Selection<Name>,
        uses: Vec<BranchUse>,
        by: Vec<CommandPattern>,
    },
    /// Text that a call adds to one of `paths`.
    Content {
        texts: Texts,
        paths: PathSet,
    },
}

/// Whatever matches one of `any` and none of `except`.
#[derive(Debug, Clone, PartialEq)]
pub struct Selection<T> {
    pub any: Vec<T>,
    pub except: Vec<T>,
}

/// A glob for the name of a tool or a branch.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Name(String);

/// A way to use a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum FileUse {
    Read,
    /// Writing a file that is not there yet.
    Create,
    /// Writing a file that is there.
    Edit,
    Delete,
    /// Staging or committing it.
    Commit,
}

/// A way to move a branch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum BranchUse {
    Commit,
    Push,
}

/// What must have succeeded earlier in the session. Any one entry is enough.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(transform = allow_strings)]
pub struct Prerequisite {
    /// Commands.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    pub run: Vec<CommandPattern>,
    /// Tools, by name or glob.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    pub tool: Vec<Name>,
    /// Files to have read.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "one_or_many")]
    pub read: Vec<PathPattern>,
    /// Whether an edit to the project since then means that it must be done again.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fresh: bool,
}

/// A call that a rule must stop or pass.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "a command, or a table with `read`, `write` (and `text`) or `tool`")]
pub enum Example {
    /// A shell command.
    Command(String),
    /// The Read tool on this path.
    Read { read: String },
    /// The Write tool on this path.
    Write {
        write: String,
        #[serde(default)]
        text: String,
    },
    /// A tool, by name.
    Tool { tool: String },
}

/// The family that a rule belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum RuleType {
    FileGuard,
    BashGuard,
    BranchGuard,
    RequirePriorTool,
    ContentGuard,
    ToolBlock,
}

impl CustomRule {
    /// What refusals, the log and `allow` call it: its name, or else its type.
    pub fn label(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.rule_type().to_string())
    }

    /// A rule with no name and no examples.
    pub fn new(message: String, level: Level, target: Target, after: Option<Prerequisite>) -> Self {
        Self { name: None, message, level, target, after, stops: Vec::new(), passes: Vec::new() }
    }

    pub fn rule_type(&self) -> RuleType {
        match self.target {
            _ if self.after.is_some() => RuleType::RequirePriorTool,
            Target::Commands(_) => RuleType::BashGuard,
            Target::Tools(_) => RuleType::ToolBlock,
            Target::Files { .. } => RuleType::FileGuard,
            Target::Branches { .. } => RuleType::BranchGuard,
            Target::Content { .. } => RuleType::ContentGuard,
        }
    }

    /// This rule as a `[[rule]]` table.
    pub fn to_toml(&self) -> String {
        toml::to_string(&BTreeMap::from([("rule", [self])])).expect("a rule is a table of strings and lists")
    }
}

impl FileUse {
    /// Every way to change what is at a path.
    pub const WRITE: [Self; 3] = [Self::Create, Self::Edit, Self::Delete];
}

impl<T> Selection<T> {
    pub fn of(any: Vec<T>) -> Self {
        Self { any, except: Vec::new() }
    }
}

impl Selection<Name> {
    pub fn contains(&self, name: &str) -> bool {
        self.any.iter().any(|glob| glob.matches(name)) && !self.except.iter().any(|glob| glob.matches(name))
    }
}

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn matches(&self, name: &str) -> bool {
        glob_matches(&self.0, name)
    }
}

impl From<&str> for Name {
    fn from(glob: &str) -> Self {
        Self(glob.to_owned())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
