//! The findings of `check`, in each of its formats.

mod github;
mod json;
mod sarif;
mod text;

use crate::check::{Report, Standing};
use crate::text::printable;

/// How findings are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people, with source excerpts
    Text,
    /// One JSON object
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

pub fn render(report: &Report, format: Format) -> String {
    match format {
        Format::Text => text::render(report),
        Format::Json => format!("{:#}", json::render(report)),
        Format::Github => github::render(report),
        Format::Sarif => format!("{:#}", sarif::render(report)),
    }
}

/// One line: how many findings of each standing, and since when.
fn summary(report: &Report) -> String {
    let count = |wanted: fn(&Standing) -> bool, one: &str, many: &str| {
        let count = report.findings.iter().filter(|finding| wanted(&finding.standing)).count();
        (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { many }))
    };
    let counts = [
        count(|it| *it == Standing::Error, "finding", "findings").or_else(|| Some("No findings".to_owned())),
        count(|it| *it == Standing::Warning, "warning", "warnings"),
        count(|it| matches!(it, Standing::Accepted(_)), "accepted weakening", "accepted weakenings"),
    ];
    let since = report.base.as_ref().map(|base| match base.short() {
        Some(commit) if base.name.starts_with(commit) => format!(" Compared with {commit}."),
        Some(commit) => format!(" Compared with {} at {commit}.", printable(&base.name)),
        None => " There is no commit to compare with.".to_owned(),
    });
    format!("{}.{}", counts.into_iter().flatten().collect::<Vec<_>>().join(", "), since.unwrap_or_default())
}
