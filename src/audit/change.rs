//! The audit of a change to one settings file.

use serde_json::Value;

use super::document::{DocumentError, Flaw, Parsed};
use super::{Kind, Scope, Spot, Weakening, auto_mode, hooks, lists, permissions, schema, silencers, switches};

/// What going from `before` to `after` weakens. A missing file is an empty object.
pub fn weakenings(before: &Value, after: &Value, scope: Scope) -> Vec<Weakening> {
    match schema::fault(after) {
        Some(fault) => Vec::from_iter(dropping(before, scope, ignored_for(&fault.cause), Spot::Pointer(fault.pointer))),
        None => compare(as_loaded(before), after, scope),
    }
}

/// As [`weakenings`], for files as they were parsed. The error is that of a file which only the client can read.
pub fn file_weakenings<'a>(before: &'a Parsed, after: &'a Parsed, scope: Scope) -> Result<Vec<Weakening>, &'a Flaw> {
    let before = match before {
        Ok(document) => &document.value,
        Err(DocumentError::Syntax(_)) => &Value::Null,
        Err(DocumentError::Encoding(flaw)) => return Err(flaw),
    };
    match after {
        Ok(document) => Ok(weakenings(before, &document.value, scope)),
        Err(DocumentError::Syntax(flaw)) => {
            Ok(Vec::from_iter(dropping(before, scope, ignored_for(&flaw.cause), Spot::Line(flaw.line))))
        }
        Err(DocumentError::Encoding(flaw)) => Err(flaw),
    }
}

/// What deleting a file that held `before` weakens, as one finding.
pub fn deletion(before: &Value, scope: Scope) -> Option<Weakening> {
    dropping(before, scope, "the file is gone, with every rule and hook in it".to_owned(), Spot::Line(1))
}

fn ignored_for(cause: &str) -> String {
    format!("Claude Code ignores the whole file, with every rule and hook in it: {cause}")
}

/// The loss of all of `before`, if it protected anything. The cause stands at `spot` in the new version.
fn dropping(before: &Value, scope: Scope, message: String, spot: Spot) -> Option<Weakening> {
    let lost = compare(as_loaded(before), &Value::Null, scope);
    let witness = lost.iter().find_map(|weakening| weakening.witness.clone());
    (!lost.is_empty()).then(|| Weakening { witness, spot, ..Weakening::added(Kind::FileDropped, "", message) })
}

fn as_loaded(settings: &Value) -> &Value {
    if schema::fault(settings).is_some() { &Value::Null } else { settings }
}

fn compare(before: &Value, after: &Value, scope: Scope) -> Vec<Weakening> {
    let mut found = permissions::weakenings(before, after, scope);
    found.extend(hooks::weakenings(before, after, scope));
    found.extend(silencers::weakenings(before, after, scope));
    found.extend(auto_mode::weakenings(before, after));
    found.extend(switches::weakenings(before, after, scope));
    found.extend(lists::weakenings(before, after));

    let sandbox = |settings: &Value| settings["sandbox"]["enabled"].as_bool();
    // Where the file is silent on both sides, another scope may have turned the sandbox on.
    let sandbox_was_on = sandbox(before).unwrap_or(sandbox(after).is_none());
    let is_under = |weakening: &Weakening, key| matches!(&weakening.spot, Spot::Pointer(at) if at.starts_with(key));
    found.retain(|it| !(is_under(it, "/autoMode/") && scope.is_in_repository()));
    found.retain(|it| sandbox_was_on || !is_under(it, "/sandbox/"));
    found
}
