//! What a check finds.

use std::path::PathBuf;

use super::{Base, Excerpt};
use crate::audit::Kind;

/// The outcome of a check.
#[derive(Debug, Default)]
pub struct Report {
    /// The work tree, if a repository was checked.
    pub root: Option<PathBuf>,
    /// What the repository was compared with, if it was.
    pub base: Option<Base>,
    pub findings: Vec<Finding>,
}

/// Something that is wrong whatever the base, and so cannot be accepted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Problem {
    InvalidSettings,
    InvalidPolicy,
    NotInForce,
    RuleNotUnderstood,
    ExampleFailed,
    StaleScript,
    BadAcceptance,
    /// Less was compared than one might think.
    NotCompared,
}

/// The sort of a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Code {
    Weakened(Kind),
    Problem(Problem),
}

/// Whether a finding fails the check.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Standing {
    Error,
    Warning,
    /// An intended weakening, with the recorded reason.
    Accepted(String),
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub code: Code,
    pub standing: Standing,
    pub message: String,
    pub witness: Option<String>,
    /// Relative to the repository, where there is one.
    pub file: PathBuf,
    /// The nearest line in the file as it is now.
    pub line: usize,
    pub excerpt: Option<Excerpt>,
    /// A command that repairs it, or else what to do.
    pub repair: Option<String>,
    /// How to keep the change and pass, if it is intended.
    pub if_intended: Option<String>,
}

impl Code {
    pub fn name(self) -> &'static str {
        match self {
            Self::Weakened(kind) => kind.into(),
            Self::Problem(problem) => problem.into(),
        }
    }
}

impl Report {
    /// Whether nothing fails the check.
    pub fn is_clean(&self) -> bool {
        self.findings.iter().all(|finding| finding.standing != Standing::Error)
    }
}

impl Finding {
    /// An error about `file` as a whole.
    pub(super) fn problem(problem: Problem, file: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self {
            code: Code::Problem(problem),
            standing: Standing::Error,
            message: message.into(),
            witness: None,
            file: file.into(),
            line: 1,
            excerpt: None,
            repair: None,
            if_intended: None,
        }
    }

    pub(super) fn warning(self) -> Self {
        Self { standing: Standing::Warning, ..self }
    }

    pub(super) fn repaired_by(self, repair: impl Into<String>) -> Self {
        Self { repair: Some(repair.into()), ..self }
    }

    /// The message with its witness: all that an acceptance has to repeat.
    pub fn statement(&self) -> String {
        match &self.witness {
            Some(witness) => format!("{} (witness: {witness})", self.message),
            None => self.message.clone(),
        }
    }

    /// A short name for it, the same on every machine and wherever its line moves.
    pub fn id(&self) -> String {
        let named = format!("{}\n{}", self.file.display(), self.statement());
        let fnv = named.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        format!("{fnv:08x}")
    }

    /// Whether it is a weakening that still fails the check.
    pub fn is_open_weakening(&self) -> bool {
        matches!(self.code, Code::Weakened(_)) && self.standing == Standing::Error
    }
}
