//! The log, as a table.

use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::style::{BAD, CAUTION, FAINT, HINT, padded, paint};
use crate::paths;
use crate::state::log::{Entry, Outcome};
use crate::text::printable;

/// A line for each entry.
pub fn table(entries: &[Entry], home: Option<&Path>) -> String {
    let place = |entry: &Entry| paths::abbreviated(Path::new(&entry.repository), home);
    let widest = |text: &dyn Fn(&Entry) -> String| entries.iter().map(|entry| text(entry).width()).max().unwrap_or(0);
    let (outcomes, places, rules) =
        (widest(&|entry| entry.outcome.to_string()), widest(&place), widest(&|entry| printable(&entry.rule)));
    let line = |entry: &Entry| {
        let style = match entry.outcome {
            Outcome::Deny => BAD,
            Outcome::Ask | Outcome::Warn => CAUTION,
            Outcome::Override => HINT,
        };
        let outcome = paint(style, padded(&entry.outcome.to_string(), outcomes));
        let (place, rule) = (padded(&place(entry), places), padded(&printable(&entry.rule), rules));
        format!("{}  {outcome}  {place}  {rule}  {}", paint(FAINT, printable(&entry.time)), printable(&entry.command))
    };
    entries.iter().map(line).collect::<Vec<_>>().join("\n")
}
