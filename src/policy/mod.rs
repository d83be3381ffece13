//! The rules in force, each with where it came from.

pub mod custom;
mod file;
mod model;
mod rule;
pub mod team;

pub use file::{PolicyError, PolicyFile, Project, REPOSITORY_FILE, VERGIL_FILE};
pub use model::Model;
pub use rule::{Level, Origin, RuleId};
