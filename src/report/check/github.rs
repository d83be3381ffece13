//! Findings as workflow commands, which GitHub shows on the pull request.

use crate::check::{Finding, Report, Standing};
use crate::text::printable;

pub fn render(report: &Report) -> String {
    let annotations = report.findings.iter().map(annotation);
    // A ref's name may hold `##[`, which starts the runner's older commands anywhere in a line.
    annotations.chain([super::summary(report).replace("##[", "## [")]).collect::<Vec<_>>().join("\n")
}

fn annotation(finding: &Finding) -> String {
    let repair = finding.repair.as_ref().map(|repair| format!("Fix: {repair}"));
    let (level, note) = match &finding.standing {
        Standing::Error => ("error", repair),
        Standing::Warning => ("warning", repair),
        Standing::Accepted(reason) => ("notice", Some(format!("Accepted: {reason}"))),
    };
    let accepting = finding.if_intended.as_ref().map(|command| format!("If intended: {command}"));
    let lines: Vec<String> = [Some(finding.statement()), note, accepting].iter().flatten().map(|it| data(it)).collect();
    let file = data(&finding.file.to_string_lossy()).replace(':', "%3A").replace(',', "%2C");
    format!(
        "::{level} file={file},line={},title=gitflow-hooks {}::{}",
        finding.line,
        finding.code.name(),
        lines.join("%0A")
    )
}

/// `text` on one line, where the runner reads nothing into it.
fn data(text: &str) -> String {
    printable(text).replace('%', "%25")
}
