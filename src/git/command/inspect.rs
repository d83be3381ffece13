//! Read-only commands whose output or status a command line goes on to use.

use super::{Done, Simulation};
use crate::git::options::Arguments;
use crate::git::{Branch, Exit, Head, PlaceKind, Printed};
use crate::paths;
use crate::shell::Word;

impl Simulation<'_> {
    pub(super) fn rev_parse(&mut self, args: &Arguments) -> Done {
        match args.operands.as_slice() {
            [] if args.has("show-toplevel") && self.view.place.kind != PlaceKind::Outside => {
                self.print_line(paths::word(&self.view.place.root).as_str());
                self.exit = Exit::Succeeds;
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
            [name] if args.has("verify") => self.exit = self.ref_test(name)?,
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
        if !compares_commits && !args.has_any(&["name-only", "name-status", "stat", "no-index", "R"]) {
            self.printed = Some(Printed::Patch(self.selection(args, &args.operands[commits..])));
        }
        Ok(())
    }

    pub(super) fn show(&mut self, args: &Arguments) {
        if let Some((_, path)) = args.operands.last().and_then(|object| object.as_str().rsplit_once(':')) {
            let base =
                if path.starts_with("./") || path.starts_with("../") { self.folder } else { &self.view.place.root };
            self.printed = Some(Printed::Blob(paths::joined(base, path)));
        }
    }

    /// How a test for the existence of the ref `name` ends.
    fn ref_test(&self, name: &Word) -> Result<Exit, crate::git::GitError> {
        let Some(name) = name.known() else { return Ok(Exit::Either) };
        if self.view.has_ref(name)? || self.view.has_branch(&Branch::new(name))? {
            return Ok(Exit::Succeeds);
        }
        let may_exist = self.around.disturbed || self.view.place.disk.is_none() || self.view.is_revision(name)?;
        Ok(if may_exist { Exit::Either } else { Exit::Fails })
    }
}
