//! What each git subcommand does, a file for each family.

mod branch;
mod checkout;
mod fetch;
mod history;
mod inspect;
mod push;
mod setup;
mod tree;
mod upkeep;
mod worktree;

use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use self::setup::clone_folder;
use super::changes::{Overwrite, Reach, Selection};
use super::options::Arguments;
use super::{Branch, Discard, Effect, Exit, Failure, GitError, Printed, Repositories, Skip, View, World};
use crate::paths;
use crate::shell::wrapper::Wrapped;
use crate::shell::{Gap, Word};

/// What the shell gives a git command.
pub struct Surroundings<'a> {
    pub folder: &'a Path,
    pub world: &'a Rc<World>,
    pub repositories: &'a Rc<Repositories>,
    /// An exported variable.
    pub variable: &'a dyn Fn(&str) -> Option<Word>,
    /// Whether a path exists, or the line has made it.
    pub exists: &'a dyn Fn(&Path) -> bool,
    /// What the line has put in a file or a process substitution.
    pub contents: &'a dyn Fn(&Path) -> Option<Printed>,
    pub stdin: Option<&'a Printed>,
    /// Whether a program that may have made anything has run.
    pub disturbed: bool,
}

/// A git command being played out.
pub(super) struct Simulation<'a> {
    /// The repository, which the command changes as it goes.
    pub view: View,
    pub effects: Vec<Effect>,
    pub exit: Exit,
    pub failure: Failure,
    pub printed: Option<Printed>,
    pub nested: Vec<Wrapped>,
    folder: &'a Path,
    around: &'a Surroundings<'a>,
}

type Done = Result<(), GitError>;

impl<'a> Simulation<'a> {
    pub fn new(view: View, folder: &'a Path, around: &'a Surroundings<'a>) -> Self {
        Self {
            view,
            effects: Vec::new(),
            exit: Exit::Either,
            failure: Failure::Ordinary,
            printed: None,
            nested: Vec::new(),
            folder,
            around,
        }
    }

    /// Plays out `subcommand`. `words` are its arguments as they were written.
    pub fn run(&mut self, subcommand: &str, args: &Arguments, words: &[Word]) -> Done {
        let is_status = subcommand == "commit" && args.has_any(&["short", "porcelain", "long", "null"]);
        if args.has("dry-run") || is_status {
            return Ok(());
        }
        match subcommand {
            "commit" => self.commit(args)?,
            "merge" => self.merge(args)?,
            "cherry-pick" | "revert" | "am" => self.apply_commits(args)?,
            "rebase" => self.rebase(args)?,
            "reset" => self.reset(args)?,
            "pull" => self.pull(args)?,
            "fetch" => self.fetch(args)?,
            "push" | "send-pack" => self.push(args)?,
            "subtree" => self.subtree(args)?,
            "checkout" => self.checkout(args)?,
            "switch" => self.switch(args)?,
            "worktree" => self.worktree(args)?,
            "branch" => self.branch(args)?,
            "tag" => self.tag(args)?,
            "update-ref" => self.update_ref(args)?,
            "symbolic-ref" => self.symbolic_ref(args)?,
            "stash" => self.stash(args)?,
            "submodule" => self.submodule(args, words)?,
            "bisect" => self.bisect(args, words)?,
            "flow" => self.flow(args)?,
            "config" => self.config(args)?,
            "remote" => self.remote(args)?,
            "clone" => self.clone_repository(args)?,
            "init" => self.init(args)?,
            "rev-parse" => self.rev_parse(args)?,
            "show-ref" => self.show_ref(args)?,
            "diff" => self.diff(args)?,
            "show" | "cat-file" => self.show(args),
            "merge-base" | "rev-list" | "log" | "commit-tree" | "ls-files" => self.list(subcommand, args),
            "for-each-repo" => self.for_each_repository(words),
            "apply" => self.apply(args),
            "add" | "stage" | "restore" | "clean" | "rm" | "mv" | "checkout-index" | "read-tree" => {
                self.change_files(subcommand, args);
            }
            _ => self.maintain(subcommand, args),
        }
        self.skipped_hooks(subcommand, args);
        Ok(())
    }

    fn skipped_hooks(&mut self, subcommand: &str, args: &Arguments) {
        const OFF_SWITCHES: [(&str, Option<&[&str]>); 7] = [
            ("HUSKY", Some(&["0"])),
            ("LEFTHOOK", Some(&["0", "false"])),
            ("SKIP", None),
            ("HUSKY_SKIP_HOOKS", Some(&["1", "true"])),
            ("LEFTHOOK_EXCLUDE", None),
            ("OVERCOMMIT_DISABLE", Some(&["1"])),
            ("SKIP_SIMPLE_GIT_HOOKS", Some(&["1"])),
        ];
        if args.refuses("verify") {
            self.effects.push(Effect::SkipHooks(Skip::NoVerify));
        }
        if args.has_any(&["abort", "quit"]) {
            return;
        }
        let is_checked = matches!(subcommand, "commit" | "merge" | "push");
        let runs_hooks = is_checked || matches!(subcommand, "pull" | "rebase" | "am" | "cherry-pick" | "revert");
        if runs_hooks && self.view.one_off("core.hookspath").is_some() {
            self.effects.push(Effect::SkipHooks(Skip::OneOffHooksPath));
        }
        for (name, off) in OFF_SWITCHES.into_iter().filter(|_| is_checked) {
            let is_off = |value: Word| off.map_or(!value.as_str().is_empty(), |off| off.contains(&value.as_str()));
            if (self.around.variable)(name).is_some_and(is_off) {
                self.effects.push(Effect::SkipHooks(Skip::Variable(name)));
            }
        }
    }

    /// Points `branch` at `sources`, or merges them into it. That is a move unless it only syncs the branch.
    fn advance(&mut self, branch: &Branch, sources: &[Word]) -> Done {
        for source in sources {
            if !self.view.is_sync(branch, source.as_str())? {
                self.effects.push(Effect::Move { branch: branch.clone(), source: Some(source.clone()) });
                self.view.keep(source.as_str())?;
            }
        }
        Ok(())
    }

    /// Puts new commits on the current branch.
    fn add_commits(&mut self) -> Done {
        if let Some(branch) = self.view.branch()? {
            self.view.grow(&branch);
            self.effects.push(Effect::Move { branch, source: None });
        }
        Ok(())
    }

    /// The pathspecs `paths`, or unknown ones if they come from a file.
    fn selection(&self, args: &Arguments, paths: &[Word]) -> Selection {
        let listed = args.value("pathspec-from-file").map(|file| Word::unknown(file.as_str()));
        Selection { folder: self.folder.to_owned(), paths: paths.iter().cloned().chain(listed).collect() }
    }

    fn overwrite(&mut self, selection: Selection, reach: Reach) {
        self.overwrite_in(self.view.clone(), selection, reach);
    }

    fn overwrite_in(&mut self, view: View, selection: Selection, reach: Reach) {
        self.effects.push(Effect::Discard(Discard::Overwrite(Box::new(Overwrite { view, selection, reach }))));
    }

    fn path(&self, word: &Word) -> PathBuf {
        paths::joined(self.folder, word.as_str())
    }

    /// Prints lines of which only the kind is known.
    fn print_unknown(&mut self, gap: Gap, args: &Arguments) {
        let origin = Word::joined(args.without(&[]), " ");
        self.print_line(Word::unknown_as(gap, origin.as_str()).as_str());
    }

    fn print_line(&mut self, line: &str) {
        self.printed = Some(Printed::Text(format!("{line}\n").into()));
    }
}

/// The first operand, as the name of a sub-subcommand, and the others.
fn verb(args: &Arguments) -> (&str, &[Word]) {
    args.split().0.first().map_or(("", &args.operands), |first| (first.as_str(), &args.operands[1..]))
}
