//! The matcher against results recorded from Claude Code.

use std::path::Path;
use std::rc::Rc;

use gitflow_hooks::environment::Environment;
use gitflow_hooks::git::Repositories;
use gitflow_hooks::pattern::{Anchors, Call, Effect, RuleList, SHELL_READ, SHELL_WRITE};
use gitflow_hooks::trace::{Access, Action, Tracer};
use serde::Deserialize;
use serde_json::json;

const PROJECT: &str = "/home/user/project";

#[derive(Debug, Deserialize)]
struct Row {
    rule: String,
    command: String,
    matched: bool,
    scope: Option<String>,
    tool: Option<String>,
}

impl Row {
    /// The calls that it makes, unless its result hangs on a link in the file system.
    /// In some lists that end with `rm`, the client lets a `*` span commands; that is not modelled.
    fn calls(&self) -> Option<Vec<Call>> {
        match self.tool.as_deref() {
            None => (!self.command.contains("rm -f")).then(|| vec![Call::command(&self.command)]),
            Some("Bash") => Some(self.files_in_shell()),
            Some(tool) => (!self.command.ends_with("/link")).then(|| vec![Call::file(tool, Path::new(&self.command))]),
        }
    }

    /// What its command does to files, as path rules see it.
    fn files_in_shell(&self) -> Vec<Call> {
        let repositories = Rc::new(Repositories::new(&Environment::new([], PROJECT.into())));
        let trace = Tracer::new(&repositories).tool("Bash", &json!({"command": self.command}), Path::new(PROJECT));
        let calls = trace.unwrap().steps.into_iter().filter_map(|step| {
            let Action::File(file) = step.action else { return None };
            Some(Call::file(if file.access == Access::Read { SHELL_READ } else { SHELL_WRITE }, &file.path))
        });
        calls.collect()
    }

    fn is_matched(&self, call: &Call) -> bool {
        let (home, project) = (Path::new("/home/user"), Path::new(PROJECT));
        let source = if self.scope.as_deref() == Some("user") { &home.join(".claude") } else { project };
        RuleList::new(Effect::Stop, [&self.rule], &Anchors::new(home, project, source)).matching(call).is_some()
    }
}

#[test]
fn the_matcher_agrees_with_the_client() {
    let rows = include_str!("../../cases/rule-matching.jsonl").lines().map(|line| serde_json::from_str(line).unwrap());
    let tried: Vec<(Vec<Call>, Row)> = rows.filter_map(|row: Row| Some((row.calls()?, row))).collect();
    let disagrees = |(calls, row): &&(Vec<Call>, Row)| calls.iter().any(|call| row.is_matched(call)) != row.matched;
    let wrong: Vec<_> = tried.iter().filter(disagrees).map(|(_, row)| row).collect();
    assert!(tried.len() == 299 && wrong.is_empty(), "{} of {} wrong: {wrong:#?}", wrong.len(), tried.len());
}

#[test]
fn a_list_covers_a_rule_that_would_add_nothing() {
    let list = RuleList::new(Effect::Stop, ["Bash(git push:*)", "Write(a)"], &Anchors::of_project());
    let covered = ["Bash(git push --force *)", "Bash(git *)", "Write(a)", "Write(b)"].map(|rule| list.covers(rule));
    assert_eq!(covered, [true, false, true, false]);
}
