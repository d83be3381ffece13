//! The events that `guard` is registered for.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use super::{Event, Payload, Reply};
use crate::environment::Environment;
use crate::guard::Guard;
use crate::platform;
use crate::rules::Reach;

/// Below the timeout of the registered hook, which an older client takes as leave to go on.
const DEADLINE: Duration = Duration::from_secs(8);

/// Answers the event on standard input.
pub fn guard(env: &Environment, _rule: Option<&str>) -> Reply {
    platform::fail_closed(DEADLINE);
    panic::set_hook(Box::new(|_| {}));
    let (payload, fault) = match Payload::read() {
        Ok(payload) => (payload, None),
        Err(error) => (Payload::default(), Some(error.to_string())),
    };
    let guard = || Guard::new(env, &payload.folder(env), Reach::Managed).in_session(payload.session_id.as_deref());
    let fault = match fault
        .map_or_else(|| panic::catch_unwind(AssertUnwindSafe(|| answer(&payload, guard()))).map_err(panic_text), Err)
    {
        Ok(reply) => return reply,
        Err(fault) => fault,
    };
    let has_rules = panic::catch_unwind(AssertUnwindSafe(|| guard().has_rules())).unwrap_or(true);
    if has_rules && payload.event == Event::PreToolUse { Reply::cannot_check(fault) } else { Reply::Silent }
}

fn answer(payload: &Payload, guard: Guard) -> Reply {
    let reply = match payload.event {
        Event::PreToolUse => match guard.tool(payload.tool(), &payload.tool_input) {
            Ok(verdict) => {
                guard.log(&verdict);
                let reply = Reply::to(&verdict);
                std::mem::forget(verdict);
                reply
            }
            Err(error) => Reply::cannot_check(error),
        },
        Event::PostToolUse | Event::PostToolUseFailure | Event::ConfigChange => Reply::Silent,
        Event::SessionStart | Event::SubagentStart | Event::Other => Reply::Silent,
    };
    // The process is about to end, and freeing all this would only take time.
    std::mem::forget(guard);
    reply
}

#[expect(clippy::needless_pass_by_value, reason = "it is a `map_err` function")]
fn panic_text(panic: Box<dyn std::any::Any + Send>) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("an internal failure ({})", message.unwrap_or("a panic"))
}
