//! Read-only commands whose output or status a command line goes on to use.

use super::{Done, Simulation};
use crate::git::options::Arguments;
use crate::git::{Branch, Exit, GitError, Head, Patch, PlaceKind, Printed, Reach};
use crate::paths;
use crate::shell::{Gap, Word};

impl Simulation<'_> {
    pub(super) fn rev_parse(&mut self, args: &Arguments) -> Done {
        match args.operands.as_slice() {
            [] if args.has("show-toplevel") && self.view.place.kind != PlaceKind::Outside => {
                self.print_line(paths::word(&self.view.place.root).as_str());
                self.exit = Exit::Succeeds;
            }
            [] if args.has("show-cdup") && !paths::has_gap(self.folder) => {
                if let Ok(below) = paths::resolved(self.folder).strip_prefix(&self.view.place.root) {
                    self.print_line(&"../".repeat(below.components().count()));
                }
            }
            [] if args.has_any(&["git-dir", "absolute-git-dir", "git-common-dir"]) => {
                if let Some(disk) = self.view.place.tree_on_disk() {
                    let folder =
                        paths::word(if args.has("git-common-dir") { disk.common_dir() } else { disk.git_dir() });
                    self.print_line(folder.as_str());
                }
            }
            [head] if matches!(head.as_str(), "HEAD" | "@") && args.has_any(&["abbrev-ref", "symbolic-full-name"]) => {
                let name = match self.view.head()? {
                    Head::On(branch) if args.has("abbrev-ref") => branch.as_str().to_owned(),
                    Head::On(branch) => branch.full(),
                    Head::Detached => "HEAD".to_owned(),
                };
                self.print_line(&name);
            }
            [name] if args.has("abbrev-ref") => {
                if let Some(found) = self.view.remote_branch(name.as_str())? {
                    self.print_line(&format!("{}/{}", found.remote.as_str(), found.branch.as_str()));
                }
            }
            [name] if args.is_understood() && !args.has("symbolic-full-name") => {
                self.print_unknown(Gap::Commit, args);
                if args.has("verify") {
                    self.exit = self.ref_test(name)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn show_ref(&mut self, args: &Arguments) -> Done {
        if let [name] = args.operands.as_slice()
            && name.as_str().starts_with("refs/")
        {
            self.exit = self.ref_test(name)?;
        }
        Ok(())
    }

    pub(super) fn diff(&mut self, args: &Arguments) -> Done {
        let (before, _) = args.split();
        let mut commits = 0;
        while let Some(word) = before.get(commits)
            && (args.separator.is_some() || word.as_str().contains("..") || self.view.is_revision(word.as_str())?)
        {
            commits += 1;
        }
        let compares_commits = commits > 1 || before[..commits].iter().any(|word| word.as_str().contains(".."));
        if args.has("name-only") {
            self.print_unknown(Gap::File, args);
        } else if !compares_commits && !args.has_any(&["name-status", "stat", "no-index"]) {
            let selection = self.selection(args, &args.operands[commits..]);
            let reach =
                if commits > 0 || args.has_any(&["cached", "staged"]) { Reach::Tracked } else { Reach::Unstaged };
            self.printed = Some(Printed::Patch(Patch { selection, reach, is_reversed: args.has("R") }));
        }
        Ok(())
    }

    /// Commands that print nothing but commit ids, or nothing but file names.
    pub(super) fn list(&mut self, subcommand: &str, args: &Arguments) {
        let format = args.value("format").or(args.value("pretty"));
        let prints_ids = match format.and_then(|format| format.as_str().rsplit(':').next()) {
            Some(format) => matches!(format, "%H" | "%h"),
            None => subcommand != "log" && !args.has("oneline"),
        };
        if subcommand == "ls-files" {
            self.print_unknown(Gap::File, args);
        } else if prints_ids {
            self.print_unknown(Gap::Commit, args);
        }
    }

    pub(super) fn show(&mut self, args: &Arguments) {
        if let Some((_, path)) = args.operands.last().and_then(|object| object.as_str().rsplit_once(':')) {
            let base =
                if path.starts_with("./") || path.starts_with("../") { self.folder } else { &self.view.place.root };
            self.printed = Some(Printed::Blob(paths::joined(base, path)));
        }
    }

    /// How a test for the existence of the ref `name` ends.
    fn ref_test(&self, name: &Word) -> Result<Exit, GitError> {
        let Some(name) = name.known() else { return Ok(Exit::Either) };
        if self.view.has_ref(name)? || self.view.has_branch(&Branch::new(name))? {
            return Ok(Exit::Succeeds);
        }
        let may_exist = self.around.disturbed || self.view.place.disk.is_none() || self.view.is_revision(name)?;
        Ok(if may_exist { Exit::Either } else { Exit::Fails })
    }
}
