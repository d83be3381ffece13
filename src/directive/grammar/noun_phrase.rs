//! Noun phrases, and lists of them.

use super::area;
use super::cursor::Cursor;
use super::lexer::Kind;
use super::literal::{Literal, Noun};
use super::name::{is_noun, name};
use super::object::{Age, Object, What};
use super::verb::sees_verb;
use super::vocabulary::{self, Class, Form};

const MODIFIERS: [Class; 9] = [
    Class::Determiner,
    Class::AtRoot,
    Class::Demonstrative,
    Class::Descriptive,
    Class::Existing,
    Class::New,
    Class::Directly,
    Class::Whole,
    Class::Made,
];
const CLAUSE_OPENINGS: [Class; 7] =
    [Class::Pronoun, Class::Subject, Class::Never, Class::No, Class::Always, Class::Prefer, Class::Avoid];
const PREDICATES: [Class; 4] = [Class::LeftAlone, Class::Succeed, Class::Lives, Class::Forbidden];
/// The most words of an unknown description, as in "destructive shell commands".
const MOST_UNKNOWN_WORDS: usize = 4;

/// The words before a head noun.
#[derive(Default)]
pub struct Modifiers(Vec<Class>);

impl Modifiers {
    pub fn has(&self, class: Class) -> bool {
        self.0.contains(&class)
    }

    fn apply(&self, object: &mut Object) {
        object.is_bare |= self.has(Class::Directly);
        object.is_part |= self.has(Class::Whole) && matches!(object.what, What::Named(thing) if !thing.run.is_empty());
        if let What::Literal(name) = &mut object.what
            && self.has(Class::AtRoot)
        {
            name.noun = Some(Noun::AtRoot);
        }
        if self.has(Class::New) {
            object.age = Age::New;
        } else if self.has(Class::Existing) {
            object.age = Age::Existing;
        }
    }
}

/// Takes a comma, "and" or "or", and tells whether it was "or".
pub fn joint(cursor: &mut Cursor) -> Option<bool> {
    let has_comma = cursor.eat_mark(Kind::Comma);
    let word = cursor.eat_any(&[Class::And, Class::Or]);
    let has_then = cursor.eat(Class::Then);
    (has_comma || has_then || word.is_some()).then_some(word == Some(Class::Or))
}

/// A list of objects, of which at least one is known.
pub fn objects<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    cursor.attempt_nested(|cursor| {
        let mut list = item(cursor)?;
        while let Some((is_alternative, mut more)) = cursor.attempt(next_item) {
            more[0].is_alternative = is_alternative;
            list.append(&mut more);
        }
        // In "the `main` or `dev` branch" and "`.js` and `.css` files", the last noun is for all.
        if let Some(last) = list.last().and_then(Object::literal) {
            for object in &mut list {
                if let What::Literal(literal @ Literal { noun: None, .. }) = &mut object.what {
                    literal.noun = last.noun.filter(|noun| matches!(noun, Noun::Branch | Noun::Folder | Noun::Tool));
                }
            }
        }
        list.iter().any(Object::is_known).then_some(list)
    })
}

/// What "it" and "them" stand for.
pub fn topic<'a>(cursor: &Cursor<'a>) -> Option<Vec<Object<'a>>> {
    objects(&mut cursor.topic()?)
}

/// One more item of a list, unless the words after the joint start another clause.
fn next_item<'a>(cursor: &mut Cursor<'a>) -> Option<(bool, Vec<Object<'a>>)> {
    let is_alternative = joint(cursor).filter(|_| !cursor.sees_any(&CLAUSE_OPENINGS))?;
    let start = *cursor;
    let items = item(cursor)?;
    let (is_known, follows_comma) = (items[0].is_known(), start.previous()?.kind == Kind::Comma);
    // In "`a` or anything else that loses work", the limit is on the last item alone.
    if !is_known && start.sees(Class::Others) && cursor.sees(Class::That) {
        while !cursor.at_mark() && !cursor.sees(Class::Unless) {
            cursor.advance();
        }
    }
    // A word such as "print" or "make" is an object only if nothing more follows it.
    let is_whole_name = is_known && (cursor.at_phrase_end() || items[0].text.contains(' '));
    let is_verb = sees_verb(start, &[Form::Base, Form::Gerund]) && !is_whole_name;
    // "Never edit it, regenerate with `make`."
    let is_unknown_verb = !is_known && follows_comma && !cursor.at_mark() && !cursor.sees_any(&[Class::And, Class::Or]);
    // "Never use `a`, `b` is faster."
    let is_subject =
        cursor.sees_any(&[Class::Be, Class::Must]) && (!is_known || follows_comma && cursor.sees_word("is"));
    // "Never npm, pnpm instead."
    let is_advice = cursor.sees_any(&[Class::Instead, Class::Only]) || cursor.sees_word("rather");
    let starts_clause = is_verb || is_unknown_verb || !is_alternative && (is_subject || is_advice);
    (!starts_clause && (cursor.at_phrase_end() || cursor.sees_any(&PREDICATES))).then_some((is_alternative, items))
}

fn item<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    let start = *cursor;
    if cursor.eat(Class::Pronoun) {
        return topic(cursor);
    }
    let mut modifiers = Modifiers::default();
    let mut found = loop {
        if let Some(found) = head(cursor, &modifiers) {
            break found;
        }
        match cursor.eat_any(&MODIFIERS) {
            Some(class) => modifiers.0.push(class),
            None if modifiers.has(Class::Demonstrative) => break pointed_at(cursor, start)?,
            None => break description(cursor, start)?,
        }
    };
    for object in &mut found {
        modifiers.apply(object);
    }
    Some(found)
}

fn head<'a>(cursor: &mut Cursor<'a>, modifiers: &Modifiers) -> Option<Vec<Object<'a>>> {
    cursor
        .attempt(product_files)
        .or_else(|| cursor.attempt(|cursor| by_name(cursor, modifiers)))
        .or_else(|| cursor.attempt(area::branches))
        .or_else(|| cursor.attempt(|cursor| area::files(cursor, modifiers)))
        .or_else(|| cursor.attempt(|cursor| area::made_things(cursor, modifiers)))
}

/// "Prettier config (`a.js`)", where the program only says whose files they are.
fn product_files<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    cursor.sees(Class::Program).then_some(())?;
    skip_description(cursor);
    vocabulary::is(cursor.previous()?.text, Class::FileNoun).then(|| apposition(cursor))?
}

/// A name or a thing, with the names that follow to spell it out.
fn by_name<'a>(cursor: &mut Cursor<'a>, modifiers: &Modifiers) -> Option<Vec<Object<'a>>> {
    let start = *cursor;
    let what = name(cursor).filter(|_| !start.sees(Class::AtRoot) || !cursor.sees_mark(Kind::Literal))?;
    // "Prisma" is no program in "the generated Prisma client".
    if modifiers.has(Class::Made) && start.sees(Class::Program) && !cursor.at_phrase_end() {
        return None;
    }
    let mut found = vec![Object::called(what, cursor.since(start))];
    let files = match what {
        // "Git commands like `git reset`" are not all git commands.
        What::Literal(name) if name.noun == Some(Noun::Command) && cursor.sees(Class::SuchAs) => {
            return apposition(cursor);
        }
        What::Literal(_) => {
            found.extend(cursor.attempt(further_names).unwrap_or_default());
            return Some(found);
        }
        What::Named(thing) if !thing.has_text() && !thing.files.is_empty() => Some(thing.files),
        What::Named(_) | What::Language(_) | What::Anything | What::Unknown => None,
    };
    // "The migrations in `sql/`" says where they are.
    let is_folder = files.is_some_and(|files| {
        files.items().any(|path| path.ends_with('/')) && files.items().all(|path| !path.contains('*'))
    });
    if let Some(places) = cursor.attempt(|cursor| area::place(cursor).filter(|_| is_folder)) {
        return Some(places);
    }
    match cursor.attempt(apposition) {
        Some(examples) if files.is_some() => found = examples,
        examples => found.extend(examples.unwrap_or_default()),
    }
    Some(found)
}

/// What follows "these" or "those", which may stand for the topic.
fn pointed_at<'a>(cursor: &mut Cursor<'a>, start: Cursor<'a>) -> Option<Vec<Object<'a>>> {
    if cursor.at_phrase_end() {
        return cursor.attempt(apposition).or_else(|| topic(cursor));
    }
    let described = description(cursor, start)?;
    let is_pointer = !described[0].is_known() && described[0].text.split(' ').any(is_noun);
    Some(topic(cursor).filter(|_| is_pointer).unwrap_or(described))
}

/// "(or `b`)" after a name.
fn further_names<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    cursor.eat_mark(Kind::Open).then_some(())?;
    let joint = cursor.eat_any(&[Class::Or, Class::And])?;
    let mut names = literals(cursor).filter(|_| cursor.eat_mark(Kind::Close))?;
    names[0].is_alternative = joint == Class::Or;
    Some(names)
}

/// The names that spell out a description: "(`a`, `b`)", "such as `a`" or ": `a`".
pub fn apposition<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    if cursor.eat_mark(Kind::Open) {
        cursor.eat(Class::SuchAs);
        cursor.eat_mark(Kind::Comma);
        let names = literals(cursor)?;
        cursor.eat_mark(Kind::Comma);
        // In "no raw SQL (`a` only)", `a` is what to use.
        cursor.attempt(|cursor| (!cursor.sees(Class::Only)).then(|| cursor.eat(Class::Filler)));
        return cursor.eat_mark(Kind::Close).then_some(names);
    }
    let has_colon = cursor.eat_mark(Kind::Colon);
    if !has_colon {
        cursor.eat_mark(Kind::Comma);
        cursor.need(Class::SuchAs)?;
        cursor.eat_mark(Kind::Comma);
    }
    literals(cursor).filter(|_| cursor.at_phrase_end() && !(has_colon && cursor.sees_any(&[Class::Be, Class::Must])))
}

fn literals<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    objects(cursor).filter(|names| names[0].is_known())
}

/// Words that name nothing by themselves, unless names follow that say what is meant.
fn description<'a>(cursor: &mut Cursor<'a>, start: Cursor<'a>) -> Option<Vec<Object<'a>>> {
    let first = cursor.position();
    skip_description(cursor);
    if cursor.position() == first && !cursor.sees_mark(Kind::Colon) {
        return None;
    }
    let text = cursor.since(start);
    // "The config file `app.yml`".
    let named_after = |cursor: &mut Cursor<'a>| {
        (is_noun(cursor.previous()?.text) && cursor.sees_mark(Kind::Literal)).then(|| literals(cursor)).flatten()
    };
    let spelled_out = cursor.attempt(apposition).or_else(|| cursor.attempt(named_after));
    spelled_out.or_else(|| (cursor.position() > first).then(|| vec![Object::called(What::Unknown, text)]))
}

pub fn skip_description(cursor: &mut Cursor) {
    let end = cursor.position() + MOST_UNKNOWN_WORDS;
    while cursor.sees_mark(Kind::Word) && !cursor.at_phrase_end() && cursor.position() < end {
        cursor.advance();
    }
}
