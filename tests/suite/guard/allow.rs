//! `gitflow-hooks allow`.

use std::time::{Duration, SystemTime};

use gitflow_hooks::environment::Environment;
use gitflow_hooks::state::overrides;

use super::gate::in_session;
use crate::support::{Decision, Sandbox, snapshot};

#[test]
fn a_rule_is_lifted_in_one_repository_for_a_while() {
    let sandbox = Sandbox::with_repositories();
    assert_eq!(sandbox.run(".", &["install", "--yes"]).status, Some(0));
    snapshot!("allow", sandbox.run_on_terminal("project", &["allow", "Protected-Push"]).to_string());
    assert_eq!(sandbox.ask("project", "git push origin HEAD:develop").decision, Decision::Pass);
    assert_eq!(sandbox.ask("project", "git push -f origin HEAD:develop").decision, Decision::Deny);
    assert_eq!(sandbox.ask("project", "git -C ../other push").decision, Decision::Deny);
    assert_eq!(in_session(&sandbox, "project", "git push -q origin HEAD:develop").status, Some(0));
    assert!(sandbox.run("project", &["banner"]).stdout.contains("protected-push for 10 more min"));
    assert_eq!(sandbox.run("project", &["log", "--outcome", "override"]).stdout.lines().count(), 4);

    let env = Environment::new(sandbox.vars(), sandbox.root.clone());
    assert_eq!(overrides::active(&env, SystemTime::now() + Duration::from_secs(601)).unwrap(), []);
    sandbox.run_on_terminal("project", &["allow", "protected-push", "--for", "0s"]);
    assert_eq!(sandbox.ask("project", "git push origin HEAD:develop").decision, Decision::Deny);
}

#[test]
fn only_a_person_at_a_terminal_can_lift_a_rule() {
    let sandbox = Sandbox::with_repositories();
    let outcome = sandbox.run("project", &["allow", "force-push"]);
    assert!(outcome.status == Some(2) && outcome.stderr.contains("only a person at a terminal"), "{outcome}");
    assert_eq!(sandbox.ask("project", "git push -f").decision, Decision::Deny);
    assert_eq!(
        sandbox.ask("project", "script -qc 'gitflow-hooks allow force-push' /dev/null").decision,
        Decision::Deny
    );
    assert_eq!(
        sandbox.run("project", &["allow", "force-psuh"]).stderr,
        "error: unknown rule `force-psuh`; did you mean `force-push`?\n"
    );
}

#[test]
fn it_names_the_teams_own_branch_entries_and_the_users_wider_ones() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("project/.gitflow-hooks.toml", "[project]\nprotected = ['trunk']");
    sandbox.write("home/.claude/settings.json", r#"{"permissions": {"deny": ["Bash(git reset:*)", "Bash(rm *)"]}}"#);
    sandbox.sh("project", "gitflow-hooks install --scope project --yes");
    let named = |rule| {
        let said = sandbox.run_on_terminal("project", &["allow", rule]).to_string();
        said.lines().filter_map(|line| Some(line.strip_prefix("  Bash")?.trim().to_owned())).collect::<Vec<_>>()
    };
    assert_eq!(named("protected-push"), ["(git push origin trunk *)", "(git push *:trunk)"]);
    assert_eq!(named("discard-work"), ["(git reset:*)", "(git reset --hard *)", "(git clean -f*)"]);
}
