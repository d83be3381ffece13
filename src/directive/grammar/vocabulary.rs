//! The words and named things of `manifests/vocabulary/`, as the build compiled them.

/// A piece of [`TEXT`] or of one of the tables: its start and its length.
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

/// A word of the vocabulary.
struct Word {
    text: Span,
    /// The phrases that it starts.
    phrases: Span,
}

/// Which word of the vocabulary a token is.
#[derive(Debug, Clone, Copy)]
pub struct WordId(u16);

/// A place for one word in a phrase.
pub struct Slot {
    fillers: Span,
    pub is_optional: bool,
}

/// A phrase of the vocabulary, without the first word that it is filed under.
#[derive(Debug)]
pub struct Phrase {
    slots: Span,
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
// Defines `Class`, `TEXT`, and the tables `BUCKETS`, `WORDS`, `PHRASES`, `SLOTS`, `FILLERS` and `THINGS`.
include!(concat!(env!("OUT_DIR"), "/vocabulary.rs"));

impl Span {
    fn of<T>(self, table: &'static [T]) -> &'static [T] {
        &table[usize::from(self.0)..][..usize::from(self.1)]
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
    /// The slots after the first word.
    pub fn slots(&self) -> &'static [Slot] {
        self.slots.of(&SLOTS)
    }

    /// The thing that a phrase of `things.toml` names.
    pub fn thing(&self) -> &'static Thing {
        &THINGS[usize::from(self.thing)]
    }
}

impl Slot {
    pub fn takes(&self, word: WordId) -> bool {
        self.fillers.of(&FILLERS).contains(&word.0)
    }
}

impl WordId {
    /// Looks `word` up, in any letter case.
    pub fn of(word: &str) -> Option<Self> {
        let mut bucket = bucket_of(word.as_bytes());
        // An empty bucket holds an index past the last word.
        while !WORDS.get(usize::from(BUCKETS[bucket]))?.text.of(TEXT.as_bytes()).eq_ignore_ascii_case(word.as_bytes()) {
            bucket = (bucket + 1) % BUCKET_COUNT;
        }
        Some(Self(BUCKETS[bucket]))
    }

    /// The phrases that start with this word.
    pub fn phrases(self) -> &'static [Phrase] {
        WORDS[usize::from(self.0)].phrases.of(&PHRASES)
    }
}

/// The phrases that start with `word`, in any letter case.
pub fn starting_with(word: &str) -> &'static [Phrase] {
    WordId::of(word).map_or(&[], WordId::phrases)
}

fn single(word: &str, class: Class) -> Option<&'static Phrase> {
    starting_with(word)
        .iter()
        .find(|phrase| phrase.class == class && phrase.slots().iter().all(|slot| slot.is_optional))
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
    fn every_word_can_be_found() {
        for (index, word) in WORDS.iter().map(|word| word.text.text()).enumerate() {
            assert_eq!(WordId::of(word).map(|found| usize::from(found.0)), Some(index), "{word}");
            assert!(!word.starts_with('['), "{word}");
        }
    }
}
