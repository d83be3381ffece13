//! A small grammar from English sentences to rules.
//!
//! A clause is a negation, verbs, objects, a scope and exceptions, in one of a few orders. The words come from
//! `manifests/vocabulary/`. A clause becomes a rule only if all of it is understood; otherwise it is a [`Miss`].

mod action;
mod area;
mod ban;
mod column;
mod condition;
mod cursor;
mod lead;
mod lexer;
mod literal;
mod meaning;
mod merge;
mod miss;
mod name;
mod noun_phrase;
mod object;
mod permission;
mod preference;
mod prohibition;
mod reader;
mod scope;
mod sequence;
mod statement;
mod tail;
mod verb;
mod vocabulary;
mod walk;

pub use column::{Column, column};
pub use lead::Lead;
pub use miss::Miss;
pub use reader::{Reader, Understood, is_exception};
