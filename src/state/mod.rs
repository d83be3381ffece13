//! What we keep between calls, in the private state folder.

pub mod log;
mod mask;
pub mod once;
pub mod overrides;
pub mod session;
