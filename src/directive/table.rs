//! A table row as a sentence.

use super::grammar::{Column, column};

const CROSSES: [char; 5] = ['❌', '🚫', '⛔', '🛑', '✗'];

/// The cells of a row, each with what its header adds to it.
pub fn sentence(headers: &[String], cells: &[String]) -> String {
    let mut parts = Vec::new();
    for (header, cell) in headers.iter().zip(cells).map(|(header, cell)| (header.trim_end_matches('?'), cell.trim())) {
        let words = cell.trim_start_matches(CROSSES);
        let answer = words.trim_matches(['.', ' ', '\u{fe0f}']).to_lowercase();
        let is_no = matches!(answer.as_str(), "no" | "never") || answer.is_empty() && words != cell;
        parts.push(match column(header) {
            _ if matches!(cell, "" | "-" | "—") => continue,
            Column::Verb(verb) if is_no => format!("never {verb}"),
            Column::Allowed if is_no => "forbidden".to_owned(),
            Column::Verdict if answer == "never" => "forbidden".to_owned(),
            Column::Verb(_) | Column::Verdict | Column::Other if is_no => continue,
            Column::Reason => format!("forbidden — {cell}"),
            Column::Replacement => format!("use {cell} instead"),
            Column::Banned | Column::Allowed => format!("{header}: {cell}"),
            Column::Verb(_) | Column::Verdict | Column::Other => cell.to_owned(),
        });
    }
    parts.join(" — ")
}
