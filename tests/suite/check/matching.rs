//! The matcher against results recorded from Claude Code.

use std::path::Path;

use gitflow_hooks::pattern::{Anchors, Call, Effect, RuleList};
use serde::Deserialize;

#[derive(Debug, Deserialize)]
struct Row {
    rule: String,
    command: String,
    matched: bool,
    scope: Option<String>,
    tool: Option<String>,
}

impl Row {
    /// The call, unless its result hangs on the file system or on the client's knowledge of what programs touch.
    /// In some lists that end with `rm`, the client lets a `*` span commands; that is not modelled.
    fn call(&self) -> Option<Call> {
        match self.tool.as_deref() {
            None => (!self.command.contains("rm -f")).then(|| Call::command(&self.command)),
            Some("Bash") => None,
            Some(tool) => (!self.command.ends_with("/link")).then(|| Call::file(tool, Path::new(&self.command))),
        }
    }

    fn is_matched(&self, call: &Call) -> bool {
        let (home, project) = (Path::new("/home/user"), Path::new("/home/user/project"));
        let source = if self.scope.as_deref() == Some("user") { &home.join(".claude") } else { project };
        RuleList::new(Effect::Stop, [&self.rule], &Anchors::new(home, project, source)).matching(call).is_some()
    }
}

#[test]
fn the_matcher_agrees_with_the_client() {
    let rows = include_str!("../../cases/rule-matching.jsonl").lines().map(|line| serde_json::from_str(line).unwrap());
    let tried: Vec<(Call, Row)> = rows.filter_map(|row: Row| Some((row.call()?, row))).collect();
    let wrong: Vec<_> =
        tried.iter().filter(|(call, row)| row.is_matched(call) != row.matched).map(|(_, row)| row).collect();
    assert!(tried.len() > 280 && wrong.is_empty(), "{} of {} wrong: {wrong:#?}", wrong.len(), tried.len());
}

#[test]
fn a_list_covers_a_rule_that_would_add_nothing() {
    let list = RuleList::new(Effect::Stop, ["Bash(git push:*)", "Write(a)"], &Anchors::of_project());
    let covered = ["Bash(git push --force *)", "Bash(git *)", "Write(a)", "Write(b)"].map(|rule| list.covers(rule));
    assert_eq!(covered, [true, false, true, false]);
}
