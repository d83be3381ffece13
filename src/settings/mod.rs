//! Claude Code's settings: what belongs in them, and changing them without losing a byte.

pub mod atomic;
