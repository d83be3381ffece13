//! The guard's answers, as the client acts on them.

use serde_json::json;

use super::harness::offline;
use crate::support::WORK_BRANCH;

#[test]
#[ignore = "needs Claude Code"]
fn a_commit_on_main_is_refused_and_work_on_a_branch_goes_through() {
    offline(|machine| {
        machine.install();
        let (main, work) = (machine.commit_of("project", "main"), machine.commit_of("project", WORK_BRANCH));
        let mut agent = machine.session("project");

        agent
            .bash("git switch main && git commit --allow-empty -m x")
            .refused("protected-commit")
            .refused("It would change main, a protected branch.");
        assert_eq!(machine.commit_of("project", "main"), main);

        agent.bash("git commit --allow-empty -m x && git push").went_through();
        assert_eq!(machine.commit_of("origin.git", &format!("{WORK_BRANCH}~")), work);
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn the_guard_sees_other_folders_other_tools_and_subagents() {
    offline(|machine| {
        machine.install();
        machine.sh("project", "git worktree add -q trees/main main");
        let mut agent = machine.session("project");

        let push = json!({"command": "git -C . push origin +HEAD", "description": "Push", "timeout_ms": 5000});
        agent.call("Monitor", &push).refused("force-push");

        agent.bash("cd trees/main").went_through();
        agent.bash("git commit --allow-empty -m x").refused("protected-commit");

        agent.become_subagent();
        agent.bash("git -C {root}/project commit --allow-empty -nm x").refused("skip-hooks");
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn an_ask_waits_for_a_person_and_a_warning_only_informs() {
    offline(|machine| {
        machine.write("project/.gitflow-hooks.toml", "[rules]\nskip-hooks = \"warn\"\n");
        machine.install();
        machine.sh("project", "echo draft >> README.md && git stash -q -- README.md");
        let mut agent = machine.session("project");

        agent.bash("git stash drop").refused("drop-commits");
        assert_eq!(machine.sh("project", "git stash list").lines().count(), 1);

        agent.bash("git commit --allow-empty -nm x").went_through();
        assert!(agent.context().contains("skip-hooks warns about"), "{}", agent.context());
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn a_crash_blocks_the_call() {
    offline(|machine| {
        machine.install();
        machine.replace_program("kill -s ABRT $$");

        machine.session("project").bash("touch ran").refused("PreToolUse");
        assert!(!machine.path("project/ran").exists());
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn an_unmanaged_repository_is_left_alone() {
    offline(|machine| {
        machine.install();
        let mut agent = machine.session("plain");

        agent.bash("git commit --allow-empty -m x").went_through();
        assert!(agent.hook_replies("SessionStart").is_empty());
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn with_vergil_toml_the_wrappers_are_the_way_through() {
    offline(|machine| {
        machine.write("project/vergil.toml", "[project]\nbranching-model = \"library-release\"\n");
        machine.sh("project", "rm .gitflow-hooks.toml");
        machine.install();
        let mut agent = machine.session("project");

        for command in ["git add -A", "git commit -m 'chore: move to vergil'", "git push"] {
            let refusal = agent.bash(command).refused("raw-git");
            agent.bash(refusal.instead()).went_through();
        }
        assert_eq!(
            machine.sh("origin.git", &format!("git log -1 --format=%s {WORK_BRANCH}")),
            "chore: move to vergil\n"
        );
        agent.bash("gitflow-hooks git push origin HEAD:main").refused("protected-push");
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn work_in_the_clients_own_worktree_goes_through() {
    offline(|machine| {
        machine.sh("project", "git remote set-url origin {root}/origin.git");
        machine.install();
        let mut agent = machine.session("project");

        agent.call("EnterWorktree", &json!({"name": "trial"})).went_through();
        agent.bash("git commit --allow-empty -m x && git push -u origin HEAD").went_through();
        assert_eq!(machine.sh("origin.git", "git log -1 --format=%s worktree-trial"), "x\n");
        agent.bash("git push origin HEAD:refs/heads/main").refused("protected-push");
    });
}
