//! Rules written in Markdown and in policy files.

mod cases;
