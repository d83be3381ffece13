//! Text from outside: reading it, and keeping it text wherever it is written.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::limits::Limit;
use crate::platform;

/// A file that exists but cannot be read as text.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct ReadError {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl ReadError {
    /// The file at `path` is in another encoding.
    pub fn not_utf8(path: &Path) -> Self {
        let cause = io::Error::new(io::ErrorKind::InvalidData, "it is not UTF-8 text; save it as UTF-8");
        Self { path: path.to_owned(), cause }
    }
}

/// The bytes of a regular file, or `None` if there is no such file. Never blocks on a FIFO.
pub fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>, ReadError> {
    let read = || {
        let file = platform::open_without_blocking(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
        Limit::TextFile.admit(size).map_err(io::Error::other)?;
        let mut bytes = Vec::with_capacity(size + 1);
        file.take(Limit::TextFile.most() as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    match read() {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        Err(cause) => Err(ReadError { path: path.to_owned(), cause }),
    }
}

/// The UTF-8 text of a regular file, byte for byte, or `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<String>, ReadError> {
    read_bytes(path)?.map(String::from_utf8).transpose().map_err(|_| ReadError::not_utf8(path))
}

/// `text` without a leading byte order mark.
pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// The 1-based line that holds byte `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1
}

/// `text` on one line, with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> String {
    let reorders = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if c.is_whitespace() { ' ' } else { c }).filter(|&c| !c.is_control() && !reorders(c)).collect()
}

/// `text` cut to `most` characters, with an ellipsis where it was cut.
pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some(_) => Cow::Owned(text.chars().take(most.saturating_sub(1)).chain(['…']).collect()),
        None => Cow::Borrowed(text),
    }
}

/// `text` as one word of POSIX shell.
pub fn shell_quoted(text: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+=:,./@%~".contains(c);
    // A tilde expands only at the start of a word or a value.
    let has_live_tilde = text.starts_with('~') || text.contains("=~") || text.contains(":~");
    if !text.is_empty() && !has_live_tilde && text.chars().all(plain) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(format!("'{}'", text.replace('\'', r"'\''")))
    }
}

/// Whether `word` is in `list`, whose words are separated by white space.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(word, candidate), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// Whether `text` matches the glob `pattern`, where `*` spans slashes as it does in `git branch --list`.
pub fn glob_matches(pattern: &str, text: &str) -> bool {
    gix_glob::wildmatch(pattern.into(), text.into(), gix_glob::wildmatch::Mode::empty())
}

/// The end of "did you mean": the candidate that `word` is a slip for, or else all of them.
pub fn meant(word: &str, candidates: &[&str]) -> String {
    let all = || format!("one of {}", candidates.join(", "));
    closest(word, candidates.iter().copied()).map_or_else(all, |name| format!("`{name}`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printable_text_holds_no_escape_or_line_break() {
        assert_eq!(printable("a\u{1b}[2J\nb\u{202e}\u{9b}c"), "a[2J bc");
    }

    #[test]
    fn quoting_leaves_plain_words_alone() {
        assert_eq!(shell_quoted("HEAD:feature/1-x"), "HEAD:feature/1-x");
        assert_eq!(shell_quoted("it's $(x)"), r"'it'\''s $(x)'");
    }
}
