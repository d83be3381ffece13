//! `scan`, and what a refusal and `install` show of the rules.

use super::with_rules;
use crate::support::{Sandbox, snapshot};

const TAGGED: &str = "\
# Project

## Rules @enforced

- Never modify .env files
- Use pnpm instead of npm @enforced(warn)
- Don't push to `main` unless I ask
- Run `make test` before committing
- No `console.log` in `src/`
- Never use WebFetch
- Write clean code
- Never run `make seed` against production
- Always use `just`

## Other

- Never delete customer records @enforced
- Never run `git gc`
";
const UNTAGGED: &str = "\u{feff}# Rules\r\n\r\n- **Never** run `wget`.\r\n- Be brief\r\n\r\n| Path | Rule |\r\n|---|---|\r\n| `gen/` | Never edit |\r\n";

#[test]
fn the_table_lists_what_is_enforced_and_why_the_rest_is_not() {
    snapshot!("scan", with_rules(TAGGED).run("plain", &["scan"]));
}

#[test]
fn the_json_of_a_named_file() {
    let sandbox = with_rules(TAGGED);
    sandbox
        .write("plain/docs/a.md", "- Never run `wget` @enforced\n- Be brief @enforced(loudly)\n- Never run `curl`\n");
    snapshot!("scan_json", sandbox.run("plain", &["scan", "docs/a.md", "--json"]));
    let missing = sandbox.run("plain", &["scan", "docs/b.md"]);
    assert!(missing.status == Some(2) && missing.stderr.contains("docs/b.md"), "{missing}");
}

#[test]
fn without_tags_it_lists_the_rules_that_could_have_one() {
    let sandbox = with_rules(UNTAGGED);
    sandbox.sh("plain", "gitflow-hooks install --yes");
    snapshot!("scan_untagged", sandbox.run("plain", &["scan"]));
}

#[test]
fn tagging_shows_the_diff_needs_consent_and_changes_nothing_else() {
    let sandbox = with_rules(UNTAGGED);
    let unasked = sandbox.run("plain", &["scan", "--tag"]);
    assert!(unasked.status == Some(2) && unasked.stdout.contains("+- **Never** run `wget`. @enforced"), "{unasked}");
    assert_eq!(sandbox.read("plain/CLAUDE.md"), UNTAGGED);

    assert_eq!(sandbox.run("plain", &["scan", "--tag", "--yes"]).status, Some(0));
    let tagged = UNTAGGED.replace("`wget`.", "`wget`. @enforced").replace("edit |", "edit @enforced |");
    assert_eq!(sandbox.read("plain/CLAUDE.md"), tagged);
    assert!(sandbox.run("plain", &["scan"]).stdout.starts_with("Found 2 enforceable directive(s):"));
}

#[test]
fn a_file_cannot_write_to_the_terminal() {
    let sandbox = with_rules("- Never run `wget` \u{1b}[2J @enforced\n- Never \u{1b}]0;a\u{7} @enforced\n");
    let shown = sandbox.run("plain", &["--color", "always", "scan"]).stdout;
    assert!(shown.contains("wget") && !shown.contains("\u{1b}[2J") && !shown.contains("\u{1b}]"), "{shown:?}");
}

#[test]
fn install_shows_the_table_before_it_asks() {
    let sandbox = with_rules(TAGGED);
    let table = sandbox.run("plain", &["scan"]).stdout;
    assert!(sandbox.run("plain", &["install", "--dry-run"]).stdout.contains(&table));
}

#[test]
fn a_refusal_quotes_the_rule_with_its_file_and_line() {
    let sandbox = with_rules(TAGGED);
    let commands = [
        "echo A=1 >> .env",
        "npm install",
        "git push origin main",
        "git commit -m a",
        "echo 'console.log(1)' > src/a.js",
    ];
    let shown = commands.map(|command| format!("$ {command}\n{}\n", sandbox.ask("plain", command).reason));
    snapshot!("directive_refusals", shown.join("\n"));
}

#[test]
fn nested_files_are_found_in_a_work_tree_that_the_client_made() {
    const TREE: &str = "project/.claude/worktrees/task";
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("project", "git worktree add -q .claude/worktrees/task");
    sandbox.write(&format!("{TREE}/api/CLAUDE.md"), "- Never run `wget` @enforced\n");
    assert!(sandbox.run(TREE, &["scan"]).stdout.contains("api/CLAUDE.md:1"));
    assert!(!sandbox.run("project", &["scan"]).stdout.contains("wget"));
}

#[test]
fn saying_no_to_the_tags_writes_nothing_and_ends_with_status_1() {
    let sandbox = with_rules(UNTAGGED);
    assert_eq!(sandbox.type_on_terminal("plain", &["scan", "--tag"], "\nn\n").status, Some(1));
    assert_eq!(sandbox.read("plain/CLAUDE.md"), UNTAGGED);
}
