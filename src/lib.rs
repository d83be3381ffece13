//! Git-flow guard rails for Claude Code.
//!
//! Data flows one way through the modules:
//!
//! ```text
//! guard:    event -> shell tree -> actions -> rules -> verdict -> reply
//! manager:  manifest -> plan (RFC 6902) -> audit -> edit -> store
//! ```

mod arguments;
mod atomic;
pub mod audit;
mod check;
pub mod cli;
mod deny_entries;
pub mod directive;
mod doctor;
pub mod environment;
mod forge;
pub mod git;
pub mod guard;
pub mod hook;
pub mod limits;
mod overview;
pub mod paths;
pub mod pattern;
pub mod platform;
pub mod policy;
pub mod report;
pub mod rules;
pub mod settings;
pub mod shell;
pub mod state;
pub mod text;
pub mod trace;
mod walk;
