//! The arguments of `gitflow-hooks commit`: git's own, and the parts of a conventional message.

use super::grammar;
use crate::shell::Word;
use crate::text;

const TYPES: [&str; 11] =
    ["feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert"];
const OURS: [&str; 5] = ["type", "scope", "body", "color", "check"];

/// Parts that make no message.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum MessageError {
    #[error("unknown commit type `{0}`; did you mean {1}?")]
    UnknownType(String, String),
    #[error("`{0}` needs `{1}` too")]
    Missing(&'static str, &'static str),
    #[error("`--{0}` needs a value")]
    NoValue(&'static str),
}

/// What `gitflow-hooks commit` is asked for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CommitRequest {
    pub only_checks: bool,
    pub wants_help: bool,
    /// The arguments for `git commit`, unless they are just those that were given.
    pub rewritten: Option<Vec<Word>>,
}

impl CommitRequest {
    pub fn parse(words: &[Word]) -> Result<Self, MessageError> {
        let args = grammar::OUR_COMMIT.parse(words);
        let mut request = Self { only_checks: args.has("check"), wants_help: args.asks_for_help(), rewritten: None };
        if !args.has_any(&OURS) {
            return Ok(request);
        }
        let lacks_value = |name: &&str| args.has(name) && args.value(name).is_none();
        if let Some(name) = ["type", "scope", "body"].into_iter().find(lacks_value) {
            return Err(MessageError::NoValue(name));
        }
        let mut messages: Vec<Word> = args.values("message").cloned().collect();
        if let Some(kind) = args.value("type") {
            let heading = heading(kind, args.value("scope"))?;
            let subject = messages.first_mut().filter(|subject| !subject.as_str().trim().is_empty());
            let subject = subject.ok_or(MessageError::Missing("--type", "--message"))?;
            *subject = format!("{heading}: {}", subject.as_str()).into();
        } else if args.has("scope") {
            return Err(MessageError::Missing("--scope", "--type"));
        } else if args.has("body") && messages.is_empty() {
            return Err(MessageError::Missing("--body", "--message"));
        }
        let paragraphs =
            messages.iter().chain(args.values("body")).map(|text| format!("--message={}", text.as_str()).into());
        request.rewritten = Some(paragraphs.chain(args.spelled_out(&[&OURS[..], &["message"]].concat())).collect());
        Ok(request)
    }
}

/// What comes before the colon, such as `feat(cache)`. A `!` after the type marks a breaking change.
fn heading(kind: &Word, scope: Option<&Word>) -> Result<String, MessageError> {
    let written = kind.as_str().to_ascii_lowercase();
    let (kind, mark) = written.strip_suffix('!').map_or((written.as_str(), ""), |kind| (kind, "!"));
    if !TYPES.contains(&kind) && !kind.contains(Word::is_gap) {
        let meant = text::meant(kind, &TYPES);
        return Err(MessageError::UnknownType(kind.to_owned(), meant));
    }
    Ok(match scope.map(Word::as_str) {
        None | Some("") => format!("{kind}{mark}"),
        Some(scope) => format!("{kind}({scope}){mark}"),
    })
}
