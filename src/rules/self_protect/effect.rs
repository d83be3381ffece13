//! What a traced step does to one file, as far as its command tells.

use std::path::{Path, PathBuf};

use crate::paths;
use crate::shell::Word;
use crate::trace::{Access, Action, Change, Command, FileAction, TextEdit, Trace, sed_substitution, started_by_find};

/// What happens to one file.
#[derive(Debug, Clone)]
pub enum Effect {
    Delete,
    Write(Change),
    /// `sed` replaces plain text, on each line.
    Substitute(TextEdit),
    /// A formatter changes its layout.
    Reformat,
    /// `chmod` leaves its owner unable to run it, or even to read it.
    Revoke {
        read: bool,
    },
}

impl Effect {
    /// The effect of `action`, which is step `index` of `trace`, unless it is harmless to any file.
    pub fn of(trace: &Trace, index: usize, action: &FileAction) -> Option<Self> {
        let program = program_of(trace, index);
        match &action.access {
            Access::Read => None,
            Access::Delete => Some(Self::Delete),
            Access::Write(Change::Metadata) => program.filter(|it| it.name() == "chmod").and_then(revoked_by),
            Access::Write(Change::Opaque) => {
                Some(program.and_then(rewritten_by).unwrap_or(Self::Write(Change::Opaque)))
            }
            // By then, an earlier command may have changed what is copied.
            Access::Write(Change::CopyOf(_)) if !action.recursive && has_earlier_work(trace, index) => {
                Some(Self::Write(Change::Opaque))
            }
            Access::Write(change) => Some(Self::Write(change.clone())),
        }
    }

    /// Whether it gives the file a new text.
    pub const fn writes(&self) -> bool {
        matches!(self, Self::Write(_) | Self::Substitute(_) | Self::Reformat)
    }

    /// What a message calls it.
    pub const fn verb(&self) -> &'static str {
        match self {
            Self::Delete => "removes",
            Self::Write(_) | Self::Substitute(_) | Self::Reformat => "changes",
            Self::Revoke { .. } => "takes permissions from",
        }
    }

    /// Whether it removes the link at `path` and leaves what that leads to.
    pub fn unlinks(&self, path: &Path) -> bool {
        matches!(self, Self::Delete) && path.is_symlink()
    }

    /// The entry that it acts on when it is given `path`.
    pub fn landing(&self, path: &Path) -> PathBuf {
        if self.unlinks(path) { paths::entry(path) } else { paths::resolved(path) }
    }
}

/// The program that carries out step `index`. A redirection comes before its program's step, and so has none.
fn program_of(trace: &Trace, index: usize) -> Option<&Command> {
    let mut own_steps = trace.steps[..index].iter().rev().take_while(|step| step.source == trace.steps[index].source);
    own_steps.find_map(|step| if let Action::Run(command) = &step.action { Some(command) } else { None })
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

/// How `program` rewrites its files in place, where that can be foreseen.
fn rewritten_by(program: &Command) -> Option<Effect> {
    match program.name() {
        "prettier" if program.args.iter().any(|arg| arg == "--write" || arg == "-w") => Some(Effect::Reformat),
        "dos2unix" | "unix2dos" => Some(Effect::Reformat),
        "sed" | "gsed" => substitution(&program.args).map(Effect::Substitute),
        "find" => match &started_by_find(&program.args).collect::<Vec<_>>()[..] {
            [only] => rewritten_by(only),
            [] | [_, _, ..] => None,
        },
        _ => None,
    }
}

/// The edit of `sed -i 's/old/new/' FILE…`, where both sides are plain text.
fn substitution(args: &[Word]) -> Option<TextEdit> {
    // BSD sed takes an empty suffix as a word of its own.
    let mut args = args.iter().filter(|arg| *arg != "");
    let (in_place, script) = (args.next()?, args.next()?.known()?);
    if !in_place.as_str().starts_with("-i") || args.any(|arg| arg.as_str().starts_with('-')) {
        return None;
    }
    let is_delimited = script.chars().nth(1).is_some_and(|delimiter| delimiter.is_ascii_punctuation());
    let is_text = |pattern: &str| !pattern.is_empty() && !pattern.contains(['\\', '.', '*', '[', '^', '$']);
    sed_substitution(script).filter(|edit| is_delimited && is_text(&edit.old))
}

/// What `chmod` takes away from a file's owner.
fn revoked_by(chmod: &Command) -> Option<Effect> {
    let is_option = |arg: &&Word| arg.as_str().starts_with("--") || matches!(arg.as_str(), "-R" | "-f" | "-v" | "-c");
    let mode = chmod.args.iter().find(|arg| !is_option(arg)).and_then(Word::known);
    let revokes = |letter, bit| mode.is_none_or(|mode| takes_from_owner(mode, letter, bit));
    let read = revokes('r', 0o400);
    (read || revokes('x', 0o100)).then_some(Effect::Revoke { read })
}

/// Whether `mode` leaves a file's owner without the permission that has this `letter` and `bit`.
fn takes_from_owner(mode: &str, letter: char, bit: u32) -> bool {
    if let Ok(bits) = u32::from_str_radix(mode, 8) {
        return bits & bit == 0;
    }
    let clauses = mode.split(',').filter_map(|clause| Some(clause.split_at(clause.find(['+', '-', '='])?)));
    let mut of_owner = clauses.filter(|(who, _)| who.is_empty() || who.contains(['u', 'a']));
    of_owner.any(|(_, change)| match change.split_once('-') {
        Some((_, taken)) => taken.contains(letter),
        None => change.starts_with('=') && !change.to_lowercase().contains(letter),
    })
}
