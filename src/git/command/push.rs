//! Where a push goes.

use super::{Done, Simulation, verb};
use crate::git::options::Arguments;
use crate::git::view::Upstream;
use crate::git::{Branch, Deletion, Effect, Forcing, GitError, Hazard, Push, Remote, Rewrite, Route};
use crate::shell::Word;

/// What is the same for every ref of one push.
struct Sending {
    remote: Remote,
    sets_upstream: bool,
    /// Whether an existing ref may be overwritten.
    overwrites: bool,
}

impl Simulation<'_> {
    pub(super) fn push(&mut self, args: &Arguments) -> Done {
        let (named, refspecs) =
            args.operands.split_first().map_or((args.value("repo"), &[][..]), |(remote, rest)| (Some(remote), rest));
        if args.has_unknown_option() || self.may_be_option(named, refspecs)? {
            self.effects.push(Effect::Unknown(Hazard::Force));
        }
        let current = self.view.head()?.branch();
        let remote =
            named.map_or_else(|| self.push_remote(current.as_ref()), |named| Ok(Remote::new(named.clone())))?;
        let mirrors = args.has("mirror") || self.view.config_flag(&remote.key("mirror"))?;
        let forcings =
            [(args.has("force"), Forcing::Force), (mirrors, Forcing::Mirror), (args.has("prune"), Forcing::Prune)];
        self.effects.extend(forcings.into_iter().filter(|(applies, _)| *applies).map(|(_, how)| Effect::Force(how)));
        let sending = Sending {
            remote,
            sets_upstream: args.has("set-upstream"),
            overwrites: args.has_any(&["force", "force-with-lease"]),
        };
        // A lease that names no value lets no existing tag move.
        if args.has("tags") && (args.has("force") || args.value("force-with-lease").is_some()) {
            self.effects.push(Effect::Rewrite(Rewrite::RemoteTag("*".into())));
        }
        if mirrors || args.has_any(&["all", "branches"]) {
            return self.send(&sending, "refs/heads/*:refs/heads/*", Route::Every);
        }
        let mut words = refspecs.iter().map(Word::as_str);
        while let Some(word) = words.next() {
            let tag = if word == "tag" { words.next().map(|name| format!("refs/tags/{name}")) } else { None };
            let refspec = tag.as_deref().unwrap_or(word);
            let (refspec, route) = if args.has("delete") {
                (format!(":{refspec}"), Route::Named)
            } else {
                self.mapped(&sending.remote, refspec)?
            };
            self.send(&sending, &refspec, route)?;
        }
        if refspecs.is_empty() && !args.has_any(&["tags", "delete"]) {
            self.push_by_default(&sending, current)?;
        }
        Ok(())
    }

    pub(super) fn subtree(&mut self, args: &Arguments) -> Done {
        match verb(args) {
            ("push", [remote, refspec]) => {
                let branch =
                    Branch::named(refspec.as_str().rsplit(':').next().unwrap_or_default().trim_start_matches('+'));
                self.push_to(&Remote::new(remote.clone()), branch, Route::Named);
                Ok(())
            }
            ("add" | "merge" | "pull", _) => self.add_commits(),
            ("split", _) => {
                let branch = args.value("branch").cloned().map(Branch::new);
                self.effects.extend(branch.map(|branch| Effect::Move { branch, source: None }));
                if args.has("rejoin") { self.add_commits() } else { Ok(()) }
            }
            (_, _) => Ok(()),
        }
    }

    fn push_to(&mut self, remote: &Remote, branch: Branch, route: Route) {
        self.effects.push(Effect::Push(Push { remote: remote.clone(), branch, deletes: false, route }));
    }

    /// Whether an unknown word in the remote's place may be an option. Before a refspec it can only be the remote.
    fn may_be_option(&self, named: Option<&Word>, refspecs: &[Word]) -> Result<bool, GitError> {
        if !named.is_some_and(Word::may_be_option) {
            return Ok(false);
        }
        refspecs.first().map_or(Ok(true), |next| Ok(self.view.remotes()?.contains(&Remote::new(next.clone()))))
    }

    fn push_remote(&self, current: Option<&Branch>) -> Result<Remote, GitError> {
        let keys = [
            current.map(|branch| branch.key("pushremote")),
            Some("remote.pushdefault".to_owned()),
            current.map(|branch| branch.key("remote")),
        ];
        for key in keys.into_iter().flatten() {
            if let Some(remote) = self.view.config(&key)? {
                return Ok(Remote::new(remote));
            }
        }
        let mut remotes = self.view.remotes()?;
        Ok(remotes.pop_first().filter(|_| remotes.is_empty()).unwrap_or_else(Remote::origin))
    }

    fn push_by_default(&mut self, sending: &Sending, current: Option<Branch>) -> Done {
        let configured = self.view.config_values(&sending.remote.key("push"))?;
        if !configured.is_empty() {
            return configured.iter().try_for_each(|refspec| self.send(sending, refspec.as_str(), Route::Configured));
        }
        let mode = self.view.config("push.default")?.unwrap_or_default();
        let upstream = current.as_ref().map(|branch| self.view.upstream(branch)).transpose()?.flatten();
        match (mode.as_str(), current, upstream) {
            ("matching", ..) => self.send(sending, ":", Route::Matching),
            ("nothing", ..) | (_, None, _) => Ok(()),
            // Under `simple` git refuses a differently named upstream, but its advice is to push there by name.
            (mode, Some(current), Some(upstream))
                if mode != "current" && upstream.remote == sending.remote && upstream.branch != current =>
            {
                if !matches!(mode, "upstream" | "tracking") {
                    self.send(sending, "HEAD", Route::CurrentBranch)?;
                }
                let route = Route::Upstream;
                if sending.remote.is_local() && mode.is_empty() {
                    self.push_to(&upstream.remote, upstream.branch, route);
                    return Ok(());
                }
                self.send(sending, &format!("HEAD:{}", upstream.branch.full()), route)
            }
            (_, Some(_), _) => self.send(sending, "HEAD", Route::CurrentBranch),
        }
    }

    /// Gives a refspec that names only a local branch the destination that the config has for it.
    fn mapped(&self, remote: &Remote, refspec: &str) -> Result<(String, Route), GitError> {
        let name = refspec.trim_start_matches('+');
        let branch = Branch::named(name);
        if name.contains(':') || !self.view.has_branch(&branch)? {
            return Ok((
                refspec.to_owned(),
                if matches!(name, "HEAD" | "@") { Route::CurrentBranch } else { Route::Named },
            ));
        }
        for configured in self.view.config_values(&remote.key("push"))? {
            let plain = configured.as_str().trim_start_matches('+');
            let force = if plain == configured.as_str() || name != refspec { "" } else { "+" };
            if let Some(destination) = plain.split_once(':').and_then(|(from, to)| translate(from, to, &branch.full()))
            {
                return Ok((format!("{force}{refspec}:{destination}"), Route::Configured));
            }
        }
        let follows_upstream =
            self.view.config("push.default")?.is_some_and(|mode| matches!(mode.as_str(), "upstream" | "tracking"));
        Ok(match self.view.upstream(&branch)?.filter(|_| follows_upstream) {
            Some(upstream) => (format!("{refspec}:{}", upstream.branch.full()), Route::Upstream),
            None => (refspec.to_owned(), Route::Named),
        })
    }

    fn send(&mut self, sending: &Sending, refspec: &str, route: Route) -> Done {
        let plain = refspec.strip_prefix('+').inspect(|_| self.effects.push(Effect::Force(Forcing::PlusRefspec)));
        let overwrites = sending.overwrites || plain.is_some();
        let refspec = plain.unwrap_or(refspec);
        let (source, destination) = refspec.rsplit_once(':').unwrap_or((refspec, refspec));
        if refspec.starts_with('^') {
            return Ok(());
        }
        if refspec == ":" || source.contains('*') {
            return self.send_each(sending, source, destination, overwrites);
        }
        let is_current = matches!(source, "HEAD" | "@");
        let local = if is_current { self.view.head()?.branch() } else { Some(Branch::named(source)) };
        let destination = match &local {
            Some(current) if is_current && source == destination => current.full(),
            None if source == destination => return Ok(()),
            Some(_) | None => destination.to_owned(),
        };
        let deletes = source.is_empty();
        if let Some(tag) = self.remote_tag(&sending.remote, source, &destination)? {
            self.effects.extend((deletes || overwrites).then_some(Effect::Rewrite(Rewrite::RemoteTag(tag))));
            return Ok(());
        }
        if Branch::of_ref(&destination).is_none()
            && destination.starts_with("refs/")
            && !destination["refs/".len()..].starts_with(Word::is_gap)
        {
            return Ok(());
        }
        let branch = Branch::named(destination.strip_prefix("refs/").unwrap_or(&destination));
        if sending.remote.is_local() {
            self.effects.extend(deletes.then(|| Effect::Delete { branch: branch.clone(), how: Deletion::Forced }));
            return if deletes { Ok(()) } else { self.advance(&branch, &[source.into()]) };
        }
        self.effects.push(Effect::Push(Push {
            remote: sending.remote.clone(),
            branch: branch.clone(),
            deletes,
            route,
        }));
        self.view.set_ref(sending.remote.tracking(&branch), !deletes);
        if let Some(local) = local.filter(|_| !deletes) {
            if sending.sets_upstream {
                self.view.set_upstream(&local, Some(&Upstream { remote: sending.remote.clone(), branch }));
            }
            self.view.state_mut().kept.insert(local);
        }
        Ok(())
    }

    /// Sends every local ref that a glob matches, or with no glob every branch that the remote has too.
    fn send_each(&mut self, sending: &Sending, source: &str, destination: &str, overwrites: bool) -> Done {
        if destination.starts_with("refs/tags/") {
            self.effects.extend(overwrites.then(|| Effect::Rewrite(Rewrite::RemoteTag("*".into()))));
            return Ok(());
        }
        let below =
            source.split('*').next().and_then(|start| start.rfind('/')).map_or("refs/heads/", |end| &source[..=end]);
        let mut names = self.view.ref_names(below, usize::MAX)?;
        if self.view.place.disk.is_none() {
            names.extend(self.view.head()?.branch().map(|branch| branch.full()));
        }
        for name in names {
            let (branch, route) = if source.is_empty() {
                let branch = Branch::named(&name);
                (self.view.has_ref(&sending.remote.tracking(&branch))?.then_some(branch), Route::Matching)
            } else {
                (translate(source, destination, &name).and_then(|name| Branch::of_ref(&name)), Route::Every)
            };
            if let Some(branch) = branch {
                self.push_to(&sending.remote, branch, route);
            }
        }
        Ok(())
    }

    /// The tag that `destination` names, if it names one and not a branch.
    fn remote_tag(&self, remote: &Remote, source: &str, destination: &str) -> Result<Option<Word>, GitError> {
        if let Some(name) = destination.strip_prefix("refs/").unwrap_or(destination).strip_prefix("tags/") {
            return Ok(Some(name.into()));
        }
        let branch = Branch::new(destination);
        if destination.starts_with("refs/")
            || self.view.has_ref(&remote.tracking(&branch))?
            || self.view.has_branch(&branch)?
        {
            return Ok(None);
        }
        let tag = format!("refs/tags/{destination}");
        let was_tag = self.view.state().is_some_and(|state| state.refs.contains_key(&tag));
        // A tag is often deleted here first, and only its name is left to go by.
        let version = destination.strip_prefix('v').unwrap_or(destination);
        let is_version =
            source.is_empty() && version.starts_with(|c: char| c.is_ascii_digit()) && version.contains('.');
        Ok((was_tag || is_version || self.view.has_ref(&tag)?).then(|| destination.into()))
    }
}

/// Where the refspec `from:to` sends the ref `name`, if it matches.
fn translate(from: &str, to: &str, name: &str) -> Option<String> {
    match from.split_once('*') {
        Some((start, end)) => Some(to.replacen('*', name.strip_prefix(start)?.strip_suffix(end)?, 1)),
        None => (from == name).then(|| to.to_owned()),
    }
}
