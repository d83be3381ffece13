//! The examples and tables in `docs/settings.md`.

use gitflow_hooks::audit::Scope;
use gitflow_hooks::settings::{Item, List, Selection};

use super::machine::{Machine, PROJECT, PROJECT_POLICY};
use crate::support::docs::blocks;

const PAGE: &str = include_str!("../../../docs/settings.md");

#[test]
fn every_command_succeeds() {
    let machine = Machine::new();
    machine.write("project/CLAUDE.md", "Never modify .env files @enforced");
    for block in blocks(PAGE, "sh") {
        machine.sh("project", &block.replace("gitflow-hooks doctor", "gitflow-hooks doctor --managed-dir ../managed"));
    }
}

#[test]
fn the_policy_is_installed_as_it_says() {
    let machine = Machine::new();
    machine.write(PROJECT_POLICY, blocks(PAGE, "toml")[0]);
    machine.install(Scope::Project);
    let settings = machine.read(PROJECT);
    assert!(
        settings.contains("terraform destroy") && settings.contains(":release/*") && !settings.contains("git clean")
    );
}

#[test]
fn every_id_and_deny_entry_is_listed() {
    let selection = Selection::new(Scope::User, None).unwrap();
    let deny = selection.rules.iter().filter_map(|entry| match &entry.item {
        Item::Rule(List::Deny, rule) => rule.strip_prefix("Bash(")?.strip_suffix(')'),
        Item::Rule(..) | Item::Hook(_) => None,
    });
    let ids = selection.listing().map(|(id, _)| id);
    let unlisted: Vec<&str> = ids.chain(deny).filter(|name| !PAGE.contains(&format!("`{name}`"))).collect();
    assert_eq!(unlisted, [""; 0]);
}
