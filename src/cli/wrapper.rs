//! `gitflow-hooks git` and `gh`, and the program under the name `git`.

use std::ffi::OsString;
use std::process::Command;

use super::{CommandError, Status, Ui, working_folder};
use crate::environment::Environment;
use crate::guard::{Guard, Verdict, gate, wrapper};
use crate::policy::Level;
use crate::rules::Reach;
use crate::trace::Door;
use crate::{git, platform, report};

#[derive(Debug, clap::Args)]
pub struct WrapperArgs {
    /// The program's own arguments
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pub args: Vec<OsString>,
}

pub fn run(program: &str, args: &[OsString], env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let guard = Guard::new(env, working_folder(env)?, Reach::Managed);
    let verdict = wrapper::judge(&guard, program, args, Door::Wrapper)?;
    if refuses(&guard, &verdict, ui) { Ok(Status::Findings) } else { exec(program, args, env) }
}

pub fn gate(args: &[OsString], env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    match gate::judge(args, env)? {
        Some((guard, verdict)) if refuses(&guard, &verdict, ui) => Ok(Status::Findings),
        Some(_) | None => exec("git", args, env),
    }
}

/// Logs and tells `verdict`, and says whether it stops the command.
pub fn refuses(guard: &Guard, verdict: &Verdict, ui: &Ui) -> bool {
    guard.log(verdict);
    ui.message(report::refusal::text(verdict));
    verdict.level() == Level::Deny
}

/// Becomes the real `program`.
pub fn exec(program: &str, args: &[OsString], env: &Environment) -> Result<Status, CommandError> {
    let path = git::find_program(program, env).ok_or_else(|| CommandError::new(format!("{program} is not on PATH")))?;
    let mut command = Command::new(&path);
    command.args(args).envs(gate::path_beyond(env).filter(|_| program == "git").map(|beyond| ("PATH", beyond)));
    Err(CommandError::new(format!("cannot run {}: {}", path.display(), platform::exec(&mut command))))
}
