//! One use of a tool, as permission rules see it.

use std::fmt;
use std::path::Path;

use super::Syntax;

/// Stands for the shell commands that the client knows to read a file.
pub const SHELL_READ: &str = "cat";
/// Stands for the shell commands and redirections that the client knows to change a file.
pub const SHELL_WRITE: &str = "tee";

/// Stand-ins for folders that differ between machines. Path patterns are folded to lower case, so none names these.
const SOME_HOME: &str = "HOME";
const SOME_PROJECT: &str = "PROJECT";

/// A tool with the command, path or host that it is used on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    pub(super) tool: String,
    pub(super) subject: String,
}

/// The folders that path rules start from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Anchors {
    pub(super) home: String,
    pub(super) project: String,
    /// Where a rule with a single leading slash starts.
    pub(super) source: String,
}

impl Anchors {
    /// The folders of one machine. `source` is the config folder for the user's settings, and else the project.
    pub fn new(home: &Path, project: &Path, source: &Path) -> Self {
        Self { home: subject_of(home), project: subject_of(project), source: subject_of(source) }
    }

    /// For a project's settings, on any machine.
    pub fn of_project() -> Self {
        Self { home: SOME_HOME.to_owned(), project: SOME_PROJECT.to_owned(), source: SOME_PROJECT.to_owned() }
    }

    /// For a user's settings, on any machine.
    pub fn of_user() -> Self {
        Self { source: format!("{SOME_HOME}/.claude"), ..Self::of_project() }
    }
}

impl Call {
    /// A Bash command line.
    pub fn command(line: &str) -> Self {
        Self { tool: "Bash".to_owned(), subject: line.to_owned() }
    }

    /// A file tool on an absolute path.
    pub fn file(tool: &str, path: &Path) -> Self {
        Self { tool: tool.to_owned(), subject: subject_of(path) }
    }

    /// An everyday use of `tool`.
    pub(super) fn sample(tool: &str) -> Self {
        let subject = match syntax_of(tool) {
            Syntax::Command => "make".to_owned(),
            Syntax::Host => "example.com".to_owned(),
            Syntax::Tree => format!("{SOME_PROJECT}/notes.txt"),
            Syntax::Name => String::new(),
        };
        Self { tool: tool.to_owned(), subject }
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tool, subject } = self;
        match syntax_of(tool) {
            Syntax::Command if tool == "Bash" => f.write_str(subject),
            Syntax::Name if subject.is_empty() => f.write_str(tool),
            Syntax::Command | Syntax::Name => write!(f, "{tool} {subject}"),
            Syntax::Host => write!(f, "{tool} https://{subject}"),
            Syntax::Tree => match (subject.strip_prefix(SOME_HOME), subject.strip_prefix(SOME_PROJECT)) {
                (Some(rest), _) => write!(f, "{tool} ~{rest}"),
                (None, Some(rest)) => write!(f, "{tool} .{rest}"),
                (None, None) => write!(f, "{tool} /{subject}"),
            },
        }
    }
}

/// How the patterns for `tool` are written.
pub fn syntax_of(tool: &str) -> Syntax {
    match tool {
        "Bash" | "PowerShell" => Syntax::Command,
        "WebFetch" => Syntax::Host,
        "Read" | "Edit" | "Write" | "NotebookEdit" | SHELL_READ | SHELL_WRITE => Syntax::Tree,
        _ => Syntax::Name,
    }
}

/// The client matches paths in any letter case.
fn subject_of(path: &Path) -> String {
    path.to_string_lossy().trim_matches('/').to_lowercase()
}
