//! Tables of rules, each with calls and the right answer. `tests/cases/README.md` has the formats.

use std::fs;
use std::path::Path;

use gitflow_hooks::environment::Environment;
use gitflow_hooks::guard::Guard;
use gitflow_hooks::policy::Level;
use gitflow_hooks::rules::Reach;
use gitflow_hooks::rules::custom::Ending;
use gitflow_hooks::rules::self_protect::PermissionMode;
use serde_json::{Value, json};

use crate::support::{Sandbox, cases};

#[test]
fn every_case_gets_its_label() {
    cases::for_each(include_str!("../../cases/claude-md.jsonl"), |case, sandbox| case.fault(&case.answer(sandbox)));
}

#[test]
fn every_wording_stops_its_calls_and_passes_its_near_misses() {
    let table = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/wordings.txt")).unwrap();
    let project = Project::new();
    let (mut count, mut faults) = (0, Vec::new());
    for row in table.lines().filter(|row| !row.is_empty() && !row.starts_with("// ")) {
        let mut cells = row.split(" ‖ ");
        let wording = cells.next().unwrap();
        project.write_rules(wording);
        for (label, calls) in cells.map(|cell| cell.split_once(' ').unwrap()) {
            for calls in calls.split(" · ") {
                count += 1;
                let level = project.answer(calls, &count.to_string());
                faults.extend((!is_right(label, level)).then(|| format!("{wording} ‖ {label} {calls} ‖ got {level}")));
            }
        }
    }
    assert!(count > 0 && faults.is_empty(), "{} of {count} wrong:\n{}", faults.len(), faults.join("\n"));
}

fn is_right(label: &str, level: Level) -> bool {
    match label {
        "stop" => level >= Level::Ask,
        "pass" => level == Level::Off,
        "deny" | "ask" | "warn" => level.to_string() == label,
        _ => panic!("unknown label {label}"),
    }
}

/// A repository on the branch `topic` that has no git rules, so that only what is written stops a call.
struct Project {
    sandbox: Sandbox,
    env: Environment,
}

impl Project {
    fn new() -> Self {
        let sandbox = Sandbox::with_repositories();
        let setup = "git branch develop; git switch -qc topic; git remote add origin ../origin.git";
        sandbox.sh("plain", setup);
        let env = Environment::new(sandbox.vars(), sandbox.path("plain"));
        Self { sandbox, env }
    }

    fn write_rules(&self, wording: &str) {
        let opening = if wording.contains("@enforced") { "" } else { "## Rules @enforced\n\n" };
        self.sandbox.write("plain/CLAUDE.md", format!("{opening}{}\n", wording.replace('⏎', "\n")));
    }

    /// The answer to the last of `calls`, in a session in which the others have succeeded.
    fn answer(&self, calls: &str, session: &str) -> Level {
        let root = self.sandbox.path("plain");
        let guard =
            || Guard::new(&self.env, &root, Reach::Managed).in_session(Some(session), PermissionMode::default());
        let calls: Vec<_> = calls.split(" → ").map(|call| tool_call(&call.replace('⏎', "\n"), &root)).collect();
        let ((tool, input), earlier) = calls.split_last().unwrap();
        for (tool, input) in earlier {
            guard().record(tool, input, Ending::Succeeded).unwrap();
        }
        let edited = input["file_path"].as_str().filter(|path| tool == "Edit" && !Path::new(path).exists());
        edited.inspect(|path| self.sandbox.write(path, "old\n"));
        let level = guard().tool(tool, input).unwrap().level();
        if let Some(path) = edited {
            fs::remove_file(path).unwrap();
            let _ = Path::new(path).ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        level
    }
}

/// `Write PATH TEXT`, `Edit PATH TEXT`, `Read PATH`, `Grep PATH`, another tool's name, or else a command.
fn tool_call(call: &str, root: &Path) -> (String, Value) {
    let (tool, rest) = call.split_once(' ').unwrap_or((call, ""));
    let (path, text) = rest.split_once(' ').unwrap_or((rest, "new"));
    let path = path.strip_prefix("~/").map_or_else(|| root.join(path), |rest| root.with_file_name("home").join(rest));
    let is_tool = rest.is_empty() && (tool.starts_with(char::is_uppercase) || tool.starts_with("mcp__"));
    let input = match tool {
        "Write" => json!({"file_path": path, "content": text}),
        "Edit" => json!({"file_path": path, "old_string": "old", "new_string": text}),
        "Read" => json!({"file_path": path}),
        "Grep" => json!({"pattern": "x", "path": path}),
        _ if is_tool => json!({}),
        _ => return ("Bash".to_owned(), json!({"command": call})),
    };
    (tool.to_owned(), input)
}
