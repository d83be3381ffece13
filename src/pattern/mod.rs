//! Matching and containment of permission patterns.
//!
//! A rule stands for a regular set of calls. One list covers another when no call of the second escapes the first,
//! and the search that decides this yields the escaping call as a witness.

mod call;
mod command;
mod glob;
mod list;
mod rule;
mod search;
mod set;
mod syntax;

pub use call::{Anchors, Call, SHELL_READ, SHELL_WRITE};
pub use list::RuleList;
pub use rule::Effect;
pub use search::{Gap, Pattern};
pub use set::PatternSet;
pub use syntax::Syntax;
