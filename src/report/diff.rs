//! Coloured unified diffs.
