//! The whole check of a repository.

use std::path::Path;

use super::tree::{Commit, WorkTree};
use super::{Base, CheckError, Code, Finding, Problem, Report, acceptance, base, in_force, since_base, written};
use crate::audit::Kind;
use crate::environment::{Environment, PROGRAM};
use crate::git::Repository;
use crate::policy::REPOSITORY_FILE;
use crate::text::shell_quoted;

/// Checks the repository of the working directory against `base`, or against the base that it finds.
pub fn check_repository(env: &Environment, base: Option<&str>) -> Result<Report, CheckError> {
    let repository = discover(env)?.ok_or(CheckError::NoRepository)?;
    let root = repository.root();
    let base = Base::find(root, env, base)?;
    let (before, after) = (Commit::list(root, env, base.commit.as_deref())?, WorkTree::list(root, env)?);

    let mut findings = since_base::findings(&repository, &before, &after)?;
    let policy = since_base::policy_files(root, &after)?.map(|files| files.own);
    let problems = in_force::in_project(env, &after, policy)?;
    // Of two findings for one broken file, keep the one that cannot be accepted.
    let is_invalid =
        |file: &Path| problems.iter().any(|it| it.code == Code::Problem(Problem::InvalidSettings) && it.file == file);
    findings.retain(|finding| !(finding.code == Code::Weakened(Kind::FileDropped) && is_invalid(&finding.file)));
    findings.extend(problems);
    findings.extend(written::directives(root)?);
    if base.kind == base::Kind::Blind {
        let message = "no base but HEAD was found in this clone, so only uncommitted changes were compared";
        let warning = Finding::problem(Problem::NotCompared, REPOSITORY_FILE, message).warning();
        findings.push(warning.repaired_by("name the base with --base"));
    }
    for finding in &mut findings {
        make_relative(finding, root);
    }
    acceptance::apply(root, &before, &after, &mut findings)?;
    for finding in findings.iter_mut().filter(|finding| finding.is_open_weakening()) {
        add_remedies(finding, &base);
    }
    Ok(Report { root: Some(root.to_owned()), base: Some(base), findings })
}

/// The repository whose work tree holds the working directory.
fn discover(env: &Environment) -> Result<Option<Repository>, CheckError> {
    let found = env.cwd().map(|cwd| Repository::discover(cwd, env)).transpose()?;
    Ok(found.flatten().filter(|repository| repository.work_tree().is_some()))
}

/// Gives a weakening the commands that undo it and that accept it.
fn add_remedies(finding: &mut Finding, base: &Base) {
    let file = format!(":/{}", finding.file.display());
    finding.repair =
        base.short().map(|commit| format!("git restore --patch --source={commit} {}", shell_quoted(&file)));
    let given =
        if base.kind == base::Kind::Named { format!(" --base {}", shell_quoted(&base.name)) } else { String::new() };
    finding.if_intended = Some(format!("{PROGRAM} check{given} --accept {} --reason '<why>'", finding.id()));
}

fn make_relative(finding: &mut Finding, root: &Path) {
    for path in std::iter::once(&mut finding.file).chain(finding.excerpt.as_mut().map(|excerpt| &mut excerpt.path)) {
        if let Ok(relative) = path.strip_prefix(root) {
            *path = relative.to_owned();
        }
    }
}
