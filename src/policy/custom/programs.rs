//! What `manifests/vocabulary/programs.toml` says about how programs are called.

/// What is known about a program's options.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// The options that take a value.
    pub valued: &'static str,
    /// Sets of spellings that mean the same, one set a line.
    pub same: &'static str,
}

// Defines a test such as `is_any_order` for each list, `options` and `rewrites`.
include!(concat!(env!("OUT_DIR"), "/programs.rs"));

/// `python3.12` as `python`, and `mkfs.ext4` as `mkfs`.
pub fn without_version(program: &str) -> &str {
    let name = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    match name {
        "python" | "pip" | "ruby" | "php" => name,
        _ if name.starts_with("mkfs.") => "mkfs",
        _ => program,
    }
}
