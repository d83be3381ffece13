//! Many patterns, indexed so that a text is tried against few of them.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::{Gap, Pattern, Syntax};

/// A piece of text that a pattern requires.
type Key = [u8; 4];

/// Patterns, each with a number of the caller's choice.
#[derive(Debug, Default)]
pub struct PatternSet {
    entries: Vec<(usize, Pattern)>,
    distinct: HashSet<Pattern>,
    keyed: HashMap<Key, Vec<usize>>,
    unkeyed: Vec<usize>,
}

impl PatternSet {
    /// The patterns `texts`, all written in `syntax`.
    pub fn of(syntax: Syntax, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut set = Self::default();
        for (number, text) in texts.into_iter().enumerate() {
            set.insert(number, syntax.pattern(text.as_ref()));
        }
        set
    }

    /// A text that the pattern `text` matches and this set does not.
    pub fn gap(&self, syntax: Syntax, text: &str) -> Option<Gap<String>> {
        let pattern = syntax.pattern(text);
        if self.contains(&pattern) {
            return None;
        }
        pattern.gap(syntax.separator(), |text| Some(Cow::Borrowed(self.find(text)?.1)))
    }

    pub(super) fn insert(&mut self, number: usize, pattern: Pattern) {
        if !self.distinct.insert(pattern.clone()) {
            return;
        }
        let required = pattern.glob.required();
        let rarest = required.iter().flat_map(|run| keys(run)).min_by_key(|key| self.keyed.get(key).map(Vec::len));
        match rarest {
            Some(key) => self.keyed.entry(key).or_default().push(self.entries.len()),
            None => self.unkeyed.push(self.entries.len()),
        }
        self.entries.push((number, pattern));
    }

    pub(super) fn contains(&self, pattern: &Pattern) -> bool {
        self.distinct.contains(pattern)
    }

    /// The first pattern that matches `text`, with its number.
    pub(super) fn find(&self, text: &str) -> Option<(usize, &Pattern)> {
        let keyed = keys(text).filter_map(|key| self.keyed.get(&key)).flatten();
        let mut candidates: Vec<usize> = keyed.chain(&self.unkeyed).copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        let mut entries = candidates.into_iter().map(|index| &self.entries[index]);
        entries.find(|(_, pattern)| pattern.matches(text)).map(|(number, pattern)| (*number, pattern))
    }
}

fn keys(text: &str) -> impl Iterator<Item = Key> {
    text.as_bytes().array_windows().copied()
}
