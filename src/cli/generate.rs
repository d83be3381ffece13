//! `gitflow-hooks completions`, `man` and `schema`: files generated from the program's own types.

use clap::CommandFactory;

use super::{Cli, CommandError, Status, Ui};
use crate::environment::PROGRAM;
use crate::policy::PolicyFile;

/// Print completions for a shell
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  gitflow-hooks completions bash > ~/.local/share/bash-completion/completions/gitflow-hooks"
)]
pub struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  gitflow-hooks man > ~/.local/share/man/man1/gitflow-hooks.1")]
pub struct ManArgs {}

/// Print the JSON Schema of the policy file
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  gitflow-hooks schema > gitflow-hooks.schema.json")]
pub struct SchemaArgs {}

pub fn completions(args: &CompletionsArgs, ui: &Ui) -> Result<Status, CommandError> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), PROGRAM, &mut script);
    // For bash, clap_complete spells a hyphen in the program's name in two ways, and then completes no option.
    let script = String::from_utf8(script)?.replace(&PROGRAM.replace('-', "__subcmd__"), &PROGRAM.replace('-', "__"));
    ui.result(script).map(|()| Status::Clean)
}

/// One page, with a section for each command in place of a page of its own.
pub fn man(ui: &Ui) -> Result<Status, CommandError> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let (mut page, whole) = (Vec::new(), clap_mangen::Man::new(program.clone()));
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    whole.render_options_section(&mut page)?;
    let mut roff = clap_mangen::roff::Roff::new();
    for command in program.get_subcommands_mut() {
        let help = command.render_help().to_string();
        roff.control("SH", [command.get_name().to_ascii_uppercase().as_str()])
            .control("nf", [])
            .text([clap_mangen::roff::roman(help)])
            .control("fi", []);
    }
    roff.control("SH", ["NOTES"])
        .control("nf", [])
        .text([clap_mangen::roff::roman(super::AFTER_HELP)])
        .control("fi", []);
    roff.to_writer(&mut page)?;
    ui.result(String::from_utf8(page)?).map(|()| Status::Clean)
}

pub fn schema(ui: &Ui) -> Result<Status, CommandError> {
    let schema = schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<PolicyFile>();
    ui.result(serde_json::to_string_pretty(&schema)?).map(|()| Status::Clean)
}
