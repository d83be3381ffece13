//! The heading, paragraph or bullet that a list hangs from, as the start of each item's sentence.

use super::cursor::Cursor;
use super::lexer::{self, Kind};
use super::vocabulary::{Class, Form};
use super::walk::{MOST_TOKENS, Manner, Walk};
use super::{Miss, Understood, verb};
use crate::policy::Level;
use crate::policy::custom::Target;

const LABELS: [Class; 5] = [Class::BanLabel, Class::FrozenLabel, Class::SealedLabel, Class::AskLabel, Class::Cross];
/// Words that may make a rule of the items that follow.
const TELLING: [Class; 11] = [
    Class::Checklist,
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
const OWN_OPENINGS: [Class; 6] = [Class::Never, Class::No, Class::Avoid, Class::Always, Class::Only, Class::Prefer];

/// A lead-in that could change what its items mean.
#[derive(Debug)]
pub struct Lead {
    /// As a refusal quotes it.
    pub quoted: String,
    text: String,
    /// Whether its items mean nothing without it.
    is_binding: bool,
    /// What it bans by itself, which its items do not ban again.
    own_targets: Vec<Target>,
    /// The strictest that it allows its items to be.
    pub(super) most: Level,
}

impl Lead {
    /// `outer` is the lead that this one hangs from in turn.
    pub fn new(text: &str, is_heading: bool, outer: Option<&Self>) -> Option<Self> {
        let text = text.trim_end_matches([':', '.', '…', ' ']);
        let text = text.rsplit_once(". ").map_or(text, |(_, last)| last);
        let quoted = text.to_owned();
        let text = text.trim_end_matches(" below").trim_end_matches(" listed");
        if text.len() > MOST_TOKENS {
            return None;
        }
        let (text, most) = without_approval(text);
        let most = outer.map_or(most, |outer| most.min(outer.most));
        let tokens = lexer::tokens(text);
        let mut cursor = Cursor::new(text, &tokens);
        // "Run:" under "Never:".
        if let Some(outer) = outer.filter(|_| verb::is_lone_verb(cursor, &[Form::Base, Form::Gerund])) {
            return Self::new(&format!("{}: {text}", outer.text), false, None).map(|lead| Self {
                most,
                quoted: format!("{}: {quoted}", outer.quoted),
                ..lead
            });
        }
        cursor.skip_all(&[Class::Setting]);
        // "For Claude" and "Before you start" head rules that always hold.
        let limits: &[Class] =
            if is_heading { &[Class::Occasion] } else { &[Class::Condition, Class::Limiter, Class::Example] };
        let is_conditional = cursor.sees_any(limits);
        let tells =
            |place: Cursor| place.sees_mark(Kind::Literal) || place.sees_any(&TELLING) || place.sees_any(&LABELS);
        if !is_conditional && most == Level::Deny && !cursor.onwards().any(tells) {
            return None;
        }
        let own_bans = Walk::read(&format!("{text}:"), Manner::default(), |found, _| found).bans;
        Some(Self {
            quoted,
            text: text.to_owned(),
            is_binding: is_conditional
                || cursor.sees(Class::Never) && cursor.holds(&[Class::Unless])
                || cursor.onwards().any(is_final_label),
            own_targets: own_bans.into_iter().flat_map(|(_, ban)| ban.targets).collect(),
            most,
        })
    }

    /// What `read` makes of `item` as the end of this lead's sentence, unless it is a sentence of its own.
    pub(super) fn continued(&self, item: &str, read: impl FnOnce(&str) -> Understood) -> Option<Understood> {
        let tokens = lexer::tokens(item);
        let mut cursor = Cursor::new(item, &tokens);
        cursor.eat(Class::Cross);
        if cursor.sees_any(&[Class::Tick, Class::May]) {
            return None;
        }
        let mut joined = read(&format!("{}: {}", self.text, &item[cursor.offset()..]));
        joined.bans.retain_mut(|(start, ban)| {
            *start = 0;
            ban.targets.retain(|target| !self.own_targets.contains(target));
            !ban.targets.is_empty()
        });
        if joined.bans.is_empty() && joined.misses.is_empty() {
            joined.misses.push(Miss::NotARule);
        }
        cursor.eat(Class::Subject);
        let stands_alone = cursor.sees_any(&OWN_OPENINGS);
        joined.continues_lead = !stands_alone;
        let is_conditional = matches!(joined.misses.first(), Some(Miss::Condition(_)));
        (!joined.bans.is_empty() || self.is_binding && (!stands_alone || is_conditional)).then_some(joined)
    }
}

/// Whether a label such as "Forbidden commands" starts here and is all that is left.
fn is_final_label(mut cursor: Cursor) -> bool {
    let starts_part = cursor.previous().is_none_or(|last| last.kind != Kind::Word || !last.text.is_ascii());
    starts_part && cursor.eat_any(&LABELS).is_some() && cursor.peek().is_none()
}

/// Splits a last "without my approval" off `text`. With one, the items ask.
pub fn without_approval(text: &str) -> (&str, Level) {
    if text.len() > MOST_TOKENS {
        return (text, Level::Deny);
    }
    let tokens = lexer::tokens(text);
    let is_last_part = |place: &Cursor| place.onwards().all(|rest| !rest.at_mark() || rest.sees_mark(Kind::Close));
    let start = Cursor::new(text, &tokens)
        .onwards()
        .find(|place| place.sees(Class::Unless) && place.holds(&[Class::Approval]) && is_last_part(place));
    match start {
        Some(start) => (text[..start.offset()].trim_end_matches([' ', ',', '(']), Level::Ask),
        None => (text, Level::Deny),
    }
}
