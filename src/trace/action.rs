//! What a traced call is made of.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Proof;
use crate::forge;
use crate::git::{Branch, Effect, GitError, Operation, View};
use crate::shell::Word;
use crate::text::is_listed;

/// Everything that a call may do, on any path through it, in order.
#[derive(Debug, Default)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// The steps that have succeeded if the call as a whole has.
    pub on_success: Proof,
}

/// One action, with where it comes from.
#[derive(Debug, Clone)]
pub struct Step {
    /// The simple command or tool call, fit to show and to log: it holds no file contents.
    pub source: Rc<str>,
    /// The folder it runs in. Like every traced path, it may hold a [`Word`]'s placeholders.
    pub folder: Rc<Path>,
    pub action: Action,
    /// The steps that have succeeded whenever this one runs.
    pub after: Proof,
}

/// Something that rules judge.
#[derive(Debug, Clone)]
pub enum Action {
    /// The tool itself is used. Every trace starts with this.
    Tool(String),
    /// A program runs. A wrapper and the program it starts are a step each.
    Run(Command),
    File(FileAction),
    Git(Box<GitAction>),
    Forge(Box<ForgeAction>),
    Unreadable(Unreadable),
}

/// How git or gh is reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Door {
    /// By its own name.
    Raw,
    /// Through `gitflow-hooks git` or `gh`, or an MCP tool.
    Wrapper,
    /// Through `gitflow-hooks commit`.
    Commit,
    /// The program cannot be known, but its arguments are git's.
    Guessed,
}

/// A git command.
#[derive(Debug, Clone)]
pub struct GitAction {
    pub operation: Operation,
    pub door: Door,
}

impl GitAction {
    /// The local branches that it commits to or moves, other than to sync them.
    pub fn commits_to(&self) -> Result<Vec<Branch>, GitError> {
        let mut branches = Vec::new();
        for effect in &self.operation.effects {
            if let Effect::Move { branch, .. } = effect {
                branches.push(branch.clone());
            } else if matches!(effect, Effect::Commit) {
                branches.extend(self.operation.view.branch()?);
            }
        }
        Ok(branches)
    }

    /// The remote branches that it creates, updates or deletes.
    pub fn pushes_to(&self) -> impl Iterator<Item = &Branch> {
        self.operation
            .effects
            .iter()
            .filter_map(|effect| if let Effect::Push(push) = effect { Some(&push.branch) } else { None })
    }
}

/// A call to GitHub.
#[derive(Debug, Clone)]
pub struct ForgeAction {
    /// The repository of the working directory.
    pub view: View,
    /// The arguments of `gh`.
    pub args: Vec<Word>,
    pub change: Option<forge::Change>,
    pub door: Door,
}

/// Source that cannot be traced, and that names something guarded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unreadable {
    /// Why, as a clause.
    pub reason: String,
}

/// A program with its arguments. For git, aliases are expanded and global options are gone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    /// The program as it was named, perhaps by a path.
    pub program: Word,
    pub args: Vec<Word>,
}

impl Command {
    /// Whether it is a well-known program that does nothing but what its traced steps show.
    pub fn is_inert(&self) -> bool {
        const INERT: &str = "echo printf ls cat grep rg head tail wc sort uniq cut tr sed awk jq tee pwd which type date sleep \
            diff find mkdir touch rm chmod basename dirname realpath readlink mktemp stat file du whoami command cd true test [";
        is_listed(INERT, self.name())
    }

    /// The program's name without its folder.
    pub fn name(&self) -> &str {
        let program = self.program.as_str();
        let name = program.rsplit(['/', '\\']).next().unwrap_or(program);
        name.strip_suffix(".exe").unwrap_or(name)
    }
}

/// A file, or a folder with all that is in it, is used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileAction {
    /// Absolute, but otherwise as it was written: `..` and symlinks are still to be followed.
    pub path: PathBuf,
    pub access: Access,
    /// Whether it reaches everything below `path`.
    pub recursive: bool,
}

/// How a file is used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Access {
    Read,
    Write(Change),
    Delete,
}

/// What a write does to a file's text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// The file will hold exactly this.
    Replace(Word),
    /// This is added at the end.
    Append(Word),
    /// Pieces are replaced, in order.
    Edit(Vec<TextEdit>),
    /// The file becomes a copy of another.
    CopyOf(PathBuf),
    /// Only its mode, owner or times change, or it is created empty.
    Metadata,
    /// The new text cannot be known.
    Opaque,
}

/// One replacement, as the Edit tool makes it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextEdit {
    pub old: String,
    pub new: String,
    pub every: bool,
}
