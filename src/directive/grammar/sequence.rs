//! Clauses that put one thing before another: "Run the tests before committing", "Ask before pushing".

use super::action::Action;
use super::ban::Ban;
use super::condition::{condition, requirement};
use super::cursor::Cursor;
use super::lexer::Kind;
use super::meaning;
use super::miss::Miss;
use super::prohibition::{Reading, actions_or_objects};
use super::scope::purpose;
use super::tail::{before_verb, finish};
use super::verb::{ANY_FORM, Verb, sees_verb};
use super::vocabulary::{Class, Form, builtin};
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
    cursor.eat_mark(Kind::Colon);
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
    // In "run `a` first, then commit", the commit is not a second thing to do first.
    let then = start.onwards().take_while(|place| !place.sees_mark(Kind::Stop)).find(|place| place.sees_word("first"));
    let before_then = then.and_then(|then| {
        cursor.attempt(|cursor| {
            let first = cursor.attempt_until(then, |cursor| first(cursor).ok())?;
            cursor.advance();
            cursor.eat_mark(Kind::Comma);
            cursor.eat(Class::And);
            cursor.sees(Class::Then).then_some(first)
        })
    });
    let joint = if before_then.is_some() { Class::Then } else { Class::Before };
    let first = before_then.map_or_else(|| first(cursor), Ok);
    cursor.attempt(|cursor| cursor.eat_mark(Kind::Open).then(|| cursor.skip_aside()));
    cursor.eat_mark(Kind::Comma);
    match first {
        Ok(first) if cursor.eat(joint) => Some(trailing_moment(cursor).and_then(|ban| combine(ban, first))),
        _ if start.holds(&[Class::Before]) && !start.sees(Class::Before) => {
            Some(Err(Miss::Prerequisite(start.upcoming().split(" before").next().unwrap_or_default().to_owned())))
        }
        Ok(_) | Err(_) => None,
    }
}

/// "Before committing, run the tests."
pub fn then_first(cursor: &mut Cursor) -> Reading {
    cursor.eat(Class::Always);
    let moment = match cursor.eat_any(&[Class::Before, Class::Checklist])? {
        Class::Checklist => Ok(Ban::of(meaning::doing(builtin("commit")))),
        _ => leading_moment(cursor),
    };
    Some(moment.and_then(|ban| {
        let _ = cursor.eat_mark(Kind::Comma) || cursor.eat_mark(Kind::Colon) || cursor.eat_mark(Kind::Break);
        combine(ban, trailing_first(cursor)?)
    }))
}

/// "Every commit must be preceded by `make test`."
pub fn preceded(cursor: &mut Cursor) -> Reading {
    let end = cursor.onwards().take_while(|place| !place.at_mark()).find(|place| place.sees(Class::Preceded))?;
    let ban = cursor.attempt_until(end, scoped_moment)?;
    cursor.eat(Class::Preceded);
    Some(trailing_first(cursor).and_then(|first| combine(ban, first)))
}

/// A moment that ends its clause, which may give a reason or go on with "and `b` before pushing".
fn trailing_moment(cursor: &mut Cursor) -> Result<Ban, Miss> {
    let ends_moment =
        |place: &Cursor| place.sees(Class::And) && place.holds(&[Class::Before]) || purpose(&mut { *place }).is_some();
    let end = cursor.onwards().take_while(|place| !place.at_mark()).find(ends_moment);
    match end.and_then(|end| cursor.attempt_until(end, scoped_moment)) {
        Some(ban) => Ok(ban),
        None => moment(cursor).and_then(|ban| finish(cursor, ban)),
    }
}

fn scoped_moment(cursor: &mut Cursor) -> Option<Ban> {
    let mut ban = moment(cursor).ok()?;
    before_verb(cursor, &mut ban).map(|()| ban)
}

/// A moment that opens its sentence. It ends at the first comma that no "or" follows, or else "run" would join it.
fn leading_moment(cursor: &mut Cursor) -> Result<Ban, Miss> {
    let words = cursor.upcoming();
    let continues_list = |mut comma: Cursor| {
        comma.advance();
        comma.sees(Class::Or) || sees_verb(comma, &[Form::Gerund])
    };
    let end = cursor.onwards().find(|place| place.at_mark() && !continues_list(*place));
    // "Before each commit run the tests" has no comma.
    let clause = cursor.onwards().skip(1).take_while(|place| !place.at_mark());
    let orders = clause.filter(|place| {
        sees_verb(*place, &[Form::Base]) || place.sees_any(&[Class::Always, Class::Ensure, Class::Subject])
    });
    let ban = end.into_iter().chain(orders).find_map(|end| cursor.attempt_until(end, scoped_moment));
    ban.or_else(|| cursor.attempt(scoped_moment)).ok_or_else(|| Miss::Moment(format!("before {words}")))
}

/// What has to come first, where it ends its sentence.
fn trailing_first<'a>(cursor: &mut Cursor<'a>) -> Result<First<'a>, Miss> {
    let words = cursor.upcoming();
    let first = first(cursor).map_err(|_| Miss::Prerequisite(words.to_owned()))?;
    let explains = cursor.sees_any(&[Class::Over, Class::And, Class::Because]) && !cursor.holds(&[Class::Condition]);
    if !cursor.at_mark() && !explains {
        return Err(Miss::Condition(cursor.upcoming().to_owned()));
    }
    let mut aside = *cursor;
    if (aside.eat_mark(Kind::Open) || aside.eat_mark(Kind::Comma))
        && aside.sees_any(&[Class::Condition, Class::Limiter])
    {
        return Err(Miss::Condition(aside.upcoming().to_owned()));
    }
    Ok(first)
}

/// "Only commit when I ask", "Push only after the tests pass".
pub fn only_after(cursor: &mut Cursor) -> Reading {
    cursor.eat(Class::Subject);
    let leads = cursor.eat(Class::Only);
    let mut ban = Ban::from(actions_or_objects(cursor, &[Form::Base], Verb::Use).ok()?);
    let follows = cursor.eat(Class::Only);
    let start = *cursor;
    cursor.eat_any(&[Class::After, Class::With]).filter(|_| leads || follows)?;
    Some(condition(cursor, &mut ban, start).and_then(|()| finish(cursor, ban)))
}
