//! The head of a noun phrase: a name as it is typed, or a thing of the vocabulary.

use super::cursor::Cursor;
use super::lexer::Kind;
use super::literal::{Literal, Noun};
use super::object::What;
use super::vocabulary::{self, Class, Form};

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

/// Takes a name or a thing. "The project root" is a thing and "project `a`" is not, so the longer reading wins.
pub fn name<'a>(cursor: &mut Cursor<'a>) -> Option<What<'a>> {
    let (mut after_thing, mut after_literal) = (*cursor, *cursor);
    let thing = after_thing.attempt(thing);
    let literal = after_literal.attempt(literal).filter(|literal| {
        // "The docs folder" is `docs/`, wherever else docs may be, and "python" is the program.
        let is_folder = literal.noun == Some(Noun::Folder) && vocabulary::is(literal.text, Class::FolderName);
        let is_program = matches!(thing, Some(What::Language(_)))
            && after_thing.position() == cursor.position() + 1
            && literal.text.starts_with(char::is_lowercase)
            && vocabulary::is(literal.text, Class::Program);
        after_literal.position() > after_thing.position() || is_folder || is_program
    });
    *cursor = if literal.is_some() { after_literal } else { after_thing };
    literal.map(What::Literal).or(thing)
}

fn thing<'a>(cursor: &mut Cursor<'a>) -> Option<What<'a>> {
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
    let is_text = thing.has_text() || thing.files.is_empty();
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
