//! The events that `guard` is registered for.

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use super::{Event, Payload, Reply};
use crate::environment::{Environment, PROGRAM};
use crate::guard::Guard;
use crate::policy::custom::Placed;
use crate::rules::Reach;
use crate::rules::custom::Ending;
use crate::rules::self_protect::{self, Reload};
use crate::{platform, text};

/// Below the timeout of the registered hook, which an older client takes as leave to go on.
const DEADLINE: Duration = Duration::from_secs(8);

/// Answers the event on standard input, by every rule in force or else by the one `[[rule]]` table in `rule`.
pub fn guard(env: &Environment, rule: Option<&str>) -> Reply {
    platform::fail_closed(DEADLINE);
    panic::set_hook(Box::new(|_| {}));
    let (payload, fault) = match Payload::read() {
        Ok(payload) => (payload, None),
        Err(error) => (Payload::default(), Some(error.to_string())),
    };
    let refuse =
        |fault: String| if payload.event == Event::PreToolUse { Reply::cannot_check(fault) } else { Reply::Silent };
    let folder = payload.folder(env);
    let only = match rule.map(|table| Placed::from_script(table, env, &folder)).transpose() {
        Ok(only) => only,
        Err(error) => return refuse(error.to_string()),
    };
    let guard =
        || Guard::new(env, &folder, Reach::Managed).in_session(payload.session_id.as_deref()).by_only(only.clone());
    let answered = || panic::catch_unwind(AssertUnwindSafe(|| answer(&payload, guard(), env))).map_err(panic_text);
    fault.map_or_else(answered, Err).unwrap_or_else(|fault| {
        let has_rules = panic::catch_unwind(AssertUnwindSafe(|| guard().has_rules())).unwrap_or(true);
        if has_rules { refuse(fault) } else { Reply::Silent }
    })
}

fn answer(payload: &Payload, guard: Guard, env: &Environment) -> Reply {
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
        Event::PostToolUse | Event::PostToolUseFailure => {
            // The call has run. What is not recorded counts as not done, which is the strict side.
            drop(guard.record(payload.tool(), &payload.tool_input, ending(payload)));
            Reply::Silent
        }
        Event::ConfigChange => {
            let source = payload.source.as_deref().unwrap_or_default();
            match self_protect::config_change(source, payload.file_path.as_deref(), &guard.jurisdiction().cwd, env) {
                Reload::Load => Reply::Silent,
                Reload::Keep(reason) => Reply::Refuse(format!("{PROGRAM}: {}", text::printable(&reason))),
            }
        }
        Event::SessionStart | Event::SubagentStart | Event::Other => Reply::Silent,
    };
    // The process is about to end, and freeing all this would only take time.
    std::mem::forget(guard);
    reply
}

fn ending(payload: &Payload) -> Ending {
    if payload.event == Event::PostToolUseFailure {
        Ending::Failed
    } else if payload.is_background() {
        Ending::Background
    } else {
        Ending::Succeeded
    }
}

#[expect(clippy::needless_pass_by_value, reason = "it is a `map_err` function")]
fn panic_text(panic: Box<dyn std::any::Any + Send>) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("an internal failure ({})", message.unwrap_or("a panic"))
}
