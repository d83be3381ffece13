//! Commands that take the guard away.

use std::path::Path;

use super::Harm;
use super::target::Owner;
use crate::environment::PROGRAM;
use crate::paths;
use crate::shell::Word;
use crate::trace::Command;

/// What is wrong with running `command` in `folder`.
pub fn harm(command: &Command, folder: &Path) -> Option<Harm> {
    let has = |word: &str| command.args.iter().any(|arg| arg == word);
    let asks_for_help = command.args.last().is_some_and(|last| last == "--help" || last == "-h");
    let to_user = |fact: &str| Some(Harm::To(Owner::User, fact.to_owned()));
    match command.name() {
        _ if asks_for_help => None,
        PROGRAM => {
            let subcommand = subcommand(&command.args)?;
            match subcommand.known() {
                Some("allow") => Some(Harm::ForPeople("It lifts a rule, which only a person at a terminal may do.")),
                Some("uninstall") if !command.args.iter().any(only_shows) => to_user("It uninstalls the guard."),
                Some("init") if has("--off") => to_user("It takes this repository out of the guard's care."),
                None if subcommand.could_be("allow") || subcommand.could_be("uninstall") => {
                    to_user("Its subcommand cannot be known, and could be one that removes the guard.")
                }
                Some(_) | None => None,
            }
        }
        "cargo" | "brew" if has("uninstall") && has(PROGRAM) => to_user("It removes the guard's program."),
        "pre-commit" | "prek" | "lefthook" if command.args.first().is_some_and(|first| first == "uninstall") => {
            let root = paths::repository_root(folder)?;
            Some(Harm::To(Owner::Repository(root.to_owned()), "It removes this repository's git hooks.".to_owned()))
        }
        _ => None,
    }
}

/// Whether this argument keeps `uninstall` from writing.
fn only_shows(arg: &Word) -> bool {
    let is_dry_cluster = |letters: &str| letters.contains('n') && letters.chars().all(|letter| "nvy".contains(letter));
    arg == "--dry-run" || arg == "--patch" || arg.as_str().strip_prefix('-').is_some_and(is_dry_cluster)
}

/// The first argument that is no global option.
fn subcommand(args: &[Word]) -> Option<&Word> {
    let mut args = args.iter();
    loop {
        match args.next()? {
            option if option == "--color" => drop(args.next()),
            option if option.prefix().starts_with('-') => {}
            word => return Some(word),
        }
    }
}
