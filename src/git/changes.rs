//! Uncommitted changes, and which of them a command would destroy.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::query::{query, query_with, unless_no};
use super::{GitError, PlaceKind, Repository, View};
use crate::shell::Word;
use crate::{paths, platform, text};

/// Pathspecs, with the folder that they are relative to. None means the whole work tree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Selection {
    pub folder: PathBuf,
    pub paths: Vec<Word>,
}

/// Something that an earlier command on the line did to uncommitted changes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum TreeEdit {
    Stage {
        selection: Selection,
        untracked: bool,
    },
    Unstage(Selection),
    CommitIndex,
    /// The changes are committed or stashed.
    Save {
        selection: Selection,
        untracked: bool,
    },
    /// Changes come out of a stash.
    Unstash,
}

/// Which changes an operation overwrites.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those that are not in the index.
    Unstaged,
    /// Those in tracked files.
    Tracked,
    /// Those in tracked files, and new files too.
    Everything,
}

/// The changes that an operation overwrites.
#[derive(Debug, Clone)]
pub struct Overwrite {
    pub view: View,
    pub selection: Selection,
    pub reach: Reach,
}

/// A patch of uncommitted changes, which undoes them if it is applied the other way round.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Patch {
    pub selection: Selection,
    pub reach: Reach,
    /// Whether it is already the other way round.
    pub is_reversed: bool,
}

/// What would be lost.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Loss {
    Nothing,
    /// The changes in these files, named from the root.
    Files(Vec<String>),
    /// It depends on a value that cannot be known.
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Status {
    Clean,
    Staged,
    /// Staged, and new to the repository.
    Added,
    Unstaged,
    Untracked,
    /// In conflict, with git's markers in it.
    InConflict,
    /// In conflict as far as git knows, but resolved by hand.
    Resolved,
}

impl TreeEdit {
    /// Whether it can leave more to lose than there was.
    pub fn adds_risk(&self) -> bool {
        matches!(self, Self::Unstage(_) | Self::Unstash)
    }

    /// The files that it is limited to, if any.
    fn selection(&self) -> Option<&Selection> {
        match self {
            Self::Stage { selection, .. } | Self::Unstage(selection) | Self::Save { selection, .. } => {
                Some(selection).filter(|selection| !selection.paths.is_empty())
            }
            Self::CommitIndex | Self::Unstash => None,
        }
    }

    /// What becomes of a selected file that has `status`.
    fn applied_to(&self, status: Status) -> Status {
        match (self, status) {
            (Self::Stage { untracked: true, .. }, Status::Untracked) => Status::Added,
            (Self::Stage { .. }, Status::Unstaged | Status::InConflict | Status::Resolved) => Status::Staged,
            (Self::Unstage(_), Status::Added) => Status::Untracked,
            // A stash comes back with its changes unstaged.
            (Self::Unstage(_) | Self::Unstash, Status::Staged) => Status::Unstaged,
            (Self::CommitIndex | Self::Save { .. }, Status::Staged | Status::Added)
            | (Self::Save { .. }, Status::Unstaged)
            | (Self::Save { untracked: true, .. }, Status::Untracked) => Status::Clean,
            (_, status) => status,
        }
    }
}

impl Selection {
    pub fn whole(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), paths: Vec::new() }
    }

    fn is_known(&self) -> bool {
        self.paths.iter().all(|path| path.known().is_some() && !paths::has_gap(&self.folder))
    }

    /// Pathspecs that match all that this selection might.
    fn pathspecs(&self) -> impl Iterator<Item = OsString> {
        let widest = |path: &Word| match (path.known(), path.prefix()) {
            _ if paths::has_gap(&self.folder) => ":/".to_owned(),
            (Some(known), _) => known.to_owned(),
            (None, "") => ":/".to_owned(),
            (None, _) => path.as_str().replace(Word::is_gap, "*"),
        };
        self.paths.iter().map(widest).map(OsString::from)
    }
}

impl Overwrite {
    pub fn loss(&self) -> Result<Loss, GitError> {
        if self.view.place.kind == PlaceKind::Unknown {
            return Ok(Loss::Unknown);
        }
        let Some(disk) = self.view.place.tree_on_disk() else { return Ok(Loss::Nothing) };
        let files = self.files(disk)?.into_iter();
        let lost: Vec<String> = files.filter(|(_, status)| self.destroys(*status)).map(|(path, _)| path).collect();
        Ok(if lost.is_empty() {
            Loss::Nothing
        } else if self.selection.is_known() {
            Loss::Files(lost)
        } else {
            Loss::Unknown
        })
    }

    /// The selected files that hold changes, as the line has left them.
    fn files(&self, disk: &Repository) -> Result<Vec<(String, Status)>, GitError> {
        let edits = self.view.tree().map_or(&[][..], |tree| &tree.edits);
        let adds_files = edits.iter().any(|edit| matches!(edit, TreeEdit::Stage { untracked: true, .. }));
        let wants_untracked = self.reach == Reach::Everything || self.reach == Reach::Tracked && adds_files;
        let mut files = status(disk, &self.selection, wants_untracked)?;
        let mut before_saving = Vec::new();
        for edit in edits {
            match edit {
                TreeEdit::Unstash => {
                    files = before_saving.pop().map_or_else(|| stashed(disk, &self.selection, &files), Ok)?;
                }
                TreeEdit::Save { .. } => before_saving.push(files.clone()),
                TreeEdit::Stage { .. } | TreeEdit::Unstage(_) | TreeEdit::CommitIndex => {}
            }
            replay(disk, edit, &mut files)?;
        }
        Ok(files)
    }

    fn destroys(&self, status: Status) -> bool {
        match status {
            Status::Clean => false,
            Status::Unstaged => true,
            Status::Staged | Status::Added | Status::Resolved => self.reach != Reach::Unstaged,
            Status::Untracked => self.reach == Reach::Everything,
            // Overwriting such a file by name is one way to resolve it.
            Status::InConflict => self.reach != Reach::Unstaged && self.selection.paths.is_empty(),
        }
    }
}

impl View {
    /// Whether the pathspec matches a file in the index.
    pub(super) fn tracks(&self, folder: &Path, path: &Word) -> Result<bool, GitError> {
        let Some(disk) = &self.place.disk else {
            // With no index to ask, a name with an extension is taken for a file's.
            let extension = path.as_str().rsplit_once('.').map(|(_, extension)| extension);
            return Ok(extension.is_some_and(|extension| {
                extension != "x" && extension.bytes().all(|byte| byte.is_ascii_alphabetic())
            }));
        };
        // A work tree that is still to be added will have much the same files as this one.
        let below = paths::resolved(folder).strip_prefix(&self.place.root).map(|below| disk.root().join(below));
        let selection = Selection { folder: below.unwrap_or_else(|_| folder.to_owned()), paths: vec![path.clone()] };
        Ok(!in_tree(disk, &selection, &["ls-files"])?.is_empty())
    }
}

fn replay(disk: &Repository, edit: &TreeEdit, files: &mut [(String, Status)]) -> Result<(), GitError> {
    let is_affected = |status: Status| edit.applied_to(status) != status;
    let may_miss = edit.selection().is_some_and(|selection| !selection.is_known() && !edit.adds_risk());
    if may_miss || !files.iter().any(|(_, status)| is_affected(*status)) {
        return Ok(());
    }
    let has_new_files = files.iter().any(|(_, status)| matches!(status, Status::Untracked | Status::Added));
    let selected = edit.selection().map(|selection| status(disk, selection, has_new_files)).transpose()?;
    let selected: Option<BTreeSet<String>> = selected.map(|files| files.into_iter().map(|(path, _)| path).collect());
    for (path, status) in files {
        if selected.as_ref().is_none_or(|selected| selected.contains(path)) {
            *status = edit.applied_to(*status);
        }
    }
    Ok(())
}

/// The selected files that hold changes. A deleted file holds none: bringing it back loses nothing.
fn status(disk: &Repository, selection: &Selection, untracked: bool) -> Result<Vec<(String, Status)>, GitError> {
    let untracked = if untracked { "--untracked-files=all" } else { "--untracked-files=no" };
    let listing = in_tree(
        disk,
        selection,
        &["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all", untracked],
    )?;
    let entry = |entry: &[u8]| {
        let path = entry.get(3..)?;
        let status = match entry.get(..2)? {
            b"??" => Status::Untracked,
            b"UU" | b"AA" if is_resolved(&disk.root().join(platform::os_str(path))) => Status::Resolved,
            [b'U', _] | [_, b'U'] | b"AA" | b"DD" => Status::InConflict,
            [_, b'M' | b'T' | b'A'] => Status::Unstaged,
            [b'M' | b'T', _] => Status::Staged,
            [b'A', _] => Status::Added,
            _ => return None,
        };
        Some((String::from_utf8_lossy(path).into_owned(), status))
    };
    Ok(listing.split(|byte| *byte == 0).filter_map(entry).collect())
}

/// Whether a file in conflict is text with no conflict marker left in it.
fn is_resolved(file: &Path) -> bool {
    let has = |bytes: &[u8], sought: &[u8]| memchr::memmem::find(bytes, sought).is_some();
    matches!(text::read_bytes(file), Ok(Some(bytes)) if !has(&bytes, b"<<<<<<<") && !has(&bytes, b"\0"))
}

/// `files`, with the selected files that the latest stash changes.
fn stashed(
    disk: &Repository,
    selection: &Selection,
    files: &[(String, Status)],
) -> Result<Vec<(String, Status)>, GitError> {
    let mut files = files.to_vec();
    if disk.find_ref("refs/stash")?.is_some() {
        let listing = in_tree(
            disk,
            selection,
            &["diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", "refs/stash^", "refs/stash"],
        )?;
        files.extend(
            String::from_utf8_lossy(&listing).split_terminator('\0').map(|path| (path.to_owned(), Status::Unstaged)),
        );
    }
    Ok(files)
}

/// Runs a git command that compares the work tree, with the repository's content filters turned off.
fn in_tree(disk: &Repository, selection: &Selection, command: &[&str]) -> Result<Vec<u8>, GitError> {
    let Some(root) = disk.work_tree() else { return Ok(Vec::new()) };
    // Asked of git itself, so that no filter is missed that only it can see.
    let filters = unless_no(query(
        disk.git_dir(),
        disk.env(),
        &["--git-dir=.", "config", "-z", "--name-only", "--get-regexp", r"^filter\."],
    ))?;
    let filters = filters.unwrap_or_default();
    let emptied: Vec<_> =
        filters.split(|byte| *byte == 0).filter(|key| !key.is_empty()).map(platform::os_str).collect();
    let mut args: Vec<OsString> = vec!["--git-dir".into(), disk.git_dir().into(), "--work-tree".into(), root.into()];
    args.extend(command.iter().chain(&["--"]).map(OsString::from).chain(selection.pathspecs()));
    let folder = paths::resolved(&selection.folder);
    let is_inside = folder.starts_with(root) && !paths::has_gap(&folder);
    match query_with(if is_inside { &folder } else { root }, disk.env(), &emptied, &args) {
        // The command that we judge fails on such a pathspec too.
        Err(GitError::Failed { stderr, .. })
            if stderr.contains("outside repository") || stderr.contains("pathspec") =>
        {
            Ok(Vec::new())
        }
        Err(GitError::NotRun(_)) if !folder.exists() => Ok(Vec::new()),
        answer => answer,
    }
}
