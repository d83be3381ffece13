//! Compiles the directive grammar's vocabulary, so that no call has to parse it.

pub fn generate() {}
