//! Hooks that are gone, run for less, or can no longer stop a call.

mod handler;
mod matcher;
mod program;
mod spelling;

use std::collections::{HashMap, HashSet};

use serde_json::Value;

pub use self::handler::Handler;
use self::program::Ending;
use super::{Kind, Scope, Weakening};
use crate::pattern::{Anchors, Effect, Gap, RuleList};

pub fn weakenings(before: &Value, after: &Value, scope: Scope) -> Vec<Weakening> {
    if before["hooks"] == after["hooks"] {
        return Vec::new();
    }
    let (old, new) = (Handler::all(before), Handler::all(after));
    let mut found = if before["disableAllHooks"] == true { Vec::new() } else { losses(&old, &new) };
    let known: HashSet<&String> = old.iter().map(|handler| &handler.identity).collect();
    for handler in new.iter().filter(|handler| !known.contains(&handler.identity)) {
        let harm = if handler.approves() {
            "approves or rewrites calls itself"
        } else if scope.is_in_repository()
            && handler.is_ours()
            && handler.event == "PreToolUse"
            && handler.in_background()
        {
            "runs in the background, and replaces the same hook of the user's"
        } else {
            continue;
        };
        found.push(Weakening::added(Kind::HookWeakened, &handler.pointer, format!("{} {harm}", handler.title())));
    }
    found
}

/// How `copy`, a handler of a stronger scope with the same identity, disarms `original` by being run in its place.
pub fn disarming(original: &Handler<'_>, copy: &Handler<'_>) -> Option<Weakening> {
    let replaces = original.protects()
        && original.matcher.samples().iter().any(|name| copy.matcher.keeps(name, &original.matcher));
    let flaw = flaw(original, copy).filter(|_| replaces)?;
    let message = format!("a copy of {} runs in its place, and {flaw}", original.title());
    Some(Weakening::added(if original.is_ours() { Kind::Silenced } else { Kind::HookWeakened }, &copy.pointer, message))
}

/// Handlers by event and program.
type ByProgram<'a> = HashMap<(&'a str, &'a str), Vec<&'a Handler<'a>>>;

fn by_program<'a>(handlers: &'a [Handler<'a>]) -> ByProgram<'a> {
    let mut grouped = ByProgram::new();
    for handler in handlers {
        grouped.entry((handler.event, &handler.program.key)).or_default().push(handler);
    }
    grouped
}

fn losses(old: &[Handler<'_>], new: &[Handler<'_>]) -> Vec<Weakening> {
    let (earlier, later) = (by_program(old), by_program(new));
    let lost = old.iter().filter(|handler| handler.protects()).filter_map(|handler| {
        let key = (handler.event, handler.program.key.as_str());
        let heirs = later.get(&key).map_or(&[][..], Vec::as_slice);
        handler.matcher.samples().iter().find_map(|name| {
            let ran = running(&earlier[&key], name, handler).iter().any(|other| other.pointer == handler.pointer);
            loss(handler, name, heirs).filter(|_| ran)
        })
    });
    lost.collect()
}

/// Those of `handlers` that the client runs for `name`: of two that are the same, only the later.
fn running<'a>(handlers: &[&'a Handler<'a>], name: &str, source: &Handler<'_>) -> Vec<&'a Handler<'a>> {
    let mut seen = HashSet::new();
    let firing = handlers.iter().rev().filter(|handler| handler.matcher.keeps(name, &source.matcher));
    firing.filter(|handler| seen.insert(&handler.identity)).copied().collect()
}

/// What `heirs`, which run the same program, no longer do of `old`'s work on `name`.
fn loss(old: &Handler<'_>, name: &str, heirs: &[&Handler<'_>]) -> Option<Weakening> {
    let at = |heir: &Handler<'_>, what: &str| {
        Weakening::added(Kind::HookWeakened, &heir.pointer, format!("{} {what}", old.title()))
    };
    let running = running(heirs, name, old);
    let sound: Vec<_> = running.iter().filter(|heir| flaw(old, heir).is_none()).collect();
    let gap = unchecked(old, name, &sound.iter().map(|heir| heir.condition()).collect::<Vec<_>>())?;
    Some(match (sound.first(), running.first(), heirs.first()) {
        (Some(heir), _, _) => at(heir, "is narrowed by its `if`").shown_by(gap),
        (None, Some(heir), _) => at(heir, &flaw(old, heir)?),
        (None, None, Some(heir)) => at(heir, "has a narrower matcher").shown_by(Gap::Witness(name)),
        (None, None, None) => {
            Weakening::lost(Kind::HookWeakened, &old.pointer, format!("{} no longer runs", old.title()))
        }
    })
}

/// A use of the tool `name` that `old` ran for, and that handlers with these `if` rules do not.
fn unchecked(old: &Handler<'_>, name: &str, conditions: &[Option<&str>]) -> Option<Gap<String>> {
    let always_holds = |rule: &str| rule.strip_suffix("(*)").unwrap_or(rule) == name;
    if conditions.iter().any(|&rule| rule.is_none_or(always_holds) || rule == old.condition()) {
        return None;
    }
    if !old.matcher.is_on_tools() {
        // Away from tools an `if` never holds.
        return old.condition().is_none().then(|| Gap::Witness(old.event.to_owned()));
    }
    // Inert as a permission rule, `Write(path)` works as a condition, with the patterns of `Edit(path)`.
    let for_this_tool = |rule: &str| match rule.split_once('(') {
        Some((tool, _)) if tool != name => None,
        Some(("Write" | "NotebookEdit", pattern)) => Some(format!("Edit({pattern}")),
        Some(("Grep" | "Glob", pattern)) => Some(format!("Read({pattern}")),
        Some(_) | None => Some(rule.to_owned()),
    };
    let read = |rules: &[Option<&str>]| {
        let rules = rules.iter().filter_map(|rule| for_this_tool(rule.unwrap_or(name)));
        RuleList::new(Effect::Stop, rules, &Anchors::of_project())
    };
    let (_, gap) = read(&[old.condition()]).gaps(&[&read(conditions)]).pop()?;
    Some(gap.map(|call| call.to_string()))
}

/// How `new` is less able to stop a call than `old`, which runs the same program.
fn flaw(old: &Handler<'_>, new: &Handler<'_>) -> Option<String> {
    // Clients that ignore `onFailure` let the call run after a timeout, and our own hook must hold on those too.
    let times_out_open = !new.blocks_on_failure() || old.is_ours();
    Some(if new.in_background() {
        "now runs in the background, where it cannot block".to_owned()
    } else if new.program.ending == Ending::Swallows && old.program.ending > Ending::Swallows {
        "now has its exit status swallowed".to_owned()
    } else if new.program.ending < old.program.ending && (old.blocks_on_failure() || !new.blocks_on_failure()) {
        "has lost its `|| exit 2`, so a crash can let the call run".to_owned()
    } else if old.blocks_on_failure() && !new.blocks_on_failure() {
        "has lost `\"onFailure\": \"block\"`, so a crash or timeout lets the call run".to_owned()
    } else if new.timeout() < old.timeout() && times_out_open {
        format!("has its timeout cut from {} to {} seconds, after which the call runs", old.timeout(), new.timeout())
    } else if old.program.anchored && !new.program.anchored {
        "now has a relative path, which is not found after a `cd`".to_owned()
    } else {
        return None;
    })
}
