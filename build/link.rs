//! Link options that take work off the guard's start-up. Unlike `.cargo/config.toml`, they survive `cargo install --git`.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

pub fn configure() {
    if variable("CARGO_CFG_TARGET_OS") != "linux" {
        return;
    }
    if variable("CARGO_CFG_TARGET_ENV") == "gnu" {
        // Saves loading `libgcc_s` on every call.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    let layout = format!("-T{}/build/layout.ld", variable("CARGO_MANIFEST_DIR"));
    if variable("PROFILE") == "release" && linker_takes(&layout) {
        println!("cargo::rustc-link-arg-bins={layout}");
    }
}

/// Whether an empty program links with `option` and then runs. Not every linker reads scripts.
fn linker_takes(option: &str) -> bool {
    let program = PathBuf::from(variable("OUT_DIR")).join("probe");
    let source = program.with_extension("rs");
    fs::write(&source, "fn main() {}").expect("OUT_DIR is writable");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(["--target", &variable("TARGET"), "-Cpanic=abort", &format!("-Clink-arg={option}"), "-o"]);
    rustc.arg(&program).arg(source);
    [rustc, Command::new(program)].iter_mut().all(|step| step.output().is_ok_and(|output| output.status.success()))
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}
