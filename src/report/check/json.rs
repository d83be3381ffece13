//! Findings for programs.

use serde_json::{Value, json};

use crate::audit::Side;
use crate::check::{Finding, Report, Standing};

const VERSION: u32 = 1;

pub fn render(report: &Report) -> Value {
    json!({
        "version": VERSION,
        "clean": report.is_clean(),
        "base": report.base.as_ref().map(|base| json!({"name": base.name, "commit": base.commit})),
        "findings": report.findings.iter().map(finding).collect::<Vec<_>>(),
    })
}

fn finding(finding: &Finding) -> Value {
    let (standing, reason) = match &finding.standing {
        Standing::Error => ("error", None),
        Standing::Warning => ("warning", None),
        Standing::Accepted(reason) => ("accepted", Some(reason)),
    };
    let before = finding.excerpt.as_ref().filter(|excerpt| excerpt.side == Side::Before);
    json!({
        "id": finding.id(),
        "code": finding.code.name(),
        "standing": standing,
        "message": finding.message,
        "witness": finding.witness,
        "file": finding.file.to_string_lossy(),
        "line": finding.line,
        "line_before": before.map(|excerpt| excerpt.line),
        "fix": finding.repair,
        "reason": reason,
    })
}
