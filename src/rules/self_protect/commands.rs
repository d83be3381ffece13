//! Commands that take the guard away.

use crate::environment::PROGRAM;
use crate::shell::Word;
use crate::trace::Command;

/// What is wrong with a command, as a sentence.
pub enum Harm {
    Removes(&'static str),
    /// Only a person may run it, whatever the level of the rule.
    ForPeople(&'static str),
}

pub fn harm(command: &Command) -> Option<Harm> {
    let has = |words: &[&str]| command.args.iter().any(|arg| words.contains(&arg.as_str()));
    match command.name() {
        PROGRAM => {
            let subcommand = subcommand(&command.args)?;
            let asks_for_help = command.args.last().is_some_and(|last| last == "--help" || last == "-h");
            match subcommand.known() {
                _ if asks_for_help => None,
                Some("allow") => Some(Harm::ForPeople("It lifts a rule, which only a person at a terminal may do.")),
                Some("uninstall") if !has(&["--dry-run", "--patch"]) => Some(Harm::Removes("It uninstalls the guard.")),
                Some("init") if has(&["--off"]) => {
                    Some(Harm::Removes("It takes this repository out of the guard's care."))
                }
                None if ["allow", "uninstall"].iter().any(|name| subcommand.could_be(name)) => {
                    Some(Harm::Removes("Its subcommand cannot be known, and could be one that removes the guard."))
                }
                Some(_) | None => None,
            }
        }
        "cargo" | "brew" if has(&["uninstall"]) && has(&[PROGRAM]) => {
            Some(Harm::Removes("It removes the guard's program."))
        }
        _ => None,
    }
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
