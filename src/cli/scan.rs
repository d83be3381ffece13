//! `gitflow-hooks scan`.

use std::path::PathBuf;

use super::{CommandError, Status, Ui};
use crate::atomic;
use crate::directive::{self, Scan};
use crate::environment::{Environment, PROGRAM};
use crate::platform::Mode;
use crate::report::{diff, scan as report};

/// List the CLAUDE.md rules that are enforced, and say why others are not
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  gitflow-hooks scan\n  gitflow-hooks scan docs/rules.md --json\n  gitflow-hooks scan --tag"
)]
pub struct ScanArgs {
    /// Read this file and its imports, in place of all that apply here
    file: Option<PathBuf>,
    /// Print JSON
    #[arg(long, conflicts_with = "tag")]
    json: bool,
    /// Pick untagged rules to tag @enforced, and see the diff before it is written
    #[arg(long)]
    tag: bool,
    /// With --tag, tag every rule without asking
    #[arg(long, short, requires = "tag")]
    yes: bool,
}

pub fn run(args: &ScanArgs, env: &Environment, ui: &Ui) -> Result<Status, CommandError> {
    let cwd = super::working_folder(env)?;
    let scan = match &args.file {
        Some(file) => Scan::of_file(env, cwd, file)?,
        None => Scan::with_nested(env, cwd)?,
    };
    if args.tag {
        return tag(args, &scan, ui);
    }
    if args.json {
        ui.result(format_args!("{:#}", report::json(&scan, &scan.taggable())))?;
    } else {
        ui.result(report::table(&scan, Ui::width()))?;
        suggest(&scan, ui)?;
    }
    Ok(if scan.not_understood().iter().any(|skip| skip.tagged_itself) { Status::Findings } else { Status::Clean })
}

fn suggest(scan: &Scan, ui: &Ui) -> Result<(), CommandError> {
    let taggable = scan.taggable();
    if scan.files.is_empty() {
        ui.message("There is no CLAUDE.md or AGENTS.md here.");
    } else if !taggable.is_empty() {
        if !scan.has_tags() {
            ui.result(format_args!("\n{}", report::taggable(scan, &taggable, Ui::width())))?;
        }
        ui.message(format_args!("\nRun `{PROGRAM} scan --tag` to pick from {} untagged rule(s).", taggable.len()));
    }
    Ok(())
}

fn tag(args: &ScanArgs, scan: &Scan, ui: &Ui) -> Result<Status, CommandError> {
    let mut chosen = scan.taggable();
    if chosen.is_empty() {
        ui.message("No untagged rule could be enforced.");
        return Ok(Status::Clean);
    }
    ui.result(format_args!("{}\n\n", report::taggable(scan, &chosen, Ui::width())))?;
    let asks = !args.yes && Ui::is_interactive();
    if asks {
        chosen = Ui::pick("Which should be enforced?", chosen, |(source, directive)| {
            report::choice(scan, source, directive)
        })?;
    }
    let edits = directive::tagged_files(&chosen)?;
    for (source, text) in &edits {
        ui.result(diff::unified(&scan.shown(&source.path), &source.text, text))?;
    }
    if !args.yes && !asks {
        return Err(CommandError::new("there is no terminal to ask in").hint("pass --yes to write these tags"));
    }
    if edits.is_empty() || asks && !Ui::confirm("Write these tags?")? {
        ui.message("Nothing was written.");
        return Ok(Status::Findings);
    }
    // The files may have been edited while the question was open.
    for (source, text) in directive::tagged_files(&chosen)? {
        atomic::write(&source.path, text.as_bytes(), Mode::Shared)?;
    }
    ui.message(format_args!("Tagged {} rule(s).", chosen.len()));
    Ok(Status::Clean)
}
