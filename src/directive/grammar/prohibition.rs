//! Clauses that ban outright: "Never …", "No …" and "Forbidden: …".

use super::action::{Action, Chain, actions, verbs};
use super::ban::Ban;
use super::cursor::Cursor;
use super::lexer::Kind;
use super::literal::{Literal, Noun};
use super::miss::Miss;
use super::name::is_noun;
use super::noun_phrase::{joint, objects};
use super::object::Object;
use super::scope::places;
use super::tail::finish;
use super::verb::{ANY_FORM, Verb, sees_verb};
use super::vocabulary::{self, Class, Form};
use crate::policy::Level;
use crate::policy::custom::{FileUse, PathSet, Target};

/// How far a list of verbs that share an object may run.
const MOST_VERB_WORDS: usize = 6;

const STEM_LENGTH: usize = 4;

/// `None` if the words have another form, and an error if they have this one but cannot be checked.
pub type Reading = Option<Result<Ban, Miss>>;

/// Verb phrases, or else objects for `implied`.
pub fn actions_or_objects<'a>(cursor: &mut Cursor<'a>, forms: &[Form], implied: Verb) -> Result<Action<'a>, Miss> {
    let mut by_verb = *cursor;
    by_verb.skip_all(&[Class::Determiner, Class::Descriptive]);
    let action = actions(&mut by_verb, forms, Chain::Negative);
    if action.is_ok() {
        *cursor = by_verb;
        return action;
    }
    let has_verb = sees_verb(*cursor, forms);
    // "Make" and "print" may be names, but then they are the whole name.
    let start = *cursor;
    let is_name = |objects: &[Object]| start.upcoming().starts_with(objects[0].text);
    match objects(cursor) {
        Some(objects) if !is_name(&objects) && !objects.iter().all(|object| is_instance(start, object)) => action,
        Some(objects) if !has_verb || cursor.at_phrase_end() && is_name(&objects) => {
            Action::on_objects(&[implied], &objects, None)
        }
        None if !has_verb && forms != [Form::Base] => Err(Miss::Object(cursor.upcoming().to_owned())),
        Some(_) | None => action,
    }
}

/// Whether `object` is one of what the words at `start` ban. In "no warnings (`cargo clippy`)" it is the cure.
fn is_instance(start: Cursor, object: &Object) -> bool {
    let words: Vec<Cursor> = start.onwards().take_while(|place| place.sees_mark(Kind::Word)).collect();
    let is_code = |name: &Literal| !name.looks_like_command() && !name.is_plain_name() && name.paths().is_none();
    let ends_in_gloss = words.last().is_some_and(|last| last.onwards().nth(1).is_some_and(|next| next.at_mark()));
    let Some(name) = object.literal().filter(|name| name.is_quoted && ends_in_gloss && !is_code(name)) else {
        return true;
    };
    let names_kind = |word: &Cursor| {
        let fits = !word.sees(Class::FileNoun) || name.paths().is_some();
        word.sees(Class::Kind) || fits && word.peek().is_some_and(|token| is_noun(token.text))
    };
    // "No deploys (`make deploy`)".
    let stem = words[0].peek().and_then(|word| word.text.get(..STEM_LENGTH));
    let is_echoed = stem.is_some_and(|stem| name.text.contains(&stem.to_lowercase()));
    !words.iter().any(|word| word.sees(Class::Neglect)) && (is_echoed || words.last().is_some_and(names_kind))
}

fn ban(cursor: &mut Cursor, action: Result<Action, Miss>) -> Result<Ban, Miss> {
    finish(cursor, action?.into())
}

/// "Never edit `a`", "You must not run `b`".
pub fn negation(cursor: &mut Cursor) -> Reading {
    cursor.eat(Class::Subject);
    cursor.need(Class::Never)?;
    let emphasis = |cursor: &mut Cursor| {
        let is_mark = cursor.eat_mark(Kind::Comma) || cursor.eat_mark(Kind::Colon);
        (is_mark || cursor.eat(Class::Never) || cursor.eat(Class::Filler) && cursor.at_mark()).then_some(())
    };
    while cursor.attempt(emphasis).is_some() {}
    cursor.attempt(|cursor| cursor.need(Class::Subject).filter(|()| sees_verb(*cursor, &[Form::Base])));
    if let Some(action) = cursor.attempt(program_as_verb) {
        return Some(ban(cursor, Ok(action)));
    }
    let action = cursor.attempt_or(|cursor| actions_or_objects(cursor, &[Form::Base], Verb::Use));
    let action = action
        .or_else(|miss| cursor.attempt(after_unknown_verb).or_else(|| cursor.attempt(by_exact_means)).ok_or(miss));
    Some(ban(cursor, action))
}

/// "`cat` the `.env` file".
fn program_as_verb<'a>(cursor: &mut Cursor<'a>) -> Option<Action<'a>> {
    let program = cursor.advance().filter(|name| name.kind == Kind::Literal)?.text;
    let (_, verb) = [(Class::Read, Verb::Read), (Class::Delete, Verb::Delete)]
        .into_iter()
        .find(|(class, _)| vocabulary::is(program, *class))?;
    Action::on_objects(&[verb], &objects(cursor)?, None).ok()
}

/// "Close issues with `gh issue close`", where the subcommand says as much as the words.
fn by_exact_means<'a>(cursor: &mut Cursor<'a>) -> Option<Action<'a>> {
    if cursor.sees(Class::Pairing) || sees_verb(*cursor, &[Form::Base]) {
        return None;
    }
    for _verb_and_noun in 0..2 {
        cursor.skip_all(&[Class::Determiner]);
        cursor.attempt(|cursor| {
            (!cursor.at_phrase_end()).then(|| cursor.advance())?.filter(|word| word.kind == Kind::Word)
        });
    }
    cursor.need(Class::With)?;
    let is_exact = |object: &Object| object.is_name(|name| name.looks_like_command() && name.text.contains(' '));
    Action::on_objects(&[Verb::Run], &objects(cursor).filter(|means| means.iter().all(is_exact))?, None).ok()
}

/// The rest of "share or commit `a`".
fn after_unknown_verb<'a>(cursor: &mut Cursor<'a>) -> Option<Action<'a>> {
    cursor.advance().filter(|word| word.kind == Kind::Word)?;
    // With commas alone, "never guess, read `a`" would ban the reading.
    let has_or = cursor.onwards().take(MOST_VERB_WORDS).any(|place| place.sees(Class::Or));
    joint(cursor).filter(|_| has_or)?;
    let mut ahead = *cursor;
    verbs(&mut ahead, &[Form::Base])?;
    objects(&mut ahead)?;
    actions(cursor, &[Form::Base], Chain::Negative).ok()
}

/// "No force pushes", "Avoid `var`".
pub fn denial(cursor: &mut Cursor) -> Reading {
    let class = cursor.eat_any(&[Class::No, Class::Avoid])?;
    let action = actions_or_objects(cursor, ANY_FORM, if class == Class::No { Verb::Use } else { Verb::Implied });
    cursor.attempt(|cursor| {
        cursor.eat(Class::Be);
        cursor.need(Class::Allowed)
    });
    Some(ban(cursor, action))
}

/// "Protected files: `a`, `b`", "❌ `c`", "Ask first: …".
pub fn label(cursor: &mut Cursor) -> Reading {
    let class =
        cursor.eat_any(&[Class::BanLabel, Class::FrozenLabel, Class::SealedLabel, Class::AskLabel, Class::Cross])?;
    let words = cursor.previous()?.text.to_lowercase();
    let is_limited = cursor.eat_mark(Kind::Open) && {
        let is_limited = cursor.holds(&[Class::Condition]) || cursor.sees(Class::Limiter);
        cursor.skip_aside();
        is_limited
    };
    let has_colon = cursor.eat_mark(Kind::Colon) || cursor.eat_mark(Kind::Break);
    let needs_no_colon =
        matches!(class, Class::Cross | Class::SealedLabel) || matches!(words.as_str(), "of" | "off" | "protect");
    if is_limited
        || !has_colon && !needs_no_colon && !cursor.sees_mark(Kind::Literal)
        || cursor.sees_any(&[Class::Never, Class::No, Class::Avoid, Class::BanLabel])
    {
        return None;
    }
    let action = match class {
        Class::FrozenLabel | Class::SealedLabel => {
            let verb = if class == Class::FrozenLabel { Verb::Edit } else { Verb::Access };
            let noun = if words.starts_with("branch") { Noun::Branch } else { Noun::File };
            let is_said = words.starts_with("branch") || is_noun(&words);
            let mut listed = objects(cursor)?;
            listed.iter_mut().filter(|_| is_said).for_each(|object| *object = object.with_noun(noun));
            Action::on_objects(&[verb], &listed, None)
        }
        // A cross before a bare word is more often a status than a ban.
        Class::Cross if !cursor.sees_mark(Kind::Literal) && !sees_verb(*cursor, ANY_FORM) => return None,
        _ => actions_or_objects(cursor, ANY_FORM, if words.starts_with("command") { Verb::Run } else { Verb::Implied }),
    };
    let most = if class == Class::AskLabel { Level::Ask } else { Level::Deny };
    Some(ban(cursor, action).map(|ban| Ban { most: ban.most.min(most), ..ban }))
}

/// A further action after "Never:" and a comma.
pub fn listed(cursor: &mut Cursor, most: Level) -> Reading {
    (sees_verb(*cursor, ANY_FORM) && !cursor.holds(&[Class::Instead])).then_some(())?;
    let action = actions(cursor, ANY_FORM, Chain::Negative);
    Some(ban(cursor, action).map(|ban| Ban { most: ban.most.min(most), ..ban }))
}

/// "This repository is read-only."
pub fn read_only_mode(cursor: &mut Cursor) -> Reading {
    if !cursor.sees(Class::ReadOnlyMode) {
        cursor.eat(Class::Subject);
    }
    cursor.need(Class::ReadOnlyMode).filter(|()| cursor.at_mark())?;
    Some(finish(
        cursor,
        Ban::of(vec![Target::Files { paths: PathSet::of(vec!["./".into()]), uses: FileUse::WRITE.to_vec() }]),
    ))
}

/// "Leave `a` alone", "Keep `.env` out of git".
pub fn keeping(cursor: &mut Cursor) -> Reading {
    cursor.eat(Class::Always);
    cursor.need(Class::Keep)?;
    let left_to_others = |cursor: &mut Cursor<'_>| {
        let ban = Ban::from(actions_or_objects(cursor, ANY_FORM, Verb::Run).ok()?);
        cursor.need(Class::ToMe).map(|()| ban)
    };
    if let Some(ban) = cursor.attempt(left_to_others) {
        return Some(finish(cursor, ban));
    }
    let objects = objects(cursor)?;
    if cursor.eat(Class::LeftAlone) {
        return Some(ban(cursor, Action::on_objects(&[Verb::Edit], &objects, None)));
    }
    cursor.need(Class::OutOf)?;
    if cursor.eat(Class::VersionControl) {
        return Some(ban(cursor, Action::on_objects(&[Verb::Stage], &objects, None)));
    }
    let places = places(cursor)?;
    let mut kept_out = Ban::from(Action::on_objects(&[Verb::Insert], &objects, None).ok()?);
    kept_out.limit_to(&places)?;
    Some(finish(cursor, kept_out))
}
