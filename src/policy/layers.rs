//! The policy of one repository, layered from the defaults, the user's file and its own.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use strum::IntoEnumIterator;

use super::{Level, Model, Naming, Origin, PolicyError, PolicyFile, Protected, REPOSITORY_FILE, RuleId, VERGIL_FILE};
use crate::environment::Environment;
use crate::git::{GitError, Repository};
use crate::paths;

/// A repository's policy cannot be worked out.
#[derive(Debug, Clone, thiserror::Error)]
pub enum LayerError {
    #[error(transparent)]
    Policy(#[from] PolicyError),
    #[error(transparent)]
    Git(#[from] GitError),
}

/// Why a repository is managed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reason {
    /// It has this policy file.
    File(PathBuf),
    /// `git flow init` has been run in it.
    GitFlow,
    /// It is a submodule of this managed repository.
    Superproject(PathBuf),
    /// It has a remote, and the user has a policy file.
    User,
}

/// The rules in force in a managed repository.
#[derive(Debug, Clone)]
pub struct Policy {
    pub reason: Reason,
    /// The branching model. Without one, the flow rules are off.
    pub model: Option<Model>,
    pub user: Option<Rc<PolicyFile>>,
    /// The repository's `.gitflow-hooks.toml`.
    pub own: Option<Rc<PolicyFile>>,
    /// The repository's `vergil.toml`, which turns `raw-git` on.
    vergil: Option<PathBuf>,
}

impl PolicyFile {
    /// The user's policy file, if there is one.
    pub fn of_user(env: &Environment) -> Result<Option<Self>, PolicyError> {
        env.user_policy_file().map_or(Ok(None), |path| Self::load(&path))
    }

    /// The `.gitflow-hooks.toml` of `repository`, if there is one.
    pub fn of_repository(repository: &Repository) -> Result<Option<Self>, PolicyError> {
        root_file(repository, REPOSITORY_FILE)
    }

    /// Whether `unmanaged` lists the repository at `root`.
    pub fn leaves_alone(&self, root: &Path, home: Option<&Path>) -> bool {
        self.unmanaged.iter().any(|written| {
            let pattern = match (written.strip_prefix('~'), home) {
                (Some(rest), Some(home)) => home.join(rest.trim_start_matches('/')),
                (_, _) => PathBuf::from(written),
            };
            let pattern = if pattern.is_absolute() { paths::resolved(&pattern) } else { Path::new("**").join(pattern) };
            let (pattern, root) = (pattern.as_os_str().as_encoded_bytes(), root.as_os_str().as_encoded_bytes());
            pattern == root
                || gix_glob::wildmatch(pattern.into(), root.into(), gix_glob::wildmatch::Mode::NO_MATCH_SLASH_LITERAL)
        })
    }
}

impl Policy {
    /// The policy of `repository`, or `None` if it is not managed. It reads the user's file itself.
    pub fn load(repository: &Repository) -> Result<Option<Self>, LayerError> {
        Self::of(repository, &PolicyFile::of_user(repository.env()).map(|file| file.map(Rc::new)))
    }

    /// The policy of `repository`, or `None` if it is not managed. A broken `user` file matters only where it would apply.
    pub fn of(
        repository: &Repository,
        user: &Result<Option<Rc<PolicyFile>>, PolicyError>,
    ) -> Result<Option<Self>, LayerError> {
        let (own, vergil) = (PolicyFile::of_repository(repository)?, root_file(repository, VERGIL_FILE)?);
        // The configuration is read only if it can matter.
        let names_model = own.iter().chain(&vergil).any(|file| file.project.branching_model.is_some());
        if let Some(policy) = Self::of_files(own, vergil, !names_model && repository.config()?.has_gitflow()) {
            return Ok(Some(Self { user: user.clone()?, ..policy }));
        }
        if let Some(outer) = repository.superproject()? {
            let reason = Reason::Superproject(outer.root().to_owned());
            return Ok(Self::of(&outer, user)?.map(|outer| Self { reason, model: None, vergil: None, ..outer }));
        }
        if !repository.has_remote()? {
            return Ok(None);
        }
        let root = repository.home();
        let user = user.clone()?.filter(|user| !user.leaves_alone(root, repository.env().home()));
        Ok(user.map(|user| Self { model: user.project.branching_model, ..Self::base(Some(user)) }))
    }

    /// The policy that a repository gives itself, with no user's file, or `None` if it gives itself none.
    pub fn of_files(own: Option<PolicyFile>, vergil: Option<PolicyFile>, has_gitflow: bool) -> Option<Self> {
        let mut files = own.iter().chain(&vergil);
        let model =
            files.clone().find_map(|file| file.project.branching_model).or(has_gitflow.then_some(Model::Gitflow));
        let reason =
            files.next().map(|file| Reason::File(file.path.clone())).or(has_gitflow.then_some(Reason::GitFlow))?;
        Some(Self { reason, model, user: None, own: own.map(Rc::new), vergil: vergil.map(|file| file.path) })
    }

    /// The base rules, at the levels that the user's file gives them.
    pub fn base(user: Option<Rc<PolicyFile>>) -> Self {
        Self { reason: Reason::User, model: None, user, own: None, vergil: None }
    }

    /// This policy, under `model` if it names none.
    #[must_use]
    pub fn or_model(self, model: Model) -> Self {
        Self { model: self.model.or(Some(model)), ..self }
    }

    /// The policy files that apply, the user's first.
    pub fn files(&self) -> impl Iterator<Item = &PolicyFile> + Clone {
        self.user.iter().chain(&self.own).map(AsRef::as_ref)
    }

    /// Whether `rule` is held at all.
    pub fn is_on(&self, rule: RuleId) -> bool {
        self.level(rule) != Level::Off
    }

    /// How strictly `rule` is held.
    pub fn level(&self, rule: RuleId) -> Level {
        self.level_and_origin(rule).0
    }

    /// How strictly `rule` is held, and who says so.
    pub fn level_and_origin(&self, rule: RuleId) -> (Level, Origin) {
        if rule.needs_model() && self.model.is_none() {
            return (Level::Off, Origin::BuiltIn);
        }
        let set_by = |file: &Option<Rc<PolicyFile>>| {
            let file = file.as_ref()?;
            file.rules.get(&rule).map(|level| (*level.get_ref(), file.origin_of(level)))
        };
        let vergil = self.vergil.as_ref().filter(|_| rule == RuleId::RawGit);
        let repository = match rule {
            RuleId::RawGit if matches!(self.reason, Reason::Superproject(_)) => None,
            RuleId::SelfProtect => set_by(&self.own).filter(|(level, _)| *level >= rule.default_level()),
            _ => set_by(&self.own).or(vergil.map(|path| (Level::Deny, Origin::File { path: path.clone(), line: 1 }))),
        };
        let strictest = set_by(&self.user).into_iter().chain(repository).max_by_key(|(level, _)| *level);
        strictest.unwrap_or((rule.default_level(), Origin::BuiltIn))
    }

    /// The rules that the repository's own file holds below their default.
    pub fn lowered(&self) -> Vec<(RuleId, Level)> {
        let is_own = |origin: &Origin| matches!((origin, &self.own), (Origin::File { path, .. }, Some(own)) if *path == own.path);
        let levels = RuleId::iter().map(|rule| (rule, self.level_and_origin(rule)));
        levels
            .filter(|(rule, (level, origin))| *level < rule.default_level() && is_own(origin))
            .map(|(rule, (level, _))| (rule, level))
            .collect()
    }

    /// The `protected` lists of the policy files, joined, if either has one.
    pub fn listed_branches(&self) -> Option<Protected> {
        let mut lists = self.files().filter_map(|file| file.project.protected.as_ref()).peekable();
        lists.peek()?;
        Some(Protected::new(lists.flatten().cloned().collect()))
    }

    /// The protected branches of `repository`.
    pub fn protected(&self, repository: &Repository) -> Result<Protected, GitError> {
        self.listed_branches().map_or_else(|| Protected::usual(repository), Ok)
    }

    /// The branch names that the model allows in `repository`.
    pub fn naming(&self, repository: &Repository) -> Result<Option<Naming>, GitError> {
        let issue_number = self.files().filter_map(|file| file.project.issue_number).max();
        self.model.map(|model| Ok(Naming::new(model, issue_number, repository.config()?))).transpose()
    }

    /// Whether git is also judged when the agent's scripts run it.
    pub fn has_gate(&self) -> bool {
        self.files().filter_map(|file| file.project.gate).max().unwrap_or(true)
    }
}

/// The policy file `name` of this work tree, or else of the main one.
fn root_file(repository: &Repository, name: &str) -> Result<Option<PolicyFile>, PolicyError> {
    let main = repository.main_work_tree().filter(|_| repository.is_linked());
    for root in repository.work_tree().into_iter().chain(main) {
        let path = root.join(name);
        let Ok(metadata) = path.symlink_metadata() else { continue };
        // An error quotes from the file, so a link must not lead to one that is not the repository's.
        if metadata.is_symlink() && !paths::resolved(&path).starts_with(root) {
            return Err(PolicyError {
                path,
                line: 1,
                message: "it is a link to a file outside the repository".to_owned(),
            });
        }
        return PolicyFile::load(&path);
    }
    Ok(None)
}
