//! The commit that a repository is compared with.

use std::path::Path;

use super::CheckError;
use crate::environment::Environment;
use crate::git::{self, GitError};
use crate::text::shell_quoted;

/// The variables in which a CI job names the base of its pull request, the most exact first.
const COMMIT_VARIABLES: [&str; 2] = ["CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"];
const BRANCH_VARIABLES: [&str; 2] = ["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Base {
    /// As a person would name it.
    pub name: String,
    /// `None` before the first commit.
    pub commit: Option<String>,
    pub(super) kind: Kind,
}

/// How a base came about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// By `--base` or a CI job, so that another run may not find the same.
    Named,
    Found,
    /// It is `HEAD` because the clone holds only part of its remote.
    Blind,
}

impl Base {
    /// The base of the work tree `root`: `given`, else the pull request's, else the default branch, else `HEAD`.
    pub(super) fn find(root: &Path, env: &Environment, given: Option<&str>) -> Result<Self, CheckError> {
        let git = Git { root, env };
        let variable = |names: [&str; 2]| names.into_iter().find_map(|name| env.var(name)?.to_str());
        let named = given.or_else(|| variable(COMMIT_VARIABLES)).map(str::to_owned);
        if let Some(name) = named.or_else(|| variable(BRANCH_VARIABLES).map(|branch| format!("origin/{branch}"))) {
            let tip = git.named_commit(&name)?;
            // What the base has gained since is not this change's loss. A shallow clone has only the tip to go by.
            let commit = git.merge_base(&tip)?.unwrap_or(tip);
            return Ok(Self { name, commit: Some(commit), kind: Kind::Named });
        }
        if let Some(name) = git.default_branch()? {
            match git.merge_base(&format!("refs/remotes/{name}"))? {
                Some(commit) => return Ok(Self { name, commit: Some(commit), kind: Kind::Found }),
                None if git.is_shallow()? => return Err(CheckError::TooShallow(name)),
                None => {}
            }
        }
        let kind = if git.is_shallow()? || git.has_remote_branches()? { Kind::Blind } else { Kind::Found };
        Ok(Self { name: "HEAD".to_owned(), commit: git.commit("HEAD")?, kind })
    }

    /// The first digits of the commit.
    pub fn short(&self) -> Option<&str> {
        self.commit.as_deref()?.get(..10)
    }
}

struct Git<'a> {
    root: &'a Path,
    env: &'a Environment,
}

impl Git<'_> {
    /// What git prints, or `None` when it answers no.
    fn answer(&self, args: &[&str]) -> Result<Option<String>, GitError> {
        let output = git::unless_no(git::query(self.root, self.env, args))?;
        Ok(output.map(|output| String::from_utf8_lossy(&output).trim_end().to_owned()))
    }

    fn commit(&self, name: &str) -> Result<Option<String>, GitError> {
        self.answer(&["rev-parse", "--quiet", "--verify", "--end-of-options", &format!("{name}^{{commit}}")])
    }

    fn named_commit(&self, name: &str) -> Result<String, CheckError> {
        // A tag or a local branch called `origin/main` must not stand in for the remote's.
        let remote = name.starts_with("origin/").then(|| format!("refs/remotes/{name}"));
        self.commit(remote.as_deref().unwrap_or(name))?.ok_or_else(|| {
            let is_commit = name.len() >= 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
            let fetch = match name.strip_prefix("origin/") {
                _ if name.contains(['~', '^']) => "git fetch --unshallow".to_owned(),
                Some(branch) => format!("git fetch origin {}", shell_quoted(&format!("{branch}:refs/remotes/{name}"))),
                None if is_commit => format!("git fetch origin {name}"),
                None => format!("git fetch origin {}", shell_quoted(&format!("{name}:{name}"))),
            };
            CheckError::BaseMissing { name: name.to_owned(), fetch }
        })
    }

    fn merge_base(&self, other: &str) -> Result<Option<String>, GitError> {
        match self.answer(&["merge-base", "HEAD", other]) {
            Err(GitError::Failed { .. }) if self.commit("HEAD")?.is_none() => Ok(None),
            answer => answer,
        }
    }

    fn is_shallow(&self) -> Result<bool, GitError> {
        Ok(self.answer(&["rev-parse", "--is-shallow-repository"])?.as_deref() == Some("true"))
    }

    fn has_remote_branches(&self) -> Result<bool, GitError> {
        Ok(self.answer(&["for-each-ref", "--count=1", "refs/remotes/"])?.is_some_and(|listing| !listing.is_empty()))
    }

    /// The remote's default branch, as `origin/main`. CI jobs and `git remote add` leave `origin/HEAD` unset.
    fn default_branch(&self) -> Result<Option<String>, GitError> {
        let told = self.env.var("CI_DEFAULT_BRANCH").and_then(|name| name.to_str());
        let names: Vec<&str> = std::iter::once("HEAD").chain(told).chain(["main", "master"]).collect();
        let patterns: Vec<String> = names.iter().map(|name| format!("refs/remotes/*/{name}")).collect();
        let mut args = vec!["for-each-ref", "--format=%(refname:lstrip=2) %(symref:lstrip=2)"];
        args.extend(patterns.iter().map(String::as_str));
        let listing = self.answer(&args)?.unwrap_or_default();
        let found = listing.lines().filter_map(|line| {
            let (remote, branch) = line.split(' ').next()?.split_once('/')?;
            let rank = (remote != "origin", names.iter().position(|name| *name == branch)?);
            Some((rank, line.split_whitespace().next_back()?))
        });
        Ok(found.min().map(|(_, name)| name.to_owned()))
    }
}
