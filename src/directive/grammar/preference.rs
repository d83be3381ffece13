//! Clauses that ban by naming what is wanted: "Use A, not B", "Only edit `src/`", "Interfaces only in `types/`".

use super::action::{Action, Chain, actions, verbs};
use super::ban::Ban;
use super::cursor::Cursor;
use super::lexer::Kind;
use super::meaning;
use super::miss::Miss;
use super::noun_phrase::objects;
use super::object::{Age, Object, What};
use super::prohibition::Reading;
use super::scope::places;
use super::tail::finish;
use super::verb::{Verb, sees_verb, verb};
use super::vocabulary::{self, Class, Form};
use crate::policy::Level;
use crate::policy::custom::{Selection, Target, TextPattern};

/// "Use pnpm instead of npm", "Prefer `rg` over `grep`", "pnpm, not npm".
pub fn contrast(cursor: &mut Cursor, is_tagged_itself: bool) -> Reading {
    let start = *cursor;
    cursor.skip_all(&[Class::Subject, Class::Always, Class::Only, Class::AllCode]);
    let is_soft = cursor.eat(Class::Prefer) && !is_tagged_itself && !start.sees(Class::Always);
    let prefers = start.holds(&[Class::Prefer]);
    let verb = if cursor.eat(Class::Means) { Some(Verb::Use) } else { verb(cursor, &[Form::Base, Form::Third]) };
    let wanted = objects(cursor).unwrap_or_default();
    if verb.is_none() && !prefers && wanted.is_empty() {
        return None;
    }
    // What is wanted needs no name, but a limit on it ("for money") would be one on the ban too.
    let mut limit = None;
    while !(cursor.sees(Class::InsteadOf) || prefers && cursor.sees(Class::Over)) {
        if cursor.eat_any(&[Class::Purpose, Class::Filler]).is_some() {
            continue;
        }
        limit = limit.or(cursor.sees_any(&[Class::Limiter, Class::Condition]).then(|| cursor.upcoming()));
        match cursor.advance()?.kind {
            Kind::Word | Kind::Literal if verb.is_some() || prefers => {}
            Kind::Comma | Kind::Open | Kind::Break if cursor.sees(Class::InsteadOf) => {}
            Kind::Open if verb.is_some() => cursor.skip_aside(),
            _ => return None,
        }
    }
    // In "use `a` and do not edit `b`" the second half is a clause of its own.
    if cursor
        .previous()
        .is_some_and(|word| vocabulary::is(word.text, Class::Must) || matches!(word.text, "do" | "does"))
    {
        return None;
    }
    let is_order = cursor.sees(Class::Never);
    cursor.eat_any(&[Class::InsteadOf, Class::Over]);
    // So is "never edit" after "`dist/` —".
    if is_order && verb.is_none() && sees_verb(*cursor, &[Form::Base]) {
        return None;
    }
    if let Some(limit) = limit {
        return Some(Err(Miss::Condition(limit.to_owned())));
    }
    let verb = verb.unwrap_or(Verb::Use);
    let earlier = wanted.first().and_then(|object| match meaning::targets(Verb::Use, object, None).ok()?.pop()? {
        Target::Commands(commands) => commands.any.into_iter().next().filter(|command| command.as_str().contains(' ')),
        _ => None,
    });
    let action =
        cursor.attempt_or(|cursor| actions(cursor, &[Form::Base, Form::Gerund], Chain::Negative)).or_else(|_| {
            cursor.eat(Class::With);
            let unwanted = objects(cursor).ok_or_else(|| Miss::Object(cursor.upcoming().to_owned()))?;
            Action::on_objects(&[verb], &unwanted, earlier)
        });
    Some(action.and_then(|action| finish(cursor, action.into())).and_then(|mut ban| {
        wanted.iter().try_for_each(|object| keep_open(&mut ban, object, verb))?;
        Ok(if is_soft { Ban { most: Level::Warn, ..ban } } else { ban })
    }))
}

/// "Make changes in `templates/`, not in `site/`".
pub fn elsewhere(cursor: &mut Cursor) -> Reading {
    cursor.skip_all(&[Class::Subject, Class::Always]);
    let end = cursor.onwards().take_while(|place| !place.at_mark()).find(|place| place.sees(Class::Inside))?;
    let mut ban = Ban::from(cursor.attempt_until(end, |cursor| actions(cursor, &[Form::Base], Chain::Positive).ok())?);
    cursor.need(Class::Inside)?;
    let wanted = places(cursor)?;
    cursor.eat_mark(Kind::Comma);
    cursor.need(Class::InsteadOf)?;
    cursor.eat(Class::Inside);
    let unwanted = places(cursor)?;
    ban.limit_to(&unwanted)?;
    ban.spare_places(&wanted.any)?;
    Some(finish(cursor, ban))
}

/// "`npm` → use `pnpm` instead".
pub fn replaced(cursor: &mut Cursor) -> Reading {
    let is_name = |object: &Object| object.is_name(|name| name.paths().is_none());
    let unwanted = objects(cursor).filter(|names| names.iter().all(is_name))?;
    // What follows is read in its turn, as a recommendation.
    let mut advice = *cursor;
    (advice.eat_mark(Kind::Break) || advice.eat_mark(Kind::Colon)).then_some(())?;
    advice.need(Class::Use)?;
    objects(&mut advice)?;
    advice.need(Class::Instead).filter(|()| advice.at_mark())?;
    Some(Action::on_objects(&[Verb::Use], &unwanted, None).and_then(|action| finish(cursor, action.into())))
}

fn keep_open(ban: &mut Ban, wanted: &Object, verb: Verb) -> Result<(), Miss> {
    // In "use Python, not Bash", Bash is no tool.
    if let (What::Language(_), [Target::Tools(tools), ..]) = (wanted.what, ban.targets.as_slice()) {
        return Err(Miss::Unclear(tools.any[0].to_string()));
    }
    ban.excuse(wanted, verb == Verb::Read);
    let Some(literal) = wanted.literal() else { return Ok(()) };
    let catches = |text: &&TextPattern| {
        matches!(text, TextPattern::Literal(_)) && text.find_in(literal.text).is_ok_and(|found| !found.is_empty())
    };
    let caught = ban.targets.iter().find_map(|target| {
        if let Target::Content { texts, .. } = target { texts.any.iter().find(catches) } else { None }
    });
    caught.map_or(Ok(()), |text| Err(Miss::Unclear(text.to_string())))
}

/// "Only use pnpm", "pnpm only", "Always work on a feature branch".
pub fn sole_choice(cursor: &mut Cursor) -> Reading {
    cursor.eat(Class::Subject);
    let mut is_firm = cursor.eat_any(&[Class::Always, Class::Only, Class::AllCode]).is_some();
    let verb = verb(cursor, &[Form::Base, Form::Third]);
    is_firm |= cursor.eat(Class::Only);
    cursor.eat_any(&[Class::Onto, Class::Inside]);
    cursor.skip_all(&[Class::Determiner, Class::New]);
    let chosen = cursor.peek()?.text.to_lowercase();
    let rivals = cursor.eat_thing(Class::Rivals)?;
    is_firm |= cursor.eat_any(&[Class::Only, Class::IsTheOnly]).is_some() || cursor.upcoming().starts_with("for all");
    // Whoever is told to create a branch before starting may be on one already.
    if !rivals.branches.is_empty() && cursor.sees(Class::Before) {
        cursor.skip_to_mark();
        is_firm = true;
    }
    let is_choice = matches!(verb, None | Some(Verb::Use | Verb::Write | Verb::Work | Verb::Commit | Verb::Create));
    let target = if !rivals.branches.is_empty() {
        meaning::on_branches(Verb::Commit, rivals.branches.items().map(Into::into).collect())?.pop()?
    } else if rivals.run.is_empty() {
        let language = Object::named(What::Language(rivals));
        meaning::targets(Verb::Create, &language, None).ok()?.pop()?
    } else {
        let mut commands = meaning::commands_of(rivals);
        commands.any.retain(|command| command.as_str() != chosen);
        Target::Commands(commands)
    };
    (is_firm && is_choice && !cursor.sees(Class::Or)).then(|| finish(cursor, Ban::of(vec![target])))
}

/// "Only edit files in `src/`", "Only push to `feature/*`".
pub fn sole_place(cursor: &mut Cursor) -> Reading {
    cursor.eat(Class::Subject);
    let opening = cursor.eat_any(&[Class::Only, Class::Confine]);
    let leads = opening.is_some();
    cursor.eat(Class::May);
    let verbs = if opening == Some(Class::Confine) { vec![Verb::Edit] } else { verbs(cursor, &[Form::Base])? };
    let follows = cursor.eat(Class::Only);
    cursor.attempt(|cursor| cursor.eat_any(&[Class::Files, Class::Changes]).filter(|_| cursor.sees(Class::Only)));
    if !leads && !follows && !cursor.eat(Class::Only) {
        return None;
    }
    cursor.eat_any(&[Class::Onto, Class::Inside]);
    let allowed = objects(cursor)?;
    let mut ban = if verbs.iter().all(|verb| matches!(verb, Verb::Commit | Verb::Push)) {
        allowed
            .iter()
            .all(|object| object.is_name(|literal| literal.is_branch() || literal.text.ends_with("/*")))
            .then_some(())?;
        Ban::of(verbs.iter().filter_map(|verb| meaning::on_branches(*verb, vec!["*".into()])).flatten().collect())
    } else {
        // "Only edit `a` for …" and "only create `b`" are about those files, not about all others.
        let is_area = |object: &Object| {
            object.is_place || object.is_name(|literal| literal.text.contains('*') || literal.text.ends_with('/'))
        };
        let verbs: Vec<Verb> = verbs.iter().map(|verb| if *verb == Verb::Work { Verb::Edit } else { *verb }).collect();
        (allowed.iter().any(is_area) || verbs == [Verb::Edit]).then_some(())?;
        Ban::from(Action::on_objects(&verbs, &[Object::named(What::Anything)], None).ok()?)
    };
    let places: Option<Vec<_>> = allowed.iter().map(|object| Some(meaning::paths(object)?.any)).collect();
    match places.filter(|_| matches!(ban.targets[0], Target::Files { .. })) {
        Some(places) => ban.spare_places(&places.concat())?,
        None => allowed.iter().try_for_each(|object| ban.except(object))?,
    }
    Some(finish(cursor, ban))
}

/// "Interfaces only in `types/`", "Tests must live in `tests/`", "Only use `print()` in `scripts/`".
pub fn confinement(cursor: &mut Cursor) -> Reading {
    cursor.eat(Class::Subject);
    let is_only = cursor.eat_any(&[Class::Always, Class::Only]) == Some(Class::Only);
    let mut is_firm = is_only || cursor.sees(Class::Placing);
    let verb = if cursor.eat(Class::Keep) { Some(Verb::Insert) } else { verb(cursor, &[Form::Base]) };
    let things = objects(cursor)?;
    let predicate = *cursor;
    while let Some(class) = cursor.eat_any(&[Class::Lives, Class::Only, Class::MayBe, Class::Placed]) {
        is_firm |= class == Class::Lives || predicate.holds(&[Class::Only]);
    }
    cursor.need(Class::Inside)?;
    let places = places(cursor).filter(|places| !places.any.is_empty())?;
    is_firm |= cursor.eat(Class::Only);
    let is_kind = |object: &Object| {
        object.literal().is_none_or(|literal| literal.paths().is_none_or(|paths| paths[0].as_str().contains('*')))
            && !matches!(object.what, What::Anything if object.age == Age::Any)
    };
    if !is_firm
        || !things.iter().all(is_kind)
        || !matches!(
            verb,
            None | Some(Verb::Use | Verb::Call | Verb::Insert | Verb::Create | Verb::Write | Verb::Import)
        )
    {
        return None;
    }
    let verb = verb.filter(|verb| matches!(verb, Verb::Call | Verb::Import)).unwrap_or(Verb::Insert);
    let mut ban = Ban::from(Action::on_objects(&[verb], &things, None).ok()?);
    ban.targets.retain(|target| !matches!(target, Target::Commands(Selection { .. })));
    ban.spare_places(&places.any).filter(|()| !ban.targets.is_empty())?;
    Some(finish(cursor, ban))
}
