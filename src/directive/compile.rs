//! From a Markdown text to its directives.

use std::collections::BTreeMap;

use super::grammar::{self, Lead, Miss, Reader, Understood};
use super::markdown::{self, Extent, Passage};
use super::tag::{self, Tag};
use crate::policy::Level;
use crate::policy::custom::{CustomRule, PathPattern, Target};
use crate::text::shortened;

/// A rule quotes its whole passage up to this many characters, and a longer one from its own sentence on.
const MOST_QUOTED: usize = 300;

/// A passage that is meant as a rule, with what became of it.
#[derive(Debug, Clone)]
pub struct Directive {
    pub line: usize,
    pub text: String,
    pub rules: Vec<CustomRule>,
    /// Why it, or a part of it, is not enforced.
    pub miss: Option<Miss>,
    pub is_tagged_itself: bool,
    /// For an untagged passage, the byte of the file at which a tag would go.
    pub end: usize,
}

/// Which passages to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Select {
    Tagged,
    /// Those that would be rules if they were tagged.
    Untagged,
}

pub fn directives(markdown: &str, select: Select) -> Vec<Directive> {
    if select == Select::Tagged && !tag::is_in(markdown.as_bytes()) {
        return Vec::new();
    }
    let mut document = markdown::parse(markdown, if select == Select::Tagged { Extent::Tagged } else { Extent::Whole });
    let scope = front_matter_paths(&document.front_matter);
    let is_selected = |passage: &Passage| passage.tag.is_some() == (select == Select::Tagged);
    attach_exceptions(&mut document.passages);
    let passages = &document.passages;
    let mut has_items = vec![false; passages.len()];
    passages.iter().filter_map(|passage| passage.lead).for_each(|lead| has_items[lead] = true);

    let (mut reader, mut leads, mut read) = (Reader::default(), BTreeMap::new(), Vec::new());
    for (index, passage) in passages.iter().enumerate() {
        if passage.is_heading {
            reader.start_section(&passage.text);
        }
        // A heading under a tag names its section, and one with a tag may be a rule as well.
        if !is_selected(passage) || passage.text.is_empty() || passage.is_heading && !passage.is_tagged_itself {
            continue;
        }
        let lead = passage.lead.and_then(|at| leads.entry(at).or_insert_with(|| lead_at(passages, at)).as_ref());
        // "Never commit" above a list of files is half a sentence.
        let colon = if has_items[index] && !passage.text.ends_with([':', '.']) { ":" } else { "" };
        reader.read(&[&passage.text, colon].concat(), lead, passage.is_tagged_itself || select == Select::Untagged);
        read.push(index);
    }

    let mut found = Vec::new();
    for (index, understood) in read.into_iter().zip(reader.finish()) {
        let passage = &passages[index];
        let lead = passage.lead.filter(|_| understood.continues_lead).and_then(|at| leads[&at].as_ref());
        let lead = lead.map(|lead| lead.quoted.as_str());
        let directive = directive(passage, lead, &understood, &scope);
        let has_section = passage.is_heading && passages.get(index + 1).is_some() && !understood.sounds_like_rule;
        let is_structure =
            has_items[index] || has_section || passage.text.starts_with('@') && !passage.text.contains(' ');
        if !directive.rules.is_empty() || select == Select::Tagged && !is_structure {
            found.push(directive);
        }
    }
    found
}

fn lead_at(passages: &[Passage], index: usize) -> Option<Lead> {
    let lead = |passage: &Passage, outer: Option<&Lead>| Lead::new(&passage.text, passage.is_heading, outer);
    let outer = passages[index].lead.and_then(|at| lead(&passages[at], None));
    lead(&passages[index], outer.as_ref())
}

fn directive(passage: &Passage, lead: Option<&str>, understood: &Understood, scope: &[PathPattern]) -> Directive {
    let one_line = |text: &str| text.replace('\n', " ");
    let text = match lead {
        Some(lead) => one_line(&format!("{}: {}", shortened(lead, MOST_QUOTED), passage.text)),
        None => one_line(&passage.text),
    };
    let mut directive = Directive {
        line: passage.line,
        text,
        rules: Vec::new(),
        miss: None,
        is_tagged_itself: passage.is_tagged_itself,
        end: passage.end,
    };
    let level = match &passage.tag {
        Some(Tag::Level(level)) => *level,
        Some(Tag::Unknown(word)) => {
            return Directive { miss: Some(Miss::Level(word.clone())), is_tagged_itself: true, ..directive };
        }
        None => Level::Deny,
    };
    for (start, most, mut target, after) in understood.rules() {
        let from = if directive.text.len() > MOST_QUOTED { start } else { 0 };
        let message = shortened(directive.text.get(from..).unwrap_or(&directive.text), MOST_QUOTED).into_owned();
        narrow(&mut target, scope);
        directive.rules.push(CustomRule::new(message, level.min(most), target, after));
    }
    // Beside a rule, only a part that names something is worth a word.
    directive.miss =
        understood.misses.iter().find(|miss| directive.rules.is_empty() || !matches!(miss, Miss::Action(_))).cloned();
    directive
}

/// Makes a bullet such as "Exception: `a`" part of the passage that it is an exception to.
fn attach_exceptions(passages: &mut [Passage]) {
    for index in (1..passages.len()).rev() {
        let [before, passage] = [&passages[index - 1], &passages[index]];
        if passage.tag.is_some() && !passage.is_heading && !before.is_heading && grammar::is_exception(&passage.text) {
            let parent =
                passages[index].lead.filter(|lead| !passages[*lead].is_heading && !passages[*lead].text.ends_with(':'));
            let text = std::mem::take(&mut passages[index].text);
            let rule = &mut passages[parent.unwrap_or(index - 1)].text;
            rule.extend([if rule.ends_with('.') { " " } else { ". " }, &text]);
        }
    }
}

/// The `paths:` of a file in `.claude/rules/`, which Claude Code loads only for those files.
fn front_matter_paths(yaml: &str) -> Vec<PathPattern> {
    let mut lines = yaml.lines().skip_while(|line| !line.starts_with("paths:"));
    let inline = lines.next().map_or("", |line| line["paths:".len()..].trim().trim_matches(['[', ']']));
    let listed = lines.map_while(|line| line.trim().strip_prefix("- "));
    let mut depth = 0_i32;
    let inline = inline.split(move |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    });
    let globs = inline.chain(listed).map(|glob| glob.trim().trim_matches(['"', '\''])).filter(|glob| !glob.is_empty());
    globs.flat_map(PathPattern::alternatives).collect()
}

/// Holds a rule about any file, or any file of a kind, to the files that its own file is for.
fn narrow(target: &mut Target, scope: &[PathPattern]) {
    let (Target::Files { paths, .. } | Target::Content { paths, .. }) = target else { return };
    let is_general = paths.any.iter().all(|path| path.as_str() == "./" || path.as_str().starts_with("*."));
    if is_general && paths.within.is_empty() {
        paths.within = scope.to_vec();
    }
}
