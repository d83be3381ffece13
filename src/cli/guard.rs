//! `gitflow-hooks guard`.

use std::io::{self, Write};

use super::Status;
use crate::environment::Environment;
use crate::hook::{self, Reply};
use crate::platform;

/// Judge the hook event on stdin (Claude Code runs this)
#[derive(Debug, Default, clap::Args)]
#[command(after_help = r#"Examples:
  echo '{"tool_name": "Bash", "tool_input": {"command": "git push -f"}}' | gitflow-hooks guard"#)]
pub struct GuardArgs {
    /// Judge by this one `[[rule]]` alone, as a per-rule script does
    #[arg(long, value_name = "TOML", allow_hyphen_values = true)]
    rule: Option<String>,
}

pub fn run(args: &GuardArgs, env: &Environment) -> Status {
    send(&hook::guard(env, args.rule.as_deref()))
}

/// Gives the client `reply`. A denial that cannot be written becomes a refusal by exit status.
pub fn send(reply: &Reply) -> Status {
    let write = |json| platform::write_stdout(format!("{json}\n").as_bytes());
    let refusal = match reply {
        Reply::Silent => None,
        Reply::Inform(json) => {
            drop(write(json));
            None
        }
        Reply::Stop { json, reason } => write(json).is_err().then_some(reason),
        Reply::Refuse(reason) => Some(reason),
    };
    let Some(reason) = refusal else { return Status::Clean };
    // The status refuses the call even with stderr gone.
    let _ = io::stderr().write_all(format!("{reason}\n").as_bytes());
    Status::Failed
}
