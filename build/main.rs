//! Build steps that take work off the guard's start-up.

#![expect(clippy::print_stdout, reason = "a build script talks to cargo on stdout")]

mod vocabulary;

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-changed=src/directive/grammar/bucket.rs");
    link_unwinder_statically();
    vocabulary::generate();
}

/// Saves loading `libgcc_s` on every call. Unlike `.cargo/config.toml`, this survives `cargo install --git`.
fn link_unwinder_statically() {
    let is = |name: &str, value: &str| env::var(name).is_ok_and(|found| found == value);
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}
