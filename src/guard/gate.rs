//! The run-time gate: a link named `git` that judges what the agent's scripts run.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Guard, GuardError, Verdict};
use crate::environment::Environment;
use crate::git::{Repository, grammar};
use crate::policy::{Level, RuleId};
use crate::rules::{Finding, Reach, RuleName};
use crate::trace::Door;
use crate::{platform, text};

/// Holds the common git folder of the session's repository, the only one that the gate judges.
const REPOSITORY_VARIABLE: &str = "GITFLOW_HOOKS_GATE";

/// The rules that protect refs. The others would break honest tools, which stash, reset and skip hooks for good reasons.
const RULES: [RuleId; 5] = [
    RuleId::ProtectedCommit,
    RuleId::ProtectedPush,
    RuleId::ProtectedDelete,
    RuleId::ForcePush,
    RuleId::RewriteHistory,
];

/// Puts the gate first on the PATH of the session's shells, if the client has given us its `CLAUDE_ENV_FILE`.
pub fn set_up(env: &Environment, repository: &Repository) -> io::Result<()> {
    let (Some(env_file), Some(folder)) = (env.var("CLAUDE_ENV_FILE"), folder(env)) else { return Ok(()) };
    let (program, link) = (std::env::current_exe()?, folder.join("git"));
    if link.read_link().ok().is_none_or(|target| target != program) {
        platform::create_private_dir(&folder)?;
        // Renamed into place, so that a running session never finds the link missing.
        let fresh = tempfile::Builder::new().make_in(&folder, |path| platform::symlink(&program, path))?;
        fresh.persist(&link).map_err(|failed| failed.error)?;
    }
    let lines = [
        b"export PATH=",
        &*quoted(&folder),
        b":\"$PATH\"\nexport ",
        REPOSITORY_VARIABLE.as_bytes(),
        b"=",
        &quoted(repository.common_dir()),
        b"\n",
    ]
    .concat();
    let written = text::read_bytes(Path::new(env_file)).map_err(io::Error::other)?.unwrap_or_default();
    if memchr::memmem::find(&written, &lines).is_some() {
        return Ok(());
    }
    let separator: &[u8] = if written.last().is_some_and(|last| *last != b'\n') { b"\n" } else { b"" };
    platform::private_file().append(true).create(true).open(env_file)?.write_all(&[separator, &lines].concat())
}

/// Judges `git args…` as a script runs it. Gives `None` where the gate has no say.
pub fn judge(args: &[OsString], env: &Environment) -> Result<Option<(Guard, Verdict)>, GuardError> {
    let only_reads = args.first().and_then(|first| first.to_str()).is_some_and(grammar::leaves_refs_alone);
    let (Some(repository), Some(cwd), false) = (env.var(REPOSITORY_VARIABLE), env.cwd(), only_reads) else {
        return Ok(None);
    };
    let guard = Guard::new(env, cwd, Reach::Only(repository.into()));
    let applies = |finding: &Finding| {
        finding.level == Level::Deny && matches!(&finding.rule, RuleName::BuiltIn(rule) if RULES.contains(rule))
    };
    let verdict = guard.program(&super::wrapper::words("git", args), Door::Wrapper, applies)?;
    Ok(Some((guard, verdict)))
}

/// PATH without the gate, so that no other `git` wrapper can find its way back to us.
pub fn path_beyond(env: &Environment) -> Option<OsString> {
    let ours = folder(env)?;
    std::env::join_paths(std::env::split_paths(env.var("PATH")?).filter(|folder| *folder != ours)).ok()
}

fn folder(env: &Environment) -> Option<PathBuf> {
    Some(env.state_dir()?.join("gate"))
}

fn quoted(path: &Path) -> Vec<u8> {
    let pieces: Vec<&[u8]> = path.as_os_str().as_encoded_bytes().split(|byte| *byte == b'\'').collect();
    [b"'", &*pieces.join(&br"'\''"[..]), b"'"].concat()
}
