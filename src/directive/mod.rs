//! Turns tagged Markdown into rules.
