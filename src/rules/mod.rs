//! Checks from an action to a finding, a file for each family.

pub mod custom;
mod finding;
pub mod self_protect;

pub use finding::{Finding, RuleName};
