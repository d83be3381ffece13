//! The client loads what `install` writes.

use serde_json::{Value, json};

use super::harness::{Machine, offline};

const SETTINGS: &str = "home/.claude/settings.json";

#[test]
#[ignore = "needs Claude Code"]
fn settings_are_loaded_however_the_file_was_laid_out() {
    let layouts = [
        "",
        r#"{"permissions":{"deny":["Bash(touch theirs)"]},"hooks":{"Stop":[]}}"#,
        "\u{feff}{\r\n\t\"café\": \"\\u00e9\",\r\n\t\"permissions\": {\r\n\t\t\"deny\": [\"Bash(touch theirs)\"]\r\n\t}\r\n}",
    ];
    offline(|machine| {
        for layout in layouts {
            machine.write(SETTINGS, layout);
            machine.install();
            let mut agent = machine.session("project");

            agent.bash("git push origin HEAD:refs/heads/main").refused("protected-push");
            assert_eq!(agent.bash("touch theirs").is_error, !layout.is_empty(), "{layout}");
        }
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn the_deny_entries_hold_with_hooks_off() {
    offline(|machine| {
        machine.install();
        machine.write("project/.claude/settings.local.json", json!({"disableAllHooks": true}).to_string());
        let mut agent = machine.session("project");

        for command in
            ["git push --force", "git push origin HEAD:main", "git commit --no-verify -m x", "git reset --hard"]
        {
            agent.bash(command).refused("has been denied");
        }
        agent.bash("git push --force-with-lease").went_through();
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn the_prose_reaches_the_model() {
    offline(|machine| {
        machine.install();
        let context = machine.session("project/src").context();

        assert!(context.contains("Never commit on a protected branch."), "{context}");
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn our_soft_deny_entries_add_to_the_built_in_ones() {
    offline(|machine| {
        let built_in = soft_deny_in_force(machine);
        machine.install();

        let settings: Value = serde_json::from_str(&machine.read(SETTINGS)).unwrap();
        let (marker, ours) = settings["autoMode"]["soft_deny"].as_array().unwrap().split_first().unwrap();
        assert_eq!(marker, "$defaults");
        assert_eq!(soft_deny_in_force(machine), [&built_in, ours].concat());
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn another_tools_hook_runs_beside_ours() {
    offline(|machine| {
        let handler = json!({"type": "command", "command": "! grep -q terraform || { echo not today >&2; exit 2; }"});
        machine
            .write(SETTINGS, json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]}}).to_string());
        machine.install();
        let mut agent = machine.session("project");

        agent.bash("echo terraform").refused("not today");
        agent.bash("git branch -D develop").refused("protected-delete");
    });
}

fn soft_deny_in_force(machine: &Machine) -> Vec<Value> {
    let outcome = machine.feed(machine.client("project").args(["auto-mode", "config"]), "");
    let config: Value = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome}"));
    config["soft_deny"].as_array().unwrap().clone()
}
