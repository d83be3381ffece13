//! The places that Claude Code reads settings from.

use crate::pattern::Anchors;

/// Whose settings a file holds. The strongest is the greatest.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    clap::ValueEnum,
    serde::Serialize,
    serde::Deserialize,
    strum::Display,
    strum::EnumIter,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    /// Yours, in every folder
    User,
    /// The repository's, committed for the team
    Project,
    /// Yours, in this repository
    Local,
    /// The administrator's, for everyone on the machine
    Managed,
}

impl Scope {
    /// Whether the file lies in a repository. The client ignores the most powerful settings there, `autoMode` among them.
    pub const fn is_in_repository(self) -> bool {
        matches!(self, Self::Project | Self::Local)
    }

    /// Where this scope's path rules start, on any machine.
    pub fn anchors(self) -> Anchors {
        if self == Self::User { Anchors::of_user() } else { Anchors::of_project() }
    }
}
