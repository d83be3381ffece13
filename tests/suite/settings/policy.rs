//! How a policy file shapes what is installed.

use std::collections::HashSet;

use gitflow_hooks::audit::{Permissions, Scope};
use gitflow_hooks::pattern::Call;
use gitflow_hooks::policy::{Level, PolicyFile};
use gitflow_hooks::settings::{Item, List, Note, Selection};

use super::machine::{Machine, PROJECT, PROJECT_POLICY, USER, USER_POLICY, list};

const DENY: &str = "/permissions/deny";

#[test]
fn the_manifest_has_eighteen_deny_entries_unique_ids_and_short_prose() {
    let selection = Selection::new(Scope::User, None).unwrap();
    assert_eq!(selection.rules.iter().filter(|entry| entry.item.is_in(List::Deny)).count(), 18);
    let ids: Vec<&str> = selection.listing().map(|(id, _)| id).collect();
    assert_eq!(ids.iter().collect::<HashSet<_>>().len(), ids.len());
    assert!(selection.prose(Level::Deny).unwrap().lines().count() < 28);
}

#[test]
fn the_starter_policy_sets_nothing_and_each_of_its_examples_works() {
    let machine = Machine::with(Scope::User);
    let starter = PolicyFile::load(&machine.path(USER_POLICY)).unwrap().unwrap();
    assert_eq!(PolicyFile { path: starter.path.clone(), text: starter.text.clone(), ..PolicyFile::default() }, starter);
    let examples = starter.text.lines().filter_map(|line| line.strip_prefix("# "));
    let examples: Vec<&str> = examples.filter(|line| line.starts_with('[') || line.contains(" = ")).collect();
    machine.write(USER_POLICY, examples.join("\n"));
    machine.install(Scope::User);
    assert_eq!(list(&machine.json(USER), "/permissions/ask"), ["Bash(npm publish *)"]);
}

#[test]
fn branch_entries_follow_the_protected_list() {
    let machine = Machine::with(Scope::Project);
    machine.write(PROJECT_POLICY, "[project]\nprotected = ['trunk', 'release/*', '*', 'v[0-9]', '*-stable', 'a) b']");
    machine.install(Scope::Project);
    let Permissions { deny, .. } = Permissions::of(&machine.json(PROJECT), Scope::Project);
    for (arguments, denied) in [
        ("origin trunk", true),
        ("origin HEAD:trunk", true),
        ("origin release/1.2", true),
        ("origin HEAD:release/1.2", true),
        ("origin main", false),
        ("origin trunk-fix", false),
        ("origin feature/1-x", false),
    ] {
        assert_eq!(deny.matching(&Call::command(&format!("git push {arguments}"))).is_some(), denied, "{arguments}");
    }
}

#[test]
fn a_skipped_entry_or_a_lowered_rule_is_taken_out_and_comes_back() {
    let machine = Machine::with(Scope::User);
    machine.write(USER_POLICY, "[rules]\ndiscard-work = 'ask'\n[settings]\nskip = ['push-master', 'banner']");
    let removed: Vec<String> = machine.install(Scope::User).removed.iter().map(Item::to_string).collect();
    let deny = ["git push origin master *", "git reset --hard *", "git clean -f*"];
    let deny = deny.map(|rule| format!("the deny entry `Bash({rule})`"));
    assert_eq!(removed, [&deny[..], &["the SessionStart hook".to_owned()]].concat());
    machine.write(USER_POLICY, "");
    assert_eq!(machine.install(Scope::User).added.len(), 4);
}

#[test]
fn a_skipped_entry_that_the_user_had_before_stays() {
    let machine = Machine::new();
    machine.write(USER, r#"{"permissions": {"deny": ["Bash(git clean -f*)"]}}"#);
    machine.write(USER_POLICY, "[settings]\nskip = ['clean']");
    let entry = Item::Rule(List::Deny, "Bash(git clean -f*)".to_owned());
    assert_eq!(machine.install(Scope::User).notes, [Note::NotOurs(entry)]);
    assert_eq!(list(&machine.json(USER), DENY)[0], "Bash(git clean -f*)");
}

#[test]
fn a_teams_own_entries_are_installed_and_withdrawn_with_the_policy() {
    let machine = Machine::new();
    let policy = "\u{feff}[Settings]\r\n\tdeny = ['Read(é.env)', 'Bash(git clean -f*)']\r\nask = ['Bash(npm publish *)']\r\n\
                  soft_deny = ['Deploying: not on Fridays.']\r\nprose = '''\r\nSquash.\r\nThen merge.'''";
    machine.write(USER_POLICY, policy);
    machine.install(Scope::User);
    let settings = machine.json(USER);
    assert_eq!(list(&settings, DENY)[17..], ["Bash(gh repo delete *)", "Read(é.env)"]);
    assert_eq!(list(&settings, "/permissions/ask"), ["Bash(npm publish *)"]);
    assert_eq!(list(&settings, "/autoMode/soft_deny").last(), Some(&"Deploying: not on Fridays."));
    assert!(machine.read("home/.claude/rules/gitflow-hooks.md").contains("\n\nSquash.\nThen merge.\n"));
    machine.write(USER_POLICY, "");
    assert_eq!(machine.install(Scope::User).removed.len(), 3);
    assert_eq!(machine.json(USER)["permissions"].get("ask"), None);
}

#[test]
fn a_machines_policy_and_a_repositorys_do_not_reach_into_each_others_settings() {
    let machine = Machine::new();
    machine.write(USER_POLICY, "[settings]\nskip = ['clean']");
    machine.write(PROJECT_POLICY, "[settings]\nskip = ['reset-hard']");
    for (scope, has, lacks) in [(Scope::User, "reset --hard", "clean -f"), (Scope::Project, "clean -f", "reset --hard")]
    {
        machine.install(scope);
        let text = machine.read(Machine::file(scope));
        assert!(text.contains(has) && !text.contains(lacks), "{scope}");
    }
}

#[test]
fn a_table_that_would_not_do_what_it_says_is_refused_with_its_line() {
    let machine = Machine::new();
    for (line, message) in [
        ("skip = ['reset-hrad']", "unknown manifest id `reset-hrad`; did you mean `reset-hard`?"),
        ("skip = ['guard']", "`guard` cannot be skipped: without it no rule is enforced"),
        ("deny = ['git push']", "`git push` would stop nothing; write it like `Bash(npm publish *)` or `Edit(.env)`"),
        (
            "ask = ['Write(.env)']",
            "`Write(.env)` would stop nothing; write it like `Bash(npm publish *)` or `Edit(.env)`",
        ),
        ("soft-deny = ['']", "write a soft-deny entry as `Title: what must not be done`"),
    ] {
        machine.write(PROJECT_POLICY, format!("[settings]\n{line}"));
        assert_eq!(machine.refusal(Scope::Project), format!("{{root}}/{PROJECT_POLICY}:2: {message}"));
    }
}

#[test]
fn with_raw_git_on_the_prose_teaches_the_wrappers() {
    let on = "[rules]\nraw-git = 'deny'";
    for (scope, policy, text, folder) in [
        (Scope::Project, "project/vergil.toml", "[project]\nbranching-model = 'library-release'", "project"),
        (Scope::Project, PROJECT_POLICY, on, "project"),
        (Scope::User, USER_POLICY, on, "home"),
    ] {
        let machine = Machine::with(scope);
        let prose = || machine.read(&format!("{folder}/.claude/rules/gitflow-hooks.md"));
        assert!(prose().contains("`git push -u") && !prose().contains("`gitflow-hooks g"), "{policy}");
        machine.write(policy, text);
        machine.install(scope);
        assert!(prose().contains("`gitflow-hooks git push -u") && !prose().contains("`git "), "{policy}");
    }
}
