//! `fetch` and `pull`.

use super::history::leaves_branch_alone;
use super::{Done, Simulation};
use crate::git::options::Arguments;
use crate::git::{Branch, Effect, GitError, Remote};
use crate::shell::Word;
use crate::text::glob_matches;

impl Simulation<'_> {
    pub(super) fn fetch(&mut self, args: &Arguments) -> Done {
        self.view.state_mut().fetched = true;
        let Some((remote, refspecs)) = args.operands.split_first().filter(|_| !args.has("multiple")) else {
            return self.fetch_upstream();
        };
        let remote = Remote::new(remote.clone());
        for refspec in refspecs {
            if let Some((source, destination)) = refspec.as_str().trim_start_matches('+').split_once(':') {
                self.fetch_into(&remote, source, destination)?;
            }
        }
        let fetched = match refspecs {
            [] => return self.fetch_upstream(),
            [only] if !remote.is_local() => self.fetched_branch(only)?,
            _ => Branch::new(Word::unknown("FETCH_HEAD")),
        };
        self.view.tree_mut().fetch_head = Some(fetched);
        Ok(())
    }

    pub(super) fn pull(&mut self, args: &Arguments) -> Done {
        self.fetch(args)?;
        let Some(branch) = self.view.head()?.branch().filter(|_| !leaves_branch_alone(args)) else { return Ok(()) };
        let (remote, sources) = match args.operands.split_first() {
            Some((remote, refspecs)) if !refspecs.is_empty() => (
                Remote::new(remote.clone()),
                refspecs.iter().map(|refspec| self.fetched_branch(refspec)).collect::<Result<_, _>>()?,
            ),
            Some(_) | None => match self.view.upstream(&branch)? {
                Some(upstream) => (upstream.remote, vec![upstream.branch]),
                None => return Ok(()),
            },
        };
        let sources: Vec<Word> =
            sources.iter().filter(|source| **source != branch).map(|source| source.word().clone()).collect();
        if remote.is_local() {
            return self.advance(&branch, &sources);
        }
        self.effects.extend(sources.first().map(|source| Effect::Move { branch, source: Some(source.clone()) }));
        Ok(())
    }

    fn fetch_upstream(&mut self) -> Done {
        let upstream = self.view.head()?.branch().map(|branch| self.view.upstream(&branch)).transpose()?.flatten();
        self.view.tree_mut().fetch_head =
            Some(upstream.map_or_else(|| Branch::new(Word::unknown("FETCH_HEAD")), |upstream| upstream.branch));
        Ok(())
    }

    /// The remote's branch that a refspec fetches.
    fn fetched_branch(&self, refspec: &Word) -> Result<Branch, GitError> {
        match refspec.as_str().trim_start_matches('+').split(':').next().unwrap_or_default() {
            "HEAD" | "" => self.view.default_branch(),
            source => Ok(Branch::named(source)),
        }
    }

    fn fetch_into(&mut self, remote: &Remote, source: &str, destination: &str) -> Done {
        let is_other_ref = Branch::of_ref(destination).is_none()
            && ["refs/", "remotes/", "tags/"].iter().any(|start| destination.starts_with(start));
        if destination.is_empty() || is_other_ref {
            return Ok(());
        }
        let branch = Branch::named(destination);
        if destination.contains('*') {
            let is_sync = Branch::named(source) == branch
                || source.starts_with("refs/remotes/") && source.ends_with(branch.as_str());
            let moved = self
                .view
                .ref_names("refs/heads/", usize::MAX)?
                .into_iter()
                .filter(|name| !is_sync && glob_matches(destination, name));
            self.effects
                .extend(moved.map(|name| Effect::Move { branch: Branch::named(&name), source: Some(source.into()) }));
            return Ok(());
        }
        if remote.is_local() {
            self.advance(&branch, &[source.into()])?;
        } else if self.fetched_branch(&source.into())? != branch {
            self.effects.push(Effect::Move { branch: branch.clone(), source: Some(source.into()) });
        }
        if branch.word().known().is_some() {
            self.view.set_ref(branch.full(), true);
        }
        Ok(())
    }
}
