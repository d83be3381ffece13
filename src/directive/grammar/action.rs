//! Verb phrases: verbs with their objects, or named activities.

use super::cursor::Cursor;
use super::lexer::{Kind, Token};
use super::meaning;
use super::miss::Miss;
use super::noun_phrase::{joint, objects};
use super::object::{Object, What};
use super::verb::{ANY_FORM, Verb, sees_verb, verb};
use super::vocabulary::{Class, Form, builtin};
use crate::policy::custom::{CommandPattern, Selection, Target};

/// The most verbs of activities that share an object.
const MOST_SHARING: usize = 4;
/// Words that start something other than one more verb of a list.
const OTHER_OPENINGS: [Class; 8] = [
    Class::Never,
    Class::No,
    Class::Always,
    Class::Activity,
    Class::Ask,
    Class::Because,
    Class::Condition,
    Class::Subject,
];

/// One thing that is done, as the calls that do it.
#[derive(Debug)]
pub struct Deed<'a> {
    pub targets: Vec<Target>,
    pub text: &'a str,
    /// Whether "or" joins it to the deed before.
    pub is_alternative: bool,
}

/// What a verb phrase, or a list of them, comes to.
#[derive(Debug, Default)]
pub struct Action<'a> {
    pub deeds: Vec<Deed<'a>>,
    /// The parts that were not understood.
    pub misses: Vec<Miss>,
    /// Whether commands were called bare or raw.
    pub is_bare: bool,
    /// Whether it is done unasked, as in "automatically overwrite".
    pub is_unprompted: bool,
    /// Why a ban on these deeds would be wider than the words, though requiring them is not.
    pub doubt: Option<Miss>,
    /// Whether it ends in a verb without an object, which words further on might still supply.
    is_open: bool,
}

/// Which joints carry a list of actions on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Chain {
    /// Only "or" does, since "never use npm, use pnpm" bans one thing.
    Negative,
    Positive,
}

impl<'a> Action<'a> {
    pub fn of(targets: Vec<Target>, text: &'a str) -> Self {
        Self { deeds: vec![Deed { targets, text, is_alternative: false }], ..Self::default() }
    }

    /// Each of `verbs` done to each of `objects`. `earlier` is a command that was named before them.
    pub fn on_objects(verbs: &[Verb], objects: &[Object<'a>], earlier: Option<CommandPattern>) -> Result<Self, Miss> {
        let mut action = Self::default();
        let mut earlier = earlier;
        for object in objects.iter().flat_map(Object::steps) {
            let object = &object;
            if object.is_part {
                action.doubt = Some(Miss::Part(object.text.to_owned()));
            }
            let (mut targets, mut miss) = (Vec::new(), None);
            for verb in verbs {
                match meaning::targets(*verb, object, earlier.as_ref()) {
                    Ok(found) => targets.extend(found),
                    Err(cause) => miss = Some(cause),
                }
            }
            if let Some(Target::Commands(commands)) = targets.first() {
                earlier = commands.any.first().filter(|first| first.as_str().contains(' ')).cloned();
            }
            action.is_bare |= object.is_bare;
            if targets.is_empty() {
                action.misses.extend(miss);
            } else {
                action.deeds.push(Deed { targets, text: object.text, is_alternative: object.is_alternative });
            }
        }
        if action.deeds.is_empty() { Err(action.misses.swap_remove(0)) } else { Ok(action) }
    }

    fn append(&mut self, mut other: Self, is_alternative: bool) {
        other.deeds[0].is_alternative = is_alternative;
        self.deeds.append(&mut other.deeds);
        self.misses.append(&mut other.misses);
        self.is_bare |= other.is_bare;
        self.doubt = self.doubt.take().or(other.doubt);
        self.is_open = other.is_open;
    }
}

/// A list of verb phrases whose verbs are in one of `forms`.
pub fn actions<'a>(cursor: &mut Cursor<'a>, forms: &[Form], chain: Chain) -> Result<Action<'a>, Miss> {
    let start = *cursor;
    let mut list = action(cursor, forms)?;
    let (mut ahead, mut pending) = (*cursor, Vec::new());
    while let Some(is_alternative) = joint(&mut ahead)
        && let is_order = sees_verb(ahead, &[Form::Base])
        && let Ok(next) = action(&mut ahead, forms)
    {
        pending.push(next);
        if is_alternative || chain == Chain::Positive || !is_order {
            pending.drain(..).for_each(|next| list.append(next, is_alternative));
            *cursor = ahead;
        }
    }
    // In "never commit or share secrets", it is not committing that is banned.
    let mut ahead = *cursor;
    let new_clause = [
        Class::Never,
        Class::No,
        Class::Always,
        Class::Only,
        Class::Because,
        Class::Subject,
        Class::Filler,
        Class::Unless,
        Class::Except,
        Class::Ask,
        Class::Use,
        Class::Opener,
    ];
    let goes_on = joint(&mut ahead)
        .is_some_and(|is_alternative| is_alternative || chain == Chain::Negative && !ahead.sees_any(&new_clause));
    if list.is_open && goes_on {
        ahead.skip_to_mark();
        return Err(Miss::Action(ahead.since(start).to_owned()));
    }
    Ok(list)
}

fn action<'a>(cursor: &mut Cursor<'a>, forms: &[Form]) -> Result<Action<'a>, Miss> {
    cursor.skip_all(&[Class::Filler, Class::Attempt]);
    let adverb = cursor
        .attempt(|cursor| cursor.eat_any(&[Class::Directly, Class::Unprompted]).filter(|_| sees_verb(*cursor, forms)));
    if let Some(action) = cursor.attempt(|cursor| by_means(cursor, forms)) {
        return Ok(action);
    }
    let start = *cursor;
    let mut by_name = start;
    let activity = by_name.eat_phrase(&[Class::Activity], forms).filter(|_| by_name.at_phrase_end());
    let phrase = cursor
        .attempt_or(|cursor| verb_phrase(cursor, forms, true))
        .or_else(|miss| cursor.attempt_or(|cursor| verb_phrase(cursor, forms, false)).map_err(|_| miss));
    let mut action = match (phrase, activity) {
        (Ok(action), _) if activity.is_none() || cursor.position() > by_name.position() => action,
        (_, Some(activity)) => {
            *cursor = by_name;
            Action::of(meaning::doing(activity.thing()), cursor.since(start))
        }
        (Ok(action), None) => action,
        (Err(miss), None) => {
            let light = cursor.attempt(|cursor| after_light_verb(cursor, forms));
            light.or_else(|| cursor.attempt(|cursor| shared_activities(cursor, forms))).ok_or(miss)?
        }
    };
    action.is_bare |= adverb == Some(Class::Directly);
    action.is_unprompted = adverb == Some(Class::Unprompted);
    Ok(action)
}

/// "Create or delete tags", which is two activities with one object.
fn shared_activities<'a>(cursor: &mut Cursor<'a>, forms: &[Form]) -> Option<Action<'a>> {
    let start = *cursor;
    let (mut verbs, mut last) = (vec![cursor.advance()?], start);
    while verbs.len() < MOST_SHARING && joint(cursor).is_some() {
        last = *cursor;
        verbs.push(cursor.advance()?);
    }
    let mut targets = Vec::new();
    for verb in verbs {
        *cursor = last;
        targets.extend(meaning::doing(cursor.eat_activity_with(verb, forms).filter(|_| cursor.at_phrase_end())?));
    }
    Some(Action::of(targets, cursor.since(start)))
}

/// "Do a hard reset", "use force push".
fn after_light_verb<'a>(cursor: &mut Cursor<'a>, forms: &[Form]) -> Option<Action<'a>> {
    cursor.eat_phrase(&[Class::Light], forms)?;
    let is_git = verb(&mut { *cursor }, ANY_FORM).is_some_and(|verb| verb.git_builtin().is_some());
    let is_activity = { *cursor }.eat_phrase(&[Class::Activity], ANY_FORM).is_some();
    (is_git || is_activity).then(|| action(cursor, ANY_FORM).ok())?
}

/// "Deploy with `vercel`", which is to run `vercel`.
fn by_means<'a>(cursor: &mut Cursor<'a>, forms: &[Form]) -> Option<Action<'a>> {
    cursor.eat_phrase(&[Class::Means], forms)?;
    // `sudo` and most options narrow what is done, and are not what does it.
    let is_means = |object: &Object| match object.literal() {
        Some(name) => name.text != "sudo" && (!name.is_flag() || name.text.starts_with("--no-")),
        None => object.text.starts_with('`'),
    };
    let means = objects(cursor).filter(|means| means.iter().all(is_means))?;
    Action::on_objects(&[Verb::Use], &means, None).ok()
}

/// Verbs that share an object, as in "read, print or change".
pub fn verbs(cursor: &mut Cursor, forms: &[Form]) -> Option<Vec<Verb>> {
    let mut verbs = vec![verb(cursor, forms)?];
    let next = |cursor: &mut Cursor| {
        joint(cursor)?;
        cursor.eat_any(&[Class::Filler, Class::Otherwise]);
        if let Some(known) = verb(cursor, forms) {
            return Some(Some(known));
        }
        // A verb that the grammar lacks, as in "read, share or edit".
        let is_opening = |word: &Token| word.phrases.iter().any(|phrase| OTHER_OPENINGS.contains(&phrase.class));
        let is_verb = !cursor.at_phrase_end()
            && cursor.advance().is_some_and(|word| word.kind == Kind::Word && !is_opening(word));
        is_verb.then_some(None)
    };
    while let Some(known) = cursor.attempt(next) {
        verbs.extend(known);
    }
    Some(verbs)
}

fn verb_phrase<'a>(cursor: &mut Cursor<'a>, forms: &[Form], shares_object: bool) -> Result<Action<'a>, Miss> {
    let start = *cursor;
    let verbs = if shares_object { verbs(cursor, forms) } else { verb(cursor, forms).map(|verb| vec![verb]) };
    let verbs = verbs.ok_or_else(|| Miss::Action(start.upcoming().to_owned()))?;
    let action = match cursor.attempt(|cursor| git_destination(cursor, &verbs)) {
        Some(targets) => Action::of(targets, cursor.since(start)),
        None => complement(cursor, &verbs, start)?,
    };
    let is_complete = cursor.at_phrase_end()
        || cursor.sees_any(&[Class::Unprompted, Class::Outside, Class::Forbidden, Class::NotAllowed]);
    if is_complete { Ok(action) } else { Err(Miss::Action(start.upcoming().to_owned())) }
}

fn complement<'a>(cursor: &mut Cursor<'a>, verbs: &[Verb], start: Cursor<'a>) -> Result<Action<'a>, Miss> {
    let is_git = verbs.iter().all(|verb| verb.git_builtin().is_some());
    let after_verb = *cursor;
    cursor.attempt(|cursor| cursor.eat_any(&[Class::Directly, Class::Filler]).filter(|_| cursor.sees(Class::Inside)));
    // "Read from `a`", "write in `b/`", "write in JavaScript".
    let takes_place =
        verbs.iter().all(|verb| matches!(verb, Verb::Edit | Verb::Write | Verb::Read | Verb::Delete | Verb::Work));
    cursor.attempt(|cursor| cursor.eat_any(&[Class::Inside, Class::From]).filter(|_| takes_place));
    cursor.eat_mark(Kind::Colon);
    let verbs: Vec<Verb> = verbs.iter().map(|verb| if *verb == Verb::Work { Verb::Edit } else { *verb }).collect();
    if let Some(objects) = objects(cursor).filter(|objects| !is_git || !matches!(objects[0].what, What::Anything)) {
        return Action::on_objects(&verbs, &objects, None);
    }
    *cursor = after_verb;
    // "Write outside `a/`" and "save to `b/`" are said of any file.
    if !is_git && (cursor.sees(Class::Outside) || verbs == [Verb::Create] && cursor.sees(Class::Inside)) {
        return Action::on_objects(&verbs, &[Object::named(What::Anything)], None);
    }
    if is_git {
        skip_changes(cursor, &verbs);
    }
    if !cursor.at_phrase_end() && !cursor.sees(Class::Unprompted) {
        return Err(Miss::Object(cursor.upcoming().to_owned()));
    }
    let topic =
        cursor.topic().filter(|_| cursor.position() == after_verb.position()).and_then(|mut topic| objects(&mut topic));
    let on_topic = topic.map(|topic| Action::on_objects(&verbs, &topic, None));
    let mut ahead = *cursor;
    let lists_files = verbs.contains(&Verb::Commit)
        && ahead.eat_mark(Kind::Colon)
        && !ahead.sees_any(&[Class::Because, Class::Subject])
        && !sees_verb(ahead, &[Form::Base]);
    match on_topic {
        Some(Ok(action)) => Ok(action),
        _ if is_git && !lists_files => {
            let targets =
                verbs.iter().filter_map(|verb| verb.git_builtin()).flat_map(|name| meaning::doing(builtin(name)));
            Ok(Action { is_open: true, ..Action::of(targets.collect(), cursor.since(start)) })
        }
        Some(Err(miss)) => Err(miss),
        None => Err(Miss::Action(start.upcoming().to_owned())),
    }
}

/// Takes "your changes" after "commit" or "push", and "to the remote" after that.
fn skip_changes(cursor: &mut Cursor, verbs: &[Verb]) {
    if !verbs.contains(&Verb::Merge) {
        cursor.attempt(|cursor| {
            cursor.eat(Class::Determiner);
            cursor.need(Class::Changes).inspect(|()| _ = cursor.eat(Class::Changes))
        });
    }
    cursor.attempt(|cursor| {
        cursor.need(Class::Onto)?;
        cursor.eat(Class::Determiner);
        cursor.need(Class::Remote).filter(|()| cursor.at_phrase_end() && !verbs.contains(&Verb::Commit))
    });
}

/// "directly to `main`", after verbs of git.
fn git_destination(cursor: &mut Cursor, verbs: &[Verb]) -> Option<Vec<Target>> {
    if !verbs.iter().all(|verb| verb.git_builtin().is_some() || *verb == Verb::Work) {
        return None;
    }
    cursor.attempt(|cursor| {
        cursor.eat(Class::Determiner);
        cursor.need(Class::Changes)
    });
    cursor.skip_all(&[Class::Directly, Class::Filler]);
    let preposition = cursor.peek()?.text;
    let has_preposition = cursor.eat_any(&[Class::Onto, Class::Inside]).is_some();
    cursor.eat_mark(Kind::Colon);
    cursor.attempt(|cursor| cursor.need(Class::Remote).filter(|()| cursor.sees(Class::Branch)));
    let objects = objects(cursor)?;
    let is_evident = |object: &Object| object.literal().is_none_or(|literal| literal.is_branch());
    if let [object] = objects.as_slice()
        && let Some(remote) =
            object.literal().filter(|literal| matches!(literal.text, "origin" | "upstream") && verbs == [Verb::Push])
    {
        return Some(vec![Target::Commands(Selection::of(vec![CommandPattern::trusted(&format!(
            "git push {}",
            remote.text
        ))]))]);
    }
    let is_base = verbs.contains(&Verb::Rebase) && has_preposition && preposition != "to"
        || verbs == [Verb::Merge] && !has_preposition;
    if is_base || !has_preposition && !objects.iter().all(is_evident) {
        return None;
    }
    let mut names = Vec::new();
    for name in objects.iter().filter_map(meaning::branches).flatten() {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let targets =
        verbs.iter().filter(|_| !names.is_empty()).filter_map(|verb| meaning::on_branches(*verb, names.clone()));
    Some(targets.flatten().collect::<Vec<_>>()).filter(|targets| !targets.is_empty())
}
