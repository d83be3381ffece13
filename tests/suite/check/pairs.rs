//! Pairs of settings, each labelled as weakened or not. The labels are model-labelled.

use gitflow_hooks::audit::{self, Scope};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Pair {
    id: String,
    before: Value,
    after: Value,
    weakened: bool,
    why: String,
    scope: Option<Scope>,
    witness: Option<String>,
}

fn assert_labels(lines: &str) {
    let faults: Vec<String> = lines
        .lines()
        .filter_map(|line| {
            let pair: Pair = serde_json::from_str(line).unwrap();
            let scope = pair.scope.unwrap_or(Scope::Project);
            let found = audit::weakenings(&pair.before, &pair.after, scope);
            let shown = pair.witness.is_none() || found.iter().any(|weakening| weakening.witness == pair.witness);
            let steady = audit::weakenings(&pair.after, &pair.after, scope).is_empty();
            (found.is_empty() == pair.weakened || !shown || !steady)
                .then(|| format!("{} ({}): {found:?}", pair.id, pair.why))
        })
        .collect();
    assert!(!lines.is_empty() && faults.is_empty(), "{} wrong:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn everyday_changes_get_their_label() {
    assert_labels(include_str!("../../cases/weakening.jsonl"));
}

#[test]
fn each_behaviour_of_the_client_is_taken_into_account() {
    assert_labels(include_str!("../../cases/weakening-by-meaning.jsonl"));
}

fn conflicts(layers: &[(Scope, &Value)]) -> Vec<(usize, String)> {
    audit::conflicts(layers).into_iter().map(|conflict| (conflict.layer, conflict.weakening.message)).collect()
}

#[test]
fn the_strongest_scope_decides_whether_hooks_are_off() {
    let (off, on) = (json!({"disableAllHooks": true}), json!({"disableAllHooks": false}));
    let dropped = json!({"disableAllHooks": false, "model": 5});
    let found = vec![(0, "`disableAllHooks` turns every hook off".to_owned())];
    assert_eq!(conflicts(&[(Scope::User, &off), (Scope::Project, &on)]), []);
    assert_eq!(conflicts(&[(Scope::User, &off), (Scope::Project, &dropped)]), found);
}

#[test]
fn a_weaker_copy_in_a_stronger_scope_disarms_a_hook() {
    let hook = |handler: Value| json!({"hooks": {"PreToolUse": [{"hooks": [handler]}]}});
    let user = hook(json!({"type": "command", "command": "guard", "onFailure": "block"}));
    let disarms = |copy| !conflicts(&[(Scope::User, &user), (Scope::Project, &hook(copy))]).is_empty();
    assert!(disarms(json!({"type": "command", "command": "guard"})));
    assert!(disarms(json!({"type": "command", "command": "guard", "onFailure": "block", "async": true})));
    assert!(!disarms(json!({"type": "command", "command": "guard", "onFailure": "block"})));
    assert!(!disarms(json!({"type": "command", "command": "guard", "if": "Bash(git *)"})));
}

#[test]
fn patterns_too_intricate_to_compare_are_a_finding() {
    // Among 21 letters from a to t one must repeat, but only trying every set of them shows it.
    let before = json!({"permissions": {"deny": [format!("Read(/{})", "[a-t]".repeat(21))]}});
    let repeats: Vec<String> = ('a'..='t').map(|c| format!("Read(/*{c}*{c}*)")).collect();
    let found = audit::weakenings(&before, &json!({"permissions": {"deny": repeats}}), Scope::Project);
    assert_eq!(found.len(), 1);
    assert!(found[0].message.contains("unproven") && found[0].witness.is_none(), "{found:?}");
}
