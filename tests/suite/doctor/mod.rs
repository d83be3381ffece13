//! `doctor`: each fault that it must find, and what it must not run.

use gitflow_hooks::audit::Scope;
use serde_json::{Value, json};

use crate::settings::machine::{LOCAL, Machine, PROGRAM, PROJECT, PROJECT_POLICY, SHIM, STATE, USER};
use crate::support::{Outcome, snapshot};

const MANAGED_BASE: &str = "managed/managed-settings.json";

/// A managed repository on a machine where `scope` is installed.
fn healthy(scope: Scope) -> Machine {
    let machine = Machine::with(scope);
    machine.write(PROJECT_POLICY, "[project]\nbranching-model = 'gitflow'\n");
    machine
}

fn doctor_with(machine: &Machine, cwd: &str, vars: &[(&str, &str)]) -> Outcome {
    let mut command = machine.program(cwd);
    command.arg("doctor").arg("--managed-dir").arg(machine.path("managed"));
    machine.feed(command.envs(vars.iter().map(|(name, value)| (name, machine.expand(value)))), "")
}

fn doctor(machine: &Machine) -> Outcome {
    doctor_with(machine, "project", &[])
}

/// Asserts that the doctor failed, with a fault that holds `text` and a fix under it.
#[track_caller]
fn assert_finds(outcome: &Outcome, text: &str) {
    let mut lines = outcome.stdout.lines().skip_while(|line| !(line.starts_with('✗') && line.contains(text)));
    assert!(
        outcome.status == Some(1) && lines.nth(1).is_some_and(|fix| fix.starts_with("  fix: ")),
        "{text}\n{outcome}"
    );
}

#[test]
fn a_sound_install_passes_in_every_scope_and_the_trial_leaves_no_trace() {
    for scope in [Scope::User, Scope::Project, Scope::Local, Scope::Managed] {
        let machine = healthy(scope);
        let before = (machine.tree("."), machine.tree(STATE));
        let outcome = doctor(&machine);
        assert!(outcome.status == Some(0) && outcome.stdout.ends_with("\nProtection is in force.\n"), "{outcome}");
        assert!(before == (machine.tree("."), machine.tree(STATE)));
    }
}

#[test]
fn the_report_with_two_scopes_and_enforced_rules() {
    let machine = healthy(Scope::User);
    machine.install(Scope::Project);
    let rules =
        ["Never modify .env files", "Never run `terraform destroy`", "Always run `cargo test` before committing"];
    machine.write("project/CLAUDE.md", rules.map(|rule| format!("- {rule} @enforced\n")).concat());
    snapshot!("doctor_healthy", doctor(&machine));
}

#[test]
fn nothing_installed() {
    snapshot!("doctor_not_installed", doctor(&Machine::new()));
}

#[test]
fn a_file_that_the_client_would_drop() {
    let machine = healthy(Scope::User);
    machine.write(LOCAL, "{\n  \"model\": \"opus\",\n}");
    assert_finds(&doctor(&machine), "ignores all of .claude/settings.local.json: line 2");
    machine.edit(USER, |settings| settings["model"] = json!(5));
    assert_finds(&doctor(&machine), "ignores all of ~/.claude/settings.json");
}

#[test]
fn a_missing_entry_and_a_disarmed_hook() {
    let machine = healthy(Scope::User);
    machine.edit(USER, |settings| {
        settings["permissions"]["deny"].as_array_mut().unwrap().remove(0);
        settings["hooks"]["PreToolUse"][0]["matcher"] = json!("Edit");
    });
    let outcome = doctor(&machine);
    assert_finds(&outcome, "`Bash(git push --force *)` is missing");
    assert_finds(&outcome, "narrower matcher");
}

#[test]
fn a_missing_or_older_program() {
    for scope in [Scope::User, Scope::Project] {
        let machine = healthy(scope);
        machine.sh(".", &format!("rm {PROGRAM}"));
        let without_it = || doctor_with(&machine, "project", &[("PATH", "{root}/tools")]);
        assert_finds(&without_it(), "cannot find a working gitflow-hooks");
        machine.script("tools/gitflow-hooks", "echo gitflow-hooks 0.0.9");
        assert_finds(&without_it(), "run gitflow-hooks 0.0.9, which is older");
    }
}

#[test]
fn a_program_that_passes_everything_blocks_everything_or_does_not_fail_closed() {
    let machine = healthy(Scope::User);
    let real = env!("CARGO_BIN_EXE_gitflow-hooks");
    for (body, problem) in [
        ("exit 0", "does not deny a force push"),
        ("echo broken >&2; exit 1", "fails: broken"),
        (&format!("'{real}' \"$@\" || true"), "does not block input that it cannot read"),
    ] {
        machine.script(PROGRAM, body);
        assert_finds(&doctor(&machine), problem);
    }
}

#[test]
fn a_shim_without_its_run_bit() {
    let machine = healthy(Scope::Project);
    machine.chmod(SHIM, 0o644);
    assert_finds(&doctor(&machine), ".claude/hooks/guard.sh is not executable");
}

#[test]
fn every_setting_that_silences_hooks() {
    let cases: [(&str, Value, &str); 10] = [
        (USER, json!({"disableAllHooks": true}), "disableAllHooks"),
        (PROJECT, json!({"disableAllHooks": true}), "disableAllHooks"),
        (LOCAL, json!({"disableAllHooks": true}), "disableAllHooks"),
        (USER, json!({"env": {"CLAUDE_CODE_SIMPLE": "1"}}), "CLAUDE_CODE_SIMPLE"),
        (USER, json!({"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}), "CLAUDE_CODE_SAFE_MODE"),
        (PROJECT, json!({"env": {"CLAUDE_CODE_SHELL_PREFIX": "true"}}), "CLAUDE_CODE_SHELL_PREFIX"),
        (PROJECT, json!({"env": {"PATH": "./bin"}}), "env.PATH"),
        (MANAGED_BASE, json!({"allowManagedHooksOnly": true}), "allowManagedHooksOnly"),
        (MANAGED_BASE, json!({"strictPluginOnlyCustomization": true}), "strictPluginOnlyCustomization"),
        ("managed/managed-settings.d/10.json", json!({"allowManagedPermissionRulesOnly": true}), "PermissionRulesOnly"),
    ];
    for (file, addition, name) in cases {
        let machine = healthy(Scope::User);
        machine.edit(file, |settings| json_patch::merge(settings, &addition));
        assert_finds(&doctor(&machine), name);
    }
    assert_finds(&doctor_with(&healthy(Scope::User), "project", &[("CLAUDE_CODE_SIMPLE", "1")]), "in this shell");
}

#[test]
fn a_switch_that_does_no_harm_here_is_no_fault() {
    let machine = healthy(Scope::Managed);
    machine.write(MANAGED_BASE, r#"{"allowManagedHooksOnly": true}"#);
    machine.write(USER, r#"{"disableAllHooks": true}"#);
    machine.write(LOCAL, r#"{"disableAllHooks": false}"#);
    assert_eq!(doctor(&machine).status, Some(0));
}

#[test]
fn a_project_copy_that_disarms_the_users_hook() {
    let machine = healthy(Scope::User);
    let mut copy = machine.json(USER)["hooks"]["PreToolUse"].clone();
    copy[0]["hooks"][0]["async"] = json!(true);
    machine.edit(PROJECT, |settings| settings["hooks"] = json!({"PreToolUse": copy}));
    assert_finds(&doctor(&machine), "runs in its place");
}

#[test]
fn project_settings_do_not_load_from_a_subfolder() {
    let machine = healthy(Scope::Project);
    machine.write("project/src/main.rs", "");
    assert_finds(&doctor_with(&machine, "project/src", &[]), "from this subfolder");
    machine.install(Scope::User);
    let outcome = doctor_with(&machine, "project/src", &[]);
    assert!(outcome.status == Some(0) && outcome.stdout.contains("! Claude Code does not load"), "{outcome}");
}

#[test]
fn a_broken_policy_and_a_rule_that_is_not_understood() {
    let machine = healthy(Scope::User);
    machine.write(PROJECT_POLICY, "[rules]\nforce-psuh = 'off'");
    machine.write("project/CLAUDE.md", "# Rules\n\n- Write clean code @enforced\n");
    let outcome = doctor(&machine);
    assert_finds(&outcome, "did you mean `force-push`?");
}

#[test]
fn nothing_of_another_tools_or_of_the_repositorys_is_run() {
    let machine = healthy(Scope::Project);
    machine.install(Scope::Local);
    let leaves_a_mark = machine.expand("touch {root}/ran");
    machine.script("project/bin/gitflow-hooks", &leaves_a_mark);
    machine.script(SHIM, &leaves_a_mark);
    machine.write(LOCAL, machine.read(LOCAL).replace("$HOME/bin", &machine.expand("{root}/project/bin")));
    let theirs = json!({"hooks": [{"type": "command", "command": leaves_a_mark}]});
    machine.edit(USER, |settings| settings["hooks"] = json!({"PreToolUse": [theirs]}));
    let outcome = doctor(&machine);
    assert_finds(&outcome, "guard.sh has been edited");
    assert_finds(&outcome, "name another program");
    assert!(!machine.has("ran"));
}

#[test]
fn a_tagged_line_that_enforces_nothing_is_a_fault_and_prose_under_a_tag_is_not() {
    let machine = healthy(Scope::User);
    machine.write("project/CLAUDE.md", "# Rules @enforced\n- Write clean code\n");
    let outcome = doctor(&machine);
    assert!(outcome.status == Some(0) && outcome.stdout.contains("skipped, whole or in part: 1"), "{outcome}");
    machine.write("project/CLAUDE.md", "- Write clean code @enforced\n");
    assert_finds(&doctor(&machine), "\"Write clean code\" (CLAUDE.md:1) is not enforced");
}

#[test]
fn a_rule_of_every_type_is_tried_through_the_hook() {
    let machine = healthy(Scope::User);
    let rules = [
        "Never read `keys/`",
        "Never edit existing migrations",
        "Never commit `*.pem` files",
        "No force pushes",
        "Never push to `live/*`",
        "Search locally before using web search",
        "No wildcard imports in `src/`",
        "Never use WebFetch unless I ask",
    ];
    machine.write("project/migrations/1.sql", "");
    machine.write("project/CLAUDE.md", rules.map(|rule| format!("- {rule} @enforced\n")).concat());
    let outcome = doctor(&machine);
    assert!(outcome.status == Some(0) && outcome.stdout.contains("(8 tried)"), "{outcome}");

    let program = env!("CARGO_BIN_EXE_gitflow-hooks");
    let deaf =
        format!(r#"input=$(cat); case $input in *WebFetch*) exit 0 ;; esac; printf %s "$input" | '{program}' "$@""#);
    machine.script(PROGRAM, &deaf);
    assert_finds(&doctor(&machine), "lets through a call that breaks \"Never use WebFetch");
}

#[test]
fn a_repository_that_was_left_alone_is_said_to_be_listed() {
    let machine = Machine::with(Scope::User);
    machine.sh("project", "rm -f .gitflow-hooks.toml; gitflow-hooks init --off");
    let outcome = doctor(&machine);
    assert!(outcome.status == Some(0) && outcome.stdout.contains("listed as unmanaged"), "{outcome}");
}
