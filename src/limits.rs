//! The bounds on what one call may cost. Input past any of them is refused, never skipped.

/// Something that is bounded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumIter)]
pub enum Limit {
    Payload,
    Command,
    TextFile,
    Nesting,
    Expansion,
    Aliases,
    States,
    Steps,
    Imports,
}

/// Input went past a [`Limit`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("past the limit of {} {}", .0.most(), .0.unit())]
pub struct Exceeded(pub Limit);

impl Limit {
    /// The largest amount that is accepted.
    pub const fn most(self) -> usize {
        match self {
            Self::Payload => 32 << 20,
            Self::Command | Self::TextFile => 8 << 20,
            Self::Nesting => 64,
            Self::Expansion | Self::Steps => 100_000,
            Self::Aliases => 32,
            Self::States => 256,
            Self::Imports => 1_000,
        }
    }

    /// What is counted.
    pub const fn unit(self) -> &'static str {
        match self {
            Self::Payload => "bytes in a hook payload",
            Self::Command => "bytes in a shell command or one of its values",
            Self::TextFile => "bytes in a policy, settings or Markdown file",
            Self::Nesting => "levels of nested shell",
            Self::Expansion => "words from one expansion",
            Self::Aliases => "git aliases in a chain",
            Self::States => "possible states of one command line",
            Self::Steps => "commands traced in one call",
            Self::Imports => "instruction files and imports",
        }
    }

    /// Accepts `amount` if it is within the limit.
    pub const fn admit(self, amount: usize) -> Result<(), Exceeded> {
        if amount > self.most() { Err(Exceeded(self)) } else { Ok(()) }
    }
}
