//! The parts of shell syntax that decide what runs.

use std::rc::Rc;

/// A command, simple or compound.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Node {
    Simple(Simple),
    Sequence(Vec<Node>),
    /// Commands joined by `&&` and `||`.
    Chain(Box<Node>, Vec<(Link, Node)>),
    Pipeline(Vec<Node>),
    Not(Box<Node>),
    Background(Box<Node>),
    Subshell(Box<Node>),
    /// A compound command with redirections.
    Redirected(Box<Node>, Vec<Redirect>),
    /// Conditions with their bodies, then the `else` body.
    If(Vec<(Node, Node)>, Box<Node>),
    For {
        variable: String,
        words: Vec<Template>,
        body: Box<Node>,
    },
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    Case {
        subject: Template,
        arms: Vec<CaseArm>,
    },
    Function {
        name: String,
        body: Rc<Node>,
    },
    /// `[[ subject == pattern ]]`.
    Matches {
        subject: Template,
        pattern: Template,
    },
    /// `[[ subject =~ pattern ]]`.
    Searches {
        subject: Template,
        pattern: Template,
    },
    /// A test or a sum that we do not work out. Its expansions still run.
    Undecided(Template),
    Unreadable(Unreadable),
}

/// Source that does not parse.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unreadable {
    pub source: Rc<str>,
    pub reason: String,
}

impl Unreadable {
    /// `source`, in which `opening` is not closed.
    pub(super) fn open(source: &str, opening: &str) -> Self {
        Self { source: source.into(), reason: format!("a {opening} is not closed") }
    }
}

/// Assignments, a program with its arguments, and redirections.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Template>,
    /// What `export`, `local` and their kin assign.
    pub declared: Vec<Assignment>,
    pub redirects: Vec<Redirect>,
    /// The command as it was written, less any text that it carries.
    pub source: Rc<str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    And,
    Or,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CaseArm {
    pub patterns: Vec<Template>,
    pub body: Node,
    /// Whether later arms may run after this one, as with `;&`.
    pub goes_on: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assignment {
    pub name: String,
    pub value: Value,
    pub appends: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    Scalar(Template),
    Array(Vec<Template>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Redirect {
    /// A file is opened for reading.
    Read { path: Template, is_stdin: bool },
    /// A file is opened for writing.
    Write { path: Template, appends: bool, is_stdout: bool },
    /// A heredoc or here-string.
    Text { text: Template, is_stdin: bool },
    /// Standard output goes to another descriptor.
    Silence,
}

/// A word before expansion.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Template(pub Vec<Part>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    Text {
        text: String,
        quoted: bool,
    },
    Parameter(Box<Parameter>),
    /// `$(…)` or backticks.
    Substitution {
        body: Box<Node>,
        source: Rc<str>,
        quoted: bool,
    },
    /// `<(…)` or `>(…)`.
    Process(Box<Node>),
    /// An expansion whose value we do not work out. Those inside it still run.
    Opaque {
        inner: Template,
        source: Rc<str>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub index: Index,
    pub operator: Option<(Operator, Template)>,
    pub quoted: bool,
}

/// Which elements of a variable are meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Index {
    At(usize),
    /// `@`: a word each.
    Each,
    /// `*`: one word.
    Joined,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operator {
    /// `:-`, and `:=` when it assigns.
    Default { assigns: bool },
    /// `:+`.
    Alternative,
    /// `:?`.
    Require,
    /// `#`, `##`, `%` and `%%`.
    Trim { side: Side, longest: bool },
    /// `/old/` and `//old/`, where `old` is plain text.
    Replace { old: String, every: bool },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Start,
    End,
}

impl Template {
    /// Text that is not expanded any further.
    pub fn literal(text: impl Into<String>) -> Self {
        Self(vec![Part::Text { text: text.into(), quoted: true }])
    }

    /// A word that cannot be known, inside which `inner` is expanded.
    pub fn opaque(inner: Self, source: &str) -> Self {
        Self(vec![Part::Opaque { inner, source: source.into() }])
    }

    /// `"$@"`.
    pub fn arguments() -> Self {
        let each = Parameter { name: "@".to_owned(), index: Index::Each, operator: None, quoted: true };
        Self(vec![Part::Parameter(Box::new(each))])
    }
}
