//! Cuts a Markdown text down to the sections that a tag can reach, since parsing the rest would only cost time.
//!
//! It follows plain `#` headings and plain fences. From the first line that is not plain, it keeps everything.

use super::tag;

/// The text between two `#` headings.
#[derive(Default)]
struct Section {
    start: usize,
    /// Where its heading ends.
    body: usize,
    /// Whether it holds something that tagged passages depend on: a link's target, or a tagged heading above it.
    is_needed: bool,
    /// Whether it holds a heading of another form, which might have a tag for the sections that follow.
    has_other_heading: bool,
}

/// The opening line of a code block.
#[derive(Clone, Copy)]
struct Fence<'a> {
    indent: usize,
    marks: &'a [u8],
}

struct Cutter<'a> {
    markdown: &'a str,
    kept: String,
    section: Section,
    fence: Option<Fence<'a>>,
    /// The level of the outermost tagged heading that is still open.
    tagged_level: Option<usize>,
    follows_kept: bool,
}

/// `markdown` with empty lines in place of the sections that no tag is in or above.
pub fn tagged_sections(markdown: &str) -> String {
    let mut cutter = Cutter {
        markdown,
        kept: String::new(),
        section: Section::default(),
        fence: None,
        tagged_level: None,
        follows_kept: false,
    };
    if cutter.cut().is_none() {
        cutter.kept.push_str(&markdown[cutter.section.start..]);
    }
    cutter.kept.truncate(cutter.kept.trim_ascii_end().len());
    cutter.kept
}

impl<'a> Cutter<'a> {
    /// Gives `None` where it can no longer be sure of the structure.
    fn cut(&mut self) -> Option<()> {
        let bytes = self.markdown.as_bytes();
        // A carriage return alone ends a line too.
        memchr::memchr_iter(b'\r', bytes).all(|at| bytes.get(at + 1) == Some(&b'\n')).then_some(())?;
        let (mut start, mut follows_text) = (0, false);
        for end in memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]) {
            let line = &bytes[start..end];
            let text = line.trim_ascii_start();
            let indent = line.len() - text.len();
            match (self.fence, text) {
                (_, []) => {}
                (Some(fence), _) => self.in_fence(fence, indent, text)?,
                (None, [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..]) => self.open_fence(indent, text)?,
                (None, [b'<', ..]) => return None,
                (None, [b'#', ..]) if indent == 0 => self.heading(start, line)?,
                (None, [b'[', ..]) => self.section.is_needed = true,
                (None, [b'=', ..] | [b'-', b'-', ..] | [b'-'] | [b'-', b'\r']) => {
                    self.section.has_other_heading |= follows_text;
                }
                (None, [b'#' | b'>', ..]) => self.section.has_other_heading = true,
                (None, _) => {}
            }
            (start, follows_text) = (end + 1, !text.is_empty());
        }
        self.end_section(bytes.len())
    }

    fn open_fence(&mut self, indent: usize, text: &'a [u8]) -> Option<()> {
        let (marks, info) = text.split_at(text.iter().take_while(|byte| **byte == text[0]).count());
        self.fence = Some(Fence { indent, marks });
        (!info.contains(&b'`')).then_some(())
    }

    fn in_fence(&mut self, fence: Fence, indent: usize, text: &[u8]) -> Option<()> {
        let closes = text.starts_with(fence.marks) && text.trim_ascii_end().iter().all(|byte| *byte == text[0]);
        if closes {
            self.fence = None;
        }
        // A line that is less indented may end the bullet that the block is in.
        (indent == fence.indent || indent > fence.indent && !closes).then_some(())
    }

    fn heading(&mut self, start: usize, line: &[u8]) -> Option<()> {
        let level = line.iter().take_while(|byte| **byte == b'#').count();
        if level > 6 || !matches!(line.get(level), None | Some(b' ' | b'\t' | b'\r')) {
            return Some(());
        }
        self.end_section(start)?;
        self.tagged_level =
            self.tagged_level.filter(|open| *open < level).or_else(|| tag::is_in(line).then_some(level));
        let is_needed = self.tagged_level.is_some();
        self.section = Section { start, body: start + line.len(), is_needed, has_other_heading: false };
        Some(())
    }

    fn end_section(&mut self, end: usize) -> Option<()> {
        let text = &self.markdown[self.section.start..end];
        let has_tag = tag::is_in(text.as_bytes());
        if has_tag && self.section.has_other_heading {
            return None;
        }
        let is_kept = has_tag || self.section.is_needed;
        if is_kept {
            self.kept.push_str(text);
        } else {
            // The heading after a kept section is what ends it.
            if self.follows_kept {
                self.kept.push_str(&self.markdown[self.section.start..self.section.body]);
            }
            self.kept.push_str(&"\n".repeat(memchr::memchr_iter(b'\n', text.as_bytes()).count()));
        }
        self.follows_kept = is_kept;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::markdown::{Extent, parse};
    use super::*;

    #[test]
    fn only_tagged_sections_are_kept_and_lines_stay_where_they_are() {
        let markdown = "# A\na\n```\n# b\n```\n## B @enforced\nc\n### C\nd\n## D\ne\n## E\nf\n";
        assert_eq!(tagged_sections(markdown), "\n\n\n\n\n## B @enforced\nc\n### C\nd\n## D");
    }

    #[test]
    fn the_tagged_passages_are_those_of_the_whole_text() {
        const LINES: &str = "# a|## a|### a|# b @enforced|## b @enforced(warn)|  # c @enforced|#d|text|text @enforced|- item|\
            - item @enforced|  - inner|Never:|```|```sh|````|  ```|    ```|~~~|- ```|> ```|> # e @enforced|<!--|-->|<div>|===|---|\
            [a]: b|[a] @enforced||||``` `a` ```|a\r|\t```";
        let lines: Vec<&str> = LINES.split('|').collect();
        let tagged = |markdown: &str, extent| -> Vec<_> {
            let passages = parse(markdown, extent).passages.into_iter();
            passages.filter_map(|passage| Some((passage.line, passage.text, passage.tag?))).collect()
        };
        for seed in 0..20_000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let markdown = (0..rng.usize(..12)).map(|_| lines[rng.usize(..lines.len())]).collect::<Vec<_>>().join("\n");
            assert_eq!(tagged(&markdown, Extent::Tagged), tagged(&markdown, Extent::Whole), "{markdown}");
        }
    }
}
