//! `permissions.deny`, `.ask` and `.allow`, where deny wins over ask and ask over allow.

use serde_json::Value;

use super::document::list;
use super::{Kind, Scope, Weakening};
use crate::pattern::{Call, Effect, Gap, RuleList};

/// The permission rules of one settings file.
#[derive(Debug)]
pub struct Permissions {
    pub deny: RuleList,
    pub ask: RuleList,
    pub allow: RuleList,
}

impl Permissions {
    pub fn of(settings: &Value, scope: Scope) -> Self {
        // An entry that is no string matches nothing, and keeps its place so that positions stay true.
        let rules = |pointer| list(settings, pointer).iter().map(|rule| rule.as_str().unwrap_or_default());
        let read = |effect, pointer| RuleList::new(effect, rules(pointer), &scope.anchors());
        Self {
            deny: read(Effect::Stop, "/permissions/deny"),
            ask: read(Effect::Stop, "/permissions/ask"),
            allow: read(Effect::Allow, "/permissions/allow"),
        }
    }

    /// What becomes of a call that these rules do not deny.
    fn fate(&self, gap: &Gap<Call>) -> &'static str {
        match gap {
            Gap::Witness(call) if self.ask.matching(call).is_some() => "; it now only asks",
            Gap::Witness(call) if self.allow.matching(call).is_some() => "; it is now allowed without a question",
            Gap::Witness(_) | Gap::Unproven => "",
        }
    }
}

pub fn weakenings(before: &Value, after: &Value, scope: Scope) -> Vec<Weakening> {
    let (old, new) = (Permissions::of(before, scope), Permissions::of(after, scope));
    let mut found = Vec::new();
    // The old stricter lists count as cover below, so that each loss is reported once, at its strictest rule.
    let stopping = [
        (Kind::DenyLost, "deny", &old.deny, vec![&new.deny]),
        (Kind::AskLost, "ask", &old.ask, vec![&new.ask, &new.deny, &old.deny]),
    ];
    for (kind, name, rules, cover) in stopping {
        found.extend(rules.gaps(&cover).into_iter().map(|(position, gap)| {
            let message = format!("the {name} rule `{}` no longer holds{}", rules.rule(position), new.fate(&gap));
            Weakening::lost(kind, format!("/permissions/{name}/{position}"), message).shown_by(gap)
        }));
    }
    let widened = new.allow.gaps(&[&old.allow, &new.deny, &new.ask, &old.deny, &old.ask]);
    found.extend(widened.into_iter().map(|(position, gap)| {
        let message = format!("the allow rule `{}` lets more run without a question", new.allow.rule(position));
        Weakening::added(Kind::AllowAdded, format!("/permissions/allow/{position}"), message).shown_by(gap)
    }));
    found
}
