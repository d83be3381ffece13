//! Everything that one `install` or `uninstall` would do.

use std::path::PathBuf;

use json_patch::PatchOperation;

use super::item::Item;
use super::receipt::Receipt;
use crate::platform::Mode;

/// What a file is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Settings,
    Prose,
    Shim,
    /// The `.gitattributes` beside a project's shim.
    Attributes,
    Script,
    Policy,
}

/// One file to write or delete.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub path: PathBuf,
    pub role: Role,
    /// What the plan was made from. `None` is no file.
    pub before: Option<Vec<u8>>,
    /// `None` deletes the file.
    pub after: Option<String>,
    pub mode: Mode,
}

/// Something that the plan leaves as it is, and that the user should know about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Note {
    /// A file of ours that has been edited.
    EditedFile(PathBuf),
    /// Somebody else's file, or a link out of the repository, where one of ours would go.
    Taken(PathBuf),
    /// A hook of ours whose options have been edited.
    EditedHook(Item),
    /// An entry that the policy leaves out, and that we have no record of adding.
    NotOurs(Item),
    /// Entries of the manifest that an install on another machine may have added.
    Unrecorded,
    /// The user's policy file, which another install still needs.
    SharedPolicy(PathBuf),
    /// Somebody else's `.gitattributes`, which leaves git free to convert the shim's line endings.
    Unpinned(PathBuf),
    /// What in the settings keeps our hooks from running, as a sentence.
    Silenced(String),
    /// A file of the project's that git would not commit.
    Ignored(PathBuf),
    /// Local settings that git would commit.
    NotIgnored(PathBuf),
    /// The repository has no policy file, and this scope writes none.
    NoPolicy,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plan {
    pub settings: PathBuf,
    /// The change to the settings, as RFC 6902 has it.
    pub patch: Vec<PatchOperation>,
    pub added: Vec<Item>,
    pub removed: Vec<Item>,
    /// The files that change. The settings, if they do, come first.
    pub changes: Vec<Change>,
    pub notes: Vec<Note>,
    /// The receipt that the plan was made from.
    pub(super) old_receipt: Option<Receipt>,
    pub(super) new_receipt: Receipt,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }
}
