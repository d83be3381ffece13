//! What a call to GitHub does, through `gh` or an MCP tool.

mod api;
mod gh;
mod mcp;

pub use gh::read as read_gh;
pub use mcp::read as read_mcp;

use crate::git::Branch;
use crate::shell::Word;

/// A change on the forge that a rule may stop.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    AdminMerge,
    DeleteRepository,
    ForceSync,
    /// Branch protection or a ruleset changes.
    Protection,
    /// This branch is written to, or else the default one.
    Branch(Option<Branch>),
    /// A tag is deleted or moved.
    Tag(Word),
    /// A write whose target cannot be known.
    Unknown,
    /// A word that cannot be known may be a guarded subcommand or option.
    UnknownWord,
}
