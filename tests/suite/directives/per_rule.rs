//! `install --scope project --per-rule`.

use std::fs;

use crate::support::{Decision, Sandbox, snapshot};

const INSTALL: &str = "gitflow-hooks install --scope project --per-rule --yes";
const RULES: &str = "# Rules @enforced\n\n- Never run `wget`\n- Run `make test` before committing\n";
const WGET: &str = "rule-never-run-wget.sh";
const TEST: &str = "rule-run-make-test-before-committing.sh";

fn installed(markdown: &str) -> Sandbox {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("project/CLAUDE.md", markdown);
    sandbox.sh("project", INSTALL);
    sandbox
}

/// The scripts, each with how many hooks run it.
fn scripts(sandbox: &Sandbox) -> Vec<(String, usize)> {
    let settings = sandbox.read("project/.claude/settings.json");
    let files = fs::read_dir(sandbox.path("project/.claude/hooks")).unwrap();
    let names =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).filter(|name| name.starts_with("rule-"));
    let mut found: Vec<_> = names.map(|name| (name.clone(), settings.matches(&name).count())).collect();
    found.sort();
    assert_eq!(settings.matches("/rule-").count(), found.iter().map(|(_, hooks)| hooks).sum::<usize>());
    found
}

fn run(sandbox: &Sandbox, script: &str, command: &str) -> Decision {
    let payload = sandbox.payload("project", "PreToolUse", "Bash", &serde_json::json!({"command": command}));
    let mut hook = sandbox.command("project", sandbox.path("project/.claude/hooks").join(script));
    sandbox.feed(hook.env("CLAUDE_PROJECT_DIR", sandbox.path("project")), payload.to_string()).answer().decision
}

#[test]
fn each_script_holds_one_rule_and_judges_by_it_alone() {
    let sandbox = installed(RULES);
    assert_eq!(scripts(&sandbox), [(WGET.to_owned(), 1), (TEST.to_owned(), 3)]);
    snapshot!("per_rule_script", sandbox.read(&format!("project/.claude/hooks/{TEST}")));
    sandbox.sh("project", "rm CLAUDE.md");
    assert_eq!(run(&sandbox, WGET, "wget a"), Decision::Deny);
    assert_eq!(run(&sandbox, WGET, "git commit -m a && git push -f"), Decision::Pass);
    assert_eq!(run(&sandbox, TEST, "git commit -m a"), Decision::Deny);
}

#[test]
fn a_second_install_follows_the_rules_and_keeps_an_edited_script() {
    let sandbox = installed(RULES);
    assert!(sandbox.sh("project", INSTALL).contains("Nothing to change"));
    sandbox.write("project/CLAUDE.md", "- Never run `curl` @enforced\n");
    assert!(sandbox.sh("project", &INSTALL.replace(" --per-rule", "")).contains("Nothing to change"));

    sandbox
        .sh("project/.claude/hooks", &format!("sed s/'\"wget\"'/'\"aria2c\"'/ {WGET} > new; cat new > {WGET}; rm new"));
    sandbox.sh("project", INSTALL);
    assert_eq!(scripts(&sandbox), [("rule-never-run-curl.sh".to_owned(), 1), (WGET.to_owned(), 1)]);
    assert_eq!(run(&sandbox, WGET, "aria2c a"), Decision::Deny);
}

#[test]
fn uninstall_takes_the_scripts_away() {
    let sandbox = installed(RULES);
    sandbox.sh("project", "gitflow-hooks uninstall --scope project --yes");
    assert_eq!(sandbox.sh("project", "git status --short"), "?? CLAUDE.md\n");
}

#[test]
fn a_rules_words_stay_text_in_its_script() {
    let sandbox =
        installed("- Never run `wget`; it's bad $(touch ran) `touch ran` '; touch ran; ' \\ \"\"\" @enforced\n");
    let [(script, _)] = scripts(&sandbox).try_into().unwrap();
    assert_eq!(run(&sandbox, &script, "wget a"), Decision::Deny);
    assert!(!sandbox.path("project/ran").exists());
}

#[test]
fn scripts_are_for_project_scope_only() {
    let sandbox = Sandbox::with_repositories();
    let outcome = sandbox.run("project", &["install", "--per-rule", "--yes"]);
    assert!(outcome.status == Some(2) && outcome.stderr.contains("--scope project"), "{outcome}");
    assert!(!sandbox.path("home/.claude").exists());
}
