//! Replacing a file so that it is always the old one or the new one, whole.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::paths;
use crate::platform::{self, Mode};

/// Ends the name of a temporary file, so that nothing takes it for settings or rules.
const SUFFIX: &str = ".gitflow-hooks-tmp";

/// A file that cannot be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl WriteError {
    /// Turns an I/O error into one about `path`.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self { path: path.to_owned(), cause }
    }

    /// Whether the file is not ours to change, as opposed to a passing fault.
    pub fn is_read_only(&self) -> bool {
        matches!(self.cause.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem)
    }
}

/// Replaces the file at the absolute `path`. A symlink stays one, and `mode` applies only to a new file.
pub fn write(path: &Path, bytes: &[u8], mode: Mode) -> Result<(), WriteError> {
    Staged::new(path, bytes, mode)?.commit()
}

/// The metadata of the file that a write would replace, or an error if it is marked read-only.
///
/// A rename would replace such a file all the same, against the wish of whoever marked it.
pub fn replaceable(path: &Path) -> Result<Option<fs::Metadata>, WriteError> {
    match fs::metadata(path) {
        Ok(found) if found.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"))
        }
        Ok(found) => Ok(Some(found)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
    .map_err(WriteError::at(path))
}

/// New content that is on the disk and one rename from its place. Dropping it leaves no trace.
#[derive(Debug)]
pub struct Staged {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Staged {
    /// Writes `bytes` beside the file that `path` leads to, making missing folders.
    pub fn new(path: &Path, bytes: &[u8], mode: Mode) -> Result<Self, WriteError> {
        let existing = replaceable(path)?;
        let destination = paths::resolved(path);
        let stage = || {
            let (folder, prefix) = temporary_place(&destination);
            fs::create_dir_all(folder)?;
            let mut file = tempfile::Builder::new().prefix(&prefix).suffix(SUFFIX).tempfile_in(folder)?;
            file.as_file_mut().write_all(bytes)?;
            existing.iter().try_for_each(|like| platform::keep_owner(file.as_file(), like))?;
            let permissions = existing.as_ref().map_or_else(|| mode.permissions(), fs::Metadata::permissions);
            file.as_file().set_permissions(permissions)?;
            file.as_file().sync_all()?;
            Ok(file)
        };
        Ok(Self { file: stage().map_err(WriteError::at(path))?, destination })
    }

    /// Puts the content in its place.
    pub fn commit(self) -> Result<(), WriteError> {
        self.file.persist(&self.destination).map(drop).map_err(|failed| WriteError::at(&self.destination)(failed.error))
    }
}

/// Removes what a killed write of `path` left behind. The caller must know that no other write is under way.
pub fn sweep(path: &Path) -> io::Result<()> {
    let destination = paths::resolved(path);
    let (folder, prefix) = temporary_place(&destination);
    if !folder.is_dir() {
        return Ok(());
    }
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        let bytes = name.as_encoded_bytes();
        if bytes.starts_with(prefix.as_encoded_bytes()) && bytes.ends_with(SUFFIX.as_bytes()) {
            fs::remove_file(folder.join(name))?;
        }
    }
    Ok(())
}

/// The folder of a temporary file for `destination`, and how its name starts.
fn temporary_place(destination: &Path) -> (&Path, OsString) {
    let dot = ".".as_ref();
    let prefix = [dot, destination.file_name().unwrap_or_default(), dot].into_iter().collect();
    (destination.parent().unwrap_or(destination), prefix)
}
