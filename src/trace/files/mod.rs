//! The files that well-known programs read, write and delete.

mod copy;
mod editors;
mod find;
mod table;
mod touches;

use std::path::Path;

pub use self::find::started_by_find;
use self::table::{Operands, Usage};
use self::touches::Touches;
use super::{Change, Command, FileAction};
use crate::arguments::Arguments;
use crate::shell::Word;

/// What `command` does to files when it runs in `folder` with `stdin` as its input.
pub fn touched_by(command: &Command, folder: &Path, stdin: Option<&Word>) -> Vec<FileAction> {
    let mut touches = Touches::new(folder);
    let args = command.args.as_slice();
    match command.name() {
        "cp" | "gcp" => copy::cp(args, &mut touches),
        "mv" | "gmv" => copy::mv(args, &mut touches),
        "ln" => copy::ln(args, &mut touches),
        "install" => copy::install(args, &mut touches),
        "rsync" | "scp" => copy::remote_copy(args, &mut touches),
        "dd" => copy::dd(args, &mut touches),
        "tar" => copy::tar(args, &mut touches),
        "tee" => editors::tee(args, stdin, &mut touches),
        "sed" | "gsed" => editors::sed(args, &mut touches),
        "perl" | "ruby" => editors::one_liner(args, &mut touches),
        "awk" | "gawk" | "mawk" | "nawk" => editors::awk(args, &mut touches),
        "find" | "gfind" => find::find(args, &mut touches),
        "git" => git(args, &mut touches),
        name => {
            if let Some(usage) = table::usage(name) {
                by_usage(&usage, args, &mut touches);
            }
        }
    }
    touches.into_actions()
}

fn git(args: &[Word], touches: &mut Touches) {
    let Some((subcommand, args)) = args.split_first() else { return };
    let is_dry_run = || Arguments::parse(args, "").has("-n --dry-run");
    match subcommand.as_str() {
        "mv" if !is_dry_run() => copy::mv(args, touches),
        "rm" if !is_dry_run() => {
            let args = Arguments::parse(args, "--pathspec-from-file");
            if !args.has("--cached") {
                args.operands.iter().for_each(|path| touches.delete(path, args.has("-r")));
            }
        }
        "restore" => {
            let args = Arguments::parse(args, "-s --source");
            if args.has("-W --worktree") || !args.has("-S --staged") {
                args.operands.iter().for_each(|path| touches.write(path, Change::Opaque, false));
            }
        }
        "checkout" => checkout(args, touches),
        "show" | "cat-file" => {
            let args = Arguments::parse(args, "");
            args.operands
                .iter()
                .filter_map(|name| name.split_once(':'))
                .for_each(|(_, path)| touches.read(path, false));
        }
        "blame" => Arguments::parse(args, "-L").operands.last().into_iter().for_each(|path| touches.read(path, false)),
        _ => {}
    }
}

fn checkout(args: &[Word], touches: &mut Touches) {
    let parsed = Arguments::parse(args, "-b -B --orphan");
    let revisions = match args.iter().position(|arg| arg == "--") {
        Some(separator) => parsed.operands.len().saturating_sub(args.len() - separator - 1),
        None => usize::from(parsed.operands.first().is_some_and(|first| !touches.absolute(first).is_file())),
    };
    parsed.operands[revisions..].iter().for_each(|path| touches.write(path, Change::Opaque, false));
}

fn by_usage(usage: &Usage, args: &[Word], touches: &mut Touches) {
    let args = Arguments::parse(args, usage.valued);
    if args.has("--help --version") {
        return;
    }
    args.values(usage.inputs).for_each(|path| touches.read(path.trim_start_matches('@'), false));
    args.values(usage.outputs).for_each(|path| touches.write(path, Change::Opaque, false));
    let recursive = usage.always_recursive || args.has(usage.recursive);
    let leading = usize::from(usage.leading.is_some_and(|replaced_by| !args.has(replaced_by)));
    for path in args.operands.iter().skip(leading) {
        match usage.operands {
            Operands::Read => touches.read(path, recursive),
            Operands::First => return touches.read(path, false),
            Operands::Rewritten(flags) if flags.is_empty() || args.has(flags) => {
                touches.write(path, Change::Opaque, false);
            }
            Operands::Rewritten(_) => touches.read(path, false),
            Operands::Metadata => touches.write(path, Change::Metadata, recursive),
            Operands::Created => touches.make_folder(path),
            Operands::Deleted => touches.delete(path, recursive),
            Operands::NotFiles => {}
        }
    }
}

#[cfg(test)]
mod tests;
