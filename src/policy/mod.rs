//! The rules in force, each with where it came from.

pub mod custom;
mod file;
mod layers;
mod model;
mod protected;
mod rule;
pub mod starter;
pub mod team;

pub use file::{PolicyError, PolicyFile, Project, REPOSITORY_FILE, VERGIL_FILE, is_same_name};
pub use layers::{LayerError, Policy, Reason};
pub use model::{Model, Naming, SOME_ISSUE};
pub use protected::{Likelihood, Protected};
pub use rule::{Level, Origin, RuleId};
