//! The real Claude Code, with each test playing the model. A change in the client's contract fails here.
//!
//! These tests are opt-in. They need Linux, `unshare`, `ip`, jq, make and Python, and the client that `.ci/run` pins:
//!
//! ```sh
//! GITFLOW_HOOKS_TEST_CLIENT=/path/to/claude cargo test --test suite client:: -- --ignored
//! ```

#![cfg(target_os = "linux")]

mod harness;

mod banner;
mod day;
mod directives;
mod gate;
mod guard;
mod scopes;
mod self_protect;
mod settings;
