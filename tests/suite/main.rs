//! The tests that run the built program.

mod check;
mod directives;
mod doctor;
mod guard;
mod self_protect;
mod settings;
mod support;
