//! The built-in rules, and the doors to them.

mod allow;
mod banner;
mod cases;
mod commands;
mod docs;
mod gate;
mod input;
mod limits;
mod log;
mod panic;
mod policy;
mod referee;
mod robustness;
mod surroundings;
mod untrusted;
mod words;
mod wrappers;
