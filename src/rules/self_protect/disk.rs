//! The files as a call would leave them, worked out in memory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::effect::Effect;
use crate::paths;
use crate::shell::Word;
use crate::text::{self, ReadError};
use crate::trace::{Change, TextEdit};

/// A file's content after a step.
pub enum Outcome {
    Holds(Vec<u8>),
    Gone,
    /// It keeps its text and gains some that cannot be known.
    Grows,
    /// It says the same in another layout.
    Reformatted,
    Unknown,
}

/// The files as the steps so far have left them.
#[derive(Debug, Default, Clone)]
pub struct Disk(HashMap<PathBuf, Option<Vec<u8>>>);

impl Disk {
    pub fn read(&self, path: &Path) -> Result<Option<Vec<u8>>, ReadError> {
        let changed = || self.0.get(&paths::entry(path)).or_else(|| self.0.get(&paths::resolved(path)));
        match (!self.0.is_empty()).then(changed).flatten() {
            Some(content) => Ok(content.clone()),
            None => text::read_bytes(path),
        }
    }

    /// This disk with `content`, or no file, at the resolved `path`.
    pub fn with(&self, path: PathBuf, content: Option<&[u8]>) -> Self {
        let mut copy = self.clone();
        copy.0.insert(path, content.map(<[u8]>::to_vec));
        copy
    }

    /// The files that steps have written or removed.
    pub fn changed(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    /// Applies `effect` to the file at `path`, which holds `old`.
    pub fn apply(&mut self, path: &Path, old: Option<&[u8]>, effect: &Effect) -> Outcome {
        let outcome = self.outcome(old.unwrap_or_default(), effect);
        match &outcome {
            Outcome::Holds(bytes) => drop(self.0.insert(effect.landing(path), Some(bytes.clone()))),
            Outcome::Gone => drop(self.0.insert(effect.landing(path), None)),
            Outcome::Grows | Outcome::Reformatted | Outcome::Unknown => {}
        }
        outcome
    }

    fn outcome(&self, old: &[u8], effect: &Effect) -> Outcome {
        let known = |word: &Word| word.known().map(|text| text.as_bytes().to_vec());
        match effect {
            Effect::Delete | Effect::Revoke { read: true } => Outcome::Gone,
            Effect::Revoke { .. } | Effect::Write(Change::Metadata) => Outcome::Holds(old.to_vec()),
            Effect::Write(Change::Replace(text)) => known(text).map_or(Outcome::Unknown, Outcome::Holds),
            Effect::Write(Change::Append(text)) => {
                known(text).map_or(Outcome::Grows, |more| Outcome::Holds([old, &more].concat()))
            }
            Effect::Write(Change::Edit(edits)) => {
                let edited =
                    edits.iter().try_fold(String::from_utf8_lossy(old).into_owned(), |text, edit| edited(&text, edit));
                edited.map_or(Outcome::Unknown, |text| Outcome::Holds(text.into_bytes()))
            }
            Effect::Write(Change::CopyOf(source)) => match self.read(source) {
                Ok(Some(bytes)) => Outcome::Holds(bytes),
                Ok(None) | Err(_) => Outcome::Unknown,
            },
            Effect::Substitute(edit) => {
                let text = String::from_utf8_lossy(old);
                let lines = text.split_inclusive('\n').map(|line| replaced(line, &edit.old, edit));
                Outcome::Holds(lines.collect::<String>().into_bytes())
            }
            Effect::Reformat => Outcome::Reformatted,
            Effect::Write(Change::Opaque) => Outcome::Unknown,
        }
    }
}

/// `text` after `edit`, unless the old text is not in it. The Edit tool reads CRLF as LF, and tries straight quotes too.
fn edited(text: &str, edit: &TextEdit) -> Option<String> {
    if edit.old.is_empty() {
        return Some(edit.new.clone());
    }
    let exact = [text, &edit.old].map(|text| text.replace("\r\n", "\n"));
    let straight = exact.each_ref().map(|text| text.replace(['‘', '’'], "'").replace(['“', '”'], "\""));
    let [text, old] = [exact, straight].into_iter().find(|[text, old]| text.contains(old))?;
    Some(replaced(&text, &old, edit))
}

fn replaced(text: &str, old: &str, edit: &TextEdit) -> String {
    text.replacen(old, &edit.new, if edit.every { usize::MAX } else { 1 })
}
