//! What a step does to a file, worked out in memory.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::paths;
use crate::shell::Word;
use crate::text::{self, ReadError};
use crate::trace::{Access, Action, Change, Command, FileAction, TextEdit, Trace};

/// What happens to one file.
#[derive(Debug, Clone)]
pub enum Effect {
    Delete,
    Write(Change),
    /// `chmod` leaves its owner unable to run it, or even to read it.
    Revoke {
        read: bool,
    },
}

/// A file's content after a step.
pub enum Outcome {
    Holds(Vec<u8>),
    Gone,
    /// It keeps its text and gains some that cannot be known.
    Grows,
    Unknown,
}

/// The files as the steps so far have left them.
#[derive(Debug, Default, Clone)]
pub struct Disk(HashMap<PathBuf, Option<Vec<u8>>>);

impl Effect {
    /// The effect of `action`, which is step `index` of `trace`, unless it is harmless to any file.
    pub fn of(trace: &Trace, index: usize, action: &FileAction) -> Option<Self> {
        let own_steps = trace.steps[..index].iter().rev().take_while(|step| step.source == trace.steps[index].source);
        let mut programs =
            own_steps.filter_map(|step| if let Action::Run(command) = &step.action { Some(command) } else { None });
        match &action.access {
            Access::Read => None,
            Access::Delete => Some(Self::Delete),
            Access::Write(Change::Metadata) => programs.next().filter(|it| it.name() == "chmod").and_then(revoked_by),
            // By then, an earlier command may have changed what is copied.
            Access::Write(Change::CopyOf(_)) if !action.recursive && has_earlier_work(trace, index) => {
                Some(Self::Write(Change::Opaque))
            }
            Access::Write(change) => Some(Self::Write(change.clone())),
        }
    }

    /// Whether it removes the link at `path` and leaves what that leads to.
    pub fn unlinks(&self, path: &Path) -> bool {
        matches!(self, Self::Delete) && path.is_symlink()
    }

    /// The entry that it acts on when it is given `path`.
    pub fn landing(&self, path: &Path) -> PathBuf {
        if self.unlinks(path) { entry(path) } else { paths::resolved(path) }
    }
}

impl Disk {
    pub fn read(&self, path: &Path) -> Result<Option<Vec<u8>>, ReadError> {
        let changed = || self.0.get(&entry(path)).or_else(|| self.0.get(&paths::resolved(path)));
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
            Outcome::Grows | Outcome::Unknown => {}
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
            Effect::Write(Change::Opaque) => Outcome::Unknown,
        }
    }
}

/// `path` with the links among its folders followed, but not one at its end.
pub fn entry(path: &Path) -> PathBuf {
    match path.parent().zip(path.file_name()) {
        Some((folder, name)) => paths::resolved(folder).join(name),
        None => paths::resolved(path),
    }
}

/// Whether a command other than `cd` or `mkdir` comes before that of step `index`.
fn has_earlier_work(trace: &Trace, index: usize) -> bool {
    let mut others = trace.steps[..index].iter().filter(|step| step.source != trace.steps[index].source);
    others.any(|step| match &step.action {
        Action::Run(command) => !matches!(command.name(), "cd" | "mkdir"),
        Action::File(file) => !matches!(file.access, Access::Read | Access::Write(Change::Metadata)),
        Action::Git(_) | Action::Unreadable(_) => true,
        Action::Tool(_) | Action::Forge(_) => false,
    })
}

/// `text` after `edit`, unless the old text is not in it. The Edit tool reads CRLF as LF.
fn edited(text: &str, edit: &TextEdit) -> Option<String> {
    let [text, old] = [text, &edit.old].map(|text| text.replace("\r\n", "\n"));
    if old.is_empty() {
        return Some(edit.new.clone());
    }
    text.contains(&old).then(|| text.replacen(&old, &edit.new, if edit.every { usize::MAX } else { 1 }))
}

/// What `chmod` takes away from a file's owner.
fn revoked_by(chmod: &Command) -> Option<Effect> {
    let is_option = |arg: &&Word| arg.as_str().starts_with("--") || matches!(arg.as_str(), "-R" | "-f" | "-v" | "-c");
    let mode = chmod.args.iter().find(|arg| !is_option(arg)).and_then(Word::known);
    let revokes = |letter: char, bit: u32| {
        let Some(mode) = mode else { return true };
        if let Ok(bits) = u32::from_str_radix(mode, 8) {
            return bits & bit == 0;
        }
        let clauses = mode.split(',').filter_map(|clause| Some(clause.split_at(clause.find(['+', '-', '='])?)));
        let mut of_owner = clauses.filter(|(who, _)| who.is_empty() || who.contains(['u', 'a']));
        of_owner.any(|(_, change)| match change.split_once('-') {
            Some((_, taken)) => taken.contains(letter),
            None => change.starts_with('=') && !change.to_lowercase().contains(letter),
        })
    };
    let read = revokes('r', 0o400);
    (read || revokes('x', 0o100)).then_some(Effect::Revoke { read })
}
