//! Shell source as our own small tree.

mod word;

pub use word::Word;
