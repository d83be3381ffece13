//! What a traced call is made of.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::shell::Word;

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
}

/// A program with its arguments. For git, aliases are expanded and global options are gone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Command {
    /// The program as it was named, perhaps by a path.
    pub program: Word,
    pub args: Vec<Word>,
}

impl Command {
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

/// Steps that are known to have succeeded, as a list that paths share.
#[derive(Debug, Clone, Default)]
pub struct Proof(Option<Rc<Link>>);

#[derive(Debug)]
struct Link {
    steps: Range<usize>,
    earlier: Proof,
}

impl Proof {
    /// This proof with `steps` added.
    #[must_use]
    pub fn and(&self, steps: Range<usize>) -> Self {
        Self(Some(Rc::new(Link { steps, earlier: self.clone() })))
    }

    /// Indices into [`Trace::steps`], latest first.
    pub fn steps(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.0.as_deref(), |link| link.earlier.0.as_deref())
            .flat_map(|link| link.steps.clone().rev())
    }
}
