//! The kinds of wildcard that settings and policies are written in.

use super::Pattern;
use super::glob::{Chars, Glob};

/// How a pattern is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// The inside of `Bash(…)`.
    Command,
    /// A host name, as in `WebFetch(domain:…)`.
    Host,
    /// A path in which `*` stays within a folder and `**` does not, with everything below it.
    Tree,
    /// A name in which `*` spans anything, and `?` and `[…]` are one character.
    Name,
}

impl Syntax {
    pub(super) fn pattern(self, text: &str) -> Pattern {
        Pattern::from(match self {
            Self::Command => command(text),
            Self::Host => host(text),
            Self::Tree => path(text.trim_matches('/')).maybe(&below()),
            Self::Name => wildcards(text, &Chars::Any),
        })
    }

    /// What parts the words of a matched text.
    pub(super) const fn separator(self) -> char {
        match self {
            Self::Command | Self::Name => ' ',
            Self::Host => '.',
            Self::Tree => '/',
        }
    }
}

/// `text`, in which each `*` is a run of `chars` and `\*` is a star.
pub fn starred(text: &str, chars: &Chars) -> Glob {
    let mut pieces = text.split('*').peekable();
    let mut glob = Glob::default();
    while let Some(piece) = pieces.next() {
        glob = match (piece.strip_suffix('\\'), pieces.peek()) {
            (_, None) => glob.text(piece),
            (Some(piece), Some(_)) => glob.text(piece).text("*"),
            (None, Some(_)) => glob.text(piece).many(chars.clone()),
        };
    }
    glob
}

/// Everything inside a folder, to follow that folder's pattern.
pub fn below() -> Glob {
    Glob::literal("/").many(Chars::Any)
}

/// Any number of leading folders.
pub fn any_depth() -> Glob {
    Glob::default().maybe(&Glob::default().many(Chars::Any).text("/"))
}

/// A gitignore pattern, without its leading and trailing slash.
pub fn path(text: &str) -> Glob {
    let mut segments = text.split('/').filter(|segment| !segment.is_empty()).peekable();
    let mut glob = Glob::default();
    while let Some(segment) = segments.next() {
        glob = match (segment, segments.peek()) {
            ("**", Some(_)) => glob.then(&any_depth()),
            ("**", None) => glob.many(Chars::Any),
            (_, Some(_)) => glob.then(&wildcards(segment, &Chars::Not('/'))).text("/"),
            (_, None) => glob.then(&wildcards(segment, &Chars::Not('/'))),
        };
    }
    glob
}

fn command(text: &str) -> Glob {
    let stars = text.matches('*').count() - text.matches("\\*").count();
    if stars == 0 {
        return starred(text, &Chars::Any);
    }
    let text = text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    match text.strip_suffix(":*").or(text.strip_suffix(" *")).filter(|_| stars == 1) {
        Some(prefix) => starred(prefix.trim_end(), &Chars::Any).maybe(&Glob::literal(" ").many(Chars::Any)),
        None => starred(&text, &Chars::Any),
    }
}

fn host(text: &str) -> Glob {
    let text = text.trim().trim_end_matches('.').to_lowercase();
    match text.strip_prefix('*').filter(|rest| rest.is_empty() || rest.starts_with('.')) {
        Some(rest) => Glob::default().many(Chars::Any).then(&starred(rest, &Chars::Not('.'))),
        None => starred(&text, &Chars::Not('.')),
    }
}

/// `text` with `*`, `?`, `[…]` and backslash escapes, where a wildcard stands for `wild` characters.
fn wildcards(text: &str, wild: &Chars) -> Glob {
    let mut glob = Glob::default();
    let mut rest = text.chars();
    while let Some(c) = rest.next() {
        glob = match c {
            '*' => glob.many(wild.clone()),
            '?' => glob.one(wild.clone()),
            '\\' => glob.one(Chars::Is(rest.next().unwrap_or(c))),
            '[' if let Some((inside, after)) = rest.as_str().split_once(']') => {
                rest = after.chars();
                glob.one(class(inside))
            }
            _ => glob.one(Chars::Is(c)),
        };
    }
    glob
}

fn class(inside: &str) -> Chars {
    let listed = inside.strip_prefix(['!', '^']);
    let members: Vec<char> = listed.unwrap_or(inside).chars().collect();
    let mut ranges = Vec::from_iter(listed.map(|_| ('/', '/')));
    let mut rest = members.as_slice();
    while let [low, tail @ ..] = rest {
        let (high, tail) = if let ['-', high, tail @ ..] = tail { (high, tail) } else { (low, tail) };
        ranges.push((*low, *high));
        rest = tail;
    }
    Chars::Class { ranges, negated: listed.is_some() }
}
