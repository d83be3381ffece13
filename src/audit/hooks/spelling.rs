//! One spelling for all the ways to write a hook's command line.

use std::path::Path;

use crate::shell::{Index, Link, Node, Parameter, Part, Redirect, Simple, Template};

/// The variable that holds the project's root.
pub const PROJECT: &str = "CLAUDE_PROJECT_DIR";

/// The characters that mean something else in quotes.
const SPECIAL: &str = "\\$~*?[{ |&;<>";

/// The spelling of a line of plain commands. A test or a loop has none, since the tree does not hold all of it.
pub fn of_line(node: &Node) -> Option<String> {
    let joined =
        |nodes: &[Node], separator| Some(nodes.iter().map(of_line).collect::<Option<Vec<_>>>()?.join(separator));
    match node {
        Node::Simple(simple) => of_simple(simple),
        Node::Sequence(steps) if let [only] = steps.as_slice() => of_line(only),
        Node::Sequence(steps) => Some(format!("{{ {} }}", joined(steps, "; ")?)),
        Node::Pipeline(stages) => joined(stages, " | "),
        Node::Chain(first, rest) if rest.is_empty() => of_line(first),
        Node::Chain(first, rest) => {
            let chained = rest.iter().try_fold(of_line(first)?, |line, (link, next)| {
                Some(format!("{line} {} {}", if *link == Link::And { "&&" } else { "||" }, of_line(next)?))
            });
            Some(format!("{{ {} }}", chained?))
        }
        Node::Not(_)
        | Node::Background(_)
        | Node::Subshell(_)
        | Node::Redirected(..)
        | Node::If(..)
        | Node::For { .. }
        | Node::While { .. }
        | Node::Case { .. }
        | Node::Function { .. }
        | Node::Matches { .. }
        | Node::Searches { .. }
        | Node::Undecided(_)
        | Node::Unreadable(_) => None,
    }
}

/// The spelling of a program and its arguments. With no shell, the project's placeholder is all that is expanded.
pub fn of_arguments(words: &[&str]) -> String {
    let placeholder = variable(PROJECT);
    of_words(words.iter().map(|word| escaped(word).replace(&escaped(&placeholder), &placeholder)).collect())
}

fn of_simple(simple: &Simple) -> Option<String> {
    if !simple.assignments.is_empty() || !simple.declared.is_empty() {
        return None;
    }
    let mut line = of_words(simple.words.iter().map(of_word).collect::<Option<_>>()?);
    for redirect in &simple.redirects {
        match redirect {
            // The client reads a hook's answer from its status and its standard output.
            Redirect::Write { is_stdout: false, .. } => {}
            Redirect::Write { path, .. } => line.extend([" >", &of_word(path)?]),
            Redirect::Silence => line.push_str(" >&"),
            Redirect::Read { .. } | Redirect::Text { .. } => return None,
        }
    }
    Some(line)
}

fn of_words(words: Vec<String>) -> String {
    let mut words: Vec<String> = words.into_iter().skip_while(|word| word == "exec").map(in_project).collect();
    let is_script = |word: &str| word.contains('/') && Path::new(word).extension().is_some_and(|ending| ending == "sh");
    if matches!(words.as_slice(), [shell, script, ..] if shell == "bash" && is_script(script)) {
        words.remove(0);
    }
    words.join(" ")
}

fn of_word(word: &Template) -> Option<String> {
    let parts = word.0.iter().map(|part| match part {
        Part::Text { text, quoted: true } => Some(escaped(text)),
        Part::Text { text, quoted: false } => Some(text.clone()),
        Part::Parameter(used) => match &**used {
            Parameter { name, index: Index::At(0), operator: None, .. } => Some(variable(name)),
            Parameter { .. } => None,
        },
        Part::Substitution { source, .. } => Some(source.to_string()),
        Part::Process(_) | Part::Opaque { .. } => None,
    });
    let text: String = parts.collect::<Option<_>>()?;
    Some(match text.strip_prefix("~/") {
        Some(rest) => format!("{}/{rest}", variable("HOME")),
        None if text.is_empty() => "''".to_owned(),
        None => text,
    })
}

/// A path in the project, relative to its root.
fn in_project(word: String) -> String {
    let root = variable(PROJECT) + "/";
    match word.strip_prefix(&root).or(word.strip_prefix("./")) {
        Some(path) if path.contains('/') => path.to_owned(),
        // Without a folder, the name would be looked up on PATH.
        Some(name) => format!("./{name}"),
        None => word,
    }
}

fn variable(name: &str) -> String {
    format!("${{{name}}}")
}

fn escaped(text: &str) -> String {
    text.chars().flat_map(|c| SPECIAL.contains(c).then_some('\\').into_iter().chain([c])).collect()
}
