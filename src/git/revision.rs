//! What a revision on the command line stands for.

use std::num::NonZeroU16;

use super::query::{query, unless_no};
use super::view::Upstream;
use super::{Branch, GitError, Head, Remote, Target, View};
use crate::shell::{Gap, Word};

impl View {
    /// The remote branch that `revision` names: `origin/main`, its full name, `@{u}` or `FETCH_HEAD`.
    pub(super) fn remote_branch(&self, revision: &str) -> Result<Option<Upstream>, GitError> {
        let lower = revision.to_ascii_lowercase();
        if let Some(name) = ["@{u}", "@{upstream}", "@{push}"].iter().find_map(|suffix| lower.strip_suffix(suffix)) {
            let name = &revision[..name.len()];
            let branch = if matches!(name, "" | "HEAD") { self.branch()? } else { Some(Branch::named(name)) };
            let upstream = branch.map(|branch| self.upstream(&branch)).transpose()?.flatten();
            return Ok(upstream.filter(|upstream| !upstream.remote.is_local()));
        }
        if revision == "FETCH_HEAD" {
            return Ok(self.fetch_head()?.map(|branch| Upstream { remote: Remote::origin(), branch }));
        }
        let full = revision.strip_prefix("refs/").unwrap_or(revision).strip_prefix("remotes/");
        let name = full.unwrap_or(revision);
        if name == "origin" && self.has_ref("refs/remotes/origin/HEAD")? && !self.has_branch(&Branch::new(name))? {
            return self.remote_branch("origin/HEAD");
        }
        if !name.contains('/') || full.is_none() && self.has_branch(&Branch::new(name))? {
            return Ok(None);
        }
        let mut remotes = self.remotes()?;
        if self.place.disk.is_none() {
            remotes.insert(Remote::origin());
        }
        let Some(found) = remotes.into_iter().find_map(|remote| {
            let branch = Branch::new(name.strip_prefix(remote.as_str())?.strip_prefix('/')?);
            Some(Upstream { remote, branch })
        }) else {
            return Ok(None);
        };
        Ok(match found.branch.as_str() {
            "HEAD" => Some(Upstream { branch: self.default_branch()?, ..found }),
            name => (!has_operator(name)).then_some(found),
        })
    }

    /// Whether moving `branch` to `revision`, or merging it in, only brings it in line with its namesake on a remote.
    pub(super) fn is_sync(&self, branch: &Branch, revision: &str) -> Result<bool, GitError> {
        let is_itself = match revision {
            "HEAD" | "@" | "HEAD~0" | "HEAD^0" => self.head()?.branch().as_ref() == Some(branch),
            name => Branch::named(name) == *branch,
        };
        Ok(is_itself
            || self.remote_branch(revision)?.is_some_and(|found| found.branch == *branch)
            || self.is_remote_tip(branch, revision)?)
    }

    /// Whether `id` is the commit, in full or shortened, that some remote's `branch` is at.
    fn is_remote_tip(&self, branch: &Branch, id: &str) -> Result<bool, GitError> {
        let Some(disk) = self.place.disk.as_ref().filter(|_| is_object_id(id)) else { return Ok(false) };
        for remote in self.remotes()? {
            if matches!(disk.find_ref(&remote.tracking(branch))?, Some(Target::Object(tip)) if tip.starts_with(id)) {
                return Ok(!self.has_branch(&Branch::new(id))?);
            }
        }
        Ok(false)
    }

    /// Whether `branch` is just where `remote` has it, so that pushing it would send nothing.
    pub fn is_level_with(&self, remote: &Remote, branch: &Branch) -> Result<bool, GitError> {
        let Some(disk) = &self.place.disk else { return Ok(false) };
        Ok(!self.has_grown(branch) && disk.find_ref(&branch.full())? == disk.find_ref(&remote.tracking(branch))?)
    }

    /// Whether the unfinished merge or rebase on `branch` is a sync, which may then be finished.
    pub fn is_finishing_sync(&self, branch: &Branch) -> Result<bool, GitError> {
        let object =
            self.state_file("MERGE_HEAD")?.map_or_else(|| self.rebase_file("onto"), |object| Ok(Some(object)))?;
        let Some(object) = object.filter(|_| !self.has_grown(branch)) else { return Ok(false) };
        // A rebase that was stopped on purpose, to edit a commit, is rewriting.
        Ok(self.is_remote_tip(branch, &object)? && self.rebase_file("amend")?.is_none())
    }

    /// Whether git would read `name` as a commit.
    pub(super) fn is_revision(&self, name: &str) -> Result<bool, GitError> {
        let is_special = matches!(name, "HEAD" | "@" | "FETCH_HEAD" | "ORIG_HEAD" | "MERGE_HEAD" | "REBASE_HEAD");
        if is_special || Gap::at_start(name) == Some(Gap::Commit) || has_operator(name) && !name.starts_with(':') {
            return Ok(true);
        }
        for prefix in ["refs/heads/", "refs/tags/", "refs/remotes/", "refs/", ""] {
            if self.has_ref(&format!("{prefix}{name}"))? {
                return Ok(true);
            }
        }
        let may_arrive = self.may_have_more_refs() && self.remote_branch(name)?.is_some();
        Ok(is_object_id(name) || may_arrive || self.has_ref(&format!("refs/remotes/{name}/HEAD"))?)
    }

    /// What `@{-n}` stands for, or `None` if `name` is not of that form. `-` is `@{-1}`.
    pub(super) fn earlier_head(&self, name: &str) -> Result<Option<Head>, GitError> {
        let name = if name == "-" { "@{-1}" } else { name };
        let steps = name.strip_prefix("@{-").and_then(|rest| rest.strip_suffix('}'));
        if steps.is_none_or(|steps| steps.parse::<NonZeroU16>().is_err()) {
            return Ok(None);
        }
        let unknown = Head::On(Branch::new(Word::unknown(name)));
        Ok(Some(match (self.tree().and_then(|tree| tree.previous.clone()), self.place.tree_on_disk()) {
            (Some(previous), _) if name == "@{-1}" => previous,
            (None, Some(disk)) => {
                let args = ["--git-dir=.", "rev-parse", "--quiet", "--verify", "--symbolic-full-name", name];
                match unless_no(query(disk.git_dir(), disk.env(), &args))? {
                    Some(full) => {
                        Branch::of_ref(String::from_utf8_lossy(&full).trim()).map_or(Head::Detached, Head::On)
                    }
                    // There is no earlier branch, so the command fails and stays where it is.
                    None => self.head()?,
                }
            }
            (_, _) => unknown,
        }))
    }

    /// Whether deleting `branch` leaves commits that no other ref has. Those of `also_deleted` do not count.
    pub fn would_orphan(&self, branch: &Branch, also_deleted: &[&Branch]) -> Result<bool, GitError> {
        let state = self.state();
        if state.is_some_and(|state| state.kept.contains(branch)) {
            return Ok(false);
        }
        if self.has_grown(branch) {
            return Ok(true);
        }
        let Some(disk) = &self.place.disk else { return Ok(false) };
        if disk.find_ref(&branch.full())?.is_none() {
            return Ok(false);
        }
        if let Some(Upstream { remote, branch: theirs }) = self.upstream(branch)?
            && !remote.is_local()
            && disk.find_ref(&remote.tracking(&theirs))?.is_none()
        {
            // The upstream is gone, as it is after a squash merge.
            return Ok(false);
        }
        let deleted_earlier = state.into_iter().flat_map(|state| &state.refs).filter(|(_, exists)| !**exists);
        let gone =
            deleted_earlier.filter_map(|(name, _)| Branch::of_ref(name)).chain(also_deleted.iter().copied().cloned());
        let mut args =
            ["--git-dir=.", "rev-list", "--max-count=1", &branch.full(), "--not"].map(str::to_owned).to_vec();
        args.extend(gone.map(|branch| format!("--exclude={}", branch.full())));
        args.extend(["--exclude=refs/stash", "--glob=refs/*", "--"].map(str::to_owned));
        Ok(!query(disk.git_dir(), disk.env(), &args)?.is_empty())
    }

    /// The other branches that point at commits of `branch` that `base` lacks, which `rebase --update-refs` moves.
    pub(super) fn branches_within(&self, branch: &Branch, base: Option<&Word>) -> Result<Vec<Branch>, GitError> {
        let Some(disk) = &self.place.disk else { return Ok(Vec::new()) };
        let mut args =
            ["--git-dir=.", "for-each-ref", "--format=%(refname)", "refs/heads/"].map(str::to_owned).to_vec();
        // What the line has merged somewhere may be part of `branch` by now.
        for tip in self.state().into_iter().flat_map(|state| &state.kept).chain([branch]).map(Branch::full) {
            args.extend(disk.find_ref(&tip)?.map(|_| format!("--merged={tip}")));
        }
        if !args.iter().any(|arg| arg.starts_with("--merged")) {
            return Ok(Vec::new());
        }
        args.extend(base.map(|base| format!("--no-merged={}", base.as_str())));
        let listing = match query(disk.git_dir(), disk.env(), &args) {
            // The base is still to be made or fetched, so what lies above it cannot be told.
            Err(GitError::Failed { .. }) => Vec::new(),
            listing => listing?,
        };
        Ok(String::from_utf8_lossy(&listing)
            .lines()
            .filter_map(Branch::of_ref)
            .filter(|found| found != branch)
            .collect())
    }

    /// Whether the line has put commits on `branch`.
    fn has_grown(&self, branch: &Branch) -> bool {
        self.state().is_some_and(|state| state.grown.contains(branch))
    }

    fn fetch_head(&self) -> Result<Option<Branch>, GitError> {
        if let Some(fetched) = self.tree().and_then(|tree| tree.fetch_head.clone()) {
            return Ok(Some(fetched));
        }
        let listing =
            self.place.tree_on_disk().map_or(Ok(None), |disk| disk.state_file("FETCH_HEAD"))?.unwrap_or_default();
        let mut merged = listing.lines().filter(|line| !line.contains("\tnot-for-merge\t"));
        let only = merged.next().filter(|_| merged.next().is_none());
        Ok(only
            .and_then(|line| line.split_once("\tbranch '")?.1.split_once("' of "))
            .map(|(name, _)| Branch::new(name)))
    }
}

/// Whether `name` has syntax that no ref name may have, as in `HEAD~2`.
fn has_operator(name: &str) -> bool {
    name.contains(['^', ':']) || name.contains("@{") || name.contains("...") || name.find('~').is_some_and(|at| at > 0)
}

fn is_object_id(name: &str) -> bool {
    name.len() >= 4 && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}
