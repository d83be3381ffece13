//! Rules that people write: the exact form, which directives compile to as well.

mod command;
mod coverage;
mod describe;
mod list;
mod path;
mod placed;
mod programs;
mod rule;
mod table;
mod text;

pub use command::{CommandPattern, Invocation};
pub use path::{Located, PathPattern, PathSet};
pub use placed::{Base, Placed};
pub use rule::{BranchUse, CustomRule, Example, FileUse, Name, Prerequisite, Selection, Target};
pub use text::{TextPattern, Texts};
