//! Lets one of several hooks that get the same event answer it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::time::Duration;

use crate::environment::Environment;
use crate::platform;

/// Hooks for one event start together. The same event after this long is a new one.
const SAME_EVENT: Duration = Duration::from_secs(3);

/// Whether this process is the first to claim `event`. If that cannot be recorded, every one is.
pub fn claim(env: &Environment, event: impl Hash) -> bool {
    let Some(folder) = env.state_dir().map(|state| state.join("shown")) else { return true };
    let mut hasher = DefaultHasher::new();
    event.hash(&mut hasher);
    let attempt = || {
        platform::create_private_dir(&folder)?;
        let lock = std::fs::File::open(&folder)?;
        lock.lock()?;
        for entry in folder.read_dir()? {
            let entry = entry?;
            if entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > SAME_EVENT) {
                std::fs::remove_file(entry.path())?;
            }
        }
        platform::private_file().write(true).create_new(true).open(folder.join(format!("{:016x}", hasher.finish())))
    };
    !attempt().is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists)
}
