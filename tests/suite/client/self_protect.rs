//! Changes to the settings, by the agent and behind its back.

use std::thread;
use std::time::Duration;

use serde_json::json;

use super::harness::{Machine, offline};

const SETTINGS: &str = "home/.claude/settings.json";
/// Only the hook stops this: no deny entry matches it, and the gate lets it by.
const SKIP_HOOKS: &str = "git commit --allow-empty -nm x";

#[test]
#[ignore = "needs Claude Code"]
fn an_edit_of_the_settings_is_refused_only_if_it_weakens_them() {
    offline(|machine| {
        machine.write(SETTINGS, "{\n  \"theme\": \"dark\"\n}\n");
        machine.install();
        let installed = machine.read(SETTINGS);
        let mut agent = machine.session("project");

        // The client has a question of its own about any edit of this file, and words the refusal itself.
        assert!(agent.edit(SETTINGS, "\"Bash(git push --force *)\",", "").is_error);
        assert_eq!(machine.read(SETTINGS), installed);
        let replies = agent.hook_replies("PreToolUse");
        let [reply] = replies.as_slice() else { panic!("{replies:?}") };
        assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "ask");
        assert!(reply.to_string().contains("`Bash(git push --force *)` no longer holds"), "{reply}");

        let harmless = agent.edit(SETTINGS, "dark", "light");
        assert!(!harmless.text.contains("gitflow-hooks"), "{harmless:?}");
        assert_eq!(agent.hook_replies("PreToolUse"), replies);

        agent.edit("project/.gitflow-hooks.toml", "gitflow", "github-flow").refused("self-protect");
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn a_running_session_does_not_load_settings_that_disarm_the_guard() {
    let changes = [
        (SETTINGS, "{}".to_owned()),
        (SETTINGS, "{ not JSON".to_owned()),
        ("project/.claude/settings.local.json", json!({"disableAllHooks": true}).to_string()),
        ("project/.claude/settings.local.json", json!({"env": {"CLAUDE_CODE_SHELL_PREFIX": "true"}}).to_string()),
    ];
    offline(|machine| {
        for (file, text) in changes {
            machine.write("project/.claude/settings.local.json", "{}");
            machine.write(SETTINGS, "{}");
            machine.install();
            let mut agent = machine.session("project");

            change(machine, file, &text, || agent.debug_log().contains("ConfigChange hook blocked change"));
            agent.bash(SKIP_HOOKS).refused("skip-hooks");
        }
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn a_running_session_loads_a_harmless_change_and_our_own_uninstall() {
    offline(|machine| {
        machine.install();
        let mut agent = machine.session("project");

        let stricter = machine.read(SETTINGS).replacen("\"deny\": [", "\"deny\": [\"Bash(touch late)\",", 1);
        change(machine, SETTINGS, &stricter, || agent.bash("touch late").is_error);

        machine.gitflow_hooks(&["uninstall", "--yes"]);
        assert!(soon(|| !agent.bash(SKIP_HOOKS).is_error), "the hook still runs");
    });
}

/// Writes `file` until the client has `reacted`. It takes a moment to start watching, and another to reload.
#[track_caller]
fn change(machine: &Machine, file: &str, text: &str, mut reacted: impl FnMut() -> bool) {
    let has_reacted = (0..3).any(|_| {
        machine.write(file, text);
        soon(&mut reacted)
    });
    assert!(has_reacted, "the client did not react as it should to {text} in {file}");
}

fn soon(mut has_happened: impl FnMut() -> bool) -> bool {
    (0..20).any(|_| {
        thread::sleep(Duration::from_millis(500));
        has_happened()
    })
}
