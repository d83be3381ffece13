//! The weakening audit and `check`.

mod acceptance;
mod base;
mod ci;
mod document;
mod formats;
mod matching;
mod pairs;
mod policy;
mod repository;
mod witnesses;

use serde_json::Value;

use crate::support::{Outcome, Sandbox};

const SETTINGS: &str = "project/.claude/settings.json";

/// Narrows the deny rule that [`adopted`] commits.
const WEAKEN: &str = "sed -i.bak 's/terraform \\*/terraform destroy */' .claude/settings.json && rm .claude/*.bak";

/// A sandbox whose `project/` has adopted the tool on `main`, after `setup`, and is now on a fresh work branch.
fn adopted(setup: &str) -> Sandbox {
    let sandbox = Sandbox::with_repositories();
    sandbox.write(SETTINGS, "{\n  \"permissions\": {\n    \"deny\": [\n      \"Bash(terraform *)\"\n    ]\n  }\n}\n");
    let adopt = "gitflow-hooks install --scope project --yes\ngit add -A && git commit -qm adopt && git push -q";
    sandbox.sh("project", &format!("git switch -q main\n{setup}\n{adopt}\ngit switch -qc feature/1-x"));
    sandbox
}

/// A sandbox with a weakening pushed as `feature/1-x`.
fn proposed() -> Sandbox {
    let sandbox = adopted("");
    sandbox.sh("project", &format!("{WEAKEN} && git commit -qam weaken && git push -q origin HEAD"));
    sandbox
}

/// The findings of a run in JSON, each as `standing code file`. The exit status must agree with them.
#[track_caller]
fn listed(outcome: &Outcome) -> Vec<String> {
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome}"));
    let line = |finding: &Value| ["standing", "code", "file"].map(|key| finding[key].as_str().unwrap()).join(" ");
    let lines: Vec<String> = report["findings"].as_array().unwrap().iter().map(line).collect();
    assert_eq!(outcome.status, Some(lines.iter().any(|line| line.starts_with("error")).into()), "{outcome}");
    lines
}

#[track_caller]
fn findings(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    listed(&sandbox.run("project", &[&["check", "--format", "json"], args].concat()))
}

const NONE: [&str; 0] = [];
const DENY_LOST: [&str; 1] = ["error deny-lost .claude/settings.json"];

const CHECK_PAGE: &str = include_str!("../../../docs/check.md");
const CI_PAGE: &str = include_str!("../../../docs/ci.md");
