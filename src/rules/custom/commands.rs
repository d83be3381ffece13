//! `bash-guard`: commands that may not run.

use super::scene::Scene;
use crate::policy::custom::{CommandPattern, Selection};

/// How many steps before a shell the command that feeds it can be, with wrappers and filters between them.
const REACH_OF_PIPE: usize = 6;

/// The pattern that `step` matches, unless it or a wrapper that starts it is an exception.
pub fn matching<'a>(
    scene: &'a Scene,
    patterns: &'a Selection<CommandPattern>,
    step: usize,
) -> Option<&'a CommandPattern> {
    let invocation = scene.invocation(step)?;
    let is_fed = |feeder: CommandPattern| {
        let mut earlier = (step.saturating_sub(REACH_OF_PIPE)..step).filter_map(|earlier| scene.invocation(earlier));
        invocation.runs_its_input() && earlier.any(|command| feeder.matches(command))
    };
    let pattern = patterns.matching(invocation).find(|pattern| pattern.feeder().is_none_or(is_fed))?;
    let mut wrappers = scene.same_command_before(step).filter_map(|earlier| scene.invocation(earlier));
    (!wrappers.any(|wrapper| patterns.excuses(wrapper))).then_some(pattern)
}
