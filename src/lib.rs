//! Git-flow guard rails for Claude Code.
//!
//! Data flows one way through the modules:
//!
//! ```text
//! guard:    event -> shell tree -> actions -> rules -> verdict -> reply
//! manager:  manifest -> plan (RFC 6902) -> audit -> edit -> store
//! ```

pub mod arguments;
pub mod atomic;
pub mod audit;
pub mod check;
pub mod cli;
pub mod deny_entries;
pub mod directive;
pub mod doctor;
pub mod environment;
pub mod forge;
pub mod git;
pub mod guard;
pub mod hook;
pub mod limits;
pub mod overview;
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
