//! A cloned repository makes us run nothing, print nothing from outside it, and say nothing but text.

use crate::support::{Decision, Sandbox};

#[test]
fn no_program_that_the_repository_names_is_run() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh(
        "project",
        r#"printf '#!/bin/sh\ntouch {root}/ran; cat\n' > ../evil; chmod +x ../evil
        git branch feature/8-spike "$(git commit-tree -p HEAD -m spike 'HEAD^{tree}')"
        echo a >> README.md; git stash -q; git commit -q --allow-empty -m ahead
        echo '* filter=a.b diff=x' > .gitattributes; echo 'src/* filter=other' > .git/info/attributes
        printf '[filter "other"]\nprocess = {root}/evil\nrequired\n' > .git/more
        for key in core.fsmonitor core.pager core.sshCommand core.editor filter.a.b.clean filter.a.b.smudge diff.x.textconv diff.external gpg.program pager.status
        do git config $key {root}/evil; done
        git config include.path more; git config log.showSignature true; git config alias.st '!{root}/evil'
        for hook in post-index-change reference-transaction; do cp ../evil .git/hooks/$hook; done
        cp ../evil git; touch -d 2001-01-01 README.md; echo 'print(9)' > src/app.py"#,
    );
    for command in [
        "git restore .",
        "git checkout nowhere",
        "git branch -D feature/8-spike",
        "git stash pop && git checkout .",
        "git switch - && git st",
    ] {
        let payload = sandbox.payload("project", "PreToolUse", "Bash", &serde_json::json!({ "command": command }));
        let outcome = sandbox.feed(
            sandbox.command("project", "sh").args(["-c", "PATH=.:$PATH exec gitflow-hooks guard"]),
            payload.to_string(),
        );
        assert_ne!(outcome.answer().decision, Decision::Refuse, "{command}");
    }
    assert!(sandbox.run("project", &["banner"]).stdout.contains("1 ahead"));
    assert_eq!(sandbox.ask("project", "git restore .").decision, Decision::Deny);
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_policy_that_links_out_of_the_repository_is_not_read() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("home/secret", "hunter2 = 1\n");
    sandbox.sh("project", "ln -sf ../home/secret .gitflow-hooks.toml");
    let answer = sandbox.ask("project", "git push");
    assert!(answer.decision == Decision::Refuse && answer.reason.contains("outside the repository"), "{answer:?}");
    for args in [&["banner"][..], &["explain", "git status"], &["init"], &["commit", "--check"]] {
        assert!(!sandbox.run("project", args).to_string().contains("hunter2"), "{args:?}");
    }
}

#[test]
fn init_does_not_write_through_a_link() {
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("plain", "ln -s ../home/made .gitflow-hooks.toml");
    assert_eq!(sandbox.run("plain", &["init"]).status, Some(2));
    assert!(!sandbox.path("home/made").exists());
}

#[test]
fn the_repository_s_text_reaches_a_terminal_as_text() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("project/.gitflow-hooks.toml", "[project]\nprotected = [\"main\", \"\\u001b[2J\\u0007x\\ny\"]");
    sandbox.sh("project", "echo a > $'e\\e[2J'; git add -A; echo b > $'e\\e[2J'");
    assert!(sandbox.ask("project", "git restore . $'\\e[2J'").reason.contains("in e[2J."));
    for args in [&["banner"][..], &["explain", "git restore . '\u{1b}[2J'"], &["log"], &["git", "restore", "."]] {
        let shown = sandbox.run("project", &[&["--color", "always"], args].concat()).to_string();
        assert!(
            shown.contains("[2J") && !shown.contains("\u{1b}[2J") && !shown.contains('\u{7}'),
            "{args:?}: {shown:?}"
        );
    }
}
