//! Times whole processes, interleaved, as a ratio to an empty Rust program. `docs/performance.md` has the method.
#![expect(clippy::print_stdout, reason = "the tables are the output")]

mod inputs;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/suite/support/sandbox.rs"]
mod sandbox;
mod timing;

use std::path::Path;

use serde_json::json;

use self::inputs::Size;
use self::sandbox::Sandbox;
use self::timing::{Job, Timer};

const COMMIT_AND_PUSH: &str = "git commit -m 'Add caching' && git push";
const TEN_COMMANDS: &str = "cd src && ls -la | grep py | wc -l; cat ../README.md > /tmp/out.txt; git status && git add -A && \
    git commit -m 'Add caching' && git push -u origin HEAD; echo done";

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let is_wanted = |table: &str| wanted.is_empty() || wanted.iter().any(|name| name == table);
    let base = Sandbox::with_repositories();
    assert_eq!(base.run(".", &["install", "--yes"]).status, Some(0));
    let timer = Timer::new(&base);
    if is_wanted("guard") {
        guard_table(&base, &timer);
    }
    if is_wanted("commands") {
        command_table(&base, &timer);
    }
}

fn guard_table(base: &Sandbox, timer: &Timer) {
    let rippy = std::env::var_os("RIPPY");
    let [user_only, untagged, tagged] = std::array::from_fn(|_| base.fork());
    user_only.sh("project", "git rm -q .gitflow-hooks.toml; git commit -qm 'No policy'");
    untagged.write("project/CLAUDE.md", inputs::claude_md(10_000, 0));
    tagged.write("project/CLAUDE.md", inputs::claude_md(10_000, 20));
    let shell = |command: &str| ("Bash", json!({ "command": command }));
    let file = "{root}/project/src/app.py";
    let edit = ("Edit", json!({"file_path": file, "old_string": "print(1)", "new_string": "print(0)"}));
    let heredoc =
        format!("cat > notes.md <<'EOF'\n{}EOF", "A line of notes, with $text and (more) in it.\n".repeat(2_200));
    let rows = [
        ("Read", base, "project", ("Read", json!({ "file_path": file }))),
        ("Edit", base, "project", edit.clone()),
        ("`ls -la`", base, "project", shell("ls -la")),
        ("Commit and push, passed", base, "project", shell(COMMIT_AND_PUSH)),
        ("Commit and push, denied", base, "other", shell(COMMIT_AND_PUSH)),
        ("Commit and push, user policy only", &user_only, "project", shell(COMMIT_AND_PUSH)),
        ("A ten-command line", base, "project", shell(TEN_COMMANDS)),
        ("A 100 KB heredoc", base, "project", shell(&heredoc)),
        ("Edit, 10 KB CLAUDE.md with no tag", &untagged, "project", edit.clone()),
        ("Edit, 10 KB CLAUDE.md with 20 rules", &tagged, "project", edit),
    ];
    println!("| Call | gitflow-hooks | Time | Peak memory | rippy |\n|---|---|---|---|---|");
    for (name, sandbox, cwd, (tool, input)) in rows {
        let payload = sandbox.payload(cwd, "PreToolUse", tool, &input).to_string();
        let ours = Job::new(sandbox, cwd, &["guard"], &payload);
        let peer = rippy
            .as_ref()
            .filter(|_| tool == "Bash")
            .map(|rippy| Job::of_program(sandbox, cwd, Path::new(rippy), &[], &payload));
        let medians = timer.compare(&[Some(&ours), peer.as_ref()].into_iter().flatten().collect::<Vec<_>>(), 1_000);
        let peer = medians.get(1).map_or(String::new(), |time| format!("{:.1}×", time.ratio));
        println!(
            "| {name} | {:.2}× | {:.2} ms | {} | {peer} |",
            medians[0].ratio,
            medians[0].millis,
            ours.peak_memory()
        );
    }
}

fn command_table(base: &Sandbox, timer: &Timer) {
    let sandboxes = [Size::Usual, Size::Tenth, Size::Large].map(|size| (size, inputs::sized(base, size)));
    println!("\n| Command | Usual | A tenth of large | Large | Peak memory, large |\n|---|---|---|---|---|");
    let rows = sandboxes.each_ref().map(|(size, sandbox)| command_jobs(sandbox, *size));
    for (at, (name, job)) in rows[2].iter().enumerate() {
        let [usual, tenth, large] =
            [(0, 100), (1, 15), (2, 5)].map(|(size, runs)| timer.compare(&[&rows[size][at].1], runs)[0]);
        println!(
            "| {name} | {:.1} ms ({:.1}×) | {:.1} ms | {:.1} ms | {} |",
            usual.millis,
            usual.ratio,
            tenth.millis,
            large.millis,
            job.peak_memory()
        );
    }
}

fn command_jobs(sandbox: &Sandbox, size: Size) -> Vec<(&'static str, Job<'_>)> {
    let run = |args: &[&str]| Job::new(sandbox, "project", args, "");
    let event = |event, tool, input| {
        Job::new(sandbox, "project", &["guard"], &sandbox.payload("project", event, tool, &input).to_string())
    };
    let bash = |command: &str| event("PreToolUse", "Bash", json!({ "command": command }));
    let content = "export const answer = compute(42);\n".repeat(size.of(143_000, 100));
    let git = |program: &Path, args: &[&str]| {
        Job::of_program(sandbox, "project", program, args, "").with("GITFLOW_HOOKS_GATE", sandbox.path("project/.git"))
    };
    sandbox.sh(".", "mkdir gate; ln -s \"$(command -v gitflow-hooks)\" gate/git");
    vec![
        (
            "`guard`: Write",
            event("PreToolUse", "Write", json!({"file_path": "{root}/project/src/big.ts", "content": content})),
        ),
        ("`guard`: commit and push", bash(COMMIT_AND_PUSH)),
        ("`guard`: `git push --all`", bash("git push --all")),
        ("`guard`: `git restore .`", bash("git restore .")),
        ("`guard`: `rm -rf files`", bash("rm -rf files")),
        ("`guard`: after a test run", event("PostToolUse", "Bash", json!({"command": "cargo test"}))),
        ("`install --dry-run`", run(&["install", "--dry-run", "--scope", "local"])),
        ("`check`", run(&["check"])),
        ("`scan`", run(&["scan"])),
        ("`banner`", run(&["banner"])),
        ("`explain`", run(&["explain", COMMIT_AND_PUSH])),
        ("`doctor`", run(&["doctor"])),
        ("`log`", run(&["log"])),
        ("`commit --check`", run(&["commit", "--check"])),
        ("`git status` alone", git(Path::new("git"), &["status"])),
        ("`git status` through the wrapper", run(&["git", "status"])),
        ("`git status` through the gate", git(&sandbox.path("gate/git"), &["status"])),
    ]
}
