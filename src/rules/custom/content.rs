//! `content-guard`: text that a call may not add to a file.

use std::path::Path;

use super::Error;
use super::scene::Scene;
use crate::directive::is_instruction_file;
use crate::policy::custom::{Base, PathSet, TextPattern, Texts};
use crate::text;
use crate::trace::{Access, Change};

const PROSE: [&str; 5] = ["md", "mdx", "rst", "txt", "adoc"];
const HASH_COMMENTS: [&str; 12] = ["py", "pyi", "ipynb", "rb", "sh", "bash", "zsh", "yml", "yaml", "toml", "ex", "tf"];
/// How far back on its line a match is looked at for a quote or a comment. Longer lines are not written by hand.
const MOST_LINE_BYTES: usize = 2000;

pub fn offence(
    scene: &Scene,
    texts: &Texts,
    paths: &PathSet,
    base: &Base,
    step: usize,
) -> Result<Option<String>, Error> {
    let Some(Access::Write(change)) = scene.file(step).map(|file| &file.access) else { return Ok(None) };
    let Some(path) = scene.names(step).iter().find(|path| paths.contains(&scene.locate(path, base))) else {
        return Ok(None);
    };
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    let is_named =
        || paths.any.iter().chain(&paths.within).any(|pattern| pattern.as_str().ends_with(&format!(".{extension}")));
    // Prose holds no code, and the instructions have to be able to name what they ban.
    if texts.code_only && PROSE.contains(&extension) && !is_named() || is_instruction_file(path) {
        return Ok(None);
    }
    let search = Search { code_only: texts.code_only, has_hash_comments: HASH_COMMENTS.contains(&extension) };
    for pattern in &texts.any {
        if search.is_added(pattern, change, path)? {
            return Ok(Some(format!("It adds `{pattern}` to {}.", scene.shown(path))));
        }
    }
    Ok(None)
}

struct Search {
    code_only: bool,
    has_hash_comments: bool,
}

impl Search {
    /// Whether the file has more of `pattern` afterwards, so that keeping or moving what is there passes.
    fn is_added(&self, pattern: &TextPattern, change: &Change, path: &Path) -> Result<bool, Error> {
        let count = |text: &str| {
            Ok::<_, Error>(
                pattern.find_in(text)?.into_iter().filter(|at| !self.code_only || self.is_code(text, *at)).count(),
            )
        };
        Ok(match change {
            Change::Append(added) => count(added.as_str())? > 0,
            Change::Replace(new) => {
                let found = count(new.as_str())?;
                let old = if found > 0 && path.is_file() { text::read_bytes(path)? } else { None };
                found > count(&String::from_utf8_lossy(&old.unwrap_or_default()))?
            }
            Change::Edit(edits) => {
                let (mut old, mut new) = (0, 0);
                for edit in edits {
                    (old, new) = (old + count(&edit.old)?, new + count(&edit.new)?);
                }
                new > old
            }
            Change::CopyOf(_) | Change::Metadata | Change::Opaque => false,
        })
    }

    /// Whether byte `at` of `text` is outside comments and strings, going by its line.
    fn is_code(&self, text: &str, at: usize) -> bool {
        let window = &text.as_bytes()[at.saturating_sub(MOST_LINE_BYTES)..at];
        let before = window.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
        if before.trim_ascii_start().starts_with(b"* ") {
            return false;
        }
        let (mut closer, mut rest): (&[u8], _) = (b"", before);
        while let [first, tail @ ..] = rest {
            let opens_comment = if self.has_hash_comments { *first == b'#' } else { rest.starts_with(b"//") };
            (closer, rest) = match (closer, first) {
                ([], _) if opens_comment => return false,
                ([], b'/') if tail.starts_with(b"*") && !self.has_hash_comments => (&b"*/"[..], &tail[1..]),
                ([], b'<') if tail.starts_with(b"!--") => (&b"-->"[..], tail),
                ([], b'"' | b'\'') => (&rest[..1], tail),
                ([_], b'\\') => (closer, tail.get(1..).unwrap_or_default()),
                ([_, ..], _) if rest.starts_with(closer) => (&[][..], &rest[closer.len()..]),
                _ => (closer, tail),
            };
        }
        // A quote that the line never closes is an apostrophe or a lifetime.
        let after = text.as_bytes()[at..].iter().take(MOST_LINE_BYTES).take_while(|byte| **byte != b'\n');
        match closer {
            [] => true,
            [quote] => !after.into_iter().any(|byte| byte == quote),
            _ => false,
        }
    }
}
