//! Shell source with everything quoted or expanded cut out, which is all that the parser is shown.
//!
//! The parser knows the grammar, but it can lose its place inside words and heredocs and still report a clean parse.
//! It is also slow on long text. So each such stretch is one [`STAND_IN`] to it, and we read the stretch ourselves.

use std::ops::Range;

use crate::limits::Limit;

/// A character that is part of a word, but not of a name.
const STAND_IN: &str = "%";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// This quote or bracket is not closed.
    Open(&'static str),
    TooDeep,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heredoc {
    /// Where its delimiter stands in the source.
    pub at: usize,
    pub body: Range<usize>,
    pub expands: bool,
    pub strips_tabs: bool,
}

#[derive(Debug, Default)]
pub struct Outline {
    /// The outline, in which a heredoc is an input redirection.
    pub text: String,
    pub heredocs: Vec<Heredoc>,
    /// Why the outline stops short of the source's end.
    pub fault: Option<Fault>,
    /// Offsets in `text` and in the source, from which on the two run alike.
    anchors: Vec<(usize, usize)>,
}

impl Outline {
    pub fn of(source: &str, depth: usize) -> Self {
        let mut scanner = Scanner::new(source, 0, depth);
        scanner.outline.fault = scanner.commands(false).err();
        scanner.outline
    }

    /// The offset in the source that `offset` in the outline stands for.
    pub fn in_source(&self, offset: usize) -> usize {
        let before = self.anchors.partition_point(|(anchor, _)| *anchor <= offset);
        self.anchors[..before].last().map_or(offset, |(anchor, source)| source + offset - anchor)
    }
}

/// The length of the `$(…)`, `<(…)` or `>(…)` that `text` starts with.
pub fn substitution_length(text: &str, depth: usize) -> Result<usize, Fault> {
    let mut scanner = Scanner::new(text, 2, depth);
    scanner.commands(true).map(|()| scanner.at)
}

/// The sum in `text` if it starts with `((…))`. With `((a) && (b))` the parentheses are subshells instead.
pub fn arithmetic(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("((")?;
    let mut depth = 0;
    let end = inside.bytes().position(|byte| {
        depth += i64::from(byte == b'(') - i64::from(byte == b')');
        depth < 0
    })?;
    inside[end..].starts_with("))").then(|| &inside[..end])
}

fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>')
}

struct Scanner<'a> {
    source: &'a str,
    at: usize,
    depth: usize,
    outline: Outline,
    /// The delimiters of the heredocs whose bodies start at the next line.
    pending: Vec<String>,
}

impl<'a> Scanner<'a> {
    fn new(source: &'a str, at: usize, depth: usize) -> Self {
        Self { source, at, depth, outline: Outline::default(), pending: Vec::new() }
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn peek(&self, ahead: usize) -> Option<u8> {
        self.source.as_bytes().get(self.at + ahead).copied()
    }

    fn keep(&mut self, length: usize) {
        self.outline.text.push_str(&self.rest()[..length]);
        self.at += length;
    }

    /// Puts `text` in the outline for all that was passed over since it was last added to.
    fn stand_in(&mut self, text: &str) {
        self.outline.text.push_str(text);
        self.outline.anchors.push((self.outline.text.len(), self.at));
    }

    fn replace(&mut self, length: usize, text: &str) {
        self.at += length;
        self.stand_in(text);
    }

    /// Scans to the end, or if `is_nested`, over the `)` that closes a substitution.
    fn commands(&mut self, is_nested: bool) -> Result<(), Fault> {
        Limit::Nesting.admit(self.depth).map_err(|_| Fault::TooDeep)?;
        // The parentheses that are open, and how many were at each open `case`, whose patterns end with one.
        let (mut open, mut cases) = (0, Vec::new());
        let mut last = "";
        while let Some(byte) = self.peek(0) {
            let start = self.at;
            match (byte, self.peek(1)) {
                (b'\\', Some(b'\n')) => self.replace(2, " "),
                (b'#', _) => self.replace(self.rest().find('\n').unwrap_or(self.rest().len()), " "),
                (b'\n', _) => self.line_end(is_nested),
                (b'<', Some(b'<')) if self.peek(2) == Some(b'<') => self.keep(3),
                (b'<', Some(b'<')) => self.heredoc()?,
                (b'(', Some(b'(')) if let Some(sum) = arithmetic(self.rest()) => {
                    self.replace(sum.len() + "(())".len(), if last == "for" { "((;;))" } else { "((1))" });
                }
                (b'(', next) => {
                    open += 1;
                    Limit::Nesting.admit(self.depth + open).map_err(|_| Fault::TooDeep)?;
                    self.replace(1, if next == Some(b'(') { "( " } else { "(" });
                }
                (b')', _) if cases.last() == Some(&open) => self.keep(1),
                (b')', _) if open == 0 && is_nested => {
                    self.at += 1;
                    return Ok(());
                }
                (b')', next) => {
                    open = open.saturating_sub(1);
                    self.replace(1, if next == Some(b')') { ") " } else { ")" });
                }
                (b'<' | b'>', Some(b'(')) => self.word()?,
                (b' ' | b'\t' | b';' | b'&' | b'|' | b'<' | b'>', _) => self.keep(1),
                (_, _) => self.word()?,
            }
            let token = &self.source[start..self.at];
            let starts_command =
                matches!(last, "" | ";" | "&" | "|" | "(" | ")" | "{" | "!" | "do" | "then" | "else" | "if")
                    || last.starts_with('\n');
            match token {
                "case" if starts_command => cases.push(open),
                "esac" if starts_command || last == "in" => drop(cases.pop()),
                _ => {}
            }
            last = if matches!(token, " " | "\t" | "\\\n") { last } else { token };
        }
        if is_nested { Err(Fault::Open("$(")) } else { Ok(()) }
    }

    fn word(&mut self) -> Result<(), Fault> {
        let (start, mut in_index) = (self.at, false);
        while let Some(byte) = self.peek(0) {
            in_index = byte == b'[' && self.at > start || in_index && byte != b']';
            // In `a[1<<2]` it is a shift that opens no heredoc.
            if in_index && self.rest().starts_with("<<") {
                self.replace(2, STAND_IN);
                continue;
            }
            let stands_alone = self.at == start && self.peek(1).is_none_or(ends_word);
            let is_process = matches!(byte, b'<' | b'>') && self.peek(1) == Some(b'(');
            let is_blank_next = byte == b'\\' && self.peek(1) == Some(b'\n') && self.peek(2).is_none_or(ends_word);
            if ends_word(byte) && !is_process || is_blank_next {
                break;
            } else if byte.is_ascii_graphic() && !b"\\'\"`$<>{}#".contains(&byte)
                || stands_alone && b"{}".contains(&byte)
            {
                self.keep(1);
            } else {
                self.pass_over(false)?;
                self.stand_in(STAND_IN);
            }
        }
        Ok(())
    }

    /// Moves over one character, escape, quoted string or expansion.
    fn pass_over(&mut self, is_quoted: bool) -> Result<(), Fault> {
        let rest = self.rest();
        match rest.as_bytes() {
            [b'\\', _, ..] => self.at += 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
            [b'\'', ..] if !is_quoted => self.at += 2 + rest[1..].find('\'').ok_or(Fault::Open("'"))?,
            [b'$', b'\'', ..] if !is_quoted => self.pass_escaped(2, b'\'', "$'")?,
            [b'`', ..] => self.pass_escaped(1, b'`', "`")?,
            [b'"', ..] => self.pass_enclosed(1, b'"', true)?,
            [b'$', b'{', ..] => self.pass_enclosed(2, b'}', is_quoted)?,
            [b'$', b'$', ..] => self.at += 2,
            [b'$', b'(', ..] if let Some(sum) = arithmetic(&rest[1..]) => self.at += sum.len() + "$(())".len(),
            [b'$', b'(', ..] => self.at += substitution_length(rest, self.depth + 1)?,
            [b'<' | b'>', b'(', ..] if !is_quoted => self.at += substitution_length(rest, self.depth + 1)?,
            _ => self.at += rest.chars().next().map_or(0, char::len_utf8),
        }
        Ok(())
    }

    /// Moves over text in which only a backslash is special.
    fn pass_escaped(&mut self, opening: usize, end: u8, name: &'static str) -> Result<(), Fault> {
        let mut is_escaped = false;
        let length = self.rest()[opening..].bytes().position(|byte| {
            let is_end = byte == end && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            is_end
        });
        self.at += opening + length.ok_or(Fault::Open(name))? + 1;
        Ok(())
    }

    /// Moves over text in which expansions nest.
    fn pass_enclosed(&mut self, opening: usize, end: u8, is_quoted: bool) -> Result<(), Fault> {
        self.depth += 1;
        Limit::Nesting.admit(self.depth).map_err(|_| Fault::TooDeep)?;
        self.at += opening;
        loop {
            let special = self.rest().bytes().position(|byte| byte == end || b"\\'\"`$".contains(&byte));
            self.at += special.ok_or(Fault::Open(if end == b'"' { "\"" } else { "${" }))?;
            if self.peek(0) == Some(end) {
                self.at += 1;
                self.depth -= 1;
                return Ok(());
            }
            self.pass_over(is_quoted)?;
        }
    }

    fn heredoc(&mut self) -> Result<(), Fault> {
        let strips_tabs = self.peek(2) == Some(b'-');
        let operator = 2 + usize::from(strips_tabs);
        self.replace(self.rest().len() - self.rest()[operator..].trim_start_matches([' ', '\t']).len(), "<");
        let at = self.at;
        self.word()?;
        let written = &self.source[at..self.at];
        let delimiter = written.replace(['\'', '"', '\\'], "");
        self.outline.heredocs.push(Heredoc { at, body: at..at, expands: delimiter == written, strips_tabs });
        self.pending.push(delimiter);
        Ok(())
    }

    /// Moves over a line break and the bodies of the line's heredocs.
    fn line_end(&mut self, is_nested: bool) {
        self.at += 1;
        let first = self.outline.heredocs.len() - self.pending.len();
        for (heredoc, delimiter) in self.outline.heredocs[first..].iter_mut().zip(self.pending.drain(..)) {
            let rest = &self.source[self.at..];
            let ends_at = |found: usize| {
                let before = if heredoc.strips_tabs { rest[..found].trim_end_matches('\t') } else { &rest[..found] };
                let after = rest.get(found + delimiter.len()..)?;
                let is_whole_line = after.is_empty() || after.starts_with('\n') || is_nested && after.starts_with(')');
                let length = found + delimiter.len() + usize::from(after.starts_with('\n'));
                (is_whole_line && (before.is_empty() || before.ends_with('\n'))).then_some((before.len(), length))
            };
            let mut places =
                memchr::memmem::find_iter(rest.as_bytes(), &delimiter).filter(|found| rest.is_char_boundary(*found));
            let (body, length) = places.find_map(ends_at).unwrap_or((rest.len(), rest.len()));
            heredoc.body = self.at..self.at + body;
            self.at += length;
        }
        self.stand_in("\n");
    }
}
