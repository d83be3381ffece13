//! The manual's page on the rules.

use clap::ValueEnum;
use gitflow_hooks::git::Config;
use gitflow_hooks::policy::{Model, Naming, RuleId};
use strum::IntoEnumIterator;

use crate::support::Sandbox;
use crate::support::docs::blocks;

const PAGE: &str = include_str!("../../../docs/rules.md");

#[test]
fn every_example_gets_the_answer_beside_it() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("project", "echo more >> src/app.py; rm README.md");
    for line in blocks(PAGE, "sh").into_iter().flat_map(str::lines) {
        let (command, comment) = line.rsplit_once(" # ").unwrap();
        let reason = sandbox.ask("project", command).reason;
        let answer = reason.split(' ').nth(1).unwrap_or("passes");
        assert_eq!(comment.split(':').next(), Some(answer), "{command}\n{reason}");
    }
    assert_eq!(sandbox.ask("project", "git restore src").reason, blocks(PAGE, "text")[0].trim_end());
}

#[test]
fn every_rule_and_model_has_its_row() {
    for rule in RuleId::iter() {
        assert!(PAGE.contains(&format!("\n| `{rule}` | ")), "{rule}");
    }
    for model in Model::value_variants() {
        let naming = Naming::new(*model, None, &Config::default());
        let prefixes = naming.prefixes.map_or("any".to_owned(), |prefixes| prefixes.join(", ").replace('/', ""));
        let number = if naming.needs_issue_number { "required" } else { "optional" };
        assert!(PAGE.contains(&format!("| `{model}` | {prefixes} | {number} |")), "{model}");
    }
}
