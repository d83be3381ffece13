//! Where the files of each scope live.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Selection, SettingsError};
use crate::audit::Scope;
use crate::environment::{CLAUDE_FOLDER, Environment};
use crate::git::{self, Repository};
use crate::policy::{Level, Policy, PolicyFile, REPOSITORY_FILE, Reason, RuleId};
use crate::{paths, platform, text};

/// The folder of managed drop-ins, relative to the managed folder.
pub const DROP_INS: &str = "managed-settings.d";

/// The file that we write for `scope`. A project's needs its `root`, and the user's a home folder.
pub fn file_of(scope: Scope, env: &Environment, root: Option<&Path>) -> Option<PathBuf> {
    Some(match scope {
        Scope::User => env.claude_dir()?.join("settings.json"),
        Scope::Project => root?.join(CLAUDE_FOLDER).join("settings.json"),
        Scope::Local => root?.join(CLAUDE_FOLDER).join("settings.local.json"),
        Scope::Managed => Path::new(platform::MANAGED_SETTINGS_DIR).join(DROP_INS).join("gitflow-hooks.json"),
    })
}

/// Whether `path` ends up among the files of the work tree at `root`. A cloned link could lead anywhere.
pub fn stays_inside(path: &Path, root: &Path) -> bool {
    let real = paths::resolved(path);
    let rest = real.strip_prefix(paths::resolved(root));
    rest.is_ok_and(|rest| !rest.iter().any(|name| name.eq_ignore_ascii_case(".git")))
}

/// The settings file that a command acts on.
#[derive(Debug)]
pub struct Target {
    pub scope: Scope,
    pub file: PathBuf,
    /// The repository of a project or local scope.
    pub repository: Option<Repository>,
}

impl Target {
    /// The file of `scope` for the working directory, or the `named` one.
    pub fn locate(env: &Environment, scope: Scope, named: Option<&Path>) -> Result<Self, SettingsError> {
        let cwd = env.cwd().unwrap_or(Path::new("/"));
        let named = named.map(|file| cwd.join(file).components().collect::<PathBuf>());
        let mut repository = None;
        if scope.is_in_repository() {
            // `--settings other/.claude/settings.json` means that project.
            let folder = named.as_deref().and_then(Path::parent).filter(|folder| folder.ends_with(CLAUDE_FOLDER));
            let found = Repository::discover(folder.and_then(Path::parent).unwrap_or(cwd), env)?;
            let found = found.filter(|found| found.work_tree().is_some());
            repository = Some(found.ok_or(SettingsError::NoRepository(scope))?);
        }
        let root = repository.as_ref().map(Repository::root);
        let usual = || {
            let file = file_of(scope, env, root).ok_or(SettingsError::NoHome)?;
            if root.is_some_and(|root| !stays_inside(&file, root)) {
                return Err(SettingsError::Outside(file));
            }
            Ok(file)
        };
        let file = named.map_or_else(usual, Ok)?;
        let is_users = |user: PathBuf| paths::resolved(&user) == paths::resolved(&file);
        if root.is_some() && file_of(Scope::User, env, None).is_some_and(is_users) {
            return Err(SettingsError::UserFile(file));
        }
        Ok(Self { scope, file, repository })
    }

    /// The work tree of a project or local scope.
    pub fn root(&self) -> Option<&Path> {
        self.repository.as_ref().map(Repository::root)
    }

    /// `path` relative to the work tree, if it lies in one.
    pub fn relative(&self, path: &Path) -> Option<PathBuf> {
        path.strip_prefix(self.root()?).map(Path::to_owned).ok()
    }

    /// The folder that holds `hooks/` and `rules/`. The local and managed scopes are one file, and have none.
    pub fn folder(&self) -> Option<PathBuf> {
        match self.scope {
            Scope::User => self.file.parent().map(Path::to_owned),
            Scope::Project => self.root().map(|root| root.join(CLAUDE_FOLDER)),
            Scope::Local | Scope::Managed => None,
        }
    }

    /// Whether a file beside the settings may be read and written.
    pub fn admits(&self, path: &Path) -> bool {
        self.root().is_none_or(|root| stays_inside(path, root))
    }

    /// The policy that shapes this scope. A repository's settings follow its own file alone, the same for everyone.
    pub fn policy(&self, env: &Environment) -> Result<Governing, SettingsError> {
        let Some(repository) = &self.repository else {
            let file = PolicyFile::of_user(env)?.map(Rc::new);
            let raw_git = Policy::base(file.clone()).level(RuleId::RawGit);
            return Ok(Governing { exists: file.is_some(), file, raw_git });
        };
        let policy = Policy::of(repository, &Ok(None))?.filter(|policy| matches!(policy.reason, Reason::File(_)));
        let raw_git = policy.as_ref().map_or(Level::Off, |policy| policy.level(RuleId::RawGit));
        Ok(Governing { exists: policy.is_some(), file: policy.and_then(|policy| policy.own), raw_git })
    }

    /// What this scope should hold under its policy.
    pub fn selection(&self, env: &Environment) -> Result<Selection, SettingsError> {
        Ok(Selection::new(self.scope, self.policy(env)?.file.as_deref())?)
    }

    /// Where a policy file is written if this scope has none.
    pub fn starter_policy(&self, env: &Environment) -> Option<PathBuf> {
        match self.scope {
            Scope::User => env.user_policy_file(),
            Scope::Project => self.root().map(|root| root.join(REPOSITORY_FILE)),
            Scope::Local | Scope::Managed => None,
        }
    }

    /// Those of `files` that git ignores. `None` if none lies in the work tree, and where git cannot say.
    pub fn ignored<'a>(&self, files: &[&'a Path]) -> Option<Vec<&'a Path>> {
        let repository = self.repository.as_ref()?;
        let inside = files.iter().filter_map(|file| Some((*file, self.relative(file)?.to_str()?.to_owned())));
        let inside: Vec<(&Path, String)> = inside.collect();
        inside.first()?;
        let mut arguments = vec!["-c", "core.quotePath=false", "check-ignore", "--"];
        arguments.extend(inside.iter().map(|(_, name)| name.as_str()));
        let listed =
            git::unless_no(git::query(repository.root(), repository.env(), &arguments)).ok()?.unwrap_or_default();
        let listed = String::from_utf8_lossy(&listed);
        Some(inside.iter().filter(|(_, name)| listed.lines().any(|line| line == name)).map(|(file, _)| *file).collect())
    }

    /// The bytes of the settings file, if there is one.
    pub fn read(&self) -> Result<Option<Vec<u8>>, SettingsError> {
        Ok(text::read_bytes(&self.file)?)
    }
}

/// The policy of a [`Target`].
#[derive(Debug)]
pub struct Governing {
    /// Whether there is a policy file, counting `vergil.toml`.
    pub exists: bool,
    pub file: Option<Rc<PolicyFile>>,
    /// The level of `raw-git`, which `vergil.toml` sets too.
    pub raw_git: Level,
}
