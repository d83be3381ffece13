//! What many rules ask about one call, each worked out once.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Call;
use super::listing::Listing;
use crate::git::GitError;
use crate::paths;
use crate::policy::custom::{Base, Invocation, Located, Placed};
use crate::trace::{Access, Action, FileAction, Step};

/// Where work trees are kept inside their project. A path in one counts as the same path in the project.
const WORK_TREES: [&str; 2] = [".claude/worktrees", ".worktrees"];

/// A rule that a call is held to.
pub struct InForce {
    pub placed: Placed,
    /// Whether it holds only for steps in its own folder.
    pub is_nested: bool,
}

impl InForce {
    pub fn everywhere(placed: Placed) -> Self {
        Self { placed, is_nested: false }
    }
}

pub struct Scene<'a> {
    pub call: &'a Call<'a>,
    cwd: OnceCell<PathBuf>,
    project: OnceCell<PathBuf>,
    facts: Vec<Facts>,
}

#[derive(Default)]
struct Facts {
    /// The first of the steps in a row that run in this one's folder.
    entered_at: usize,
    invocation: OnceCell<Invocation>,
    folder: OnceCell<PathBuf>,
    names: OnceCell<Vec<PathBuf>>,
    below: OnceCell<Listing>,
    staged: OnceCell<Result<Vec<PathBuf>, GitError>>,
}

impl<'a> Scene<'a> {
    pub fn new(call: &'a Call<'a>) -> Self {
        let mut facts = Vec::with_capacity(call.trace.steps.len());
        for stay in call.trace.steps.chunk_by(|one, next| one.folder.as_os_str() == next.folder.as_os_str()) {
            let entered_at = facts.len();
            facts.extend(stay.iter().map(|_| Facts { entered_at, ..Facts::default() }));
        }
        Self { call, cwd: OnceCell::new(), project: OnceCell::new(), facts }
    }

    pub fn steps(&self) -> &'a [Step] {
        &self.call.trace.steps
    }

    /// The call's folder, with symlinks followed.
    pub fn cwd(&self) -> &Path {
        // The system keeps the process's own folder free of symlinks.
        if self.call.env.cwd() == Some(self.call.cwd) {
            self.call.cwd
        } else {
            self.cwd.get_or_init(|| paths::resolved(self.call.cwd))
        }
    }

    /// The folder that the paths of a rule with `base` start from.
    pub fn root<'b>(&'b self, base: &'b Base) -> &'b Path {
        match base {
            Base::Folder(folder) => folder,
            Base::Anywhere => {
                self.project.get_or_init(|| paths::repository_root(self.cwd()).unwrap_or(self.cwd()).to_owned())
            }
        }
    }

    /// The folder that step `index` runs in, with symlinks followed.
    pub fn folder(&self, index: usize) -> &Path {
        let folder = &*self.steps()[index].folder;
        if folder == self.call.cwd {
            self.cwd()
        } else {
            self.facts[self.facts[index].entered_at].folder.get_or_init(|| paths::resolved(folder))
        }
    }

    /// The folders whose instructions bear on the call: those that it runs in, and those of the files that it touches.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        let of_step = |index: usize| {
            let is_recursive = self.file(index).is_some_and(|file| file.recursive);
            let holders = self
                .names(index)
                .iter()
                .filter_map(move |path| if is_recursive { Some(path.as_path()) } else { path.parent() });
            holders.chain((self.facts[index].entered_at == index).then(|| self.folder(index)))
        };
        (0..self.steps().len()).flat_map(of_step)
    }

    /// Whether step `index` runs in `folder` or touches a file there.
    pub fn is_within(&self, index: usize, folder: &Path) -> bool {
        self.folder(index).starts_with(folder) || self.names(index).iter().any(|path| path.starts_with(folder))
    }

    pub fn file(&self, index: usize) -> Option<&'a FileAction> {
        if let Action::File(file) = &self.steps()[index].action { Some(file) } else { None }
    }

    pub fn invocation(&self, index: usize) -> Option<&Invocation> {
        let Action::Run(command) = &self.steps()[index].action else { return None };
        let home = self.call.env.home().and_then(Path::to_str);
        Some(self.facts[index].invocation.get_or_init(|| Invocation::new(command.name(), &command.args, home)))
    }

    /// The steps before `index` that come from the same simple command, latest first.
    pub fn same_command_before(&self, index: usize) -> impl Iterator<Item = usize> {
        let steps = self.steps();
        (1..index).rev().take_while(move |earlier| Rc::ptr_eq(&steps[*earlier].source, &steps[index].source))
    }

    /// The names of the file that step `index` touches: where it really is, then as it was called.
    pub fn names(&self, index: usize) -> &[PathBuf] {
        let Some(file) = self.file(index) else { return &[] };
        self.facts[index].names.get_or_init(|| {
            let called = paths::normalized(&file.path);
            let mut names = match file.path.parent().zip(file.path.file_name()) {
                Some((folder, name)) if !file.path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
                    let entry = if folder == self.call.cwd { self.cwd().join(name) } else { paths::entry(&file.path) };
                    // Deleting a symlink leaves its target alone.
                    let target = (file.access != Access::Delete && entry.is_symlink()).then(|| paths::resolved(&entry));
                    target.into_iter().chain([entry]).collect()
                }
                Some(_) | None => vec![paths::resolved(&file.path)],
            };
            // Only a link inside the project gives a file a second name that rules could mean.
            let is_other_name = !names.contains(&called)
                && called.starts_with(self.cwd())
                && !file.path.components().any(|part| part.as_os_str() == "..");
            names.extend(is_other_name.then_some(called));
            names
        })
    }

    /// What is below the folder that the recursive step `index` touches.
    pub fn below(&self, index: usize) -> &Listing {
        self.facts[index].below.get_or_init(|| {
            let touched = self.file(index).zip(self.names(index).first());
            touched.map(|(file, folder)| Listing::of(file, folder)).unwrap_or_default()
        })
    }

    /// The files that step `index` stages or commits.
    pub fn staged(&self, index: usize) -> Result<&[PathBuf], GitError> {
        let staged = self.facts[index].staged.get_or_init(|| super::staging::files(self, index));
        staged.as_deref().map_err(Clone::clone)
    }

    /// `path` as a rule with `base` sees it.
    pub fn locate<'b>(&'b self, path: &'b Path, base: &Base) -> Located<'b> {
        let in_project = |relative: &'b Path| {
            let mut inside = WORK_TREES.iter().find_map(|folder| relative.strip_prefix(folder).ok())?.components();
            inside.next().map(|_| inside.as_path())
        };
        let relative = path.strip_prefix(self.root(base)).ok().map(|relative| in_project(relative).unwrap_or(relative));
        Located { absolute: path, relative, home: self.call.env.home(), names_match_outside: *base == Base::Anywhere }
    }

    /// `path` for the agent to read.
    pub fn shown(&self, path: &Path) -> String {
        match path.strip_prefix(self.cwd()) {
            Ok(relative) if !relative.as_os_str().is_empty() => relative.display().to_string(),
            Ok(_) | Err(_) => paths::abbreviated(path, self.call.env.home()),
        }
    }
}
