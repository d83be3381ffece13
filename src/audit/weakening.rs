//! One way in which a change weakens protection.

use std::ops::Range;

use crate::pattern::Gap;

/// What sort of protection was lost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    /// The file is gone, or the client ignores it.
    FileDropped,
    DenyLost,
    AskLost,
    AllowAdded,
    /// A hook is gone, runs for less, or can no longer stop a call.
    HookWeakened,
    /// A setting turns hooks or rules off, in other scopes too.
    Silenced,
    AutoModeWeakened,
    /// A mode, a switch or another list moved in the weaker direction.
    SettingLoosened,
    PolicyWeakened,
    /// A `[[rule]]` or an `@enforced` rule is gone or stops less.
    RuleWeakened,
}

/// One of the two versions of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Before,
    After,
}

/// A place in a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Spot {
    /// A JSON pointer.
    Pointer(String),
    /// Bytes of the text, not counting a byte order mark.
    Span(Range<usize>),
    Line(usize),
}

/// Something that was stopped before and is not now.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Weakening {
    pub kind: Kind,
    /// What was lost. It names no line and no secret, so it can be recorded.
    pub message: String,
    /// A command, path or name that shows the loss.
    pub witness: Option<String>,
    /// The version that holds the lost or the offending entry.
    pub side: Side,
    pub spot: Spot,
}

impl Weakening {
    /// The entry at `pointer` in the old settings no longer holds.
    pub(super) fn lost(kind: Kind, pointer: impl Into<String>, message: String) -> Self {
        Self { kind, message, witness: None, side: Side::Before, spot: Spot::Pointer(pointer.into()) }
    }

    /// The entry at `pointer` in the new settings does the harm.
    pub(super) fn added(kind: Kind, pointer: impl Into<String>, message: String) -> Self {
        Self { side: Side::After, ..Self::lost(kind, pointer, message) }
    }

    pub(super) fn shown_by(self, gap: Gap<impl ToString>) -> Self {
        match gap {
            Gap::Witness(witness) => Self { witness: Some(witness.to_string()), ..self },
            Gap::Unproven => Self {
                message: format!("{} (unproven: the patterns are too intricate to compare)", self.message),
                ..self
            },
        }
    }
}

impl std::fmt::Display for Weakening {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)?;
        self.witness.iter().try_for_each(|witness| write!(f, ", as `{witness}` shows"))
    }
}
