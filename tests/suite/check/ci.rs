//! The scripts of the GitHub action, the GitLab job and the pre-commit hooks, run as their hosts would.

use super::{CI_PAGE, WEAKEN, adopted, proposed};
use crate::support::docs::blocks;
use crate::support::{Outcome, Sandbox};

fn run(sandbox: &Sandbox, folder: &str, script: &str, vars: &[(&str, &str)]) -> Outcome {
    let mut bash = sandbox.command(folder, "bash");
    sandbox.feed(bash.args(["-eo", "pipefail", "-c", script]).envs(vars.iter().copied()), "")
}

#[test]
fn the_action_fetches_its_base_into_a_shallow_checkout() {
    let sandbox = proposed();
    let script = include_str!("../../../action.yml").rsplit_once("run: |\n").unwrap().1;
    let main = sandbox.sh("project", "git rev-parse main");
    sandbox.sh(".", "mkdir -p gitflow-hooks/bin && ln -s \"$(command -v gitflow-hooks)\" gitflow-hooks/bin");
    for event in [("GITHUB_BASE_REF", "main"), ("EVENT_BASE", main.trim()), ("DEFAULT_BRANCH", "main")] {
        sandbox.sh(".", "rm -rf job && git clone -q --depth 1 --branch feature/1-x file://{root}/origin.git job");
        let outcome = run(&sandbox, "job", script, &[event, ("RUNNER_TEMP", ".."), ("SARIF_FILE", "out.sarif")]);
        assert_eq!(outcome.status, Some(1), "{outcome}");
        assert!(outcome.stdout.starts_with("::error file=.claude/settings.json,line=3,"), "{outcome}");
        assert!(sandbox.read("job/out.sarif").contains("deny-lost"));
    }
    assert_eq!(run(&sandbox, "job", script, &[("RUNNER_TEMP", ".."), ("BASE", "origin/gone")]).status, Some(2));
}

#[test]
fn the_documented_workflow_uses_only_inputs_of_the_action() {
    let (_, inputs) = blocks(CI_PAGE, "yaml github")[0].rsplit_once("with:\n").unwrap();
    for input in inputs.lines().map(|line| line.trim().split_once(' ').unwrap().0) {
        assert!(include_str!("../../../action.yml").contains(&format!("\n  {input}\n")), "{input}");
    }
}

#[test]
fn the_gitlab_job_fails_a_weakening_merge_request() {
    let sandbox = proposed();
    let script = blocks(CI_PAGE, "yaml gitlab")[0].rsplit_once("- ").unwrap().1;
    let main = sandbox.sh("project", "git rev-parse main && git switch -q --detach && git remote remove origin");
    assert_eq!(run(&sandbox, "project", script, &[("CI_MERGE_REQUEST_DIFF_BASE_SHA", main.trim())]).status, Some(1));
}

#[test]
fn each_pre_commit_hook_passes_good_work_and_stops_bad() {
    let sandbox = adopted("");
    let entries =
        include_str!("../../../.pre-commit-hooks.yaml").lines().filter_map(|line| line.strip_prefix("  entry: "));
    let statuses = || entries.clone().map(|entry| run(&sandbox, "project", entry, &[]).status).collect::<Vec<_>>();
    assert_eq!(statuses(), [Some(0), Some(0)]);
    sandbox.sh("project", &format!("git switch -q main && {WEAKEN}"));
    assert_eq!(statuses(), [Some(1), Some(1)]);
}
