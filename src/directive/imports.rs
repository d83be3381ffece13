//! The `@path` imports of a Markdown text.

use std::path::{Path, PathBuf};

use super::markdown::{self, Extent};
use super::tag;

/// The words of `text` that start with `@`, without it. Some may stand in code or comments.
pub fn candidates(text: &str) -> impl Iterator<Item = &str> {
    let starts = memchr::memchr_iter(b'@', text.as_bytes()).filter(|at| {
        text[..*at].chars().next_back().is_none_or(|c| c.is_whitespace() || matches!(c, '\u{feff}' | '*'))
    });
    let words = starts
        .filter_map(|at| text[at + 1..].split(|c: char| c.is_whitespace() || matches!(c, '#' | '*' | '@')).next());
    words.map(|word| word.trim_end_matches(['.', ',', ';', ':', ')'])).filter(|word| !word.is_empty())
}

/// The paths that `markdown` imports, as they are written.
pub fn imports_in(markdown: &str) -> Vec<String> {
    let passages = markdown::parse(markdown, Extent::Whole).passages;
    let outside_code = passages.iter().flat_map(|passage| passage.text.split('`').step_by(2));
    outside_code.flat_map(candidates).map(str::to_owned).collect()
}

/// Whether `word` is the tag and no path.
pub fn is_tag(word: &str) -> bool {
    !word.contains(['.', '/']) && tag::is_in(["@", word].concat().as_bytes())
}

/// The file that the import `word` names in the file at `importer`.
pub fn import_path(word: &str, importer: &Path, home: Option<&Path>) -> PathBuf {
    match word.strip_prefix("~/").zip(home) {
        Some((rest, home)) => home.join(rest),
        None => importer.with_file_name(word),
    }
}
