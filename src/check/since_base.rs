//! What a repository has weakened since its base.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::source::{self, Source};
use super::tree::{self, Commit, Tree, WorkTree};
use super::{CheckError, Finding, Problem, pair};
use crate::audit::policy::{self, Located, PolicyFiles, Surroundings};
use crate::audit::{self, Document, Scope, Weakening, WrittenRule};
use crate::directive;
use crate::git::Repository;
use crate::policy::{PolicyError, PolicyFile, REPOSITORY_FILE, VERGIL_FILE};

pub fn findings(
    repository: &Repository,
    before: &Commit<'_>,
    after: &WorkTree<'_>,
) -> Result<Vec<Finding>, CheckError> {
    let mut findings = Vec::new();
    for (scope, path) in tree::settings_files(after.root, repository.env()) {
        let (old, new) = (before.bytes(&path)?, after.shared_settings(scope, &path)?);
        findings.extend(in_settings(&path, scope, old.as_deref(), new.as_deref())?);
    }
    let (mut old_rules, mut new_rules) = (markdown_rules(before)?, markdown_rules(after)?);
    // A folder that was moved or removed takes its own rules along.
    old_rules.retain(|rule| rule.reach.is_dir());
    let mut located = Vec::new();
    match (policy_files(after.root, before)?, policy_files(after.root, after)?) {
        (Ok(old), Ok(new)) => {
            old_rules.extend(old.own.iter().flat_map(WrittenRule::in_policy));
            new_rules.extend(new.own.iter().flat_map(WrittenRule::in_policy));
            located = policy::repository_weakenings(&old, &new, &Surroundings::of(repository, false)?);
        }
        (Err(error), Ok(_)) => {
            let message = format!("the base's copy is invalid, so the policy was not compared: {}", error.message);
            findings.push(Finding::problem(Problem::NotCompared, error.path, message).warning());
        }
        // An invalid policy fails the check by itself.
        (_, Err(_)) => {}
    }
    located.extend(WrittenRule::lost(&old_rules, &new_rules));
    findings.extend(with_sources(located, before, after)?);
    Ok(findings)
}

fn in_settings(path: &Path, scope: Scope, old: Option<&[u8]>, new: Option<&[u8]>) -> Result<Vec<Finding>, CheckError> {
    if old == new {
        return Ok(Vec::new());
    }
    let [before, after] = [old, new].map(|bytes| Document::parse(bytes.unwrap_or_default()));
    match (&before, new) {
        (Ok(document), None) => {
            let gone = Source::plain(path, "");
            Ok(Vec::from_iter(audit::deletion(&document.value, scope).map(|lost| source::finding(lost, &gone, &gone))))
        }
        (_, _) => pair::settings((path, &before), (path, &after), scope),
    }
}

/// The policy files of a tree, or what is wrong with one.
pub fn policy_files(root: &Path, tree: &impl Tree) -> Result<Result<PolicyFiles, PolicyError>, CheckError> {
    let read = |name| {
        let path = root.join(name);
        Ok::<_, CheckError>(tree.text(&path)?.map(|text| PolicyFile::parse(&path, &text)).transpose())
    };
    let (own, vergil) = (read(REPOSITORY_FILE)?, read(VERGIL_FILE)?);
    Ok(own.and_then(|own| Ok(PolicyFiles { own, vergil: vergil? })))
}

fn markdown_rules(tree: &impl Tree) -> Result<Vec<WrittenRule>, CheckError> {
    let roots = tree.files().filter(|path| directive::is_instruction_file(path)).map(Path::to_owned);
    WrittenRule::in_markdown(roots, None, |path| tree.markdown(path))
}

fn with_sources(located: Vec<Located>, before: &impl Tree, after: &impl Tree) -> Result<Vec<Finding>, CheckError> {
    let mut by_file: BTreeMap<PathBuf, Vec<Weakening>> = BTreeMap::new();
    for (path, weakening) in located {
        by_file.entry(path).or_default().push(weakening);
    }
    let mut findings = Vec::new();
    for (path, weakenings) in by_file {
        let [old, new] = [before.markdown(&path)?, after.markdown(&path)?]
            .map(|text| Source::plain(&path, &text.unwrap_or_default()));
        findings.extend(weakenings.into_iter().map(|weakening| source::finding(weakening, &old, &new)));
    }
    Ok(findings)
}
