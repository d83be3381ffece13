//! Which policy governs which repository.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::git::{GitError, PlaceKind, Repositories, Repository, View};
use crate::policy::{LayerError, Model, Naming, Policy, PolicyError, PolicyFile, Protected, Reason};

/// Which repositories are judged.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reach {
    /// Every managed one.
    Managed,
    /// Only the one with this common git folder, if it is managed and has the run-time gate on.
    Only(PathBuf),
    /// Every one, under this model where its policy names none.
    Assuming(Model),
}

/// The policies that one call meets, each read once.
#[derive(Debug)]
pub struct Jurisdiction {
    pub repositories: Rc<Repositories>,
    /// The folder that the call starts in.
    pub cwd: PathBuf,
    reach: Reach,
    user: OnceCell<Result<Option<Rc<PolicyFile>>, PolicyError>>,
    governed: RefCell<BTreeMap<PathBuf, Option<Rc<Governed>>>>,
}

/// A policy with the repository that it is read against.
#[derive(Debug)]
pub struct Governed {
    pub policy: Policy,
    repository: Option<Rc<Repository>>,
    protected: OnceCell<Result<Protected, GitError>>,
    naming: OnceCell<Result<Option<Naming>, GitError>>,
}

impl Jurisdiction {
    pub fn new(repositories: Rc<Repositories>, cwd: &Path, reach: Reach) -> Self {
        Self { repositories, cwd: cwd.to_owned(), reach, user: OnceCell::new(), governed: RefCell::default() }
    }

    /// The user's policy file.
    pub fn user(&self) -> &Result<Option<Rc<PolicyFile>>, PolicyError> {
        self.user.get_or_init(|| PolicyFile::of_user(&self.repositories.env).map(|file| file.map(Rc::new)))
    }

    /// The `.gitflow-hooks.toml` of `repository`, without the rest of its policy, which costs more to work out.
    pub fn own_file(&self, repository: &Repository) -> Result<Option<Rc<PolicyFile>>, PolicyError> {
        match self.governed.borrow().get(repository.git_dir()) {
            Some(Some(known)) if !matches!(known.policy.reason, Reason::Superproject(_)) => {
                Ok(known.policy.own.clone())
            }
            Some(_) | None => Ok(PolicyFile::of_repository(repository)?.map(Rc::new)),
        }
    }

    /// What governs the working directory, if it is managed.
    pub fn here(&self) -> Result<Option<Rc<Governed>>, LayerError> {
        self.repositories.around(&self.cwd)?.map_or(Ok(None), |repository| self.over_repository(&repository))
    }

    /// What governs a command in `view`. `pushes` says whether it pushes.
    pub fn over(&self, view: &View, pushes: bool) -> Result<Option<Rc<Governed>>, LayerError> {
        if let Some(repository) = &view.place.disk {
            return self.over_repository(repository);
        }
        let base =
            || self.user().clone().map(|user| (user.is_some(), Rc::new(Governed::new(Policy::base(user), None))));
        let may_be_clone = || view.place.kind == PlaceKind::Cloned || !view.place.root.exists();
        Ok(match view.place.kind {
            _ if self.reach != Reach::Managed => None,
            // A folder that the line makes in some other way may be a copy of a clone.
            PlaceKind::Cloned | PlaceKind::Outside if pushes && may_be_clone() => {
                let (has_user_policy, base) = base()?;
                (has_user_policy || self.here()?.is_some()).then_some(base)
            }
            // It may be any repository, so it is held to what holds here, or else to the user's policy.
            PlaceKind::Unknown if self.repositories.around(&self.cwd)?.is_some() => self.here()?,
            PlaceKind::Unknown => Some(base()?).filter(|(has_user_policy, _)| *has_user_policy).map(|(_, base)| base),
            PlaceKind::Cloned
            | PlaceKind::Initialised
            | PlaceKind::Outside
            | PlaceKind::Existing
            | PlaceKind::AddedWorktree => None,
        })
    }

    fn over_repository(&self, repository: &Rc<Repository>) -> Result<Option<Rc<Governed>>, LayerError> {
        if let Some(known) = self.governed.borrow().get(repository.git_dir()) {
            return Ok(known.clone());
        }
        let policy = match &self.reach {
            Reach::Only(common_dir) if common_dir != repository.common_dir() => None,
            Reach::Only(_) => Policy::of(repository, self.user())?.filter(Policy::has_gate),
            Reach::Managed => Policy::of(repository, self.user())?,
            Reach::Assuming(model) => {
                let policy = Policy::of(repository, self.user())?.unwrap_or_else(|| Policy::base(None));
                Some(policy.or_model(*model))
            }
        };
        let governed = policy.map(|policy| Rc::new(Governed::new(policy, Some(repository.clone()))));
        self.governed.borrow_mut().insert(repository.git_dir().to_owned(), governed.clone());
        Ok(governed)
    }
}

impl Governed {
    fn new(policy: Policy, repository: Option<Rc<Repository>>) -> Self {
        Self { policy, repository, protected: OnceCell::new(), naming: OnceCell::new() }
    }

    pub fn protected(&self) -> Result<&Protected, GitError> {
        let usual = || self.policy.listed_branches().unwrap_or_else(Protected::anywhere);
        let read =
            || self.repository.as_ref().map_or_else(|| Ok(usual()), |repository| self.policy.protected(repository));
        self.protected.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// The branch names that are allowed, if there is a branching model.
    pub fn naming(&self) -> Result<Option<&Naming>, GitError> {
        let read = || self.repository.as_ref().map_or(Ok(None), |repository| self.policy.naming(repository));
        self.naming.get_or_init(read).as_ref().map(Option::as_ref).map_err(Clone::clone)
    }
}
