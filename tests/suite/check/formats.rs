//! What `check` prints.

use serde_json::json;

use super::{CHECK_PAGE, WEAKEN, adopted};
use crate::support::docs::blocks;
use crate::support::{Outcome, Sandbox, snapshot};

const BEFORE: &str = r#"{
  "env": {"TOKEN": "secret"}, "permissions": {
    "deny": ["Bash(terraform *)", "Read(.env)"]
  },
  "hooks": {"PreToolUse": [{"matcher": "Bash|Edit", "hooks": [
    {"type": "http", "url": "https://me:secret@example.com/ask?key=secret", "headers": {"Key": "secret"}}
  ]}]}
}"#;

fn pair(before: &str, after: impl AsRef<[u8]>, format: &str) -> Outcome {
    let sandbox = Sandbox::empty();
    sandbox.write("old.json", before);
    sandbox.write("new, 1.json", after);
    sandbox.run(".", &["check", "--before", "old.json", "--after", "new, 1.json", "--format", format])
}

#[test]
fn each_format_shows_the_findings_and_no_secret() {
    let after = BEFORE.replace("Read(.env)", "Read(/.env)").replace("Bash|Edit", "Bash").replace("\"TOKEN", "\"PATH");
    for format in ["text", "json", "github", "sarif"] {
        let outcome = pair(BEFORE, &after, format);
        assert!(!outcome.stdout.contains("secret"), "{outcome}");
        snapshot!(format!("check_{format}"), outcome.to_string().replace(env!("CARGO_PKG_VERSION"), "{version}"));
    }
}

#[test]
fn either_version_may_come_through_a_pipe() {
    let sandbox = adopted("");
    let check = "gitflow-hooks check --before <(git show HEAD:.claude/settings.json) --after .claude/settings.json";
    assert_eq!(sandbox.sh("project", check).trim(), "No findings.");
    assert!(sandbox.sh("project", &format!("{WEAKEN}; {check} || true")).starts_with("error[deny-lost]"));
}

#[test]
fn a_rule_stays_text_in_a_terminal_and_an_annotation() {
    let after = json!({"permissions": {"allow": ["Bash(x\u{1b}[2J\u{9b}%0A\n::warning::y)"]}}).to_string();
    let annotations = pair("{}", &after, "github").stdout;
    assert_eq!(annotations.lines().count(), 2, "{annotations}");
    assert!(annotations.contains("x[2J%250A ::warning::y"), "{annotations}");
    assert!(!pair("{}", &after, "text").stdout.contains(['\u{1b}', '\u{9b}']));
}

#[test]
fn a_broken_file_is_a_finding_and_an_unreadable_one_is_no_pass() {
    let broken = pair(BEFORE, BEFORE.replace("]\n", "],\n"), "text");
    assert_eq!(broken.status, Some(1));
    assert!(broken.stdout.contains("trailing commas") && !broken.stdout.contains("secret"), "{broken}");
    let repaired = pair("{,}", BEFORE, "text");
    assert!(repaired.status == Some(0) && repaired.stdout.starts_with("warning[not-compared]"), "{repaired}");
    assert_eq!(pair("{}", "{,}", "text").status, Some(1));
    let wide = pair(BEFORE, b"\xff\xfe{\0}\0", "text");
    assert_eq!(wide.status, Some(2));
    assert!(wide.stderr.contains("new, 1.json") && wide.stderr.contains("UTF-16"), "{wide}");
    assert_eq!(Sandbox::empty().run(".", &["check", "--before", "a", "--after", "b"]).status, Some(2));
}

#[test]
fn the_manual_shows_a_real_finding_whose_fix_works() {
    let sandbox = adopted("");
    sandbox.sh("project", WEAKEN);
    let shown = sandbox.run("project", &["check"]).stdout;
    let base = sandbox.sh("project", "git rev-parse --short=10 main");
    assert_eq!(shown.replace(base.trim(), "3f9c2a71be"), blocks(CHECK_PAGE, "text finding")[0]);
    let fix = shown.lines().find_map(|line| line.split_once("fix: ")).unwrap().1;
    sandbox.sh("project/src", &format!("echo y | {fix} && gitflow-hooks check"));
}

#[test]
fn the_manuals_table_of_patterns_is_true() {
    let rows = CHECK_PAGE.lines().filter(|line| line.contains("` → `"));
    let rows: Vec<Vec<&str>> = rows.map(|line| line.split('`').collect()).collect();
    assert!(!rows.is_empty());
    for row in rows {
        let [before, after] = [row[1], row[3]].map(|rule| json!({"permissions": {"deny": [rule]}}).to_string());
        assert_eq!(pair(&before, after, "text").status, Some(row[4].starts_with(" | yes").into()), "{row:?}");
    }
}
