//! Finds what a change to settings or policy weakens, by meaning and not by text.

mod auto_mode;
mod change;
mod document;
mod hooks;
mod layers;
mod lists;
mod permissions;
pub mod policy;
mod schema;
mod scope;
mod shape;
mod silencers;
mod switches;
mod weakening;
mod written;

pub use auto_mode::DEFAULTS;
pub use change::{deletion, file_weakenings, weakenings};
pub use document::{Document, DocumentError, Flaw, Parsed, dotted};
pub use hooks::Handler;
pub use layers::{Conflict, conflicts};
pub use permissions::Permissions;
pub use scope::Scope;
pub use weakening::{Kind, Side, Spot, Weakening};
pub use written::WrittenRule;
