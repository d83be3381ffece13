//! What a rule is about: a name, a known thing, or files.

use super::literal::{Literal, Noun};
use super::vocabulary::Thing;

#[derive(Debug, Clone, Copy)]
pub enum What<'a> {
    Literal(Literal<'a>),
    Named(&'static Thing),
    /// A language, whose files are meant.
    Language(&'static Thing),
    /// Any file at all.
    Anything,
    Unknown,
}

/// Which of the files are meant.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Age {
    #[default]
    Any,
    Existing,
    New,
}

#[derive(Debug, Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "each tells of words that may or may not be there")]
pub struct Object<'a> {
    pub what: What<'a>,
    /// The words that name it.
    pub text: &'a str,
    pub age: Age,
    /// Whether it was called bare or raw.
    pub is_bare: bool,
    /// Whether it was named as a place that holds files, as in "anything under `src/`".
    pub is_place: bool,
    /// Whether "or" joins it to the object before.
    pub is_alternative: bool,
    /// Whether it stands for more calls than were named: one step of `a && b`, or any test run for "the full suite".
    pub is_part: bool,
}

impl<'a> Object<'a> {
    /// An object that the sentence implies.
    pub fn named(what: What<'a>) -> Self {
        Self { what, text: "", age: Age::Any, is_bare: false, is_place: false, is_alternative: false, is_part: false }
    }

    /// The commands of `a && b`, or else this object.
    pub fn steps(&self) -> Vec<Self> {
        let Some(line) = self.literal().filter(|line| line.text.contains(" && ") && line.looks_like_command()) else {
            return vec![*self];
        };
        let step = |text| Self { what: What::Literal(Literal { text, ..line }), is_part: true, ..*self };
        let last = line.text.rsplit(" && ").next();
        line.text.split(" && ").filter(|text| !text.starts_with("cd ") || Some(*text) == last).map(step).collect()
    }

    /// This object, taken to be a `noun` unless the sentence calls it something else.
    pub fn with_noun(mut self, noun: Noun) -> Self {
        if let What::Literal(literal) = &mut self.what {
            literal.noun.get_or_insert(noun);
        }
        self
    }

    pub fn literal(&self) -> Option<Literal<'a>> {
        match self.what {
            What::Literal(literal) => Some(literal),
            What::Named(_) | What::Language(_) | What::Anything | What::Unknown => None,
        }
    }

    /// An object that `text` names.
    pub fn called(what: What<'a>, text: &'a str) -> Self {
        Self { text, ..Self::named(what) }
    }

    /// Whether it is a name of which `test` holds.
    pub fn is_name(&self, test: impl FnOnce(&Literal<'a>) -> bool) -> bool {
        self.literal().is_some_and(|name| test(&name))
    }

    pub fn is_known(&self) -> bool {
        !matches!(self.what, What::Unknown)
    }
}
