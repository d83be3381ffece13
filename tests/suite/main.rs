//! The tests that run the built program.

mod check;
mod client;
mod directives;
mod doctor;
mod guard;
mod installer;
mod manners;
mod manual;
mod self_protect;
mod settings;
mod stored;
mod support;
