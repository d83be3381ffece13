//! The README, the generated pages, and the pages about the program as a whole.

use std::fmt::Write;
use std::path::Path;

use anstyle::RgbColor;
use anstyle_svg::{Term, WIN10_CONSOLE};
use clap::CommandFactory;
use gitflow_hooks::cli::Cli;
use gitflow_hooks::limits::Limit;
use gitflow_hooks::policy::{PolicyFile, REPOSITORY_FILE};
use pulldown_cmark::{Event, Parser, Tag};
use strum::IntoEnumIterator;

use crate::support::docs::{assert_generated, assert_transcripts, blocks};
use crate::support::{Decision, Sandbox};

const README: &str = include_str!("../../README.md");
const POLICY: &str = include_str!("../../docs/policy.md");
const HOOKS: &str = include_str!("../../docs/hooks.md");
const LIMITS: &str = include_str!("../../docs/limits.md");

#[test]
fn the_command_reference_is_the_help() {
    let sandbox = Sandbox::empty();
    let help = |args: &[&str]| sandbox.run(".", &[&["help"], args].concat()).stdout;
    let mut page =
        format!("# Commands\n\n<!-- Generated from the help by the tests. -->\n\n```text\n{}```\n", help(&[]));
    for name in Cli::command().get_subcommands().map(clap::Command::get_name) {
        let text = help(&[name]);
        assert!(text.contains("Examples:\n"), "{name} has no example");
        write!(page, "\n## {name}\n\n```text\n{text}```\n").unwrap();
    }
    let trimmed: Vec<&str> = page.lines().map(str::trim_end).collect();
    assert_generated("docs/commands.md", &(trimmed.join("\n") + "\n"));
}

#[test]
fn the_schema_is_that_of_the_types() {
    assert_generated("docs/policy.schema.json", &Sandbox::empty().run(".", &["schema"]).stdout);
}

#[test]
fn the_picture_is_real_output() {
    const CALL: &str = "git commit -am 'Fix the cache'";
    let sandbox = Sandbox::with_repositories();
    sandbox.sh("project", "git switch -q develop");
    let banner = sandbox.run("project", &["--color=always", "banner"]).stdout;
    let refusal = sandbox.ask("project", CALL).reason;
    let screen = format!("{banner}\n\x1b[1mBash\x1b[0m({CALL})\n\x1b[91m{refusal}\x1b[0m");
    let terminal = Term::new()
        .palette(WIN10_CONSOLE)
        .fg_color(RgbColor(255, 255, 255).into())
        .bg_color(RgbColor(22, 27, 34).into());
    assert_generated("docs/session.svg", &terminal.render_svg(&screen));
}

#[test]
fn the_transcripts_are_real_output() {
    for page in [README, HOOKS] {
        assert_transcripts(&Sandbox::with_repositories(), page);
    }
}

#[test]
fn the_steps_for_a_team_work() {
    let sandbox = Sandbox::with_repositories();
    let steps = blocks(README, "sh").into_iter().find(|block| block.contains("--scope project")).unwrap();
    sandbox.sh("plain", &steps.replace("--scope project", "--scope project --yes"));
    assert_eq!(sandbox.ask("plain", "git commit -m x").decision, Decision::Deny);
}

#[test]
fn the_tagged_rules_hold() {
    let sandbox = Sandbox::with_repositories();
    sandbox.write("project/CLAUDE.md", blocks(README, "markdown")[0]);
    let stopped = ["echo KEY=1 >> .env", "npm install", "git commit -m x"];
    assert_eq!(stopped.map(|command| sandbox.ask("project", command).decision), [Decision::Deny; 3]);
    let passed = ["pnpm install", "pnpm test && git commit -m x"];
    assert_eq!(passed.map(|command| sandbox.ask("project", command).decision), [Decision::Pass; 2]);
}

#[test]
fn every_policy_example_is_valid() {
    for block in [POLICY, HOOKS].into_iter().flat_map(|page| blocks(page, "toml")) {
        assert_ne!(PolicyFile::parse(Path::new(REPOSITORY_FILE), block).unwrap().text, "");
    }
}

#[test]
fn every_limit_is_stated() {
    for limit in Limit::iter() {
        let row = format!("| {} | {} |", limit.most(), limit.unit());
        assert!(LIMITS.lines().any(|line| line.replace(',', "") == row.replace(',', "")), "{row}");
    }
}

#[test]
fn every_link_leads_to_a_file() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    for page in pages.chain([root.join("README.md"), root.join("CHANGELOG.md")]) {
        for event in Parser::new(&std::fs::read_to_string(&page).unwrap()) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
                let file = dest_url.split('#').next().unwrap();
                assert!(file.is_empty() || page.with_file_name(file).exists(), "{}: {dest_url}", page.display());
            }
        }
    }
}
