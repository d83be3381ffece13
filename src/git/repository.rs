//! A repository on disk. Each fact is read when it is first asked for.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::refs::{Refs, Target};
use super::{Branch, Config, GitError};
use crate::environment::Environment;
use crate::{paths, platform, text};

/// One work tree of a repository, or a bare repository.
#[derive(Debug)]
pub struct Repository {
    work_tree: Option<PathBuf>,
    git_dir: PathBuf,
    common_dir: PathBuf,
    env: Environment,
    config: OnceCell<Config>,
    refs: OnceCell<Refs>,
    head: OnceCell<Option<Branch>>,
}

impl Repository {
    /// The repository that git would use in the absolute `folder`.
    pub fn discover(folder: &Path, env: &Environment) -> Result<Option<Self>, GitError> {
        paths::resolved(folder).ancestors().find_map(|folder| Self::at(folder, env).transpose()).transpose()
    }

    /// The repository whose root is exactly `folder`, a path without symlinks.
    pub fn at(folder: &Path, env: &Environment) -> Result<Option<Self>, GitError> {
        match Self::open(&folder.join(".git"), env)? {
            Some(found) => Ok(Some(Self { work_tree: Some(folder.to_owned()), ..found })),
            None if folder.join("HEAD").is_file() && gix_discover::is_git(folder).is_ok() => Self::open(folder, env),
            None => Ok(None),
        }
    }

    /// The repository that `--git-dir` would name with this path.
    pub fn open(git_dir: &Path, env: &Environment) -> Result<Option<Self>, GitError> {
        let Ok(metadata) = git_dir.metadata() else { return Ok(None) };
        let mut work_tree = git_dir.parent().filter(|_| git_dir.ends_with(".git")).map(Path::to_owned);
        let git_dir = if metadata.is_file() {
            let target = gix_discover::path::from_gitdir_file(git_dir);
            paths::resolved(&target.map_err(|_| GitError::unreadable(git_dir, "it names no git folder"))?)
        } else {
            git_dir.to_owned()
        };
        if git_dir.join("HEAD").symlink_metadata().is_err() {
            return Ok(None);
        }
        let mut common_dir = git_dir.clone();
        if !git_dir.ends_with(".git") {
            let linked =
                |name| text::read_bytes(&git_dir.join(name)).map(|read| read.map(|bytes| path_in(&git_dir, &bytes)));
            common_dir = linked("commondir")?.unwrap_or(common_dir);
            if work_tree.is_none() {
                work_tree = linked("gitdir")?.map(gix_discover::path::without_dot_git_dir);
            }
        }
        Ok(Some(Self {
            work_tree,
            git_dir,
            common_dir,
            env: env.clone(),
            config: OnceCell::new(),
            refs: OnceCell::new(),
            head: OnceCell::new(),
        }))
    }

    /// The checked-out files, unless the repository is bare.
    pub fn work_tree(&self) -> Option<&Path> {
        self.work_tree.as_deref()
    }

    /// The work tree, or the git folder of a bare repository.
    pub fn root(&self) -> &Path {
        self.work_tree().unwrap_or(&self.git_dir)
    }

    /// The folder that people know the repository by: its first work tree, if it has one.
    pub fn home(&self) -> &Path {
        self.main_work_tree().unwrap_or(self.root())
    }

    /// The git folder of this work tree.
    pub fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    /// The git folder that all work trees share. It identifies the repository.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// Whether this is a work tree made by `git worktree add`.
    pub fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// The repository's first work tree.
    pub fn main_work_tree(&self) -> Option<&Path> {
        if self.is_linked() {
            self.common_dir.parent().filter(|_| self.common_dir.ends_with(".git"))
        } else {
            self.work_tree()
        }
    }

    /// The root and the branch of each of the repository's work trees, if it has more than one.
    pub fn work_trees(&self) -> Result<Vec<(PathBuf, Option<Branch>)>, GitError> {
        let Ok(linked) = self.common_dir.join("worktrees").read_dir() else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        for git_dir in linked.flatten().map(|entry| entry.path()).chain([self.common_dir.clone()]) {
            if let Some(tree) = Self::open(&git_dir, &self.env)?.filter(|tree| tree.work_tree.is_some()) {
                found.push((tree.root().to_owned(), tree.head()?));
            }
        }
        Ok(found)
    }

    /// The repository that this one is a submodule of.
    pub fn superproject(&self) -> Result<Option<Self>, GitError> {
        let above = self.work_tree().and_then(Path::parent);
        let Some(outer) = above.map(|above| Self::discover(above, &self.env)).transpose()?.flatten() else {
            return Ok(None);
        };
        Ok(outer.submodules()?.iter().any(|path| path == self.root()).then_some(outer))
    }

    /// The folders of this repository's submodules.
    pub fn submodules(&self) -> Result<Vec<PathBuf>, GitError> {
        let listing = Config::of_file(&self.root().join(".gitmodules"))?;
        let named = listing.entries().filter(|(key, _)| key.rsplit('.').next() == Some("path"));
        let folders = named.map(|(_, path)| paths::normalized(&self.root().join(path)));
        Ok(folders.filter(|folder| folder.starts_with(self.root()) && folder != self.root()).collect())
    }

    pub fn env(&self) -> &Environment {
        &self.env
    }

    /// The configuration from all files.
    pub fn config(&self) -> Result<&Config, GitError> {
        once(&self.config, || Config::load(&self.env, &self.git_dir, &self.common_dir, || self.head().ok().flatten()))
    }

    /// The branch that is checked out, or `None` on a detached HEAD.
    pub fn head(&self) -> Result<Option<Branch>, GitError> {
        once(&self.head, || self.read_head()).cloned()
    }

    fn read_head(&self) -> Result<Option<Branch>, GitError> {
        // Read directly: the ref store needs the configuration, whose includes can depend on the branch.
        let head = self.state_file("HEAD")?.unwrap_or_default();
        Ok(match head.strip_prefix("ref:").map(str::trim_start) {
            Some(REFTABLE_HEAD) => match once(&self.refs, || Refs::listed(&self.git_dir, &self.env))?.find("HEAD")? {
                Some(Target::Symbolic(name)) => Branch::of_ref(&name),
                Some(Target::Object(_)) | None => None,
            },
            name => name.and_then(Branch::of_ref),
        })
    }

    /// The trimmed text of a file in the git folder, such as `MERGE_HEAD`.
    pub fn state_file(&self, name: &str) -> Result<Option<String>, GitError> {
        Ok(text::read_bytes(&self.git_dir.join(name))?.map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned()))
    }

    /// The ref with this full name.
    pub fn find_ref(&self, name: &str) -> Result<Option<Target>, GitError> {
        self.refs()?.find(name)
    }

    /// The full names of at most `most` refs below `prefix`, which ends with a slash.
    pub fn ref_names(&self, prefix: &str, most: usize) -> Result<Vec<String>, GitError> {
        self.refs()?.names(prefix, most)
    }

    /// The branch that `origin/HEAD` points at.
    pub fn default_branch(&self) -> Result<Option<Branch>, GitError> {
        Ok(match self.find_ref("refs/remotes/origin/HEAD")? {
            Some(Target::Symbolic(name)) => name.strip_prefix("refs/remotes/origin/").map(Branch::new),
            Some(Target::Object(_)) | None => None,
        })
    }

    /// Whether any remote is configured.
    pub fn has_remote(&self) -> Result<bool, GitError> {
        Ok(self.config()?.entries().any(|(key, _)| Config::remote_of(key).is_some()))
    }

    fn refs(&self) -> Result<&Refs, GitError> {
        let config = self.config()?;
        once(&self.refs, || match config.get("extensions.refstorage") {
            Some("reftable") => Refs::listed(&self.git_dir, &self.env),
            Some(_) | None => Ok(Refs::files(&self.git_dir, &self.common_dir, config.get("extensions.objectformat"))),
        })
    }
}

/// What the `HEAD` file of a reftable repository says.
const REFTABLE_HEAD: &str = "refs/heads/.invalid";

fn path_in(folder: &Path, line: &[u8]) -> PathBuf {
    paths::normalized(&folder.join(platform::os_str(line.trim_ascii_end())))
}

pub(super) fn once<T>(cell: &OnceCell<T>, read: impl FnOnce() -> Result<T, GitError>) -> Result<&T, GitError> {
    if let Some(made) = cell.get() {
        return Ok(made);
    }
    let made = read()?;
    Ok(cell.get_or_init(|| made))
}
