//! The examples of `docs/claude-md.md`.

use gitflow_hooks::directive::rules_in;

use crate::support::Sandbox;
use crate::support::docs::{assert_transcripts, blocks};

const PAGE: &str = include_str!("../../../docs/claude-md.md");

#[test]
fn the_transcripts_are_what_the_program_prints() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("project/CLAUDE.md", blocks(PAGE, "markdown")[0]);
    assert_transcripts(&sandbox, PAGE);
}

#[test]
fn each_wording_gives_the_rule_type_of_its_row() {
    let section = PAGE.split("\n## ").find(|section| section.starts_with("Rule types")).unwrap();
    let rows: Vec<Vec<&str>> =
        section.lines().filter(|line| line.starts_with("| `")).map(|row| row.split(" | ").collect()).collect();
    assert_eq!(rows.len(), 6);
    for row in rows {
        for wording in row[1].split("<br>") {
            let types: Vec<_> = rules_in(&format!("{wording} @enforced"))
                .iter()
                .map(|(_, rule)| format!("| `{}`", rule.rule_type()))
                .collect();
            assert!(!types.is_empty() && types.iter().all(|found| found == row[0]), "{wording}: {types:?}");
        }
    }
}

#[test]
fn every_passage_of_the_layouts_is_understood() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("project/CLAUDE.md", blocks(PAGE, "markdown")[1]);
    let shown = sandbox.run("project", &["scan"]).stdout;
    assert!(shown.starts_with("Found 7 ") && !shown.contains("Skipped"), "{shown}");
}

#[test]
fn the_exact_form_passes_its_own_examples() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("project/.gitflow-hooks.toml", blocks(PAGE, "toml")[0]);
    sandbox.sh("project", "gitflow-hooks install --scope project --yes && git add -A && git commit -qm a && gitflow-hooks check --base HEAD");
    assert!(sandbox.ask("project", "kubectl -n web delete pod a").reason.contains("Deploys go through CI"));
}
