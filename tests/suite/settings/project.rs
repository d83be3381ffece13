//! Installing into a repository, which may hold other tools and may be a stranger's.

use gitflow_hooks::audit::Scope;
use gitflow_hooks::settings::{Note, ShimFault, shim_fault};
use serde_json::json;

use super::machine::{LOCAL, MANAGED, Machine, PROJECT, PROJECT_POLICY, SHIM, USER};

const ATTRIBUTES: &str = "project/.claude/hooks/.gitattributes";

#[test]
fn a_projects_files_are_the_same_from_any_machine() {
    let (one, other) = (Machine::with(Scope::Project), Machine::with(Scope::Project));
    assert!(one.tree("project").into_values().eq(other.tree("project").into_values()));
    assert!(one.has(PROJECT_POLICY));
    assert_eq!((one.mode(PROJECT), one.mode(SHIM)), (0o644, 0o755));
}

#[test]
fn auto_mode_is_written_only_where_the_client_reads_it() {
    let machine = Machine::new();
    for scope in [Scope::User, Scope::Local, Scope::Project, Scope::Managed] {
        machine.install(scope);
    }
    assert_eq!(
        [USER, PROJECT, LOCAL, MANAGED].map(|file| machine.read(file).contains("autoMode")),
        [true, false, false, true]
    );
    assert_eq!(machine.tree("managed").into_values().flatten().count(), 1);
}

#[test]
fn vergil_toml_counts_as_the_policy_file() {
    let machine = Machine::new();
    machine.write("project/vergil.toml", "[project]\nbranching-model = 'library-release'");
    machine.install(Scope::Project);
    assert!(!machine.has(PROJECT_POLICY));
}

#[test]
fn another_tools_scripts_and_hooks_are_left_alone() {
    let machine = Machine::new();
    let theirs = json!({"matcher": "Bash", "hooks": [{"type": "command", "command": SHIM.replace("project/", "")}]});
    machine.edit(PROJECT, |settings| settings["hooks"] = json!({"PreToolUse": [theirs]}));
    machine.script(SHIM, "exec their-guard");
    machine.write("project/.claude/rules/gitflow-hooks.md", "Our own notes.");
    let before = machine.tree("project");
    let plan = machine.install(Scope::Project);
    assert_eq!(plan.notes, [Note::Taken(machine.path("project/.claude/rules/gitflow-hooks.md"))]);
    assert_eq!(machine.json(PROJECT)["hooks"]["PreToolUse"][0], theirs);
    assert!(machine.hook(PROJECT, "PreToolUse").contains("/.claude/hooks/gitflow-hooks.sh guard"));
    machine.uninstall_all(Scope::Project);
    assert_eq!(machine.tree("project"), before);

    // Their script may be generated, and not there yet. Its name is still theirs.
    machine.sh(".", &format!("rm {SHIM}"));
    machine.install(Scope::Project);
    assert!(!machine.has(SHIM));
}

#[test]
fn a_damaged_shim_is_named_and_restored() {
    let machine = Machine::with(Scope::Project);
    let fault = || shim_fault(&machine.path(SHIM)).unwrap();
    let intact = machine.read(SHIM);
    let damages: [(&dyn Fn(), _); 4] = [
        (&|| machine.chmod(SHIM, 0o644), ShimFault::NotExecutable),
        (&|| machine.write(SHIM, intact.replace('\n', "\r\n")), ShimFault::LineEndings),
        (&|| machine.write(SHIM, intact.replace("exit 2", "exit 0")), ShimFault::Edited),
        (&|| drop(machine.sh(".", &format!("rm {SHIM}"))), ShimFault::Missing),
    ];
    for (damage, expected) in damages {
        damage();
        assert_eq!(fault(), Some(expected));
        assert_eq!(machine.install(Scope::Project).changes.len(), 1);
        assert_eq!(fault(), None);
    }
}

#[test]
fn a_cloned_link_gets_nothing_outside_the_repository_read_or_written() {
    for (link, to, is_refused) in [
        (".claude", "../outside", true),
        (".claude/settings.json", "../../outside/settings.json", true),
        (".claude/settings.json", "../.git/settings.json", true),
        (".claude/hooks", "../../outside", true),
        (".claude/hooks", "../.git", true),
        (".gitflow-hooks.toml", "../outside/new.toml", true),
        (".gitflow-hooks.toml", ".git/new.toml", true),
        (".claude/hooks/guard.sh", "../../../outside/new.sh", false),
        (".claude/rules", "../../outside", false),
    ] {
        let machine = Machine::new();
        machine.write("outside/settings.json", "{}");
        machine.sh("project", &format!("mkdir -p $(dirname {link}) && ln -s {to} {link}"));
        let before = machine.tree("outside");
        assert_eq!(
            machine.plan(Scope::Project).map(|plan| machine.carry_out(plan)).is_err(),
            is_refused,
            "{link} {to}"
        );
        assert_eq!(machine.tree("outside"), before, "{link}");
    }
}

#[test]
fn files_that_git_would_treat_wrongly_are_pointed_out() {
    let machine = Machine::new();
    machine.write(PROJECT_POLICY, "");
    assert_eq!(machine.plan(Scope::Local).unwrap().notes, [Note::NotIgnored(machine.path(LOCAL))]);
    machine.write("project/.gitignore", ".claude/\n");
    assert_eq!(machine.plan(Scope::Local).unwrap().notes, []);
    assert!(machine.plan(Scope::Project).unwrap().notes.contains(&Note::Ignored(machine.path(PROJECT))));
    // Settings without their shim would block every call of a teammate's.
    machine.write("project/.gitignore", ".claude/*\n!.claude/settings.json\n!.claude/rules\n");
    assert_eq!(
        machine.plan(Scope::Project).unwrap().notes,
        [SHIM, ATTRIBUTES].map(|file| Note::Ignored(machine.path(file)))
    );
}

#[test]
fn a_clone_that_converts_line_endings_gets_a_shim_that_runs() {
    let machine = Machine::with(Scope::Project);
    machine.sh("project", "git add -A && git commit -qm hooks && git clone -q -c core.autocrlf=true . ../clone");
    assert!(machine.read("clone/.claude/settings.json").contains("\r\n"));
    assert_eq!(shim_fault(&machine.path("clone/.claude/hooks/guard.sh")).unwrap(), None);
    assert!(machine.sh("clone", "gitflow-hooks install --scope project").contains("Nothing to change"));
}

#[test]
fn a_teams_own_attributes_stay_and_a_missing_line_is_pointed_out() {
    let machine = Machine::new();
    for (theirs, notes) in [("*.py text", vec![Note::Unpinned(machine.path(ATTRIBUTES))]), ("* text eol=lf", vec![])] {
        machine.write(ATTRIBUTES, theirs);
        assert_eq!(machine.install(Scope::Project).notes, notes);
        machine.uninstall_all(Scope::Project);
        assert_eq!(machine.read(ATTRIBUTES), theirs);
    }
}
