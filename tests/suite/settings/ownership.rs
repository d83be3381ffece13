//! What is ours to remove or upgrade, and what stays.

use std::fs;

use gitflow_hooks::audit::Scope;
use gitflow_hooks::settings::{self, Install, Item, Note, Selection, Target, Uninstall};
use serde_json::json;

use super::machine::{Machine, PROGRAM, PROJECT, SHIM, STATE, USER, USER_POLICY, list, push};

const DENY: &str = "/permissions/deny";
const SOFT_DENY: &str = "/autoMode/soft_deny";
const PROSE: &str = "home/.claude/rules/gitflow-hooks.md";

#[test]
fn an_uninstall_leaves_no_file_or_folder_behind_in_any_scope() {
    let machine = Machine::new();
    let before = machine.tree(".");
    for scope in [Scope::User, Scope::Project, Scope::Local, Scope::Managed] {
        machine.install(scope);
        machine.uninstall(scope);
        assert_eq!(machine.tree(".").keys().collect::<Vec<_>>(), before.keys().collect::<Vec<_>>(), "{scope}");
        assert!(machine.uninstall(scope).is_empty());
    }
}

#[test]
fn what_the_user_had_added_or_edited_stays() {
    let machine = Machine::new();
    machine.write(USER, r#"{"permissions": {"deny": ["Bash(git push -f *)"]}}"#);
    machine.install(Scope::User);
    let theirs = json!({"type": "command", "command": "./mine.sh"});
    machine.edit(USER, |settings| {
        settings["permissions"]["deny"][1] = json!("Bash(git push --force*)");
        push(settings, DENY, json!("Bash(gh repo delete *)"));
        push(settings, "/hooks/PreToolUse/0/hooks", theirs.clone());
    });
    machine.uninstall(Scope::User);
    let deny = ["Bash(git push -f *)", "Bash(git push --force*)", "Bash(gh repo delete *)"];
    let hooks = json!({"PreToolUse": [{"matcher": "*", "hooks": [theirs]}]});
    assert_eq!(machine.json(USER), json!({"permissions": {"deny": deny}, "hooks": hooks}));
}

#[test]
fn an_entry_that_a_wider_one_covers_is_not_added() {
    let machine = Machine::new();
    machine.write(USER, r#"{"permissions": {"deny": ["Bash(git:*)"], "ask": ["Bash(gh *)"]}}"#);
    machine.install(Scope::User);
    assert_eq!(
        list(&machine.json(USER), DENY),
        ["Bash(git:*)", "Bash(gh pr merge* --admin*)", "Bash(gh repo delete *)"]
    );
}

#[test]
fn the_clients_own_soft_deny_rules_are_neither_lost_nor_brought_back() {
    let machine = Machine::new();
    machine.write(USER, r#"{"autoMode": {"soft_deny": ["Mine: only this."]}}"#);
    machine.install(Scope::User);
    assert!(!list(&machine.json(USER), SOFT_DENY).contains(&"$defaults"));
    machine.uninstall(Scope::User);

    machine.write(USER, r#"{"autoMode": {"soft_deny": []}}"#);
    machine.install(Scope::User);
    assert_eq!(list(&machine.json(USER), SOFT_DENY)[0], "$defaults");
    machine.edit(USER, |settings| push(settings, SOFT_DENY, json!("Mine: this too.")));
    machine.uninstall(Scope::User);
    assert_eq!(list(&machine.json(USER), SOFT_DENY), ["$defaults", "Mine: this too."]);
}

#[test]
fn an_edited_hook_stays_with_the_shim_that_it_needs() {
    for (old, new) in [("20,", "60,"), (".sh guard ||", ".sh guard 2>>guard.log ||")] {
        let machine = Machine::with(Scope::Project);
        machine.write(PROJECT, machine.read(PROJECT).replace(old, new));
        let edited = machine.json(PROJECT)["hooks"]["PreToolUse"].take();
        let plan = machine.uninstall(Scope::Project);
        assert!(matches!(plan.notes[..], [Note::EditedHook(Item::Hook(_))]), "{:?}", plan.notes);
        assert_eq!((machine.has(SHIM), machine.json(PROJECT)), (true, json!({"hooks": {"PreToolUse": edited}})));
        machine.uninstall_all(Scope::Project);
        assert_eq!((machine.has(SHIM), machine.json(PROJECT)), (false, json!({})));
    }
}

#[test]
fn a_hook_that_was_edited_and_is_still_sound_is_not_added_again() {
    let machine = Machine::with(Scope::Project);
    machine.edit(PROJECT, |settings| settings["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = json!(60));
    assert_eq!(machine.install(Scope::Project).changes, []);
}

#[test]
fn a_disarmed_hook_is_followed_by_a_sound_one() {
    let machine = Machine::with(Scope::User);
    let selection = Selection::new(Scope::User, None).unwrap();
    for (key, value) in [("async", json!(true)), ("timeout", json!(1)), ("if", json!("Bash(git *)"))] {
        machine.edit(USER, |settings| {
            let groups = settings["hooks"]["PreToolUse"].as_array_mut().unwrap();
            groups.last_mut().unwrap()["hooks"][0][key] = value;
        });
        let ids: Vec<String> = selection.gaps(&machine.json(USER)).into_iter().map(|gap| gap.id).collect();
        assert_eq!(ids, ["guard"], "{key}");
        assert_eq!(machine.install(Scope::User).added.len(), 1);
        assert_eq!(selection.gaps(&machine.json(USER)), []);
    }
}

#[test]
fn an_older_manifests_entries_are_upgraded_and_still_undone_to_the_byte() {
    let (machine, original) = (Machine::new(), "{\n\t\"permissions\": { },\n\t\"model\": \"opus\"\n}");
    machine.write(USER, original);
    machine.install(Scope::User);
    let current = machine.json(USER);
    let receipt = fs::read_dir(machine.path(STATE).join("receipts")).unwrap().next().unwrap().unwrap().path();
    for file in [machine.path(USER), receipt] {
        let older =
            fs::read_to_string(&file).unwrap().replace("gh repo delete *", "gh repo rm").replace(": 20", ": 15");
        fs::write(file, older).unwrap();
    }
    assert_eq!(machine.install(Scope::User).removed.len(), 7);
    assert_eq!(machine.json(USER), current);
    machine.uninstall(Scope::User);
    assert_eq!(machine.read(USER), original);
}

#[test]
fn hooks_follow_a_program_that_has_moved_even_without_a_receipt() {
    let machine = Machine::with(Scope::User);
    machine.forget();
    let (target, program) = (machine.target(Scope::User).unwrap(), machine.path("opt/gitflow-hooks"));
    let plan =
        machine.carry_out(Install { target: &target, program: &program, per_rule: None }.plan(&machine.env()).unwrap());
    assert_eq!((plan.added.len(), plan.removed.len()), (6, 6));
    assert!(!machine.read(USER).contains("$HOME/bin"));
}

#[test]
fn a_teammate_removes_what_can_only_be_ours_and_the_rest_on_request() {
    let machine = Machine::new();
    machine.write(PROJECT, r#"{"permissions": {"deny": ["Bash(sudo *)"]}}"#);
    machine.install(Scope::Project);
    machine.forget();
    assert_eq!(machine.uninstall(Scope::Project).notes, [Note::Unrecorded]);
    assert!(!machine.has(SHIM) && machine.has("project/.gitflow-hooks.toml"));
    let left = machine.json(PROJECT);
    assert_eq!((left.get("hooks"), list(&left, DENY).len()), (None, 19));
    machine.uninstall_all(Scope::Project);
    assert_eq!(machine.read(PROJECT), r#"{"permissions": {"deny": ["Bash(sudo *)"]}}"#);
}

#[test]
fn edited_prose_and_an_edited_policy_stay() {
    let machine = Machine::with(Scope::User);
    let (prose, policy) = (machine.read(PROSE) + "- Be kind.\n", machine.read(USER_POLICY) + "# Mine.\n");
    machine.write(PROSE, &prose);
    machine.write(USER_POLICY, &policy);
    assert_eq!(machine.install(Scope::User).notes, [Note::EditedFile(machine.path(PROSE))]);
    machine.uninstall(Scope::User);
    assert_eq!((machine.read(PROSE), machine.read(USER_POLICY)), (prose, policy));
}

#[test]
fn one_settings_file_does_not_take_away_what_another_needs() {
    let (machine, second) = (Machine::with(Scope::User), "work/settings.json");
    let env = machine.env();
    let named = |file| Target::locate(&env, Scope::User, Some(&machine.path(file))).unwrap();
    assert!(Uninstall { target: &named("home/.claude/other.json"), all: false }.plan(&env).unwrap().is_empty());
    machine.carry_out(
        Install { target: &named(second), program: &machine.path(PROGRAM), per_rule: None }.plan(&env).unwrap(),
    );
    assert_eq!(machine.uninstall(Scope::User).notes, [Note::SharedPolicy(machine.path(USER_POLICY))]);
}

#[test]
fn only_our_own_last_write_is_vouched_for() {
    let machine = Machine::with(Scope::User);
    let wrote = |content: Option<&str>| {
        settings::wrote(&machine.env(), &machine.path(USER), content.map(str::as_bytes)).unwrap()
    };
    let installed = machine.read(USER);
    assert_eq!([wrote(Some(&installed)), wrote(Some("{}")), wrote(None)], [true, false, false]);
    machine.uninstall(Scope::User);
    assert_eq!([wrote(Some(&installed)), wrote(Some("")), wrote(None)], [false, false, true]);
}

#[test]
fn a_receipt_from_a_later_version_is_not_guessed_at() {
    let machine = Machine::with(Scope::User);
    let receipt = fs::read_dir(machine.path(STATE).join("receipts")).unwrap().next().unwrap().unwrap().path();
    fs::write(receipt, r#"{"version": 2}"#).unwrap();
    assert!(machine.refusal(Scope::User).ends_with("it has version 2, and this program reads version 1"));
}

#[test]
fn a_home_folder_that_has_moved_is_given_back_as_it_was() {
    let machine = Machine::new();
    machine.write(USER, "{\"theme\": \"dark\"}");
    let before = machine.tree("home");
    machine.install(Scope::User);
    let moved = "HOME=$PWD/moved CLAUDE_CONFIG_DIR= XDG_CONFIG_HOME= XDG_STATE_HOME=";
    machine.sh(".", &format!("mv home moved && {moved} gitflow-hooks uninstall --yes && mv moved home"));
    assert_eq!(machine.tree("home"), before);
}

#[test]
fn a_setting_that_silences_the_hooks_stays_and_is_pointed_out_each_time() {
    let machine = Machine::new();
    machine.write(USER, r#"{"disableAllHooks": true}"#);
    for _ in 0..2 {
        let said = machine.run(".", &["install", "--yes"]).stderr;
        assert!(said.contains("`disableAllHooks` turns every hook off, so the guard will not run"), "{said}");
    }
    assert_eq!(machine.json(USER)["disableAllHooks"], true);
}
