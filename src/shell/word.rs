//! A value that may be known only in part.

use std::fmt;
use std::ops::RangeInclusive;

use crate::text::shell_quoted;

/// Each unknown stretch is one of these private-use characters. So a word can be cut, joined and even
/// parsed again as shell, and two uses of the same unknown still compare equal.
const UNKNOWNS: RangeInclusive<u32> = 0x10_0000..=0x10_fffd;

/// What is known of an unknown stretch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    Anything,
    /// The id of a commit, as `git merge-base` prints it.
    Commit,
    /// The name of a file, as `git ls-files` prints it.
    File,
}

impl Gap {
    /// The unknown stretch that `text` starts with.
    pub fn at_start(text: &str) -> Option<Self> {
        let first = text.chars().next()?.into();
        [Self::Anything, Self::Commit, Self::File].into_iter().find(|gap| gap.codes().contains(&first))
    }

    /// Its share of [`UNKNOWNS`].
    const fn codes(self) -> RangeInclusive<u32> {
        match self {
            Self::Anything => *UNKNOWNS.start()..=0x10_dfff,
            Self::Commit => 0x10_e000..=0x10_efff,
            Self::File => 0x10_f000..=*UNKNOWNS.end(),
        }
    }
}

/// A shell word after expansion. Stretches of it may be unknown until the command runs.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(String);

impl Word {
    /// A word that is wholly unknown. `origin` is the source text it comes from.
    pub fn unknown(origin: &str) -> Self {
        Self::unknown_as(Gap::Anything, origin)
    }

    /// A word of which only the kind is known.
    pub fn unknown_as(gap: Gap, origin: &str) -> Self {
        let hash = origin.bytes().fold(0u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        let (first, last) = gap.codes().into_inner();
        Self(char::from_u32(first + hash % (last - first)).into_iter().collect())
    }

    /// Whether it starts with a stretch that may be anything, a dash included.
    pub fn may_be_option(&self) -> bool {
        Gap::at_start(&self.0) == Some(Gap::Anything)
    }

    /// Whether `c` stands for an unknown stretch.
    pub fn is_gap(c: char) -> bool {
        UNKNOWNS.contains(&c.into())
    }

    /// The value, if all of it is known.
    pub fn known(&self) -> Option<&str> {
        self.first_gap().is_none().then_some(&self.0)
    }

    /// The known text before the first unknown stretch.
    pub fn prefix(&self) -> &str {
        &self.0[..self.first_gap().unwrap_or(self.0.len())]
    }

    /// The text with a placeholder for each unknown stretch, which equals no text that a person types.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether some value of the unknown stretches makes this word equal to `text`.
    pub fn could_be(&self, text: &str) -> bool {
        let is_hex = |start: &[u8]| start.iter().all(u8::is_ascii_hexdigit);
        if Gap::at_start(&self.0) == Some(Gap::Commit) && !is_hex(&text.as_bytes()[..text.len().min(4)]) {
            return false;
        }
        let mut pieces = self.0.split(Self::is_gap);
        let Some(rest) = pieces.next().and_then(|first| text.strip_prefix(first)) else { return false };
        let Some(last) = pieces.next_back() else { return rest.is_empty() };
        let Some(middle) = rest.strip_suffix(last) else { return false };
        pieces.try_fold(middle, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
    }

    /// The words with `separator` between them.
    pub fn joined(words: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        Self(words.into_iter().map(|word| word.0).collect::<Vec<_>>().join(separator))
    }

    /// Shell source for this word.
    #[must_use]
    pub fn quoted(&self) -> Self {
        Self(shell_quoted(&self.0).into_owned())
    }

    /// The name and value, if the word is `NAME=value`.
    pub fn as_assignment(&self) -> Option<(&str, Self)> {
        let (name, value) = self.0.split_once('=')?;
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        is_name.then(|| (name, value.into()))
    }

    fn first_gap(&self) -> Option<usize> {
        // The UTF-8 of every placeholder starts with this byte, and that of nothing else does.
        memchr::memchr(0xf4, self.0.as_bytes())
    }
}

impl From<String> for Word {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<&str> for Word {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl PartialEq<str> for Word {
    fn eq(&self, other: &str) -> bool {
        self.0 == other
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.replace(Self::is_gap, "…"))
    }
}

/// A command for a message or the log, from its words as they are written, without the text that it carries.
pub fn shown_command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    const LONGEST: usize = 400;
    let mut shown = String::new();
    let mut words = words.into_iter().peekable();
    while let Some(word) = words.next() {
        let carries_text = word.len() > LONGEST || word.contains('\n') || word.contains("<<");
        let prints = ["echo ", "printf "].iter().any(|printer| word.contains(printer));
        shown.push_str(if shown.is_empty() { "" } else { " " });
        shown.push_str(if carries_text || prints { "\"…\"" } else { word });
        let is_printer = matches!(word.rsplit('/').next(), Some("echo" | "printf"));
        if (is_printer || shown.len() > LONGEST) && words.peek().is_some() {
            shown.push_str(" …");
            break;
        }
    }
    if shown.contains(Word::is_gap) { Word(shown).to_string() } else { shown }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_prefix_rules_out_other_names() {
        let word = Word::from(format!("feature/{}", Word::unknown("$x").as_str()));
        assert_eq!((word.known(), word.prefix(), word.to_string().as_str()), (None, "feature/", "feature/…"));
        assert!(word.could_be("feature/1-x"));
        assert!(!word.could_be("main"));
        assert!(Word::unknown("$x").could_be("main"));
    }
}
