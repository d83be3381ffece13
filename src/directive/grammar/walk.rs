//! Walks one passage clause by clause.

use super::ban::Ban;
use super::cursor::Cursor;
use super::lexer::{self, Kind};
use super::literal::Literal;
use super::miss::Miss;
use super::noun_phrase::objects;
use super::object::What;
use super::permission::{self, Permission};
use super::prohibition::{self, Reading};
use super::verb::sees_verb;
use super::vocabulary::{Class, Form};
use super::{Understood, meaning, preference, scope, sequence, statement, tail};
use crate::policy::Level;
use crate::policy::custom::PathSet;

/// Longer sentences are not read, which keeps the cost of a file in line with its size.
pub const MOST_TOKENS: usize = 600;
const NEGATIONS: [Class; 3] = [Class::Never, Class::No, Class::Avoid];

/// The state of reading one passage.
pub struct Walk<'a> {
    cursor: Cursor<'a>,
    found: Understood,
    /// Each with how many bans came before it.
    permissions: Vec<(usize, Permission<'a>)>,
    recommends: bool,
    manner: Manner,
}

/// What is known of a passage besides its words.
#[derive(Debug, Clone, Copy, Default)]
pub struct Manner {
    pub is_tagged_itself: bool,
    /// Whether it is one item of a list, with the list's lead-in put before it.
    pub is_item: bool,
}

/// What came before a clause in its sentence.
#[derive(Default)]
struct Context<'a> {
    /// The byte that the sentence starts at.
    start: usize,
    /// The words that make the rest hold only sometimes.
    condition: Option<&'a str>,
    place: Option<PathSet>,
    /// Where an opening such as "unless I ask" starts and ends.
    qualifier: Option<(Cursor<'a>, Cursor<'a>)>,
    /// Whether the words before a comma or an "and" were a description, which this clause may be more of.
    after_description: bool,
    /// The level of a label such as "Never:", whose list the words after a comma go on with.
    label: Option<Level>,
}

impl Context<'_> {
    fn qualify(&self, ban: Ban) -> Result<Ban, Miss> {
        let Some((start, end)) = self.qualifier else { return Ok(ban) };
        tail::finish(&mut start.until(end), ban)
    }
}

impl<'a> Walk<'a> {
    /// Reads `text`, and hands `finish` its bans and what it recommends.
    pub fn read<T>(text: &str, manner: Manner, finish: impl FnOnce(Understood, &[(usize, Permission)]) -> T) -> T {
        let tokens = lexer::tokens(text);
        let cursor = Cursor::new(text, &tokens);
        let mut walk =
            Walk { cursor, found: Understood::default(), permissions: Vec::new(), recommends: false, manner };
        while walk.cursor.peek().is_some() {
            walk.sentence();
        }
        if walk.found.bans.is_empty() && walk.found.misses.is_empty() {
            walk.found.misses.push(if walk.recommends { Miss::Recommends } else { Miss::NotARule });
        }
        finish(walk.found, &walk.permissions)
    }

    fn sentence(&mut self) {
        let start = self.cursor;
        let (mut end, mut after_colon) = (start, None);
        while let Some(token) = end.advance().filter(|token| token.kind != Kind::Stop) {
            after_colon = if token.kind == Kind::Colon { Some(end) } else { after_colon };
        }
        if end.position() - start.position() > MOST_TOKENS {
            self.found.misses.push(Miss::TooLong);
            self.cursor = end;
            return;
        }
        // In "never run these without asking: `a`", the names come last.
        if let Some(list) = after_colon.filter(|list| is_list_of_names(*list)) {
            self.cursor.set_topic(Some(list));
        }
        let mut context = Context { start: start.offset(), ..Context::default() };
        while self.cursor.position() < end.position() {
            if !self.preamble(&mut context) {
                self.clause(&mut context);
            }
        }
    }

    /// Takes something that comes before a clause: punctuation, a word such as "please", or "in `src/`".
    fn preamble(&mut self, context: &mut Context<'a>) -> bool {
        let start = self.cursor;
        if start.at_mark() {
            let mark = self.cursor.advance().map(|token| (token.kind, token.text));
            context.after_description &= matches!(mark, Some((Kind::Comma | Kind::Open, _)));
            context.label = context.label.filter(|_| mark.is_some_and(|(kind, _)| kind == Kind::Comma));
            context.condition = context.condition.filter(|_| mark != Some((Kind::Break, ";")));
            return true;
        }
        let opening = |cursor: &mut Cursor| match cursor.eat_any(&[Class::Setting, Class::Opener, Class::Or])? {
            Class::Setting => cursor.at_phrase_end().then_some(()),
            // "just test" is a command.
            _ => (!start.sees(Class::Program) || !cursor.sees(Class::Subcommand)).then_some(()),
        };
        if self.cursor.attempt(opening).is_some() {
            context.after_description &= !start.sees_word("so");
            return true;
        }
        if start.offset() == context.start && start.sees_any(&[Class::Unless, Class::Except]) {
            self.cursor.skip_to_mark();
            context.qualifier = Some((start, self.cursor));
            return true;
        }
        let place = |cursor: &mut Cursor<'a>| {
            cursor.eat_any(&[Class::Inside, Class::WorkingIn])?;
            Some((*cursor, scope::places(cursor)?)).filter(|_| cursor.at_mark())
        };
        let Some((names, place)) = self.cursor.attempt(place) else { return false };
        context.place = Some(place);
        self.cursor.set_topic(Some(names));
        true
    }

    fn clause(&mut self, context: &mut Context<'a>) {
        let mut end = self.cursor;
        let listed = context.label.and_then(|most| end.attempt(|end| prohibition::listed(end, most)));
        let reading = listed.or_else(|| self.read_ban(&mut end, context));
        context.label = context.label.or_else(|| label_level(self.cursor).filter(|_| !self.manner.is_item));
        self.found.sounds_like_rule |= reading.is_some();
        match reading.map(|ban| ban.and_then(|ban| context.qualify(ban))) {
            Some(Ok(ban)) => self.understood_clause(ban, end, context),
            Some(Err(miss)) => self.missed_clause(miss, context),
            None => self.other_clause(context),
        }
    }

    fn read_ban(&self, cursor: &mut Cursor<'a>, context: &Context) -> Reading {
        let is_tagged_itself = self.manner.is_tagged_itself;
        let contrast = move |cursor: &mut Cursor| preference::contrast(cursor, is_tagged_itself);
        let forms: [&dyn Fn(&mut Cursor) -> Reading; 17] = [
            &prohibition::read_only_mode,
            &prohibition::label,
            &prohibition::negation,
            &prohibition::denial,
            &prohibition::keeping,
            &sequence::then_first,
            &sequence::only_after,
            &contrast,
            &preference::replaced,
            &preference::elsewhere,
            &statement::of_code,
            &statement::statement,
            &preference::sole_choice,
            &preference::confinement,
            &preference::sole_place,
            &sequence::first_then,
            &sequence::preceded,
        ];
        cursor.attempt(|cursor| {
            cursor.need(Class::Cross).filter(|()| cursor.sees_any(&NEGATIONS) || cursor.sees(Class::BanLabel))
        });
        cursor.eat(Class::Tick);
        // "The tests run offline and never use `curl`" tells how things are.
        let is_joined = cursor.previous().is_some_and(|word| word.kind == Kind::Word) && cursor.topic().is_none();
        if context.after_description && (cursor.sees(Class::No) || is_joined && cursor.sees_word("never")) {
            return None;
        }
        let mut first_miss = None;
        for form in forms {
            let mut ahead = *cursor;
            match form(&mut ahead) {
                Some(Ok(ban)) => {
                    *cursor = ahead;
                    return Some(Ok(ban));
                }
                Some(Err(miss)) => first_miss = first_miss.or(Some(miss)),
                None => {}
            }
        }
        first_miss.map(Err)
    }

    fn understood_clause(&mut self, mut ban: Ban, end: Cursor<'a>, context: &mut Context<'a>) {
        let start = self.cursor;
        let is_placed = context.place.as_ref().is_none_or(|place| ban.limit_to(place).is_some());
        if let Some(condition) = context.condition.or((!is_placed).then(|| start.upcoming())) {
            self.found.misses.push(Miss::Condition(condition.to_owned()));
        } else if !is_title(start, end) {
            self.found.misses.append(&mut ban.misses);
            self.found.bans.push((context.start, ban));
        }
        let asides = start
            .onwards()
            .take(end.position() - start.position())
            .filter_map(|mut place| (place.eat_mark(Kind::Open) && !place.sees(Class::Except)).then_some(place));
        asides.for_each(|aside| self.note_permission(aside));
        self.cursor = end;
        self.note_topic(start);
        context.after_description = false;
    }

    fn missed_clause(&mut self, miss: Miss, context: &mut Context<'a>) {
        let start = self.cursor;
        self.found.misses.push(miss);
        // The rest of it is still under the "never", and so recommends nothing.
        self.skip_words();
        if context.label.is_some() {
            if self.cursor.eat_mark(Kind::Colon) {
                self.skip_words();
            }
            return;
        }
        while self.cursor.eat_mark(Kind::Comma)
            && !self.cursor.sees_any(&[Class::Never, Class::Opener, Class::Always, Class::Use])
        {
            self.skip_words();
        }
        let opens_with_condition = start.sees(Class::Condition) && !start.sees(Class::Before);
        let mut rest = self.cursor;
        let limits_names = rest.eat_mark(Kind::Colon) && rest.sees_mark(Kind::Literal) && start.holds(&[Class::Unless]);
        if opens_with_condition || limits_names {
            context.condition = context.condition.or(Some(start.upcoming()));
        }
    }

    /// A clause that bans nothing, but may recommend something, set a condition or name the topic.
    fn other_clause(&mut self, context: &mut Context<'a>) {
        let start = self.cursor;
        self.note_permission(start);
        if start.sees_any(&[Class::Condition, Class::Limiter, Class::Example]) && !start.sees(Class::Only) {
            context.condition = context.condition.or(Some(start.upcoming()));
        }
        self.note_topic(start);
        self.skip_words();
        context.place = context.place.take().or_else(|| place_as_label(start));
        let is_order = sees_verb(start, &[Form::Base]) || start.sees_any(&[Class::Always, Class::Only, Class::Prefer]);
        context.after_description = !is_order;
    }

    /// Notes what the words at `start` recommend or allow.
    fn note_permission(&mut self, start: Cursor<'a>) {
        if let Some((places, (_, ban))) = permission::allowed_places(start).zip(self.found.bans.last_mut()) {
            ban.spare_places(&places.any);
        } else if let Some(permission) = permission::permission(&mut { start }) {
            self.recommends |= start.holds(&[Class::Use]) && !permission.is_explicit;
            self.permissions.push((self.found.bans.len(), permission));
        }
    }

    /// Moves on by at least a word, up to punctuation or to where another clause is joined on.
    fn skip_words(&mut self) {
        let openings = [Class::Never, Class::NeverBe, Class::Avoid, Class::Always, Class::Frozen, Class::Sealed];
        self.cursor.advance();
        while !self.cursor.at_mark() {
            let mut ahead = self.cursor;
            if ahead.eat(Class::Conjunction) && ahead.sees_any(&openings) {
                return;
            }
            self.cursor.advance();
        }
    }

    /// The topic is the subject of the words at `start`, or else the only path in them.
    fn note_topic(&mut self, start: Cursor<'a>) {
        let first_object = |mut cursor: Cursor<'a>| {
            cursor.set_topic(None);
            objects(&mut cursor).map(|found| found[0])
        };
        let is_last = self.cursor.onwards().all(|place| place.at_mark());
        if is_last || start.sees(Class::Pronoun) || start.sees(Class::Demonstrative) {
            return;
        }
        if !sees_verb(start, &[Form::Base])
            && first_object(start).is_some_and(|subject| !matches!(subject.what, What::Unknown | What::Anything))
        {
            return self.cursor.set_topic(Some(start));
        }
        let is_path = |place: &Cursor<'a>| {
            place.peek().is_some_and(|token| token.kind == Kind::Literal || token.text.ends_with('/'))
                && first_object(*place)
                    .is_some_and(|object| meaning::paths(&object).is_some() || object.is_name(Literal::is_branch))
        };
        let mut paths = start.onwards().take_while(|place| !place.at_mark()).filter(is_path);
        if let Some(path) = paths.next() {
            self.cursor.set_topic(paths.next().is_none().then_some(path));
        }
    }
}

/// The level of a label such as "Never:" or "Ask first:", if one comes next.
fn label_level(mut cursor: Cursor) -> Option<Level> {
    cursor.eat(Class::Cross);
    let class = cursor.eat_any(&[Class::BanLabel, Class::AskLabel]).filter(|_| cursor.sees_mark(Kind::Colon))?;
    Some(if class == Class::AskLabel { Level::Ask } else { Level::Deny })
}

/// Whether names come next, and nothing such as "that would lose work" narrows them.
fn is_list_of_names(mut cursor: Cursor) -> bool {
    !sees_verb(cursor, &[Form::Base])
        && objects(&mut cursor).is_some()
        && !cursor.sees_any(&[Class::Limiter, Class::Condition, Class::Be])
}

/// The files of "`src/`: no `console.log`", where what follows is about their text.
fn place_as_label(mut cursor: Cursor) -> Option<PathSet> {
    cursor.sees_mark(Kind::Literal).then_some(())?;
    let place = scope::places(&mut cursor)?;
    let is_label = cursor.eat_mark(Kind::Colon) || cursor.eat_mark(Kind::Break);
    (is_label && (cursor.sees(Class::No) || cursor.holds(&[Class::Use, Class::Import, Class::Call]))).then_some(place)
}

/// Whether the clause from `start` to `end` only heads a fuller one, as in "No `a`: never use `a` in `src/`".
fn is_title(start: Cursor, mut end: Cursor) -> bool {
    let name = |clause: Cursor<'_>| {
        let mut words = clause.onwards().take_while(|place| !place.at_mark()).filter_map(|place| place.peek());
        words.find(|token| token.kind == Kind::Literal).map(|token| token.text.to_owned())
    };
    start.sees(Class::No)
        && [Kind::Colon, Kind::Break, Kind::Stop].into_iter().any(|mark| end.eat_mark(mark))
        && end.sees_any(&NEGATIONS)
        && end.holds(&[Class::Limiter, Class::Condition])
        && name(start).is_some_and(|title| name(end) == Some(title))
}
