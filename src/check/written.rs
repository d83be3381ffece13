//! Whether the rules that people wrote do what they say.

use std::collections::HashMap;
use std::path::Path;

use super::source::Source;
use super::{CheckError, Finding, Problem};
use crate::audit::Spot;
use crate::directive::{Scan, script};
use crate::environment::{Environment, PROGRAM};
use crate::policy::{Origin, PolicyFile};
use crate::rules::custom;

/// The examples of `policy`'s `[[rule]]` tables that go the wrong way, tried in the repository at `root`.
pub fn failed_examples(policy: &PolicyFile, root: Option<&Path>, env: &Environment) -> Vec<Finding> {
    let folder = root.or(env.home()).unwrap_or(Path::new("/"));
    let source = Source::plain(&policy.path, &policy.text);
    let mut findings = Vec::new();
    for rule in &policy.custom {
        findings.extend(custom::failed_examples(env, folder, rule.get_ref()).into_iter().map(|failure| {
            let finding = Finding::problem(Problem::ExampleFailed, &policy.path, failure);
            source.place(finding.repaired_by("correct the rule or its example"), &Spot::Span(rule.span()))
        }));
    }
    findings
}

/// The tagged lines of the repository at `root` that enforce nothing, and its per-rule scripts that are out of date.
pub fn directives(root: &Path) -> Result<Vec<Finding>, CheckError> {
    let scan = Scan::of_project(root)?;
    let (mut findings, mut sources) = (Vec::new(), HashMap::new());
    for skipped in scan.not_understood() {
        let Origin::File { path, line } = skipped.origin else { continue };
        let message = format!("the tagged rule \"{}\" is not enforced: {}", skipped.text, skipped.reason);
        let repair = match skipped.wording {
            Some(wording) => format!("word it as: {wording}"),
            None => "reword it, write it as a [[rule]], or take its tag away".to_owned(),
        };
        let finding = Finding::problem(Problem::RuleNotUnderstood, &path, message).repaired_by(repair);
        let finding =
            sources.entry(path).or_insert_with_key(|path| Source::read(path)).place(finding, &Spot::Line(line));
        findings.push(if skipped.tagged_itself { finding } else { finding.warning() });
    }
    findings.extend(script::outdated(&scan, root)?.into_iter().map(|stale| {
        Finding::problem(Problem::StaleScript, stale.path, stale.reason)
            .repaired_by(format!("{PROGRAM} install --scope project --per-rule"))
    }));
    Ok(findings)
}
