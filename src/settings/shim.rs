//! The shim: the script that reaches the program, or stands in for it.

use std::path::Path;
use std::sync::LazyLock;

use super::seal::{self, Standing, Syntax};
use crate::platform;
use crate::text::{self, ReadError};

/// The script as it is written.
pub static TEXT: LazyLock<String> =
    LazyLock::new(|| seal::sealed(include_str!("../../manifests/shim.sh"), Syntax::Shell));

/// The `.gitattributes` that keeps a clone's shim runnable under `core.autocrlf`.
pub fn attributes() -> String {
    seal::sealed(include_str!("../../manifests/shim.gitattributes"), Syntax::Shell)
}

/// What is wrong with a shim, as the end of a sentence about it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum ShimFault {
    #[strum(to_string = "is missing")]
    Missing,
    #[strum(to_string = "is not executable")]
    NotExecutable,
    #[strum(to_string = "has Windows line endings, which sh cannot run")]
    LineEndings,
    #[strum(to_string = "is not the one that this version of gitflow-hooks writes")]
    OtherVersion,
    #[strum(to_string = "has been edited")]
    Edited,
}

/// What keeps the file at `path` from being our shim, intact and runnable.
pub fn shim_fault(path: &Path) -> Result<Option<ShimFault>, ReadError> {
    let Some(bytes) = text::read_bytes(path)? else { return Ok(Some(ShimFault::Missing)) };
    Ok(if bytes == TEXT.as_bytes() {
        (!platform::is_executable(path)).then_some(ShimFault::NotExecutable)
    } else if bytes == TEXT.replace('\n', "\r\n").as_bytes() {
        Some(ShimFault::LineEndings)
    } else if seal::standing(&bytes) == Standing::Unedited {
        Some(ShimFault::OtherVersion)
    } else {
        Some(ShimFault::Edited)
    })
}
