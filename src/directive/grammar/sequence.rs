//! Clauses that put one thing before another: "Run the tests before committing", "Ask before pushing".

use super::action::Action;
use super::ban::Ban;
use super::cursor::Cursor;
use super::lexer::Kind;
use super::miss::Miss;
use super::prohibition::{Reading, actions_or_objects};
use super::tail::{before_verb, condition, finish, requirement};
use super::verb::{ANY_FORM, Verb};
use super::vocabulary::Class;
use crate::policy::Level;

/// What has to come first.
enum First<'a> {
    Approval,
    Action(Action<'a>),
}

fn first<'a>(cursor: &mut Cursor<'a>) -> Result<First<'a>, Miss> {
    cursor.skip_all(&[Class::Opener, Class::Subject, Class::Always]);
    if cursor.eat(Class::Ask) { Ok(First::Approval) } else { requirement(cursor).map(First::Action) }
}

/// What follows "before".
fn moment(cursor: &mut Cursor) -> Result<Ban, Miss> {
    let words = cursor.upcoming();
    cursor.eat_mark(Kind::Colon);
    cursor.eat(Class::Subject);
    let action = actions_or_objects(cursor, ANY_FORM, Verb::Use);
    action.map(Ban::from).map_err(|_| Miss::Moment(format!("before {words}")))
}

fn combine(mut ban: Ban, first: First) -> Result<Ban, Miss> {
    match first {
        First::Approval => ban.most = ban.most.min(Level::Ask),
        First::Action(action) => ban.require(action)?,
    }
    Ok(ban)
}

/// "Run the tests before committing."
pub fn first_then(cursor: &mut Cursor) -> Reading {
    let start = *cursor;
    let first = first(cursor);
    cursor.attempt(|cursor| cursor.eat_mark(Kind::Open).then(|| cursor.skip_aside()));
    cursor.eat_mark(Kind::Comma);
    match first {
        Ok(first) if cursor.eat(Class::Before) => {
            Some(moment(cursor).and_then(|ban| finish(cursor, ban)).and_then(|ban| combine(ban, first)))
        }
        _ if start.holds(&[Class::Before]) && !start.sees(Class::Before) => {
            Some(Err(Miss::Prerequisite(start.upcoming().split(" before").next().unwrap_or_default().to_owned())))
        }
        Ok(_) | Err(_) => None,
    }
}

/// "Before committing, run the tests."
pub fn then_first(cursor: &mut Cursor) -> Reading {
    cursor.eat(Class::Always);
    cursor.need(Class::Before)?;
    let read = |cursor: &mut Cursor| {
        let start = *cursor;
        let mut ban = moment(cursor)?;
        before_verb(cursor, &mut ban).ok_or_else(|| Miss::Moment(format!("before {}", start.upcoming())))?;
        let _ = cursor.eat_mark(Kind::Comma) || cursor.eat_mark(Kind::Colon) || cursor.eat_mark(Kind::Break);
        let words = cursor.upcoming();
        let first = first(cursor).map_err(|_| Miss::Prerequisite(words.to_owned()))?;
        let explains =
            cursor.sees_any(&[Class::Over, Class::And, Class::Because]) && !cursor.holds(&[Class::Condition]);
        let mut ahead = *cursor;
        let is_conditional = ahead.advance().is_some_and(|mark| matches!(mark.kind, Kind::Open | Kind::Comma))
            && ahead.sees_any(&[Class::Condition, Class::Limiter]);
        if !cursor.at_mark() && !explains || is_conditional {
            return Err(Miss::Condition(if is_conditional { ahead } else { *cursor }.upcoming().to_owned()));
        }
        combine(ban, first)
    };
    Some(read(cursor))
}

/// "Only commit when I ask", "Push only after the tests pass".
pub fn only_after(cursor: &mut Cursor) -> Reading {
    cursor.eat(Class::Subject);
    let leads = cursor.eat(Class::Only);
    let mut ban = Ban::from(actions_or_objects(cursor, &[super::vocabulary::Form::Base], Verb::Use).ok()?);
    let follows = cursor.eat(Class::Only);
    let start = *cursor;
    cursor.eat_any(&[Class::After, Class::With]).filter(|_| leads || follows)?;
    Some(condition(cursor, &mut ban, start).and_then(|()| finish(cursor, ban)))
}
