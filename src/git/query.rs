//! Asks real git, without letting the repository run anything.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::GitError;
use crate::environment::{Environment, PROGRAM};
use crate::{paths, platform};

/// Settings through which a repository could name a program that a read-only command would start.
const DISARMED: [(&str, &str); 4] =
    [("core.fsmonitor", "false"), ("core.hooksPath", "/dev/null"), ("log.showSignature", "false"), ("gc.auto", "0")];

/// The variables that point git at another repository than the one in its folder.
const REDIRECTING: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

/// The first `name` on PATH that is not a link to this program. Relative PATH entries are passed over.
pub fn find_program(name: &str, env: &Environment) -> Option<PathBuf> {
    let is_ours = |path: &Path| {
        path.read_link().is_ok_and(|target| {
            target.ends_with(PROGRAM) || std::env::current_exe().is_ok_and(|ours| paths::resolved(path) == ours)
        })
    };
    std::env::split_paths(env.var("PATH").unwrap_or(OsStr::new("/usr/local/bin:/usr/bin:/bin")))
        .filter(|folder| folder.is_absolute())
        .map(|folder| folder.join(name))
        .find(|path| platform::is_executable(path) && !is_ours(path))
}

/// The output of the read-only `git args…` in `folder`.
///
/// Not for commands that compare the work tree, which run content filters: see [`query_with`].
pub fn query(folder: &Path, env: &Environment, args: &[impl AsRef<OsStr>]) -> Result<Vec<u8>, GitError> {
    query_with(folder, env, &[], args)
}

/// As [`query`], with `emptied` config keys set to nothing.
pub(super) fn query_with(
    folder: &Path,
    env: &Environment,
    emptied: &[&OsStr],
    args: &[impl AsRef<OsStr>],
) -> Result<Vec<u8>, GitError> {
    let git = find_program("git", env).ok_or_else(|| GitError::NotRun("it is not on PATH".to_owned()))?;
    let mut command = Command::new(git);
    let inherited = env.vars().filter(|(name, _)| !REDIRECTING.iter().any(|redirecting| name == redirecting));
    command.env_clear().envs(inherited).current_dir(folder).stdin(Stdio::null()).arg("--no-pager").args(args);
    // No transport, so that a partial clone cannot fetch through a program of its choosing.
    command.envs([
        ("GIT_ALLOW_PROTOCOL", ""),
        ("GIT_NO_LAZY_FETCH", "1"),
        ("GIT_OPTIONAL_LOCKS", "0"),
        ("LC_ALL", "C"),
    ]);
    let inherited_count = env.var("GIT_CONFIG_COUNT").and_then(|count| count.to_str()?.parse().ok());
    let mut count: usize = inherited_count.unwrap_or(0);
    let disarmed = DISARMED.map(|(key, value)| (OsStr::new(key), value));
    for (key, value) in disarmed.into_iter().chain(emptied.iter().map(|key| (*key, ""))) {
        command.env(format!("GIT_CONFIG_KEY_{count}"), key).env(format!("GIT_CONFIG_VALUE_{count}"), value);
        count += 1;
    }
    let output = command.env("GIT_CONFIG_COUNT", count.to_string()).output();
    let output = output.map_err(|error| GitError::NotRun(error.to_string()))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let words = args.iter().map(|arg| arg.as_ref().to_string_lossy());
    Err(GitError::Failed {
        command: words.into_iter().find(|word| !word.starts_with('-')).unwrap_or_default().into_owned(),
        status: output.status.code(),
        stderr: String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().to_owned(),
    })
}

/// Turns git's "no" (exit status 1) into `None`.
pub fn unless_no(answer: Result<Vec<u8>, GitError>) -> Result<Option<Vec<u8>>, GitError> {
    match answer {
        Err(GitError::Failed { status: Some(1), .. }) => Ok(None),
        answer => answer.map(Some),
    }
}
