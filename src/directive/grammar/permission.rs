//! Clauses that recommend or allow something, which the bans beside them must then not catch.

use super::action::verbs;
use super::ban::Ban;
use super::cursor::Cursor;
use super::lexer::Kind;
use super::noun_phrase::{objects, skip_description};
use super::object::Object;
use super::scope::places;
use super::verb::Verb;
use super::vocabulary::{self, Class, Form};
use crate::policy::custom::PathSet;

/// Something that a clause recommends or allows.
pub struct Permission<'a> {
    objects: Vec<Object<'a>>,
    is_read: bool,
    /// Whether it is allowed in so many words, and not merely mentioned as a thing to do.
    pub is_explicit: bool,
}

impl Permission<'_> {
    /// Makes sure that `ban` does not catch what is permitted.
    pub fn apply(&self, ban: &mut Ban) {
        if ban.requires.is_empty() {
            self.objects.iter().for_each(|object| ban.excuse(object, self.is_read));
        }
    }
}

/// The files of "it is fine in `scripts/`" and "tests may use it", said of the ban before.
pub fn allowed_places(mut cursor: Cursor) -> Option<PathSet> {
    let by_subject = |cursor: &mut Cursor| {
        let described = |cursor: &mut Cursor| {
            skip_description(cursor);
            cursor.need(Class::Inside).and_then(|()| places(cursor))
        };
        let places = places(cursor).or_else(|| described(cursor))?;
        cursor.eat(Class::Be);
        cursor.eat_any(&[Class::Exempt, Class::MayUse]).map(|_| places)
    };
    if !cursor.holds(&[Class::Allowed, Class::May, Class::Exempt]) {
        return None;
    }
    if let Some(places) = cursor.attempt(by_subject) {
        return Some(places);
    }
    cursor.skip_all(&[
        Class::Concession,
        Class::Pronoun,
        Class::Demonstrative,
        Class::Be,
        Class::Usage,
        Class::Subject,
    ]);
    let is_allowed = cursor.eat_any(&[Class::Allowed, Class::MayUse]).is_some();
    cursor.eat(Class::Only);
    cursor.need(Class::Inside)?;
    let places = places(&mut cursor)?;
    cursor.eat(Class::Be);
    (is_allowed || cursor.sees(Class::Allowed)).then_some(places)
}

/// "Use `a` instead", "You may edit `b`", "`c` is fine".
pub fn permission<'a>(cursor: &mut Cursor<'a>) -> Option<Permission<'a>> {
    // "But `a` is yours."
    let last_word = cursor.behind().find(|token| token.kind != Kind::Comma);
    let mut is_explicit = last_word.is_some_and(|word| vocabulary::is(word.text, Class::Concession));
    let mut is_led = false;
    while let Some(class) = cursor.eat_any(&[
        Class::Subject,
        Class::Always,
        Class::Only,
        Class::Prefer,
        Class::Instead,
        Class::May,
        Class::Tick,
        Class::Allowed,
    ]) {
        is_explicit |= matches!(class, Class::May | Class::Tick | Class::Allowed);
        is_led |= class != Class::Subject;
        let _ = cursor.eat_mark(Kind::Comma) || cursor.eat_mark(Kind::Colon);
    }
    let verbs = verbs(cursor, &[Form::Base, Form::Gerund]).unwrap_or_default();
    cursor.attempt(|cursor| {
        cursor.eat_any(&[Class::Pronoun, Class::Filler]).filter(|_| cursor.sees_any(&[Class::With, Class::Limiter]))
    });
    cursor.eat_any(&[Class::With, Class::Limiter]);
    cursor.eat_mark(Kind::Colon);
    // "Use the wrapper `a`".
    let after_words = |cursor: &mut Cursor<'a>| {
        let mut words = cursor.onwards().take_while(|place| !place.at_phrase_end());
        *cursor = words.find(|place| place.sees_mark(Kind::Literal)).filter(|_| !verbs.is_empty())?;
        objects(cursor)
    };
    let objects = objects(cursor).or_else(|| after_words(cursor))?;
    cursor.eat(Class::Be);
    is_explicit |= cursor.eat(Class::Allowed);
    is_led |= cursor.eat(Class::Instead);
    (is_explicit || is_led || !verbs.is_empty()).then(|| Permission {
        objects,
        is_read: verbs == [Verb::Read] || verbs == [Verb::Consult],
        is_explicit,
    })
}
