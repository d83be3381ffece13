//! `gitflow-hooks log`.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::support::{Sandbox, snapshot};

const FILE: &str = "home/.local/state/gitflow-hooks/log.jsonl";

#[test]
fn each_stop_is_logged_with_its_command_alone_and_no_secret() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("project/.gitflow-hooks.toml", "[rules]\nforce-push = 'warn'");
    for command in [
        "git status",
        "echo hunter2 > notes; git push -f",
        "GH_TOKEN=hunter2 git push https://me:hunter2@example.com/r.git HEAD:main",
        "git stash drop",
        "git -C ../other commit -m \"$(cat <<EOF\nhunter2\nEOF\n)\"",
        "git commit -n -F - <<< hunter2",
        "git commit -n -m \"$(echo hunter2)\"",
        "printf hunter2 > .gitflow-hooks.toml",
    ] {
        sandbox.ask("project", command);
    }
    assert!(!sandbox.read(FILE).contains("hunter2"));
    assert_eq!(sandbox.path(FILE).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let shown = |args: &[&str]| {
        let entries = sandbox.run("project", &[&["log", "--json"], args].concat()).stdout;
        let line = |line: &str| {
            ["outcome", "repository", "rule", "command"]
                .map(|key| serde_json::from_str::<Value>(line).unwrap()[key].to_string())
                .join(" ")
        };
        entries.lines().map(line).collect::<Vec<_>>()
    };
    snapshot!("log", shown(&[]).join("\n"));
    let counts = [&["--here"][..], &["--rule", "Skip_Hooks"], &["--outcome", "warn"], &["-n", "3"], &["--since", "1h"]]
        .map(|args| shown(args).len());
    assert_eq!(counts, [6, 2, 1, 3, 7]);
    assert_eq!(sandbox.run(".", &["log", "--rule", "raw-git"]).stderr, "No entry matches.\n");
}

#[test]
fn the_log_is_bounded_and_survives_a_line_cut_short() {
    let sandbox = Sandbox::with_repositories();
    sandbox.ask("project", "git push -f");
    let line = sandbox.read(FILE);
    for _ in 0..3 {
        sandbox.write(FILE, format!("{}{}", line.repeat(9_000), &line[..20]));
        sandbox.ask("project", "git reset --hard");
    }
    assert_eq!(sandbox.read(FILE).lines().count(), 1);
    assert_eq!(sandbox.run(".", &["log"]).stdout.lines().count(), 9_001);
}
