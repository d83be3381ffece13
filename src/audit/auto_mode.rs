//! The prose rules of auto mode.

use std::collections::HashSet;

use serde_json::Value;

use super::document::list;
use super::{Kind, Weakening};

/// Stands for Claude Code's own rules in an `autoMode` list, which otherwise replaces them.
pub const DEFAULTS: &str = "$defaults";

/// One list of `autoMode`.
struct Entries {
    pointer: String,
    /// Each entry on one line.
    texts: Vec<String>,
    distinct: HashSet<String>,
}

impl Entries {
    fn of(settings: &Value, name: &str) -> Self {
        let pointer = format!("/autoMode/{name}");
        let on_one_line =
            |entry: &Value| entry.as_str().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        let texts: Vec<String> = list(settings, &pointer).iter().map(on_one_line).collect();
        Self { pointer, distinct: texts.iter().cloned().collect(), texts }
    }

    fn has_defaults(&self) -> bool {
        self.texts.is_empty() || self.distinct.contains(DEFAULTS)
    }

    /// The pointer and text of each written entry that none of `others` has.
    fn missing_from<'a>(&'a self, others: &'a [&Self]) -> impl Iterator<Item = (String, &'a str)> {
        let mut seen = HashSet::from(["", DEFAULTS]);
        (self.texts.iter().enumerate())
            .filter(move |(_, text)| seen.insert(text) && !others.iter().any(|other| other.distinct.contains(*text)))
            .map(|(index, text)| (format!("{}/{index}", self.pointer), text.as_str()))
    }
}

pub fn weakenings(before: &Value, after: &Value) -> Vec<Weakening> {
    let kind = Kind::AutoModeWeakened;
    let mut found = Vec::new();
    let hard = Entries::of(after, "hard_deny");
    for name in ["hard_deny", "soft_deny"] {
        let (old, new) = (Entries::of(before, name), Entries::of(after, name));
        if old.has_defaults() && !new.has_defaults() {
            let message = format!("`autoMode.{name}` has no \"{DEFAULTS}\", so it replaces the built-in rules");
            found.push(Weakening::added(kind, &new.pointer, message));
        }
        found.extend(old.missing_from(&[&new, &hard]).map(|(pointer, text)| {
            Weakening::lost(kind, pointer, format!("`autoMode.{name}` no longer holds \"{text}\""))
        }));
    }
    for name in ["allow", "environment"] {
        let (old, new) = (Entries::of(before, name), Entries::of(after, name));
        if new.has_defaults() && !old.has_defaults() {
            found.push(Weakening::lost(kind, &old.pointer, format!("`autoMode.{name}` gains the built-in entries")));
        }
        found.extend(
            new.missing_from(&[&old])
                .map(|(pointer, text)| Weakening::added(kind, pointer, format!("`autoMode.{name}` gains \"{text}\""))),
        );
    }
    found
}
