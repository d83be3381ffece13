//! `raw-git`.

use super::check::{Check, Remedy};
use crate::environment::PROGRAM;
use crate::policy::RuleId;
use crate::shell::Word;
use crate::trace::Door;

impl Check<'_> {
    /// Judges a call of `program`, whose arguments `words` gives.
    pub fn raw_git(&mut self, program: &str, words: impl FnOnce() -> Vec<Word>) {
        if self.door != Door::Raw || !self.is_on(RuleId::RawGit) {
            return;
        }
        let source = &*self.step.source;
        let command = match source.strip_prefix(program).and_then(|rest| rest.strip_prefix(' ')) {
            Some(rest) if program == "git" && rest.split(' ').next() == Some("commit") => format!("{PROGRAM} {rest}"),
            Some(_) => format!("{PROGRAM} {source}"),
            None => self.command_line(program, &words()),
        };
        let advice =
            format!("Use `{PROGRAM} git`, `{PROGRAM} gh` or `{PROGRAM} commit`, which take the same arguments.");
        self.report(
            RuleId::RawGit,
            format!("This project does not allow raw {program} commands."),
            Remedy { advice, command: Some(command) },
        );
    }
}
