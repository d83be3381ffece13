//! The text that findings point into.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{Code, Finding, Standing};
use crate::audit::{Document, Parsed, Side, Spot, Weakening};
use crate::text;

/// An excerpt holds at most this many lines, and this many bytes each of what matters and of its two sides.
const MOST_LINES: usize = 8;
const MOST_BYTES: usize = 400;

/// A few lines of a file, safe to print.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Excerpt {
    pub path: PathBuf,
    /// Which version of the file it is from.
    pub side: Side,
    pub line: usize,
    pub text: String,
    /// The bytes of `text` that matter.
    pub marked: Range<usize>,
}

/// One version of a file, with its secrets masked.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
    line_starts: Vec<usize>,
    document: Option<Document>,
}

impl Source {
    /// A policy or Markdown file.
    pub fn plain(path: &Path, text: &str) -> Self {
        let text = text::without_bom(text).to_owned();
        let line_starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
        Self { path: path.to_owned(), line_starts: line_starts.collect(), text, document: None }
    }

    /// The policy or Markdown file at `path`. Nothing is shown of one that cannot be read.
    pub fn read(path: &Path) -> Self {
        Self::plain(path, &text::read(path).unwrap_or_default().unwrap_or_default())
    }

    /// A settings file. Nothing is shown of one that does not parse, since its secrets cannot be found.
    pub fn settings(path: &Path, parsed: &Parsed) -> Self {
        let masked = parsed.as_ref().map(Document::masked).unwrap_or_default();
        match Document::parse(masked.as_bytes()) {
            Ok(document) => Self { document: Some(document), ..Self::plain(path, &masked) },
            Err(_) => Self::plain(path, ""),
        }
    }

    /// `finding`, placed at `spot` in this file as it is now.
    pub fn place(&self, finding: Finding, spot: &Spot) -> Finding {
        Finding { line: self.line_of(spot), excerpt: self.excerpt(spot, Side::After), ..finding }
    }

    fn span(&self, spot: &Spot) -> Option<Range<usize>> {
        match spot {
            Spot::Pointer(pointer) => Some(self.document.as_ref()?.span(pointer)),
            Spot::Span(span) => self.text.get(span.clone()).map(|_| span.clone()),
            Spot::Line(line) => {
                let start = *self.line_starts.get(line.checked_sub(1)?)?;
                let whole = self.text[start..].lines().next()?.trim_end();
                Some(start + whole.len() - whole.trim_start().len()..start + whole.len())
            }
        }
    }

    fn line_of(&self, spot: &Spot) -> usize {
        match spot {
            Spot::Line(line) => *line,
            Spot::Pointer(_) | Spot::Span(_) => {
                self.span(spot).map_or(1, |span| self.line_starts.partition_point(|&start| start <= span.start))
            }
        }
    }

    fn excerpt(&self, spot: &Spot, side: Side) -> Option<Excerpt> {
        let Range { start, end } = self.span(spot).filter(|span| !span.is_empty())?;
        let line = self.line_of(spot);
        let cut = self.line_starts.get(line + MOST_LINES - 1).map_or(end, |next| next - 1);
        let end = self.text.floor_char_boundary(end.min(cut).min(start + MOST_BYTES));
        let from = self.line_starts[line - 1].max(self.text.ceil_char_boundary(start.saturating_sub(MOST_BYTES)));
        let after = self.text[end..self.text.floor_char_boundary(end + MOST_BYTES)].lines().next();
        let shown = |part: &str| part.lines().map(text::printable).collect::<Vec<_>>().join("\n");
        let [lead, marked, rest] = [&self.text[from..start], &self.text[start..end], after.unwrap_or("")].map(shown);
        let span = lead.len()..lead.len() + marked.len();
        Some(Excerpt { path: self.path.clone(), side, line, text: lead + &marked + &rest, marked: span })
    }
}

/// `weakening` as a finding in the file that changed from `before` to `after`.
pub fn finding(weakening: Weakening, before: &Source, after: &Source) -> Finding {
    let Weakening { kind, message, witness, side, spot } = weakening;
    let (source, line) = match (side, &spot) {
        (Side::After, _) => (after, after.line_of(&spot)),
        // The entry is gone, and its position means nothing now: its list is the nearest place.
        (Side::Before, Spot::Pointer(pointer)) => {
            let keys = pointer.split('/').take_while(|key| key.parse::<usize>().is_err());
            (before, after.line_of(&Spot::Pointer(keys.collect::<Vec<_>>().join("/"))))
        }
        (Side::Before, Spot::Span(_) | Spot::Line(_)) => {
            (before, before.line_of(&spot).min(after.line_starts.len() - 1).max(1))
        }
    };
    Finding {
        code: Code::Weakened(kind),
        standing: Standing::Error,
        message,
        witness,
        file: after.path.clone(),
        line,
        excerpt: source.excerpt(&spot, side),
        repair: None,
        if_intended: None,
    }
}
