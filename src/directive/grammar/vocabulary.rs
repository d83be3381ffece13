//! The words and named things of `manifests/vocabulary/`, as the build compiled them.

/// A piece of [`TEXT`]: its start and its length.
#[derive(Debug, Clone, Copy)]
pub struct Span(u16, u16);

/// The form of a verb. Everything else has only the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Base,
    /// "pushes", which is also the plural noun.
    Third,
    Gerund,
    Participle,
}

/// A phrase of the vocabulary, without the first word that it is filed under.
#[derive(Debug)]
pub struct Phrase {
    rest: Span,
    /// Whether its first word is enough.
    is_single: bool,
    pub class: Class,
    pub form: Form,
    thing: u16,
}

/// What a named thing stands for. `things.toml` explains the fields.
#[derive(Debug)]
pub struct Thing {
    pub run: Span,
    pub tool: Span,
    pub files: Span,
    pub write: Span,
    pub branches: Span,
    pub code: Span,
    pub text: Span,
    pub regex: Span,
    pub except: Span,
}

include!("bucket.rs");
// Defines `Class`, `TEXT`, `PHRASES`, `THINGS`, `FIRST_WORDS`, each with where its phrases start, and their `BUCKETS`.
include!(concat!(env!("OUT_DIR"), "/vocabulary.rs"));

impl Span {
    fn bytes(self) -> &'static [u8] {
        &TEXT.as_bytes()[usize::from(self.0)..][..usize::from(self.1)]
    }

    fn text(self) -> &'static str {
        &TEXT[usize::from(self.0)..][..usize::from(self.1)]
    }

    pub fn is_empty(self) -> bool {
        self.1 == 0
    }

    /// The entries of a thing's field.
    pub fn items(self) -> impl Iterator<Item = &'static str> {
        self.text().split_terminator('\n')
    }
}

impl Thing {
    /// Whether it is something that files hold.
    pub fn has_text(&self) -> bool {
        !self.code.is_empty() || !self.text.is_empty() || !self.regex.is_empty()
    }
}

impl Phrase {
    /// The slots after the first word: the words that fill each, and whether it may be left out.
    pub fn slots(&self) -> impl Iterator<Item = (&'static str, bool)> {
        self.rest.text().split_terminator(' ').map(|slot| (slot.trim_matches(['[', ']']), slot.starts_with('[')))
    }

    /// The thing that a phrase of `things.toml` names.
    pub fn thing(&self) -> &'static Thing {
        &THINGS[usize::from(self.thing)]
    }
}

/// The phrases that start with `word`, in any letter case.
pub fn starting_with(word: &str) -> &'static [Phrase] {
    let mut bucket = bucket_of(word.as_bytes());
    // An empty bucket holds an index past the last word.
    while let Some([(known, start), later @ ..]) = FIRST_WORDS.get(usize::from(BUCKETS[bucket])..) {
        if known.bytes().eq_ignore_ascii_case(word.as_bytes()) {
            let end = later.first().map_or(PHRASES.len(), |(_, next)| usize::from(*next));
            return &PHRASES[usize::from(*start)..end];
        }
        bucket = (bucket + 1) % BUCKET_COUNT;
    }
    &[]
}

fn single(word: &str, class: Class) -> Option<&'static Phrase> {
    starting_with(word).iter().find(|phrase| phrase.class == class && phrase.is_single)
}

/// Whether `word` on its own belongs to `class`.
pub fn is(word: &str, class: Class) -> bool {
    single(word, class).is_some()
}

/// The thing of `class` that `word` on its own names.
pub fn thing(word: &str, class: Class) -> Option<&'static Thing> {
    single(word, class).map(Phrase::thing)
}

/// What one of the grammar's own verbs stands for.
pub fn builtin(name: &str) -> &'static Thing {
    thing(name, Class::Builtin).expect("things.toml has every builtin that the grammar names")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::custom::{CommandPattern, TextPattern};

    #[test]
    fn every_pattern_of_every_thing_is_sound() {
        for thing in &THINGS {
            for command in thing.run.items() {
                CommandPattern::try_from(command.to_owned()).unwrap();
            }
            for regex in thing.regex.items() {
                TextPattern::regex(regex.to_owned()).unwrap();
            }
        }
    }

    #[test]
    fn every_first_word_can_be_found() {
        for (word, _) in &FIRST_WORDS {
            assert!(!starting_with(word.text()).is_empty() && !word.text().starts_with('['), "{}", word.text());
        }
    }
}
