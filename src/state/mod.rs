//! What we keep between calls, in the private state folder.

pub mod session;
