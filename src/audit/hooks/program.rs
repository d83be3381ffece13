//! What a handler runs, apart from how that is spelled.

use serde_json::Value;

use super::spelling::{self, PROJECT};
use crate::audit::document::without_credentials;
use crate::shell::{self, Link, Node};

/// What a command line does with its program's exit status. The safest is the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// `|| true`: the program cannot block by its status.
    Swallows,
    Plain,
    /// `|| exit 2`: a crash blocks too.
    FailsClosed,
}

#[derive(Debug)]
pub struct Program {
    /// Equal for two handlers that run the same thing.
    pub key: String,
    /// Fit for a message.
    pub shown: String,
    pub ending: Ending,
    /// Whether it is found from any folder of the project.
    pub anchored: bool,
}

impl Program {
    pub fn of(handler: &Value) -> Self {
        let text = |key: &str| handler[key].as_str().unwrap_or_default();
        match text("type") {
            "command" => Self::of_command(text("command").trim(), handler),
            "http" => Self::plain(format!("http {}", text("url")), without_credentials(text("url"))),
            "mcp_tool" => {
                let name = format!("mcp__{}__{}", text("server"), text("tool"));
                Self::plain(format!("{name} {}", handler["input"]), name)
            }
            kind => Self::plain(format!("{kind} {}", text("prompt")), text("prompt").to_owned()),
        }
    }

    const fn plain(key: String, shown: String) -> Self {
        Self { key, shown, ending: Ending::Plain, anchored: false }
    }

    fn of_command(command: &str, handler: &Value) -> Self {
        let program = if let Some(args) = handler["args"].as_array() {
            let words: Vec<&str> = std::iter::once(command).chain(args.iter().filter_map(Value::as_str)).collect();
            Self::plain(spelling::of_arguments(&words), words.join(" "))
        } else if handler["shell"] == "powershell" {
            Self::plain(format!("powershell {command}"), command.to_owned())
        } else {
            Self::of_shell(command)
        };
        Self { anchored: program.shown.contains(PROJECT), ..program }
    }

    fn of_shell(line: &str) -> Self {
        let Ok(mut node) = shell::parse(line, 0) else { return Self::plain(line.to_owned(), line.to_owned()) };
        let ending = take_ending(&mut node);
        let as_written = || line.trim_end_matches("|| exit 2").trim_end().to_owned();
        Self { ending, ..Self::plain(spelling::of_line(&node).unwrap_or_else(as_written), line.to_owned()) }
    }
}

/// Takes from `node` the last steps that only set the exit status.
fn take_ending(node: &mut Node) -> Ending {
    let own = match node {
        Node::Sequence(steps) => match steps.as_mut_slice() {
            [] => return Ending::Plain,
            [_, .., last] if ending_by(last) == Ending::Swallows => {
                steps.pop();
                Ending::Swallows
            }
            [.., last] => return take_ending(last),
        },
        Node::Chain(first, rest) => match rest.last() {
            None => return take_ending(first),
            Some((Link::Or, last)) if ending_by(last) != Ending::Plain => {
                let own = ending_by(last);
                rest.pop();
                own
            }
            Some(_) => return Ending::Plain,
        },
        _ => return Ending::Plain,
    };
    // A status that was swallowed earlier is gone, whatever follows.
    if take_ending(node) == Ending::Swallows { Ending::Swallows } else { own }
}

/// The ending that `step` makes when it runs last.
fn ending_by(step: &Node) -> Ending {
    match step {
        Node::Sequence(steps) if let Some((last, earlier)) = steps.split_last() => {
            let only_prints = |step| spelling::of_line(step).is_some_and(|line| line.starts_with("echo "));
            if earlier.iter().all(only_prints) { ending_by(last) } else { Ending::Plain }
        }
        _ => match spelling::of_line(step).as_deref() {
            Some("true" | ":" | "exit 0") => Ending::Swallows,
            Some("exit 2") => Ending::FailsClosed,
            Some(_) | None => Ending::Plain,
        },
    }
}
