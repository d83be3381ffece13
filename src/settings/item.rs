//! The things that we put in a settings file, and finding them in one.

use std::fmt;

use json_patch::jsonptr::PointerBuf;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use super::command::HookCommand;
use crate::audit::DEFAULTS;
use crate::text::shortened;

/// A list of rules in a settings file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::EnumIter, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum List {
    Deny,
    Ask,
    SoftDeny,
}

impl List {
    /// Where the list stands.
    pub fn pointer(self) -> PointerBuf {
        let table = match self {
            Self::Deny | Self::Ask => "permissions",
            Self::SoftDeny => "autoMode",
        };
        PointerBuf::from_tokens([table, self.into()])
    }

    /// What the list holds in `settings`.
    pub fn members(self, settings: &Value) -> &[Value] {
        members(settings.pointer(self.pointer().as_str()))
    }
}

/// One hook handler, with what it is registered for.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hook {
    pub event: String,
    pub matcher: Option<String>,
    pub handler: Value,
}

impl Hook {
    /// The handler's shell command.
    pub fn command(&self) -> Option<&str> {
        self.handler["command"].as_str()
    }

    /// The handler's command, if it is one of ours.
    pub fn ours(&self) -> Option<HookCommand> {
        HookCommand::parse(self.command()?)
    }

    /// A matcher group of its own, so that no other tool's group is touched.
    pub fn group(&self) -> Value {
        match &self.matcher {
            Some(matcher) => json!({"matcher": matcher, "hooks": [self.handler]}),
            None => json!({"hooks": [self.handler]}),
        }
    }

    /// Every handler in `settings`, with its place.
    pub fn all_in(settings: &Value) -> impl Iterator<Item = (PointerBuf, Self)> {
        settings["hooks"].as_object().into_iter().flatten().flat_map(|(event, groups)| {
            members(Some(groups)).iter().enumerate().flat_map(move |(number, group)| {
                members(group.get("hooks")).iter().enumerate().map(move |(index, handler)| {
                    let place = PointerBuf::from_tokens(["hooks", event, &number.to_string(), "hooks"]);
                    let matcher = group["matcher"].as_str().map(str::to_owned);
                    (place.with_trailing_token(index), Self { event: event.clone(), matcher, handler: handler.clone() })
                })
            })
        })
    }
}

/// One rule or one hook.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    Rule(List, String),
    Hook(Hook),
}

impl Item {
    /// The entry that keeps Claude Code's own `soft_deny` rules.
    pub fn defaults() -> Self {
        Self::Rule(List::SoftDeny, DEFAULTS.to_owned())
    }

    /// Every rule and hook in `settings`, with its place.
    pub fn all_in(settings: &Value) -> impl Iterator<Item = (PointerBuf, Self)> {
        let rules = List::iter().flat_map(|list| {
            let place = list.pointer();
            list.members(settings).iter().enumerate().filter_map(move |(index, rule)| {
                Some((place.with_trailing_token(index), Self::Rule(list, rule.as_str()?.to_owned())))
            })
        });
        rules.chain(Hook::all_in(settings).map(|(place, hook)| (place, Self::Hook(hook))))
    }

    /// The array that the item is appended to.
    pub fn array(&self) -> PointerBuf {
        match self {
            Self::Rule(list, _) => list.pointer(),
            Self::Hook(hook) => PointerBuf::from_tokens(["hooks", &hook.event]),
        }
    }

    /// What is appended.
    pub fn member(&self) -> Value {
        match self {
            Self::Rule(_, text) => json!(text),
            Self::Hook(hook) => hook.group(),
        }
    }

    pub fn is_in(&self, list: List) -> bool {
        matches!(self, Self::Rule(own, _) if *own == list)
    }

    pub fn as_hook(&self) -> Option<&Hook> {
        match self {
            Self::Hook(hook) => Some(hook),
            Self::Rule(..) => None,
        }
    }
}

/// The item in a few words, for a sentence.
impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rule(list, text) => write!(f, "the {} entry `{}`", <&str>::from(list), shortened(text, 60)),
            Self::Hook(hook) => write!(f, "the {} hook", hook.event),
        }
    }
}

fn members(array: Option<&Value>) -> &[Value] {
    array.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}
