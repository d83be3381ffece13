//! Commands that stage, stash or overwrite uncommitted changes.

use std::path::PathBuf;
use std::slice;

use super::{Done, Simulation, verb};
use crate::git::changes::{Reach, Selection, TreeEdit};
use crate::git::options::Arguments;
use crate::git::{Branch, Discard, Effect, Failure, Hazard, Printed, Repository};
use crate::paths;
use crate::shell::Word;
use crate::shell::wrapper::{Inner, Wrapped};

impl Simulation<'_> {
    pub(super) fn change_files(&mut self, subcommand: &str, args: &Arguments) {
        let selection = self.selection(args, &args.operands);
        let has_paths = !selection.paths.is_empty();
        match subcommand {
            "add" | "stage"
                if (has_paths || args.has_any(&["all", "update"]))
                    && !args.has_any(&["patch", "interactive", "intent-to-add"]) =>
            {
                self.view.edit(TreeEdit::Stage { selection, untracked: !args.has("update") });
            }
            "restore" if args.has("staged") && !args.has("worktree") => self.view.edit(TreeEdit::Unstage(selection)),
            "restore" if has_paths || args.has("patch") => {
                let reach = if args.has("staged") { Reach::Tracked } else { Reach::Unstaged };
                self.restore_from(args.value("source"), selection, reach);
            }
            "clean" => self.effects.push(Effect::Discard(Discard::Clean)),
            "rm" if has_paths && args.has("force") && !args.has("cached") => self.overwrite(selection, Reach::Tracked),
            "checkout-index"
                if args.has("force")
                    && !args.has_any(&["prefix", "temp"])
                    && (has_paths || args.has_any(&["all", "stdin"])) =>
            {
                self.overwrite(selection, Reach::Unstaged);
            }
            "read-tree" if args.has("reset") && args.has("u") => {
                self.overwrite(Selection::whole(self.folder), Reach::Tracked);
            }
            "mv" if args.has("force") => {
                if let Some(target) = args.operands.last().filter(|target| self.path(target).is_file()) {
                    self.overwrite(self.selection(args, slice::from_ref(target)), Reach::Everything);
                }
            }
            _ => {}
        }
    }

    /// A patch that is saved in a file loses nothing when it is undone, so only one from a pipe counts.
    pub(super) fn apply(&mut self, args: &Arguments) {
        let input = match args.operands.first().filter(|file| *file != "-") {
            Some(file) => (self.around.contents)(&self.path(file)),
            None => self.around.stdin.cloned(),
        };
        if let Some(Printed::Patch(patch)) = input
            && patch.is_reversed != args.has("reverse")
            && !args.has_any(&["cached", "check", "stat", "numstat", "summary"])
        {
            self.overwrite(patch.selection, patch.reach);
        }
    }

    /// Overwrites `selection` with what `source` has, or the index.
    pub(super) fn restore_from(&mut self, source: Option<&Word>, selection: Selection, reach: Reach) {
        if source.is_some_and(|source| source != "HEAD") {
            // Another commit may have a file that is untracked here.
            let is_file = |path: &&Word| paths::joined(&selection.folder, path.as_str()).is_file();
            let files: Vec<Word> = selection.paths.iter().filter(is_file).cloned().collect();
            if !files.is_empty() && reach == Reach::Tracked {
                self.overwrite(Selection { paths: files, ..selection.clone() }, Reach::Everything);
            }
        }
        self.overwrite(selection, reach);
    }

    pub(super) fn stash(&mut self, args: &Arguments) -> Done {
        let (verb, rest) = verb(args);
        match verb {
            "" | "push" | "save" if !args.has("patch") => {
                let selection = self.selection(args, if verb == "save" { &[] } else { rest });
                let untracked = args.has_any(&["include-untracked", "all"]);
                self.failure = Failure::Rare;
                self.view.edit(if args.has("staged") {
                    TreeEdit::CommitIndex
                } else if args.has("keep-index") {
                    // What was staged stays, and the rest is safe: the same as if all of it were staged.
                    TreeEdit::Stage { selection, untracked }
                } else {
                    TreeEdit::Save { selection, untracked }
                });
            }
            "pop" | "apply" => self.view.edit(TreeEdit::Unstash),
            "branch" => {
                if let Some(name) = rest.first() {
                    self.view.check_out_or_make(Branch::new(name.clone()))?;
                    self.view.edit(TreeEdit::Unstash);
                }
            }
            "drop" | "clear" => self.effects.push(Effect::DropStash),
            verb if verb.starts_with(Word::is_gap) => self.effects.push(Effect::Unknown(Hazard::DropStash)),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn for_each_repository(&mut self, words: &[Word]) {
        let is_own = |word: &&Word| word.as_str().starts_with("--") || word.as_str().contains('.');
        let command = ["git".into()].into_iter().chain(words.iter().skip_while(is_own).cloned()).collect();
        self.nested.push(Wrapped {
            folder: Some(Word::unknown("each repository")),
            ..Wrapped::plain(Inner::Program(command))
        });
    }

    pub(super) fn submodule(&mut self, args: &Arguments, words: &[Word]) -> Done {
        let (verb, named) = verb(args);
        if !matches!(verb, "foreach" | "update" | "deinit") {
            return Ok(());
        }
        let mut folders = self.view.place.tree_on_disk().map_or(Ok(Vec::new()), Repository::submodules)?;
        folders.retain(|folder| folder.join(".git").exists());
        if verb == "foreach" {
            let command = words
                .iter()
                .skip_while(|word| *word != "foreach")
                .skip(1)
                .skip_while(|word| word.as_str().starts_with('-'));
            let inner = match command.cloned().collect::<Vec<_>>().as_slice() {
                [source] => Inner::Script(source.clone(), Vec::new()),
                words => Inner::Program(words.to_vec()),
            };
            // With no submodule checked out yet, the command is still judged, as if it ran here.
            let folders = if folders.is_empty() { vec![self.view.place.root.clone()] } else { folders };
            let each = folders.iter().map(|folder| Wrapped {
                folder: Some(paths::word(folder)),
                reports_status: false,
                ..Wrapped::plain(inner.clone())
            });
            self.nested.extend(each);
        } else if args.has("force") {
            let is_named = |folder: &PathBuf| {
                named.is_empty()
                    || named
                        .iter()
                        .any(|path| path.known().is_none() || folder.starts_with(paths::resolved(&self.path(path))))
            };
            folders.retain(is_named);
            for folder in folders {
                let reach = if verb == "deinit" { Reach::Everything } else { Reach::Tracked };
                self.overwrite_in(self.view.elsewhere(&folder)?, Selection::whole(&folder), reach);
            }
        }
        Ok(())
    }
}
