//! The table of directives.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::style::{CAUTION, FAINT, HINT, STRONG, padded, paint};
use crate::directive::{Directive, FindError, Scan, Source};
use crate::policy::custom::CustomRule;
use crate::policy::{Level, Origin};
use crate::text::{printable, shortened};

const HEADERS: [&str; 6] = ["#", "Directive", "Rule type", "What it checks", "Level", "Where"];
/// The columns that wrap, and so share what the others leave.
const WRAPPED: [usize; 2] = [1, 3];
const DEFAULT_WIDTH: usize = 140;
const LEAST_COLUMN: usize = 16;
const GAP: &str = "  ";
const MOST_SKIPPED_TEXT: usize = 120;

/// The rules in force and the directives that were skipped, for a terminal `width` columns wide.
pub fn table(scan: &Scan, width: Option<usize>) -> String {
    let enforced: Vec<_> = scan.directives().filter(|(_, directive)| !directive.rules.is_empty()).collect();
    let mut parts = vec![paint(STRONG, format_args!("Found {} enforceable directive(s):", enforced.len()))];
    parts.extend((!enforced.is_empty()).then(|| rules(scan, &enforced, width)));
    let skipped = scan.not_understood();
    parts.extend((!skipped.is_empty()).then(|| paint(STRONG, format_args!("Skipped {} directive(s):", skipped.len()))));
    let entries = skipped.iter().map(|skip| {
        let text = printable(&shortened(&skip.text, MOST_SKIPPED_TEXT));
        let wording = skip.wording.as_ref().map(|wording| {
            format!("\n    {} {}", paint(HINT, "try:"), printable(&shortened(wording, 2 * MOST_SKIPPED_TEXT)))
        });
        let reason = printable(&shortened(&skip.reason, 2 * MOST_SKIPPED_TEXT));
        format!(
            "  {}{GAP}{text}\n    {} {reason}{}",
            paint(FAINT, scan.place(&skip.origin)),
            paint(CAUTION, "why:"),
            wording.unwrap_or_default()
        )
    });
    parts.extend((!skipped.is_empty()).then(|| entries.collect::<Vec<_>>().join("\n")));
    parts.extend(unread(scan));
    parts.join("\n\n")
}

/// That the rules cannot be listed.
pub fn unreadable(error: &FindError) -> String {
    format!("{} {}", paint(CAUTION, "The @enforced rules cannot be listed:"), printable(&error.to_string()))
}

/// The untagged rules that would be enforced if they were tagged.
pub fn taggable(scan: &Scan, found: &[(&Source, Directive)], width: Option<usize>) -> String {
    let heading = paint(STRONG, format_args!("{} rule(s) could be enforced if tagged @enforced:", found.len()));
    let found: Vec<_> = found.iter().map(|(source, directive)| (*source, directive)).collect();
    format!("{heading}\n\n{}", rules(scan, &found, width))
}

/// One line to pick a directive by.
pub fn choice(scan: &Scan, source: &Source, directive: &Directive) -> String {
    format!("{}{GAP}{}", scan.place(&source.origin(directive.line)), printable(&shortened(&directive.text, 70)))
}

/// All of a scan, for tools.
pub fn json(scan: &Scan, taggable: &[(&Source, Directive)]) -> Value {
    let entry = |source: &Source, directive: &Directive| {
        let rule = |rule: &CustomRule| json!({ "type": rule.rule_type(), "checks": rule.checks(), "rule": rule });
        let rules: Vec<Value> = directive.rules.iter().map(rule).collect();
        json!({ "file": scan.shown(&source.path), "line": directive.line, "text": directive.text, "rules": rules })
    };
    let enforced = scan.directives().filter(|(_, directive)| !directive.rules.is_empty());
    let skipped = scan.not_understood().into_iter().filter_map(|skip| {
        let Origin::File { path, line } = &skip.origin else { return None };
        Some(json!({
            "file": scan.shown(path), "line": line, "text": skip.text,
            "reason": skip.reason, "wording": skip.wording, "failure": skip.tagged_itself,
        }))
    });
    json!({
        "version": 1,
        "enforced": enforced.map(|(source, directive)| entry(source, directive)).collect::<Vec<_>>(),
        "skipped": skipped.collect::<Vec<_>>(),
        "taggable": taggable.iter().map(|(source, directive)| entry(source, directive)).collect::<Vec<_>>(),
        "unread": scan.unread.iter().map(|file| json!({ "file": scan.shown(&file.path), "reason": file.reason })).collect::<Vec<_>>(),
    })
}

fn unread(scan: &Scan) -> Option<String> {
    let lines: Vec<String> = scan
        .unread
        .iter()
        .map(|file| format!("{} {}: {}", paint(CAUTION, "Not read:"), scan.shown(&file.path), file.reason))
        .collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn rules(scan: &Scan, directives: &[(&Source, &Directive)], width: Option<usize>) -> String {
    let mut rows = vec![HEADERS.map(str::to_owned)];
    for (index, (source, directive)) in directives.iter().enumerate() {
        let mut shared = [
            (index + 1).to_string(),
            printable(&shortened(&directive.text, 300)),
            scan.place(&source.origin(directive.line)),
        ];
        for rule in &directive.rules {
            let [number, text, place] = std::mem::take(&mut shared);
            // The tag's own word for it.
            let level = if rule.level == Level::Deny { "block".to_owned() } else { rule.level.to_string() };
            rows.push([number, text, rule.rule_type().to_string(), printable(&rule.checks()), level, place]);
        }
    }
    let widths = widths(&rows, width.unwrap_or(DEFAULT_WIDTH));
    let mut lines: Vec<String> = rows.iter().flat_map(|row| row_lines(row, &widths)).collect();
    lines[0] = paint(FAINT, &lines[0]);
    lines.join("\n")
}

fn widths(rows: &[[String; 6]], total: usize) -> [usize; 6] {
    let mut widths: [usize; 6] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let [first, second] = WRAPPED.map(|column| widths[column]);
    let room = total
        .saturating_sub(widths.iter().sum::<usize>() - first - second + GAP.len() * widths.len())
        .max(2 * LEAST_COLUMN);
    widths[WRAPPED[0]] = first.min((room / 2).max(room.saturating_sub(second)));
    widths[WRAPPED[1]] = second.min(room - widths[WRAPPED[0]]);
    widths
}

fn row_lines(row: &[String; 6], widths: &[usize; 6]) -> Vec<String> {
    let cells: Vec<Vec<String>> = row.iter().zip(widths).map(|(cell, width)| wrapped(cell, *width)).collect();
    let line = |index: usize| {
        let pieces = cells.iter().zip(widths).map(|(lines, width)| {
            let text = lines.get(index).map_or("", String::as_str);
            GAP.to_owned() + &padded(text, *width)
        });
        pieces.collect::<String>().trim_end().to_owned()
    };
    (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
}

fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.width() + 1 + word.width() <= width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
