//! Which commit `check` compares with.

use super::{DENY_LOST, NONE, adopted, findings, listed, proposed};
use crate::support::{Outcome, Sandbox};

fn in_job(sandbox: &Sandbox, folder: &str, variable: &str, value: &str) -> Outcome {
    sandbox.feed(sandbox.program(folder).args(["check", "--format", "json"]).env(variable, value), "")
}

#[test]
fn a_committed_weakening_is_found_from_each_kind_of_base() {
    let sandbox = proposed();
    assert_eq!(findings(&sandbox, &[]), DENY_LOST);
    assert_eq!(findings(&sandbox, &["--base", "HEAD"]), NONE);
    assert_eq!(listed(&in_job(&sandbox, "project", "GITHUB_BASE_REF", "feature/1-x")), NONE);
    let head = sandbox.sh("project", "git rev-parse HEAD");
    assert_eq!(listed(&in_job(&sandbox, "project", "CI_MERGE_REQUEST_DIFF_BASE_SHA", head.trim())), NONE);
    sandbox.sh("project", "git remote set-head origin -d && git tag origin/main");
    assert_eq!(findings(&sandbox, &[]), DENY_LOST);
    assert_eq!(listed(&in_job(&sandbox, "project", "GITHUB_BASE_REF", "main")), DENY_LOST);
    sandbox.sh("project", "git remote remove origin");
    assert_eq!(findings(&sandbox, &[]), NONE);
}

#[test]
fn what_the_base_gained_since_is_not_lost() {
    let sandbox = adopted("");
    let tighten = "git switch -q main && sed -i.bak 's/terraform /t/' .claude/settings.json && git commit -qam more";
    sandbox.sh("project", &format!("{tighten} && git push -q && git switch -q -"));
    assert_eq!(findings(&sandbox, &["--base", "origin/main"]), NONE);
}

#[test]
fn a_shallow_clone_is_told_what_to_fetch() {
    let sandbox = proposed();
    sandbox.sh(".", "git clone -q --depth 1 --branch feature/1-x file://{root}/origin.git shallow");
    let plain = sandbox.run("shallow", &["check", "--format", "json"]);
    assert_eq!(listed(&plain), ["warning not-compared .gitflow-hooks.toml"]);
    let outcome = in_job(&sandbox, "shallow", "GITHUB_BASE_REF", "main");
    assert_eq!(outcome.status, Some(2));
    sandbox.sh("shallow", outcome.stderr.split_once("fetch it: ").unwrap().1);
    assert_eq!(listed(&in_job(&sandbox, "shallow", "GITHUB_BASE_REF", "main")), DENY_LOST);
}

#[test]
fn a_clone_of_one_branch_is_warned_that_it_has_no_base() {
    let sandbox = adopted("");
    sandbox.sh("project", "git push -q origin HEAD");
    sandbox.sh(".", "git clone -q --single-branch --branch feature/1-x origin.git single");
    let outcome = sandbox.run("single", &["check", "--format", "json"]);
    assert_eq!(listed(&outcome), ["warning not-compared .gitflow-hooks.toml"]);
}

#[test]
fn a_base_is_never_read_as_an_option() {
    let outcome = adopted("").run("project", &["check", "--base=--all"]);
    assert_eq!(outcome.status, Some(2));
    assert!(outcome.stderr.contains("the base `--all` is not in this clone"), "{outcome}");
}

#[test]
fn a_repository_without_commits_has_nothing_to_lose() {
    let sandbox = Sandbox::empty();
    sandbox.sh(".", "git init -q project && cd project && gitflow-hooks install --scope project --yes");
    assert_eq!(findings(&sandbox, &[]), NONE);
}
