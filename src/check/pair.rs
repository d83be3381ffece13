//! Two versions of one file, and nothing else.

use std::path::Path;

use super::source::{self, Source};
use super::{CheckError, Code, Finding, Problem, Report};
use crate::audit::policy::{self, PolicyFiles, Surroundings};
use crate::audit::{self, Document, DocumentError, Flaw, Kind, Parsed, Scope, Spot, Weakening, WrittenRule};
use crate::policy::{PolicyFile, VERGIL_FILE};
use crate::text;

/// A file's path and content.
pub type Version<'a, T> = (&'a Path, &'a T);

/// Audits the change from `before` to `after`: settings, or by their extension policy files or Markdown.
pub fn check_pair(before: &Path, after: &Path, scope: Scope) -> Result<Report, CheckError> {
    let read = |path: &Path| text::read(path)?.ok_or_else(|| CheckError::NoFile(path.to_owned()));
    let is =
        |wanted| [before, after].iter().any(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(wanted)));
    let findings = if is("toml") || is("md") {
        let (old, new) = (read(before)?, read(after)?);
        let found = if is("toml") { policies((before, &old), (after, &new), scope)? } else { markdown(&old, &new)? };
        let (old, new) = (Source::plain(before, &old), Source::plain(after, &new));
        found.into_iter().map(|weakening| source::finding(weakening, &old, &new)).collect()
    } else {
        let parse = |path: &Path| {
            let bytes = text::read_bytes(path)?.ok_or_else(|| CheckError::NoFile(path.to_owned()))?;
            Ok::<_, CheckError>(Document::parse(&bytes))
        };
        let new = parse(after)?;
        let mut findings = settings((before, &parse(before)?), (after, &new), scope)?;
        if findings.iter().all(|finding| finding.code != Code::Weakened(Kind::FileDropped)) {
            // A wrong value in a file that protected nothing weakens nothing, but a file that is no JSON was not audited.
            findings.extend(invalid_settings(after, &new).map(|it| if new.is_ok() { it.warning() } else { it }));
        }
        findings
    };
    Ok(Report { findings, ..Report::default() })
}

/// What a change to a settings file weakens.
pub(super) fn settings(
    before: Version<'_, Parsed>,
    after: Version<'_, Parsed>,
    scope: Scope,
) -> Result<Vec<Finding>, CheckError> {
    let found = audit::file_weakenings(before.1, after.1, scope).map_err(|flaw| {
        CheckError::unreadable(
            if matches!(before.1, Err(DocumentError::Encoding(_))) { before.0 } else { after.0 },
            flaw,
        )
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
    Some(Source::settings(path, parsed).place(finding, &Spot::Line(flaw.line)))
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
