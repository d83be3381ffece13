//! Verifies that protection is in force on this machine.
