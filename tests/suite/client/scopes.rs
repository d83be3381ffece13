//! Project scope, and machines on which the program is missing.

use serde_json::json;

use super::harness::{Machine, Session, offline};

const COMMIT_ON_MAIN: &str = "git switch main && git commit --allow-empty -m x";

#[test]
#[ignore = "needs Claude Code"]
fn committed_project_settings_guard_a_fresh_clone() {
    offline(|machine| {
        clone_with_project_scope(machine);
        let mut agent = machine.session("team mate");

        agent.bash(COMMIT_ON_MAIN).refused("protected-commit");
        agent.bash("git commit --allow-empty -m x && git push").went_through();
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn a_teammate_without_the_program_loses_only_git() {
    offline(|machine| {
        clone_with_project_scope(machine);
        machine.remove_program();

        assert_only_git_is_refused(&mut machine.session("team mate"));
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn removing_the_program_costs_the_user_only_git_in_managed_repositories() {
    offline(|machine| {
        machine.install();
        let mut agent = machine.session("project");
        machine.remove_program();

        assert_only_git_is_refused(&mut agent);
        machine.session("plain").bash("git commit --allow-empty -m x").went_through();
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn a_hotfix_branch_from_before_the_install_does_not_trap_the_session() {
    offline(|machine| {
        clone_with_project_scope(machine);
        let mut agent = machine.session("team mate");

        agent.bash("git switch --no-track -c hotfix/1-x origin/main").went_through();
        agent.bash(COMMIT_ON_MAIN).refused("protected-commit");
        agent.bash("git commit --allow-empty -m x && git switch -").went_through();
    });
}

/// Commits a project-scope install, and clones it into `team mate/`.
fn clone_with_project_scope(machine: &Machine) {
    machine.gitflow_hooks(&["install", "--yes", "--scope", "project"]);
    machine.sh("project", "git add -A && git commit -qm 'Adopt gitflow-hooks' && git push -q");
    machine.sh(".", "git clone -q -b \"$(git -C project branch --show-current)\" origin.git 'team mate'");
}

#[track_caller]
fn assert_only_git_is_refused(agent: &mut Session<'_>) {
    agent.bash("git status").refused("gitflow-hooks is not installed");
    agent.bash("ls && echo 'git is only a word here'").went_through();
    agent.call("Read", &json!({"file_path": "README.md"})).went_through();
}
