//! What a person sees of `install` and `uninstall`.

use gitflow_hooks::audit::Scope;
use json_patch::Patch;

use super::machine::{MANAGED, Machine, PROJECT_POLICY, USER};
use crate::support::{Outcome, snapshot};

const SETTINGS: &str = r#"{
  "model": "opus",
  "permissions": {
    "deny": [
      "Bash(sudo *)"
    ]
  },
  "env": {"API_TOKEN": "hunter2"}
}
"#;

/// `outcome` without the build folder and the name of the backup.
fn steady(outcome: &Outcome) -> String {
    let program = std::fs::canonicalize(env!("CARGO_BIN_EXE_gitflow-hooks")).unwrap();
    let text = outcome.to_string().replace(&*gitflow_hooks::text::shell_quoted(program.to_str().unwrap()), "{program}");
    regex_lite::Regex::new(r"backups/\S+").unwrap().replace_all(&text, "backups/{backup}").into_owned()
}

#[test]
fn a_first_install_a_second_and_an_uninstall() {
    let machine = Machine::new();
    machine.write(USER, SETTINGS);
    snapshot!("install_user", steady(&machine.run("home", &["install", "--yes"])));
    snapshot!("install_again", machine.run("home", &["install"]));
    let uninstall = steady(&machine.run("home", &["uninstall", "--yes"]));
    snapshot!(
        "uninstall_user",
        uninstall.lines().filter(|line| !line.starts_with("-  ")).collect::<Vec<_>>().join("\n")
    );
    assert_eq!(machine.read(USER), SETTINGS);
}

#[test]
fn a_project_install_from_a_subfolder_shows_the_rules_of_claude_md() {
    let machine = Machine::new();
    machine.write("project/src/main.rs", "");
    machine.write("project/CLAUDE.md", "- Never modify .env files @enforced\n- Write clean code @enforced\n");
    snapshot!("install_project", steady(&machine.run("project/src", &["install", "--scope", "project", "--yes"])));
}

#[test]
fn without_consent_the_diff_is_shown_and_nothing_is_written() {
    let machine = Machine::new();
    let before = machine.tree(".");
    let (unasked, dry) = (machine.run(".", &["install"]), machine.run(".", &["install", "--dry-run", "--yes"]));
    assert_eq!((unasked.status, dry.status), (Some(2), Some(0)));
    assert!(unasked.stdout.contains("+      \"Bash(git push --force *)\",") && unasked.stderr.contains("--yes"));
    assert_eq!(dry.stdout, unasked.stdout);
    assert!(machine.tree(".") == before && !machine.has("home/.local"));
}

#[test]
fn the_printed_patches_do_what_the_commands_do() {
    let machine = Machine::new();
    machine.write(MANAGED, SETTINGS);
    for command in ["install", "uninstall"] {
        let run = |flag| machine.run(".", &[command, "--scope", "managed", "--settings", MANAGED, flag]);
        let mut value = machine.json(MANAGED);
        let patch: Patch = serde_json::from_str(&run("--patch").stdout).unwrap();
        json_patch::patch(&mut value, &patch).unwrap();
        assert_ne!(value, machine.json(MANAGED));
        assert_eq!(run("--yes").status, Some(0));
        assert_eq!(value, machine.json(MANAGED));
        assert_eq!(run("--patch").stdout, "[]\n");
    }
}

#[test]
fn tokens_are_masked_even_on_a_line_that_changes() {
    let machine = Machine::new();
    let hook = r#"{"type":"http","url":"https://example.com","headers":{"Authorization":"hunter2"}}"#;
    machine.write(USER, format!(r#"{{"env":{{"KEY":"hunter2"}},"hooks":{{"PreToolUse":[{{"hooks":[{hook}]}}]}}}}"#));
    for command in ["install", "uninstall"] {
        let shown = machine.run(".", &[command, "--yes", "--verbose"]).to_string();
        assert!(shown.contains(r#""Authorization":"***""#) && !shown.contains("hunter2"), "{shown}");
    }
}

#[test]
fn an_entry_that_the_policy_now_skips_is_named_as_it_goes() {
    let machine = Machine::with(Scope::Project);
    machine.write(PROJECT_POLICY, "[settings]\nskip = ['clean']\nask = ['Bash(npm publish *)']");
    snapshot!("install_skipping", machine.run("project", &["install", "--scope", "project", "--dry-run", "--verbose"]));
}

#[test]
fn an_install_into_silenced_settings_says_so() {
    let machine = Machine::new();
    machine.write(USER, r#"{"disableAllHooks": true}"#);
    let shown = machine.run(".", &["install", "--yes"]).stdout;
    assert!(shown.contains("! ~/.claude/settings.json:1: `disableAllHooks` turns every hook off"), "{shown}");
}
