//! How a JSON file is set out, so that new members look like the old ones.

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

/// The habits of one file.
#[derive(Debug)]
pub struct Layout {
    pub newline: &'static str,
    /// One level of indent.
    pub indent: String,
    /// What follows a colon or a comma within a line: a space, or nothing in a minified file.
    space: &'static str,
}

/// Where a new member goes.
#[derive(Debug, Clone, Copy)]
pub enum Placement<'a> {
    /// On the line of the member before it.
    Inline,
    /// On a line of its own, with this indent.
    OwnLine(&'a str),
}

impl Layout {
    /// The layout of `text`, going by its first line break and its first key.
    pub fn of(text: &str, root: &Node<'_>) -> Self {
        let first = root.as_object().and_then(|object| object.properties.first());
        let indent = first.and_then(|first| text[root.start()..first.start()].rsplit_once('\n'));
        let is_minified = first.is_some_and(|first| text[..first.value.start()].ends_with(':'));
        Self {
            newline: if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" },
            indent: indent.map_or("  ", |(_, indent)| indent).to_owned(),
            space: if is_minified { "" } else { " " },
        }
    }

    /// What stands between two members.
    pub fn separator(&self, placement: Placement<'_>) -> String {
        match placement {
            Placement::Inline => format!(",{}", self.space),
            Placement::OwnLine(indent) => format!(",{}{indent}", self.newline),
        }
    }

    /// The text of an object's member, or without a `key` of an array's.
    pub fn member(&self, key: Option<String>, value: &Value, placement: Placement<'_>) -> String {
        let key = key.map(|key| format!("{}:{}", Value::String(key), self.space)).unwrap_or_default();
        // JSON escapes the line breaks in strings, so those that are replaced here are all layout.
        key + &match placement {
            Placement::Inline if self.space.is_empty() => value.to_string(),
            Placement::Inline => pretty(value, "").replace(",\n", ", ").replace('\n', ""),
            Placement::OwnLine(indent) => pretty(value, &self.indent).replace('\n', &[self.newline, indent].concat()),
        }
    }
}

fn pretty(value: &Value, indent: &str) -> String {
    let mut serializer = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(indent.as_bytes()));
    value.serialize(&mut serializer).expect("a JSON value can be written to memory");
    String::from_utf8(serializer.into_inner()).expect("JSON is UTF-8")
}
