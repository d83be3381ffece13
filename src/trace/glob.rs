//! Pathname expansion against the disk.

use std::path::Path;

use crate::shell::Word;
use crate::text::glob_matches;

/// With more folder entries to look at than this, the matches count as unknown.
const MOST_ENTRIES: usize = 5_000;

/// `text` as a glob that matches only itself.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        escaped.extend("*?[\\".contains(character).then_some('\\'));
        escaped.push(character);
    }
    escaped
}

/// The paths that `pattern` matches from `folder`, as the shell would write them.
pub fn expand(pattern: &str, folder: &Path) -> Vec<Word> {
    if pattern.contains(Word::is_gap) || !pattern.contains(['*', '?', ']']) {
        return Vec::new();
    }
    let mut found = vec![String::new()];
    let mut entries = 0;
    for piece in pattern.split_inclusive('/') {
        let name = piece.trim_end_matches('/');
        if !name.contains(['*', '?', '[']) {
            for path in &mut found {
                path.push_str(&piece.replace('\\', ""));
            }
            continue;
        }
        let mut matches = Vec::new();
        for path in found {
            for entry in folder.join(&path).read_dir().into_iter().flatten().flatten() {
                let entry = entry.file_name().to_string_lossy().into_owned();
                if (name.starts_with('.') || !entry.starts_with('.')) && glob_matches(name, &entry) {
                    matches.push(format!("{path}{entry}{}", &piece[name.len()..]));
                }
                entries += 1;
                if entries > MOST_ENTRIES {
                    // With a folder in front, the unknown name cannot be taken for an option.
                    let start = if pattern.starts_with('/') { "" } else { "./" };
                    let name = pattern.replace(['*', '?'], Word::unknown(pattern).as_str());
                    return vec![format!("{start}{name}").into()];
                }
            }
        }
        found = matches;
    }
    found.retain(|path| pattern.ends_with('*') || folder.join(path).symlink_metadata().is_ok());
    found.sort_unstable();
    found.into_iter().map(Word::from).collect()
}
