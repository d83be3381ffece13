//! Checks from an action to a finding, a file for each family.

mod branches;
mod check;
pub mod custom;
mod discard;
mod finding;
mod flow;
mod forge;
mod history;
mod jurisdiction;
mod push;
mod raw_git;
pub mod self_protect;
mod skip_hooks;

pub use check::built_in;
pub use finding::{Finding, RuleName};
pub use jurisdiction::{Governed, Jurisdiction, Reach};
