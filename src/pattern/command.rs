//! The ways in which the client reads a command before it tries a deny or ask rule.

use std::collections::HashMap;

use crate::limits::Limit;
use crate::shell::{self, Node, Part, Simple, Template, Value};

/// A longer value is no "simple variable". This also keeps `a=$a$a` from growing without bound.
const LONGEST_VALUE: usize = 256;

/// Programs that the client looks through, each with whether it does so past options too.
const WRAPPERS: [(&str, bool); 12] = [
    ("builtin", true),
    ("command", true),
    ("env", true),
    ("exec", true),
    ("nice", true),
    ("noglob", true),
    ("nohup", true),
    ("stdbuf", true),
    ("sudo", true),
    ("time", true),
    ("timeout", true),
    ("xargs", false),
];

/// A command line as the client takes it apart. It sees less than the guard: nothing inside `sh -c` or `eval`.
#[derive(Debug, Default)]
pub struct Reading {
    /// Each text that rules are tried on, besides the line itself.
    pub spellings: Vec<String>,
    commands: usize,
    has_pipe: bool,
    variables: HashMap<String, String>,
}

impl Reading {
    pub fn of(line: &str) -> Self {
        let mut reading = Self::default();
        // A line past the parser's limits has no parts, and is matched whole.
        if let Ok(node) = shell::parse(line, 0) {
            reading.visit(&node);
        }
        reading
    }

    /// Whether rules are tried on the whole line too. With a pipe in it, a `*` spans its commands.
    pub const fn counts_whole(&self) -> bool {
        self.commands <= 1 || self.has_pipe
    }

    fn visit(&mut self, node: &Node) {
        self.has_pipe |= matches!(node, Node::Pipeline(stages) if stages.len() > 1);
        let inner: Vec<&Node> = match node {
            Node::Simple(simple) => return self.visit_simple(simple),
            Node::Sequence(nodes) | Node::Pipeline(nodes) => nodes.iter().collect(),
            Node::Chain(first, rest) => std::iter::once(&**first).chain(rest.iter().map(|(_, node)| node)).collect(),
            Node::Not(body)
            | Node::Background(body)
            | Node::Subshell(body)
            | Node::Redirected(body, _)
            | Node::For { body, .. } => vec![body],
            Node::If(arms, last) => arms.iter().flat_map(|(test, body)| [test, body]).chain([&**last]).collect(),
            Node::While { condition, body } => vec![condition, body],
            Node::Case { arms, .. } => arms.iter().map(|arm| &arm.body).collect(),
            Node::Function { body, .. } => vec![body],
            Node::Matches { .. } | Node::Searches { .. } | Node::Undecided(_) | Node::Unreadable(_) => Vec::new(),
        };
        for node in inner {
            self.visit(node);
        }
    }

    fn visit_simple(&mut self, simple: &Simple) {
        self.commands += 1;
        let words: Vec<String> = simple.words.iter().map(|word| self.text_of(word)).collect();
        self.spellings.extend(unwrapped(&words));
        for assignment in simple.assignments.iter().chain(&simple.declared) {
            let Value::Scalar(value) = &assignment.value else { continue };
            let value = self.text_of(value);
            if value.len() <= LONGEST_VALUE {
                self.variables.insert(assignment.name.clone(), value);
            }
        }
    }

    /// A word without its quotes, with plain variables filled in. The commands inside it are visited.
    fn text_of(&mut self, word: &Template) -> String {
        let texts = word.0.iter().map(|part| match part {
            Part::Text { text, .. } => text.clone(),
            Part::Parameter(used) => {
                self.variables.get(&used.name).cloned().unwrap_or_else(|| format!("${}", used.name))
            }
            Part::Substitution { body, source, .. } => {
                self.visit(body);
                source.to_string()
            }
            Part::Process(body) => {
                self.visit(body);
                String::new()
            }
            Part::Opaque { source, .. } => source.to_string(),
        });
        texts.collect()
    }
}

/// A simple command, and again without each leading assignment, wrapper and folder.
fn unwrapped(mut words: &[String]) -> Vec<String> {
    let mut spellings = Vec::new();
    while let [first, rest @ ..] = words
        && Limit::Nesting.admit(spellings.len()).is_ok()
    {
        let folder = first.rfind('/').map_or(0, |slash| slash + 1);
        if is_assignment(first) {
            words = rest;
            continue;
        }
        let text = words.join(" ");
        spellings.extend((folder > 0).then(|| text[folder..].to_owned()));
        spellings.push(text);
        let is_option = |word: &&String| word.starts_with(|c: char| c == '-' || c.is_ascii_digit());
        words = match WRAPPERS.iter().find(|(name, _)| *name == &first[folder..]) {
            Some((_, true)) => &rest[rest.iter().take_while(is_option).count()..],
            Some((_, false)) => rest,
            None => &[],
        };
    }
    spellings
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}
