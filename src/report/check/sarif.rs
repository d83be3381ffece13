//! Findings as SARIF 2.1.0.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::check::{Finding, Report, Standing};
use crate::environment::PROGRAM;

pub fn render(report: &Report) -> Value {
    let codes: BTreeSet<&str> = report.findings.iter().map(|finding| finding.code.name()).collect();
    let rules: Vec<Value> = codes.into_iter().map(|code| json!({"id": code})).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": PROGRAM, "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "results": report.findings.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

fn result(finding: &Finding) -> Value {
    let (level, suppressions) = match &finding.standing {
        Standing::Error => ("error", json!([])),
        Standing::Warning => ("warning", json!([])),
        Standing::Accepted(reason) => {
            ("note", json!([{"kind": "external", "status": "accepted", "justification": reason}]))
        }
    };
    // In a message, square brackets would make a link.
    let text = finding.statement().replace('[', "\\[").replace(']', "\\]");
    json!({
        "ruleId": finding.code.name(),
        "level": level,
        "message": {"text": text},
        "locations": [{
            "physicalLocation": {"artifactLocation": {"uri": uri(&finding.file)}, "region": {"startLine": finding.line}},
        }],
        "partialFingerprints": {"findingId/v1": finding.id()},
        "suppressions": suppressions,
    })
}

fn uri(path: &Path) -> String {
    let encoded = path.as_os_str().as_encoded_bytes().iter().map(|&byte| {
        let is_plain = byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
        if is_plain { char::from(byte).to_string() } else { format!("%{byte:02X}") }
    });
    std::iter::once(if path.is_absolute() { "file://" } else { "" }.to_owned()).chain(encoded).collect()
}
