//! The shell commands that we register as hooks: writing them, and knowing them again.
//!
//! They run on every tool call, so they use only the shell's builtins, and they name the home folder and the
//! project by variable, so that a settings file can move to another machine.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use crate::environment::PROGRAM;
use crate::paths;
use crate::text::shell_quoted;

const HOME: &str = "$HOME/";
const PROJECT: &str = "\"$CLAUDE_PROJECT_DIR\"/";
/// Ends a command that must block when it fails: older clients ignore `onFailure`.
const OR_BLOCK: &str = " || exit 2";
/// Tells the shim that a missing program is no error.
const OPTIONAL: &str = "--optional";
/// Begins what a project's command does when its script fails.
const OR_ELSE: &str = " || { ";
const RUNNABLE: &str = "[ -x \"$p\" ]";
const MISSING: &str = "gitflow-hooks is missing: reinstall it, or delete its PreToolUse hook from settings.json";

/// What a hook does when the program is missing or crashes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Failure {
    /// It blocks.
    Closed,
    /// It lets the event go on.
    Open,
}

/// What a command asks of the program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Task {
    Guard,
    Banner,
    /// No hook does this. It shows which program a hook reaches.
    #[serde(skip)]
    #[strum(to_string = "--version")]
    Version,
}

/// A file on the user's machine.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Location {
    /// Relative to the home folder.
    Home(PathBuf),
    Absolute(PathBuf),
}

impl Location {
    /// The absolute `path`, relative to `home` where it lies inside it.
    pub fn of(path: &Path, home: Option<&Path>) -> Self {
        let spellings = home.into_iter().flat_map(|home| [home.to_owned(), paths::resolved(home)]);
        let mut inside = spellings.filter_map(|home| path.strip_prefix(home).map(Path::to_owned).ok());
        inside.next().map_or_else(|| Self::Absolute(path.to_owned()), Self::Home)
    }

    /// The file for the user with this `home`.
    pub fn path(&self, home: Option<&Path>) -> PathBuf {
        match self {
            Self::Home(rest) => home.unwrap_or(Path::new("/")).join(rest),
            Self::Absolute(path) => path.clone(),
        }
    }

    fn parse(word: &str) -> Option<Self> {
        match word.strip_prefix(HOME) {
            Some(rest) => unquoted(rest).map(Self::Home),
            None => unquoted(word).filter(|path| path.is_absolute()).map(Self::Absolute),
        }
    }
}

/// The location as the value of a shell assignment.
impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Home(rest) => write!(f, "{HOME}{}", quoted(rest)),
            Self::Absolute(path) => f.write_str(&quoted(path)),
        }
    }
}

/// How a hook reaches the program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Launcher {
    /// Where it was installed, else on PATH, else through the shim that stands in for it.
    Program { program: Location, shim: Option<Location> },
    /// Through the shim at this path inside the project, else on PATH.
    Shim(PathBuf),
}

impl Launcher {
    /// The shim that it may run, for the user with this `home` in this `project`.
    pub fn shim(&self, home: Option<&Path>, project: Option<&Path>) -> Option<PathBuf> {
        match self {
            Self::Program { shim, .. } => shim.as_ref().map(|shim| shim.path(home)),
            Self::Shim(shim) => project.map(|root| root.join(shim)),
        }
    }
}

/// A command of ours, as a hook handler holds it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HookCommand {
    pub launcher: Launcher,
    pub run: Task,
    pub failure: Failure,
}

impl HookCommand {
    /// The command that is written exactly as `text`, if it is one of ours.
    pub fn parse(text: &str) -> Option<Self> {
        let (head, failure) = text.strip_suffix(OR_BLOCK).map_or((text, Failure::Open), |head| (head, Failure::Closed));
        let head = if head.starts_with(PROJECT) { head.rsplit_once(OR_ELSE)?.0 } else { head };
        let (head, run) = head.rsplit_once(' ')?;
        let run = [Task::Guard, Task::Banner].into_iter().find(|task| task.to_string() == run)?;
        let launcher = if let Some(shim) = head.strip_prefix(PROJECT) {
            Launcher::Shim(inside_project(shim.trim_end_matches(OPTIONAL))?)
        } else {
            let (program, rest) = head.strip_prefix("p=")?.split_once(&format!("; {RUNNABLE}"))?;
            let shim = rest.split_once(") || p=").and_then(|(_, rest)| rest.split_once(&format!("; {RUNNABLE}")));
            Launcher::Program {
                program: Location::parse(program)?,
                shim: shim.and_then(|(word, _)| Location::parse(word)),
            }
        };
        // The pieces were cut out loosely. Only a command that is written back the same is ours.
        Some(Self { launcher, run, failure }).filter(|command| command.to_string() == text)
    }
}

impl fmt::Display for HookCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = self.run;
        match (&self.launcher, self.failure) {
            (Launcher::Shim(shim), Failure::Closed) => {
                write!(f, "{PROJECT}{} {run}{}", quoted(shim), if_gone(run, self.failure))
            }
            (Launcher::Shim(shim), Failure::Open) => {
                write!(f, "{PROJECT}{} {OPTIONAL} {run}{}", quoted(shim), if_gone(run, self.failure))
            }
            (Launcher::Program { program, shim }, failure) => {
                write!(f, "p={program}; {RUNNABLE} || p=$(command -v {PROGRAM})")?;
                if failure == Failure::Open {
                    return write!(f, " || exit 0; exec \"$p\" {run}");
                }
                if let Some(shim) = shim {
                    write!(f, " || p={shim}")?;
                }
                write!(f, "; {RUNNABLE} || {{ echo '{MISSING}' >&2; exit 2; }}; \"$p\" {run}{OR_BLOCK}")
            }
        }
    }
}

/// The command that runs the script at this path inside the project.
pub fn script_command(script: &Path, failure: Failure) -> String {
    format!("{PROJECT}{}{}", quoted(script), if_gone(Task::Guard, failure))
}

/// The end of a command that runs a project's script. The program stands in if the shell finds no such script.
///
/// A session can check out a branch from before the install. With only `|| exit 2`, it could never leave that branch.
fn if_gone(run: Task, failure: Failure) -> String {
    match failure {
        Failure::Closed => format!("{OR_ELSE}[ $? = 127 ] && {PROGRAM} {run}; }}{OR_BLOCK}"),
        Failure::Open => format!("{OR_ELSE}s=$?; [ $s = 127 ] || exit $s; {PROGRAM} {run}; }}"),
    }
}

/// The script that `text` runs, if [`script_command`] wrote it.
pub fn script_of(text: &str) -> Option<PathBuf> {
    let script = inside_project(text.strip_prefix(PROJECT)?.rsplit_once(OR_ELSE)?.0)?;
    [Failure::Closed, Failure::Open].iter().any(|&failure| script_command(&script, failure) == text).then_some(script)
}

fn inside_project(word: &str) -> Option<PathBuf> {
    unquoted(word).filter(|path| path.components().all(|part| matches!(part, Component::Normal(_))))
}

fn quoted(path: &Path) -> String {
    shell_quoted(&path.to_string_lossy()).into_owned()
}

fn unquoted(word: &str) -> Option<PathBuf> {
    let [only] = shlex::split(word)?.try_into().ok()?;
    Some(PathBuf::from(only))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_known_again() {
        let odd = Location::Home("it's $(here)/gitflow-hooks".into());
        let launchers = [
            Launcher::Shim(".claude/hooks/guard.sh".into()),
            Launcher::Program { program: odd.clone(), shim: None },
            Launcher::Program { program: Location::Absolute("/opt/my tools/gitflow-hooks".into()), shim: Some(odd) },
        ];
        for launcher in launchers {
            for failure in [Failure::Closed, Failure::Open] {
                let text = HookCommand { launcher: launcher.clone(), run: Task::Guard, failure }.to_string();
                assert_eq!(HookCommand::parse(&text).map(|command| command.to_string()), Some(text));
            }
        }
    }

    #[test]
    fn a_changed_command_is_not_ours() {
        let launcher = Launcher::Program { program: Location::Absolute("/bin/x".into()), shim: None };
        let ours = HookCommand { launcher, run: Task::Guard, failure: Failure::Closed }.to_string();
        for text in [
            ours.replace("/bin/x", "/bin/x;exit"),
            ours.replace("/bin/x", "/$(true)"),
            format!("{ours} || true"),
            format!("{PROJECT}../guard.sh guard{}", if_gone(Task::Guard, Failure::Closed)),
            format!("{PROJECT}guard.sh guard{OR_ELSE}true; }}{OR_BLOCK}"),
            format!("{PROJECT}.claude/hooks/guard.sh"),
        ] {
            assert_eq!(HookCommand::parse(&text), None, "{text}");
        }
    }
}
