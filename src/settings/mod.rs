//! Claude Code's settings: what belongs in them, and changing them without losing a byte.
//!
//! The `manifest` and a policy give a [`Selection`]. [`Install`] and [`Uninstall`] compare it with the `current`
//! file and make a [`Plan`]: a `draft` patch, its `edit` of the text, and the `companions` beside the file. The
//! `store` carries the plan out, and a `receipt` remembers it.

mod backup;
mod command;
mod companions;
mod current;
mod draft;
pub mod edit;
mod error;
mod gaps;
mod install;
mod item;
mod layers;
mod layout;
mod manifest;
mod ownership;
mod plan;
mod receipt;
mod scripts;
mod seal;
mod selection;
mod shim;
mod sources;
mod store;
mod target;
mod uninstall;

pub use command::{Failure, HookCommand, Launcher, Task};
pub use error::SettingsError;
pub use gaps::{Registered, registered};
pub use install::Install;
pub use item::{Item, List};
pub use layers::Layers;
pub use manifest::Event;
pub use plan::{Change, Note, Plan, Role};
pub use receipt::{installed_files, wrote};
pub use selection::{Selection, deny_entries_of, id_of_deny_entry};
pub use shim::{ShimFault, shim_fault};
pub use sources::{managed_files, own_files, session_files};
pub use store::Applied;
pub use target::{Target, file_of, stays_inside};
pub use uninstall::Uninstall;
