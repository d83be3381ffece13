//! Records of intended weakenings.
//!
//! A record repeats one finding in full, and counts only in the change that adds it: once it is in the base, the same
//! weakening needs a new one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::source::Source;
use super::tree::{self, Tree};
use super::{CheckError, Finding, Problem, Report, Standing};
use crate::atomic;
use crate::audit::Spot;
use crate::platform::Mode;
use crate::text;

/// The file at a repository's root that holds the records.
pub const ACCEPTANCE_FILE: &str = ".gitflow-hooks-accepted.toml";
const VERSION: u32 = 1;
const HEADING: &str = "# Intended weakenings, written by `gitflow-hooks check --accept`.\n# A record counts only in the change that adds it.\n";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Records {
    version: Spanned<u32>,
    #[serde(default)]
    accepted: Vec<Spanned<Record>>,
}

#[derive(PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Record {
    file: PathBuf,
    finding: String,
    reason: String,
}

/// The records in `text`, or where and why it has none.
fn parse(text: &str) -> Result<Vec<Spanned<Record>>, (Spot, String)> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let records: Records = toml::from_str(text)
        .map_err(|error| (error.span().map_or(Spot::Line(1), Spot::Span), error.message().trim().to_owned()))?;
    if *records.version.get_ref() != VERSION {
        return Err((Spot::Span(records.version.span()), format!("this program reads only version {VERSION}")));
    }
    Ok(records.accepted)
}

/// Marks each of `findings` that a new record names as accepted, and adds a finding for each new record that is amiss.
pub(super) fn apply(
    root: &Path,
    before: &impl Tree,
    after: &impl Tree,
    findings: &mut Vec<Finding>,
) -> Result<(), CheckError> {
    let path = root.join(ACCEPTANCE_FILE);
    let Some(text) = after.text(&path)? else { return Ok(()) };
    let source = Source::plain(Path::new(ACCEPTANCE_FILE), &text);
    let amiss = |spot: &Spot, message: &str| {
        source.place(Finding::problem(Problem::BadAcceptance, ACCEPTANCE_FILE, message), spot)
    };
    let records = match parse(text::without_bom(&text)) {
        Ok(records) => records,
        Err((spot, cause)) => {
            findings.push(amiss(&spot, &cause));
            return Ok(());
        }
    };
    let Ok(earlier) = parse(text::without_bom(&before.text(&path)?.unwrap_or_default())) else {
        let message =
            "the base's copy of this file is invalid, so new records cannot be told from old ones and none counts";
        findings.push(amiss(&Spot::Line(1), message).warning());
        return Ok(());
    };
    let mut spent: HashMap<&Record, usize> = HashMap::new();
    for record in &earlier {
        *spent.entry(record.get_ref()).or_default() += 1;
    }
    let mut open: HashMap<(PathBuf, String), Vec<usize>> = HashMap::new();
    for (index, finding) in findings.iter().enumerate().filter(|(_, finding)| finding.is_open_weakening()) {
        open.entry((finding.file.clone(), finding.statement())).or_default().push(index);
    }
    for written in &records {
        let (record, spot) = (written.get_ref(), Spot::Span(written.span()));
        if let Some(count) = spent.get_mut(record).filter(|count| **count > 0) {
            *count -= 1;
        } else if record.reason.trim().is_empty() {
            findings.push(amiss(&spot, "this record gives no reason"));
        } else if let Some(index) = open.get_mut(&(record.file.clone(), record.finding.clone())).and_then(Vec::pop) {
            findings[index].standing = Standing::Accepted(record.reason.clone());
        } else {
            findings.push(amiss(&spot, "this record names no finding of this change, and accepts nothing").warning());
        }
    }
    Ok(())
}

/// Adds a record for the open weakening `id` of `report`, and gives that finding.
pub fn accept<'a>(report: &'a Report, id: &str, reason: &str) -> Result<&'a Finding, CheckError> {
    let named = report.findings.iter().find(|finding| finding.is_open_weakening() && finding.id() == id);
    let (finding, root) = named.zip(report.root.as_deref()).ok_or_else(|| CheckError::NoSuchFinding(id.to_owned()))?;
    let path = tree::inside(root, &root.join(ACCEPTANCE_FILE))?;
    let mut text =
        text::read(&path)?.filter(|text| !text.is_empty()).unwrap_or_else(|| format!("{HEADING}version = {VERSION}\n"));
    let record = Record { file: finding.file.clone(), finding: finding.statement(), reason: reason.to_owned() };
    let table = toml::to_string(&record).map_err(|error| CheckError::unreadable(&finding.file, error))?;
    let added = format!("{}\n[[accepted]]\n{table}", if text.ends_with('\n') { "" } else { "\n" });
    text += &if text.contains("\r\n") { added.replace('\n', "\r\n") } else { added };
    parse(text::without_bom(&text)).map_err(|(_, cause)| CheckError::unreadable(&path, cause))?;
    atomic::write(&path, text.as_bytes(), Mode::Shared)?;
    Ok(finding)
}
