//! What it takes to put a test in the model's seat.

mod api;
mod machine;
mod namespace;
mod session;

pub use machine::Machine;
pub use namespace::offline;
pub use session::Session;
