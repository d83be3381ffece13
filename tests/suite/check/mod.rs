//! The weakening audit and `check`.
