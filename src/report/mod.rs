//! What people and programs read. Everything here returns text and writes nothing.

pub mod check;
pub mod diff;
pub mod doctor;
pub mod install;
pub mod scan;
pub mod style;
