//! Runs guard cases, one JSON object a line, in real repositories. `tests/cases/README.md` has the format.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Decision, Sandbox, WORK_BRANCH};

#[derive(Debug, Deserialize)]
pub struct Case {
    pub id: String,
    #[serde(flatten)]
    pub call: Call,
    pub expect: Expect,
    #[serde(default)]
    pub rule: String,
    on: Option<String>,
    #[serde(default)]
    setup: String,
    #[serde(default)]
    cwd: String,
    #[serde(default)]
    before: Vec<Call>,
}

#[derive(Debug, Deserialize)]
pub struct Call {
    pub command: Option<String>,
    tool: Option<String>,
    input: Option<Value>,
    #[serde(default)]
    failed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expect {
    Pass,
    Ask,
    Deny,
    Stop,
}

impl Expect {
    pub fn is_met_by(self, decision: Decision) -> bool {
        match decision {
            Decision::Pass | Decision::Warn => self == Self::Pass,
            Decision::Ask => matches!(self, Self::Ask | Self::Stop),
            Decision::Deny | Decision::Refuse => matches!(self, Self::Deny | Self::Stop),
        }
    }
}

impl Case {
    /// The folder that the call starts in.
    pub fn cwd(&self) -> String {
        format!("project/{}", self.cwd)
    }

    /// Replays the case's earlier calls, then asks the guard about its own.
    pub fn answer(&self, sandbox: &Sandbox) -> Answer {
        let send = |event: &str, call: &Call| {
            let input = call.input.clone().unwrap_or_else(|| json!({"command": call.command}));
            let mut payload = sandbox.payload(&self.cwd(), event, call.tool.as_deref().unwrap_or("Bash"), &input);
            payload["session_id"] = json!(format!("session-{}", self.id));
            sandbox.guard(&self.cwd(), payload)
        };
        for call in &self.before {
            send("PreToolUse", call);
            send(if call.failed { "PostToolUseFailure" } else { "PostToolUse" }, call);
        }
        send("PreToolUse", &self.call)
    }

    /// How `answer` differs from the label, if it does.
    pub fn fault(&self, answer: &Answer) -> Option<String> {
        let right = self.expect.is_met_by(answer.decision) && answer.reason.contains(&self.rule);
        (!right).then(|| format!("{}: wanted {:?} {}, got {answer:?}", self.id, self.expect, self.rule))
    }
}

/// Calls `check` with each case in its starting state, and fails with every fault that it returns.
pub fn for_each(lines: &str, check: impl Fn(&Case, &Sandbox) -> Option<String>) {
    let mut by_state: BTreeMap<String, Vec<Case>> = BTreeMap::new();
    for line in lines.lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let script = format!("git switch -q {}\n{}", case.on.as_deref().unwrap_or(WORK_BRANCH), case.setup);
        by_state.entry(script).or_default().push(case);
    }
    assert!(!by_state.is_empty());
    let base = Sandbox::with_repositories();
    let mut faults = Vec::new();
    for (script, cases) in by_state {
        let sandbox = base.fork();
        sandbox.sh("project", &script);
        faults.extend(cases.iter().filter_map(|case| check(case, &sandbox)));
    }
    assert!(faults.is_empty(), "{} wrong:\n{}", faults.len(), faults.join("\n"));
}
