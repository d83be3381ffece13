//! What people and programs read. Everything here returns text and writes nothing.

pub mod banner;
pub mod check;
pub mod diff;
pub mod doctor;
pub mod explain;
pub mod install;
pub mod log;
pub mod policy;
pub mod refusal;
pub mod scan;
pub mod style;
