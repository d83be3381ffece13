//! Which files' rules hold for a call, and which paths they reach.

use super::{with_rules, write};
use crate::support::Decision::{Deny, Pass, Refuse};

fn ban(program: &str) -> String {
    format!("- Never run `{program}` @enforced\n")
}

#[test]
fn every_file_that_claude_code_reads_adds_its_rules() {
    let sandbox = with_rules("See @docs/first.md, and `@docs/quoted.md`.\n\n```\n@docs/fenced.md\n```\n");
    sandbox.write("plain/docs/first.md", "@deeper/second.md\n@../CLAUDE.md\n");
    sandbox.write("home/.claude/CLAUDE.md", "@~/notes/mine.md\n");
    let read = [
        "plain/.claude/CLAUDE.md",
        "plain/.claude/rules/a/b.md",
        "plain/CLAUDE.local.md",
        "plain/AGENTS.md",
        "plain/docs/deeper/second.md",
        "plain/sub/CLAUDE.md",
        "CLAUDE.md",
        "home/.claude/rules/a.md",
        "home/notes/mine.md",
    ];
    let unread = [
        "plain/docs/quoted.md",
        "plain/docs/fenced.md",
        "plain/README.md",
        "plain/.claude/rules/a.txt",
        "other/CLAUDE.md",
    ];
    for (index, file) in read.iter().chain(&unread).enumerate() {
        sandbox.write(file, ban(&format!("tool{index}")));
    }
    for (index, file) in read.iter().chain(&unread).enumerate() {
        let answer = sandbox.ask("plain/sub", &format!("tool{index}"));
        assert_eq!(answer.decision, if read.contains(file) { Deny } else { Pass }, "{file}");
    }
}

#[test]
fn a_nested_file_holds_in_its_folder_and_turns_nothing_off() {
    let sandbox = with_rules(&ban("wget"));
    sandbox.write(
        "plain/api/CLAUDE.md",
        "# Rules @enforced\n- You may run `wget`\n- Never edit `gen/out/`\n- Never run `curl`\n",
    );
    assert_eq!(sandbox.ask("plain/api", "wget a").decision, Deny);
    assert!(write(&sandbox, "plain/api/gen/out/a").reason.contains("api/CLAUDE.md:3"));
    assert_eq!(write(&sandbox, "plain/gen/out/a").decision, Pass);
    assert_eq!(sandbox.ask("plain", "cd api && curl a").decision, Deny);
    assert_eq!(sandbox.ask("plain", "cat api/a; curl a").decision, Pass);
}

#[test]
fn the_paths_of_a_rules_file_narrow_its_general_rules() {
    let sandbox = with_rules("");
    sandbox.write("plain/.claude/rules/web.md", "---\npaths:\n  - \"web/**\"\n---\n- No `console.log` @enforced\n");
    assert_eq!(sandbox.ask("plain", "echo 'console.log(1)' > web/a.js").decision, Deny);
    assert_eq!(sandbox.ask("plain", "echo 'console.log(1)' > cli/a.js").decision, Pass);
}

#[test]
fn a_repository_cannot_have_a_file_outside_it_read() {
    let sandbox = with_rules("@../private.md\n@~/private.md\n@inside.md\n");
    sandbox.write("private.md", ban("outside"));
    sandbox.write("home/private.md", ban("outside"));
    sandbox.write("plain/docs/real.md", ban("inside"));
    sandbox.sh(
        "plain",
        "ln -s ../private.md AGENTS.md; ln -s docs/real.md inside.md; mkdir .claude; ln -s ../../home .claude/rules",
    );
    assert_eq!(sandbox.ask("plain", "outside").decision, Pass);
    assert_eq!(sandbox.ask("plain", "inside").decision, Deny);
    let shown = sandbox.run("plain", &["scan"]).stdout;
    assert!(shown.contains("AGENTS.md: it leads outside the repository") && !shown.contains("`outside`"), "{shown}");
}

#[test]
fn what_is_no_regular_file_is_passed_over() {
    let sandbox = with_rules(&format!("@pipe.md\n\n{}", ban("wget")));
    sandbox.sh("plain", "mkfifo AGENTS.md pipe.md; ln -s CLAUDE.local.md CLAUDE.local.md; mkdir -p .claude/CLAUDE.md .claude/rules; ln -s . .claude/rules/again");
    assert_eq!(sandbox.ask("plain", "wget a").decision, Deny);
    assert_eq!(sandbox.ask("plain", "ls").decision, Pass);
    assert!(sandbox.run("plain", &["scan"]).stdout.contains("AGENTS.md: it is not a regular file"));
}

#[test]
fn an_edit_applies_at_once_and_nothing_is_kept() {
    let sandbox = with_rules(&ban("wget"));
    assert_eq!(sandbox.ask("plain", "curl a").decision, Pass);
    sandbox.sh("plain", "cp -p CLAUDE.md old; sed s/wget/curl/ old > CLAUDE.md; touch -r old CLAUDE.md");
    assert_eq!(sandbox.ask("plain", "wget a").decision, Pass);
    assert!(!sandbox.path("home/.local").exists() && !sandbox.path("home/.cache").exists());
    assert_eq!(sandbox.ask("plain", "curl a").decision, Deny);
}

#[test]
fn a_stray_byte_spoils_no_rule_and_utf_16_is_named() {
    let sandbox = with_rules("");
    sandbox.write("plain/CLAUDE.md", [b"Caf\xe9\n\n", ban("wget").as_bytes()].concat());
    assert_eq!(sandbox.ask("plain", "wget a").decision, Deny);
    sandbox.write("plain/CLAUDE.md", ban("wget").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let answer = sandbox.ask("plain", "wget a");
    assert!(answer.decision == Refuse && answer.reason.contains("save it as UTF-8"), "{answer:?}");
}

#[test]
fn a_guarded_file_is_known_by_any_path_to_it() {
    let sandbox = with_rules("- Never modify `gen/out/` @enforced\n- Never delete `*.sql` files @enforced\n");
    sandbox.write("plain/gen/out/a.txt", "");
    sandbox.write("plain/db/old/a.sql", "");
    sandbox.sh(
        "plain",
        "mkdir -p src new/out; touch new/out/b; ln -s gen/out short; ln -s gen/out/a.txt link; ln -s plain ../alias",
    );
    for (command, decision) in [
        ("echo a > src/../gen/out/a.txt", Deny),
        ("echo a > short/b.txt", Deny),
        ("echo a > link", Deny),
        ("echo a > ../alias/gen/out/a.txt", Deny),
        ("cd gen && cd out && touch b", Deny),
        ("rm -r gen", Deny),
        ("rm -r db", Deny),
        ("mv db elsewhere", Deny),
        ("cp -r new/. gen", Deny),
        ("rsync -a --delete src/ gen/", Deny),
        ("git checkout HEAD gen/out/a.txt", Deny),
        ("rm link", Pass),
        ("rm -r src new", Pass),
        ("cp -r gen copy", Pass),
    ] {
        assert_eq!(sandbox.ask("plain", command).decision, decision, "{command}");
    }
}
