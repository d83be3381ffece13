//! Questions that would never reach a person.
//!
//! About a call that changes a file which it deems sensitive, Claude Code 2.1.328 asks a question of its own in place
//! of a hook's. Bypass mode then answers yes, and auto mode leaves the answer to its classifier.

use std::path::Path;

use crate::environment::Environment;
use crate::policy::Level;
use crate::rules::Finding;
use crate::trace::{Access, Action, Trace};
use crate::{paths, text};

/// A session's permission mode, as far as it decides who answers the client's own questions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PermissionMode {
    BypassPermissions,
    Auto,
    /// Any mode in which a person does, or else the call is refused.
    #[default]
    #[serde(other)]
    Asking,
}

/// The files and folders that the client was seen to deem sensitive.
const SENSITIVE: &str = ".claude .git .cargo .devcontainer .husky .idea .mvn .vscode .yarn .bashrc .zshrc .envrc
    .gitconfig .gitmodules .mcp.json .npmrc .pre-commit-config.yaml lefthook.yml";

const WHY: &str = "In this permission mode Claude Code would not put the question to the user, so the call is denied.";

/// Turns each `ask` among `findings` into `deny`, if a session in permission `mode` would not ask it about `trace`.
pub fn deny_lost_questions(findings: &mut [Finding], trace: &Trace, mode: PermissionMode, env: &Environment) {
    let changes_sensitive_file = || {
        trace.steps.iter().any(|step| {
            matches!(&step.action, Action::File(file) if file.access != Access::Read && is_sensitive(&file.path, env))
        })
    };
    let mut questions = findings.iter_mut().filter(|finding| finding.level == Level::Ask).peekable();
    if questions.peek().is_some() && mode != PermissionMode::Asking && changes_sensitive_file() {
        for finding in questions {
            finding.level = Level::Deny;
            finding.fact.extend([if finding.fact.is_empty() { "" } else { " " }, WHY]);
        }
    }
}

fn is_sensitive(path: &Path, env: &Environment) -> bool {
    let has_sensitive_name = |path: &Path| {
        // The client's own worktrees hold ordinary files.
        let mut own = path.ancestors().take_while(|folder| !folder.ends_with(".claude/worktrees"));
        own.any(|entry| {
            entry.file_name().is_some_and(|name| text::is_listed(SENSITIVE, &name.to_string_lossy().to_lowercase()))
        })
    };
    let is_in_config_folder = |path: &Path| env.claude_dir().is_some_and(|folder| path.starts_with(folder));
    [paths::normalized(path), paths::resolved(path)]
        .iter()
        .any(|path| has_sensitive_name(path) || is_in_config_folder(path))
}
