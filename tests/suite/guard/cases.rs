//! Tables of commands, each with the repository's state and the right answer.

use std::collections::BTreeMap;

use gitflow_hooks::policy::RuleId;
use serde::Deserialize;
use serde_json::json;
use strum::IntoEnumIterator;

use crate::support::{Answer, Decision, Sandbox, cases};

/// The commands that a refusal offers and that the guard does not pass.
fn bad_replacement(sandbox: &Sandbox, cwd: &str, answer: &Answer) -> Option<String> {
    let mut offered = answer.reason.lines().filter_map(|line| line.strip_prefix("Instead: "));
    offered
        .find(|command| sandbox.ask(cwd, command).decision != Decision::Pass)
        .map(|command| format!("the replacement `{command}` does not pass"))
}

/// The answer to a call as spellings.txt writes it.
fn answer_to(sandbox: &Sandbox, call: &str) -> Answer {
    match call.split_once(' ') {
        Some(("PS>", command)) => sandbox.ask_tool("project", "PowerShell", &json!({ "command": command })),
        Some((tool, input)) if tool.starts_with("mcp__") => {
            sandbox.ask_tool("project", tool, &serde_json::from_str(input).unwrap())
        }
        Some(_) | None => sandbox.ask("project", call),
    }
}

#[test]
fn every_case_gets_its_label_and_a_replacement_that_passes() {
    cases::for_each(include_str!("../../cases/guard.jsonl"), |case, sandbox| {
        let answer = case.answer(sandbox);
        case.fault(&answer).or_else(|| bad_replacement(sandbox, &case.cwd(), &answer))
    });
}

#[test]
fn every_spelling_gets_its_label_and_a_replacement_that_passes() {
    let base = Sandbox::with_repositories();
    let mut faults = Vec::new();
    for section in include_str!("../../cases/spellings.txt").split("\n## ").skip(1) {
        let sandbox = base.fork();
        for line in section.lines().skip(1).filter(|line| !line.is_empty()) {
            if let Some(script) = line.strip_prefix("$ ") {
                sandbox.sh("project", script);
                continue;
            }
            let (label, command) = line.split_once(" | ").unwrap();
            let answer = answer_to(&sandbox, &command.replace('⏎', "\n"));
            let is_right = match label.split_once(' ') {
                Some(("deny", rule)) => {
                    answer.decision == Decision::Deny && answer.reason.contains(&format!(" {rule} denies"))
                }
                Some(("ask", rule)) => answer.decision == Decision::Ask && answer.reason.contains(rule),
                Some(_) | None => {
                    matches!((label, answer.decision), ("pass", Decision::Pass) | ("deny", Decision::Deny))
                }
            };
            faults.extend((!is_right).then(|| format!("{line}\n    got {answer:?}")));
            faults.extend(bad_replacement(&sandbox, "project", &answer));
        }
    }
    assert!(faults.is_empty(), "{} wrong:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn a_branch_may_be_synced_by_the_id_that_the_remote_has() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("project", "git switch -q main");
    let decision = |revision: &str| {
        let id = sandbox.sh("project", &format!("git rev-parse {revision}"));
        sandbox.ask("project", &format!("git reset --keep {id}")).decision
    };
    let decisions = ["origin/main", "--short origin/main", "origin/develop"].map(decision);
    assert_eq!(decisions, [Decision::Pass, Decision::Pass, Decision::Deny]);
}

#[test]
fn each_rule_stops_and_passes_its_own_examples() {
    #[derive(Deserialize)]
    struct Examples {
        stops: Vec<String>,
        passes: Vec<String>,
    }
    let rules: BTreeMap<RuleId, Examples> = toml::from_str(include_str!("../../../manifests/rules.toml")).unwrap();
    assert!(rules.keys().copied().eq(RuleId::iter()));
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("project", "echo more >> src/app.py");
    for (rule, Examples { stops, passes }) in rules {
        for command in stops {
            assert!(sandbox.ask("project", &command).reason.contains(&rule.to_string()), "{rule}: {command}");
        }
        for command in passes {
            assert_eq!(sandbox.ask("project", &command).reason, "", "{rule}: {command}");
        }
    }
}

#[test]
fn a_refusal_names_the_rule_the_command_the_fact_and_a_way_on() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("project", "git switch -qc feature/7-login origin/main; echo more >> src/app.py");
    let commands = [
        "git push",
        "git push origin +HEAD",
        "git restore src",
        "git reset --hard origin/develop",
        "git clean -fd",
        "git commit -anm 'Add login'",
        "git switch -c fix/typo",
        "git -C ../other commit -m x",
        "git push origin \"$1\"",
        "git stash drop",
        "gh pr merge 7 --squash --admin",
        "git switch main && git merge develop && git push -f",
        "git switch main && git merge feature/7-login",
        "git push origin main --tags",
        "git push origin --delete develop",
        "git worktree add -b wip ../w",
        "git worktree add -b feature/8-w ../w origin/develop && git -C ../w push",
        "git branch wip && git switch wip && git commit -m x",
        "{ git show HEAD:src/app.py; } > src/app.py",
    ];
    let shown = commands.map(|command| format!("$ {command}\n{}\n", sandbox.ask("project", command).reason));
    crate::support::snapshot!("refusals", shown.join("\n"));
}
