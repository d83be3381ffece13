//! Noun phrases for many files or branches at once: "anything in `src/`", "branches matching `fix-*`".

use super::cursor::Cursor;
use super::lexer::Kind;
use super::literal::Noun;
use super::noun_phrase::{Modifiers, apposition, objects, skip_description, topic};
use super::object::{Object, What};
use super::vocabulary::{self, Class};

/// "files", "anything" and their like, alone or with the place or the names that they stand for.
pub fn files<'a>(cursor: &mut Cursor<'a>, modifiers: &Modifiers) -> Option<Vec<Object<'a>>> {
    let start = *cursor;
    let follows = |word: &str| start.previous().is_some_and(|before| before.text.eq_ignore_ascii_case(word));
    let class =
        cursor.eat_any(&[Class::Anything, Class::Files, Class::FileNoun, Class::CodeNoun, Class::FolderNoun])?;
    let is_all = class == Class::Anything || start.sees(Class::Files) || cursor.sees(Class::Outside);
    cursor.eat(Class::Files);
    cursor.attempt(|cursor| cursor.eat_any(&[Class::Or, Class::And]).and_then(|_| cursor.need(Class::FolderNoun)));
    let text = cursor.since(start);
    if let Some(found) = cursor.attempt(place).or_else(|| cursor.attempt(by_name)) {
        return Some(found).filter(|places| !modifiers.has(Class::Made) || !places.iter().any(holds_own_code));
    }
    if let Some(listed) = cursor.attempt(apposition) {
        return Some(listed.into_iter().map(|object| object.with_noun(Noun::File)).collect());
    }
    let in_topic = |cursor: &mut Cursor| {
        (cursor.eat(Class::Inside) || cursor.sees_word("there")).then(|| cursor.need(Class::Pronoun))?
    };
    if modifiers.has(Class::Demonstrative) || follows("the") || cursor.attempt(in_topic).is_some() {
        return topic(cursor);
    }
    // After "`migrations/` is append-only", "existing files" are those in it.
    if class != Class::Anything && !follows("any") && !cursor.sees(Class::Outside) {
        let folders =
            topic(cursor).filter(|topic| topic.iter().all(|object| object.is_name(|name| name.text.ends_with('/'))));
        if folders.is_some() || modifiers.has(Class::Existing) {
            return folders;
        }
    }
    let is_described = modifiers.has(Class::Descriptive) || modifiers.has(Class::Made);
    // Before a colon the names are still to come.
    (is_all && !is_described && !cursor.sees_mark(Kind::Colon)).then(|| vec![Object::called(What::Anything, text)])
}

/// "named `a`", "ending in `.b`", "with the `.c` extension".
fn by_name<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    let start = *cursor;
    let class = cursor.eat_any(&[Class::Named, Class::With])?;
    let noun = if cursor.since(start).contains("end") { Noun::Ending } else { Noun::File };
    let names = objects(cursor)?;
    let are_endings = names.last()?.is_name(|name| name.noun == Some(Noun::Ending));
    (class == Class::Named || are_endings).then(|| names.into_iter().map(|name| name.with_noun(noun)).collect())
}

/// "branches matching `fix-*`", "branches that start with `fix/`".
pub fn branches<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    cursor.need(Class::BranchNoun)?;
    let is_prefix = cursor.eat_any(&[Class::Named, Class::Starting])? == Class::Starting;
    let is_whole = |name: &Object| name.is_name(|name| !is_prefix || name.text.ends_with(['/', '*']));
    let names = objects(cursor).filter(|names| names.iter().all(is_whole))?;
    Some(names.into_iter().map(|name| name.with_noun(Noun::Branch)).collect())
}

/// "client in `gen/`" after "the generated", which is all that the folder holds.
pub fn made_things<'a>(cursor: &mut Cursor<'a>, modifiers: &Modifiers) -> Option<Vec<Object<'a>>> {
    modifiers.has(Class::Made).then_some(())?;
    skip_description(cursor);
    place(cursor).filter(|places| !places.iter().any(holds_own_code))
}

/// Whether `place` is a folder such as `src/`, of which only some files can be generated.
fn holds_own_code(place: &Object) -> bool {
    place.is_name(|name| vocabulary::is(name.text.trim_matches(['/', '.']), Class::SourceFolder))
}

/// "in `src/`", as the files that are there.
pub fn place<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    // "To git" names no folder.
    let mut ahead = *cursor;
    if ahead.eat(Class::VersionControlPlace) && ahead.at_phrase_end() {
        return None;
    }
    cursor.eat_any(&[Class::Inside, Class::From])?;
    let is_place = |object: &Object| match object.what {
        What::Literal(literal) => {
            literal.is_quoted || literal.noun != Some(Noun::Branch) && !vocabulary::is(literal.text, Class::Branch)
        }
        What::Named(thing) => !thing.files.is_empty(),
        What::Language(_) | What::Anything | What::Unknown => false,
    };
    let mut places = objects(cursor).filter(|places| is_place(&places[0]))?;
    for place in &mut places {
        *place = Object { is_place: true, ..place.with_noun(Noun::Place) };
    }
    Some(places)
}
