//! GitHub's command-line tool.

use std::path::Path;

use super::{Change, api};
use crate::git::{Arguments, Config, GitError, Grammar, Head, Remote, View, clone_folder};
use crate::paths;
use crate::shell::Word;

const GRAMMAR: Grammar = Grammar(
    "repo|R= admin? delete-branch|d body|b= body-file|F= subject|t= author-email|A= match-head-commit= force? source? branch= \
     remote= cleanup-tag? auto disable-auto detach checkout|c",
);

/// What `gh args…` changes on the forge. What it does to the local repository is recorded in `view`.
///
/// `contents` gives the text of a file, or with `-` of standard input, where that is known.
pub fn read(
    args: &[Word],
    folder: &Path,
    contents: &dyn Fn(&str) -> Option<Word>,
    view: &mut View,
) -> Result<Option<Change>, GitError> {
    if let Some(rest) = args.split_first().filter(|(first, _)| *first == "api").map(|(_, rest)| rest) {
        return Ok(api::read(rest, contents));
    }
    let args = GRAMMAR.parse(args);
    if args.asks_for_help() {
        return Ok(None);
    }
    let words: Vec<&str> = args.split().0.iter().map(Word::as_str).collect();
    // `pr merge` and `repo sync` take one operand, so an unknown word beside that is an option.
    let may_hide_option = args.has_unknown_option() || words.len() > 3 && args.operands.iter().any(Word::may_be_option);
    let if_on =
        |option, change| is_on(&args, option).then_some(change).or(may_hide_option.then_some(Change::UnknownWord));
    match words.as_slice() {
        ["pr", verb @ ("merge" | "close"), ..] => {
            if is_on(&args, "delete-branch") && !args.has("auto") {
                view.check_out_or_make(view.default_branch()?)?;
            }
            return Ok(if_on("admin", Change::AdminMerge).filter(|_| *verb == "merge"));
        }
        ["repo", "delete", ..] => return Ok(Some(Change::DeleteRepository)),
        ["repo", "sync", ..] => return Ok(if_on("force", Change::ForceSync)),
        ["repo", unknown, ..] | [unknown, ..] if unknown.starts_with(Word::is_gap) => {
            return Ok(Some(Change::UnknownWord));
        }
        ["release", "delete", tag, ..] => return Ok(is_on(&args, "cleanup-tag").then(|| Change::Tag((*tag).into()))),
        ["pr", "checkout", ..] if args.has("detach") => view.check_out(Head::Detached)?,
        ["pr", "checkout", ..] | ["co", ..] => view.check_out_work_branch("gh pr checkout")?,
        ["issue", "develop", ..] if args.has("checkout") => {
            view.check_out_work_branch("gh issue develop")?;
        }
        ["repo", "clone", address, rest @ ..] => {
            let root = paths::joined(folder, rest.first().copied().unwrap_or_else(|| clone_folder(address)));
            view.add_clone(&root, &Remote::origin(), None);
        }
        ["repo", "create", ..] if args.has("source") => {
            view.add_remote(
                &Remote::new(args.value("remote").cloned().unwrap_or("origin".into())),
                Word::unknown("gh repo create"),
            );
        }
        _ => {}
    }
    Ok(None)
}

/// Whether a switch is given, and not as `--name=false`.
fn is_on(args: &Arguments, name: &str) -> bool {
    args.has(name) && args.value(name).is_none_or(|value| Config::is_true(value.as_str()))
}
