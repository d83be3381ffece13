//! The files that well-known programs read, write and delete.

use std::path::Path;

use super::{Command, FileAction};
use crate::shell::Word;

/// What `command` does to files when it runs in `folder` with `stdin` as its input.
pub fn touched_by(_command: &Command, _folder: &Path, _stdin: Option<&Word>) -> Vec<FileAction> {
    Vec::new()
}
