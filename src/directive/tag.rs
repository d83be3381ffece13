//! The `@enforced` tag.

use std::ops::Range;

use crate::policy::Level;

const NAMES: [&str; 2] = ["enforced", "required"];

/// A tag, as what it asks for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Tag {
    Level(Level),
    /// `@enforced(…)` with something else in the brackets.
    Unknown(String),
}

/// Whether `bytes` could hold a tag. This is all that a file without one costs.
pub fn is_in(bytes: &[u8]) -> bool {
    memchr::memchr_iter(b'@', bytes).any(|at| has_name(&bytes[at + 1..]))
}

fn has_name(rest: &[u8]) -> bool {
    NAMES.iter().any(|name| rest.get(..name.len()).is_some_and(|found| found.eq_ignore_ascii_case(name.as_bytes())))
}

/// The tags of `text` that are outside backticks, each with the bytes that it takes up.
pub fn find(text: &str) -> Vec<(Range<usize>, Tag)> {
    let mut in_code = false;
    let mut found = Vec::new();
    for at in memchr::memchr2_iter(b'@', b'`', text.as_bytes()) {
        if text.as_bytes()[at] == b'`' {
            in_code = !in_code;
        } else if !in_code && found.last().is_none_or(|(last, _): &(Range<usize>, _)| last.end <= at) {
            found.extend(tag_at(text, at));
        }
    }
    found
}

fn tag_at(text: &str, at: usize) -> Option<(Range<usize>, Tag)> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '/');
    let rest = text[at + 1..].get(NAMES[0].len()..).filter(|_| has_name(&text.as_bytes()[at + 1..]))?;
    let is_address = rest.strip_prefix('.').is_some_and(|domain| domain.starts_with(char::is_lowercase));
    if text[..at].ends_with(is_word) || rest.starts_with(is_word) || is_address {
        return None;
    }
    let argument = rest.trim_start_matches(' ').strip_prefix('(').and_then(|inside| inside.split_once(')'));
    let (tag, rest) = match argument.map(|(word, after)| (level(word.trim()), word, after)) {
        Some((Some(level), _, after)) => (Tag::Level(level), after),
        Some((None, word, after)) if rest.starts_with('(') => (Tag::Unknown(word.to_owned()), after),
        Some(_) | None => (Tag::Level(Level::Deny), rest),
    };
    let is_bracketed = text[..at].ends_with(['(', '[']) && rest.starts_with([')', ']']);
    let margin = usize::from(is_bracketed);
    Some((at - margin..text.len() - rest.len() + margin, tag))
}

fn level(word: &str) -> Option<Level> {
    let levels = [("warn", Level::Warn), ("ask", Level::Ask), ("block", Level::Deny), ("deny", Level::Deny)];
    levels.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, level)| level)
}
