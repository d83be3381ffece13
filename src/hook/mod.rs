//! Claude Code's events in, replies out. Whatever goes wrong in here, the call is not let through unjudged.

mod event;
mod reply;
mod session;
mod tool;

pub use event::{Event, Payload};
pub use reply::Reply;
pub use session::greet;
pub use tool::guard;
