//! The `gitflow-hooks` program.
//!
//! It starts at C's `main`. Rust's own start-up costs a tenth of a guard call, and it would reopen a closed stdout on
//! `/dev/null`, where a denial is lost without an error.
#![no_main]
#![expect(unsafe_code, reason = "the entry point is C's")]

use std::ffi::{c_char, c_int};

#[unsafe(no_mangle)]
extern "C" fn main(count: c_int, argv: *const *const c_char) -> c_int {
    // SAFETY: the C runtime passes `count` valid strings.
    gitflow_hooks::cli::main(&unsafe { gitflow_hooks::platform::arguments(count, argv) }).into()
}
