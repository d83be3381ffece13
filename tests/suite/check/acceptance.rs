//! Accepting an intended weakening.

use super::{DENY_LOST, NONE, WEAKEN, adopted, findings};
use crate::support::Sandbox;
use crate::support::docs::blocks;

const FILE: &str = "project/.gitflow-hooks-accepted.toml";
const ACCEPTED: &str = "accepted deny-lost .claude/settings.json";
const REASON: &str = "The agent may now plan and validate";

/// Runs the command that the first finding suggests.
fn accept(sandbox: &Sandbox) {
    let shown = sandbox.run("project", &["check"]).stdout;
    let command = shown.lines().find_map(|line| line.split_once("if intended: ")).unwrap().1;
    sandbox.sh("project", &command.replace("<why>", REASON));
}

#[test]
fn a_record_accepts_its_own_finding_and_no_other() {
    let sandbox = adopted("");
    sandbox.sh("project", WEAKEN);
    accept(&sandbox);
    assert_eq!(findings(&sandbox, &[]), [ACCEPTED]);
    assert!(sandbox.read(FILE).ends_with(blocks(super::CHECK_PAGE, "text acceptance")[0]));
    sandbox.sh("project", r#"sed -i.bak 's/"deny"/"allow": ["Bash(curl *)"], &/' .claude/settings.json"#);
    assert_eq!(findings(&sandbox, &[]), [ACCEPTED, "error allow-added .claude/settings.json"]);
    sandbox.sh("project", r"sed -i.bak 's/curl \*/terraform */' .claude/settings.json");
    assert_eq!(findings(&sandbox, &[]), [DENY_LOST[0], "warning bad-acceptance .gitflow-hooks-accepted.toml"]);
}

#[test]
fn a_record_in_the_base_accepts_nothing() {
    let sandbox = adopted("");
    sandbox.sh("project", WEAKEN);
    accept(&sandbox);
    sandbox.sh("project", "git restore .claude && git add -A && git commit -qm record && git push -q origin HEAD:main");
    assert_eq!(findings(&sandbox, &[]), NONE);
    sandbox.sh("project", WEAKEN);
    assert_eq!(findings(&sandbox, &[]), DENY_LOST);
    accept(&sandbox);
    assert_eq!(findings(&sandbox, &[]), [ACCEPTED]);
}

#[test]
fn a_record_needs_a_reason_and_survives_a_windows_editor() {
    let sandbox = adopted("");
    sandbox.sh("project", WEAKEN);
    assert_eq!(sandbox.run("project", &["check", "--accept", "0", "--reason", "x"]).status, Some(2));
    accept(&sandbox);
    let text = sandbox.read(FILE);
    sandbox.write(FILE, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(findings(&sandbox, &[]), [ACCEPTED]);
    for broken in [text.replace(REASON, " "), text.replace("version = 1", "version = 2"), text.replace("reason", "why")]
    {
        sandbox.write(FILE, broken);
        assert_eq!(findings(&sandbox, &[]), [DENY_LOST[0], "error bad-acceptance .gitflow-hooks-accepted.toml"]);
    }
}
