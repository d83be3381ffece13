//! What a permission rule matches, as the client reads it.

use super::call::{SHELL_READ, SHELL_WRITE};
use super::glob::{Chars, Glob};
use super::{Anchors, Pattern, Syntax, syntax};

/// What a list does to the calls that it matches. The client reads some patterns more widely where they stop a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// `deny` and `ask`.
    Stop,
    Allow,
}

/// A set of calls.
#[derive(Debug, Clone)]
pub enum Calls {
    /// Every use of one tool.
    Tool(String),
    /// Every use of each tool whose name matches.
    Tools(Pattern),
    /// The uses of a tool whose command, path or host matches.
    Uses(String, Pattern),
}

/// Part of what a rule matches.
#[derive(Debug, Clone)]
pub struct Part {
    pub calls: Calls,
    /// Matched by the way. Such calls cover others, but nobody misses them.
    pub incidental: bool,
    /// Whether a later `!` rule makes exceptions to it.
    pub negatable: bool,
}

/// One entry of a list.
#[derive(Debug)]
pub enum Rule {
    /// The calls that it matches: none if it is malformed or inert.
    Matches(Vec<Part>),
    /// `Read(!x)` or `Edit(!x)`: exceptions to the earlier rules for that tool.
    Negates(Glob),
}

impl Part {
    fn meant(calls: Calls) -> Self {
        Self { calls, incidental: false, negatable: false }
    }

    fn incidental(calls: Calls) -> Self {
        Self { incidental: true, ..Self::meant(calls) }
    }
}

/// The tool that `rule` names and the text in its parentheses, unless it is malformed.
pub fn split(rule: &str) -> Option<(&str, Option<&str>)> {
    let (tool, content) = match rule.split_once('(') {
        Some((tool, rest)) => (tool, Some(rest.strip_suffix(')').filter(|content| !content.is_empty())?)),
        None => (rule, None),
    };
    let is_name = tool.chars().all(|c| c.is_ascii_alphanumeric() || "_-*".contains(c))
        && (tool.starts_with(|c: char| c.is_ascii_uppercase()) || tool.contains(['_', '*']));
    is_name.then_some((if tool == "Task" { "Agent" } else { tool }, content))
}

impl Rule {
    pub fn parse(rule: &str, effect: Effect, anchors: &Anchors) -> Self {
        let Some((tool, content)) = split(rule) else { return Self::Matches(Vec::new()) };
        let uses = |pattern| Calls::Uses(tool.to_owned(), pattern);
        Self::Matches(match (tool, content) {
            (_, Some(_)) if tool.starts_with("mcp__") || tool.contains('*') => Vec::new(),
            (_, None | Some("*")) => whole(tool, effect),
            ("Write" | "NotebookEdit" | "MultiEdit" | "Glob" | "Grep", Some(_)) => Vec::new(),
            ("Read" | "Edit", Some(path)) if path.ends_with(":*") => Vec::new(),
            ("Read" | "Edit", Some(path)) => match path.strip_prefix('!') {
                Some(path) => return Self::Negates(Place::parse(path, Effect::Stop).under(&anchors.project)),
                None => files(tool, path, effect, anchors),
            },
            ("WebFetch", Some(content)) => {
                let host = content.strip_prefix("domain:");
                Vec::from_iter(host.map(|host| Part::meant(uses(Syntax::Host.pattern(host)))))
            }
            ("WebSearch", Some(query)) if query.contains(['*', '?']) => Vec::new(),
            (_, Some(text)) => match text.strip_suffix(":*") {
                // In front of `:*`, another star is plain text.
                Some(prefix) if prefix.is_empty() || prefix.contains('*') => Vec::new(),
                _ if text.starts_with("command:") && text != "command:*" => Vec::new(),
                // Inside a pattern, `:*` is a slip for the ending and matches a colon that nobody types.
                None if effect == Effect::Stop && text.contains(":* ") => {
                    vec![Part::incidental(uses(Syntax::Command.pattern(text)))]
                }
                Some(_) | None => vec![Part::meant(uses(Syntax::Command.pattern(text)))],
            },
        })
    }
}

/// What a rule without a pattern matches.
fn whole(tool: &str, effect: Effect) -> Vec<Part> {
    let server = tool.strip_prefix("mcp__").map(|rest| rest.split_once("__").map_or(rest, |(server, _)| server));
    let names = if server.is_some_and(|server| tool.len() == "mcp__".len() + server.len()) && !tool.contains('*') {
        &format!("{tool}__*")
    } else {
        tool
    };
    if names.contains('*') {
        if effect == Effect::Allow && server.is_none_or(|server| server.contains('*')) {
            return Vec::new();
        }
        let glob = match names.strip_suffix("__*") {
            Some(prefix) => syntax::starred(prefix, &Chars::Any).text("__").one(Chars::Any).many(Chars::Any),
            None => syntax::starred(names, &Chars::Any),
        };
        return vec![Part::meant(Calls::Tools(glob.into()))];
    }
    let also: &[&str] = match (tool, effect) {
        // The client no longer has this tool.
        ("MultiEdit", _) => return Vec::new(),
        ("Bash", Effect::Stop) => &[SHELL_READ, SHELL_WRITE],
        ("Read", Effect::Stop) => &["Edit", "Write"],
        ("Edit", Effect::Allow) => &["Write", "NotebookEdit"],
        _ => &[],
    };
    let also = also.iter().map(|&tool| Part::incidental(Calls::Tool(tool.to_owned())));
    std::iter::once(Part::meant(Calls::Tool(tool.to_owned()))).chain(also).collect()
}

/// What `Read(path)` or `Edit(path)` matches.
fn files(tool: &str, path: &str, effect: Effect, anchors: &Anchors) -> Vec<Part> {
    let (meant, by_the_way): (&[&str], &[&str]) = match (tool, effect) {
        ("Read", Effect::Stop) => (&["Read", SHELL_READ], &["Edit", "Write"]),
        ("Read", Effect::Allow) => (&["Read"], &[]),
        (_, Effect::Stop) => (&["Edit", "Write", SHELL_WRITE], &["NotebookEdit"]),
        (_, Effect::Allow) => (&["Edit", "Write"], &["Read", "NotebookEdit"]),
    };
    let (anchor, rest, relative) = match (path.strip_prefix("//"), path.strip_prefix("~/")) {
        (Some(_), _) => ("", &path[1..], false),
        (None, Some(_)) => (anchors.home.as_str(), &path[1..], false),
        (None, None) if path.starts_with('/') => (anchors.source.as_str(), path, false),
        (None, None) => (anchors.project.as_str(), path, true),
    };
    let place = Place::parse(rest, effect);
    let itself = place.under(anchor);
    let inside = itself.clone().then(&syntax::below());
    let mut parts = Vec::new();
    for &tool in meant.iter().chain(by_the_way) {
        let incidental = by_the_way.contains(&tool);
        let uses = |glob: &Glob| Calls::Uses(tool.to_owned(), glob.clone().into());
        if place.names != Names::Folder {
            let incidental = incidental || place.names == Names::Contents;
            parts.push(Part { calls: uses(&itself), incidental, negatable: relative });
        }
        parts.push(Part { calls: uses(&inside), incidental, negatable: false });
    }
    parts
}

/// A gitignore pattern.
struct Place {
    glob: Glob,
    names: Names,
}

/// What the author of a path pattern had in mind.
#[derive(PartialEq, Eq)]
enum Names {
    FileOrFolder,
    /// `x/`.
    Folder,
    /// `x/**`, which the client reads as `x`.
    Contents,
}

impl Place {
    fn parse(text: &str, effect: Effect) -> Self {
        let text = text.strip_prefix("./").unwrap_or(text).to_lowercase();
        let (stem, names) = match (text.strip_suffix("/**"), text.strip_suffix('/')) {
            (Some(""), _) | (_, Some("")) => ("/**", Names::FileOrFolder),
            (Some(stem), _) => (stem, Names::Contents),
            (None, Some(stem)) => (stem, Names::Folder),
            (None, None) => (text.as_str(), Names::FileOrFolder),
        };
        let anchored = stem.contains('/') || (names == Names::Contents && effect == Effect::Allow);
        let start = if anchored { Glob::default() } else { syntax::any_depth() };
        Self { glob: start.then(&syntax::path(stem)), names }
    }

    fn under(&self, folder: &str) -> Glob {
        Glob::literal(folder).text(if folder.is_empty() { "" } else { "/" }).then(&self.glob)
    }
}
