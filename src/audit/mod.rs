//! Finds what a change to settings or policy weakens, by meaning and not by text.
