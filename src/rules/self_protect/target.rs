//! Which of the guard's files a path is.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::effect::Effect;
use crate::audit::Scope;
use crate::environment::{CLAUDE_FOLDER, Environment, PROGRAM};
use crate::platform::MANAGED_SETTINGS_DIR;
use crate::policy::{REPOSITORY_FILE, VERGIL_FILE};
use crate::shell::Word;
use crate::{paths, settings};

/// The extensions of files that may hold `@enforced` rules.
const PROSE: [&str; 4] = ["md", "markdown", "mdc", "txt"];

/// What a file is to the guard.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Settings(Scope),
    Policy,
    /// A file in `.claude/hooks`, which may be our shim or the script of one rule.
    Script,
    GitHook,
    /// A file of text, which may hold rules.
    Prose,
    /// Something that no change leaves intact, by what it is.
    Whole(&'static str),
}

const BINARY: Target = Target::Whole("the guard's program");
const SETTINGS_FOLDER: Target = Target::Whole("the folder of Claude Code's settings");
const RECORDS: Target = Target::Whole("the guard's own records");

/// Whose policy decides.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Owner {
    /// It is guarded from every folder.
    User,
    /// It is guarded if the repository at this folder is managed.
    Repository(PathBuf),
}

#[derive(Debug, Clone)]
pub struct Guarded {
    pub target: Target,
    pub owner: Owner,
    /// The name under which it is read, which may be a link.
    pub path: PathBuf,
}

/// A repository's guarded files, from its root. A `*` is any name.
pub const IN_REPOSITORY: [(&str, Target); 9] = [
    (".claude/settings.json", Target::Settings(Scope::Project)),
    (".claude/settings.local.json", Target::Settings(Scope::Local)),
    (REPOSITORY_FILE, Target::Policy),
    (VERGIL_FILE, Target::Policy),
    (".claude/hooks/*", Target::Script),
    (".git/hooks/*", Target::GitHook),
    (CLAUDE_FOLDER, SETTINGS_FOLDER),
    (".git/hooks", Target::Whole("the folder of git's hooks")),
    (".git", Target::Whole("the folder that holds git's hooks")),
];

/// Whether `path` needs a closer look. For an ordinary source file this is one `lstat`.
pub fn may_matter(path: &Path) -> bool {
    let is_telling = |part: &OsStr| [CLAUDE_FOLDER, ".git", PROGRAM].iter().any(|name| part.eq_ignore_ascii_case(name));
    path.extension().is_none()
        || has_extension(path, &["json", "toml", "sh"])
        || has_extension(path, &PROSE)
        || path.iter().any(is_telling)
        || path.symlink_metadata().is_ok_and(|found| !found.is_file())
}

/// The guarded file that `effect` reaches through `path`, by any name and in any letter case.
pub fn identify(path: &Path, effect: &Effect, env: &Environment) -> Option<Guarded> {
    let names = [paths::normalized(path), effect.landing(path)];
    let [_, landing] = &names;
    let is_named = |known: &Path| names.iter().any(|name| is_alike(name, known) || could_be(name, known));
    let linked_from_project = || {
        let root = env.project_dir()?;
        let mut files = IN_REPOSITORY.iter().map(|(name, _)| root.join(name));
        in_repository(&files.find(|file| file.extension().is_some() && leads_to(file, landing))?)
    };
    let prose = || Guarded { target: Target::Prose, owner: Owner::User, path: path.to_owned() };
    of_user(env)
        .find(|known| is_named(&known.path) || leads_to(&known.path, landing))
        .or_else(|| names.iter().find_map(|name| in_users_folder(name, env)))
        .or_else(|| names.iter().find_map(|name| in_repository(name)))
        .or_else(linked_from_project)
        .or_else(|| names.iter().any(|name| has_extension(name, &PROSE)).then(prose))
}

/// Whether links lead from `known` to the resolved path `landing`, as they do into a folder of dotfiles.
fn leads_to(known: &Path, landing: &Path) -> bool {
    if known.file_name().zip(landing.file_name()).is_some_and(|(one, other)| one.eq_ignore_ascii_case(other)) {
        return is_alike(&paths::entry(known), landing) || is_alike(&paths::resolved(known), landing);
    }
    // Under another name, only a link at the very end gets there.
    known.extension() == landing.extension() && known.is_symlink() && is_alike(&paths::resolved(known), landing)
}

fn is_alike(one: &Path, other: &Path) -> bool {
    one.as_os_str().eq_ignore_ascii_case(other)
}

/// The guarded files outside repositories that have one fixed name.
pub fn of_user(env: &Environment) -> impl Iterator<Item = Guarded> {
    let files = [
        (settings::file_of(Scope::User, env, None), Target::Settings(Scope::User)),
        (env.user_policy_file(), Target::Policy),
        (env.config_home().map(|folder| folder.join(PROGRAM)), Target::Whole("the folder of the user's policy")),
        (env.claude_dir(), SETTINGS_FOLDER),
        (env.state_dir(), RECORDS),
        (env.home().map(|home| home.join(".cargo/bin").join(PROGRAM)), BINARY),
        (std::env::current_exe().ok().filter(|running| running.ends_with(PROGRAM)), BINARY),
    ];
    files.into_iter().filter_map(|(path, target)| Some(Guarded { target, owner: Owner::User, path: path? }))
}

/// A file that is guarded for the folder that it lies in.
fn in_users_folder(path: &Path, env: &Environment) -> Option<Guarded> {
    let within = |folder: Option<PathBuf>| {
        let Some(folder) = folder else { return false };
        let holds_its_name = || path.iter().any(|part| Some(part) == folder.file_name());
        path.starts_with(&folder) || holds_its_name() && path.starts_with(paths::resolved(&folder))
    };
    let target = if within(env.state_dir()) {
        RECORDS
    } else if within(env.claude_dir().map(|folder| folder.join("hooks"))) {
        Target::Script
    } else if within(Some(MANAGED_SETTINGS_DIR.into())) && has_extension(path, &["json"]) {
        Target::Settings(Scope::Managed)
    } else if is_binary(path) {
        BINARY
    } else {
        return None;
    };
    Some(Guarded { target, owner: Owner::User, path: path.to_owned() })
}

/// Whether `path` is an installed copy of this program, or stands for the one on PATH.
fn is_binary(path: &Path) -> bool {
    let is_found_by = |lookup: &str| path.ends_with(Word::unknown(&format!("$({lookup} {PROGRAM})")).as_str());
    path.ends_with(Path::new("bin").join(PROGRAM))
        || (paths::has_gap(path) && ["which", "command -v"].into_iter().any(is_found_by))
}

/// `path` as one of [`IN_REPOSITORY`].
fn in_repository(path: &Path) -> Option<Guarded> {
    IN_REPOSITORY.iter().find_map(|&(name, target)| {
        let mut root = path;
        for wanted in name.rsplit('/') {
            let part = Word::from(root.file_name()?.to_string_lossy().to_lowercase());
            // An unknown name counts inside one of our folders, and nowhere else.
            let is_inside = root == path && wanted != name;
            (wanted == "*" || part == *wanted || is_inside && part.could_be(wanted)).then_some(())?;
            root = root.parent()?;
        }
        // Below a folder of unknown name, it may be in any repository or none.
        let is_known = !paths::has_gap(root);
        is_known.then(|| Guarded { target, owner: Owner::Repository(root.to_owned()), path: path.to_owned() })
    })
}

/// Whether the unknown part of the last name in `path` could make it `known`.
fn could_be(path: &Path, known: &Path) -> bool {
    let names = path.file_name().and_then(OsStr::to_str).zip(known.file_name().and_then(OsStr::to_str));
    known.extension().is_some()
        && path.parent() == known.parent()
        && names.is_some_and(|(name, known)| Word::from(name).could_be(known))
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
