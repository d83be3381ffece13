//! A repository's files, at the base and as they are now. No read leaves the repository.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::CheckError;
use crate::audit::Scope;
use crate::environment::{CLAUDE_FOLDER, Environment};
use crate::limits::Limit;
use crate::{git, paths, platform, settings, text};

/// One version of a repository's files. Every path is absolute.
pub trait Tree {
    /// The bytes of a file, or `None` if there is none. A link that leads outside is an error.
    fn bytes(&self, path: &Path) -> Result<Option<Vec<u8>>, CheckError>;

    /// The files that a clone would have.
    fn files(&self) -> impl Iterator<Item = &Path>;

    fn text(&self, path: &Path) -> Result<Option<String>, CheckError> {
        self.bytes(path)?.map(|bytes| utf8(path, bytes)).transpose()
    }

    /// The text of an instruction file or import. Like the guard, this passes over what lies outside.
    fn markdown(&self, path: &Path) -> Result<Option<String>, CheckError> {
        match self.bytes(path) {
            Ok(bytes) => Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into_owned())),
            Err(CheckError::OutsideLink(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// The files on disk.
pub struct WorkTree<'a> {
    pub root: &'a Path,
    tracked: Vec<PathBuf>,
    untracked: Vec<PathBuf>,
}

/// The files of a commit.
pub struct Commit<'a> {
    root: &'a Path,
    env: &'a Environment,
    blobs: BTreeMap<PathBuf, Blob>,
    /// By object name, since each read is a run of git.
    read: RefCell<HashMap<String, Vec<u8>>>,
}

struct Blob {
    object: String,
    is_link: bool,
}

impl<'a> WorkTree<'a> {
    pub fn list(root: &'a Path, env: &Environment) -> Result<Self, CheckError> {
        let args =
            ["ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", "--", ":(icase)*.md", CLAUDE_FOLDER];
        let mut tree = Self { root, tracked: Vec::new(), untracked: Vec::new() };
        for entry in git::query(root, env, &args)?.split(|&byte| byte == 0) {
            let [tag, b' ', name @ ..] = entry else { continue };
            let list = if *tag == b'?' { &mut tree.untracked } else { &mut tree.tracked };
            list.push(root.join(platform::os_str(name)));
        }
        Ok(tree)
    }

    /// The bytes of the settings file of `scope` at `path`, as far as it reaches the whole team.
    ///
    /// A local file is one person's affair until it is committed: then it reaches everyone, and outranks the other.
    pub fn shared_settings(&self, scope: Scope, path: &Path) -> Result<Option<Vec<u8>>, CheckError> {
        if scope == Scope::Project || self.tracked.iter().any(|file| file == path) {
            self.bytes(path)
        } else {
            Ok(None)
        }
    }
}

impl Tree for WorkTree<'_> {
    fn bytes(&self, path: &Path) -> Result<Option<Vec<u8>>, CheckError> {
        let real = inside(self.root, path)?;
        if real.is_dir() { Ok(None) } else { Ok(text::read_bytes(&real)?) }
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        self.tracked.iter().chain(&self.untracked).map(PathBuf::as_path)
    }
}

/// The settings files of the repository at `root`, the project's first.
pub fn settings_files(root: &Path, env: &Environment) -> impl Iterator<Item = (Scope, PathBuf)> {
    let scopes = [Scope::Project, Scope::Local].into_iter();
    scopes.filter_map(move |scope| Some((scope, settings::file_of(scope, env, Some(root))?)))
}

/// The `bytes` of the file at `path` as text.
pub fn utf8(path: &Path, bytes: Vec<u8>) -> Result<String, CheckError> {
    String::from_utf8(bytes).map_err(|_| CheckError::unreadable(path, text::ReadError::not_utf8(path).cause))
}

/// Where `path` leads, which must be inside `root`.
pub fn inside(root: &Path, path: &Path) -> Result<PathBuf, CheckError> {
    if settings::stays_inside(path, root) {
        Ok(paths::resolved(path))
    } else {
        Err(CheckError::OutsideLink(path.to_owned()))
    }
}

impl<'a> Commit<'a> {
    /// The files of `commit`, or none.
    pub fn list(root: &'a Path, env: &'a Environment, commit: Option<&str>) -> Result<Self, CheckError> {
        let listing = commit.map(|commit| git::query(root, env, &["ls-tree", "-r", "-z", commit])).transpose()?;
        let listing = listing.unwrap_or_default();
        let blobs = listing.split(|&byte| byte == 0).filter_map(|entry| {
            let (fields, name) = entry.split_at(memchr::memchr(b'\t', entry)?);
            let fields = String::from_utf8_lossy(fields);
            let (mode, object) = fields.split_once(" blob ")?;
            Some((
                root.join(platform::os_str(&name[1..])),
                Blob { object: object.to_owned(), is_link: mode == "120000" },
            ))
        });
        Ok(Self { root, env, blobs: blobs.collect(), read: RefCell::default() })
    }

    fn content(&self, blob: &Blob) -> Result<Vec<u8>, CheckError> {
        if let Some(bytes) = self.read.borrow().get(&blob.object) {
            return Ok(bytes.clone());
        }
        let bytes = git::query(self.root, self.env, &["cat-file", "blob", &blob.object])?;
        Limit::TextFile.admit(bytes.len())?;
        self.read.borrow_mut().insert(blob.object.clone(), bytes.clone());
        Ok(bytes)
    }
}

impl Tree for Commit<'_> {
    /// A link that led outside counts as no file: the change that repairs it must be able to pass.
    fn bytes(&self, path: &Path) -> Result<Option<Vec<u8>>, CheckError> {
        let mut path = path.to_owned();
        for _ in 0..paths::MOST_LINKS {
            let Some((at, blob)) = path.ancestors().find_map(|at| self.blobs.get_key_value(at)) else { break };
            if !blob.is_link {
                return (*at == path).then(|| self.content(blob)).transpose();
            }
            let target = at.with_file_name(platform::os_str(&self.content(blob)?));
            path = paths::normalized(
                &target.components().chain(path.components().skip(at.components().count())).collect::<PathBuf>(),
            );
        }
        Ok(None)
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        self.blobs.keys().map(PathBuf::as_path)
    }
}
