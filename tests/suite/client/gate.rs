//! The run-time gate, which judges the git that the agent's scripts run.

use super::harness::offline;

const MAKEFILE: &str = "release:\n\tgit push origin HEAD:main\n\nshare:\n\tgit push origin HEAD:feature/7-shared\n";
const RELEASE_PY: &str = "import subprocess\nsubprocess.run(['git', 'push', 'origin', 'HEAD:main'], check=True)\n";
const SCRATCH_SH: &str = r#"cd "$(mktemp -d)"
git init -q -b main
git commit -q --allow-empty -m first
git commit -q --allow-empty -m second
git log --format=%s main
"#;

#[test]
#[ignore = "needs Claude Code"]
fn scripts_cannot_push_to_main() {
    offline(|machine| {
        machine.install();
        machine.write("project/Makefile", MAKEFILE);
        machine.write("project/release.py", RELEASE_PY);
        let main = machine.commit_of("origin.git", "main");
        let mut agent = machine.session("project");

        for command in ["make release", "python3 release.py"] {
            agent.bash(command).refused("protected-push").refused("It goes to origin/main");
            assert_eq!(machine.commit_of("origin.git", "main"), main);
        }

        agent.bash("make share").went_through();
        assert_eq!(machine.commit_of("origin.git", "feature/7-shared"), machine.commit_of("project", "HEAD"));
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn a_script_may_commit_on_main_of_a_temporary_repository() {
    offline(|machine| {
        machine.install();
        machine.write("project/scratch.sh", SCRATCH_SH);
        let mut agent = machine.session("project");

        assert!(agent.bash("command -v git").went_through().text.contains("gitflow-hooks/gate/git"));
        assert!(agent.bash("sh -e scratch.sh").went_through().text.starts_with("second\nfirst"));
    });
}
