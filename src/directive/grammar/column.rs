//! What the header of a table's column says about its cells.

use super::cursor::Cursor;
use super::lexer;
use super::verb::is_lone_verb;
use super::vocabulary::{Class, Form};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column<'a> {
    /// Its cells are banned: "Don't".
    Banned,
    /// Its cells are what to do, or say whether one may: "Use instead", "Allowed".
    Allowed,
    /// Its cells say whether one may do this: "Edit".
    Verb(&'a str),
    /// Its cells say why the row is banned.
    Reason,
    /// Its cells are what to use in place of the row.
    Replacement,
    /// Its cells may be verdicts on the row: "Rule", "Status".
    Verdict,
    Other,
}

pub fn column(header: &str) -> Column<'_> {
    let tokens = lexer::tokens(header);
    let mut cursor = Cursor::new(header, &tokens);
    if cursor.sees_any(&[Class::Never, Class::BanLabel, Class::FrozenLabel, Class::Cross]) {
        return Column::Banned;
    }
    if cursor.sees_word("why") && cursor.holds(&[Class::Forbidden, Class::InsteadOf]) {
        return Column::Reason;
    }
    if cursor.sees(Class::VerdictLabel) {
        return Column::Verdict;
    }
    if cursor.sees(Class::Replacement) {
        return Column::Replacement;
    }
    if header.eq_ignore_ascii_case("editable") || header.eq_ignore_ascii_case("writable") {
        return Column::Verb("edit");
    }
    if cursor.sees_any(&[Class::Allowed, Class::Tick, Class::Use, Class::Instead, Class::Prefer])
        || header.eq_ignore_ascii_case("do")
    {
        return Column::Allowed;
    }
    cursor.skip_all(&[Class::May, Class::Subject]);
    if is_lone_verb(cursor, &[Form::Base]) { Column::Verb(&header[cursor.offset()..]) } else { Column::Other }
}
