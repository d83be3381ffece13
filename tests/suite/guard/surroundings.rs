//! Odd repositories and machines: each gives the right answer or a clear refusal.

use serde_json::json;

use crate::support::{Decision, Sandbox};

const POLICY: &str = "printf '[project]\\nbranching-model = \"gitflow\"\\n' > .gitflow-hooks.toml";

fn push_payload(cwd: &str) -> String {
    json!({"cwd": cwd, "tool_name": "Bash", "tool_input": {"command": "git push -f"}}).to_string()
}

#[track_caller]
fn assert_follows_branches(sandbox: &Sandbox, folder: &str) {
    for (command, decision) in [
        ("git commit -m x", Decision::Deny),
        ("git switch feature/1-x && git commit -m x && git push origin HEAD", Decision::Pass),
        ("git switch -c feature/1-x; git commit -m x", Decision::Deny),
        ("git switch feature/1-x && git push --all origin", Decision::Deny),
        ("git restore file", Decision::Deny),
        ("git branch -D feature/1-x", Decision::Pass),
    ] {
        assert_eq!(sandbox.ask(folder, command).decision, decision, "{folder}: {command}");
    }
}

#[test]
fn every_ref_format_and_hash_is_read() {
    let sandbox = Sandbox::empty();
    for (folder, option, then) in [
        ("packed", "", "git pack-refs --all"),
        ("sha256", "--object-format=sha256", "git pack-refs --all"),
        ("reftable", "--ref-format=reftable", ""),
    ] {
        let made = sandbox.feed(sandbox.command(".", "sh").args(["-c", &format!("git init -q {option} {folder}")]), "");
        // Git has had reftables only since 2.45.
        if made.status == Some(0) || folder != "reftable" {
            sandbox.sh(folder, &format!("{POLICY}; echo a > file; git add -A; git commit -qm a; git branch feature/1-x; echo b > file; {then}"));
            assert_follows_branches(&sandbox, folder);
        }
    }
}

#[test]
fn the_work_trees_of_a_bare_repository_are_judged() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh(".", "git clone -q --bare origin.git bare.git; git -C bare.git branch feature/1-x; git -C bare.git worktree add -q ../tree main");
    sandbox.sh(
        "tree",
        "git fetch -q origin 'refs/heads/*:refs/remotes/origin/*'; echo a > file; git add file; echo b > file",
    );
    assert_follows_branches(&sandbox, "tree");
    sandbox.write("home/.config/gitflow-hooks/config.toml", "");
    assert_eq!(sandbox.ask("bare.git", "git branch -D develop").decision, Decision::Deny);
}

#[test]
fn a_repository_is_found_through_a_symlink_and_from_inside_its_git_folder() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh(".", "ln -s project/src link");
    assert_eq!(sandbox.ask("link", "git push -f").decision, Decision::Deny);
    assert_eq!(sandbox.ask("project/.git/hooks", "git push -f").decision, Decision::Deny);
}

#[test]
fn a_deleted_working_directory_is_judged_by_the_repository_it_was_in() {
    let sandbox = Sandbox::with_repositories();
    let script = "mkdir gone; cd gone; rmdir ../gone; exec gitflow-hooks guard";
    let outcome = sandbox.feed(
        sandbox.command("project", "sh").args(["-c", script]),
        push_payload(&sandbox.expand("{root}/project/gone")),
    );
    assert_eq!(outcome.answer().decision, Decision::Deny);
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_that_is_not_utf8_is_judged() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh(".", "cp -a other $'caf\\xe9'; echo more >> $'caf\\xe9'/README.md");
    for command in [
        "git commit -m x",
        "git restore README.md",
        "cd src && git commit -m x",
        "git -C \"$PWD\" commit -m x",
        "cd \"$(git rev-parse --show-toplevel)\"; git commit -m x",
    ] {
        let payload = json!({"cwd": sandbox.expand("{root}/caf\u{fffd}"), "tool_name": "Bash", "tool_input": {"command": command}});
        let outcome = sandbox.feed(
            sandbox.command(".", "bash").args(["-c", "cd $'caf\\xe9'; exec gitflow-hooks guard"]),
            payload.to_string(),
        );
        assert_eq!(outcome.answer().decision, Decision::Deny, "{command}");
    }
}

#[test]
fn a_home_that_is_missing_or_cannot_be_written_changes_no_answer() {
    let sandbox = Sandbox::with_repositories();
    let payload = push_payload(&sandbox.expand("{root}/project"));
    let mut homeless = sandbox.program("project");
    homeless.arg("guard").env_remove("HOME").env("GIT_CONFIG_GLOBAL", "/dev/null");
    assert_eq!(sandbox.feed(&mut homeless, &payload).answer().decision, Decision::Deny);
    sandbox.sh(".", "rm -rf home/.local; touch home/.local");
    assert_eq!(sandbox.guard("project", &payload).decision, Decision::Deny);
}

#[test]
fn a_fifo_where_a_file_should_be_is_refused_without_waiting() {
    for file in [".gitflow-hooks.toml", ".git/config"] {
        let sandbox = Sandbox::with_repositories();
        sandbox.sh("project", &format!("rm {file}; mkfifo {file}"));
        let answer = sandbox.ask("project", "git push");
        assert!(answer.decision == Decision::Refuse && answer.reason.contains("not a regular file"), "{answer:?}");
    }
}

#[test]
fn a_git_that_hangs_or_is_missing_is_a_refusal() {
    let sandbox = Sandbox::with_repositories();
    let payload = sandbox.payload("project", "PreToolUse", "Bash", &json!({"command": "git restore ."})).to_string();
    let with_path = |folder| {
        sandbox.feed(sandbox.program("project").arg("guard").env("PATH", sandbox.path(folder)), &payload).answer()
    };
    assert_eq!(
        with_path("home").reason,
        "gitflow-hooks: could not check this call: cannot run git: it is not on PATH\n"
    );
    sandbox.sh(
        ".",
        "mkdir slow; printf '#!/bin/sh\\nexec %s 12\\n' \"$(command -v sleep)\" > slow/git; chmod +x slow/git",
    );
    let answer = with_path("slow");
    assert!(answer.decision == Decision::Refuse && answer.reason.contains("ran out of time"), "{answer:?}");
}

#[test]
fn two_hundred_guards_at_once_all_deny_and_are_all_logged() {
    let sandbox = Sandbox::with_repositories();
    std::thread::scope(|scope| {
        for _ in 0..200 {
            scope.spawn(|| assert_eq!(sandbox.ask("project", "git push -f").decision, Decision::Deny));
        }
    });
    assert_eq!(sandbox.run(".", &["log", "--json"]).stdout.lines().count(), 200);
}
