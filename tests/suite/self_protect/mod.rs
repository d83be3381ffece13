//! `self-protect`, and the reloading of settings in a running session.

mod reload;

use serde_json::{Value, json};

use crate::support::{Decision, Sandbox, cases};

#[test]
fn a_call_asks_only_when_it_weakens_the_guard() {
    let with_setup = |line: &str| {
        let mut case: Value = serde_json::from_str(line).unwrap();
        case["setup"] = format!("{}{}", include_str!("setup.sh"), case["setup"].as_str().unwrap_or_default()).into();
        case.to_string()
    };
    let lines: Vec<String> = include_str!("../../cases/self-protect.jsonl").lines().map(with_setup).collect();
    cases::for_each(&lines.join("\n"), |case, sandbox| case.fault(&case.answer(sandbox)));
}

#[test]
fn a_question_that_the_client_would_answer_itself_is_a_denial() {
    let sandbox = Sandbox::with_repositories();
    for (mode, command, wanted) in [
        ("default", "rm .claude/settings.json", Decision::Ask),
        ("a mode of the future", "rm .claude/settings.json", Decision::Ask),
        ("bypassPermissions", "rm .claude/settings.json", Decision::Deny),
        ("auto", "rm -r .git/hooks", Decision::Deny),
        ("auto", "rm .gitflow-hooks.toml", Decision::Ask),
        ("auto", "rm .gitflow-hooks.toml && touch .vscode/x", Decision::Deny),
        ("auto", "rm .gitflow-hooks.toml && touch .claude/worktrees/w/x", Decision::Ask),
        ("bypassPermissions", "touch .claude/notes.md", Decision::Pass),
    ] {
        let mut payload = sandbox.payload("project", "PreToolUse", "Bash", &json!({"command": command}));
        payload["permission_mode"] = json!(mode);
        assert_eq!(sandbox.guard("project", payload).decision, wanted, "{mode}: {command}");
    }
}
