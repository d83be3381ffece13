//! What the tests share.

pub mod cases;
pub mod docs;
mod sandbox;
pub mod seeded;
mod terminal;

pub use sandbox::{Answer, Decision, Outcome, Sandbox, WORK_BRANCH};

/// Compares `$text` with the snapshot `$name` in `snapshots/`.
macro_rules! snapshot {
    ($name:expr, $text:expr) => {
        insta::with_settings!({
            snapshot_path => concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots"),
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, { insta::assert_snapshot!($name, $text) })
    };
}
pub(crate) use snapshot;
