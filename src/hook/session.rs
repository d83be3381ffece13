//! The start of a session or a subagent.

use super::{Event, Payload, Reply};
use crate::environment::Environment;
use crate::guard::gate;
use crate::overview::Overview;
use crate::report::banner;
use crate::state::once;

/// The width that fits beside the client's own margin in a usual terminal.
const WIDTH: usize = 72;
const MARGIN: usize = 8;

/// Sets up the gate, and tells the person and the model what is in force.
pub fn greet(payload: &Payload, env: &Environment) -> Reply {
    let Some(mut overview) = Overview::of(&payload.folder(env), env) else { return Reply::Silent };
    if let Some(repository) = overview.gated_repository().filter(|_| payload.event == Event::SessionStart)
        && let Err(error) = gate::set_up(env, &repository)
    {
        overview.problems.push(format!("the run-time gate is not set up: {error}"));
    }
    let context = banner::context(&overview);
    if payload.session_id.is_some()
        && !once::claim(env, (&payload.session_id, &payload.agent_id, payload.event, &payload.source, &context))
    {
        return Reply::Silent;
    }
    let mut json = Reply::context(payload.event, &context);
    if payload.event == Event::SessionStart {
        let width = env.columns().map_or(WIDTH, |columns| columns.saturating_sub(MARGIN).min(WIDTH));
        let boxed = banner::boxed(&overview, width);
        let shown =
            if env.var("NO_COLOR").is_some() { anstream::adapter::strip_str(&boxed).to_string() } else { boxed };
        json["systemMessage"] = format!("\n{shown}").into();
    }
    Reply::Inform(json)
}
