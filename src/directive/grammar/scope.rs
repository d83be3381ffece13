//! Where a ban holds: "in `src/`", "on `main`", "with `--force`".

use super::action::{Chain, actions};
use super::ban::Ban;
use super::cursor::Cursor;
use super::literal::{Literal, Noun};
use super::meaning;
use super::miss::Miss;
use super::noun_phrase::objects;
use super::object::{Object, What};
use super::verb::ANY_FORM;
use super::vocabulary::{self, Class, Form};
use crate::policy::custom::{CommandPattern, Name, PathSet, Target};

/// Where the ban holds: in some files, on some branches, or with some flag.
pub fn scope(cursor: &mut Cursor, ban: &mut Ban) -> Result<bool, Miss> {
    let start = *cursor;
    let is_flag = |target: &Target| matches!(target, Target::Commands(commands) if commands.any.iter().all(|command| command.as_str().starts_with("* ")));
    let mut ahead = start;
    let applied = if ban.targets.iter().all(is_flag)
        && let Some(commands) = ahead.attempt(flag_owner)
    {
        ban.combine_with(&commands)
    } else if ahead.attempt(|cursor| cursor.need(Class::CommitMessage).filter(|()| cursor.at_phrase_end())).is_some() {
        ban.limit_to_commit_messages()
    } else if let Some(names) = ahead.attempt(on_branches) {
        ban.limit_to_branches(&names)
    } else if let Some(commands) = ahead.attempt(with_commands) {
        ban.combine_with(&commands)
    } else if let Some(operands) = ahead.attempt(|cursor| on_paths(cursor).filter(|_| ban.is_about_commands())) {
        ban.combine_with(&operands)
    } else if is_exact(ban) && ahead.attempt(purpose).is_some() {
        // "`git reset --hard` to discard work" only says what the command is for.
        Some(())
    } else if ahead.eat(Class::Outside) {
        places(&mut ahead).and_then(|places| ban.spare_places(&places.any))
    } else if ahead.eat_any(&[Class::Inside, Class::From]).is_some() {
        places(&mut ahead).and_then(|places| ban.limit_to(&places))
    } else if ahead
        .attempt(|cursor| cursor.need(Class::InsteadOf).filter(|()| start.upcoming().starts_with(['i', 'r'])))
        .is_some()
    {
        // "Never use npm instead of pnpm."
        objects(&mut ahead).map(|recommended| recommended.iter().for_each(|object| ban.excuse(object, false)))
    } else {
        return Ok(false);
    };
    applied.ok_or_else(|| Miss::Condition(start.upcoming().to_owned()))?;
    *cursor = ahead;
    Ok(true)
}

/// The files that "in …" or "outside …" goes on to name.
pub fn places(cursor: &mut Cursor) -> Option<PathSet> {
    cursor.attempt(|cursor| {
        cursor.eat(Class::Determiner);
        if cursor.eat(Class::ProductionCode) {
            let tests = vocabulary::thing("tests", Class::Check)?;
            return Some(PathSet { except: tests.files.items().map(Into::into).collect(), ..PathSet::default() });
        }
        let as_place = |object: &Object| match object.what {
            What::Literal(literal) if literal.is_quoted && literal.is_plain_name() && !literal.is_branch() => {
                Literal { noun: Some(Noun::Place), ..literal }.paths().map(PathSet::of)
            }
            _ => meaning::paths(object),
        };
        let sets: Vec<PathSet> = objects(cursor)?.iter().map(as_place).collect::<Option<_>>()?;
        cursor.eat(Class::CodeNoun);
        Some(PathSet::of(sets.into_iter().flat_map(|set| set.any).collect()))
    })
}

/// Whether each banned command has an option or a `.`, and so is good for one thing only.
fn is_exact(ban: &Ban) -> bool {
    let is_exact = |command: &CommandPattern| command.as_str().contains(" -") || command.as_str().ends_with(" .");
    ban.targets.iter().all(|target| matches!(target, Target::Commands(commands) if commands.any.iter().all(is_exact)))
}

/// Takes "to discard work", "to catch errors early".
pub fn purpose(cursor: &mut Cursor) -> Option<()> {
    cursor.sees_word("to").then(|| cursor.advance())?;
    cursor.eat_phrase(&[Class::Aim], &[Form::Base])?;
    (!cursor.holds(&[Class::Condition])).then(|| _ = cursor.skip_to_mark())
}

/// "on `a.db`", as the operands that name those files.
fn on_paths(cursor: &mut Cursor) -> Option<Vec<CommandPattern>> {
    (cursor.sees_word("on") || cursor.sees_word("against")).then(|| cursor.advance())?;
    let paths = objects(cursor)?.iter().map(|object| object.literal()?.paths()).collect::<Option<Vec<_>>>()?.concat();
    let operands =
        paths.iter().flat_map(|path| [format!("* {path}"), format!("* {}/*", path.as_str().trim_end_matches('/'))]);
    operands.map(|operand| CommandPattern::try_from(operand).ok()).collect()
}

fn on_branches(cursor: &mut Cursor) -> Option<Vec<Name>> {
    cursor.need(Class::Onto)?;
    let objects = objects(cursor).filter(|objects| objects[0].literal().is_none_or(|literal| literal.is_branch()))?;
    Some(objects.iter().map(meaning::branches).collect::<Option<Vec<_>>>()?.concat())
}

fn named_commands(cursor: &mut Cursor) -> Option<Vec<CommandPattern>> {
    let commands = |object: &Object| {
        if object.text == "`.`" {
            return Some(vec![CommandPattern::trusted("* .")]);
        }
        meaning::commands(&object.literal().filter(|literal| literal.is_flag() || literal.looks_like_command())?, None)
    };
    Some(objects(cursor)?.iter().map(commands).collect::<Option<Vec<_>>>()?.concat())
}

fn with_commands(cursor: &mut Cursor) -> Option<Vec<CommandPattern>> {
    cursor.need(Class::With)?;
    named_commands(cursor)
}

/// The commands that a flag is banned for: "to git", "when committing".
fn flag_owner(cursor: &mut Cursor) -> Option<Vec<CommandPattern>> {
    cursor.eat_any(&[Class::Limiter, Class::Condition])?;
    if let Some(commands) = cursor.attempt(named_commands) {
        return Some(commands);
    }
    cursor.skip_all(&[Class::Subject, Class::Determiner]);
    let targets = actions(cursor, ANY_FORM, Chain::Positive).ok()?.deeds.into_iter().flat_map(|deed| deed.targets);
    let commands =
        targets.map(|target| if let Target::Commands(commands) = target { Some(commands.any) } else { None });
    Some(commands.collect::<Option<Vec<_>>>()?.concat())
}
