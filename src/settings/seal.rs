//! A last line with a checksum, by which a file of ours is known on any machine, edited or not.

use gix_hash::Kind;

use crate::text::without_bom;

const MARK: &str = "Written by gitflow-hooks, checksum ";
/// Enough hex digits to tell an edit or one path from another. A seal is no signature.
const DIGITS: usize = 12;

/// How a file writes comments.
#[derive(Debug, Clone, Copy)]
pub enum Syntax {
    Shell,
    Markdown,
}

/// Whose a file is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// Ours, as some version wrote it. Line endings do not count, since git converts them.
    Unedited,
    /// Ours, and changed since.
    Edited,
    /// Somebody else's.
    Foreign,
}

/// The SHA-256 of `bytes`, in hex.
pub fn digest(bytes: &[u8]) -> String {
    let mut hasher = gix_hash::hasher(Kind::Sha256);
    hasher.update(bytes);
    hasher.try_finalize().expect("only SHA-1 can report a collision").to_string()
}

/// The start of [`digest`].
pub fn checksum(bytes: &[u8]) -> String {
    digest(bytes)[..DIGITS].to_owned()
}

/// `body` with its seal.
pub fn sealed(body: &str, syntax: Syntax) -> String {
    let (body, checksum) = (body.trim_end(), checksum_of_lines(body.lines()));
    match syntax {
        Syntax::Shell => format!("{body}\n\n# {MARK}{checksum}\n"),
        Syntax::Markdown => format!("{body}\n\n<!-- {MARK}{checksum} -->\n"),
    }
}

/// Whose the file with these bytes is.
pub fn standing(bytes: &[u8]) -> Standing {
    let text = String::from_utf8_lossy(bytes);
    let mut lines: Vec<&str> = without_bom(&text).lines().collect();
    let Some(place) = lines.iter().rposition(|line| line.contains(MARK)) else { return Standing::Foreign };
    let seal = lines.remove(place);
    if seal.contains(&checksum_of_lines(lines.into_iter())) { Standing::Unedited } else { Standing::Edited }
}

fn checksum_of_lines<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    checksum(lines.collect::<Vec<_>>().join("\n").trim_end().as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seal_tells_an_edit_from_a_change_of_line_endings() {
        let text = sealed("one\ntwo\n", Syntax::Markdown);
        assert_eq!(standing(text.as_bytes()), Standing::Unedited);
        assert_eq!(standing(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes()), Standing::Unedited);
        assert_eq!(standing(text.replace("two", "three").as_bytes()), Standing::Edited);
        assert_eq!(standing(format!("{text}more\n").as_bytes()), Standing::Edited);
        assert_eq!(standing(b"one\ntwo\n"), Standing::Foreign);
    }
}
