//! What the person and the model are told when a session starts.

use super::harness::offline;
use crate::support::WORK_BRANCH;

const GREETING: &str = "gitflow-hooks guards project";

#[test]
#[ignore = "needs Claude Code"]
fn the_model_and_its_subagents_get_the_facts_and_the_person_gets_the_box() {
    offline(|machine| {
        machine.install();
        let mut agent = machine.session("project");

        let context = agent.context();
        assert!(context.contains(GREETING) && context.contains(&format!("Branch: {WORK_BRANCH}")), "{context}");
        assert!(!context.contains('╭'), "{context}");
        let replies = agent.hook_replies("SessionStart");
        assert!(replies[0]["systemMessage"].as_str().unwrap().contains('╭'), "{replies:?}");

        agent.become_subagent();
        assert!(agent.context().contains(GREETING), "{}", agent.context());
    });
}

#[test]
#[ignore = "needs Claude Code"]
fn two_scopes_greet_once() {
    offline(|machine| {
        machine.install();
        machine.gitflow_hooks(&["install", "--yes", "--scope", "project"]);
        let agent = machine.session("project");

        assert_eq!(agent.context().matches(GREETING).count(), 1);
        assert_eq!(agent.hook_replies("SessionStart").len(), 1);
    });
}
