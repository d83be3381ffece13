//! `self-protect`: calls that weaken the guard itself.
