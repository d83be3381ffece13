//! Applying a patch to the text of a JSON file, leaving every other byte as it is.
//!
//! Removing what was added gives back the original text. Only the white space inside an empty object or array
//! cannot be told from the result, so it is handed to the caller as [`Blanks`].

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use json_patch::PatchOperation;
use json_patch::jsonptr::{Pointer, PointerBuf};
use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::Value;

use super::layout::{Layout, Placement};
use crate::text::without_bom;

/// The containers that were empty until we added to them, with the white space that they held.
pub type Blanks = BTreeMap<PointerBuf, String>;

/// The patch does not fit the text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the change at \"{0}\" does not fit the file")]
pub struct Misfit(pub PointerBuf);

/// `text`, which must be valid JSON, after `patch`.
///
/// The patch may add keys, append to arrays and remove, with the removals from one array in descending order.
pub fn apply(text: &str, patch: &[PatchOperation], blanks: &mut Blanks) -> Result<String, Misfit> {
    let mut body = without_bom(text).to_owned();
    let bom = &text[..text.len() - body.len()];
    let steps = patch.iter().filter_map(Step::of).collect::<Result<Vec<_>, _>>()?;
    // One parse serves a whole run of steps on one container, so that a long list costs no more than a short one.
    for run in steps.chunk_by(|a, b| a.parent == b.parent && a.added.is_some() == b.added.is_some()) {
        let parent = run[0].parent;
        let misfit = || Misfit(parent.to_buf());
        let parsed = jsonc_parser::parse_to_ast(&body, &CollectOptions::default(), &ParseOptions::default());
        let root = parsed.map_err(|_| misfit())?.value.ok_or_else(misfit)?;
        let container = Container::find(&body, &root, parent).ok_or_else(misfit)?;
        let splices = if run[0].added.is_some() {
            if container.members.is_empty() {
                blanks.insert(parent.to_buf(), body[container.inside.clone()].to_owned());
            }
            vec![container.append(&body, &Layout::of(&body, &root), run)]
        } else {
            container.remove(run, || blanks.remove(parent).unwrap_or_default()).ok_or_else(misfit)?
        };
        body = spliced(&body, splices);
    }
    Ok(bom.to_owned() + &body)
}

/// One addition to a container, or one removal from it.
struct Step<'a> {
    parent: &'a Pointer,
    name: String,
    added: Option<&'a Value>,
}

impl<'a> Step<'a> {
    fn of(operation: &'a PatchOperation) -> Option<Result<Self, Misfit>> {
        let misfit = || Misfit(operation.path().to_buf());
        let added = match operation {
            PatchOperation::Test(_) => return None,
            PatchOperation::Add(add) => Some(&add.value),
            PatchOperation::Remove(_) => None,
            PatchOperation::Replace(_) | PatchOperation::Move(_) | PatchOperation::Copy(_) => {
                return Some(Err(misfit()));
            }
        };
        let split = operation.path().split_back().ok_or_else(misfit);
        Some(split.map(|(parent, name)| Self { parent, name: name.decoded().into_owned(), added }))
    }
}

/// Text to put in place of a range.
type Splice = (Range<usize>, String);

/// An object or array in the text.
struct Container<'a> {
    /// What lies between its brackets.
    inside: Range<usize>,
    members: Vec<Range<usize>>,
    /// The key of each member, for an object.
    keys: Option<Vec<&'a str>>,
    /// Whether it, or its key, starts a line.
    starts_line: bool,
}

impl<'a> Container<'a> {
    fn find(text: &str, root: &'a Node<'a>, pointer: &Pointer) -> Option<Self> {
        let (mut node, mut starts_line) = (root, true);
        for token in pointer.tokens() {
            let name = token.decoded();
            let (start, child) = match node.as_object() {
                Some(object) => object.get(&name).map(|property| (property.start(), &property.value))?,
                None => node.as_array()?.elements.get(name.parse::<usize>().ok()?).map(|item| (item.start(), item))?,
            };
            (node, starts_line) = (child, gap_before(text, start).contains('\n'));
        }
        let (members, keys) = match node.as_object() {
            Some(object) => (
                object.properties.iter().map(span).collect(),
                Some(object.properties.iter().map(|property| property.name.as_str()).collect()),
            ),
            None => (node.as_array()?.elements.iter().map(span).collect(), None),
        };
        Some(Self { inside: node.start() + 1..node.end() - 1, members, keys, starts_line })
    }

    /// Adds members at the end, set out as the last one is.
    fn append(&self, text: &str, layout: &Layout, steps: &[Step<'_>]) -> Splice {
        let joined = |placement: Placement<'_>| {
            let key = |step: &Step<'_>| self.keys.is_some().then(|| step.name.clone());
            let members = steps.iter().filter_map(|step| Some(layout.member(key(step), step.added?, placement)));
            members.collect::<Vec<_>>().join(&layout.separator(placement))
        };
        match self.members.last() {
            Some(last) => {
                let indent = gap_before(text, last.start).rsplit_once('\n').map(|(_, indent)| indent);
                let placement = indent.map_or(Placement::Inline, Placement::OwnLine);
                (last.end..last.end, layout.separator(placement) + &joined(placement))
            }
            None if self.starts_line => {
                let outer = line_indent(text, self.inside.start);
                let (inner, newline) = (outer.to_owned() + &layout.indent, layout.newline);
                let members = joined(Placement::OwnLine(&inner));
                (self.inside.clone(), format!("{newline}{inner}{members}{newline}{outer}"))
            }
            None => (self.inside.clone(), joined(Placement::Inline)),
        }
    }

    /// Takes members out, each with the comma that joins it to the rest.
    fn remove(&self, steps: &[Step<'_>], blank: impl FnOnce() -> String) -> Option<Vec<Splice>> {
        let index = |step: &Step<'_>| match &self.keys {
            Some(keys) => keys.iter().position(|key| *key == step.name),
            None => step.name.parse().ok().filter(|index| *index < self.members.len()),
        };
        let gone: BTreeSet<usize> = steps.iter().map(index).collect::<Option<_>>()?;
        let Some(first_kept) = (0..self.members.len()).find(|index| !gone.contains(index)) else {
            return Some(vec![(self.inside.clone(), blank())]);
        };
        let leading = self.members[0].start..self.members[first_kept].start;
        let later = gone.range(first_kept..).map(|&index| self.members[index - 1].end..self.members[index].end);
        Some([leading].into_iter().chain(later).map(|range| (range, String::new())).collect())
    }
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// The white space that ends at `offset`.
fn gap_before(text: &str, offset: usize) -> &str {
    &text[text[..offset].trim_ascii_end().len()..offset]
}

/// The indent of the line that holds `offset`.
fn line_indent(text: &str, offset: usize) -> &str {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// `text` after `splices`, which are in order and do not overlap.
fn spliced(text: &str, splices: Vec<Splice>) -> String {
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in splices {
        result.extend([&text[done..range.start], &replacement]);
        done = range.end;
    }
    result + &text[done..]
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn edited(text: &str, patch: Value, blanks: &mut Blanks) -> String {
        apply(text, &serde_json::from_value::<json_patch::Patch>(patch).unwrap(), blanks).unwrap()
    }

    #[test]
    fn an_addition_follows_its_neighbours_and_its_removal_undoes_it() {
        for (before, after) in [
            ("{\"a\":[1]}", "{\"a\":[1,{\"k\":[2,3]}]}"),
            ("{ \"a\": [ 1 ] }", "{ \"a\": [ 1, {\"k\": [2, 3]} ] }"),
            ("{\"a\": [ ]}", "{\"a\": [{\"k\": [2, 3]}]}"),
            ("\u{feff}{\n  \"a\": [1]\n}", "\u{feff}{\n  \"a\": [1, {\"k\": [2, 3]}]\n}"),
            (
                "{\r\n\t\"a\": [\r\n\r\n]\r\n}",
                "{\r\n\t\"a\": [\r\n\t\t{\r\n\t\t\t\"k\": [\r\n\t\t\t\t2,\r\n\t\t\t\t3\r\n\t\t\t]\r\n\t\t}\r\n\t]\r\n}",
            ),
        ] {
            let mut blanks = Blanks::new();
            let add = json!([{"op": "add", "path": "/a/-", "value": {"k": [2, 3]}}]);
            assert_eq!(edited(before, add, &mut blanks), after);
            let path = if before.contains('1') { "/a/1" } else { "/a/0" };
            assert_eq!(edited(after, json!([{"op": "remove", "path": path}]), &mut blanks), before);
            assert_eq!(blanks, Blanks::new());
        }
    }

    #[test]
    fn removals_take_their_own_commas() {
        let patch = ["/a/3", "/a/1", "/a/0"].map(|path| json!({"op": "remove", "path": path}));
        assert_eq!(edited("{\"a\": [0,  1, 2 , 3, 4]}", json!(patch), &mut Blanks::new()), "{\"a\": [2, 4]}");
    }
}
