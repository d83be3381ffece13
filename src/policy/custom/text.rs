//! Patterns for text in files.

use std::fmt;

use regex_lite::Regex;

/// The texts that a rule bans.
#[derive(Debug, Clone, PartialEq)]
pub struct Texts {
    pub any: Vec<TextPattern>,
    /// Whether a match inside a comment or a string passes.
    pub code_only: bool,
}

/// Text to find within one line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TextPattern {
    /// Matches whole words: `print(` is not in `blueprint(`.
    Literal(String),
    Regex(String),
    /// An `import`, `from`, `require` or `use` of this module or of a part of it.
    Import(String),
}

impl TextPattern {
    pub fn literal(text: String) -> Result<Self, String> {
        if text.trim().is_empty() { Err("banned text cannot be empty".to_owned()) } else { Ok(Self::Literal(text)) }
    }

    pub fn import(module: String) -> Result<Self, String> {
        Self::literal(module).map(|literal| Self::Import(literal.to_string()))
    }

    pub fn regex(source: String) -> Result<Self, String> {
        match Regex::new(&source) {
            Ok(_) => Ok(Self::Regex(source)),
            Err(error) => Err(format!("`{source}` is not a regular expression: {error}")),
        }
    }

    /// Where in `text` each match starts.
    pub fn find_in(&self, text: &str) -> Result<Vec<usize>, regex_lite::Error> {
        match self {
            Self::Literal(literal) => Ok(whole_words(literal, text).collect()),
            Self::Import(module) => {
                Ok(whole_words(module, text).filter_map(|at| import_at(text, at, module)).collect())
            }
            Self::Regex(source) => {
                // Both compiling and matching are slow, so they wait for a line that could match.
                let needed = needed_text(source);
                let mut regex = None;
                let (mut found, mut from) = (Vec::new(), 0);
                let finder = memchr::memmem::Finder::new(needed);
                while let Some(at) = text.as_bytes().get(from..).and_then(|rest| finder.find(rest)) {
                    let start = text[..from + at].rfind('\n').map_or(0, |end| end + 1);
                    let line = text[start..].split('\n').next().unwrap_or_default();
                    let regex = match &mut regex {
                        Some(regex) => regex,
                        None => regex.insert(Regex::new(source)?),
                    };
                    found.extend(regex.find_iter(line.trim_end_matches('\r')).map(|hit| {
                        // A match may begin with the character that shows where a word starts.
                        start + hit.start() + hit.as_str().find(is_word).unwrap_or(0)
                    }));
                    from = start + line.len() + 1;
                }
                Ok(found)
            }
        }
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn whole_words<'a>(literal: &'a str, text: &'a str) -> impl Iterator<Item = usize> {
    memchr::memmem::find_iter(text.as_bytes(), literal).filter(move |&at| {
        let joins_before = literal.starts_with(is_word) && text[..at].ends_with(is_word);
        let joins_after = literal.ends_with(is_word) && text[at + literal.len()..].starts_with(is_word);
        !joins_before && !joins_after
    })
}

/// Where the import starts, if `module` at `at` is being imported.
fn import_at(text: &str, at: usize, module: &str) -> Option<usize> {
    let before = text[..at].trim_end_matches(['"', '\'', '(', ' ']);
    let keyword = before.rsplit(|c| !is_word(c)).next()?;
    let is_longer_name = text[at + module.len()..].starts_with('-');
    (matches!(keyword, "import" | "from" | "require" | "use") && !is_longer_name).then(|| before.len() - keyword.len())
}

/// The longest run of letters that every match of the regular expression holds, which may be empty.
fn needed_text(source: &str) -> &str {
    if source.match_indices("(?").any(|(at, _)| !source[at..].starts_with("(?:")) {
        return "";
    }
    let (mut longest, mut start, mut depth, mut in_class, mut escaped) = ("", 0, 0_usize, false, false);
    for (at, c) in source.char_indices().chain([(source.len(), ' ')]) {
        let was_escaped = std::mem::take(&mut escaped);
        if c.is_ascii_alphabetic() && !was_escaped && depth == 0 && !in_class {
            continue;
        }
        let is_optional = matches!(c, '?' | '*' | '{');
        let run = source.get(start..at.saturating_sub(usize::from(is_optional))).unwrap_or_default();
        longest = std::cmp::max_by_key(run, longest, |run| run.len());
        start = at + c.len_utf8();
        match c {
            // The digits of `\xAB` and its like would read as letters.
            'x' | 'u' | 'U' if was_escaped => return "",
            _ if was_escaped => {}
            '\\' => escaped = true,
            '[' if in_class => return "",
            '[' if source[start..].trim_start_matches('^').starts_with(']') => return "",
            '[' | ']' => in_class = c == '[',
            _ if in_class => {}
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '|' if depth == 0 => return "",
            _ => {}
        }
    }
    longest
}

impl fmt::Display for TextPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(text) => f.write_str(text),
            Self::Regex(source) => write!(f, "/{source}/"),
            Self::Import(module) => write!(f, "import {module}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_matches_whole_words_only() {
        let pattern = TextPattern::Literal("print(".to_owned());
        assert_eq!(pattern.find_in("blueprint(x); print(y)").unwrap(), [14]);
    }

    #[test]
    fn a_regex_is_tried_on_each_line() {
        let pattern = TextPattern::Regex(r"^\s*var\s".to_owned());
        assert_eq!(pattern.find_in("a var b\r\n  var c\r\nvar\n").unwrap(), [11]);
        assert_eq!(TextPattern::Regex("(?i)é$".to_owned()).find_in("é\né").unwrap(), [0, 3]);
    }

    #[test]
    fn the_needed_text_is_in_every_match() {
        for (source, needed) in [
            (r"\bimport\s+\*", "import"),
            ("colou?r", "colo"),
            ("a|bcd", ""),
            ("(?:long|x)ab[cdef]", "ab"),
            ("(?i)ab", ""),
        ] {
            assert_eq!(needed_text(source), needed, "{source}");
        }
    }
}
