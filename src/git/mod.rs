//! Git as git sees it: what an argument list does, and facts about a repository.

mod changes;
mod command;
mod config;
mod conventional;
mod effect;
mod error;
pub mod grammar;
mod invocation;
mod name;
mod options;
mod place;
mod query;
mod refs;
mod repository;
mod revision;
mod update;
mod view;
mod world;

pub use changes::{Loss, Overwrite, Patch, Reach, Selection};
pub use command::{Surroundings, clone_folder};
pub use config::Config;
pub use conventional::{CommitRequest, MessageError};
pub use effect::{
    Deletion, Discard, Effect, Exit, Failure, Forcing, Hazard, Operation, Printed, Push, Rewrite, Route, Skip,
};
pub use error::GitError;
pub use invocation::read;
pub use name::{Branch, Remote};
pub use options::{Arguments, Grammar};
pub use place::{Place, PlaceKind, Repositories};
pub use query::{find_program, query, unless_no};
pub use refs::Target;
pub use repository::Repository;
pub use view::View;
pub use world::{Head, World};
