//! Clauses that ban by what they say of their subject: "`a` is read-only", "Force pushing is forbidden".

use super::action::{Action, Chain, actions, verbs};
use super::ban::Ban;
use super::cursor::Cursor;
use super::lexer::Kind;
use super::miss::Miss;
use super::noun_phrase::objects;
use super::object::{Age, Object, What};
use super::prohibition::Reading;
use super::scope::places;
use super::tail::{before_verb, finish};
use super::verb::{ANY_FORM, Verb, verb};
use super::vocabulary::{Class, Form};
use crate::policy::Level;
use crate::policy::custom::Target;

/// "`a` is read-only", "Force pushing is forbidden", "`b` must never be edited", and the same said of the topic.
pub fn statement(cursor: &mut Cursor) -> Reading {
    let start = *cursor;
    if let Some(reading) = cursor.attempt(of_action) {
        return Some(reading);
    }
    let says_nothing = cursor.sees(Class::Nothing);
    cursor.eat(Class::No);
    let subject = objects(cursor).or_else(|| objects(&mut start.topic()?))?;
    let has_subject = cursor.position() > start.position();
    let place = cursor.attempt(|cursor| cursor.need(Class::Inside).and_then(|()| places(cursor)));
    let are_tools = subject.iter().all(|object| object.is_name(|name| name.tool().is_some()));
    let (verbs, most) = if says_nothing {
        cursor.need(Class::Passive)?;
        (participles(cursor)?, Level::Deny)
    } else if are_tools
        && cursor.attempt(|cursor| cursor.need(Class::Be).and_then(|()| cursor.need(Class::Disabled))).is_some()
    {
        (vec![Verb::Implied], Level::Deny)
    } else {
        predicate(cursor, has_subject)?
    };
    // "`/admin` is protected" is about a page.
    let is_route = |object: &Object| {
        object.is_name(|name| name.text.starts_with('/') && !name.text.ends_with('/') && !name.text.contains('.'))
    };
    if subject.iter().any(is_route) && cursor.previous()?.text.eq_ignore_ascii_case("protected") {
        return None;
    }
    // "Files are read-only" does not say which.
    let is_any_file =
        |object: &Object| matches!(object.what, What::Anything) && object.age == Age::Any && !object.text.contains(' ');
    if subject.iter().any(is_any_file) && place.is_none() && !says_nothing {
        return None;
    }
    let made = Action::on_objects(&verbs, &subject, None).map(Ban::from).and_then(|mut ban| match place {
        Some(place) => ban.limit_to(&place).map(|()| ban).ok_or_else(|| Miss::Condition(start.upcoming().to_owned())),
        None => Ok(ban),
    });
    Some(made.and_then(|ban| finish(cursor, Ban { most, ..ban })))
}

fn of_action(cursor: &mut Cursor) -> Reading {
    cursor.skip_all(&[Class::Determiner, Class::Descriptive]);
    let mut action = Ban::from(actions(cursor, ANY_FORM, Chain::Positive).ok()?);
    before_verb(cursor, &mut action)?;
    let _ = cursor.eat_mark(Kind::Break) || cursor.eat_mark(Kind::Colon);
    let (verbs, most) = predicate(cursor, true)?;
    (verbs == [Verb::Implied]).then(|| finish(cursor, Ban { most: most.min(action.most), ..action }))
}

/// "edited or deleted", "pushed to".
fn participles(cursor: &mut Cursor) -> Option<Vec<Verb>> {
    cursor.skip_all(&[Class::Filler, Class::Directly]);
    let verbs = verbs(cursor, &[Form::Participle])?;
    cursor.attempt(|cursor| cursor.need(Class::Onto).filter(|()| cursor.at_mark() || cursor.sees(Class::Directly)));
    Some(verbs)
}

/// What may not be done to the subject, and how strictly that is meant.
fn predicate(cursor: &mut Cursor, has_subject: bool) -> Option<(Vec<Verb>, Level)> {
    if let Some(verbs) = cursor.attempt(|cursor| cursor.need(Class::NeverBe).and_then(|()| participles(cursor))) {
        return Some((verbs, Level::Deny));
    }
    // "`a` DO NOT EDIT".
    let order = |cursor: &mut Cursor| {
        cursor.sees(Class::Warning).then_some(())?;
        cursor.need(Class::Never)?;
        verbs(cursor, &[Form::Base]).filter(|_| has_subject && cursor.at_mark())
    };
    if let Some(verbs) = cursor.attempt(order) {
        return Some((verbs, Level::Deny));
    }
    // "Can be read but not edited".
    let by_contrast = |cursor: &mut Cursor| {
        cursor.need(Class::Passive)?;
        verb(cursor, &[Form::Participle])?;
        cursor.eat_mark(Kind::Comma);
        cursor.need(Class::ButNot)?;
        participles(cursor)
    };
    if let Some(verbs) = cursor.attempt(by_contrast) {
        return Some((verbs, Level::Deny));
    }
    match cursor.eat_any(&[Class::Unchanging, Class::Absent, Class::Unseen]) {
        Some(Class::Unchanging) => return Some((vec![Verb::Edit], Level::Deny)),
        Some(Class::Absent) => return Some((vec![Verb::Create], Level::Deny)),
        Some(_) => return Some((vec![Verb::Insert], Level::Deny)),
        None => {}
    }
    if cursor.eat(Class::NeedsApproval) {
        return Some((vec![Verb::Implied], Level::Ask));
    }
    if cursor.eat(Class::NotAllowed) {
        return Some((vec![Verb::Implied], Level::Deny));
    }
    let has_copula = cursor.eat(Class::Be);
    cursor.skip_all(&[Class::Filler]);
    let verb = match cursor.eat_any(&[Class::Forbidden, Class::Cross, Class::Frozen, Class::Sealed])? {
        Class::Frozen => Verb::Edit,
        Class::Sealed => Verb::Access,
        _ => Verb::Implied,
    };
    (has_copula || cursor.at_mark() || has_subject).then_some((vec![verb], Level::Deny))
}

/// "Code in `domain/` must not import `a`."
pub fn of_code(cursor: &mut Cursor) -> Reading {
    let subject = places(cursor)?;
    let place = cursor.attempt(|cursor| cursor.need(Class::Inside).and_then(|()| places(cursor)));
    cursor.need(Class::MustNot)?;
    let mut ban = Ban::from(actions(cursor, &[Form::Base], Chain::Negative).ok()?);
    ban.targets.retain(|target| matches!(target, Target::Content { .. }));
    [subject].iter().chain(&place).try_for_each(|files| ban.limit_to(files))?;
    (!ban.targets.is_empty()).then(|| finish(cursor, ban))
}
