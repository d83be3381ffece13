//! Noun phrases: what a rule is about.

use super::cursor::Cursor;
use super::lexer::Kind;
use super::literal::{Literal, Noun};
use super::verb::sees_verb;
use super::vocabulary::{self, Class, Form, Thing};

/// The most words of an unknown description, as in "destructive shell commands".
const MOST_UNKNOWN_WORDS: usize = 4;

const NOUNS: [(Class, Noun); 11] = [
    (Class::EndingNoun, Noun::Ending),
    (Class::FileNoun, Noun::File),
    (Class::FolderNoun, Noun::Folder),
    (Class::BranchNoun, Noun::Branch),
    (Class::CommandNoun, Noun::Command),
    (Class::McpNoun, Noun::McpServer),
    (Class::ToolNoun, Noun::Tool),
    (Class::FlagNoun, Noun::Flag),
    (Class::LibraryNoun, Noun::Library),
    (Class::TextNoun, Noun::Code),
    (Class::WordNoun, Noun::Text),
];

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

/// The words before a head noun.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a word that may or may not be there")]
struct Modifiers {
    age: Age,
    is_bare: bool,
    points_back: bool,
    is_described: bool,
    is_whole: bool,
    /// Whether a tool or a third party wrote it.
    is_made: bool,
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

    fn is_known(&self) -> bool {
        !matches!(self.what, What::Unknown)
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
    cursor.attempt(|cursor| {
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

fn next_item<'a>(cursor: &mut Cursor<'a>) -> Option<(bool, Vec<Object<'a>>)> {
    let is_alternative = joint(cursor)?;
    let follows_comma = cursor.previous()?.kind == Kind::Comma;
    let starts_clause =
        [Class::Pronoun, Class::Subject, Class::Never, Class::No, Class::Always, Class::Prefer, Class::Avoid];
    let starts_action = sees_verb(*cursor, &[Form::Base, Form::Gerund]);
    if cursor.sees_any(&starts_clause) {
        return None;
    }
    let is_open_ended = cursor.sees(Class::Others);
    let items = item(cursor)?;
    // In "`a` or anything else that loses work", the limit is on the last item alone.
    if is_open_ended && !items[0].is_known() && cursor.sees(Class::That) {
        while !cursor.at_mark() && !cursor.sees(Class::Unless) {
            cursor.advance();
        }
    }
    // A word such as "print" or "make" is an object only if nothing more follows it.
    let is_object = !starts_action || items[0].is_known() && (cursor.at_phrase_end() || items[0].text.contains(' '));
    let is_subject =
        cursor.sees_any(&[Class::Be, Class::Must]) && !is_alternative && items.iter().all(|item| !item.is_known());
    // In "never npm, pnpm instead" the second is what to use.
    let is_advice = !is_alternative && (cursor.sees_any(&[Class::Instead, Class::Only]) || cursor.sees_word("rather"));
    // So is "regenerate" in "never edit it, regenerate with `make`".
    let is_order = follows_comma && !items[0].is_known() && joint(&mut { *cursor }).is_none() && !cursor.at_mark();
    (is_object && !is_subject && !is_advice && !is_order && cursor.at_phrase_end_or_predicate())
        .then_some((is_alternative, items))
}

impl Cursor<'_> {
    fn at_phrase_end_or_predicate(&self) -> bool {
        self.at_phrase_end() || self.sees_any(&[Class::LeftAlone, Class::Succeed, Class::Lives, Class::Forbidden])
    }
}

fn item<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    let start = *cursor;
    if cursor.eat(Class::Pronoun) {
        return objects(&mut cursor.topic()?);
    }
    let mut modifiers = Modifiers::default();
    let mut found = loop {
        if let Some(found) = cursor.attempt(|cursor| head(cursor, &modifiers)) {
            break found;
        }
        if let Some(found) = cursor.attempt(|cursor| made_things(cursor, &modifiers)) {
            break found;
        }
        let classes = [
            Class::Determiner,
            Class::Demonstrative,
            Class::Descriptive,
            Class::Existing,
            Class::New,
            Class::Directly,
            Class::Whole,
            Class::Made,
        ];
        match cursor.eat_any(&classes) {
            Some(Class::Existing) => modifiers.age = Age::Existing,
            Some(Class::New) => modifiers.age = Age::New,
            Some(Class::Directly) => modifiers.is_bare = true,
            Some(Class::Demonstrative) => modifiers.points_back = true,
            Some(Class::Whole) => modifiers.is_whole = true,
            Some(Class::Made) => (modifiers.is_made, modifiers.is_described) = (true, true),
            Some(Class::Descriptive) => modifiers.is_described = true,
            Some(_) => {}
            None if modifiers.points_back && cursor.at_phrase_end() => {
                break cursor.attempt(apposition).or_else(|| objects(&mut cursor.topic()?))?;
            }
            None => {
                let described = description(cursor, start)?;
                let is_pointer =
                    modifiers.points_back && !described[0].is_known() && described[0].text.split(' ').any(is_noun);
                break cursor
                    .topic()
                    .filter(|_| is_pointer)
                    .and_then(|mut topic| objects(&mut topic))
                    .unwrap_or(described);
            }
        }
    };
    for object in &mut found {
        object.is_bare |= modifiers.is_bare;
        object.is_part |= modifiers.is_whole && matches!(object.what, What::Named(thing) if !thing.run.is_empty());
        object.age = if modifiers.age == Age::Any { object.age } else { modifiers.age };
    }
    Some(found)
}

fn one<'a>(what: What<'a>, text: &'a str) -> Vec<Object<'a>> {
    vec![Object { text, ..Object::named(what) }]
}

fn head<'a>(cursor: &mut Cursor<'a>, modifiers: &Modifiers) -> Option<Vec<Object<'a>>> {
    let start = *cursor;
    // "The project root" is a thing and "project `x`" is not, so the reading that takes more words wins.
    let (mut by_name, mut by_literal) = (start, start);
    let (thing, mut literal) = (by_name.attempt(named), by_literal.attempt(literal));
    // "The docs folder" is `docs/`, wherever else docs may be.
    let is_folder =
        literal.is_some_and(|name| name.noun == Some(Noun::Folder) && vocabulary::is(name.text, Class::FolderName));
    if thing.is_some()
        && by_name.position() >= by_literal.position()
        && !is_folder
        && !(matches!(thing, Some(What::Language(_))) && is_program(literal.as_ref(), &start, &by_name))
    {
        literal = None;
    }
    // "Prisma" is no program in "the generated Prisma client".
    if modifiers.is_made && start.sees(Class::Program) && !by_literal.at_phrase_end() {
        return None;
    }
    if let Some(literal) = literal {
        *cursor = by_literal;
        let mut found = one(What::Literal(literal), cursor.since(start));
        found.extend(cursor.attempt(further_names).unwrap_or_default());
        return Some(found);
    }
    let Some(what) = thing else { return cursor.attempt(branches).or_else(|| files(cursor, modifiers)) };
    *cursor = by_name;
    let mut found = one(what, cursor.since(start));
    let is_folder = matches!(what, What::Named(thing) if thing.files.items().any(|path| path.ends_with('/')) && thing.files.items().all(|path| !path.contains('*')));
    // "The migrations in `sql/`" says where they are.
    if let Some(places) = cursor.attempt(|cursor| place(cursor).filter(|_| is_folder)) {
        return Some(places);
    }
    if let Some(examples) = cursor.attempt(apposition) {
        found.retain(|_| !matches!(what, What::Named(thing) if !thing.files.is_empty() && thing.code.is_empty()));
        found.extend(examples);
    }
    Some(found)
}

/// Whether a word that is both a language and a program, as "python" is, was written as the program.
fn is_program(literal: Option<&Literal>, start: &Cursor, end: &Cursor) -> bool {
    end.position() == start.position() + 1
        && literal.is_some_and(|literal| {
            vocabulary::is(literal.text, Class::Program) && literal.text.starts_with(char::is_lowercase)
        })
}

fn named<'a>(cursor: &mut Cursor<'a>) -> Option<What<'a>> {
    let is_quoted = cursor.sees_mark(Kind::Literal);
    // In "the TypeScript `any` type" the language adds nothing.
    cursor.attempt(|cursor| (cursor.eat(Class::Language) && cursor.sees(Class::Symbol)).then_some(()));
    let first = cursor.peek()?;
    let classes = [Class::Check, Class::Noun, Class::Symbol, Class::Language, Class::Format];
    let phrase = cursor.eat_phrase(&classes, &[Form::Base])?;
    // Python's `Any` is not TypeScript's `any`.
    if is_quoted && first.text == "Any" {
        return None;
    }
    let thing = phrase.thing();
    if matches!(phrase.class, Class::Language | Class::Format) {
        let has_noun = cursor.eat_any(&[Class::FileNoun, Class::CodeNoun]).is_some();
        cursor.eat(Class::Files);
        return (has_noun || phrase.class == Class::Language || !is_quoted && cursor.sees(Class::Inside))
            .then_some(What::Language(thing));
    }
    let is_text = !thing.code.is_empty() || !thing.text.is_empty() || !thing.regex.is_empty() || thing.files.is_empty();
    let has_noun = if is_text {
        cursor.eat_any(&[Class::TextNoun, Class::ToolNoun, Class::FlagNoun])
    } else {
        cursor.eat_any(&[Class::FileNoun, Class::FolderNoun])
    };
    // Otherwise "any" would be the type in "any file".
    let is_determiner = !is_quoted
        && first.text.eq_ignore_ascii_case("any")
        && (cursor.sees(Class::From)
            || !cursor.at_phrase_end()
            || has_noun.is_some() && !cursor.previous()?.text.starts_with("type"));
    (!is_determiner).then_some(What::Named(thing))
}

pub fn is_noun(word: &str) -> bool {
    NOUNS.iter().any(|(class, _)| vocabulary::is(word, *class))
}

fn noun(cursor: &mut Cursor) -> Option<Noun> {
    let class = cursor.eat_any(&NOUNS.map(|(class, _)| class))?;
    NOUNS.iter().find(|(known, _)| *known == class).map(|(_, noun)| *noun)
}

/// A name as it is typed, with the noun that says what it is.
fn literal<'a>(cursor: &mut Cursor<'a>) -> Option<Literal<'a>> {
    let before = cursor.attempt(|cursor| noun(cursor).filter(|_| !cursor.at_phrase_end()));
    let start = *cursor;
    let token = cursor.advance().filter(|token| matches!(token.kind, Kind::Word | Kind::Literal))?;
    let is_quoted = token.kind == Kind::Literal;
    let mut text = token.text;
    if !is_quoted && vocabulary::is(text, Class::Program) {
        while cursor.peek().is_some_and(|next| next.kind == Kind::Word && is_argument(next.text)) {
            cursor.advance();
        }
        cursor.attempt(|cursor| target_name(cursor, start));
        text = cursor.since(start);
    }
    let after = noun(cursor);
    let is_plural = after.is_some() && cursor.previous().is_some_and(|last| last.text.ends_with(['s', 'S']));
    if after == Some(Noun::File) {
        cursor.eat(Class::Files);
    }
    let is_tool = !is_quoted && names_tool(start) && cursor.at_phrase_end();
    let literal = Literal { text, is_quoted, noun: after.or(before).or(is_tool.then_some(Noun::Tool)), is_plural };
    let is_modifier = start.sees_any(&[Class::Determiner, Class::Demonstrative, Class::Existing, Class::New])
        || start.at_phrase_end();
    let is_one_branch =
        after == Some(Noun::Branch) && !is_plural && start.previous().is_some_and(|word| word.text == "the");
    let is_named_by_noun = (is_one_branch || matches!(after, Some(Noun::Folder | Noun::McpServer)))
        && !is_modifier
        && !start.sees(Class::Vague);
    (is_quoted || is_named_by_noun || literal.is_evident()).then_some(literal)
}

/// Whether a word such as "Grep" has its capital for being a tool's name, and not for starting a sentence.
fn names_tool(word: Cursor) -> bool {
    word.sees(Class::PlainTool)
        && word.previous().is_some_and(|before| matches!(before.kind, Kind::Word | Kind::Comma))
        && word
            .peek()
            .is_some_and(|token| token.text.starts_with(char::is_uppercase) && token.text.ends_with(char::is_lowercase))
}

/// Takes the "nuke" of "run make nuke", which starts at `program`. Without "run", "make" is a verb.
fn target_name(cursor: &mut Cursor, program: Cursor) -> Option<()> {
    let is_run = program
        .behind()
        .find(|token| token.kind != Kind::Colon)
        .is_some_and(|verb| vocabulary::is(verb.text, Class::Run));
    let last = cursor.previous()?.text;
    (vocabulary::is(last, Class::TaskRunner) && (is_run || last == "run")).then_some(())?;
    cursor
        .advance()
        .filter(|word| word.kind == Kind::Word && word.phrases.is_empty() && cursor.at_phrase_end())
        .map(drop)
}

fn is_argument(word: &str) -> bool {
    vocabulary::is(word, Class::Subcommand) && word != "I"
        || word.starts_with(['-', '.', '~', '+']) && word.len() > 1
        || matches!(word, "." | "~" | "|")
        || word.contains([':', '/']) && word.len() > 1
        || word.bytes().all(|byte| byte.is_ascii_digit())
}

/// "(or `b`)" after a name.
fn further_names<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    cursor.eat_mark(Kind::Open).then_some(())?;
    let joint = cursor.eat_any(&[Class::Or, Class::And])?;
    let mut names = literals(cursor).filter(|_| cursor.eat_mark(Kind::Close))?;
    names[0].is_alternative = joint == Class::Or;
    Some(names)
}

/// "branches matching `fix-*`", "branches that start with `fix/`".
fn branches<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    cursor.need(Class::BranchNoun)?;
    let is_prefix = cursor.eat_any(&[Class::Named, Class::Starting])? == Class::Starting;
    let is_whole = |name: &Object| name.literal().is_some_and(|name| !is_prefix || name.text.ends_with(['/', '*']));
    let names = objects(cursor).filter(|names| names.iter().all(is_whole))?;
    Some(names.into_iter().map(|name| name.with_noun(Noun::Branch)).collect())
}

/// "client in `gen/`" after "the generated", which is all that the folder holds.
fn made_things<'a>(cursor: &mut Cursor<'a>, modifiers: &Modifiers) -> Option<Vec<Object<'a>>> {
    modifiers.is_made.then_some(())?;
    skip_description(cursor);
    place(cursor).filter(|places| !places.iter().any(holds_own_code))
}

/// Whether `place` is a folder such as `src/`, of which only some files can be generated.
fn holds_own_code(place: &Object) -> bool {
    place.literal().is_some_and(|name| vocabulary::is(name.text.trim_matches(['/', '.']), Class::SourceFolder))
}

fn skip_description(cursor: &mut Cursor) {
    let end = cursor.position() + MOST_UNKNOWN_WORDS;
    while cursor.sees_mark(Kind::Word) && !cursor.at_phrase_end() && cursor.position() < end {
        cursor.advance();
    }
}

/// "files", "anything" and their like, alone or with the place or the names that they stand for.
fn files<'a>(cursor: &mut Cursor<'a>, modifiers: &Modifiers) -> Option<Vec<Object<'a>>> {
    let start = *cursor;
    let class =
        cursor.eat_any(&[Class::Anything, Class::Files, Class::FileNoun, Class::CodeNoun, Class::FolderNoun])?;
    let is_all =
        class == Class::Anything || cursor.since(start).eq_ignore_ascii_case("files") || cursor.sees(Class::Outside);
    cursor.eat(Class::Files);
    cursor.attempt(|cursor| cursor.eat_any(&[Class::Or, Class::And]).and_then(|_| cursor.need(Class::FolderNoun)));
    let text = cursor.since(start);
    let names = |cursor: &mut Cursor<'a>| {
        cursor.need(Class::Named)?;
        let is_ending = cursor.since(start).contains("end");
        let names = objects(cursor)?.into_iter();
        Some(names.map(|object| object.with_noun(if is_ending { Noun::Ending } else { Noun::File })).collect())
    };
    if let Some(found) = cursor.attempt(place).or_else(|| cursor.attempt(names)) {
        return Some(found).filter(|places| !modifiers.is_made || !places.iter().any(holds_own_code));
    }
    let by_ending = |cursor: &mut Cursor<'a>| {
        cursor.need(Class::With)?;
        objects(cursor)
            .filter(|names| names.last().and_then(Object::literal).is_some_and(|name| name.noun == Some(Noun::Ending)))
    };
    if let Some(endings) = cursor.attempt(by_ending) {
        return Some(endings);
    }
    if let Some(listed) = cursor.attempt(apposition) {
        return Some(listed.into_iter().map(|object| object.with_noun(Noun::File)).collect());
    }
    let is_definite =
        modifiers.points_back || start.previous().is_some_and(|word| word.text.eq_ignore_ascii_case("the"));
    let in_topic = |cursor: &mut Cursor| {
        (cursor.eat(Class::Inside) || cursor.sees_word("there")).then(|| cursor.need(Class::Pronoun))?
    };
    if is_definite || cursor.attempt(in_topic).is_some() {
        return objects(&mut cursor.topic()?);
    }
    // After "`migrations/` is append-only", "existing files" are those in it.
    let is_any = class == Class::Anything || start.previous().is_some_and(|word| word.text.eq_ignore_ascii_case("any"));
    let is_folder = |object: &Object| object.literal().is_some_and(|name| name.text.ends_with('/'));
    let topic = cursor.topic().and_then(|mut topic| objects(&mut topic)).filter(|topic| topic.iter().all(is_folder));
    if !is_any && !cursor.sees(Class::Outside) && (topic.is_some() || modifiers.age == Age::Existing) {
        return topic;
    }
    // Before a colon the names are still to come.
    (is_all && !modifiers.is_described && !cursor.sees_mark(Kind::Colon)).then(|| one(What::Anything, text))
}

/// "in `src/`", as the files that are there.
fn place<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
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

/// The names that spell out a description: "(`a`, `b`)", "such as `a`" or ": `a`".
fn apposition<'a>(cursor: &mut Cursor<'a>) -> Option<Vec<Object<'a>>> {
    if cursor.eat_mark(Kind::Open) {
        cursor.eat(Class::SuchAs);
        cursor.eat_mark(Kind::Comma);
        let names = literals(cursor)?;
        cursor.eat_mark(Kind::Comma);
        cursor.eat(Class::Filler);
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
    spelled_out.or_else(|| (cursor.position() > first).then(|| one(What::Unknown, text)))
}
