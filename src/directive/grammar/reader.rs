//! Reads the passages of a file in order, since one may excuse something from the bans just before it.

use super::ban::Ban;
use super::cursor::Cursor;
use super::lead::{self, Lead};
use super::lexer::{self, Kind};
use super::miss::Miss;
use super::permission::Permission;
use super::vocabulary::{self, Class};
use super::walk::{Manner, Walk};
use crate::policy::Level;
use crate::policy::custom::{Prerequisite, Target};

/// How many bans back a recommendation is taken to be about.
const REACH_OF_ADVICE: usize = 6;

/// What the grammar made of one passage.
#[derive(Debug, Default)]
pub struct Understood {
    /// Each with the byte that its sentence starts at.
    pub(super) bans: Vec<(usize, Ban)>,
    pub misses: Vec<Miss>,
    /// Whether it has the words of a rule, understood or not.
    pub sounds_like_rule: bool,
    /// Whether it was read as the end of its lead-in's sentence.
    pub continues_lead: bool,
}

/// The passages read so far.
#[derive(Debug, Default)]
pub struct Reader {
    passages: Vec<Understood>,
    /// The first passage of the current section.
    section: usize,
    /// Whether its heading says "without my approval".
    section_asks: bool,
}

impl Understood {
    /// Each rule, with the byte that its sentence starts at and the strictest level that its wording allows.
    pub fn rules(&self) -> impl Iterator<Item = (usize, Level, Target, Option<Prerequisite>)> {
        self.bans.iter().flat_map(|(start, ban)| {
            let conditions: Vec<_> =
                if ban.requires.is_empty() { vec![None] } else { ban.requires.iter().cloned().map(Some).collect() };
            let targets = super::merge::merged(&ban.targets);
            conditions.into_iter().flat_map(move |after| {
                targets.clone().into_iter().map(move |target| (*start, ban.most, target, after.clone()))
            })
        })
    }
}

/// Whether `text` opens with "Exception:" or its like, and so belongs to the passage before.
pub fn is_exception(text: &str) -> bool {
    let first_word = text.split([' ', ':']).next().unwrap_or_default();
    if !vocabulary::starting_with(first_word).iter().any(|phrase| matches!(phrase.class, Class::Except | Class::Unless))
    {
        return false;
    }
    let tokens = lexer::tokens(text);
    let mut cursor = Cursor::new(text, &tokens);
    // "Exception handling" is a subject of its own.
    let is_noun = cursor.sees_word("exception") || cursor.sees_word("exceptions");
    let opens = cursor.sees_word("unless") || cursor.eat(Class::Except) && (!is_noun || cursor.sees_mark(Kind::Colon));
    // "Unless I ask, never push" is a rule of its own.
    let starts_rule = |mut place: Cursor| {
        place.eat_mark(Kind::Comma)
            && place.sees_any(&[Class::Never, Class::No, Class::Avoid, Class::Always, Class::Use, Class::Subject])
    };
    opens && !cursor.onwards().any(starts_rule)
}

impl Reader {
    pub fn start_section(&mut self, heading: &str) {
        self.section_asks = lead::without_approval(heading).1 == Level::Ask;
        self.section = self.passages.len();
    }

    /// What was made of each passage, in order.
    pub fn finish(self) -> Vec<Understood> {
        self.passages
    }

    /// Reads the next passage.
    pub fn read(&mut self, text: &str, lead: Option<&Lead>, is_tagged_itself: bool) {
        let joined = lead.and_then(|lead| {
            lead.continued(text, |joined| self.passage(joined, Manner { is_tagged_itself, is_item: true }))
        });
        let mut understood = joined.unwrap_or_else(|| self.passage(text, Manner { is_tagged_itself, is_item: false }));
        if self.section_asks || lead.is_some_and(|lead| lead.most == Level::Ask) {
            understood.bans.iter_mut().for_each(|(_, ban)| ban.most = ban.most.min(Level::Ask));
        }
        self.passages.push(understood);
    }

    fn passage(&mut self, text: &str, manner: Manner) -> Understood {
        Walk::read(text, manner, |mut found, permissions| {
            for (bans_before, permission) in permissions {
                let near =
                    bans_before.saturating_sub(REACH_OF_ADVICE)..found.bans.len().min(bans_before + REACH_OF_ADVICE);
                let own = found.bans[near].iter_mut().map(|(_, ban)| ban);
                own.chain(self.earlier_bans(permission)).for_each(|ban| permission.apply(ban));
            }
            found
        })
    }

    /// The bans of earlier passages that `permission` may be about.
    fn earlier_bans(&mut self, permission: &Permission) -> impl Iterator<Item = &mut Ban> {
        let passages = self.passages[self.section..].iter_mut().rev().take(REACH_OF_ADVICE);
        let bans = passages.flat_map(|passage| passage.bans.iter_mut().rev()).take(REACH_OF_ADVICE).map(|(_, ban)| ban);
        let is_explicit = permission.is_explicit;
        bans.filter(move |ban| is_explicit || ban.is_about_commands())
    }
}
