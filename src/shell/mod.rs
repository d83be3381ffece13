//! Shell source as our own small tree.

mod parse;
mod tree;
mod word;
pub mod wrapper;

pub use parse::{parse, unescaped};
pub use tree::{
    Assignment, CaseArm, Index, Link, Node, Operator, Parameter, Part, Redirect, Side, Simple, Template, Value,
};
pub use word::{Gap, Word, shown_command};
