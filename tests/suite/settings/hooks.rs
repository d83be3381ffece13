//! The registered commands, run as the client runs them.

use gitflow_hooks::audit::Scope;
use gitflow_hooks::settings::Install;

use super::machine::{LOCAL, Machine, PROGRAM, PROJECT, PROJECT_POLICY, TOOLS, USER};
use crate::support::Decision;

const OTHER_EVENTS: [&str; 5] = ["PostToolUse", "PostToolUseFailure", "ConfigChange", "SessionStart", "SubagentStart"];
const ON_PATH: &str = "tools/gitflow-hooks";

#[test]
fn the_installed_program_comes_first_then_the_one_on_path() {
    let machine = Machine::with(Scope::User);
    machine.script(PROGRAM, r#"read -r input; echo "installed $* $input""#);
    machine.script(ON_PATH, r#"read -r input; echo "on PATH $* $input""#);
    let printed =
        || ["PreToolUse", "SessionStart"].map(|event| machine.run_hook(".", &machine.hook(USER, event), "{}").stdout);
    assert_eq!(printed(), ["installed guard {}\n", "installed banner {}\n"]);
    machine.sh(".", &format!("rm {PROGRAM}"));
    assert_eq!(printed(), ["on PATH guard {}\n", "on PATH banner {}\n"]);
}

#[test]
fn user_settings_name_no_home_folder_and_keep_an_odd_path_a_path() {
    let (machine, odd) = (Machine::new(), "home/it's $(touch ran) \"é\"/gitflow-hooks");
    machine.script("odd", "echo found");
    std::fs::create_dir(machine.path(odd).parent().unwrap()).unwrap();
    std::fs::rename(machine.path("odd"), machine.path(odd)).unwrap();
    let target = machine.target(Scope::User).unwrap();
    machine.carry_out(
        Install { target: &target, program: &machine.path(odd), per_rule: None }.plan(&machine.env()).unwrap(),
    );
    assert!(!machine.read(USER).contains(machine.root.to_str().unwrap()));
    assert_eq!(machine.run_hook(".", &machine.hook(USER, "PreToolUse"), "").stdout, "found\n");
    assert!(!machine.has("ran"));
}

#[test]
fn a_crash_blocks_only_a_tool_call_and_a_refusal_always_gets_through() {
    for scope in [Scope::User, Scope::Project] {
        let machine = Machine::with(scope);
        machine.sh(".", &format!("rm {PROGRAM}"));
        let status = |event| machine.run_hook(".", &machine.hook(Machine::file(scope), event), "{}").status;
        for crash in ["exit 1", "exit 101", "kill -KILL $$"] {
            machine.script(ON_PATH, crash);
            assert_eq!(status("PreToolUse"), Some(2), "{scope}: {crash}");
            assert_ne!(status("ConfigChange"), Some(2), "{scope}: {crash}");
        }
        machine.script(ON_PATH, "exit 2");
        assert_eq!(status("ConfigChange"), Some(2), "{scope}");
    }
}

#[test]
fn a_missing_program_blocks_only_a_tool_call_with_one_line() {
    let machine = Machine::new();
    for scope in [Scope::User, Scope::Project, Scope::Local] {
        machine.install(scope);
    }
    machine.sh(".", &format!("rm {PROGRAM}"));
    for file in [USER, PROJECT, LOCAL] {
        let run = |event| machine.run_hook("project", &machine.hook(file, event), &machine.bash("project", "ls"));
        let blocked = run("PreToolUse");
        assert_eq!((blocked.status, blocked.stderr.lines().count()), (Some(2), 1), "{blocked}");
        assert!(blocked.stderr.contains("install it"), "{blocked}");
        for event in OTHER_EVENTS {
            assert_eq!(run(event).to_string(), "status: 0\n--- stdout\n--- stderr\n", "{file} {event}");
        }
    }
}

#[test]
fn removing_the_program_costs_the_user_git_and_nothing_else() {
    let machine = Machine::with(Scope::User);
    if !machine.provide(&["jq"]) {
        return;
    }
    machine.write(PROJECT_POLICY, "");
    machine.sh(".", &format!("rm {PROGRAM}"));
    let decide =
        |command| machine.run_hook("project", &machine.hook(USER, "PreToolUse"), &machine.bash("project", command));
    assert_eq!(["git status", "ls"].map(|command| decide(command).answer().decision), [Decision::Deny, Decision::Pass]);
}

#[test]
fn the_shim_finds_a_cargo_install_and_passes_everything_on() {
    let machine = Machine::with(Scope::Project);
    assert!(machine.path(TOOLS).read_dir().unwrap().next().is_none());
    machine.script("home/.cargo/bin/gitflow-hooks", r#"read -r input; printf '<%s>' "$@" "$input""#);
    let printed = |arguments| machine.run_hook("project", &format!(".claude/hooks/guard.sh {arguments}"), "{}").stdout;
    assert_eq!(
        ["", "--optional banner --line", "--rule 'a b'"].map(printed),
        ["<guard><{}>", "<banner><--line><{}>", "<guard><--rule><a b><{}>"]
    );
}

#[test]
fn on_a_branch_without_the_shim_the_program_stands_in() {
    let machine = Machine::with(Scope::Project);
    let [guard, watch] = ["PreToolUse", "ConfigChange"].map(|event| machine.hook(PROJECT, event));
    machine.sh("project", "rm -r .claude");
    let statuses = || [&guard, &watch].map(|command| machine.run_hook("project", command, "{}").status);
    assert_eq!(statuses(), [Some(2), Some(127)]);
    machine.script(ON_PATH, r#"read -r input; echo "$* $input""#);
    assert_eq!(machine.run_hook("project", &guard, "{}").stdout, "guard {}\n");
    for (body, expected) in [("exit 0", [0, 0]), ("exit 2", [2, 2]), ("exit 101", [2, 101])] {
        machine.script(ON_PATH, body);
        assert_eq!(statuses(), expected.map(Some), "{body}");
    }
}
