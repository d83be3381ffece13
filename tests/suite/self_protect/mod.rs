//! `self-protect`, and the reloading of settings in a running session.

mod reload;

use serde_json::Value;

use crate::support::cases;

#[test]
fn a_call_asks_only_when_it_weakens_the_guard() {
    let with_setup = |line: &str| {
        let mut case: Value = serde_json::from_str(line).unwrap();
        case["setup"] = format!("{}{}", include_str!("setup.sh"), case["setup"].as_str().unwrap_or_default()).into();
        case.to_string()
    };
    let lines: Vec<String> = include_str!("../../cases/self-protect.jsonl").lines().map(with_setup).collect();
    cases::for_each(&lines.join("\n"), |case, sandbox| case.fault(&case.answer(sandbox)));
}
