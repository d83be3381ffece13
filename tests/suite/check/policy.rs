//! Changes to a policy file.

use serde_json::Value;

use crate::support::Sandbox;

/// Each finding's message, with its witness.
fn weakened(scope: &str, before: &str, after: &str) -> Vec<String> {
    let sandbox = Sandbox::empty();
    sandbox.write("a.toml", before);
    sandbox.write("b.toml", after);
    let outcome = sandbox.run(".", &["check", "--before=a.toml", "--after=b.toml", "--format=json", "--scope", scope]);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome}"));
    let line = |finding: &Value| {
        ["message", "witness"].iter().filter_map(|&key| finding[key].as_str()).collect::<Vec<_>>().join(": ")
    };
    report["findings"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_repositorys_policy_is_compared_by_meaning() {
    let cases: &[(&str, &str, &[&str])] = &[
        ("rules.force-push = 'deny'", "", &[]),
        ("", "rules.drop-commits = 'deny'", &[]),
        ("", "rules.self-protect = 'off'", &[]),
        ("", "rules.branch-prefix = 'off'", &[]),
        ("", "Rules.Force_Push = 'Ask'", &["`force-push` is lowered from deny to ask"]),
        ("rules.raw-git = 'deny'", "", &["`raw-git` is lowered from deny to off"]),
        ("", "project.gate = false", &["the gate is off, so git in scripts is not judged"]),
        ("project.protected = ['main', 'release/1']", "project.protected = ['release/*', 'ma*']", &[]),
        ("project.protected = ['main']", "", &[]),
        (
            "project.protected = ['v*']",
            "project.protected = ['v', 'v[0-9]*']",
            &["`v*` is no longer protected: git push origin vx"],
        ),
        ("", "project.protected = ['ma*', 'release']", &["`develop` is no longer protected: git push origin develop"]),
        ("project.branching-model = 'library-release'", "project.branching-model = 'docs-single-branch'", &[]),
        ("project.branching-model = 'gitflow'", "", &["the model `gitflow` is gone, so the flow rules are off"]),
        (
            "project.branching-model = 'library-release'",
            "project.branching-model = 'gitflow'",
            &[
                "the model `gitflow` allows branch names that `library-release` did not: git switch -c support/1-x",
                "a work branch no longer needs an issue number: git switch -c feature/x",
            ],
        ),
        ("settings.ask = ['Bash(make x)']\nsettings.skip = ['a']", "settings.deny = ['Bash(make *)']", &[]),
        (
            "settings.deny = ['Bash(make *)']",
            "",
            &["in `[settings]`, the deny rule `Bash(make *)` no longer holds: make"],
        ),
        ("settings.soft-deny = ['A: b']", "", &["in `[settings]`, `autoMode.soft_deny` no longer holds \"A: b\""]),
        ("", "settings.skip = ['a']", &["`[settings]` now skips the manifest entry `a`"]),
    ];
    for (before, after, wanted) in cases {
        assert_eq!(weakened("project", before, after), *wanted, "{before} -> {after}");
    }
}

#[test]
fn a_written_rule_may_widen_but_not_narrow() {
    let rule = |command: &str| format!("[[rule]]\nmessage = 'No kubectl'\nrun = '{command}'");
    assert_eq!(weakened("project", &rule("kubectl delete"), &rule("kubectl")), super::NONE);
    let lost = ["the rule \"No kubectl\" is gone or stops less"];
    assert_eq!(weakened("project", &rule("kubectl"), &rule("kubectl delete")), lost);
}

#[test]
fn the_users_policy_also_pins_levels_and_lists_what_is_unmanaged() {
    let cases: &[(&str, &str, &[&str])] = &[
        ("unmanaged = ['~/a', '~/b']", "unmanaged = ['~/b']", &[]),
        ("", "unmanaged = ['~/a']", &["`unmanaged` gains \"~/a\""]),
        ("", "rules.self-protect = 'off'", &["`self-protect` is lowered from ask to off"]),
        ("", "rules.branch-prefix = 'off'", &["`branch-prefix` is lowered from deny to off"]),
        ("rules.force-push = 'off'", "", &[]),
        ("rules.force-push = 'deny'", "", &["`force-push` is no longer set here, so a repository can lower it"]),
    ];
    for (before, after, wanted) in cases {
        assert_eq!(weakened("user", before, after), *wanted, "{before} -> {after}");
    }
}
