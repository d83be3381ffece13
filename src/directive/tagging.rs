//! Adds tags to files.

use std::io;

use super::{Directive, Source};
use crate::text::{self, ReadError};

/// Each file of `chosen` with `@enforced` at the end of its chosen directives, which are in order.
///
/// A file that no longer holds exactly the text that was scanned is refused, since writing it would lose something.
pub fn tagged_files<'a>(chosen: &[(&'a Source, Directive)]) -> Result<Vec<(&'a Source, String)>, ReadError> {
    let tag = |of_one_file: &[(&'a Source, Directive)]| {
        let source = of_one_file[0].0;
        if text::read(&source.path)?.as_ref() != Some(&source.text) {
            return Err(ReadError {
                path: source.path.clone(),
                cause: io::Error::other("it has changed since it was scanned"),
            });
        }
        let (mut tagged, mut from) = (String::new(), 0);
        for (_, directive) in of_one_file {
            tagged.extend([&source.text[from..directive.end], " @enforced"]);
            from = directive.end;
        }
        Ok((source, tagged + &source.text[from..]))
    };
    chosen.chunk_by(|a, b| a.0.path == b.0.path).map(tag).collect()
}
