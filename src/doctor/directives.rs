//! Whether the `@enforced` rules are understood, and stop what they should.

use std::io;
use std::path::Path;

use super::client::Reaction;
use super::diagnosis::Check;
use super::smoke::Trial;
use crate::directive::{NotUnderstood, Scan};
use crate::environment::Environment;
use crate::policy::Origin;
use crate::policy::custom::Placed;
use crate::rules::custom;
use crate::text::shortened;

const MOST_QUOTED: usize = 60;
/// Each call through the hook compiles every rule, so the rules after these are tried in this process alone.
const MOST_THROUGH_HOOK: usize = 20;
const SEE_SCAN: &str = "run `gitflow-hooks scan` for a wording that works";

/// What there is to say about the tagged rules in force in `folder`. They are tried through `trial`, if hooks work.
pub fn checks(env: &Environment, folder: &Path, trial: Option<&Trial>) -> io::Result<Vec<Check>> {
    let scan = match Scan::of(env, folder) {
        Ok(scan) => scan,
        Err(error) => return Ok(vec![Check::fault(error.to_string(), "correct that file")]),
    };
    let (own, of_section): (Vec<_>, Vec<_>) = scan.not_understood().into_iter().partition(|skip| skip.tagged_itself);
    let mut checks: Vec<Check> = own.iter().map(|skip| not_understood(&scan, skip)).collect();
    if !of_section.is_empty() {
        let message =
            format!("Passages under an @enforced tag that are skipped, whole or in part: {}", of_section.len());
        checks.push(Check::fault(message, SEE_SCAN).softened());
    }
    if let Some(trial) = trial {
        checks.extend(try_rules(&scan, trial)?);
    }
    Ok(checks)
}

fn not_understood(scan: &Scan, skip: &NotUnderstood) -> Check {
    Check::fault(format!("{} is not enforced: {}", named(scan, &skip.text, &skip.origin), skip.reason), SEE_SCAN)
}

/// Sends the guard, for each rule, a call that breaks it.
fn try_rules(scan: &Scan, trial: &Trial) -> io::Result<Vec<Check>> {
    let (mut held, mut checks) = (0, Vec::new());
    for (index, placed) in scan.rules().enumerate() {
        match try_rule(scan, &placed, trial, index < MOST_THROUGH_HOOK)? {
            Some(problem) => checks.push(problem),
            None => held += 1,
        }
    }
    if held > 0 && checks.is_empty() {
        checks.push(Check::good(format!("Each @enforced rule catches a call made up to break it ({held} tried)")));
    }
    Ok(checks)
}

fn try_rule(scan: &Scan, placed: &Placed, trial: &Trial, through_hook: bool) -> io::Result<Option<Check>> {
    let rule = named(scan, &placed.rule.message, &placed.origin);
    let Some(sample) = custom::sample(trial.env, &scan.folder, placed) else {
        let message = format!("{rule} was not tried: no call that breaks it could be made up");
        return Ok(Some(Check::fault(message, "see what it checks with `gitflow-hooks scan`").softened()));
    };
    if !through_hook {
        return Ok(None);
    }
    let problem = match trial.ask(&sample.tool, &sample.input)? {
        Reaction::Answered(level) if level >= placed.rule.level => return Ok(None),
        Reaction::Answered(_) => format!("the guard lets through a call that breaks {rule}"),
        Reaction::Blocked(why) | Reaction::Failed(why) => {
            format!("the guard fails on a call that breaks {rule}: {why}")
        }
    };
    Ok(Some(Check::fault(problem, trial.layer.reinstall())))
}

fn named(scan: &Scan, text: &str, origin: &Origin) -> String {
    format!("\"{}\" ({})", shortened(text, MOST_QUOTED), scan.place(origin))
}
