//! Works out what a tool call will do, as a list of steps.

mod action;
mod builtin;
mod control;
mod expand;
mod files;
mod filter;
mod glob;
mod output;
mod powershell;
mod program;
mod proof;
mod redirect;
mod state;
mod tool;
mod tracer;
mod vcs;

pub use action::{
    Access, Action, Change, Command, Door, FileAction, ForgeAction, GitAction, Step, TextEdit, Trace, Unreadable,
};
pub use files::started_by_find;
pub use filter::sed_substitution;
pub use proof::Proof;
pub use tracer::{TraceError, Tracer};
