//! Proves that protection is in force and that nothing was weakened since a base.

mod acceptance;
mod base;
mod error;
mod finding;
mod in_force;
mod pair;
mod repository;
mod since_base;
mod source;
mod tree;
mod written;

pub use acceptance::{ACCEPTANCE_FILE, accept};
pub use base::Base;
pub use error::CheckError;
pub use finding::{Code, Finding, Problem, Report, Standing};
pub use in_force::check_scope;
pub use pair::check_pair;
pub use repository::check_repository;
pub use source::Excerpt;
