//! Git as git sees it: what an argument list means, and facts about a repository.

mod config;
mod error;
mod name;
mod query;
mod refs;
mod repository;

pub use config::Config;
pub use error::GitError;
pub use name::{Branch, Remote, glob_matches};
pub use query::{find_program, query};
pub use refs::Target;
pub use repository::Repository;
