//! Reads what follows a ban, to the end of its clause.
//!
//! Every word up to the end of the clause must be accounted for. One that is not could be what limits the rule, so
//! the rule is then skipped, not enforced too widely.

use super::ban::Ban;
use super::condition::qualifier;
use super::cursor::Cursor;
use super::lexer::Kind;
use super::miss::Miss;
use super::noun_phrase::joint;
use super::scope::scope;
use super::verb::sees_verb;
use super::vocabulary::{Class, Form};
use crate::policy::Level;
use crate::policy::custom::{CommandPattern, Target};

/// Applies the rest of the clause to `ban`.
pub fn finish(cursor: &mut Cursor, mut ban: Ban) -> Result<Ban, Miss> {
    while adverb(cursor, &mut ban) || qualifier(cursor, &mut ban)? || scope(cursor, &mut ban)? || aside(cursor)? {}
    end_of_clause(*cursor, &mut ban)?;
    if let Some(doubt) = ban.doubt {
        return Err(doubt);
    }
    // `-f` means something else to every program.
    let is_loose_letter =
        |command: &&CommandPattern| command.as_str().starts_with("* -") && !command.as_str().starts_with("* --");
    let loose = ban.targets.iter().find_map(|target| {
        if let Target::Commands(commands) = target { commands.any.iter().find(is_loose_letter) } else { None }
    });
    match loose {
        Some(flag) => Err(Miss::Unclear(flag.as_str().replacen("* ", "", 1))),
        None => Ok(ban),
    }
}

/// Applies the adverbs and the scope that stand between an action and the verb of its sentence.
pub fn before_verb(cursor: &mut Cursor, ban: &mut Ban) -> Option<()> {
    while !cursor.sees_mark(Kind::Comma) && (adverb(cursor, ban) || scope(cursor, ban).ok()?) {}
    Some(())
}

fn adverb(cursor: &mut Cursor, ban: &mut Ban) -> bool {
    let is_on_branches = ban.targets.iter().all(|target| matches!(target, Target::Branches { .. }));
    // "Don't `rm -rf` anything."
    if ban.is_about_commands()
        && cursor.attempt(|cursor| cursor.need(Class::Anything).filter(|()| cursor.at_mark())).is_some()
    {
        return true;
    }
    let found = cursor.attempt(|cursor| {
        cursor.eat_mark(Kind::Comma);
        let class =
            cursor.eat_any(&[Class::Directly, Class::Unprompted, Class::ViaReview, Class::Filler, Class::Purpose])?;
        let is_whole = cursor.at_phrase_end() || cursor.sees_any(&[Class::Outside, Class::Unprompted]);
        (is_whole && (class != Class::ViaReview || is_on_branches)).then_some(class)
    });
    match found {
        Some(Class::Directly) => ban.spare_runners(),
        Some(Class::Unprompted) => ban.most = ban.most.min(Level::Ask),
        _ => {}
    }
    found.is_some()
}

/// A remark in brackets, unless it limits the rule.
fn aside(cursor: &mut Cursor) -> Result<bool, Miss> {
    if !cursor.eat_mark(Kind::Open) {
        return Ok(false);
    }
    let mut ahead = *cursor;
    ahead.eat_any(&[Class::Filler, Class::Purpose]);
    if !ahead.sees(Class::Because)
        && (ahead.sees_any(&[Class::Limiter, Class::Condition])
            || cursor.holds(&[Class::Only]) && !cursor.holds(&[Class::Use, Class::Program]))
    {
        return Err(Miss::Condition(cursor.upcoming().to_owned()));
    }
    cursor.skip_aside();
    Ok(true)
}

fn end_of_clause(cursor: Cursor, ban: &mut Ban) -> Result<(), Miss> {
    let limits = [Class::Limiter, Class::Condition];
    let mut ahead = cursor;
    if cursor.sees_any(&[Class::Cross, Class::Tick]) {
        return Ok(());
    }
    if cursor.sees(Class::Because) && !cursor.upcoming().starts_with("as ")
        || cursor.sees_any(&[Class::Never, Class::Always])
            && cursor.previous().is_some_and(|token| token.kind != Kind::Literal)
    {
        return if cursor.upcoming().starts_with("but only") {
            Err(Miss::Condition(cursor.upcoming().to_owned()))
        } else {
            Ok(())
        };
    }
    if ahead.eat(Class::Because) {
        // "As it is generated" gives a reason, and "as root" a limit.
        return if ahead.sees_any(&[Class::Pronoun, Class::Demonstrative, Class::Subject]) || ahead.holds(&[Class::Be]) {
            Ok(())
        } else {
            Err(Miss::Condition(cursor.upcoming().to_owned()))
        };
    }
    let Some(is_alternative) = joint(&mut ahead) else {
        return if cursor.at_mark() { Ok(()) } else { Err(Miss::Condition(cursor.upcoming().to_owned())) };
    };
    let clause = [
        Class::Because,
        Class::Never,
        Class::Always,
        Class::Only,
        Class::Subject,
        Class::Prefer,
        Class::No,
        Class::Avoid,
        Class::Ask,
        Class::Opener,
        Class::SuchAs,
        Class::InsteadOf,
    ];
    let is_second_contrast = !is_alternative && ahead.holds(&[Class::Instead]);
    if is_second_contrast
        || ahead.sees_any(&clause)
            && !ahead.upcoming().starts_with("but only")
            && !ahead.upcoming().starts_with("only i")
        || sees_verb(ahead, &[Form::Base]) && !is_alternative
    {
        return Ok(());
    }
    let has_comma_only = cursor.sees_mark(Kind::Comma) && ahead.position() == cursor.position() + 1;
    let is_limited = if has_comma_only {
        ahead.sees_any(&limits) || ahead.sees(Class::Because)
    } else {
        ahead.holds(&limits) && !sees_verb(ahead, &[Form::Base]) || ahead.holds(&[Class::Condition])
    };
    if is_limited {
        return Err(Miss::Condition(ahead.upcoming().to_owned()));
    }
    ban.misses.extend(is_alternative.then(|| Miss::Object(ahead.upcoming().to_owned())));
    Ok(())
}
