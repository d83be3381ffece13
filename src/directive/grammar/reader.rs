//! Walks passages clause by clause.

use super::ban::Ban;
use super::cursor::Cursor;
use super::lexer::{self, Kind};
use super::miss::Miss;
use super::object::{What, objects};
use super::preference::{self, Permission};
use super::prohibition::{self, Reading};
use super::verb::sees_verb;
use super::vocabulary::{Class, Form};
use super::{meaning, sequence, tail};
use crate::policy::Level;
use crate::policy::custom::{PathSet, Prerequisite, Target};

/// Longer sentences are not read, which keeps the cost of a file in line with its size.
const MOST_TOKENS: usize = 600;
/// How many bans back a recommendation is taken to be about.
const REACH_OF_ADVICE: usize = 6;

/// What the grammar made of one passage.
#[derive(Debug, Default)]
pub struct Understood {
    /// Each with the byte that its sentence starts at.
    bans: Vec<(usize, Ban)>,
    pub misses: Vec<Miss>,
    /// Whether it has the words of a rule, understood or not.
    pub sounds_like_rule: bool,
    /// Whether it was read as the end of its lead-in's sentence.
    pub continues_lead: bool,
    recommends: bool,
}

/// The heading, paragraph or bullet that a list hangs from, if it could change what the items mean.
#[derive(Debug)]
pub struct Lead {
    text: String,
    /// Whether its items mean nothing without it.
    is_binding: bool,
    own_targets: Vec<Target>,
}

/// Reads the passages of a file in order, since one may excuse something from the bans just before it.
#[derive(Debug, Default)]
pub struct Reader {
    passages: Vec<Understood>,
    /// The first passage of the current section.
    section: usize,
}

impl Understood {
    /// Each rule, with the byte that its sentence starts at and the strictest level that its wording allows.
    pub fn rules(&self) -> impl Iterator<Item = (usize, Level, Target, Option<Prerequisite>)> {
        self.bans.iter().flat_map(|(start, ban)| {
            let conditions: Vec<_> =
                if ban.requires.is_empty() { vec![None] } else { ban.requires.iter().cloned().map(Some).collect() };
            let targets = ban.merged_targets();
            conditions.into_iter().flat_map(move |after| {
                targets.clone().into_iter().map(move |target| (*start, ban.most, target, after.clone()))
            })
        })
    }
}

/// Whether `text` opens with "Exception:" or its like, and so belongs to the passage before.
pub fn is_exception(text: &str) -> bool {
    let opening = text.split_inclusive(' ').take(5).map(str::len).sum();
    let tokens = lexer::tokens(&text[..opening]);
    let mut cursor = Cursor::new(text, &tokens);
    // "Exception handling" is a subject of its own.
    let is_noun = text.to_lowercase().starts_with("exception");
    cursor.eat(Class::Except) && (!is_noun || cursor.sees_mark(Kind::Colon))
        || text.starts_with(['U', 'u']) && cursor.sees(Class::Unless)
}

impl Lead {
    pub fn new(text: &str, is_heading: bool) -> Option<Self> {
        let text = text.trim_end_matches([':', '.', '…', ' ']);
        let text = text.rsplit_once(". ").map_or(text, |(_, last)| last);
        let tokens = lexer::tokens(text.get(..text.len().min(MOST_TOKENS))?);
        let mut cursor = Cursor::new(text, &tokens);
        cursor.skip_all(&[Class::Setting]);
        let is_conditional = !is_heading && cursor.sees_any(&[Class::Condition, Class::Limiter, Class::Example]);
        let labels = [Class::BanLabel, Class::FrozenLabel, Class::SealedLabel, Class::AskLabel, Class::Cross];
        let telling = [
            Class::Never,
            Class::Avoid,
            Class::Before,
            Class::Frozen,
            Class::Sealed,
            Class::Forbidden,
            Class::NeedsApproval,
            Class::NeverBe,
            Class::Only,
            Class::Allowed,
        ];
        let (mut is_label, mut tells) = (false, false);
        while let Some(token) = cursor.peek() {
            let mut ahead = cursor;
            let starts_part = cursor
                .previous()
                .is_none_or(|last| last.kind != Kind::Word || last.text.len() > 1 && !last.text.is_ascii());
            is_label |= starts_part && ahead.eat_any(&labels).is_some() && ahead.peek().is_none();
            tells |= token.kind == Kind::Literal || cursor.sees_any(&telling) || cursor.sees_any(&labels);
            cursor.advance();
        }
        (is_conditional || tells).then(|| {
            let own_targets = Reader::default()
                .passage(&format!("{text}:"), false)
                .bans
                .into_iter()
                .flat_map(|(_, ban)| ban.targets)
                .collect();
            Self { text: text.to_owned(), is_binding: is_conditional || is_label, own_targets }
        })
    }
}

impl Reader {
    pub fn start_section(&mut self) {
        self.section = self.passages.len();
    }

    /// What was made of each passage, in order.
    pub fn finish(self) -> Vec<Understood> {
        self.passages
    }

    /// Reads the next passage.
    pub fn read(&mut self, text: &str, lead: Option<&Lead>, is_tagged_itself: bool) {
        let joined = lead.and_then(|lead| self.after_lead(text, lead, is_tagged_itself));
        let understood = joined.unwrap_or_else(|| self.passage(text, is_tagged_itself));
        self.passages.push(understood);
    }

    fn after_lead(&mut self, text: &str, lead: &Lead, is_tagged_itself: bool) -> Option<Understood> {
        let tokens = lexer::tokens(text);
        let mut item = Cursor::new(text, &tokens);
        let is_crossed = item.eat(Class::Cross);
        if item.sees_any(&[Class::Tick, Class::May]) {
            return None;
        }
        let text = if is_crossed { &text[item.offset()..] } else { text };
        let mut joined = self.passage(&format!("{}: {text}", lead.text), is_tagged_itself);
        joined.bans.retain_mut(|(start, ban)| {
            *start = 0;
            ban.targets.retain(|target| !lead.own_targets.contains(target));
            !ban.targets.is_empty()
        });
        item.eat(Class::Subject);
        let stands_alone =
            item.sees_any(&[Class::Never, Class::No, Class::Avoid, Class::Always, Class::Only, Class::Prefer]);
        joined.continues_lead = !stands_alone;
        let is_conditional = matches!(joined.misses.first(), Some(Miss::Condition(_)));
        (!joined.bans.is_empty() || lead.is_binding && (!stands_alone || is_conditional)).then_some(joined)
    }

    fn passage(&mut self, text: &str, is_tagged_itself: bool) -> Understood {
        let tokens = lexer::tokens(text);
        let mut walk = Walk {
            cursor: Cursor::new(text, &tokens),
            found: Understood::default(),
            permissions: Vec::new(),
            is_tagged_itself,
        };
        while walk.cursor.peek().is_some() {
            walk.sentence();
        }
        let Walk { mut found, permissions, .. } = walk;
        for (seen, permission) in &permissions {
            let near = seen.saturating_sub(REACH_OF_ADVICE)..found.bans.len().min(seen + REACH_OF_ADVICE);
            let earlier = self.passages[self.section..]
                .iter_mut()
                .rev()
                .take(REACH_OF_ADVICE)
                .flat_map(|passage| passage.bans.iter_mut().rev());
            let earlier = earlier.take(REACH_OF_ADVICE).filter(|(_, ban)| {
                permission.is_explicit || ban.targets.iter().all(|target| matches!(target, Target::Commands(_)))
            });
            for (_, ban) in found.bans[near].iter_mut().chain(earlier).filter(|(_, ban)| ban.requires.is_empty()) {
                permission.objects.iter().for_each(|object| ban.excuse(object, permission.is_read));
            }
        }
        if found.bans.is_empty() && found.misses.is_empty() {
            found.misses.push(if found.recommends { Miss::Recommends } else { Miss::NotARule });
        }
        found
    }
}

/// The state of reading one passage.
struct Walk<'a> {
    cursor: Cursor<'a>,
    found: Understood,
    /// Each with how many bans came before it.
    permissions: Vec<(usize, Permission<'a>)>,
    is_tagged_itself: bool,
}

/// What came before a clause in its sentence.
#[derive(Default)]
struct Context<'a> {
    /// The words that make the rest hold only sometimes.
    condition: Option<&'a str>,
    place: Option<PathSet>,
    /// Whether the words before a comma or an "and" were a description, which this clause may be more of.
    after_description: bool,
}

impl<'a> Walk<'a> {
    fn sentence(&mut self) {
        let start = self.cursor;
        let mut end = start;
        let mut colon = None;
        while let Some(token) = end.advance().filter(|token| token.kind != Kind::Stop) {
            colon = if token.kind == Kind::Colon { Some(end) } else { colon };
        }
        if end.position() - start.position() > MOST_TOKENS {
            self.found.misses.push(Miss::TooLong);
            self.cursor = end;
            return;
        }
        // In "never run these without asking: `a`", the names come last.
        if let Some(list) = colon.filter(|list| objects(&mut { *list }).is_some() && !sees_verb(*list, &[Form::Base])) {
            self.cursor.set_topic(Some(list));
        }
        let mut context = Context::default();
        while self.cursor.position() < end.position() {
            self.clause(&mut context, start.offset());
        }
    }

    fn clause(&mut self, context: &mut Context<'a>, sentence: usize) {
        if self.cursor.at_mark() {
            let mark = self.cursor.advance().map(|token| (token.kind, token.text));
            context.after_description &= matches!(mark, Some((Kind::Comma | Kind::Open, _)));
            context.condition = context.condition.filter(|_| mark != Some((Kind::Break, ";")));
            return;
        }
        let start = self.cursor;
        if self.cursor.attempt(|cursor| cursor.need(Class::Setting).filter(|()| cursor.at_phrase_end())).is_some()
            || self.cursor.eat_any(&[Class::Opener, Class::Or]).is_some() && !self.cursor.sees(Class::Subcommand)
        {
            context.after_description &= !start.upcoming().starts_with("so ");
            return;
        }
        self.cursor = start;
        let place = |cursor: &mut Cursor| {
            cursor.need(Class::Inside).and_then(|()| tail::places(cursor)).filter(|_| cursor.at_mark())
        };
        if let Some(place) = self.cursor.attempt(place) {
            context.place = Some(place);
            self.cursor.set_topic(None);
            return;
        }
        let mut ahead = self.cursor;
        match self.read_ban(&mut ahead, context) {
            Some(Ok(mut ban)) => {
                self.found.sounds_like_rule = true;
                let is_placed = context.place.as_ref().is_none_or(|place| ban.limit_to(place).is_some());
                if let Some(condition) = context.condition.or((!is_placed).then(|| start.upcoming())) {
                    self.found.misses.push(Miss::Condition(condition.to_owned()));
                } else {
                    self.found.misses.append(&mut ban.misses);
                    self.found.bans.push((sentence, ban));
                }
                self.advice_within(start, ahead);
                self.cursor = ahead;
                self.note_topic(start);
                context.after_description = false;
            }
            Some(Err(miss)) => {
                self.found.sounds_like_rule = true;
                self.found.misses.push(miss);
                context.condition = context
                    .condition
                    .or(start.sees(Class::Condition).then(|| start.upcoming()).filter(|_| !start.sees(Class::Before)));
                // The rest of it is still under the "never", and so recommends nothing.
                self.skip_words();
                while self.cursor.eat_mark(Kind::Comma)
                    && !self.cursor.sees_any(&[Class::Never, Class::Opener, Class::Always, Class::Use])
                {
                    self.skip_words();
                }
            }
            None => self.other_clause(context),
        }
    }

    fn read_ban(&self, cursor: &mut Cursor<'a>, context: &Context) -> Reading {
        let is_tagged_itself = self.is_tagged_itself;
        let contrast = move |cursor: &mut Cursor| preference::contrast(cursor, is_tagged_itself);
        let forms: [&dyn Fn(&mut Cursor) -> Reading; 13] = [
            &prohibition::read_only_mode,
            &prohibition::label,
            &prohibition::negation,
            &prohibition::denial,
            &prohibition::keeping,
            &sequence::then_first,
            &sequence::only_after,
            &contrast,
            &prohibition::statement,
            &preference::sole_choice,
            &preference::confinement,
            &preference::sole_place,
            &sequence::first_then,
        ];
        cursor.attempt(|cursor| {
            cursor
                .need(Class::Cross)
                .filter(|()| cursor.sees_any(&[Class::Never, Class::No, Class::Avoid, Class::BanLabel]))
        });
        cursor.eat(Class::Tick);
        // "The tests run offline and never use `curl`" tells how things are.
        let is_order = cursor.upcoming().to_lowercase().starts_with("do");
        let is_joined = cursor.previous().is_some_and(|word| word.kind == Kind::Word) && cursor.topic().is_none();
        if context.after_description && (cursor.sees(Class::No) || cursor.sees(Class::Never) && is_joined && !is_order)
        {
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
                Some(Err(miss)) => drop(first_miss.get_or_insert(miss)),
                None => {}
            }
        }
        first_miss.map(Err)
    }

    /// Notes what is recommended in the brackets of a ban.
    fn advice_within(&mut self, mut cursor: Cursor<'a>, end: Cursor<'a>) {
        while cursor.position() < end.position() {
            if cursor.advance().is_some_and(|token| token.kind == Kind::Open) && !cursor.sees(Class::Except) {
                self.permissions.extend(
                    preference::permission(&mut { cursor }).map(|permission| (self.found.bans.len(), permission)),
                );
            }
        }
    }

    /// A clause that bans nothing, but may recommend something, set a condition or name the topic.
    fn other_clause(&mut self, context: &mut Context<'a>) {
        let start = self.cursor;
        if let Some(permission) = preference::permission(&mut { start }) {
            self.found.recommends |= start.holds(&[Class::Use]) && !permission.is_explicit;
            self.permissions.push((self.found.bans.len(), permission));
        }
        let is_order = sees_verb(start, &[Form::Base]) || start.sees_any(&[Class::Always, Class::Only, Class::Prefer]);
        if start.sees_any(&[Class::Condition, Class::Limiter, Class::Example]) && !start.sees(Class::Only) {
            context.condition = context.condition.or(Some(start.upcoming()));
        }
        self.note_topic(start);
        self.skip_words();
        let mut label = start;
        if let Some(place) =
            tail::places(&mut label).filter(|_| label.sees_mark(Kind::Colon) && start.sees_mark(Kind::Literal))
        {
            let mut rest = label;
            rest.advance();
            context.place = context
                .place
                .take()
                .or((rest.sees(Class::No) || rest.holds(&[Class::Use, Class::Import, Class::Call])).then_some(place));
        }
        context.after_description = !is_order;
    }

    /// Moves on by at least a word, up to punctuation or to where another clause is joined on.
    fn skip_words(&mut self) {
        self.cursor.advance();
        while !self.cursor.at_mark() {
            let mut ahead = self.cursor;
            let is_joint = ahead.eat(Class::Conjunction);
            if is_joint
                && ahead.sees_any(&[
                    Class::Never,
                    Class::NeverBe,
                    Class::Avoid,
                    Class::Always,
                    Class::Frozen,
                    Class::Sealed,
                ])
            {
                return;
            }
            self.cursor.advance();
        }
    }

    /// The topic is the subject of the words at `start`, or else the only path in them.
    fn note_topic(&mut self, start: Cursor<'a>) {
        let is_named = |cursor: Cursor| {
            objects(&mut { cursor }).is_some_and(|found| !matches!(found[0].what, What::Unknown | What::Anything))
        };
        if start.sees(Class::Pronoun) || start.sees(Class::Demonstrative) {
            return;
        }
        if is_named(start) && !sees_verb(start, &[Form::Base]) {
            return self.cursor.set_topic(Some(start));
        }
        let (mut cursor, mut paths) = (start, Vec::new());
        while !cursor.at_mark() {
            let is_path = cursor.sees_mark(Kind::Literal)
                && objects(&mut { cursor }).is_some_and(|found| meaning::paths(&found[0]).is_some());
            paths.extend(is_path.then_some(cursor));
            cursor.advance();
        }
        if !paths.is_empty() {
            self.cursor.set_topic(paths.first().copied().filter(|_| paths.len() == 1));
        }
    }
}
