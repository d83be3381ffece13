//! Every directive of a project, understood or not.

use std::path::{Path, PathBuf};

use super::compile::{Directive, Select, directives};
use super::find::{FindError, Finder, Keep, Source, Unread};
use crate::environment::{CLAUDE_FOLDER, Environment, PROGRAM};
use crate::policy::Origin;
use crate::policy::custom::{Base, Placed};
use crate::text::ReadError;
use crate::{paths, text, walk};

/// Instruction files with their tagged directives.
#[derive(Debug)]
pub struct Scan {
    /// The folder that paths are shown from.
    pub folder: PathBuf,
    pub files: Vec<(Source, Vec<Directive>)>,
    pub unread: Vec<Unread>,
}

/// A tagged passage that is not enforced, or not in full.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NotUnderstood {
    pub origin: Origin,
    pub text: String,
    pub reason: String,
    /// A wording that would work.
    pub wording: Option<String>,
    /// Whether the line has a tag of its own and none of it is enforced.
    pub tagged_itself: bool,
}

impl Source {
    pub fn origin(&self, line: usize) -> Origin {
        Origin::File { path: self.path.clone(), line }
    }

    /// The rules of `directive`, which is one of this file's.
    pub fn placed(&self, directive: Directive) -> impl Iterator<Item = Placed> {
        directive.rules.into_iter().map(move |rule| Placed {
            rule,
            origin: self.origin(directive.line),
            base: self.base.clone(),
        })
    }

    /// The rules that this file's tags put in force.
    pub fn rules(&self) -> impl Iterator<Item = Placed> {
        directives(&self.text, Select::Tagged).into_iter().flat_map(|directive| self.placed(directive))
    }
}

impl Scan {
    /// All that is in force for a call in `cwd`: the machine's files, the user's, and those from `cwd` upwards.
    pub fn of(env: &Environment, cwd: &Path) -> Result<Self, FindError> {
        let cwd = paths::resolved(cwd);
        let mut finder = Finder::new(env.home(), Keep::All);
        finder.add_personal(env)?;
        finder.add_upwards(&cwd)?;
        Ok(Self::new(cwd, finder))
    }

    /// As [`Self::of`], with the files in the folders below `cwd` if that is in a repository.
    pub fn with_nested(env: &Environment, cwd: &Path) -> Result<Self, FindError> {
        let cwd = paths::resolved(cwd);
        let mut finder = Finder::new(env.home(), Keep::All);
        finder.add_personal(env)?;
        finder.add_upwards(&cwd)?;
        if paths::repository_root(&cwd).is_some() {
            add_nested(&mut finder, &cwd)?;
        }
        Ok(Self::new(cwd, finder))
    }

    /// The files of the project at `root` alone, those in its folders included.
    pub fn of_project(root: &Path) -> Result<Self, FindError> {
        let root = paths::resolved(root);
        let mut finder = Finder::new(None, Keep::All);
        finder.add_folder(&root)?;
        add_nested(&mut finder, &root)?;
        Ok(Self::new(root, finder))
    }

    /// The file that a person named, and what it imports.
    pub fn of_file(env: &Environment, cwd: &Path, file: &Path) -> Result<Self, FindError> {
        let path = cwd.join(file);
        if text::read_bytes(&path)?.is_none() {
            return Err(
                ReadError { path: file.to_owned(), cause: std::io::Error::other("there is no such file") }.into()
            );
        }
        let folder = paths::resolved(path.parent().unwrap_or(cwd));
        let is_personal = env.claude_dir().is_some_and(|claude| folder.starts_with(paths::resolved(&claude)));
        let mut finder = Finder::new(env.home(), Keep::All);
        finder.add_file(&path, &if is_personal { Base::Anywhere } else { Base::Folder(folder) })?;
        Ok(Self::new(paths::resolved(cwd), finder))
    }

    fn new(folder: PathBuf, finder: Finder) -> Self {
        let with_directives = |source: Source| {
            let found = directives(&source.text, Select::Tagged);
            (source, found)
        };
        Self { folder, files: finder.sources.into_iter().map(with_directives).collect(), unread: finder.unread }
    }

    /// `path` from the scanned folder.
    pub fn shown(&self, path: &Path) -> String {
        let root = paths::repository_root(&self.folder).unwrap_or(&self.folder);
        let mut folders = self.folder.ancestors().take_while(|folder| folder.starts_with(root)).enumerate();
        let relative =
            folders.find_map(|(up, folder)| Some(Path::new(&"../".repeat(up)).join(path.strip_prefix(folder).ok()?)));
        text::printable(&relative.as_deref().unwrap_or(path).to_string_lossy())
    }

    /// The file and line of `origin`, from the scanned folder.
    pub fn place(&self, origin: &Origin) -> String {
        match origin {
            Origin::File { path, line } => format!("{}:{line}", self.shown(path)),
            Origin::BuiltIn => origin.to_string(),
        }
    }

    /// The path of every file that was read.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(source, _)| source.path.as_path())
    }

    /// Every tagged passage, with its file.
    pub fn directives(&self) -> impl Iterator<Item = (&Source, &Directive)> {
        self.files.iter().flat_map(|(source, found)| found.iter().map(move |directive| (source, directive)))
    }

    pub fn has_tags(&self) -> bool {
        self.directives().next().is_some()
    }

    pub fn rules(&self) -> impl Iterator<Item = Placed> {
        self.directives().flat_map(|(source, directive)| source.placed(directive.clone()))
    }

    pub fn not_understood(&self) -> Vec<NotUnderstood> {
        let missed = self.directives().filter_map(|(source, directive)| {
            let miss = directive.miss.as_ref()?;
            let is_whole = directive.rules.is_empty();
            Some(NotUnderstood {
                origin: source.origin(directive.line),
                text: directive.text.clone(),
                reason: if is_whole { miss.to_string() } else { format!("only part of it is enforced: {miss}") },
                wording: miss.wording(&directive.text),
                tagged_itself: directive.is_tagged_itself && is_whole,
            })
        });
        missed.collect()
    }

    /// The untagged passages that would be rules if they were tagged, with their files.
    pub fn taggable(&self) -> Vec<(&Source, Directive)> {
        // What `install` writes only describes the built-in rules.
        let own_prose = format!("rules/{PROGRAM}.md");
        let sources = self.files.iter().map(|(source, _)| source).filter(|source| !source.path.ends_with(&own_prose));
        sources
            .flat_map(|source| directives(&source.text, Select::Untagged).into_iter().map(move |found| (source, found)))
            .collect()
    }
}

/// Adds the files below `root`, but not those of other repositories and work trees there.
fn add_nested(finder: &mut Finder, root: &Path) -> Result<(), FindError> {
    // `root` itself may lie in such a folder, as the client's own work trees do.
    let is_in_claude_folder = |path: &Path| path.iter().skip(root.iter().count()).any(|name| name == CLAUDE_FOLDER);
    let is_sign = |path: &PathBuf| {
        super::is_instruction_file(path) && !is_in_claude_folder(path) || path.ends_with(CLAUDE_FOLDER)
    };
    let mut folders: Vec<PathBuf> =
        walk::below(root).filter(is_sign).filter_map(|path| Some(path.parent()?.to_owned())).collect();
    folders.sort();
    folders.retain(|folder| paths::repository_root(folder) == paths::repository_root(root));
    folders.iter().try_for_each(|folder| finder.add_folder(folder))
}
