//! The verbs of the grammar.

use super::cursor::Cursor;
use super::vocabulary::{Class, Form};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Edit,
    Read,
    /// Reads a file, or runs a command for its output.
    Consult,
    /// Reads or writes.
    Access,
    Delete,
    Create,
    /// Writes a file, or text into one.
    Write,
    /// Puts text in a file, or a file in a folder.
    Insert,
    Run,
    Use,
    Call,
    Import,
    Install,
    Stage,
    Commit,
    Push,
    ForcePush,
    Merge,
    Rebase,
    Work,
    /// No verb, as in "Forbidden: …". The object's look decides.
    Implied,
}

pub const ANY_FORM: &[Form] = &[Form::Base, Form::Third, Form::Gerund];

const VERBS: [(Class, Verb); 20] = [
    (Class::Edit, Verb::Edit),
    (Class::Read, Verb::Read),
    (Class::Consult, Verb::Consult),
    (Class::Access, Verb::Access),
    (Class::Delete, Verb::Delete),
    (Class::Create, Verb::Create),
    (Class::Write, Verb::Write),
    (Class::Insert, Verb::Insert),
    (Class::Run, Verb::Run),
    (Class::Use, Verb::Use),
    (Class::Call, Verb::Call),
    (Class::Import, Verb::Import),
    (Class::Install, Verb::Install),
    (Class::Stage, Verb::Stage),
    (Class::Commit, Verb::Commit),
    (Class::Push, Verb::Push),
    (Class::ForcePush, Verb::ForcePush),
    (Class::Merge, Verb::Merge),
    (Class::Rebase, Verb::Rebase),
    (Class::Work, Verb::Work),
];

/// Takes a verb in one of `forms`.
pub fn verb(cursor: &mut Cursor, forms: &[Form]) -> Option<Verb> {
    let class = cursor.eat_phrase(&VERBS.map(|(class, _)| class), forms)?.class;
    VERBS.iter().find(|(known, _)| *known == class).map(|(_, verb)| *verb)
}

/// Whether a verb or an activity in one of `forms` comes next.
pub fn sees_verb(mut cursor: Cursor, forms: &[Form]) -> bool {
    verb(&mut cursor, forms).is_some() || cursor.eat_phrase(&[Class::Activity], forms).is_some()
}

/// Whether a verb in one of `forms` is all that is left.
pub fn is_lone_verb(mut cursor: Cursor, forms: &[Form]) -> bool {
    verb(&mut cursor, forms).is_some() && cursor.peek().is_none()
}

impl Verb {
    /// For a verb of git, the vocabulary's name for the commands that it stands for.
    pub fn git_builtin(self) -> Option<&'static str> {
        let names = [
            (Self::Commit, "commit"),
            (Self::Push, "push"),
            (Self::ForcePush, "force-push"),
            (Self::Merge, "merge"),
            (Self::Rebase, "rebase"),
        ];
        names.into_iter().find(|(verb, _)| *verb == self).map(|(_, name)| name)
    }
}
