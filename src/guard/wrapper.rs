//! `gitflow-hooks git`, `gh` and `commit`: the exact arguments, judged just before they run.

use std::ffi::OsString;

use super::{Guard, GuardError, Verdict};
use crate::environment::Environment;
use crate::policy::{Level, Model, RuleId};
use crate::rules::{Finding, Reach, RuleName};
use crate::shell::Word;
use crate::trace::Door;

/// The model whose names `commit` asks for where the policy has none.
pub const FALLBACK_MODEL: Model = Model::DocsSingleBranch;

/// Judges `program args…`. An `ask` passes: the guard put it to the user when it saw this call.
pub fn judge(guard: &Guard, program: &str, args: &[OsString], door: Door) -> Result<Verdict, GuardError> {
    guard.program(&words(program, args), door, |finding| finding.level != Level::Ask)
}

/// Judges `git commit args…`, and says whether it had to fall back on [`FALLBACK_MODEL`].
pub fn judge_commit(guard: &Guard, env: &Environment, args: &[OsString]) -> Result<(Verdict, bool), GuardError> {
    let args: Vec<OsString> = ["commit".into()].into_iter().chain(args.iter().cloned()).collect();
    let governed = guard.jurisdiction().here()?;
    if governed.as_ref().is_some_and(|governed| governed.policy.model.is_some()) {
        return Ok((judge(guard, "git", &args, Door::Commit)?, false));
    }
    let is_flow = |finding: &Finding| matches!(finding.rule, RuleName::BuiltIn(rule) if rule.needs_model() || rule == RuleId::ProtectedCommit);
    let applies = |finding: &Finding| finding.level != Level::Ask && (governed.is_some() || is_flow(finding));
    let assuming = Guard::new(env, &guard.jurisdiction().cwd, Reach::Assuming(FALLBACK_MODEL));
    Ok((assuming.program(&words("git", &args), Door::Commit, applies)?, true))
}

/// `program args…` as words. Bytes that are not UTF-8 spell no option or protected name, so they may be blurred.
pub fn words(program: &str, args: &[OsString]) -> Vec<Word> {
    [program.into()].into_iter().chain(args.iter().map(|arg| arg.to_string_lossy().as_ref().into())).collect()
}
