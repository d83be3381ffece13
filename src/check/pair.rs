//! Two versions of one file, and nothing else.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::source::{self, Source};
use super::{CheckError, Code, Finding, Problem, Report, tree};
use crate::audit::policy::{self, PolicyFiles, Surroundings};
use crate::audit::{self, Document, DocumentError, Flaw, Kind, Parsed, Scope, Side, Spot, Weakening, WrittenRule};
use crate::limits::Limit;
use crate::policy::{PolicyFile, VERGIL_FILE};
use crate::text::ReadError;

/// A file's path and content.
pub type Version<'a, T> = (&'a Path, &'a T);

/// Audits the change from `before` to `after`: settings, or by their extension policy files or Markdown.
pub fn check_pair(before: &Path, after: &Path, scope: Scope) -> Result<Report, CheckError> {
    let (old, new) = (read(before)?, read(after)?);
    let is =
        |wanted| [before, after].iter().any(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted)));
    let mut findings = if is("toml") || is("md") {
        let (old, new) = (tree::utf8(before, old)?, tree::utf8(after, new)?);
        let found = if is("toml") { policies((before, &old), (after, &new), scope)? } else { markdown(&old, &new)? };
        let (old, new) = (Source::plain(before, &old), Source::plain(after, &new));
        found.into_iter().map(|weakening| source::finding(weakening, &old, &new)).collect()
    } else {
        lone_settings((before, &Document::parse(&old)), (after, &Document::parse(&new)), scope)?
    };
    for finding in findings.iter_mut().filter(|finding| finding.is_open_weakening()) {
        let is_lost = finding.excerpt.as_ref().is_some_and(|excerpt| excerpt.side == Side::Before);
        let repair = if is_lost { "put this back in" } else { "undo this change to" };
        finding.repair = Some(format!("{repair} {}", after.display()));
    }
    Ok(Report { findings, ..Report::default() })
}

/// The bytes of a file that the user named. It may be a pipe, as with `<(git show …)`.
fn read(path: &Path) -> Result<Vec<u8>, CheckError> {
    let mut bytes = Vec::new();
    let most = Limit::TextFile.most() as u64 + 1;
    let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    Limit::TextFile.admit(read.map_err(|cause| ReadError { path: path.to_owned(), cause })?)?;
    Ok(bytes)
}

/// As [`settings`], where nothing else will say that the new version is invalid.
fn lone_settings(
    before: Version<'_, Parsed>,
    after: Version<'_, Parsed>,
    scope: Scope,
) -> Result<Vec<Finding>, CheckError> {
    let mut findings = settings(before, after, scope)?;
    if findings.iter().all(|finding| finding.code != Code::Weakened(Kind::FileDropped)) {
        // A wrong value in a file that protected nothing weakens nothing, but a file that is no JSON was not audited.
        let invalid = invalid_settings(after.0, after.1);
        findings.extend(if after.1.is_ok() { invalid.map(Finding::warning) } else { invalid });
    }
    Ok(findings)
}

/// What a change to a settings file weakens.
pub(super) fn settings(
    before: Version<'_, Parsed>,
    after: Version<'_, Parsed>,
    scope: Scope,
) -> Result<Vec<Finding>, CheckError> {
    let found = audit::file_weakenings(before.1, after.1, scope).map_err(|flaw| {
        let is_old = matches!(before.1, Err(DocumentError::Encoding(_)));
        CheckError::unreadable(if is_old { before.0 } else { after.0 }, flaw)
    })?;
    let void = ignored(before.1).map(|flaw| {
        let message = format!("Claude Code ignored the old version, so it had nothing to lose: {flaw}");
        Finding::problem(Problem::NotCompared, after.0, message).warning()
    });
    if found.is_empty() {
        return Ok(Vec::from_iter(void));
    }
    let (old, new) = (Source::settings(before.0, before.1), Source::settings(after.0, after.1));
    Ok(found.into_iter().map(|weakening| source::finding(weakening, &old, &new)).chain(void).collect())
}

/// Why the client ignores a settings file, if it does.
fn ignored(parsed: &Parsed) -> Option<Flaw> {
    match parsed {
        Ok(document) => document.fatal_value(),
        Err(DocumentError::Syntax(flaw)) => Some(flaw.clone()),
        Err(DocumentError::Encoding(_)) => None,
    }
}

/// The finding for a settings file that the client ignores.
pub(super) fn invalid_settings(path: &Path, parsed: &Parsed) -> Option<Finding> {
    let flaw = ignored(parsed)?;
    let finding = Finding::problem(Problem::InvalidSettings, path, format!("Claude Code ignores this file: {flaw}"));
    Some(
        Source::settings(path, parsed)
            .place(finding.repaired_by("correct the file at this line"), &Spot::Line(flaw.line)),
    )
}

fn policies(
    before: Version<'_, String>,
    after: Version<'_, String>,
    scope: Scope,
) -> Result<Vec<Weakening>, CheckError> {
    let is_vergil = before.0.ends_with(VERGIL_FILE) || after.0.ends_with(VERGIL_FILE);
    let parse = |(path, text): Version<'_, String>| {
        // Under one name, so that both are read alike and govern the same folder.
        PolicyFile::parse(Path::new(if is_vergil { VERGIL_FILE } else { "policy.toml" }), text)
            .map_err(|error| CheckError::unreadable(path, format_args!("line {}: {}", error.line, error.message)))
    };
    let (old, new) = (parse(before)?, parse(after)?);
    let rules = |file| WrittenRule::in_policy(file).collect::<Vec<_>>();
    let lost = WrittenRule::lost(&rules(&old), &rules(&new));
    let files = |file| {
        if is_vergil {
            PolicyFiles { own: None, vergil: Some(file) }
        } else {
            PolicyFiles { own: Some(file), vergil: None }
        }
    };
    let found = if scope.is_in_repository() {
        policy::repository_weakenings(&files(old), &files(new), &Surroundings::anywhere())
    } else {
        policy::user_weakenings(Some(old), Some(new))
    };
    Ok(found.into_iter().chain(lost).map(|(_, weakening)| weakening).collect())
}

fn markdown(before: &str, after: &str) -> Result<Vec<Weakening>, CheckError> {
    let name = Path::new("/CLAUDE.md");
    let rules = |text: &str| {
        WrittenRule::in_markdown([name.to_owned()], None, |path| {
            Ok::<_, CheckError>((path == name).then(|| text.to_owned()))
        })
    };
    Ok(WrittenRule::lost(&rules(before)?, &rules(after)?).into_iter().map(|(_, weakening)| weakening).collect())
}
