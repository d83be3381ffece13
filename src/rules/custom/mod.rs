//! Judges a trace by the rules that people wrote.
