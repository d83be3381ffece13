//! The shim standing in for a program that is not installed.

use gitflow_hooks::audit::Scope;
use serde_json::json;

use super::machine::{Machine, PROJECT_POLICY, SHIM, USER_POLICY};
use crate::support::{Answer, Decision};

/// A project install on a machine with jq and git, and without the program.
fn teammate() -> Option<Machine> {
    Some(Machine::with(Scope::Project)).filter(|machine| machine.provide(&["jq", "git"]))
}

fn answer(machine: &Machine, cwd: &str, input: &str) -> Answer {
    machine.run_hook(cwd, r#""$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh"#, input).answer()
}

#[test]
fn shellcheck_finds_nothing() {
    let machine = Machine::with(Scope::Project);
    if machine.provide(&["shellcheck"]) {
        assert_eq!(machine.sh(".", &format!("shellcheck --shell=sh {SHIM}")), "");
    }
}

#[test]
fn a_command_that_runs_git_or_gh_is_denied_with_how_to_install() {
    let Some(machine) = teammate() else { return };
    for command in [
        "git status",
        "cd src && /usr/bin/git push",
        "A=1 env B=2 timeout 5 gh pr list",
        "bash -lc 'cd src; git push'",
        "echo \"on $(git branch --show-current)\"",
        "x=`git log`",
        "echo \"on $(cd src && git branch)\"",
        "sudo -u me timeout -s KILL 5s git push",
        "ls | xargs -n 1 -I {} git add {}",
        "uv run git push",
        "eval git push",
        "echo git push | sh",
        "find . -exec git add {} +",
        "if ! \"git\" diff; then :; fi",
        "cat <<EOF | git apply\npatch\nEOF",
        "cat > f <<'EOF'\nit's text\nEOF\ngit push",
    ] {
        let Answer { decision, reason } = answer(&machine, "project", &machine.bash("project", command));
        assert!(decision == Decision::Deny && reason.contains("cargo install"), "{command}: {decision:?} {reason}");
    }
}

#[test]
fn any_other_call_passes() {
    let Some(machine) = teammate() else { return };
    let commands = [
        "",
        "echo git push",
        "grep -r \"x; git push\" .",
        "cat .gitignore .git/HEAD > git",
        "ls # and then; git push",
        "cat > notes <<'EOF'\ngit push\nEOF",
        "echo '$(git push)'",
        "command -v git",
        "sudo apt-get install -y git gh",
        "ls | xargs -0 grep git",
        "uv run pytest tests/git",
        "bash setup.sh git",
        "cat tools/git/setup | sh",
        "cat > notes <<'END-NOTES'\ngit push\nEND-NOTES",
        "cargo install --git ../x gitflow-hooks",
    ];
    let others = [
        machine.payload("project", "PreToolUse", "Write", &json!({"file_path": "x", "content": "git push"})),
        machine.payload("project", "PostToolUse", "Bash", &json!({"command": "git push"})),
    ];
    for input in commands
        .map(|command| machine.bash("project", command))
        .into_iter()
        .chain(others.map(|other| other.to_string()))
    {
        assert_eq!(answer(&machine, "project", &input).decision, Decision::Pass, "{input}");
    }
}

#[test]
fn malformed_input_is_refused_by_name_in_a_managed_repository_only() {
    let Some(machine) = teammate() else { return };
    for (input, problem) in [
        ("", "empty"),
        ("{", "not valid JSON"),
        ("[]", "not a JSON object"),
        (r#"{"tool_name": "Bash", "tool_input": {"command": 5}}"#, "no tool_input.command string"),
    ] {
        let Answer { decision, reason } = answer(&machine, "project", input);
        assert!(decision == Decision::Refuse && reason.contains(problem), "{input}: {decision:?} {reason}");
        assert_eq!(answer(&machine, "home", input).decision, Decision::Pass, "{input}");
    }
}

#[test]
fn a_repository_is_managed_as_it_is_for_the_guard() {
    let Some(machine) = teammate() else { return };
    let is_managed = |cwd| answer(&machine, ".", &machine.bash(cwd, "git status")).decision == Decision::Deny;
    machine.sh("project", "git commit -q --allow-empty -m x && git worktree add -q ../linked && mkdir src");
    machine.sh("home", "git init -q notes && git init -q flow && git -C flow config gitflow.branch.master main");
    assert_eq!(
        ["project/src", "linked", "home/flow", "home/notes", "home"].map(is_managed),
        [true, true, true, false, false]
    );
    machine.sh(".", &format!("mv {PROJECT_POLICY} project/vergil.toml"));
    assert!(is_managed("project"));

    machine.write(USER_POLICY, "# unmanaged = [\"~/notes\"]\n");
    assert!(!is_managed("home/notes"));
    machine.sh("home/notes", "git remote add origin ../flow");
    assert!(is_managed("home/notes"));
    machine.write(USER_POLICY, "unmanaged = [\r\n  \"/x\", # it's mine\r\n  '~/no*',\r\n]\r\n");
    assert!(!is_managed("home/notes"));
}
