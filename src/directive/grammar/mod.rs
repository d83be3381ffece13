//! A small grammar from English sentences to rules.
//!
//! A clause is a negation, verbs, objects, a scope and exceptions, in one of a few orders. The words come from
//! `manifests/vocabulary/`. A clause becomes a rule only if all of it is understood; otherwise it is a [`Miss`].

mod action;
mod ban;
mod column;
mod cursor;
mod lexer;
mod literal;
mod meaning;
mod miss;
mod object;
mod preference;
mod prohibition;
mod reader;
mod sequence;
mod tail;
mod verb;
mod vocabulary;

pub use column::{Column, column};
pub use miss::Miss;
pub use reader::{Lead, Reader, Understood, is_exception};
