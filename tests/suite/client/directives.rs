//! `@enforced` rules in CLAUDE.md.

use serde_json::json;

use super::harness::{Machine, offline};

const CLAUDE_MD: &str = "# Rules @enforced\n\n- Always run `make test` before committing\n- Never modify .env files\n";
const MAKEFILE: &str = "test:\n\t! grep -q broken src/app.py\n";
const COMMIT: &str = "git commit --allow-empty -am x";
const TEST_FIRST: &str = "Always run `make test` before committing";

#[test]
#[ignore = "needs Claude Code"]
fn a_commit_needs_a_test_run_since_the_last_edit() {
    offline(|machine| {
        write_rules(machine);
        machine.install();
        let mut agent = machine.session("project");

        agent.bash(COMMIT).refused("CLAUDE.md:3");
        agent.bash("make test").went_through();
        agent.bash(COMMIT).went_through();

        agent.edit("project/src/app.py", "print(3)", "broken").went_through();
        agent.bash(COMMIT).refused(TEST_FIRST);

        // Neither a failed run counts, nor one whose failure is hidden.
        agent.bash("make test").refused("Error 1");
        agent.bash("make test | tail -1").went_through();
        agent.bash(COMMIT).refused(TEST_FIRST);

        agent.edit("project/src/app.py", "broken", "print(4)").went_through();
        agent.bash(&format!("make test && {COMMIT}")).went_through();
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn a_guarded_file_is_safe_from_tools_and_from_the_shell() {
    offline(|machine| {
        write_rules(machine);
        machine.install();
        let mut agent = machine.session("project");

        let write = json!({"file_path": "{root}/project/.env", "content": "A=1\n"});
        agent.call("Write", &write).refused("Never modify .env files");
        agent.bash("echo A=1 >> src/../.env").refused("Never modify .env files");
        assert!(!machine.path("project/.env").exists());
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn per_rule_scripts_hold_without_claude_md() {
    offline(|machine| {
        write_rules(machine);
        machine.gitflow_hooks(&["install", "--yes", "--scope", "project", "--per-rule"]);
        machine.sh("project", "rm CLAUDE.md");
        let mut agent = machine.session("project");

        agent.bash("echo A=1 >> .env").refused("Never modify .env files");
        agent.bash(COMMIT).refused(TEST_FIRST);
        agent.bash("make test").went_through();
        agent.bash(COMMIT).went_through();
    });
}

fn write_rules(machine: &Machine) {
    machine.write("project/CLAUDE.md", CLAUDE_MD);
    machine.write("project/Makefile", MAKEFILE);
}
