//! Why a sentence did not become a rule.

/// What the grammar could not decide.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Miss {
    #[error("it bans nothing, and orders nothing that a tool call shows")]
    NotARule,
    #[error("it recommends without saying what is banned")]
    Recommends,
    #[error("a tool call does not show \"{0}\"")]
    Action(String),
    #[error("\"{0}\" names no file, command, branch, tool or text")]
    Object(String),
    #[error("it is not clear what `{0}` is")]
    Unclear(String),
    #[error("a ban on \"{0}\" would stop more than the sentence does")]
    Part(String),
    #[error("the condition \"{0}\" cannot be checked")]
    Condition(String),
    #[error("the exception \"{0}\" cannot be checked")]
    Exception(String),
    #[error("\"{0}\" is not a command, a tool or a file to read")]
    Prerequisite(String),
    #[error("no tool call marks the moment \"{0}\"")]
    Moment(String),
    #[error("the sentence is too long to read")]
    TooLong,
    #[error("`@enforced({0})` names no level")]
    Level(String),
}

impl Miss {
    /// A wording that would be understood, if there is one. `sentence` is the one that was not.
    pub fn wording(&self, sentence: &str) -> Option<String> {
        let without = |part: &str| {
            let (kept, _) = sentence.split_once(part)?;
            Some(kept.trim_end_matches([' ', ',', '(', ';', '-', '—']).to_owned()).filter(|kept| !kept.is_empty())
        };
        match self {
            Self::Recommends => Some("Use `<this>` instead of `<that>`".to_owned()),
            Self::Object(_) | Self::Part(_) => {
                Some("name it in backticks: Never edit `<path>`, Never run `<command>`".to_owned())
            }
            Self::Unclear(name) => Some(format!(
                "say what it is: the `{name}` file, folder, command, flag of `<command>`, function or branch"
            )),
            Self::Condition(part) | Self::Exception(part) => without(part).map(|rule| format!("{rule} unless I ask")),
            Self::Prerequisite(_) | Self::Moment(_) => Some("Run `<command>` before committing".to_owned()),
            Self::Level(_) => Some("@enforced(warn), @enforced(ask) or @enforced(block)".to_owned()),
            Self::NotARule | Self::Action(_) | Self::TooLong => None,
        }
    }
}
