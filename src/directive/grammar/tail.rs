//! What may follow a ban: its scope, its exceptions and its conditions.
//!
//! Every word up to the end of the clause must be accounted for. One that is not could be what limits the rule, so
//! the rule is then skipped, not enforced too widely.

use super::action::{Action, Chain, actions};
use super::ban::Ban;
use super::cursor::Cursor;
use super::lexer::Kind;
use super::literal::{Literal, Noun};
use super::meaning;
use super::miss::Miss;
use super::noun_phrase::{joint, objects};
use super::object::{Object, What};
use super::verb::{ANY_FORM, Verb, sees_verb};
use super::vocabulary::{self, Class, Form};
use crate::policy::Level;
use crate::policy::custom::{CommandPattern, Name, PathSet, Target};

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

/// An exception or a condition, which may stand apart: after a dash, in brackets or in a sentence of its own.
fn qualifier(cursor: &mut Cursor, ban: &mut Ban) -> Result<bool, Miss> {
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

/// Where the ban holds: in some files, on some branches, or with some flag.
fn scope(cursor: &mut Cursor, ban: &mut Ban) -> Result<bool, Miss> {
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
