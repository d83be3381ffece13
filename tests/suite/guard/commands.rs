//! `init` and `explain`.

use serde_json::{Value, json};

use crate::support::{Decision, Sandbox, snapshot};

#[test]
fn init_suggests_a_model_and_never_overwrites() {
    let sandbox = Sandbox::with_repositories();
    for (setup, model) in [
        (":", "github-flow"),
        ("git branch develop", "gitflow"),
        ("git branch promotion/qa", "application-promotion"),
        ("git config gitflow.branch.develop dev", "gitflow"),
    ] {
        sandbox.sh("plain", &format!("rm -f .gitflow-hooks.toml; {setup}"));
        assert_eq!(sandbox.run("plain", &["init"]).status, Some(0));
        assert!(
            sandbox.read("plain/.gitflow-hooks.toml").contains(&format!("branching-model = \"{model}\"")),
            "{setup}"
        );
    }
    assert_eq!(sandbox.ask("plain", "git commit -m x").decision, Decision::Deny);
    let written = sandbox.read("plain/.gitflow-hooks.toml");
    assert_eq!(
        [&["init"][..], &["init", "--model", "github-flow"]].map(|args| sandbox.run("plain", args).status),
        [Some(0), Some(2)]
    );
    assert_eq!(sandbox.read("plain/.gitflow-hooks.toml"), written);
    assert_eq!(sandbox.run("home", &["init"]).stderr, "error: this is not a git repository\n");
}

#[test]
fn init_off_keeps_the_user_s_file_and_names_the_entries_that_still_apply() {
    const FILE: &str = "home/.config/gitflow-hooks/config.toml";
    let sandbox = Sandbox::with_repositories();
    sandbox.sh(".", "git clone -q plain 'home/dot [files]'");
    sandbox.write(FILE, "# mine\r\nunmanaged = ['~/notes'] # these\r\n\r\n[rules]\r\nraw-git = 'off'\r\n");
    sandbox.write(
        "home/.claude/settings.json",
        r#"{"permissions": {"deny": ["Bash(git push origin main *)", "Read(.env)"]}}"#,
    );
    for _ in 0..2 {
        snapshot!("init-off", sandbox.run("home/dot [files]", &["init", "--off"]).to_string());
        assert_eq!(
            sandbox.read(FILE),
            "# mine\r\nunmanaged = ['~/notes', \"~/dot [files]\"] # these\r\n\r\n[rules]\r\nraw-git = 'off'\r\n"
        );
    }
    assert_eq!(sandbox.ask("home/dot [files]", "git commit -m x").decision, Decision::Pass);
    assert!(sandbox.run("project", &["init", "--off"]).stderr.contains("stays managed, because it has"));
}

#[test]
fn explain_shows_each_action_with_its_branch_rule_and_origin() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("project/.gitflow-hooks.toml", "[rules]\nprotected-push = 'ask'");
    sandbox.write("home/.claude/settings.json", r#"{"permissions": {"deny": ["Bash(git push origin main *)"]}}"#);
    let command = "make > log && git switch main && git commit -m x; git push origin main";
    snapshot!("explain", sandbox.run("project", &["explain", command]).stdout);
    let explained: Value =
        serde_json::from_str(&sandbox.run("project", &["explain", "--json", "git push origin main"]).stdout).unwrap();
    assert_eq!(explained["verdict"], "ask");
    let action = &explained["actions"][0];
    assert_eq!(
        [&action["repository"], &action["branch"], &action["findings"][0]["origin"]],
        [&json!("{root}/project"), &json!("feature/42-add-caching"), &json!("{root}/project/.gitflow-hooks.toml:2")]
    );
    assert_eq!(sandbox.run(".", &["log"]).stdout, "");
}
