//! Judges a call by the rules that people write, in Markdown or as `[[rule]]`.

mod branches;
mod commands;
mod content;
mod examples;
mod files;
mod judge;
mod listing;
mod prior;
mod rulebook;
mod scene;
mod staging;
mod written;

use std::path::Path;

pub use self::examples::{failed_examples, sample};
pub use self::prior::Ending;
pub use self::rulebook::Rulebook;
use crate::directive::FindError;
use crate::environment::Environment;
use crate::git::GitError;
use crate::policy::LayerError;
use crate::state::session::SessionError;
use crate::text::ReadError;
use crate::trace::Trace;

/// One tool call.
#[derive(Debug, Clone, Copy)]
pub struct Call<'a> {
    pub env: &'a Environment,
    pub cwd: &'a Path,
    pub session: Option<&'a str>,
    pub trace: &'a Trace,
}

/// A call cannot be judged or recorded.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Find(#[from] FindError),
    #[error(transparent)]
    Policy(#[from] LayerError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    Session(#[from] SessionError),
    #[error("a rule's regular expression cannot be used: {0}")]
    Regex(#[from] regex_lite::Error),
}
