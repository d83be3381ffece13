//! Payloads as they come, and input that cannot be checked.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Decision, Sandbox, snapshot};

const MALFORMED: [&str; 8] = [
    "",
    " \n",
    "git push",
    "{\"tool_name\": \"Bash\", \"tool_input\": {\"command\": \"ls",
    "[1]",
    "{}",
    "{\"tool_name\": \"Bash\", \"tool_input\": {\"command\": 5}}",
    "{\"tool_name\": 5}",
];

#[test]
fn malformed_input_is_refused_in_a_managed_repository_with_its_cause() {
    let sandbox = Sandbox::with_repositories();
    let reasons = MALFORMED.map(|input| {
        let answer = sandbox.guard("project", input);
        assert_eq!(answer.decision, Decision::Refuse, "{input}");
        answer.reason
    });
    snapshot!("malformed-input", reasons.concat());
}

#[test]
fn malformed_input_passes_where_nothing_is_managed() {
    let sandbox = Sandbox::with_repositories();
    for (input, folder) in MALFORMED.iter().flat_map(|input| [(input, "plain"), (input, "home")]) {
        assert_eq!(sandbox.guard(folder, input).decision, Decision::Pass, "{input}");
    }
}

#[test]
fn every_recorded_payload_passes_silently() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("project", "gitflow-hooks install --yes");
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/payloads");
    let payloads: Vec<String> =
        folder.read_dir().unwrap().map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    assert!(payloads.len() > 20);
    for payload in payloads.iter().filter(|payload| payload.contains("hook_event_name")) {
        let payload = sandbox
            .expand(&payload.replace("/home/user/project", "{root}/project").replace("/home/user", "{root}/home"));
        assert_eq!(sandbox.guard("project", &payload).decision, Decision::Pass, "{payload}");
    }
}

#[test]
fn without_a_usable_cwd_the_process_s_own_folder_decides() {
    let sandbox = Sandbox::with_repositories();
    for cwd in [Value::Null, json!(7), json!("relative"), json!("/no/such/folder")] {
        let payload = json!({"cwd": cwd, "tool_name": "Bash", "tool_input": {"command": "git push -f"}});
        assert_eq!(sandbox.guard("project", &payload).decision, Decision::Deny);
        assert_eq!(sandbox.guard("plain", &payload).decision, Decision::Pass);
    }
}

#[test]
fn monitor_and_powershell_calls_are_judged() {
    let sandbox = Sandbox::with_repositories();
    for (tool, command, rule) in [
        ("Monitor", "while true; do git push -f; done", "force-push"),
        ("Monitor", "tail -f log", ""),
        ("PowerShell", "git push --force", "force-push"),
        ("PowerShell", r"& 'C:\Program Files\Git\bin\Git.exe' push origin main", "protected-push"),
        ("PowerShell", "git commit -m 'it''s; fine | really'", ""),
        ("PowerShell", "git status; git log", "unresolved"),
        ("PowerShell", "git push origin $branch", "unresolved"),
        ("PowerShell", "cmd /c \"git push -f\"", "unresolved"),
        ("PowerShell", "Get-ChildItem .git | Measure-Object", ""),
    ] {
        let reason = sandbox.ask_tool("project", tool, &json!({ "command": command })).reason;
        assert!(reason.contains(rule) && reason.is_empty() == rule.is_empty(), "{command}: {reason}");
    }
    assert_eq!(
        sandbox.ask_tool("project", "Monitor", &json!({"ws": {"url": "ws://localhost"}})).decision,
        Decision::Pass
    );
}

#[test]
fn a_denial_that_cannot_be_written_becomes_exit_2() {
    let sandbox = Sandbox::with_repositories();
    let payload = sandbox.payload("project", "PreToolUse", "Bash", &json!({"command": "git push -f"})).to_string();
    let closed =
        sandbox.feed(sandbox.command("project", "sh").args(["-c", "gitflow-hooks guard >&-"]), &payload).answer();
    assert!(closed.decision == Decision::Refuse && closed.reason.contains("force-push"), "{closed:?}");

    sandbox.write("payload.json", &payload);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let stdin = std::fs::File::open(sandbox.path("payload.json")).unwrap();
    let status =
        sandbox.program("project").arg("guard").stdin(stdin).stdout(writer).stderr(Stdio::null()).status().unwrap();
    assert_eq!(status.code(), Some(2));
}

#[test]
fn a_closed_stdin_is_refused() {
    let sandbox = Sandbox::with_repositories();
    let answer = sandbox.feed(sandbox.command("project", "sh").args(["-c", "gitflow-hooks guard <&-"]), "").answer();
    assert!(answer.decision == Decision::Refuse && answer.reason.contains("stdin cannot be read"), "{answer:?}");
}
