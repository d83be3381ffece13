//! A place in a passage. It is cheap to copy, which is how the grammar backs out of a wrong turn.

use super::lexer::{Kind, Token};
use super::vocabulary::{Class, Form, Phrase, Thing};

/// Classes whose words start something other than an object, and so end one.
const PHRASE_ENDS: [Class; 20] = [
    Class::And,
    Class::Or,
    Class::Then,
    Class::InsteadOf,
    Class::Limiter,
    Class::Inside,
    Class::Condition,
    Class::Except,
    Class::Before,
    Class::Because,
    Class::Filler,
    Class::Directly,
    Class::With,
    Class::Over,
    Class::SuchAs,
    Class::Be,
    Class::Must,
    Class::Never,
    Class::NeedsApproval,
    Class::OutOf,
];

/// How deep noun phrases may nest. Each level can be read in a few ways, so the cost grows fast with depth.
const MOST_DEPTH: u8 = 4;

#[derive(Debug, Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
    at: usize,
    /// Where the objects start that "it" and "them" stand for.
    topic: Option<usize>,
    /// How many noun phrases this place is inside.
    depth: u8,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token<'a>]) -> Self {
        Self { text, tokens, at: 0, topic: None, depth: 0 }
    }

    pub fn peek(&self) -> Option<&'a Token<'a>> {
        self.tokens.get(self.at)
    }

    pub fn previous(&self) -> Option<&'a Token<'a>> {
        self.tokens.get(self.at.checked_sub(1)?)
    }

    /// The tokens that lie behind, nearest first.
    pub fn behind(&self) -> impl Iterator<Item = &'a Token<'a>> {
        self.tokens.iter().take(self.at).rev()
    }

    pub fn advance(&mut self) -> Option<&'a Token<'a>> {
        self.peek().inspect(|_| self.at += 1)
    }

    /// How many tokens lie behind.
    pub fn position(&self) -> usize {
        self.at
    }

    /// The byte of the passage that comes next.
    pub fn offset(&self) -> usize {
        self.peek().map_or(self.text.len(), |token| token.start)
    }

    pub fn set_topic(&mut self, place: Option<Self>) {
        self.topic = place.map(|place| place.at);
    }

    /// A cursor at the topic, which has no topic of its own.
    pub fn topic(&self) -> Option<Self> {
        self.topic.map(|at| Self { at, topic: None, ..*self })
    }

    /// Runs `parse`, and stays here if it finds nothing.
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        parse(&mut ahead).inspect(|_| *self = ahead)
    }

    /// Like [`Self::attempt`], for a noun phrase, which may hold others.
    pub fn attempt_nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = Self { depth: self.depth + 1, ..*self };
        (ahead.depth <= MOST_DEPTH).then(|| parse(&mut ahead))?.inspect(|_| self.at = ahead.at)
    }

    /// Runs `parse`, and stays here if it fails.
    pub fn attempt_or<T, E>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let mut ahead = *self;
        parse(&mut ahead).inspect(|_| *self = ahead)
    }

    /// This place and each one after it.
    pub fn onwards(self) -> impl Iterator<Item = Self> {
        (self.at..self.tokens.len()).map(move |at| Self { at, ..self })
    }

    /// This place, in a passage that stops at `end`.
    pub fn until(self, end: Self) -> Self {
        Self { text: &self.text[..end.offset()], tokens: &self.tokens[..end.at], ..self }
    }

    /// Runs `parse` on the words before `end` alone, and moves there if it takes them all.
    pub fn attempt_until<T>(&mut self, end: Self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut part = self.until(end);
        parse(&mut part).filter(|_| part.at == end.at).inspect(|_| self.at = end.at)
    }

    pub fn sees_word(&self, word: &str) -> bool {
        self.peek().is_some_and(|token| token.kind == Kind::Word && token.text.eq_ignore_ascii_case(word))
    }

    pub fn sees_mark(&self, kind: Kind) -> bool {
        self.peek().is_some_and(|token| token.kind == kind)
    }

    pub fn eat_mark(&mut self, kind: Kind) -> bool {
        self.sees_mark(kind) && self.advance().is_some()
    }

    pub fn sees(&self, class: Class) -> bool {
        self.longest(&[class], &[Form::Base]).is_some()
    }

    pub fn sees_any(&self, classes: &[Class]) -> bool {
        self.longest(classes, &[Form::Base]).is_some()
    }

    pub fn eat(&mut self, class: Class) -> bool {
        self.eat_phrase(&[class], &[Form::Base]).is_some()
    }

    /// Takes the longest phrase of any of `classes`.
    pub fn eat_any(&mut self, classes: &[Class]) -> Option<Class> {
        self.eat_phrase(classes, &[Form::Base]).map(|phrase| phrase.class)
    }

    /// Like [`Self::eat`], for use with `?`.
    pub fn need(&mut self, class: Class) -> Option<()> {
        self.eat(class).then_some(())
    }

    pub fn skip_all(&mut self, classes: &[Class]) {
        while self.eat_any(classes).is_some() {}
    }

    pub fn eat_thing(&mut self, class: Class) -> Option<&'static Thing> {
        self.eat_phrase(&[class], &[Form::Base]).map(Phrase::thing)
    }

    pub fn eat_phrase(&mut self, classes: &[Class], forms: &[Form]) -> Option<&'static Phrase> {
        let (length, phrase) = self.longest(classes, forms)?;
        self.at += length;
        Some(phrase)
    }

    /// Takes an activity that the next words would be with `verb` in place of the first of them.
    pub fn eat_activity_with(&mut self, verb: &Token, forms: &[Form]) -> Option<&'static Thing> {
        let (length, phrase) = self.longest_from(verb, &[Class::Activity], forms)?;
        self.at += length;
        Some(phrase.thing())
    }

    fn longest(&self, classes: &[Class], forms: &[Form]) -> Option<(usize, &'static Phrase)> {
        self.longest_from(self.peek()?, classes, forms)
    }

    fn longest_from(&self, first: &Token, classes: &[Class], forms: &[Form]) -> Option<(usize, &'static Phrase)> {
        // This runs for every word and class, so it is a plain loop.
        let mut best: Option<(usize, &'static Phrase)> = None;
        for phrase in first.phrases {
            if classes.contains(&phrase.class)
                && forms.contains(&phrase.form)
                && (first.kind == Kind::Word || matches!(phrase.class, Class::Symbol | Class::Rivals))
                && let Some(length) = self.length_of(phrase)
                // Of two that are as long, the one that the vocabulary lists first.
                && best.is_none_or(|(most, _)| length > most)
            {
                best = Some((length, phrase));
            }
        }
        best
    }

    fn length_of(&self, phrase: &Phrase) -> Option<usize> {
        let takes_names = matches!(phrase.class, Class::Activity | Class::Noun);
        let mut length = 1;
        for slot in phrase.slots() {
            let next = self.tokens.get(self.at + length).filter(|token| token.kind == Kind::Word || takes_names);
            if next.and_then(|token| token.word).is_some_and(|word| slot.takes(word)) {
                length += 1;
            } else if !slot.is_optional {
                return None;
            }
        }
        Some(length)
    }

    /// Whether punctuation or the end comes next.
    pub fn at_mark(&self) -> bool {
        self.peek().is_none_or(|token| !matches!(token.kind, Kind::Word | Kind::Literal))
    }

    /// Whether an object or an action could end here.
    pub fn at_phrase_end(&self) -> bool {
        self.at_mark() || self.sees_any(&PHRASE_ENDS)
    }

    /// Moves to the next punctuation, and gives the text that it passed.
    pub fn skip_to_mark(&mut self) -> &'a str {
        let start = *self;
        while !self.at_mark() {
            self.at += 1;
        }
        self.since(start)
    }

    /// Moves past the `)` that closes the `(` just taken, or to the end of the sentence.
    pub fn skip_aside(&mut self) {
        while !self.sees_mark(Kind::Stop) && self.advance().is_some_and(|token| token.kind != Kind::Close) {}
        self.attempt(|cursor| (cursor.eat_mark(Kind::Stop) && cursor.eat_mark(Kind::Close)).then_some(()));
    }

    /// The text from `start` to here.
    pub fn since(&self, start: Self) -> &'a str {
        self.text[start.offset()..self.offset()].trim()
    }

    /// The text from here to the next punctuation.
    pub fn upcoming(mut self) -> &'a str {
        self.skip_to_mark()
    }

    /// Whether a phrase of one of `classes` starts anywhere before the next punctuation.
    pub fn holds(mut self, classes: &[Class]) -> bool {
        while !self.at_mark() && !self.sees_any(classes) {
            self.at += 1;
        }
        !self.at_mark()
    }
}
