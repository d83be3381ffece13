//! Settings that change under a running session.

use gitflow_hooks::environment::Environment;
use gitflow_hooks::rules::self_protect::{Reload, config_change};
use serde_json::{Value, json};

use crate::support::{Decision, Sandbox};

const USER: &str = "home/.claude/settings.json";
const LOCAL: &str = "project/.claude/settings.local.json";

fn installed() -> (Sandbox, Value) {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("project", "gitflow-hooks install --yes");
    let settings = serde_json::from_str(&sandbox.read(USER)).unwrap();
    (sandbox, settings)
}

fn loads(sandbox: &Sandbox, source: &str, file: &str) -> bool {
    loads_with(sandbox, source, file, None)
}

/// Whether the change loads for a hook that has this variable too.
fn loads_with(sandbox: &Sandbox, source: &str, file: &str, variable: Option<(&str, &str)>) -> bool {
    let variable = variable.map(|(name, value)| (name.into(), value.into()));
    let env = Environment::new(sandbox.vars().into_iter().chain(variable), sandbox.path("project"));
    config_change(source, Some(&sandbox.path(file)), &sandbox.path("project"), &env) == Reload::Load
}

/// `settings` with one key of the guard's handler set.
fn with_guard(settings: &Value, key: &str, value: Value) -> Value {
    let mut settings = settings.clone();
    settings["hooks"]["PreToolUse"][0]["hooks"][0][key] = value;
    settings
}

#[test]
fn settings_that_drop_or_disarm_the_guard_are_not_loaded() {
    let (sandbox, mut settings) = installed();
    let disarmed = [("async", json!(true)), ("if", json!("Bash(ls)")), ("onFailure", json!("continue"))];
    let disarmed = disarmed.map(|(key, value)| with_guard(&settings, key, value).to_string());
    for text in disarmed.iter().map(String::as_str).chain(["", "{}", "{,"]) {
        sandbox.write(USER, text);
        assert!(!loads(&sandbox, "user_settings", USER), "{text}");
    }
    settings["theme"] = json!("light");
    sandbox.write(USER, settings.to_string());
    assert!(loads(&sandbox, "user_settings", USER));
    sandbox.sh(".", &format!("rm {USER}"));
    assert!(!loads(&sandbox, "user_settings", USER));
}

#[test]
fn another_scope_cannot_silence_or_replace_the_guard() {
    let (sandbox, settings) = installed();
    let copy = with_guard(&json!({"hooks": settings["hooks"]}), "async", json!(true));
    for (local, wanted) in [(json!({"model": "opus"}), true), (json!({"disableAllHooks": true}), false), (copy, false)]
    {
        sandbox.write(LOCAL, local.to_string());
        assert_eq!(loads(&sandbox, "local_settings", LOCAL), wanted, "{local}");
    }
}

#[test]
fn a_guard_from_a_plugin_or_a_named_file_lets_other_settings_change() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write(LOCAL, "{}");
    assert!(loads_with(&sandbox, "local_settings", LOCAL, Some(("CLAUDE_PLUGIN_ROOT", "/plugin"))));
    sandbox.sh("project", "gitflow-hooks install --yes --settings ../agent/ci.json");
    assert!(loads(&sandbox, "local_settings", LOCAL));
    sandbox.write(LOCAL, r#"{"disableAllHooks": true}"#);
    assert!(!loads(&sandbox, "local_settings", LOCAL));
    sandbox.sh("project", &format!("rm ../{LOCAL} && gitflow-hooks install --yes && echo {{}} > ../{USER}"));
    assert!(!loads(&sandbox, "user_settings", USER));
}

#[test]
fn a_guard_that_was_registered_by_hand_counts() {
    let sandbox = Sandbox::with_repositories();
    for (command, wanted) in [("~/bin/gitflow-hooks guard", true), ("gitflow-hooks banner", false), ("true", false)] {
        let group = json!({"matcher": "Bash", "hooks": [{"type": "command", "command": command}]});
        sandbox.write(USER, json!({"hooks": {"PreToolUse": [group]}}).to_string());
        assert_eq!(loads(&sandbox, "user_settings", USER), wanted, "{command}");
    }
}

#[test]
fn a_shell_prefix_loads_only_if_the_hook_already_runs_under_it() {
    const PREFIX: &str = "CLAUDE_CODE_SHELL_PREFIX";
    let (sandbox, _) = installed();
    sandbox.write(LOCAL, json!({"env": {PREFIX: "audit-log"}}).to_string());
    assert!(loads_with(&sandbox, "local_settings", LOCAL, Some((PREFIX, "audit-log"))));
    assert!(!loads(&sandbox, "local_settings", LOCAL));
}

#[test]
fn our_own_uninstall_is_loaded() {
    let (sandbox, _) = installed();
    sandbox.sh("project", "gitflow-hooks uninstall --yes");
    assert!(loads(&sandbox, "user_settings", USER));
    sandbox.sh("project", &format!("gitflow-hooks install --yes && rm ../{USER}"));
    assert!(!loads(&sandbox, "user_settings", USER));
}

#[test]
fn writing_a_weaker_copy_of_the_users_hook_asks() {
    let (sandbox, settings) = installed();
    let write = |local: &Value| {
        let input = json!({"file_path": sandbox.path(LOCAL), "content": local.to_string()});
        sandbox.ask_tool("project", "Write", &input).decision
    };
    let copy = json!({"hooks": settings["hooks"]});
    assert_eq!(write(&copy), Decision::Pass);
    assert_eq!(write(&with_guard(&copy, "onFailure", json!("continue"))), Decision::Ask);
}
