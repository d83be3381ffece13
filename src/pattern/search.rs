//! The search for a text that one pattern matches and others do not.

use std::borrow::Cow;
use std::collections::{HashSet, VecDeque};

use super::glob::{Glob, Positions};

/// Containment can take exponential time. Past this many states of one question it counts as unproven.
const MOST_STATES: usize = 10_000;

/// A set of texts: what a glob matches, less what its exceptions match.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub(super) glob: Glob,
    pub(super) except: Vec<Glob>,
}

/// Why something is not covered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Gap<T> {
    /// This escapes.
    Witness(T),
    /// The patterns are too intricate to compare.
    Unproven,
}

impl<T> Gap<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Gap<U> {
        match self {
            Self::Witness(witness) => Gap::Witness(convert(witness)),
            Self::Unproven => Gap::Unproven,
        }
    }
}

impl From<Glob> for Pattern {
    fn from(glob: Glob) -> Self {
        Self { glob, except: Vec::new() }
    }
}

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        self.glob.matches(text) && !self.except.iter().any(|glob| glob.matches(text))
    }

    /// The same texts, each behind `prefix`.
    pub(super) fn behind(&self, prefix: &str) -> Self {
        let moved = |glob| Glob::literal(prefix).then(glob);
        Self { glob: moved(&self.glob), except: self.except.iter().map(moved).collect() }
    }

    /// The shortest text of this pattern that `cover` has no pattern for.
    ///
    /// A text is one or more words, each two parted by a single `separator`. Only the patterns that `cover` names for
    /// some candidate join the search, so the length of the list behind it costs nothing here.
    pub(super) fn gap<'a>(
        &self,
        separator: char,
        mut cover: impl FnMut(&str) -> Option<Cow<'a, Self>>,
    ) -> Option<Gap<String>> {
        let mut covering = Vec::new();
        let mut budget = MOST_STATES;
        loop {
            let patterns: Vec<&Self> = std::iter::once(self).chain(covering.iter().map(Cow::as_ref)).collect();
            match shortest(&patterns, separator, &mut budget)? {
                Gap::Witness(text) => match cover(&text) {
                    Some(pattern) => covering.push(pattern),
                    None => return Some(Gap::Witness(text)),
                },
                Gap::Unproven => return Some(Gap::Unproven),
            }
        }
    }

    fn globs(&self) -> impl Iterator<Item = &Glob> {
        std::iter::once(&self.glob).chain(&self.except)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// Where each glob of each pattern stands.
    positions: Vec<Positions>,
    in_word: bool,
}

/// The shortest text that the first of `patterns` matches and no other does.
fn shortest(patterns: &[&Pattern], separator: char, budget: &mut usize) -> Option<Gap<String>> {
    let globs: Vec<&Glob> = patterns.iter().flat_map(|pattern| pattern.globs()).collect();
    let start = State { positions: globs.iter().map(|glob| glob.start()).collect(), in_word: false };
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([(start, String::new())]);
    while let Some((state, text)) = queue.pop_front() {
        for c in alphabet(&globs, &state, separator) {
            let first = globs[0].step(&state.positions[0], c);
            if first.is_empty() {
                continue;
            }
            let others = globs.iter().zip(&state.positions).skip(1).map(|(glob, at)| glob.step(at, c));
            let next = State { positions: std::iter::once(first).chain(others).collect(), in_word: c != separator };
            if next.in_word && separates(patterns, &next.positions) {
                return Some(Gap::Witness(format!("{text}{c}")));
            }
            // Within plain text the search neither forks nor loops, so those states need not be remembered.
            let is_plain = globs[0].only_next(&next.positions[0]).is_some();
            if !is_covered_for_good(patterns, &next.positions) && (is_plain || seen.insert(next.clone())) {
                let Some(left) = budget.checked_sub(1) else { return Some(Gap::Unproven) };
                *budget = left;
                queue.push_back((next, format!("{text}{c}")));
            }
        }
    }
    None
}

/// Each pattern with the positions of its own globs.
fn paired<'a>(
    patterns: &'a [&Pattern],
    mut positions: &'a [Positions],
) -> impl Iterator<Item = (&'a Pattern, &'a [Positions])> {
    patterns.iter().map(move |&pattern| {
        let (own, rest) = positions.split_at(1 + pattern.except.len());
        positions = rest;
        (pattern, own)
    })
}

/// Whether the first pattern accepts at `positions`, and no other does.
fn separates(patterns: &[&Pattern], positions: &[Positions]) -> bool {
    let mut verdicts = paired(patterns, positions).map(|(pattern, own)| {
        let mut accepted = pattern.globs().zip(own).map(|(glob, at)| glob.accepts(at));
        accepted.next() == Some(true) && !accepted.any(|excepted| excepted)
    });
    verdicts.next() == Some(true) && !verdicts.any(|matched| matched)
}

/// Whether a pattern other than the first accepts every text that goes on from `positions`.
fn is_covered_for_good(patterns: &[&Pattern], positions: &[Positions]) -> bool {
    let mut others = paired(patterns, positions).skip(1);
    others.any(|(pattern, own)| pattern.except.is_empty() && pattern.glob.accepts_the_rest(&own[0]))
}

/// A character for each way on from `state`. One that no glob names comes first, so that witnesses read plainly.
fn alphabet(globs: &[&Glob], state: &State, separator: char) -> Vec<char> {
    let may_follow = |c: &char| state.in_word || *c != separator;
    if let Some(only) = globs[0].only_next(&state.positions[0]) {
        return Vec::from_iter(Some(only).filter(may_follow));
    }
    let mut ranges = vec![(separator, separator)];
    for (glob, at) in globs.iter().zip(&state.positions) {
        glob.named(at, &mut ranges);
    }
    let is_named = |c: &char| ranges.iter().any(|(low, high)| (low..=high).contains(&c));
    // A stretch of characters that all globs treat alike starts where a range does, or just after one.
    let successors = ranges.iter().filter_map(|&(_, high)| (high..=char::MAX).nth(1)).filter(is_named);
    let mut named: Vec<char> = ranges.iter().map(|&(low, _)| low).chain(successors).collect();
    named.sort_unstable();
    named.dedup();
    let unnamed = ('x'..='z').chain('0'..='9').chain('!'..=char::MAX).find(|c| !is_named(c));
    unnamed.into_iter().chain(named).filter(may_follow).collect()
}
