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
    pub class: Class,
    pub form: Form,
    thing: u8,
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

// Defines `Class`, `TEXT`, `PHRASES`, `THINGS`, and `FIRST_WORDS`: sorted, each with where its phrases start.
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
    let lower = || word.bytes().map(|byte| byte.to_ascii_lowercase());
    let Ok(index) = FIRST_WORDS.binary_search_by(|(known, _)| known.bytes().iter().copied().cmp(lower())) else {
        return &[];
    };
    let end = FIRST_WORDS.get(index + 1).map_or(PHRASES.len(), |(_, start)| usize::from(*start));
    &PHRASES[usize::from(FIRST_WORDS[index].1)..end]
}

fn single(word: &str, class: Class) -> Option<&'static Phrase> {
    starting_with(word).iter().find(|phrase| phrase.class == class && phrase.slots().all(|(_, optional)| optional))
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
