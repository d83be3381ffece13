//! Rules written in Markdown and in policy files.

mod cases;
mod docs;
mod exact;
mod finding;
mod per_rule;
mod prior;
mod robustness;
mod scan;
mod tags;

use serde_json::{Value, json};

use crate::support::{Answer, Sandbox};

/// Repositories in which `plain/`, which has no git rules, has this CLAUDE.md.
fn with_rules(markdown: &str) -> Sandbox {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("plain/CLAUDE.md", markdown);
    sandbox
}

/// The input of a Write to `path` in the sandbox.
fn writing(path: &str) -> Value {
    json!({"file_path": format!("{{root}}/{path}"), "content": "new\n"})
}

fn write(sandbox: &Sandbox, path: &str) -> Answer {
    sandbox.ask_tool("plain", "Write", &writing(path))
}
