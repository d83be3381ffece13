//! A Markdown file as passages: its headings, paragraphs, bullets and table rows.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, TagEnd};

use super::tag::{self, Tag};
use super::{excerpt, table};
use crate::text::without_bom;

/// The most words of a line, such as "Protected files", that heads a list without a colon.
const MOST_LABEL_WORDS: usize = 5;

#[derive(Debug)]
pub struct Passage {
    pub line: usize,
    /// Plain text without its tag, in which code spans stand in backticks.
    pub text: String,
    /// The nearest tag.
    pub tag: Option<Tag>,
    pub is_tagged_itself: bool,
    pub is_heading: bool,
    /// The passage that its list hangs from.
    pub lead: Option<usize>,
    /// The byte of the file at which a tag would go.
    pub end: usize,
}

#[derive(Debug, Default)]
pub struct Document {
    pub passages: Vec<Passage>,
    /// The YAML at the top of the file.
    pub front_matter: String,
}

/// What the passages of a list or a bullet take over from what is around them.
#[derive(Debug, Clone, Default)]
struct Inherited {
    tag: Option<Tag>,
    lead: Option<usize>,
}

#[derive(Default)]
struct Builder<'a> {
    source: &'a str,
    document: Document,
    text: String,
    span: Option<Range<usize>>,
    /// The last place whose line is known.
    counted: (usize, usize),
    sections: Vec<(HeadingLevel, Inherited)>,
    /// The open lists, bullets and tables, innermost last.
    containers: Vec<Inherited>,
    /// The paragraph just before, if a list would hang from it.
    lead_in: Option<Inherited>,
    headers: Vec<String>,
    cells: Vec<String>,
    /// How many open elements hide their text: code blocks and struck-out words.
    hidden: usize,
}

/// How much of a text to parse.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// At least all that is tagged. The passages' lines are right, but not their `end`.
    Tagged,
}

pub fn parse(source: &str, extent: Extent) -> Document {
    let source = without_wrapper_tags(source);
    let (front_matter, body) = front_matter(without_bom(&source));
    let start = source.len() - body.len();
    let text = match extent {
        Extent::Whole => Cow::Borrowed(&*source),
        Extent::Tagged => Cow::Owned([&source[..start], &excerpt::tagged_sections(body)].concat()),
    };
    let mut builder = Builder { source: &text, ..Builder::default() };
    front_matter.clone_into(&mut builder.document.front_matter);
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    for (event, range) in Parser::new_ext(&text[start..], options).into_offset_iter() {
        builder.event(event, start + range.start..start + range.end);
    }
    builder.document
}

/// Splits off the YAML between two `---` lines at the top.
fn front_matter(text: &str) -> (&str, &str) {
    let opened = text.strip_prefix("---").filter(|rest| {
        rest.lines().nth(1).is_some_and(|line| line.split_once(':').is_some_and(|(key, _)| !key.contains(' ')))
    });
    opened.and_then(|rest| rest.split_once("\n---")).unwrap_or(("", text))
}

/// Blanks lines such as `<important>`, which would make HTML of the Markdown that they wrap. Offsets stay.
fn without_wrapper_tags(source: &str) -> Cow<'_, str> {
    let is_wrapper = |line: &str| {
        let name =
            line.trim_start_matches('\u{feff}').trim_end().strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        name.map(|name| name.trim_start_matches('/')).is_some_and(|name| {
            name.starts_with(char::is_alphabetic)
                && !["pre", "code", "script", "style", "http"].iter().any(|raw| name.starts_with(raw))
                && !name.contains(['@', '`'])
                && !name.contains("--")
        })
    };
    if !source.starts_with('<') && memchr::memmem::find(source.as_bytes(), b"\n<").is_none() {
        return source.into();
    }
    let blank = |line: &str| line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect::<String>();
    source
        .split_inclusive('\n')
        .map(|line| if is_wrapper(line) { Cow::Owned(blank(line)) } else { line.into() })
        .collect::<String>()
        .into()
}

impl Builder<'_> {
    fn event(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(block) => self.open(block.to_end(), range),
            Event::End(block) => self.close(block, range),
            Event::Text(text) => self.add(&text, range),
            Event::Code(code) => self.add(&["`", &code.replace('`', "'"), "`"].concat(), range),
            Event::InlineHtml(html) if html.starts_with("<!--") || html.starts_with("</") => {}
            Event::InlineHtml(html) if matches!(&*html, "<b>" | "<strong>" | "<em>" | "<i>" | "<u>") => {}
            Event::InlineHtml(html) => self.add(if html.starts_with("<br") { "\n" } else { &html }, range),
            Event::SoftBreak | Event::HardBreak => self.add("\n", range),
            Event::Html(_)
            | Event::Rule
            | Event::TaskListMarker(_)
            | Event::FootnoteReference(_)
            | Event::InlineMath(_)
            | Event::DisplayMath(_) => {}
        }
    }

    fn add(&mut self, text: &str, range: Range<usize>) {
        if self.hidden == 0 {
            self.text.push_str(text);
            self.span = Some(self.span.as_ref().map_or(range.start, |span| span.start)..range.end);
        }
    }

    /// In `__init__.py` and `src/**/*.js`, what looks like emphasis is part of a name.
    fn emphasis_mark(&mut self, block: TagEnd, range: &Range<usize>) {
        let (before, after) = (&self.source[..range.start], &self.source[range.end..]);
        let is_extension = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_lowercase));
        let is_folder = self.source[range.clone()].starts_with("__") && self.source[range.clone()].ends_with("cache__");
        if before.ends_with('/') || after.starts_with('/') || is_extension || is_folder {
            let width = if block == TagEnd::Strong { 2 } else { 1 };
            self.text.push_str(&self.source[range.start..range.start + width]);
        }
    }

    fn open(&mut self, block: TagEnd, range: Range<usize>) {
        match block {
            TagEnd::Emphasis | TagEnd::Strong => self.emphasis_mark(block, &range),
            TagEnd::Strikethrough | TagEnd::Image => self.hidden += 1,
            TagEnd::CodeBlock => {
                self.end_prose();
                self.lead_in = None;
                self.hidden += 1;
            }
            TagEnd::List(_) | TagEnd::Table => {
                self.end_prose();
                let inherited = self.lead_in.take().unwrap_or_else(|| self.around());
                self.containers.push(inherited);
            }
            TagEnd::Item => self.containers.push(self.around()),
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::BlockQuote(_) | TagEnd::HtmlBlock => self.end_prose(),
            TagEnd::TableHead
            | TagEnd::TableRow
            | TagEnd::TableCell
            | TagEnd::Link
            | TagEnd::Superscript
            | TagEnd::Subscript
            | TagEnd::FootnoteDefinition
            | TagEnd::DefinitionList
            | TagEnd::DefinitionListTitle
            | TagEnd::DefinitionListDefinition
            | TagEnd::MetadataBlock(_) => {}
        }
    }

    fn close(&mut self, block: TagEnd, range: Range<usize>) {
        match block {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link => {
                if block != TagEnd::Link {
                    self.emphasis_mark(block, &range);
                }
                self.add("", range);
            }
            TagEnd::Strikethrough | TagEnd::Image | TagEnd::CodeBlock => self.hidden -= 1,
            TagEnd::Paragraph => self.end_prose(),
            TagEnd::Heading(level) => self.end_heading(level),
            TagEnd::Item | TagEnd::List(_) | TagEnd::Table => {
                self.end_prose();
                self.containers.pop();
                self.lead_in = None;
            }
            TagEnd::TableCell => self.cells.push(std::mem::take(&mut self.text)),
            TagEnd::TableHead => self.end_table_head(),
            TagEnd::TableRow => {
                self.text = table::sentence(&self.headers, &std::mem::take(&mut self.cells));
                self.push_passage(&self.around(), false);
            }
            TagEnd::BlockQuote(_)
            | TagEnd::HtmlBlock
            | TagEnd::Superscript
            | TagEnd::Subscript
            | TagEnd::FootnoteDefinition
            | TagEnd::DefinitionList
            | TagEnd::DefinitionListTitle
            | TagEnd::DefinitionListDefinition
            | TagEnd::MetadataBlock(_) => {}
        }
    }

    fn around(&self) -> Inherited {
        self.containers.last().or(self.sections.last().map(|(_, section)| section)).cloned().unwrap_or_default()
    }

    fn end_heading(&mut self, level: HeadingLevel) {
        self.sections.retain(|(open, _)| *open < level);
        self.lead_in = None;
        let around = Inherited { lead: None, ..self.around() };
        let section = self.push_passage(&around, true).unwrap_or(around);
        self.sections.push((level, section));
    }

    fn end_table_head(&mut self) {
        self.span = None;
        self.headers = std::mem::take(&mut self.cells);
        for header in &mut self.headers {
            let (text, tag) = untagged(header);
            *header = text;
            if let (Some(table), Some(tag)) = (self.containers.last_mut(), tag) {
                table.tag = Some(tag);
            }
        }
    }

    fn end_prose(&mut self) {
        let is_bold = self.span.as_ref().is_some_and(|span| self.source[..span.start].ends_with("**"));
        let mut around = self.around();
        let is_in_list = !self.containers.is_empty();
        // A paragraph is the rest of its heading's sentence only if it is a row of names.
        around.lead = around.lead.filter(|_| is_in_list || self.text.starts_with('`'));
        let Some(own) = self.push_passage(&around, false) else { return };
        if let Some(item) = self.containers.last_mut() {
            *item = own;
            return;
        }
        let text = self.document.passages.last().map_or("", |passage| &passage.text);
        let is_short = text.split(' ').count() <= MOST_LABEL_WORDS && !text.ends_with('.');
        let introduces = text.is_empty()
            || text.ends_with([':', '…'])
            || text.ends_with("...")
            || text.ends_with(" below.")
            || is_short && is_bold;
        self.lead_in = match (introduces, is_short) {
            (true, _) if text.is_empty() => Some(Inherited { tag: own.tag, ..self.around() }),
            (true, _) => Some(own),
            (false, true) => Some(Inherited { tag: around.tag, lead: own.lead }),
            (false, false) => None,
        };
    }

    /// Makes passages of the text so far, and gives what a list under it would take over.
    fn push_passage(&mut self, around: &Inherited, is_heading: bool) -> Option<Inherited> {
        let (text, span) = (std::mem::take(&mut self.text), self.span.take()?);
        let newlines = |text: &[u8]| memchr::memchr_iter(b'\n', text).count();
        self.counted = (span.start, self.counted.1 + newlines(&self.source.as_bytes()[self.counted.0..span.start]));
        let mut line = self.counted.1 + 1;
        for piece in pieces(&text) {
            let (text, own) = untagged(piece);
            let (is_tagged_itself, tag) = (own.is_some(), own.or_else(|| around.tag.clone()));
            self.document.passages.push(Passage {
                line,
                text,
                tag,
                is_tagged_itself,
                is_heading,
                lead: around.lead,
                end: span.end,
            });
            line += newlines(piece.as_bytes());
        }
        let passages = &self.document.passages;
        Some(Inherited { tag: passages.last()?.tag.clone(), lead: Some(passages.len() - 1) })
    }
}

/// A paragraph whose lines have a tag each is so many passages.
fn pieces(text: &str) -> Vec<&str> {
    let tags = tag::find(text);
    let leads = tags.first().is_some_and(|(range, _)| range.start == 0);
    let between = tags.windows(2).filter_map(|pair| {
        let gap = &text[pair[0].0.end..pair[1].0.start];
        Some(pair[0].0.end + if leads { gap.rfind('\n') } else { gap.find('\n') }? + 1)
    });
    let cuts: Vec<usize> = [0].into_iter().chain(between).chain([text.len()]).collect();
    cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).collect()
}

/// `text` with straight quotes and no tags, and the last of its tags.
fn untagged(text: &str) -> (String, Option<Tag>) {
    let (mut plain, mut from, mut last) = (String::with_capacity(text.len()), 0, None);
    for (range, tag) in tag::find(text) {
        plain.push_str(text[from..range.start].trim_end_matches([' ', '\t', '-', '—']));
        (from, last) = (range.end, Some(tag));
    }
    plain.push_str(&text[from..]);
    if !plain.is_ascii() {
        let straight = |c| match c {
            '‘' | '’' | 'ʼ' | '´' => Some('\''),
            '“' | '”' => Some('"'),
            '\u{a0}' | '\u{202f}' => Some(' '),
            '\u{2010}' | '\u{2011}' => Some('-'),
            '\u{200b}' | '\u{feff}' | '\u{fe0f}' => None,
            c => Some(c),
        };
        plain = plain.chars().filter_map(straight).collect();
    }
    let trimmed = if last.is_some() { plain.trim_start_matches([':', '—', ' ']) } else { &plain }.trim();
    (if trimmed.len() == plain.len() { plain } else { trimmed.to_owned() }, last)
}
