//! The run-time gate.

use serde_json::json;

use crate::support::{Outcome, Sandbox};

/// Starts a session in `folder`, as far as the client's `CLAUDE_ENV_FILE` goes.
fn start(sandbox: &Sandbox, folder: &str) {
    let payload = json!({"hook_event_name": "SessionStart", "source": "startup", "cwd": sandbox.path(folder)});
    let outcome = sandbox.feed(
        sandbox.program(folder).arg("banner").env("CLAUDE_ENV_FILE", sandbox.path("session.sh")),
        payload.to_string(),
    );
    assert_eq!(outcome.status, Some(0));
}

/// Runs `script` as the agent's shell would.
pub fn in_session(sandbox: &Sandbox, folder: &str, script: &str) -> Outcome {
    start(sandbox, folder);
    let script =
        sandbox.expand(&format!("touch {{root}}/session.sh; . {{root}}/session.sh; . {{root}}/session.sh; {script}"));
    sandbox.feed(sandbox.command(folder, "sh").args(["-ec", &script]), "")
}

#[test]
fn a_script_cannot_move_a_protected_ref() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("project", "git worktree add -q ../hot main; git config alias.ship 'push origin HEAD:main'");
    let refs = || sandbox.sh(".", "git -C origin.git for-each-ref; git -C project for-each-ref");
    let before = refs();
    for (script, rule) in [
        ("git push origin HEAD:main", "protected-push"),
        ("git ship", "protected-push"),
        ("cd ../hot; git commit --allow-empty -m x", "protected-commit"),
        ("cd ../plain; GIT_DIR=../project/.git git branch -D develop", "protected-delete"),
        ("git -c a.b=c push -f", "force-push"),
        ("git fetch . HEAD:develop", "protected-commit"),
        ("git push origin :v1.0.0", "rewrite-history"),
    ] {
        let outcome = in_session(&sandbox, "project", script);
        assert!(outcome.status == Some(1) && outcome.stderr.contains(rule), "{script}: {outcome}");
    }
    assert_eq!(refs(), before);
}

#[test]
fn ordinary_tooling_is_left_alone() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("home/.config/gitflow-hooks/config.toml", "");
    let script = "echo a >> README.md; git stash -q; git stash drop -q; git reset -q --hard; git switch -qc tool; git commit -qn --allow-empty -m x
        git -C ../other commit -q --allow-empty -m x; git -C ../other push -q
        git init -q ../fresh; cd ../fresh; git commit -q --allow-empty -m a; git commit -q --allow-empty -m b; echo fed | git hash-object --stdin";
    let outcome = in_session(&sandbox, "project", script);
    assert_eq!((outcome.status, outcome.stdout.len(), outcome.stderr.as_str()), (Some(0), 41, ""));
}

#[test]
fn only_what_the_policy_denies_is_blocked_and_the_gate_can_be_turned_off() {
    for policy in ["[rules]\nprotected-push = 'ask'", "[project]\ngate = false"] {
        let sandbox = Sandbox::with_repositories();
        sandbox.write("project/.gitflow-hooks.toml", policy);
        assert_eq!(in_session(&sandbox, "project", "git push -q origin HEAD:main").status, Some(0), "{policy}");
        assert_eq!(sandbox.read("session.sh").is_empty(), policy.contains("gate"));
    }
}

#[test]
fn another_git_wrapper_does_not_lead_back_to_the_gate() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("theirs/git", "#!/bin/sh\nPATH=$(echo \"$PATH\" | sed 's|[^:]*/theirs:||') exec git \"$@\"\n");
    let script =
        "chmod +x ../theirs/git; PATH=$(echo \"$PATH\" | sed 's|:|:{root}/theirs:|'); git rev-parse --show-toplevel";
    assert_eq!(in_session(&sandbox, "project", script).stdout, "{root}/project\n");
}

#[test]
fn a_folder_s_name_stays_text_in_the_env_file_which_is_written_once() {
    let sandbox = Sandbox::with_repositories();
    let folder = "it's $(touch ran) `touch ran`";
    std::fs::rename(sandbox.path("other"), sandbox.path(folder)).unwrap();
    start(&sandbox, folder);
    assert!(in_session(&sandbox, folder, "git commit --allow-empty -m x").stderr.contains("protected-commit"));
    assert_eq!(sandbox.read("session.sh").lines().count(), 2);
    assert!(!sandbox.path(folder).join("ran").exists());
}
