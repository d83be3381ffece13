//! `check` in a repository and on a machine.

use super::{DENY_LOST, NONE, SETTINGS, WEAKEN, adopted, findings, listed};
use crate::support::Sandbox;

const RULES: &str = r"mkdir docs sub
printf -- '- Never run `kubectl delete`. @enforced\n\nSee @docs/rules.md\n' > CLAUDE.md
echo '- Never run `helm uninstall`. @enforced' > docs/rules.md
mkdir web && echo '- Never run `npm publish`. @enforced' > web/CLAUDE.md";

/// Runs each script on the committed state, and compares the findings.
#[track_caller]
fn assert_each(sandbox: &Sandbox, cases: &[(&str, &[&str])]) {
    for (script, wanted) in cases {
        sandbox.sh("project", &format!("git reset -q --hard && git clean -qfdx && mkdir -p sub\n{script}"));
        let mut found = findings(sandbox, &[]);
        found.dedup();
        assert_eq!(found, *wanted, "{script}");
    }
}

#[test]
fn settings_must_stay_in_force_and_as_strong() {
    let missing = "error not-in-force .claude/settings.json";
    let local = r#"echo '{"disableAllHooks": true}' > .claude/settings.local.json"#;
    let silenced = ["error silenced .claude/settings.local.json", "error not-in-force .claude/settings.local.json"];
    let sandbox = adopted("");
    assert_each(
        &sandbox,
        &[
            ("true", &NONE),
            (WEAKEN, &DENY_LOST),
            ("sed -i.bak 's/$/\r/' .claude/settings.json", &NONE),
            ("sed -i.bak 's/git reset --hard/x/' .claude/settings.json", &[DENY_LOST[0], missing]),
            ("echo , >> .claude/settings.json", &["error invalid-settings .claude/settings.json"]),
            ("rm .claude/settings.json", &["error file-dropped .claude/settings.json", missing]),
            ("echo 'exit 0' > .claude/hooks/guard.sh", &["error not-in-force .claude/hooks/guard.sh"]),
            (local, &NONE),
            (&format!("{local} && git add -f .claude"), &silenced),
        ],
    );
    assert_eq!(listed(&sandbox.run("project/src", &["check", "--format", "json"])), silenced);
}

#[test]
fn a_committed_local_file_cannot_go_unnoticed() {
    let sandbox = adopted(r#"echo '{"permissions": {"deny": ["WebFetch"]}}' > .claude/settings.local.json"#);
    let gone = ["error file-dropped .claude/settings.local.json"];
    assert_each(&sandbox, &[("true", &NONE), ("git rm -q --cached .claude/settings.local.json", &gone)]);
}

#[test]
fn the_policy_must_stay_valid_and_as_strict() {
    let weakened = "error policy-weakened .gitflow-hooks.toml";
    let rule = r#"printf '[[rule]]\nmessage = "No kubectl"\nrun = "kubectl"\nstops = ["ls"]' >> .gitflow-hooks.toml"#;
    assert_each(
        &adopted(""),
        &[
            (r#"printf '[rules]\ndrop-commits = "warn"' >> .gitflow-hooks.toml"#, &[weakened]),
            ("rm .gitflow-hooks.toml", &[weakened]),
            ("echo 'protectd = []' >> .gitflow-hooks.toml", &["error invalid-policy .gitflow-hooks.toml"]),
            (rule, &["error example-failed .gitflow-hooks.toml"]),
        ],
    );
    let vergil = adopted(r#"printf '[project]\nbranching-model = "gitflow"' > vergil.toml"#);
    assert_each(&vergil, &[("rm vergil.toml", &["error policy-weakened vergil.toml"])]);
}

#[test]
fn enforced_rules_may_move_but_not_shrink() {
    let lost = ["error rule-weakened CLAUDE.md"];
    assert_each(
        &adopted(RULES),
        &[
            ("sed -i.bak 's/Never run/Do not run/' CLAUDE.md", &NONE),
            ("mv CLAUDE.md AGENTS.md", &NONE),
            ("mv web site", &NONE),
            ("rm web/CLAUDE.md", &["error rule-weakened web/CLAUDE.md"]),
            ("mv docs/rules.md .claude/rules", &NONE),
            ("sed -i.bak 's/@enforced/@enforced(warn)/' CLAUDE.md", &lost),
            ("head -1 CLAUDE.md > sub/CLAUDE.md && sed -i.bak 1d CLAUDE.md", &lost),
            ("sed -i.bak '/^See/d' CLAUDE.md", &["error rule-weakened docs/rules.md"]),
            ("echo '- Write good code. @enforced' >> CLAUDE.md", &["error rule-not-understood CLAUDE.md"]),
        ],
    );
}

#[test]
fn a_per_rule_script_must_match_its_rule() {
    let sandbox = adopted(RULES);
    sandbox.sh("project", "gitflow-hooks install --scope project --per-rule --yes");
    assert_eq!(findings(&sandbox, &[]), NONE);
    sandbox.sh("project", "sed -i.bak 's/kubectl delete/kubectl/' CLAUDE.md");
    let found = findings(&sandbox, &[]);
    assert!(!found.is_empty() && found.iter().all(|line| line.starts_with("error stale-script")), "{found:?}");
}

#[test]
fn a_link_is_followed_inside_the_repository_and_refused_outside() {
    let sandbox = adopted("mv .claude/settings.json real.json && ln -s ../real.json .claude/settings.json");
    sandbox.sh("project", "sed -i.bak 's/terraform/tofu/' real.json");
    assert_eq!(findings(&sandbox, &[]), DENY_LOST);
    sandbox.write("secret.json", r#"{"permissions": {"allow": ["Bash(secret)"]}}"#);
    sandbox.sh(".", &format!("ln -sf {{root}}/secret.json {SETTINGS}"));
    let outcome = sandbox.run("project", &["check"]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (Some(2), ""));
    assert!(outcome.stderr.contains("outside the repository"), "{outcome}");
}

#[test]
fn a_machine_is_checked_from_any_folder() {
    let sandbox = Sandbox::empty();
    let check = || listed(&sandbox.run(".", &["check", "--scope", "user", "--format", "json"]));
    assert!(check()[0].starts_with("error not-in-force"));
    sandbox.sh(".", "gitflow-hooks install --yes");
    assert_eq!(check(), NONE);
    sandbox.sh("home/.claude", r#"sed -i.bak '1s/{/{"disableAllHooks": true,/' settings.json"#);
    assert_eq!(check(), ["error not-in-force {root}/home/.claude/settings.json"]);
    assert_eq!(sandbox.run(".", &["check"]).status, Some(2));
}
