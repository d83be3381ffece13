//! What counts as having been done first, and for how long.

use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use serde_json::{Value, json};

use super::{with_rules, writing};
use crate::support::{Answer, Decision, Sandbox};

const RECORDS: &str = "home/.local/state/gitflow-hooks/sessions-v1";

struct Session(Sandbox);

impl Session {
    fn new() -> Self {
        Self(with_rules("- Run `make test` before committing @enforced\n"))
    }

    /// Reports a finished call, with `extra` over the usual payload.
    fn after(&self, event: &str, tool: &str, input: &Value, extra: &Value) {
        let mut payload = self.0.payload("plain", event, tool, input);
        json_patch::merge(&mut payload, extra);
        assert_eq!(self.0.guard("plain", payload).decision, Decision::Pass);
    }

    fn ran(&self, command: &str) {
        self.after("PostToolUse", "Bash", &json!({"command": command}), &json!({}));
    }

    fn wrote(&self, path: &str) {
        self.after("PostToolUse", "Write", &writing(path), &json!({}));
    }

    fn commit(&self) -> Answer {
        self.0.ask("plain", "git commit -m a")
    }

    #[track_caller]
    fn assert_refused(&self, cause: &str) {
        let answer = self.commit();
        assert!(answer.decision == Decision::Deny && answer.reason.contains(cause), "{answer:?}");
    }

    #[track_caller]
    fn assert_allowed(&self) {
        assert_eq!(self.commit().reason, "");
    }

    fn records(&self) -> Vec<fs::DirEntry> {
        fs::read_dir(self.0.path(RECORDS)).unwrap().map(Result::unwrap).collect()
    }
}

#[test]
fn a_run_holds_until_a_file_of_the_project_changes() {
    let session = Session::new();
    session.assert_refused("has not happened in this session");
    session.ran("make test > test.log 2>&1");
    session.wrote("notes.txt");
    session.ran("git add -A; cat README.md; chmod +x README.md; rm -rf target/tmp");
    session.assert_allowed();
    session.wrote("plain/a.py");
    session.assert_refused("Files have changed");
    session.ran("make test");
    session.ran("sed -i s/a/b/ README.md");
    session.assert_refused("Files have changed");
}

#[test]
fn a_failed_run_cancels_a_good_one() {
    let session = Session::new();
    session.ran("make test");
    session.after("PostToolUseFailure", "Bash", &json!({"command": "make test"}), &json!({}));
    session.assert_refused("failed the last time");
}

#[test]
fn a_run_whose_status_is_not_seen_does_not_count() {
    let session = Session::new();
    for command in ["make test | tail", "make test || true", "make test; echo done", "make test &", "! make test"] {
        session.ran(command);
        session.assert_refused("Run it bare");
    }
    session.after("PostToolUse", "Bash", &json!({"command": "make test", "run_in_background": true}), &json!({}));
    session.assert_refused("Run it bare");
    let moved_to_background = json!({"tool_response": {"backgroundTaskId": "b1"}});
    session.after("PostToolUse", "Bash", &json!({"command": "make test"}), &moved_to_background);
    session.assert_refused("Run it bare");
    session.ran("set -o pipefail; make test | tail");
    session.assert_allowed();
}

#[test]
fn naming_the_command_is_not_running_it() {
    let session = Session::new();
    session.0.ask("plain", "make test");
    for command in ["echo make test", "make test --help", "make build"] {
        session.ran(command);
    }
    session.assert_refused("has not happened");
}

#[test]
fn one_line_passes_only_if_the_commit_depends_on_the_run() {
    let session = Session::new();
    for (line, decision) in [
        ("make test && git add -A && git commit -m a", Decision::Pass),
        ("set -e; make test; git commit -m a", Decision::Pass),
        ("make test; git commit -m a", Decision::Deny),
        ("make test || git commit -m a", Decision::Deny),
        ("make test | tail && git commit -m a", Decision::Deny),
        ("make test && echo a > b.py && git commit -am a", Decision::Deny),
        ("git commit -m a && make test", Decision::Deny),
    ] {
        assert_eq!(session.0.ask("plain", line).decision, decision, "{line}");
    }
}

#[test]
fn a_subagent_counts_and_another_session_does_not() {
    let (session, run) = (Session::new(), json!({"command": "make test"}));
    session.after("PostToolUse", "Bash", &run, &json!({"session_id": "../../another"}));
    session.assert_refused("has not happened");
    session.after("PostToolUse", "Bash", &run, &json!({"agent_id": "a1", "agent_type": "general-purpose"}));
    session.assert_allowed();
}

#[test]
fn the_record_is_private_holds_no_text_and_expires() {
    let session = Session::new();
    session.ran("TOKEN=secret make test");
    let [record] = session.records().try_into().unwrap();
    let mode = |metadata: fs::Metadata| metadata.permissions().mode() & 0o777;
    assert_eq!(mode(session.0.path(RECORDS).metadata().unwrap()), 0o700);
    assert_eq!((mode(record.metadata().unwrap()), record.metadata().unwrap().len()), (0o600, 0));

    let file = fs::File::options().append(true).open(record.path()).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_hours(25)).unwrap();
    session.assert_refused("has not happened");
    session.after("PostToolUse", "Bash", &json!({"command": "make test"}), &json!({"session_id": "later"}));
    assert!(!record.path().exists());
}

#[test]
fn parallel_calls_lose_no_record() {
    let checks = ["a", "b", "c", "d", "e", "f"].map(|name| format!("make {name}"));
    let session = Session(with_rules(&format!("Run `{}` before committing @enforced", checks.join("` and `"))));
    thread::scope(|scope| {
        for check in checks.iter().chain(&checks) {
            scope.spawn(|| session.ran(check));
        }
    });
    assert_eq!(session.records().len(), checks.len());
    session.assert_allowed();
}
