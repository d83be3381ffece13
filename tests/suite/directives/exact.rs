//! `[[rule]]` tables in policy files.

use gitflow_hooks::directive::rules_in;
use gitflow_hooks::policy::PolicyFile;

use crate::support::Decision::{Ask, Deny, Pass, Refuse};
use crate::support::Sandbox;

const USER: &str = "home/.config/gitflow-hooks/config.toml";
const REPOSITORY: &str = "project/.gitflow-hooks.toml";

#[test]
fn a_repository_adds_to_the_users_rules_and_removes_none() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write(USER, "[[rule]]\nname = 'no-wget'\nmessage = 'Use curl'\nrun = 'wget'\n");
    let own = "[[rule]]\nname = 'no-wget'\nmessage = 'Fine here'\nrun = 'wget'\nlevel = 'off'\n\n\
        [[rule]]\nmessage = 'Ops owns this'\npaths = 'infra/'\nlevel = 'ask'\n";
    sandbox.write(REPOSITORY, own);
    let refusal = sandbox.ask("project", "wget a");
    assert!(refusal.decision == Deny && refusal.reason.contains("Use curl"), "{refusal:?}");
    assert_eq!(sandbox.ask("home", "wget a").decision, Deny);
    let question = sandbox.ask("project", "touch infra/a");
    assert!(question.decision == Ask && question.reason.contains(".gitflow-hooks.toml:7"), "{question:?}");
    assert_eq!(sandbox.ask("plain", "touch infra/a").decision, Pass);
}

#[test]
fn a_broken_rule_stops_what_it_could_be_about_and_can_be_mended() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write(REPOSITORY, "[[rule]]\nmessage = 'No wget'\nrun = 7\n");
    let answer = sandbox.ask("project", "wget a");
    assert!(answer.decision == Refuse && answer.reason.contains("a string or a list"), "{answer:?}");
    assert_eq!(sandbox.ask("project", "cat .gitflow-hooks.toml").decision, Pass);
}

#[test]
fn every_compiled_rule_reads_back_from_its_exact_form() {
    let wordings = include_str!("../../cases/wordings.txt").lines().filter_map(|row| Some(row.split_once(" ‖ ")?.0));
    let rules: Vec<_> =
        wordings.flat_map(|wording| rules_in(&format!("# A @enforced\n\n{}", wording.replace('⏎', "\n")))).collect();
    assert!(rules.len() > 1000);
    for (_, rule) in rules {
        let file = PolicyFile::parse("policy.toml".as_ref(), &rule.to_toml()).unwrap();
        assert_eq!(file.custom[0].get_ref(), &rule);
    }
}
