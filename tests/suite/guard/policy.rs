//! Where the rules apply, and how policy files add up.

use serde_json::json;

use crate::support::{Decision, Sandbox};

const USER: &str = "home/.config/gitflow-hooks/config.toml";
const OWN: &str = "project/.gitflow-hooks.toml";

#[test]
fn the_stricter_of_two_explicit_levels_holds() {
    let sandbox = Sandbox::with_repositories();
    for (user, own, decision) in [
        ("", "warn", Decision::Warn),
        ("ask", "off", Decision::Ask),
        ("ask", "deny", Decision::Deny),
        ("off", "", Decision::Pass),
        ("off", "ask", Decision::Ask),
    ] {
        let text =
            |level: &str| if level.is_empty() { String::new() } else { format!("[rules]\nforce-push = '{level}'") };
        sandbox.write(USER, text(user));
        sandbox.write(OWN, text(own));
        assert_eq!(sandbox.ask("project", "git push -f").decision, decision, "{user} {own}");
    }
}

#[test]
fn a_repository_cannot_unprotect_what_the_user_protects() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write(USER, "[project]\nprotected = ['staging']");
    sandbox.write(OWN, "[project]\nprotected = ['release/*']");
    let decisions = ["staging", "release/1/2", "release/$v", "rel$x", "main"]
        .map(|name| sandbox.ask("project", &format!("git push origin HEAD:{name}")).decision);
    assert_eq!(decisions, [Decision::Deny, Decision::Deny, Decision::Deny, Decision::Deny, Decision::Pass]);
}

#[test]
fn an_unknown_value_is_never_judged_more_strictly_than_its_rule() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write(OWN, "[rules]\nprotected-push = 'off'");
    assert_eq!(sandbox.ask("project", "git push origin \"$1\"").decision, Decision::Pass);
}

#[test]
fn a_file_with_no_model_gets_the_base_rules_only() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write(OWN, "");
    assert_eq!(
        sandbox.ask("project", "git switch -c any && git commit -m x && git flow feature finish x").decision,
        Decision::Pass
    );
    assert_eq!(sandbox.ask("project", "git switch main && git commit -m x").decision, Decision::Deny);
}

#[test]
fn unmanaged_takes_globs_and_the_home_folder() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh(".", "mkdir home/notes; git clone -q plain home/notes/a; git clone -q plain home/work; git -C home/notes/a worktree add -q {root}/linked");
    sandbox
        .write(USER, "unmanaged = ['~/notes/*', '{root}/project']".replace("{root}", sandbox.root.to_str().unwrap()));
    let decisions =
        ["home/notes/a", "linked", "home/work", "project"].map(|folder| sandbox.ask(folder, "git push -f").decision);
    assert_eq!(decisions, [Decision::Pass, Decision::Pass, Decision::Deny, Decision::Deny]);
}

#[test]
fn a_broken_policy_refuses_what_it_governs_and_leaves_a_way_to_repair_it() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write(OWN, "[rules]\n\nforce-psuh = 'off'");
    let answer = sandbox.ask("project", "git commit -m x");
    assert_eq!(answer.decision, Decision::Refuse);
    assert!(
        answer
            .reason
            .ends_with("project/.gitflow-hooks.toml:3: unknown name `force-psuh`; did you mean `force-push`?\n"),
        "{answer:?}"
    );
    assert_eq!(sandbox.ask("plain", "git -C ../project push").decision, Decision::Refuse);
    assert_eq!(sandbox.ask("project", "git status; git diff; cat .gitflow-hooks.toml").decision, Decision::Pass);
    let path = sandbox.path(OWN);
    assert_eq!(sandbox.ask_tool("project", "Read", &json!({ "file_path": path })).decision, Decision::Pass);
    assert_eq!(
        sandbox.ask_tool("project", "Write", &json!({"file_path": path, "content": ""})).decision,
        Decision::Ask
    );
}

#[test]
fn a_broken_user_policy_leaves_repositories_it_would_not_govern_alone() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write(USER, "[rules");
    assert_eq!(sandbox.ask("project", "git push").decision, Decision::Refuse);
    assert_eq!(sandbox.ask("plain", "git commit -m x").decision, Decision::Pass);
}

#[test]
fn git_config_is_read_with_its_includes() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("home/work.inc", "[alias]\n\tShip = push \\\n\t\t--force ; a comment\n");
    sandbox.sh(".", "git config --global 'includeIf.hasconfig:remote.*.url:../origin.git.path' '~/work.inc'");
    assert!(sandbox.ask("project", "git ship").reason.contains("force-push"));
    sandbox.sh("project", "printf '[remote \"origin\"]\\n\\tmirror\\n' >> .git/config");
    assert!(sandbox.ask("project", "git push origin").reason.contains("force-push"));
}

#[test]
fn each_model_allows_its_own_branch_names() {
    let sandbox = Sandbox::with_repositories();
    let names = [
        "feature/7-x",
        "feature/x",
        "feature/7-X_y",
        "hotfix/7-x",
        "release/1.2",
        "promotion/qa",
        "support/1",
        "other",
    ];
    for (model, allowed) in [
        ("docs-single-branch", "feature/7-x"),
        ("application-promotion", "feature/7-x hotfix/7-x promotion/qa"),
        ("library-release", "feature/7-x hotfix/7-x release/1.2"),
        ("gitflow", "feature/7-x feature/x feature/7-X_y hotfix/7-x release/1.2 support/1"),
        ("github-flow", &names.join(" ")),
    ] {
        sandbox.write(OWN, format!("[project]\nbranching-model = '{model}'"));
        let passes = |name: &&str| sandbox.ask("project", &format!("git switch -c {name}")).decision == Decision::Pass;
        assert_eq!(names.into_iter().filter(passes).collect::<Vec<_>>().join(" "), allowed, "{model}");
    }
}
