//! `gitflow-hooks banner`.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::support::{Sandbox, snapshot};

fn event(sandbox: &Sandbox, folder: &str, name: &str, session: &str) -> String {
    let payload =
        json!({"hook_event_name": name, "session_id": session, "source": "startup", "cwd": sandbox.path(folder)});
    sandbox.feed(sandbox.program(folder).arg("banner").env("NO_COLOR", "1"), payload.to_string()).stdout
}

#[test]
fn each_standing_has_its_banner_and_next_step() {
    let base = Sandbox::with_repositories();
    let states = [
        ("ready", ":"),
        ("ahead", "git commit -q --allow-empty -m x"),
        ("protected", "git switch -q main"),
        ("protected and behind", "git switch -q develop; git reset -q --hard main"),
        ("badly named", "git switch -qc fix/typo"),
        ("detached", "git switch -q --detach"),
        ("rebasing", "git rebase -q -x false HEAD~1 2>/dev/null || true"),
        ("wrong worktree", "mkdir .worktrees"),
        ("lowered", "printf '[rules]\\nforce-push = \"warn\"\\nskip-hooks = \"off\"' > .gitflow-hooks.toml"),
        ("wrappers", "mv .gitflow-hooks.toml vergil.toml"),
        (
            "tagged rules",
            "printf '## Rules @enforced\\n- Never modify .env files\\n\\n# More\\n- Write elegant code @enforced\\n' > CLAUDE.md",
        ),
        ("broken", "echo '[oops]' > .gitflow-hooks.toml"),
    ];
    let shown = states.map(|(name, setup)| {
        let sandbox = base.fork();
        sandbox.sh("project", setup);
        let reply: Value = serde_json::from_str(&event(&sandbox, "project", "SessionStart", "s")).unwrap();
        let (boxed, context) = (
            reply["systemMessage"].as_str().unwrap(),
            reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap(),
        );
        format!("# {name}{boxed}\n{context}\n{}", sandbox.run("project", &["banner", "--line"]).stdout)
    });
    snapshot!("banner", shown.join("\n"));
}

#[test]
fn the_box_is_aligned_at_any_width_and_the_context_stays_short() {
    let sandbox = Sandbox::with_repositories();
    let folder = "プロジェクト-🚀-".repeat(4);
    std::fs::rename(sandbox.path("project"), sandbox.path(&folder)).unwrap();
    let protected: Vec<String> = (0..90).map(|n| format!("'環境/{n}'")).collect();
    sandbox.write(
        &format!("{folder}/.gitflow-hooks.toml"),
        format!("[project]\nbranching-model = 'gitflow'\nprotected = [{}]", protected.join(",")),
    );
    sandbox.sh(&folder, &format!("git switch -qc 機能/{}", "長い名前e\u{301}".repeat(12)));
    for columns in [30, 41, 80, 200] {
        let shown = sandbox.feed(sandbox.program(&folder).arg("banner").env("COLUMNS", columns.to_string()), "").stdout;
        let widths: Vec<usize> = shown.lines().map(UnicodeWidthStr::width).collect();
        assert!(widths.len() > 5 && widths.iter().all(|width| *width == widths[0] && *width <= columns), "{shown}");
    }
    let reply: Value = serde_json::from_str(&event(&sandbox, &folder, "SessionStart", "s")).unwrap();
    assert!(reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap().chars().count() < 600);
}

#[test]
fn it_is_silent_where_nothing_is_managed_and_shows_once_for_two_scopes() {
    let sandbox = Sandbox::with_repositories();
    assert_eq!(event(&sandbox, "plain", "SessionStart", "s"), "");
    assert_eq!(sandbox.run("plain", &["banner"]).to_string(), "status: 0\n--- stdout\n--- stderr\n");
    let shown = std::thread::scope(|scope| {
        [(); 2]
            .map(|()| scope.spawn(|| event(&sandbox, "project", "SessionStart", "s")))
            .map(|hook| hook.join().unwrap())
    });
    assert_eq!(shown.iter().filter(|reply| reply.is_empty()).count(), 1);
    assert_ne!(event(&sandbox, "project", "SessionStart", "another"), "");
}

#[test]
fn a_subagent_gets_the_context_and_no_box() {
    let reply: Value =
        serde_json::from_str(&event(&Sandbox::with_repositories(), "project", "SubagentStart", "s")).unwrap();
    assert_eq!(
        (&reply["hookSpecificOutput"]["hookEventName"], &reply["systemMessage"]),
        (&json!("SubagentStart"), &Value::Null)
    );
}

#[test]
fn colour_follows_the_option_and_no_color() {
    let sandbox = Sandbox::with_repositories();
    let payload = json!({"hook_event_name": "SessionStart"}).to_string();
    assert!(sandbox.feed(sandbox.program("project").arg("banner"), payload).stdout.contains("\\u001b["));
    assert!(!event(&sandbox, "project", "SessionStart", "s").contains("\\u001b["));
    assert!(sandbox.run("project", &["banner", "--color", "always"]).stdout.contains('\u{1b}'));
}
