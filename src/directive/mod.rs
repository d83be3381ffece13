//! Rules that people write in prose, in CLAUDE.md and its like, and tag `@enforced`.
//!
//! ```text
//! find -> markdown passages -> grammar -> policy::custom::CustomRule
//! ```

mod compile;
mod excerpt;
mod find;
mod grammar;
mod imports;
mod markdown;
mod scan;
pub mod script;
mod table;
mod tag;
mod tagging;

pub use compile::{Directive, Select, directives};
pub use find::{FindError, Finder, Keep, Source, is_instruction_file};
pub use imports::{import_path, imports_in};
pub use scan::{NotUnderstood, Scan};
pub use tagging::tagged_files;

use crate::policy::custom::CustomRule;

/// The rules that the tags in `markdown` put in force, each with its line.
pub fn rules_in(markdown: &str) -> Vec<(usize, CustomRule)> {
    let found = directives(markdown, Select::Tagged).into_iter();
    found.flat_map(|directive| directive.rules.into_iter().map(move |rule| (directive.line, rule))).collect()
}
