//! `install`, `uninstall` and what they write.

mod dialogue;
mod docs;
mod durability;
mod generate;
mod hooks;
pub mod machine;
mod ownership;
mod policy;
mod project;
mod properties;
mod refusals;
mod shim;
