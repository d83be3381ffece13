//! The files that `git add` and `git commit` put on their way into history.

use std::path::PathBuf;

use super::scene::Scene;
use crate::git::{GitError, Loss, Operation, Overwrite, Reach, Selection, query};
use crate::trace::Action;
use crate::{paths, platform};

pub fn files(scene: &Scene, step: usize) -> Result<Vec<PathBuf>, GitError> {
    let Action::Git(git) = &scene.steps()[step].action else { return Ok(Vec::new()) };
    let (view, arguments) = (&git.operation.view, &git.operation.arguments);
    let is_add = matches!(git.operation.subcommand.as_str(), "add" | "stage");
    let Some(disk) = view.place.tree_on_disk().filter(|_| is_add || git.operation.subcommand.as_str() == "commit")
    else {
        return Ok(Vec::new());
    };
    if arguments.has("dry-run") {
        return Ok(Vec::new());
    }
    let folder = Some(scene.folder(step)).filter(|folder| folder.starts_with(disk.root())).unwrap_or(disk.root());
    let pathspecs: Vec<&str> = arguments.operands.iter().filter_map(|word| word.known()).collect();
    let named: Vec<PathBuf> = pathspecs.iter().map(|path| paths::normalized(&folder.join(path))).collect();
    if named.iter().any(|path| !path.starts_with(disk.root())) {
        // Git refuses the whole command.
        return Ok(Vec::new());
    }
    let list = |args: &[&str]| -> Result<Vec<PathBuf>, GitError> {
        let output = query(if folder.is_dir() { folder } else { disk.root() }, scene.call.env, args)?;
        Ok(output
            .split(|byte| *byte == 0)
            .filter(|name| !name.is_empty())
            .map(|name| disk.root().join(platform::os_str(name)))
            .collect())
    };
    let takes_all = pathspecs.is_empty() && arguments.has_any(&["all", "update"]);
    let mut found: Vec<PathBuf> = named.into_iter().filter(|path| !path.is_dir()).collect();
    if is_add && (takes_all || !pathspecs.is_empty()) && !arguments.has("update") {
        let ignored = if arguments.has("force") { "--others" } else { "--exclude-standard" };
        let selected: &[&str] = if takes_all { &[":/"] } else { &pathspecs };
        found.extend(list(&[&["ls-files", "-z", "--full-name", "--others", ignored, "--"], selected].concat())?);
    }
    if takes_all || !pathspecs.is_empty() {
        // The tracked files that have changed are those that overwriting would lose.
        let paths = if takes_all { vec![":/".into()] } else { pathspecs.iter().map(|path| (*path).into()).collect() };
        let changed = Overwrite {
            view: view.clone(),
            selection: Selection { folder: folder.to_owned(), paths },
            reach: Reach::Tracked,
        };
        if let Loss::Files(changed) = changed.loss()? {
            found.extend(changed.iter().map(|path| disk.root().join(path)).filter(|path| path.exists()));
        }
    }
    if !is_add && pathspecs.is_empty() && !unstages_first(scene, step) {
        found.extend(list(&[
            "diff",
            "--cached",
            "--name-only",
            "--no-relative",
            "--no-renames",
            "--diff-filter=d",
            "-z",
        ])?);
    }
    Ok(found)
}

/// Whether an earlier step takes files out of the index, which then no longer shows what the commit will hold.
fn unstages_first(scene: &Scene, step: usize) -> bool {
    let unstages = |operation: &Operation| matches!(operation.subcommand.as_str(), "reset" | "restore" | "rm");
    scene.steps()[..step].iter().any(|earlier| matches!(&earlier.action, Action::Git(git) if unstages(&git.operation)))
}
