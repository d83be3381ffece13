//! Past a limit the call is refused; below it nothing is skipped.

use serde_json::json;

use crate::support::{Answer, Decision, Sandbox};

/// The guard's answer with 512 MB of address space, where the system can cap it.
fn capped(sandbox: &Sandbox, cwd: &str, command: &str) -> Answer {
    let payload = sandbox.payload(cwd, "PreToolUse", "Bash", &json!({ "command": command }));
    let script = "ulimit -v 524288 2>/dev/null; exec gitflow-hooks guard";
    sandbox.feed(sandbox.command(cwd, "sh").args(["-c", script]), payload.to_string()).answer()
}

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}git push -f{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("project", "for n in $(seq 40); do echo \"[alias] a$n = a$((n + 1))\"; done >> .git/config");
    let branches = (0..300).map(|n| format!("{n}) git switch -c feature/{n};;")).collect::<Vec<_>>().concat();
    for (command, limit) in [
        (" ".repeat(33 << 20), "bytes in a hook payload"),
        (" ".repeat(9 << 20), "bytes in a shell command"),
        (format!("a=xxxxxxxx;{}", "a=$a$a;".repeat(40)), "bytes in a shell command"),
        (nested("echo $(", ")", 5000), "levels of nested shell"),
        (nested("( ", " )", 5000), "levels of nested shell"),
        (nested("{ ", "; }", 5000), "levels of nested shell"),
        (nested("if true; then ", "; fi", 5000), "levels of nested shell"),
        (nested("echo ${a:-", "}", 5000), "levels of nested shell"),
        (nested("eval ", "", 500), "levels of nested shell"),
        (nested("env ", "", 500), "levels of nested shell"),
        ("git -c 'alias.again=!git again' again".to_owned(), "levels of nested shell"),
        (format!("echo {}", "{a,b,c,d,e,f,g,h,i,j}".repeat(5).repeat(2)), "past the limit"),
        (format!("a=(x x);{}", "a=(\"${a[@]}\" \"${a[@]}\");".repeat(40)), "words from one expansion"),
        ("git a1".to_owned(), "git aliases in a chain"),
        (format!("case $x in {branches} esac; git commit"), "possible states"),
        (format!("{}:{}", "for a in {1..200}; do ".repeat(4), "; done".repeat(4)), "commands traced"),
    ] {
        let answer = capped(&sandbox, "project", &command);
        assert!(answer.decision == Decision::Refuse && answer.reason.contains(limit), "{command:.60}: {answer:?}");
        assert_eq!(capped(&sandbox, "plain", &command).decision, Decision::Pass, "{command:.60}");
    }
}

#[test]
fn nothing_is_skipped_below_the_limits() {
    let sandbox = Sandbox::with_repositories();
    let repeated = |line: &dyn Fn(usize) -> String| (0..200).map(line).collect::<Vec<_>>().join("\n");
    for before in [
        format!("cat > notes <<'EOF'\n{}EOF", "a line of $text (and more)\n".repeat(40_000)),
        format!("cat > notes <<EOF\n{}EOF", "a line of $text and $(date)\n".repeat(2_000)),
        format!("echo '{}'", "x".repeat(1 << 20)),
        format!("{}true", "true && ".repeat(5_000)),
        format!("{}cat", "cat | ".repeat(2_000)),
        format!("echo {}", "word ".repeat(50_000)),
        repeated(&|n| format!("git add file{n} && git commit -m {n} && git tag t{n}")),
        repeated(&|n| format!("mkdir -p d{n} && cd d{n} && make && cd ..")),
        repeated(&|n| format!("test -f x && v{n}=1")),
    ] {
        let answer = capped(&sandbox, "project", &format!("{before}\ngit push -f"));
        assert!(answer.decision == Decision::Deny && answer.reason.contains("force-push"), "{before:.60}: {answer:?}");
    }
    for command in [nested("echo $(", ")", 20), nested("( ", " )", 20), nested("eval ", "", 20)] {
        assert_eq!(capped(&sandbox, "project", &command).decision, Decision::Deny, "{command}");
    }
}
