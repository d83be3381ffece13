//! Coloured unified diffs.

use std::time::Duration;

use anstyle::{AnsiColor, Style};
use similar::{ChangeTag, TextDiff};

use super::style::{FAINT, GOOD, HINT, STRONG, paint};
use crate::text::printable;

const REMOVED: Style = AnsiColor::Red.on_default();
/// After this long the search settles for a diff that is right but not the shortest.
const PATIENCE: Duration = Duration::from_millis(500);

/// How the file `name` changes, or nothing if it does not. Secrets must already be masked.
pub fn unified(name: &str, before: &str, after: &str) -> String {
    if before == after {
        return String::new();
    }
    let name = printable(name);
    let mut lines = vec![paint(STRONG, format_args!("--- {name}")), paint(STRONG, format_args!("+++ {name}"))];
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(before, after);
    for hunk in diff.unified_diff().iter_hunks() {
        lines.push(paint(HINT, hunk.header()));
        for change in hunk.iter_changes() {
            let text = shown(change.value());
            lines.push(match change.tag() {
                ChangeTag::Equal => format!(" {text}"),
                ChangeTag::Delete => paint(REMOVED, format_args!("-{text}")),
                ChangeTag::Insert => paint(GOOD, format_args!("+{text}")),
            });
            if change.missing_newline() {
                lines.push(paint(FAINT, r"\ No newline at end of file"));
            }
        }
    }
    lines.join("\n") + "\n"
}

/// A line without its ending, keeping its tabs and nothing else that a terminal would act on.
fn shown(line: &str) -> String {
    line.trim_end_matches(['\r', '\n']).split('\t').map(printable).collect::<Vec<_>>().join("\t")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(before: &str, after: &str) -> String {
        anstream::adapter::strip_str(&unified("f", before, after)).to_string()
    }

    #[test]
    fn equal_texts_have_no_diff() {
        assert_eq!(plain("a\n", "a\n"), "");
    }

    #[test]
    fn tabs_stay_and_line_endings_do_not() {
        assert_eq!(plain("a\r\n", "a\r\n\tb"), "--- f\n+++ f\n@@ -1 +1,2 @@\n a\n+\tb\n\\ No newline at end of file\n");
    }

    #[test]
    fn an_escape_in_the_file_does_not_reach_the_terminal() {
        assert!(!unified("f", "", "\u{1b}[2J\n").contains("\u{1b}[2J"));
    }
}
