//! Works out what a tool call will do, as a list of steps.

mod action;
pub mod files;

pub use action::{Access, Action, Change, Command, FileAction, Proof, Step, TextEdit, Trace};
