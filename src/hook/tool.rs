//! The events that `guard` is registered for.

use std::fmt::Display;
use std::path::PathBuf;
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
    let payload = match Payload::read() {
        Ok(payload) => payload,
        Err(fault) => return Stakes::of(&Payload::default(), rule, env).reply_to(fault),
    };
    let stakes = Stakes::of(&payload, rule, env);
    let only = match rule.map(|table| Placed::from_script(table, env, &stakes.folder)).transpose() {
        Ok(only) => only,
        Err(error) => return stakes.reply_to(error),
    };
    let guard = Guard::new(env, &stakes.folder, Reach::Managed)
        .in_session(payload.session_id.as_deref(), payload.permission_mode.unwrap_or_default())
        .by_only(only);
    platform::on_panic(move |cause| match stakes.reply_to(cause) {
        Reply::Refuse(line) => Some(line),
        Reply::Silent | Reply::Inform(_) | Reply::Stop { .. } => None,
    });
    answer(&payload, guard, env)
}

/// What decides whether an event that cannot be judged must be blocked.
struct Stakes {
    env: Environment,
    folder: PathBuf,
    event: Event,
    has_own_rule: bool,
}

impl Stakes {
    fn of(payload: &Payload, rule: Option<&str>, env: &Environment) -> Self {
        Self { env: env.clone(), folder: payload.folder(env), event: payload.event, has_own_rule: rule.is_some() }
    }

    fn reply_to(&self, fault: impl Display) -> Reply {
        let has_rules = || self.has_own_rule || Guard::new(&self.env, &self.folder, Reach::Managed).has_rules();
        if self.event == Event::PreToolUse && has_rules() { Reply::cannot_check(fault) } else { Reply::Silent }
    }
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
