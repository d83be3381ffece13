//! `gitflow-hooks commit`, `git` and `gh`.

use crate::support::{Decision, Sandbox, snapshot};

const POLICY: &str = "project/.gitflow-hooks.toml";

#[test]
fn commit_runs_the_five_checks_in_order() {
    let base = Sandbox::with_repositories();
    base.write(POLICY, "[project]\nbranching-model = 'library-release'");
    base.sh("project", "mkdir .worktrees");
    let setups = [
        "git switch -q --detach main",
        "git checkout -qf -B main",
        "git switch -qc wip",
        "git switch -qc feature/login",
        ":",
    ];
    let shown = setups.map(|setup| {
        let sandbox = base.fork();
        let before = sandbox.sh(
            "project",
            &format!(
                "git commit -qam policy; {}; git rev-parse HEAD",
                setup.replace(" main", "").replace("-B", "-B main")
            ),
        );
        let outcome = sandbox.run("project", &["commit", "--allow-empty", "-m", "x"]);
        assert_eq!((outcome.status, sandbox.sh("project", "git rev-parse HEAD")), (Some(1), before));
        outcome.stderr
    });
    snapshot!("commit-checks", shown.join("\n"));
}

#[test]
fn commit_builds_a_conventional_message_or_takes_git_s_own() {
    let sandbox = Sandbox::with_repositories();
    for (args, message) in [
        (&["--allow-empty", "-m", "--check"][..], "--check\n\n"),
        (
            &["--type", "feat", "--allow-empty", "--scope=cache", "--message", "add it", "--body", "Why.\nHow."],
            "feat(cache): add it\n\nWhy.\nHow.\n\n",
        ),
        (&["--allow-empty", "--type", "feat!", "--scope", "api", "-m", "drop v1"], "feat(api)!: drop v1\n\n"),
        (&["--allow-empty", "--color", "never", "-m", "plain"], "plain\n\n"),
        (&["--allow-empty", "-qm", "$(id) `id`", "--type=Fix"], "fix: $(id) `id`\n\n"),
    ] {
        assert_eq!(sandbox.run("project", &[&["commit"], args].concat()).status, Some(0), "{args:?}");
        assert_eq!(sandbox.sh("project", "git log -1 --format=%B"), message);
    }
    assert_eq!(
        sandbox.run("project", &["commit", "--type", "feet", "-m", "x"]).stderr,
        "error: unknown commit type `feet`; did you mean `feat`?\n"
    );
    assert_eq!(sandbox.run("project", &["commit", "-m", "x", "--type"]).stderr, "error: `--type` needs a value\n");
    let blank = sandbox.run("project", &["commit", "--allow-empty", "--type", "feat", "-m", " "]);
    assert_eq!(blank.stderr, "error: `--type` needs `--message` too\n");
}

#[test]
fn commit_check_serves_as_a_pre_commit_hook_in_a_linked_work_tree() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("project", "printf '#!/bin/sh\\nexec gitflow-hooks commit --check\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit; git worktree add -q ../hot main");
    assert_eq!(sandbox.sh("project", "git commit -q --allow-empty -m x; git log -2 --format=%s"), "x\nthird\n");
    assert!(sandbox.sh("hot", "! git commit -q --allow-empty -m x 2>&1").contains("protected-commit"));
}

#[test]
fn commit_falls_back_without_a_model_and_fails_on_an_unknown_one() {
    let sandbox = Sandbox::with_repositories();
    for (branch, status) in [("main", 1), ("hotfix/7-x", 1), ("chore/7-x", 0)] {
        sandbox.sh("plain", &format!("git checkout -qB {branch}"));
        let outcome = sandbox.run("plain", &["commit", "--check"]);
        assert!(
            outcome.status == Some(status) && outcome.stderr.starts_with("warning: no policy file"),
            "{branch}: {outcome}"
        );
    }
    sandbox.write(POLICY, "[project]\nbranching-model = 'trunk'");
    let outcome = sandbox.run("project", &["commit", "--check"]);
    assert!(
        outcome.status == Some(1) && outcome.stderr.contains(".gitflow-hooks.toml:2: unknown name `trunk`"),
        "{outcome}"
    );
}

#[test]
fn commit_makes_no_exception_for_a_rebase() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("project", "git rebase -q -x false HEAD~1 2>/dev/null || true");
    assert!(sandbox.run("project", &["commit", "--check"]).stderr.contains("detached-head"));
    assert_eq!(sandbox.ask("project", "git commit --amend").decision, Decision::Pass);
}

#[test]
fn a_wrapper_keeps_streams_status_and_signals() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh(".", "mkdir bin; printf '#!/bin/sh\\ncat; echo \"$*\" >&2; [ \"$1\" = die ] && kill -TERM $$; exit 7\\n' > bin/gh; chmod +x bin/gh");
    let gh = |args: &str| {
        sandbox.feed(
            sandbox
                .command("project", "sh")
                .args(["-c", &format!("PATH=$PWD/../bin:$PATH exec gitflow-hooks gh {args}")]),
            "input",
        )
    };
    assert_eq!(gh("pr list --help").to_string(), "status: 7\n--- stdout\ninput--- stderr\npr list --help\n");
    assert_eq!(gh("die").status, None);
    assert_eq!((gh("pr merge --admin").status, gh("pr merge --admin").stdout.as_str()), (Some(1), ""));
    assert!(sandbox.run("project", &["git", "--version"]).stdout.starts_with("git version"));
    assert_eq!(sandbox.run("project", &["git", "rev-parse", "--verify", "nowhere"]).status, Some(128));
}

#[test]
fn the_git_wrapper_is_the_way_through_raw_git_and_does_not_ask_twice() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh(
        "project",
        "git mv .gitflow-hooks.toml vergil.toml; git commit -qm vergil; echo a >> README.md; git stash -q",
    );
    assert!(sandbox.ask("project", "git stash list").reason.ends_with("Instead: gitflow-hooks git stash list"));
    assert!(sandbox.ask("project", "git commit -m 'a b'").reason.ends_with("Instead: gitflow-hooks commit -m 'a b'"));
    assert_eq!(sandbox.ask("project", "gitflow-hooks git stash drop").decision, Decision::Ask);
    assert_eq!(
        sandbox.run("project", &["git", "stash", "drop", "-q"]).to_string(),
        "status: 0\n--- stdout\n--- stderr\n"
    );
    let refused = sandbox.run("project", &["git", "push", "-f"]);
    assert!(
        refused.status == Some(1) && refused.stderr.ends_with("Instead: gitflow-hooks git push --force-with-lease\n"),
        "{refused}"
    );
    assert!(sandbox.sh("project", "! HUSKY=0 gitflow-hooks git push 2>&1").contains("skip-hooks"));
}
