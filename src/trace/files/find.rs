//! `find`, where it deletes or edits what it finds.

use std::path::{Path, PathBuf};

use gix_glob::wildmatch::Mode;

use super::touches::Touches;
use crate::shell::Word;
use crate::trace::{Access, Change, Command};
use crate::{paths, walk};

pub fn find(args: &[Word], touches: &mut Touches) {
    let args = &args[args.iter().take_while(|arg| matches!(arg.as_str(), "-H" | "-L" | "-P")).count()..];
    let (roots, expression) =
        args.split_at(args.iter().take_while(|arg| !arg.as_str().starts_with(['-', '(', '!'])).count());
    let Some(access) = effect(expression) else { return };
    let filter = Filter::of(expression);
    let here = [Word::from(".")];
    for root in if roots.is_empty() { &here } else { roots } {
        let root = touches.absolute(root.as_str());
        let found = if filter.names.is_empty() { vec![root] } else { filter.matches_under(&root) };
        for path in found {
            match &access {
                Access::Read => touches.read(path, true),
                Access::Write(change) => touches.write(path, change.clone(), true),
                // With other tests and no name, only some of what is there goes, and never the folder as a whole.
                Access::Delete => touches.delete(path, !filter.names.is_empty() || !filter.is_narrowed),
            }
        }
    }
}

/// What happens to each file that is found.
fn effect(expression: &[Word]) -> Option<Access> {
    if expression.iter().any(|arg| arg == "-delete") {
        return Some(Access::Delete);
    }
    // A `find` that starts `find` is traced as a command of its own.
    let commands = started_by_find(expression).filter(|command| !command.name().ends_with("find"));
    let actions = commands.flat_map(|command| super::touched_by(&command, Path::new("/"), None));
    let accesses = actions.filter(|action| action.path == Path::new("/{}")).map(|action| match action.access {
        Access::Write(Change::CopyOf(_)) => Access::Write(Change::Opaque),
        access @ (Access::Read | Access::Write(_) | Access::Delete) => access,
    });
    accesses.max_by_key(|access| match access {
        Access::Read => 0,
        Access::Write(Change::Metadata) => 1,
        Access::Write(_) => 2,
        Access::Delete => 3,
    })
}

/// The commands that a `find` with these arguments runs on what it finds.
pub fn started_by_find(args: &[Word]) -> impl Iterator<Item = Command> {
    args.split(|arg| matches!(arg.as_str(), "-exec" | "-execdir" | "-ok")).skip(1).filter_map(|words| {
        let mut words = words.iter().take_while(|arg| !matches!(arg.as_str(), ";" | "+")).cloned();
        Some(Command { program: words.next()?, args: words.collect() })
    })
}

/// The tests that pick files by name.
#[derive(Default)]
struct Filter<'a> {
    names: Vec<(&'a str, Mode)>,
    /// Whether some other test leaves files out.
    is_narrowed: bool,
}

impl<'a> Filter<'a> {
    fn of(expression: &'a [Word]) -> Self {
        let mut filter = Self::default();
        let mut words =
            expression.iter().map(Word::as_str).take_while(|word| !matches!(*word, "-exec" | "-execdir" | "-ok"));
        while let Some(word) = words.next() {
            match word {
                "-name" => filter.names.extend(words.next().map(|name| (name, Mode::empty()))),
                "-iname" => filter.names.extend(words.next().map(|name| (name, Mode::IGNORE_CASE))),
                "-type" | "-mindepth" => drop(words.next()),
                "-delete" | "-print" | "-depth" => {}
                "!" | "-not" => {
                    words.next();
                    filter.is_narrowed = true;
                }
                _ => filter.is_narrowed = true,
            }
        }
        filter
    }

    fn matches_under(&self, root: &Path) -> Vec<PathBuf> {
        let is_named = |path: &Path| {
            let name = path.file_name().unwrap_or_default().as_encoded_bytes();
            self.names.iter().any(|(pattern, mode)| gix_glob::wildmatch((*pattern).into(), name.into(), *mode))
        };
        walk::below(&paths::normalized(root)).filter(|path| is_named(path)).collect()
    }
}
