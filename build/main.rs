//! Build steps that take work off the guard's start-up.

#![expect(clippy::print_stdout, reason = "a build script talks to cargo on stdout")]

mod link;
mod manifest;
mod models;
mod vocabulary;

fn main() {
    println!("cargo::rerun-if-changed=build");
    link::configure();
    models::generate();
    vocabulary::generate();
}
