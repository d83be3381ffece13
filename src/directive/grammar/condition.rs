//! The exceptions and conditions of a ban: "except in `docs/`", "unless I ask", "without running the tests".

use super::action::{Action, Chain, actions};
use super::ban::Ban;
use super::cursor::Cursor;
use super::lexer::Kind;
use super::literal::Literal;
use super::miss::Miss;
use super::noun_phrase::{joint, objects};
use super::object::{Object, What};
use super::verb::{Verb, sees_verb};
use super::vocabulary::{self, Class, Form};
use crate::policy::Level;

/// An exception or a condition, which may stand apart: after a dash, in brackets or in a sentence of its own.
pub fn qualifier(cursor: &mut Cursor, ban: &mut Ban) -> Result<bool, Miss> {
    let mut ahead = *cursor;
    let is_apart = [Kind::Break, Kind::Stop, Kind::Colon].into_iter().any(|mark| ahead.eat_mark(mark));
    ahead.eat_mark(Kind::Comma);
    let is_bracketed = ahead.eat_mark(Kind::Open);
    let start = ahead;
    match ahead.eat_any(&[Class::Except, Class::Unless, Class::Before]) {
        Some(Class::Except) => {
            let is_of_branches = start.previous().is_some_and(|word| vocabulary::is(word.text, Class::BranchNoun));
            exception(&mut ahead, ban, is_of_branches)
                .ok_or_else(|| Miss::Exception(sentence_from(start).to_owned()))?;
        }
        // "Without it, the build fails" starts a sentence of its own.
        Some(_) if is_apart && !start.upcoming().to_lowercase().starts_with(['u', 'e']) => return Ok(false),
        Some(_) if start.sees_word("without") && ahead.attempt(|cursor| spare_flags(cursor, ban)).is_some() => {}
        Some(_) => condition(&mut ahead, ban, start)?,
        None => return Ok(false),
    }
    if is_bracketed && !ahead.eat_mark(Kind::Close) {
        return Err(Miss::Exception(sentence_from(start).to_owned()));
    }
    *cursor = ahead;
    Ok(true)
}

/// "without `--dry-run`", which is to say except with it.
fn spare_flags(cursor: &mut Cursor, ban: &mut Ban) -> Option<()> {
    let flags = objects(cursor)
        .filter(|flags| ban.is_about_commands() && flags.iter().all(|flag| flag.is_name(Literal::is_flag)))?;
    flags.iter().try_for_each(|flag| ban.except(flag))
}

fn sentence_from(start: Cursor<'_>) -> &str {
    let mut end = start;
    while end.peek().is_some_and(|token| !matches!(token.kind, Kind::Stop | Kind::Break | Kind::Close)) {
        end.advance();
    }
    end.since(start)
}

fn exception(cursor: &mut Cursor, ban: &mut Ban, is_of_branches: bool) -> Option<()> {
    cursor.eat_mark(Kind::Colon);
    if cursor.holds(&[Class::Approval]) {
        cursor.skip_to_mark();
        ban.most = ban.most.min(Level::Ask);
        return Some(());
    }
    cursor.attempt(|cursor| {
        cursor.eat_any(&[Class::Pronoun, Class::Demonstrative]).filter(|_| cursor.sees(Class::Inside))
    });
    let is_destination = cursor.sees(Class::Onto);
    cursor.eat_any(&[Class::Inside, Class::Onto, Class::With]);
    let objects = objects(cursor)?;
    // "Never push, except to `feature/*`."
    let is_branch = |object: &Object| object.is_name(Literal::is_branch);
    if is_of_branches || is_destination && objects.iter().all(is_branch) {
        ban.limit_to_branches(&["*".into()]).unwrap_or_default();
    }
    objects.iter().try_for_each(|object| ban.except(object))?;
    cursor.attempt(|cursor| {
        cursor.eat(Class::Be);
        cursor.need(Class::Allowed).inspect(|()| _ = cursor.skip_to_mark())
    });
    Some(())
}

/// What follows "unless", "without", "until" or "only after".
pub fn condition<'a>(cursor: &mut Cursor<'a>, ban: &mut Ban, start: Cursor<'a>) -> Result<(), Miss> {
    let miss = || Miss::Condition(start.upcoming().to_owned());
    if let Ok(action) = cursor.attempt_or(|cursor| {
        requirement(cursor).and_then(|action| if cursor.at_phrase_end() { Ok(action) } else { Err(miss()) })
    }) {
        return ban.require(action).map_err(|_| miss());
    }
    // In "without a review unless I ask", the approval is not all of the condition.
    let mut words = cursor.onwards().take_while(|place| !place.at_mark() && !place.sees(Class::Unless));
    if !words.any(|place| place.sees(Class::Approval)) {
        return Err(miss());
    }
    cursor.skip_to_mark();
    ban.most = ban.most.min(Level::Ask);
    Ok(())
}

/// Something that has to be done: "run the tests", "running `make`", "the tests pass".
pub fn requirement<'a>(cursor: &mut Cursor<'a>) -> Result<Action<'a>, Miss> {
    cursor.skip_all(&[Class::Opener, Class::Subject, Class::Always, Class::Must, Class::Filler]);
    cursor.eat_mark(Kind::Colon);
    let forms = [Form::Base, Form::Gerund, Form::Participle];
    // "Check" is a verb in "check `docs/`", and is not in "check `make` passes".
    let by_verb = cursor.attempt_or(|cursor| {
        let action = actions(cursor, &forms, Chain::Positive)?;
        cursor.attempt(|cursor| {
            cursor.eat_any(&[Class::And, Class::Over])?;
            cursor.need(Class::SeeItPass)
        });
        Ok(action)
    });
    let by_name = |cursor: &mut Cursor<'a>| {
        cursor.skip_all(&[Class::Ensure, Class::Filler]);
        cursor.eat_mark(Kind::Colon);
        cursor.eat(Class::Succeed);
        let mut checks = objects(cursor)?;
        checks
            .iter_mut()
            .filter(|check| check.is_name(|literal| !literal.looks_like_command()))
            .for_each(|check| check.what = What::Unknown);
        cursor.eat(Class::Must);
        cursor.eat(Class::Succeed);
        Action::on_objects(&[Verb::Run], &checks, None).ok()
    };
    let mut action =
        by_verb.or_else(|miss| cursor.attempt(by_name).or_else(|| cursor.attempt(by_command)).ok_or(miss))?;
    // "Run the tests and fix any failures before committing."
    let mut ahead = *cursor;
    if joint(&mut ahead) == Some(false) && ahead.holds(&[Class::Before]) && !ahead.sees(Class::Before) {
        let start = ahead;
        while !ahead.sees(Class::Before) {
            ahead.advance();
        }
        action.misses.push(Miss::Prerequisite(ahead.since(start).to_owned()));
        *cursor = ahead;
    }
    cursor.skip_all(&[Class::Filler]);
    Ok(action)
}

/// "Back up the database with `make backup`", of which the command is all that can be seen.
fn by_command<'a>(cursor: &mut Cursor<'a>) -> Option<Action<'a>> {
    (cursor.sees(Class::Chore) || sees_verb(*cursor, &[Form::Base])).then_some(())?;
    let other_clauses = [Class::Condition, Class::Never, Class::No, Class::Be, Class::May];
    while cursor.eat_any(&[Class::With, Class::ByRunning]).is_none() {
        cursor.advance().filter(|word| {
            word.kind == Kind::Word && !word.phrases.iter().any(|phrase| other_clauses.contains(&phrase.class))
        })?;
    }
    let commands = objects(cursor)?;
    let is_command = |object: &Object| object.is_name(Literal::looks_like_command);
    commands.iter().all(is_command).then(|| Action::on_objects(&[Verb::Run], &commands, None).ok())?
}
