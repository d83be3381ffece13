//! A broken rule.

use std::fmt;

use crate::policy::{Level, Origin, RuleId};

/// Which rule was broken.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RuleName {
    BuiltIn(RuleId),
    /// A rule that somebody wrote, by its type (`file-guard`) or the name it was given.
    Custom(String),
}

impl fmt::Display for RuleName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(rule) => rule.fmt(f),
            Self::Custom(name) => f.write_str(name),
        }
    }
}

/// One step breaks one rule.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The offending step, as an index into the trace.
    pub step: usize,
    pub rule: RuleName,
    pub level: Level,
    pub origin: Origin,
    /// A custom rule in its author's words.
    pub quote: Option<String>,
    /// What decided it, as a sentence about the step: "It goes to origin/main, the upstream of this branch."
    pub fact: String,
    /// What to do instead, as a sentence.
    pub advice: Option<String>,
    /// A command that does so, and that the guard passes.
    pub instead: Option<String>,
}
